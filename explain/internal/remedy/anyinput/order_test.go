package anyinput_test

import (
	"fmt"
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
		{"even one that writes no file", `resource template_file text { template = "a" }` + after("template_file.text"), "text"},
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
	const between = "resource terraform_data between { input = data.aws_subnet.first.id }\n"
	template := func(id string) string {
		return `data template_file read { template = "a"; vars = { id = ` + id + " } }"
	}
	toy.Table{
		{"a resource in depends_on, alone", chain + "data aws_subnet read { depends_on = [terraform_data.near] }", "near"},
		{"not a reference through a local", chain + "locals { id = terraform_data.near.id }\ndata aws_subnet read { id = local.id }", ""},
		{"all above a call's depends_on, but no lookup", chain + first + module("depends_on = [data.aws_subnet.first]", "data aws_subnet read {}"), "far; near"},
		{"not a block that is off", "resource terraform_data off { count = 0 }\ndata aws_subnet read { depends_on = [terraform_data.off] }", ""},
		{"what defers a read whose result it takes", chain + first + "locals { id = data.aws_subnet.first.id }\ndata aws_subnet read { id = local.id }", "near"},
		{"through a resource too, for a lookup", chain + first + `
			resource terraform_data between { input = data.aws_subnet.first.id }
			data aws_subnet read { id = terraform_data.between.id }`, "between; near"},
		{"and for a template that is given a file", chain + first + between + `data template_file read { template = "a"; vars = { id = terraform_data.between.id, text = file("a.txt") } }` + textFiles, "between; near"},
		{"or includes one", chain + first + between + `data template_file read { template = "$${file(\"a.txt\")}"; vars = { id = terraform_data.between.id } }` + textFiles, "between; near"},
		{"through a local, for any template", chain + first + "locals { id = data.aws_subnet.first.id }\n" + template("local.id"), "near"},
		{"not through the count of its call", chain + first + module(`count = data.aws_subnet.first.id == "" ? 0 : 1; id = 1`, "variable id {}\n"+template("var.id")), ""},
		{"nor through what another template only waits for", chain + first + `data template_file other { template = "a"; depends_on = [data.aws_subnet.first] }` + "\n" + template("data.template_file.other.rendered"), ""},
		{"not for a read that only computes", chain + first + `
			resource terraform_data between { input = data.aws_subnet.first.id }
			data template_file read { template = "a"; vars = { id = terraform_data.between.id } }`, "between"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return spell(source.Order().Deferring(blockNamed(c, source, "read")))
	})
}

func nearestOf(c *toy.Case, source *anyinput.Source, name string) *anyinput.Waits {
	return source.Order().Nearest(source.Order().Before(deferral.NodeOf(blockNamed(c, source, name))))
}

func TestWhetherTheWaitsOfABlockCoverThatForOneInstance(t *testing.T) {
	const model = chain + "resource terraform_data model { input = terraform_data.far[0].id }"
	toy.Table{
		{"the same instance", model + it("terraform_data.far[0].id"), "true"},
		{"its block", model + after("terraform_data.far"), "true"},
		{"another instance", model + it("terraform_data.far[1].id"), "false"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return []string{fmt.Sprint(nearestOf(c, source, "it").Covers(nearestOf(c, source, "model").Sorted()[0]))}
	})
}

// The verifier compares each pair of sets only once, and knows a set by its pointer.
func TestBlocksThatWaitForTheSameShareOneSet(t *testing.T) {
	const model = chain + "locals { id = terraform_data.near.id; one = 1 }\nresource terraform_data model { input = terraform_data.near.id }"
	toy.Table{
		{"beside what leads to no resource", model + it("[local.id, local.one]"), "true"},
		{"by two ways", model + it("[local.id, terraform_data.near.id]"), "true"},
		{"not with one more", model + it("[local.id, terraform_data.far]"), "false"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return []string{fmt.Sprint(nearestOf(c, source, "it") == nearestOf(c, source, "model"))}
	})
}

func TestAWaitForWhatAnotherCopyLacksIsNotWanted(t *testing.T) {
	original := toy.Plan(t, chain+it("[terraform_data.near.id, module.app.id]")+module("", "resource terraform_data inner {}\noutput id { value = terraform_data.inner.id }"))
	wanted := *nearestOf(original, sourceOf(original), "it")
	toy.Table{
		{"it has both", chain + module("", "resource terraform_data inner {}"), "app.inner; near"},
		{"it lacks a block", chain + module("", ""), "near"},
		{"it lacks a module", chain, "near"},
	}.Check(t, func(c *toy.Case) []string { return spell(sourceOf(c).Order().Unreached(wanted, nil)) })
}
