package anyinput_test

import (
	"testing"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/fixtures/toy"
)

const chain = `
resource terraform_data far { count = 2 }
resource terraform_data near { depends_on = [terraform_data.far] }
`

func spell(waits anyinput.Waits) (all []string) {
	for _, wait := range waits.Sorted() {
		all = append(all, toy.Short(wait.String()))
	}
	return all
}

func after(target string) string {
	return "\nresource terraform_data it { depends_on = [" + target + "] }\n"
}

func TestTheNearestThingsThatAResourceWaitsFor(t *testing.T) {
	read := func(dataType, more string) string {
		return chain + "data " + dataType + " read { depends_on = [terraform_data.near]; " + more + " }" + after("data."+dataType+".read")
	}
	toy.Table{
		{"a resource, and not what is behind it", chain + after("terraform_data.near"), "near"},
		{"an index orders one instance", chain + it("terraform_data.far[0].id"), "far[0]"},
		{"also through an output", it("module.app.first") + module("", chain+"output first { value = terraform_data.far[0].id }"), "app.far[0]"},
		{"a splat orders all", chain + it("terraform_data.far[*].id"), "far"},
		{"through a local", chain + "locals { ids = [terraform_data.near.id, terraform_data.far[1].id] }" + it("local.ids"), "far[1]; near"},
		{"a template is nothing to wait for", read("template_file", `template = "a"`), "near"},
		{"nor is the region", read("aws_region", ""), "near"},
		{"unless it checks a condition", read("aws_region", "lifecycle { postcondition { condition = true } }"), "read; near"},
		{"a lookup may be there only to be waited for", read("aws_subnet", ""), "read; near"},
		{"a resource counts, though its type also names a pure source", `resource archive_file zip {}` + after("archive_file.zip"), "zip"},
		{"a block that is off only passes its waits on", chain + "resource terraform_data off { count = 0; depends_on = [terraform_data.near] }" + after("terraform_data.off"), "near"},
		{"one that another environment has counts", chain + "variable nat { default = 0 }\nresource terraform_data nat { count = var.nat; depends_on = [terraform_data.near] }" +
			after("terraform_data.nat"), "nat"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		order := source.Order()
		return spell(*order.Nearest(order.Before(deferral.NodeOf(blockNamed(c, source, "it")))))
	})
}

// In each row, "it" should wait for all that "model" does.
func TestWhatOneBlockWaitsForAndAnotherDoesNot(t *testing.T) {
	model := func(input string) string { return chain + "resource terraform_data model { input = " + input + " }" }
	toy.Table{
		{"nothing is reached", model("terraform_data.near.id") + it("1"), "far; near"},
		{"the same", model("terraform_data.near.id") + after("terraform_data.near"), ""},
		{"through a resource", model("terraform_data.far") + after("terraform_data.near"), ""},
		{"only what is further up", model("terraform_data.near.id") + after("terraform_data.far"), "near"},
		{"a block covers its instance", model("terraform_data.far[0].id") + after("terraform_data.far"), ""},
		{"an instance covers itself", model("terraform_data.far[0].id") + it("terraform_data.far[0].id"), ""},
		{"not its block", model("terraform_data.far") + it("terraform_data.far[0].id"), "far"},
		{"nor another instance", model("terraform_data.far[0].id") + it("terraform_data.far[1].id"), "far[0]"},
		{"not through a barred block", model("terraform_data.far") + "\nresource terraform_data barred { depends_on = [terraform_data.far] }" + after("terraform_data.barred"), "far"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		order := source.Order()
		before := func(name string) []deferral.Edge { return order.Before(deferral.NodeOf(blockNamed(c, source, name))) }
		var barred []deferral.Node
		if c.Plan.Find("terraform_data.barred") != nil {
			barred = append(barred, deferral.NodeOf(blockNamed(c, source, "barred")))
		}
		return spell(order.Unreached(order.All(before("model")), before("it"), barred...))
	})
}

func TestTheResourcesOfWhichAnyChangeDefersARead(t *testing.T) {
	const first = "data aws_subnet first { depends_on = [terraform_data.near] }\n"
	toy.Table{
		{"a resource in depends_on, alone", chain + "data aws_subnet read { depends_on = [terraform_data.near] }", "near"},
		{"not a reference through a local", chain + "locals { id = terraform_data.near.id }\ndata aws_subnet read { id = local.id }", ""},
		{"all above a call's depends_on, but no lookup", chain + first + module("depends_on = [data.aws_subnet.first]", "data aws_subnet read {}"), "far; near"},
		{"not a block that is off", "resource terraform_data off { count = 0 }\ndata aws_subnet read { depends_on = [terraform_data.off] }", ""},
		{"what defers a read whose result it takes", chain + first + "locals { id = data.aws_subnet.first.id }\ndata aws_subnet read { id = local.id }", "near"},
		{"through a resource too, for a lookup", chain + first + `
			resource terraform_data between { input = data.aws_subnet.first.id }
			data aws_subnet read { id = terraform_data.between.id }`, "between; near"},
		{"not for a read that only computes", chain + first + `
			resource terraform_data between { input = data.aws_subnet.first.id }
			data template_file read { template = "a"; vars = { id = terraform_data.between.id } }`, "between"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return spell(source.Order().Deferring(blockNamed(c, source, "read")))
	})
}
