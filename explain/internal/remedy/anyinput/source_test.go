package anyinput_test

import (
	"fmt"
	"testing"

	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/world"
	"tfexplain/fixtures/toy"
	"tfexplain/planmodel/config"
)

func sourceOf(c *toy.Case) *anyinput.Source {
	return anyinput.New(world.New(c.Plan, c.Config()), false)
}

// blockNamed finds the resource or data source with a name, in whichever module has it.
func blockNamed(c *toy.Case, source *anyinput.Source, name string) (found *config.Resource) {
	source.Config.Root.Walk(func(module *config.Module) {
		for _, resource := range module.Resources {
			if resource.Name.Name == name {
				found = resource
			}
		}
	})
	if found == nil {
		c.T.Fatalf("no block is named %s", name)
	}
	return found
}

// module calls a module, and gives its source.
func module(arguments, source string) string {
	return fmt.Sprintf("\nmodule app { source = \"./app\"; %s }\n-- app/main.tf --\n%s\n", arguments, source)
}

func it(input string) string { return "\nresource terraform_data it { input = " + input + " }\n" }

func mentionsOfIt(c *toy.Case) *anyinput.Mentions {
	source := sourceOf(c)
	block := blockNamed(c, source, "it")
	return source.MentionsOf(block.Module, block.Body.Attributes["input"], nil)
}

