package verify_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/world"
	"tfexplain/fixtures/toy"
	"tfexplain/planmodel/config"
)

// patched follows a source with its edits. Each is "old => new", for the first place that has the old text. It may be followed by
// " | gives up" and a reference.
func patched(each ...string) string { return "\n-- edits --\n" + strings.Join(each, "\n") }

func modelOf(c *toy.Case) *verify.Model {
	worlds := world.New(c.Plan, c.Config())
	return &verify.Model{
		Ahead: forecast.AtApply(worlds, nil), Source: anyinput.New(worlds, false), Text: patch.NewSource(worlds.Config),
	}
}

func editsOf(c *toy.Case, model *verify.Model) (all []*verify.Edit) {
	cfg, files := model.Source.Config, []string{}
	cfg.Root.Walk(func(module *config.Module) {
		if model.Text.Open(module) == nil {
			files = append(files, module.Files[0].Name)
		}
	})
	lines, err := cfg.Tree.ReadFile("edits")
	c.Must(err)
	for line := range strings.Lines(string(lines)) {
		line, intent, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " | ")
		old, coming, _ := strings.Cut(line, " =>")
		edit := &verify.Edit{Change: model.Text.NewChange()}
		for _, file := range append(files, "boot.sh") {
			content, _ := model.Text.Read(file)
			if at := strings.Index(string(content), old); at >= 0 && edit.IsEmpty() && file == "boot.sh" {
				edit.ConvertToLF(file)
			} else if at >= 0 && edit.IsEmpty() {
				edit.Replace(hcl.Range{Filename: file, Start: hcl.Pos{Byte: at}, End: hcl.Pos{Byte: at + len(old)}}, strings.ReplaceAll(strings.TrimSpace(coming), "; ", "\n"))
			}
		}
		if edit.IsEmpty() {
			c.T.Fatalf("no file has %q", old)
		}
		if name, isTrade := strings.CutPrefix(intent, "gives up "); isTrade {
			target, _ := config.ParseReference(name)
			edit.GivesUp = deferral.EdgesTo(cfg.Root, target)
		}
		all = append(all, edit)
	}
	return all
}

