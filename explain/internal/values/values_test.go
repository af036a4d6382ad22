package values_test

import (
	"strings"
	"testing"

	"tfexplain/explain"
	"tfexplain/explain/report"
	"tfexplain/fixtures/toy"
)

// shown spells what the last finding shows of its values: "old -> new", the changed lines of a diff, or why it is hidden.
func shown(c *toy.Case) (all []string) {
	explained, err := explain.Explain(c.T.Context(), c.Evidence, explain.Options{ShowValues: true})
	c.Must(err)
	for _, change := range explained.Findings[len(explained.Findings)-1].Values {
		switch {
		case change.Hidden != nil:
			all = append(all, string(change.Hidden.Kind))
		case change.Diff == "":
			all = append(all, change.Before+" -> "+change.After)
		}
		for line := range strings.Lines(change.Diff) {
			if strings.ContainsAny(line[:1], "-+") && !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "+++") {
				all = append(all, strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return all
}

func it(expr string) string {
	return "\nresource terraform_data z { triggers_replace = " + expr + " }\n"
}

const network = `resource terraform_data network { input = "«a¦b»" }` + "\n"

func TestHowAValueIsShown(t *testing.T) {
	toy.Table{
		{"a word", it(`"«a¦b»"`), "a -> b"},
		{"the lines that differ", it(`"one\n«two¦three»\n"`), "-two; +three"},
		{"the member that differs", it(`{ a = 1, b = «1¦2» }`), "-  b = 1; +  b = 2"},
		{"of a JSON document too", it(`jsonencode({ a = 1, b = «1¦2» })`), "-  b = 1; +  b = 2"},
		{"a script without its encoding", it(`base64gzip("#!/bin/sh\n«run¦stop»\n")`), "-run; +stop"},
		{"a short word is not taken for base64", it(`"«YWJj¦ZGVm»"`), "YWJj -> ZGVm"},
		{"trailing spaces are made visible", it(`"run«¦ »\n"`), "-run; +run·"},
		{"line endings do not bury an edit", it(`"one«\r¦»\n«two\r¦three»\n"`), "-two; +three"},
		{"what an unknown value will be", network + `data template_file boot { template = "«a¦b»"; depends_on = [terraform_data.network] }` + it("data.template_file.boot.rendered"), "a -> b"},
		{"or that it is unknown", `resource terraform_data a { triggers_replace = «1¦2»; _has = { id = "x" } }` + it("terraform_data.a.id"), "x -> " + report.UnknownValue},
	}.Check(t, shown)
}

func TestASecretStaysHiddenWhereItsMarkIsLost(t *testing.T) {
	const token = `variable token { default = "hunter2"; sensitive = true }` + "\n"
	boot := func(arguments string) string {
		return "data template_file boot { " + arguments + " }" + it("data.template_file.boot.rendered")
	}
	toy.Table{
		{"what Terraform marks", it(`sensitive("«a¦b»")`), "is_sensitive"},
		{"what it marked until now", it(`«sensitive("a")¦"b"»`), "is_sensitive"},
		{"what a provider computes from that", boot(`template = "«a¦b» $${a}"; vars = { a = sensitive("hunter2") }`), "is_sensitive"},
		{"or from a sensitive variable", token + boot(`template = "«a¦b» $${a}"; vars = { a = md5(var.token) }`), "is_sensitive"},
		{"a digest of a secret", `resource aws_s3_object key { content = sensitive("hunter2"); _has = { etag = "1" } }` + it(`"«a¦b»${aws_s3_object.key.etag}"`), "is_sensitive"},
		{"not the ARN beside it", `resource aws_ssm_parameter key { name = "k"; token = sensitive("hunter2"); _has = { arn = "1" } }` + it(`"«a¦b»${aws_ssm_parameter.key.arn}"`), "a1 -> b1"},
		{"a copy that was pasted in", token + it(`"«a¦b» hunter2"`), "is_sensitive"},
		{"not a value that has nothing to do with it", token + it(`"«a¦b»"`), "a -> b"},
		{"the JSON does not show what a local holds", `_plan { evidence = "json" }` + "\n" + token + "locals { a = md5(var.token) }\n" + boot(`template = "«a¦b» $${a}"; vars = { a = local.a }`), "is_sensitive"},
		{"an old plan marks nothing", `_plan { version = "0.14.11" }` + it(`"«a¦b»"`), "nothing_is_marked"},
		{"a deployed line whose source is gone", `«data external vault { _has = { result = "hunter2" } }¦»` + it(`"start\n«${data.external.vault.result}¦run»\n"`),
			"-" + report.WithheldLine + "; +run"},
	}.Check(t, shown)
}
