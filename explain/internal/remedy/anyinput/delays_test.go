package anyinput_test

import (
	"fmt"
	"testing"

	"tfexplain/fixtures/toy"
	"tfexplain/planmodel/config"
)

const (
	fileName   = `data template_file read { template = "a.txt" }` + "\n"
	nameResult = "data.template_file.read.rendered"
	textFiles  = "\n-- a.txt --\na\n-- includes.txt --\n${file(\"a.txt\")}\n"
)

func output(value string) string { return "\noutput it { value = " + value + " }\n" }

func delays(c *toy.Case) []string {
	source := sourceOf(c)
	return []string{fmt.Sprint(source.Delays(blockNamed(c, source, "read")))}
}

func TestWhetherAResultPutsOffAFileAnEphemeralReadOrAnAction(t *testing.T) {
	beside := func(input string) string {
		return fileName + "resource terraform_data it { input = " + input + "; triggers_replace = " + nameResult + " }\n"
	}
	rendering := func(name string) string { return output("templatefile(" + name + ", { a = " + nameResult + " })") }
	toy.Table{
		{"another function", fileName + output("upper("+nameResult+")"), "false"},
		{"the name of a file", fileName + output("file("+nameResult+")"), "true"},
		{"a function of the local provider", fileName + output("provider::local::direxists("+nameResult+")"), "true"},
		{"an ephemeral read", fileName + "ephemeral acme_token it { name = " + nameResult + " }", "true"},
		{"an action", fileName + "action acme_call it { config { name = " + nameResult + " } }", "true"},
		{"a file that is named by each", fileName + "resource terraform_data it { for_each = toset([" + nameResult + `]); input = file("${each.key}/../${path.module}/a.txt") }` + textFiles, "true"},
		{"not a file that another argument names by a local", beside("file(local.name)") + `locals { name = "a.txt" }` + textFiles, "false"},
		{"or by the module's path", beside(`file("${path.module}/a.txt")`) + textFiles, "false"},
		{"not a template that opens no other file", fileName + rendering(`"${path.module}/a.txt"`) + textFiles, "false"},
		{"a condition on a call of file", fileName + output(nameResult+` == "" ? "" : file("a.txt")`) + textFiles, "true"},
		{"a file beside such a template", fileName + output("[file("+nameResult+`), templatefile("a.txt", {})]`) + textFiles, "true"},
		{"a template that includes a file", fileName + rendering(`"includes.txt"`) + textFiles, "true"},
		{"one that is not there yet", fileName + rendering(`"missing.txt"`), "true"},
		{"one that a variable names", fileName + `variable name { default = "a.txt" }` + rendering("var.name") + textFiles, "true"},
		{"one with no name", fileName + output("[templatefile(), "+nameResult+"]"), "true"},
		{"one in a module that has no instance here", "variable on { default = 0 }" + module("count = var.on", fileName+rendering(`"a.txt"`)) + textFiles, "true"},
	}.Check(t, delays)

	toy.Table{{"any template, with only the saved plan at hand", fileName + rendering(`"a.txt"`) + textFiles, "true"}}.Check(t, func(c *toy.Case) []string {
		c.Source = config.Search{}
		return delays(c)
	})
}

func TestWhetherACallsWaitMayPutOffAFile(t *testing.T) {
	const name, opened = `variable name { default = "a.txt" }` + "\n", "would_read_file_early app"
	toy.Table{
		{"no file is read", module("", name+output("var.name")), ""},
		{"in an argument of the call", name + module("name = file(var.name)", name) + textFiles, opened},
		{"in a local", module("", name+"locals { text = file(var.name) }"), opened},
		{"not in a resource, which can be given the wait", module("", name+it("file(var.name)")) + textFiles, ""},
		{"nor in a data source", module("", name+"data template_file read { template = file(var.name) }") + textFiles, ""},
		{"none is seen without the source", `_plan { evidence = "json" }` + module("", name), ""},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		if why := source.WhyFileWaits(source.Config.Root.Calls["app"]); why != nil {
			return []string{toy.Words(string(why.Kind), why.Subject)}
		}
		return nil
	})
}