// trial spells each fault, with the numbers of the edits that it blames where there are several, or else each loss.
func trial(c *toy.Case) (all []string) {
	model := modelOf(c)
	tried := editsOf(c, model)
	result := model.Verify(c.T.Context(), tried)
	if (result.Outcome == nil) != (len(result.Faults) > 0) {
		c.T.Error("a trial has either faults or an outcome")
	}
	for _, fault := range result.Faults {
		refusal, _ := errors.AsType[*patch.Refusal](fault.Err)
		text := toy.Words(string(refusal.Kind), refusal.Subject, refusal.Other, refusal.Attribute)
		for n, edit := range tried {
			if len(tried) > 1 && slices.Contains(fault.Suspects, edit) {
				text += fmt.Sprintf(" #%d", n+1)
			}
		}
		all = append(all, text)
	}
	if len(all) > 0 {
		return all
	}
	for _, loss := range slices.Concat(slices.Collect(maps.Values(result.Losses))...) {
		all = append(all, toy.Words(loss.Waiter.Address(), "loses", loss.Target.Address()))
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

const (
	network = `resource terraform_data network { input = "«a¦b»" }` + "\n"
	wait    = "depends_on = [terraform_data.network]"
	unwait  = wait + " =>"
)

func TestAPatchMustLoad(t *testing.T) {
	const two = "resource terraform_data a { input = 1 }\nresource terraform_data b { input = terraform_data.a.id }"
	toy.Table{
		{"an edit that changes nothing", two + patched("input = 1 => input = 0 + 1"), ""},
		{"one that does not parse", two + patched("input = 1 => input = ("), "patch_does_not_load"},
		{"two that overlap", two + patched("input = 1 => input = (1)", "= 1 => = 0 + 1"), "edits_overlap main.tf #1 #2"},
		{"one that makes a cycle", two + patched("input = 1 => input = 1; depends_on = [terraform_data.b]"), "makes_a_cycle"},
		{"two that make one together", "resource terraform_data a { input = 1 }\nresource terraform_data b { input = 2 }" +
			patched("input = 1 => input = 1; depends_on = [terraform_data.b]", "input = 2 => input = 2; depends_on = [terraform_data.a]"), "makes_a_cycle"},
	}.Check(t, trial)
}

func TestAResourceStillWaitsForAllThatItDid(t *testing.T) {
	const (
		server = `resource terraform_data server { ` + wait + ` }` + "\n"
		app    = "\n-- app/main.tf --\nvariable id { default = 0 }\nresource terraform_data server { input = var.id }\n"
		mounts = "resource terraform_data mount { count = 2 }\n"
		named  = "locals { id = terraform_data.network.id }\n" + `data template_file boot { template = "a"; vars = { id = (terraform_data.network.id) } }` +
			"\nresource terraform_data server { input = data.template_file.boot.rendered }"
		throughLocal = "(terraform_data.network.id) => local.id"
		unmount      = "depends_on = [terraform_data.mount] =>"
		boot         = `data template_file boot { template = "a"; ` + wait + " }\nresource terraform_data server { input = data.template_file.boot.rendered }"
	)
	gateway := func(count string) string {
		return "variable nat { default = 0 }\nresource terraform_data nat { count = " + count + " }\nresource terraform_data server { depends_on = [terraform_data.nat] }" +
			patched("depends_on = [terraform_data.nat] =>")
	}
	toy.Table{
		{"a wait that is dropped", network + server + patched(unwait), "would_not_wait server network"},
		{"one that an argument gives too", network + `resource terraform_data server { input = terraform_data.network.id; ` + wait + ` }` + patched(unwait), ""},
		{"one that another resource passes on", network + `
			resource terraform_data server { input = terraform_data.subnet.id; ` + wait + ` }
			resource terraform_data subnet { input = terraform_data.network.id }` + patched(unwait), ""},
		{"one that a template passed on", network + boot + patched(unwait), "would_not_wait server network"},
		{"one that a template's reference passes on", network + named + patched(throughLocal), ""},
		{"which Terraform 1.5 drops once the template is read while planning", `_plan { version = "1.5.7" }` + "\n" + network + named + patched(throughLocal), "would_not_wait server network"},
		{"unless its user waits too", `_plan { version = "1.5.7" }` + "\n" + network + named + patched(throughLocal, "input = data => "+wait+"; input = data"), ""},
		{"which is handed to its user", network + boot + patched(unwait, "input = data => "+wait+"; input = data"), ""},
		{"the wait for an archive, which writes a file", `
			data archive_file code { output_path = "code.zip"; source_dir = "src" }
			resource aws_lambda_function api { filename = "code.zip"; depends_on = [data.archive_file.code] }` + patched("depends_on = [data.archive_file.code] =>"), "would_not_wait api code"},
		{"one that a local passed on", network + "locals { id = terraform_data.network.id }\nresource terraform_data server { depends_on = [local.id] }" +
			patched("terraform_data.network.id => 1"), "would_not_wait server network"},
		{"one of a call", network + `module app { source = "./app"; ` + wait + ` }` + app + patched(unwait), "would_not_wait app.server network"},
		{"which an input gives too", network + `module app { source = "./app"; id = terraform_data.network.id; ` + wait + ` }` + app + patched(unwait), ""},
		{"an input that names one instance orders no other", mounts + `module app { source = "./app"; id = terraform_data.mount[0].id; depends_on = [terraform_data.mount] }` + app + patched(unmount),
			"would_not_wait app.server mount"},
		{"a splat orders all", mounts + `module app { source = "./app"; id = terraform_data.mount[*].id; depends_on = [terraform_data.mount] }` + app + patched(unmount), ""},
		{"for a block that only another environment has", gateway("var.nat"), "would_not_wait server nat"},
		{"not for one that none has", gateway("0"), ""},
		{"a block that only another environment has needs its wait", network + "variable on { default = 0 }\nresource terraform_data server { count = var.on; " + wait + " }" + patched(unwait),
			"would_not_wait server network"},
		{"one that none has does not", network + "resource terraform_data server { count = 0; " + wait + " }" + patched(unwait), ""},
		{"but what waited through it does", network + "resource terraform_data off { count = 0; " + wait + " }\nresource terraform_data server { depends_on = [terraform_data.off]; input = 1 }" +
			patched(unwait, `"b" => ("b")`), "would_not_wait server network #1"},
		{"only the edit at fault is blamed", network + "resource terraform_data near { input = 1 }\nresource terraform_data server { input = terraform_data.near.id; " + wait + " }" +
			patched("input = 1 => input = (1)", unwait), "would_not_wait server network #2"},
		{"a module without source may need any wait", `_plan { evidence = "source" }` + "\n" + network + `module app { source = "registry/app"; ` + wait + " }\n-- registry/app/main.tf --\n" + patched(unwait),
			"order_cannot_be_checked app"},
		{"it does not mind an edit elsewhere", `_plan { evidence = "source" }` + "\n" + network + `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n" + patched(`"b" => ("b")`), ""},
		{"a call that loses its source", `_plan { evidence = "source" }` + "\n" + `module app { source = "./app" }` + app + patched(`"./app" => "registry/app"`), "caller_cannot_be_checked app"},
		{"an edit within a local module", `module app { source = "./app" }` + app + patched("var.id => (var.id)"), ""},
		{"a call that is taken away", `module app { source = "./app" }` + app + patched(`module app => module other`), "caller_cannot_be_checked app"},
	}.Check(t, trial)
}

func TestALookupKeepsTheWaitThatItsAuthorWrote(t *testing.T) {
	const sleep = "resource terraform_data cluster {}\nresource time_sleep boot { depends_on = [terraform_data.cluster] }\n"
	toy.Table{
		{"a template may go free", network + `data template_file read { template = "a"; ` + wait + ` }` + patched(unwait), ""},
		{"so may the region", network + `data aws_region read { ` + wait + ` }` + patched(unwait), ""},
		{"zones need their API", "resource google_project_service api {}\ndata google_compute_zones read { depends_on = [google_project_service.api] }" +
			patched("depends_on = [google_project_service.api] =>"), "keeps_its_wait read api"},
		{"what is behind a sleep does not stand in for it", sleep + `data aws_ssm_parameter read { depends_on = [time_sleep.boot] }` + patched("[time_sleep.boot] => [terraform_data.cluster]"),
			"keeps_its_wait read boot"},
		{"a local keeps the order, but no longer puts the read off", network + "locals { id = terraform_data.network.id }\ndata aws_subnet read { id = local.id; " + wait + " }" + patched(unwait),
			"keeps_its_wait read network"},
		{"a reference keeps both", network + "data aws_subnet read { id = terraform_data.network.id; " + wait + " }" + patched(unwait), ""},
		{"the wait for another lookup", "data aws_vpc first {}\ndata aws_subnet read { depends_on = [data.aws_vpc.first] }" + patched("depends_on = [data.aws_vpc.first] =>"),
			"keeps_its_wait read first"},
		{"on a first apply, a file that is written further up", `
			resource local_file script { filename = "boot.sh" }
			resource terraform_data network { depends_on = [local_file.script] }
			data template_file read { template = file("boot.sh"); ` + wait + " }\n-- boot.sh --\n" + patched(unwait), "may_read_too_early read script"},
		{"an etag that changes unseen", `
			resource aws_s3_object code { _has = { etag = "1" } }
			locals { etag = aws_s3_object.code.etag }
			data template_file read { template = "a"; vars = { a = aws_s3_object.code.etag } }` + patched("a = aws_s3_object.code.etag => a = local.etag"), "would_miss_change read code etag"},
	}.Check(t, trial)
}

func TestATradeLosesOnlyWhatItMeansTo(t *testing.T) {
	const giveUp = unwait + " | gives up terraform_data.network"
	subnet := func(change, more string) string {
		return `resource aws_subnet network { ` + change + ` }
			data aws_subnets read { filter { name = "tag:Tier" }; depends_on = [aws_subnet.network]; ` + more + ` }
			output id { value = data.aws_subnets.read.id }` + patched("depends_on = [aws_subnet.network] => | gives up aws_subnet.network")
	}
	toy.Table{
		{"a resource's wait", network + `resource terraform_data server { ` + wait + ` }` + patched(giveUp), "server loses network"},
		{"for one instance of what is given up", "resource terraform_data network { count = 2 }\nresource terraform_data server { depends_on = [terraform_data.network[0]] }" +
			patched("depends_on = [terraform_data.network[0]] => | gives up terraform_data.network"), "server loses network"},
		{"a lookup's wait for one instance, which any instance put off", "resource terraform_data network { count = 2 }\ndata aws_subnet read { depends_on = [terraform_data.network[0]] }" +
			patched("depends_on = [terraform_data.network[0]] => | gives up terraform_data.network[0]"), "read loses network"},
		{"not another", network + "resource terraform_data role {}\nresource terraform_data server { depends_on = [terraform_data.role] }" +
			patched("depends_on = [terraform_data.role] => | gives up terraform_data.network"), "would_not_wait server role"},
		{"a lookup's wait, for a change that it does not see", subnet(`tags = { Team = "«a¦b»" }`, ""), "read loses network"},
		{"not for one that alters its answer", subnet(`tags = { Tier = "«a¦b»" }`, ""), "would_hide_change"},
		{"unless something else still puts it off", network + subnet(`tags = { Tier = "«a¦b»" }`, "vpc_id = terraform_data.network.id"), "read loses network"},
		{"or this plan has made the read already", `resource terraform_data role {}
			resource aws_subnet network { tags = { Tier = "«a¦b»" } }
			locals { id = aws_subnet.network.id }
			data aws_subnets read { filter { name = "tag:Tier"; values = [local.id] }; depends_on = [terraform_data.role] }
			output id { value = data.aws_subnets.read.id }` + patched("depends_on = [terraform_data.role] => | gives up terraform_data.role"), "read loses role"},
		{"a template loses nothing", network + `data template_file read { template = "a"; ` + wait + ` }` + patched(giveUp), ""},
		{"no trade makes up for a file that is read early", network + `
			data template_file name { template = "boot.sh"; ` + wait + ` }
			output text { value = file(data.template_file.name.rendered) }` + patched(giveUp), "would_read_file_early name network"},
		{"no trade makes up for a missed change", `
			resource aws_s3_object code { _has = { etag = "1" } }
			locals { etag = aws_s3_object.code.etag }
			data aws_subnet read { id = local.etag; depends_on = [aws_s3_object.code] }` + patched("depends_on = [aws_s3_object.code] => | gives up aws_s3_object.code"),
			"would_miss_change read code etag"},
	}.Check(t, trial)
}

func TestAPatchGivesNoValueThatTheApplyWouldNot(t *testing.T) {
	const (
		server  = "resource terraform_data server { input = data.template_file.boot.rendered; " + wait + " }\n"
		trimmed = `"#cloud-config \n" => "#cloud-config\n"`
	)
	toy.Table{
		{"another value", `resource terraform_data server { input = "a" }` + patched(`"a" => "b"`), "would_change_value server input"},
		{"in a list", `resource terraform_data server { input = ["a", 1] }` + patched(`1] => 2]`), "would_change_value server input"},
		{"in a map", `resource terraform_data server { input = { a = "x" } }` + patched(`a = "x" => a = "x", b = "x"`), "would_change_value server input"},
		{"of another shape", `resource terraform_data server { input = { a = 1 } }` + patched(`{ a = 1 } => []`), "would_change_value server input"},
		{"or the other way round", `resource terraform_data server { input = [] }` + patched(`[] => { a = 1 }`), "would_change_value server input"},
		{"an empty map for a text", `resource terraform_data server { input = "a" }` + patched(`"a" => {}`), "would_change_value server input"},
		{"a text for an empty map", `resource terraform_data server { input = {} }` + patched(`{} => "a"`), "would_change_value server input"},
		{"in a data source", `data template_file read { template = "a" }` + patched(`"a" => "b"`), "would_change_value read template"},
		{"an empty text for null", `data acme_box read { names = [null] }` + patched(`null => ""`), "would_change_value read names"},
		{"null for an empty text", `data acme_box read { names = [""] }` + patched(`[""] => [null]`), "would_change_value read names"},
		{"through a local", "locals { size = 1 }\nresource terraform_data server { input = local.size }" + patched("size = 1 => size = 2"), "would_change_value server input"},
		{"through a file's line endings", "resource terraform_data server { input = file(\"boot.sh\") }\n-- boot.sh --\nstart\r\n" + patched("start => LF"), "would_change_value server input"},
		{"not of an object that is deleted", `resource terraform_data server { count = «2¦1»; input = count.index }` + patched("count.index => 0"), ""},
		{"what an unknown value will be", boot + server + patched(`data.template_file.boot.rendered => "start"`), ""},
		{"not something else", boot + server + patched(`data.template_file.boot.rendered => "stop"`), "would_change_value server input"},
		{"a known value that turns unknown", boot + `resource terraform_data server { input = "stop" }` + patched(`"stop" => data.template_file.boot.rendered`), "would_become_unknown server input"},
		{"an unknown one may stay so", boot + server + patched(`data.template_file.boot.rendered => (data.template_file.boot.rendered)`), ""},
		{"but not give way to one that may be stale", boot + `
			resource aws_s3_object code { content = "«a¦b»"; _has = { etag = "1" } }` + "\n" + server + patched(`data.template_file.boot.rendered => aws_s3_object.code.etag`),
			"would_be_stale server input"},
		{"one that may be stale already is no worse", `
			resource aws_s3_object code { content = "«a¦b»"; _has = { etag = "1" } }
			resource terraform_data server { input = aws_s3_object.code.etag }` + patched(`aws_s3_object.code.etag => (aws_s3_object.code.etag)`), ""},
		{"a file whose name a read gives is read late on purpose", network + `
			data template_file name { template = "boot.sh"; ` + wait + ` }
			resource terraform_data server { input = file(data.template_file.name.rendered); ` + wait + " }\n-- boot.sh --\nstart\n" + patched(unwait), "would_read_file_early name network"},
		{"not a file in another argument", boot + `resource terraform_data server { input = file("boot.sh"); triggers_replace = data.template_file.boot.rendered; ` + wait + " }\n-- boot.sh --\nstart\n" + patched(unwait), ""},

		{"the deployed whitespace of a script", `resource aws_launch_configuration web { user_data = "#cloud-config«¦ »\n" }` + patched(trimmed), ""},
		{"within a map", `resource google_compute_instance web { metadata = { user-data = "#cloud-config«¦ »\n" } }` + patched(trimmed), ""},
		{"not other whitespace than is deployed", `resource aws_launch_configuration web { user_data = "#cloud-config«  ¦ »\n" }` + patched(trimmed), "would_change_value web user_data"},
		{"nor of a script that is deployed as it stands", `resource aws_launch_configuration web { user_data = "#cloud-config \n" }` + patched(trimmed), "would_change_value web user_data"},
		{"not the deployed text in place of an edit", `resource aws_launch_configuration web { user_data = "«stop¦start»" }` + patched("start => stop"), "would_change_value web user_data"},
		{"nor in place of whitespace that alters what runs", `resource aws_launch_configuration web { user_data = "#!/bin/sh\ncat <<E\na«¦ »\nE\n" }` + patched(`a \nE => a\nE`), "would_change_value web user_data"},
		{"a new machine may get other whitespace", `«¦resource aws_launch_configuration web { user_data = "#cloud-config \n" }»` + patched(trimmed), ""},
		{"not if it then runs differently", `«¦resource aws_launch_configuration web { user_data = "#!/bin/sh\ncat <<E\na \nE\n" }»` + patched(`a \nE => a\nE`), "would_change_value web user_data"},
		{"nor in a value that is no script", `«¦resource terraform_data web { input = ["#cloud-config \n"] }»` + patched(trimmed), "would_change_value web input"},
		{"a template may, where its users may", `
			data template_file boot { template = "#cloud-config«¦ »\n" }
			resource aws_launch_configuration web { user_data = data.template_file.boot.rendered }` + patched(trimmed), ""},
	}.Check(t, trial)
}
