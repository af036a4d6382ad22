package forecast_test

import (
	"testing"

	"tfexplain/fixtures/toy"
)

func template(arguments string) string {
	return "\n" + network + "data template_file read { " + arguments + "; " + wait + " }\n"
}

const rendered = "data.template_file.read.rendered"

func TestAReadThatOnlyComputesIsWorkedOut(t *testing.T) {
	arn := func(value string) string {
		return network + `data aws_arn read { arn = "` + value + `"; _has = { region = "a" }; ` + wait + " }" + it("data.aws_arn.read.region")
	}
	toy.Table{
		{"the same template", template(`template = "a"`) + it(rendered), "same"},
		{"from the source alone", `_plan { evidence = "source" }` + template(`template = "a"`) + it(rendered), "same"},
		{"not from the JSON alone", `_plan { evidence = "json" }` + template(`template = "a"`) + it(rendered), "undecided: value_not_in_json"},
		{"an edited one", template(`template = "«a¦b»"`) + it(rendered), "different"},
		{"a changed variable that it uses", template(`template = "$${a}"; vars = { a = «1¦2» }`) + it(rendered), "different"},
		{"one that it does not use", template(`template = "$${a}"; vars = { a = 1, b = «1¦2» }`) + it(rendered), "same"},
		{"a file that it includes has changed", template(`template = "$${file(\"a.txt\")}"`) + it(rendered) + "-- a.txt --\n«a¦b»\n", "different"},
		{"the apply writes that file", `resource local_file a { filename = "a.txt"; content = "«a¦b»" }` + template(`template = "$${file(\"a.txt\")}"`) + it(rendered) + "-- a.txt --\na\n",
			"undecided: file_is_written"},
		{"one that only the provider computes, from the same arguments", arn("arn:a"), "same"},
		{"not from others", arn("arn:«a¦b»"), "undecided: only_provider_computes"},
		{"an archive of a folder is more than its arguments", network + `data archive_file read { source_dir = "src"; _has = { output_md5 = "1" }; ` + wait + " }" + it("data.archive_file.read.output_md5"),
			"undecided: not_only_its_arguments"},
	}.Check(t, outlook)
}

func TestAKnownValueOfAnUpdatedResourceMayBeStale(t *testing.T) {
	uses := func(resourceType, change, attribute string) string {
		return `resource ` + resourceType + ` used { ` + change + `; _has = { etag = "1", arn = "arn", self_link = "link", label_fingerprint = "1" } }
			data template_file read { template = "$${a}"; vars = { a = ` + resourceType + `.used.` + attribute + ` } }` + it(rendered)
	}
	const retagged, relabelled = `tags = { team = "«a¦b»" }`, `labels = { team = "«a¦b»" }`
	toy.Table{
		{"an etag, when the content changes", uses("aws_s3_object", `content = "«a¦b»"`, "etag"), "undecided: may_be_stale"},
		{"not when only tags do", uses("aws_s3_object", retagged, "etag"), "same"},
		{"not an attribute that is configured", uses("aws_s3_object", `key = "k"; content = "«a¦b»"`, "key"), "same"},
		{"not one that the type is known to keep", uses("aws_s3_object", `content = "«a¦b»"`, "arn"), "same"},
		{"the ARN of a user that is renamed in place", uses("aws_iam_user", `name = "«a¦b»"`, "arn"), "undecided: may_be_stale"},
		{"not of one that keeps its name", uses("aws_iam_user", `force_destroy = «false¦true»`, "arn"), "same"},
		{"the id of a database with blue-green updates", uses("aws_db_instance", `instance_class = "«a¦b»"; blue_green_update { enabled = true }`, "id"), "undecided: may_be_stale"},
		{"not without them", uses("aws_db_instance", `instance_class = "«a¦b»"`, "id"), "same"},
		{"Google's etag, when labels change", uses("google_bigquery_dataset", relabelled, "etag"), "undecided: may_be_stale"},
		{"and the labels' fingerprint", uses("google_compute_disk", relabelled, "label_fingerprint"), "undecided: may_be_stale"},
		{"not its link", uses("google_bigquery_dataset", relabelled, "self_link"), "same"},
		{"anything of a type that no table knows", uses("acme_box", `size = «1¦2»`, "id"), "undecided: may_be_stale"},
	}.Check(t, outlook)
}

func TestAScriptIsComparedAsItIsStored(t *testing.T) {
	launch := func(arguments string) string { return "resource aws_launch_configuration it { " + arguments + " }\n" }
	const gzipped, hashed = "user_data_base64 = base64gzip(" + rendered + ")", "user_data = " + rendered + "; _plans = { user_data = sha1(" + rendered + ") }"
	same, edited := template(`template = "#!/bin/sh\nrun\n"`), template(`template = "#!/bin/sh\n«run¦stop»\n"`)
	toy.Table{
		{"behind a digest", same + launch(hashed), "same"},
		{"an edit behind one", edited + launch(hashed), "different"},
		{"line endings behind one", template(`template = "#!/bin/sh«\r¦»\nrun«\r¦»\n"`) + launch(hashed), "only in form"},
		{"indentation is content", template(`template = "#cloud-config\na:\n«  ¦»b: 1\n"`) + launch("user_data = "+rendered), "different"},
		{"compressed", same + launch(gzipped), "same"},
		{"an edit within that", edited + launch(gzipped), "different"},
		{"OpenTofu 1.12 compresses as before", `_plan { version = "1.12.0"; tofu = true }` + same + launch(gzipped), "same"},
		{"1.13 gives other bytes", `_plan { version = "1.13.0"; tofu = true }` + same + launch(gzipped), "undecided: gzip_may_differ"},
		{"which is nothing to a plain script", `_plan { version = "1.13.0"; tofu = true }` + same + launch("user_data = "+rendered), "same"},
		{"nor to Terraform 1.13", `_plan { version = "1.13.0" }` + same + launch(gzipped), "same"},
	}.Check(t, outlook)
}

func TestOnlyWhatForcesTheReplacementCounts(t *testing.T) {
	same := template(`template = "a"`)
	const old = `_plan { version = "0.14.11" }`
	toy.Table{
		{"not an edit that an update would make", same + `resource terraform_data it { triggers_replace = ` + rendered + `; input = «1¦2» }`, "same"},
		{"a known member beside an unknown one", same + it(`{ a = `+rendered+`, b = «1¦2» }`), "different"},
		{"a member that is added", same + it(`{ a = `+rendered+`«¦, b = 2» }`), "different"},
		{"not one that ignore_changes names", same + `
			resource null_resource it { triggers = { a = ` + rendered + `, b = "«1¦2»" }; lifecycle { ignore_changes = [triggers["b"]] } }`, "same"},
		{"a list that grows", same + it(`[`+rendered+`«¦, "b"»]`), "different"},
		{"a new line in a text that stays unknown", network + `data external read { _has = { result = "x" }; ` + wait + " }" + it(`"«start¦stop»\n${data.external.read.result}"`), "different"},
		{"an old plan names no attribute, but all come out the same", old + same + it(rendered), "same"},
		{"one that differs there may be innocent", old + same + `resource terraform_data it { triggers_replace = ` + rendered + `; input = «1¦2» }`, "undecided: forcing_not_named"},
	}.Check(t, outlook)
}