func TestWhatMayDifferBetweenEnvironments(t *testing.T) {
	const root, inner = "variable size { default = 1 }\n", "variable size { default = 1 }\nresource terraform_data it { input = var.size }"
	const outputs = "variable size { default = 1 }\noutput fixed { value = 1 }\noutput given { value = var.size }"
	toy.Table{
		{"a constant", it(`upper("a")`), "false"},
		{"a root variable, whatever its default", root + it("var.size"), "true"},
		{"in a branch that is not taken", root + it("true ? 1 : var.size"), "true"},
		{"through a local", root + "locals { size = var.size }" + it("[local.size, path.module]"), "true"},
		{"a local that is constant", "locals { size = 1 }" + it("local.size"), "false"},
		{"the workspace", it("terraform.workspace"), "true"},
		{"not the module's path", it("path.module"), "false"},
		{"an attribute of a resource", "resource terraform_data other {}" + it("terraform_data.other.id"), "true"},
		{"an input that keeps its default", module("", inner), "false"},
		{"an input that is given a constant", module("size = 2", inner), "false"},
		{"an input that is given a root variable", root + module("size = var.size", inner), "true"},
		{"the index of a call whose count varies", root + module("count = var.size; size = count.index", inner), "true"},
		{"the key of a call whose for_each varies", root + module(`for_each = { a = var.size }; size = each.value`, inner), "true"},
		{"not the index of a fixed count", module("count = 2; size = count.index", inner), "false"},
		{"not another input of such a call", root + "locals { two = 2 }" + module("count = var.size; size = [local.two, path.module]", inner), "false"},
		{"an output that is constant", root + it("module.app.fixed") + module("size = var.size", outputs), "false"},
		{"an output that is not", root + it("module.app.given") + module("size = var.size", outputs), "true"},
		{"a module as a whole", root + it("module.app") + module("size = var.size", outputs), "true"},
		{"an output of one instance", root + it("module.app[0].fixed") + module("count = 1; size = var.size", outputs), "false"},
		{"an output of a call whose count varies", root + it("module.app[*].fixed") + module("count = var.size", outputs), "true"},
		{"an output of a module without source", `_plan { evidence = "source" }` + it("module.app.fixed") + `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n" + outputs, "true"},
		{"anything, without the source", `_plan { evidence = "json" }` + "\nlocals { size = 1 }" + it("local.size"), "true"},
	}.Check(t, func(c *toy.Case) []string { return []string{fmt.Sprint(mentionsOfIt(c).Varies)} })
}

func TestWhatMayBeSensitive(t *testing.T) {
	const key = `resource tls_private_key host { _has = { private_key_pem = "secret" } }`
	const outputs = "output secret { value = 1; sensitive = true }\noutput plain { value = 1 }\noutput wrapped { value = sensitive(1) }"
	toy.Table{
		{"a plain variable", "variable token { default = 1 }" + it("upper(var.token)"), "false"},
		{"a sensitive one", "variable token { default = 1; sensitive = true }" + it("[var.token, path.module]"), "true"},
		{"a call of sensitive", it("upper(sensitive(1))"), "true"},
		{"one within a further call", it("sensitive(upper(1))"), "true"},
		{"an attribute that a schema may mark", key + it("tls_private_key.host.private_key_pem"), "true"},
		{"not an id", key + it("tls_private_key.host.id"), "false"},
		{"a sensitive output", it("module.app.secret") + module("", outputs), "true"},
		{"an output of a sensitive value", it("module.app.wrapped") + module("", outputs), "true"},
		{"not its neighbour", it("module.app.plain") + module("", outputs), "false"},
	}.Check(t, func(c *toy.Case) []string { return []string{fmt.Sprint(mentionsOfIt(c).MayBeSensitive)} })
}

func TestABlockIsOffOnlyIfNoInputCanGiveItAnInstance(t *testing.T) {
	const root = "variable nat { default = false }\n"
	const gateway = "variable nat { default = false }\nresource terraform_data it { count = var.nat ? 1 : 0 }"
	toy.Table{
		{"it has an instance", it("1"), "false"},
		{"a count of zero", "resource terraform_data it { count = 0 }", "true"},
		{"an empty for_each", "resource terraform_data it { for_each = {} }", "true"},
		{"not while it still has an object to delete", "resource terraform_data it { count = «1¦0» }", "false"},
		{"a root variable could give it one", gateway, "false"},
		{"so could a workspace", `resource terraform_data it { count = terraform.workspace == "prod" ? 1 : 0 }`, "false"},
		{"an input that is a constant", module("nat = false", gateway), "true"},
		{"an input from a root variable", root + module("nat = var.nat", gateway), "false"},
		{"in each instance of its module", module("count = 2; nat = count.index > 5", gateway), "true"},
		{"in a call with a count of zero", module("count = 0", it("1")), "true"},
		{"in a call whose count varies", root + module("count = var.nat ? 1 : 0", it("1")), "false"},
		{"an input that is true, in such a call", root + module("count = var.nat ? 1 : 0; nat = true", gateway), "false"},
		{"an input that is false for the keys of this environment", `variable sites { default = ["dev"] }` + module(`for_each = toset(var.sites); nat = each.key == "prod"`, gateway), "false"},
		{"not what an errored plan has not come to", `«¦resource terraform_data new {}
			resource terraform_data fails { count = length(split("-", terraform_data.new.id)) }
			resource terraform_data it { count = 1; depends_on = [terraform_data.fails] }»`, "false"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return []string{fmt.Sprint(source.IsOff(blockNamed(c, source, "it")))}
	})
}

func TestResultsUsed(t *testing.T) {
	const read, reads = "data acme_box box { _has = { a = 1, b = 2 } }\n", "data acme_box box { count = 1; _has = { a = 1, b = 2 } }\n"
	toy.Table{
		{"none", read, ""},
		{"each once, in order", read + it("[data.acme_box.box.b, data.acme_box.box.a, data.acme_box.box.b]"), `"a"; "b"`},
		{"the whole", read + it("data.acme_box.box"), `""`},
		{"after an index", reads + it("data.acme_box.box[0].a"), `"a"`},
		{"after a computed index", reads + "locals { n = 0 }" + it("data.acme_box.box[local.n].a"), `"a"`},
		{"after a splat", reads + it("data.acme_box.box[*].a"), `"a"`},
		{"a splat of the whole", reads + it("data.acme_box.box[*]"), `""`},
		{"a whole instance", reads + it("data.acme_box.box[0]"), `""`},
		{"in a local and an output", read + "locals { a = data.acme_box.box.a }\noutput b { value = data.acme_box.box.b }", `"a"; "b"`},
		{"in a count and a dynamic block", read + `
			resource acme_box it { count = data.acme_box.box.a; dynamic rule { for_each = range(data.acme_box.box.b); content {} } }`, `"a"; "b"`},
		{"in a provider and a call", read + "provider acme { zone = data.acme_box.box.a }" + module("b = data.acme_box.box.b", "variable b {}"), `"a"; "b"`},
	}.Check(t, func(c *toy.Case) (all []string) {
		source := sourceOf(c)
		for _, name := range source.ResultsUsed(blockNamed(c, source, "box")) {
			all = append(all, fmt.Sprintf("%q", name))
		}
		return all
	})
}

// The toy evaluates no local that nothing uses, so these rows may hold what it could not plan.
func TestWhatAValueRestsOn(t *testing.T) {
	local := func(value string) string { return "variable size { default = 1 }\nlocals { it = " + value + " }\n" }
	toy.Table{
		{"the source alone", local(`upper("a")`), "constant"},
		{"a file", local(`file(upper("a"))`), "input"},
		{"the time", local(`formatdate(plantimestamp(), upper("a"))`), "varies"},
		{"an absolute path", local(`abspath("a")`), "varies"},
		{"a provider's function", local(`provider::acme::name("a")`), "varies"},
		{"the working folder", local("path.cwd"), "varies input"},
		{"a root variable, among other values", local("[var.size, path.module]"), "varies input"},
		{"a resource with fixed arguments", local("acme_box.box.id") + "resource acme_box box { size = 1 }", "varies"},
		{"one that takes a root variable", local("acme_box.box.id") + "resource acme_box box { size = var.size }", "varies input"},
		{"a lookup", local("data.acme_box.box.id") + "data acme_box box {}", "varies input"},
		{"a fixed template", local("data.template_file.text.id") + `data template_file text { template = "a" }`, "varies"},
		{"itself", local("[local.it]"), "varies"},
		{"a variable that is not declared", local("var.missing"), "varies input"},
		{"a resource that is not", local("acme_box.missing.id"), "varies input sensitive"},
		{"a call that is not", local("module.missing.id"), "varies sensitive"},
		{"a module without source", `_plan { evidence = "source" }` + "\n" + local("module.app.id") + `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\noutput id { value = 1 }", "varies sensitive"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		found := source.MentionsOf(source.Config.Root, source.Config.Root.Locals["it"])
		word := func(holds bool, text string) string { return map[bool]string{true: text}[holds] }
		return []string{toy.Words(word(found.IsConstant(), "constant"), word(found.Varies, "varies"), word(found.TakesInput, "input"), word(found.MayBeSensitive, "sensitive"))}
	})
}
