package anyinput_test

import (
	"fmt"
	"testing"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/world"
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
		{"also where no provider block is at hand", `_plan { evidence = "json" }` + "\ndata aws_region read {}", "true"},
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
		{"or in another workspace", `data archive_file read { output_path = "${terraform.workspace}/code.zip" }`, "false"},
		{"one in the module's folder", `data archive_file read { output_path = "${path.module}/code.zip" }`, "true"},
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
		{"whatever its count", program + template(`count = 0; `+includes), "may_read_too_early target"},
		{"and one whose text the plan does not know", program + template(`template = try(uuid(), "a"); _plans = { template = timestamp() }`), "may_read_too_early target"},
		{"an action may write the file", target(`resource terraform_data target { lifecycle { action_trigger { events = [after_create] } } }`, "terraform_data.target") + template(reads), "may_read_too_early target"},
		{"so may a resource that no table knows", target(`resource acme_box target {}`, "acme_box.target") + template(reads), "may_read_too_early target"},
		{"not a template that checks a condition", target(`data template_file target { template = "a"; lifecycle { postcondition { condition = true } } }`, "data.template_file.target") + template(reads), ""},
		{"an archive is not written before another file", writer + "\n" + `data archive_file read { output_path = "code.zip"; depends_on = [local.target] }`, "may_read_too_early target"},
		{"a policy document includes none", program + "\ndata aws_iam_policy_document read { depends_on = [local.target] }", ""},

		{"an attribute that an update changes unseen", object("") + template(usesEtag), "would_miss_change target etag"},
		{"the whole of such a resource", object("") + template(`template = "a"; vars = { a = jsonencode(aws_s3_object.target) }`), "would_miss_change target attributes"},
		{"through another read", object("") + `
			data template_file first { ` + usesEtag + ` }` + template(`template = "a"; vars = { a = data.template_file.first.rendered }`), "would_miss_change target etag"},
		{"not one that is configured", object(`etag = "1"`) + template(usesEtag), ""},
		{"though another instance is deleted", object(`count = «2¦1»; etag = "1"`) + template(`template = "a"; vars = { a = aws_s3_object.target[0].etag }`), ""},
		{"unless its changes are ignored", object(`etag = "1"; lifecycle { ignore_changes = [etag] }`) + template(usesEtag), "would_miss_change target etag"},
		{"or it is null", object(`etag = null`) + template(usesEtag), "would_miss_change target etag"},
		{"of a block that only another environment has", "variable on { default = 0 }\n" + object("count = var.on") + template(`template = "a"; vars = { a = join("", aws_s3_object.target[*].etag) }`), "would_miss_change target etag"},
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

func TestStaleUses(t *testing.T) {
	const objects = `resource aws_s3_object a { _has = { etag = "1" } }` + "\n" + `resource aws_s3_object b { _has = { etag = "2" } }` + "\n"
	toy.Table{
		{"none", objects + "data acme_box read { ids = [aws_s3_object.a.id] }", ""},
		{"that of each block, in order", objects + "data acme_box read { ids = [aws_s3_object.b.etag, aws_s3_object.a.etag] }", "a etag; b etag"},
	}.Check(t, func(c *toy.Case) (all []string) {
		source := sourceOf(c)
		for _, use := range source.StaleUses(blockNamed(c, source, "read")) {
			all = append(all, toy.Words(use.Address(), use.Attribute))
		}
		return all
	})
}

const secret = "would_show_secret"

// given follows some blocks with a template that takes a value.
func given(blocks, value string) string {
	return "variable token { default = 1; sensitive = true }\nresource terraform_data target {}\n" + blocks + "\n" + `data template_file read { template = "a"; vars = { a = ` + value + " } }"
}

func whyWait(isMadeUp bool) func(*toy.Case) []string {
	return func(c *toy.Case) []string {
		source := anyinput.New(world.New(c.Plan, c.Config()), isMadeUp)
		if why := source.WhyWait(blockNamed(c, source, "read"), blockNamed(c, source, "target")); why != nil {
			return []string{string(why.Kind)}
		}
		return nil
	}
}

func TestAReadThatTakesASecretKeepsItsWait(t *testing.T) {
	const (
		marked    = `resource acme_key key { triggers_replace = 1; _has = { private = sensitive("a"), public = "b" } }`
		replaced  = `resource acme_key key { triggers_replace = «1¦2»; _has = { private = sensitive("a") } }`
		newMark   = `resource acme_key key { _plans = { private = «"a"¦sensitive("a")» } }`
		elsewhere = `resource acme_key key { seed = ["a", var.token][0] }`
	)
	toy.Table{
		{"a sensitive variable, among other values", given("", "[var.token, path.module]"), secret},
		{"an attribute that the plan marks", given(marked, "acme_key.key.private"), secret},
		{"not its neighbour", given(marked, "acme_key.key.public"), ""},
		{"the whole of such a resource", given(marked, "acme_key.key"), secret},
		{"not of one without marks", given("resource acme_key key {}", "acme_key.key"), ""},
		{"a mark on the old value alone", given(replaced, "acme_key.key.private"), secret},
		{"on the new value alone", given(newMark, "acme_key.key.private"), secret},
		{"on an object that is new", given(`«¦resource acme_key key { _plans = { private = sensitive("a") } }»`, "«1¦acme_key.key.private»"), secret},
		{"an argument that may be secret in another environment", given(elsewhere, "acme_key.key.seed"), secret},
		{"the whole of its resource", given(elsewhere, "acme_key.key"), secret},
		{"not its id", given(elsewhere, "acme_key.key.id"), ""},
		{"an output that repeats such an input", given(`resource terraform_data key { input = ["a", var.token][0] }`, "terraform_data.key.output"), secret},
		{"any attribute of a block that has no instance to show its marks", given("variable on { default = 0 }\nresource acme_key key { count = var.on }", "acme_key.key[*].private"), secret},
	}.Check(t, whyWait(false))
}

func TestWithoutMarksOnlyANameOrAComputedResultIsNoSecret(t *testing.T) {
	const key = `resource acme_key key { _has = { private = "a" } }`
	toy.Table{
		{"any attribute", given(key, "acme_key.key.private"), secret},
		{"a whole resource", given(key, "acme_key.key"), secret},
		{"not an id", given(key, "acme_key.key.id"), ""},
		{"nor a unique name", given(`resource aws_iam_user user { name = "a" }`, "aws_iam_user.user.name"), ""},
		{"nor what a resource keeps for life", given(`resource aws_iam_user user { _has = { unique_id = "a" } }`, "aws_iam_user.user.unique_id"), ""},
		{"nor an output that repeats a plain input", given("resource terraform_data key { input = 1 }", "terraform_data.key.output"), ""},
		{"a lookup's answer", given(`data aws_ssm_parameter key { _has = { value = "a" } }`, "data.aws_ssm_parameter.key.value"), secret},
		{"not the region", given(`data aws_region here { _has = { region = "a" } }`, "data.aws_region.here.region"), ""},
		{"nor the partition", given(`data aws_partition here { _has = { dns_suffix = "a" } }`, "data.aws_partition.here.dns_suffix"), ""},
		{"nor a template's result", given(`data template_file text { template = "a" }`, "data.template_file.text.rendered"), ""},
		{"but that of a resource of the same type", given(`resource template_file text { template = "a" }`, "template_file.text.rendered"), secret},
	}.Check(t, whyWait(true))
}
