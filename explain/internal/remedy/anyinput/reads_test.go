package anyinput_test

import (
	"fmt"
	"testing"

	"tfexplain/explain/internal/deferral"
	"tfexplain/fixtures/toy"
)

func TestOnlyAReadThatComputesOrAsksTheProviderAboutItselfIsFree(t *testing.T) {
	const (
		identity = `data aws_caller_identity read { _has = { account_id = "1", arn = "arn" } }`
		archive  = `data archive_file read { output_path = "code.zip"; source { content = "a" }; _has = { output_md5 = "1" } }`
	)
	toy.Table{
		{"a template", `data template_file read { template = "a" }`, "true"},
		{"the provider's region", `data aws_region read {}`, "true"},
		{"its account", identity + it("data.aws_caller_identity.read.account_id"), "true"},
		{"not who is calling, which differs between a plan and its apply", identity + it("data.aws_caller_identity.read.arn"), "false"},
		{"nor all of that", identity + it("data.aws_caller_identity.read"), "false"},
		{"all of the region", `data aws_region read {}` + it("data.aws_region.read"), "true"},
		{"not a region that is asked for by name", `data aws_region read { name = "us-east-1" }`, "false"},
		{"a provider that is set up from a variable", "variable region { default = 1 }\nprovider aws { region = var.region }\ndata aws_region read {}", "true"},
		{"not one that is set up from a resource", "resource aws_iam_role admin {}\nprovider aws { assume_role { role_arn = aws_iam_role.admin.id } }\n" + identity, "false"},
		{"not zones, for which an API must be enabled", `data google_compute_zones read {}`, "false"},
		{"not a parameter, which a boot script may publish", `data aws_ssm_parameter read { name = "/token" }`, "false"},
		{"not a file", `data local_file read { filename = "token" }`, "false"},
		{"not a type that no table knows", `data acme_box read {}`, "false"},
		{"an archive of inline content", archive + it("data.archive_file.read.output_md5"), "true"},
		{"not of a folder", `data archive_file read { output_path = "code.zip"; source_dir = "src" }`, "false"},
		{"not one whose file another block takes", archive + it("data.archive_file.read.output_path"), "false"},
		{"or may take", archive + it("data.archive_file.read"), "false"},
		{"or names", archive + it(`"code.zip"`), "false"},
		{"or that may have another name elsewhere", `variable name { default = "code.zip" }` + "\n" + `data archive_file read { output_path = var.name }`, "false"},
		{"or that has no instance to show its name", `data archive_file read { count = 0; output_path = "code.zip" }`, "false"},
		{"not a random result", `data null_data_source read { _has = { random = "1" } }` + it("data.null_data_source.read.random"), "false"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		return []string{fmt.Sprint(source.IsFree(blockNamed(c, source, "read")))}
	})
}

func TestWhyAReadMustGoOnWaiting(t *testing.T) {
	template := func(arguments string) string {
		return "\ndata template_file read { " + arguments + "; depends_on = [local.target] }\n-- a.txt --\na\n"
	}
	target := func(block, name string) string { return block + "\nlocals { target = " + name + " }" }
	var (
		quiet   = target(`resource terraform_data target {}`, "terraform_data.target")
		writer  = target(`resource local_file target { filename = "b.txt" }`, "local_file.target")
		program = target(`resource terraform_data target { provisioner local-exec { command = "make" } }`, "terraform_data.target")
		object  = func(arguments string) string {
			return target(`resource aws_s3_object target { `+arguments+`; _has = { etag = "1" } }`, "aws_s3_object.target")
		}
	)
	const reads, includes, usesEtag = `template = upper(file("a.txt"))`, `template = "$${file(\"a.txt\")}"`, `template = "a"; vars = { a = aws_s3_object.target.etag }`
	toy.Table{
		{"a template need not", quiet + template(`template = "a"`), ""},
		{"nor for a program or a file that it does not read", program + template(`template = upper("a")`), ""},
		{"any other lookup keeps its wait", quiet + "\ndata aws_subnet read { depends_on = [local.target] }", "keeps_its_wait target"},
		{"a template of a file need not wait for what writes none", quiet + template(reads), ""},
		{"but for what writes one", writer + template(reads), "may_read_too_early target"},
		{"also through a local", writer + "\nlocals { text = file(\"a.txt\") }" + template(`template = "${local.text}${path.module}"`), "may_read_too_early target"},
		{"and for an archive", target(`data archive_file target { output_path = "a.zip"; source_dir = "src" }`, "data.archive_file.target") + template(reads), "may_read_too_early target"},
		{"not for what only reads one", target(`data local_file target { filename = "b.txt" }`, "data.local_file.target") + template(reads), ""},
		{"and for a provisioner, which may write it", program + template(reads), "may_read_too_early target"},
		{"as does a template that includes a file", program + template(includes), "may_read_too_early target"},
		{"it waits for what writes one", writer + template(includes), "may_read_too_early target"},
		{"and for an external program", target(`data external target {}`, "data.external.target") + template(includes), "may_read_too_early target"},
		{"not for a resource of such a type", target(`resource aws_launch_template target {}`, "aws_launch_template.target") + template(includes), ""},
		{"not for a subnet's lookup", target(`data aws_subnet target {}`, "data.aws_subnet.target") + template(includes), ""},
		{"a template from a variable may include one", "variable text { default = \"a\" }\n" + program + template(`template = var.text`), "may_read_too_early target"},
		{"so may one that has no instance here", "variable on { default = 0 }\n" + program + template(`count = var.on; template = "a"`), "may_read_too_early target"},
		{"a policy document includes none", program + "\ndata aws_iam_policy_document read { depends_on = [local.target] }", ""},

		{"an attribute that an update changes unseen", object("") + template(usesEtag), "would_miss_change target etag"},
		{"the whole of such a resource", object("") + template(`template = "a"; vars = { a = jsonencode(aws_s3_object.target) }`), "would_miss_change target attributes"},
		{"through another read", object("") + `
			data template_file first { ` + usesEtag + ` }` + template(`template = "a"; vars = { a = data.template_file.first.rendered }`), "would_miss_change target etag"},
		{"not one that is configured", object(`etag = "1"`) + template(usesEtag), ""},
		{"unless its changes are ignored", object(`etag = "1"; lifecycle { ignore_changes = [etag] }`) + template(usesEtag), "would_miss_change target etag"},
		{"or it is null", object(`etag = null`) + template(usesEtag), "would_miss_change target etag"},
		{"not an id that no update changes", object("") + template(`template = "a"; vars = { a = aws_s3_object.target.id }`), ""},
		{"but one that a rename does", target(`resource aws_iam_user target {}`, "aws_iam_user.target") + template(`template = "a"; vars = { a = aws_iam_user.target.id }`),
			"would_miss_change target id"},
		{"not of a provider that plans honestly", target(`resource terraform_data target { input = 1 }`, "terraform_data.target") + template(`template = "a"; vars = { a = terraform_data.target.output }`), ""},
		{"a missed change outranks any other reason", "resource terraform_data first {}\n" + object(`depends_on = [aws_iam_role.first]`) + `
			resource aws_iam_role first {}
			data aws_subnet read { id = aws_s3_object.target.etag }`, "would_miss_change target etag"},
	}.Check(t, func(c *toy.Case) []string {
		source := sourceOf(c)
		read := blockNamed(c, source, "read")
		why := source.WhyWaitForAny(read, source.Order().All(source.Order().Before(deferral.NodeOf(read))))
		if why == nil {
			return nil
		}
		return []string{toy.Words(string(why.Kind), why.Other, why.Attribute)}
	})
}
