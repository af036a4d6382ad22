package stages_test

import (
	"fmt"
	"strings"
	"testing"

	"tfexplain/fixtures/toy"
)

// stages spells each stage as its targets in brackets, then what becomes of the findings, and then why some are not helped.
func stages(c *toy.Case) (all []string) {
	explained := c.Report()
	for _, stage := range explained.Stages {
		text := fmt.Sprint(stage.Targets)
		if len(stage.Strands) > 0 {
			text += " strands " + strings.Join(stage.Strands, " ")
		}
		all = append(all, toy.Short(text))
	}
	for _, finding := range explained.Everything() {
		if finding.AfterStages != "" {
			all = append(all, toy.Words(finding.Address, string(finding.AfterStages)))
		}
	}
	if why := explained.WhyNoStages; why != nil {
		all = append(all, toy.Words(string(why.Kind), why.Subject))
	}
	return all
}

func edited(name string) string {
	return `resource terraform_data ` + name + ` { input = "«a¦b»" }` + "\n"
}

// behind declares a resource that is needlessly replaced, since its template waits for something. More are its other arguments.
func behind(name, awaited string, more ...string) string {
	return fmt.Sprintf(`
		data template_file %[1]s_boot { template = "start"; depends_on = [%[2]s] }
		resource terraform_data %[1]s { triggers_replace = data.template_file.%[1]s_boot.rendered; %[3]s }
	`, name, awaited, strings.Join(more, "; "))
}

func module(name, arguments, source string) string {
	return fmt.Sprintf("\nmodule %[1]s { source = \"./%[1]s\"; %[2]s }\n-- %[1]s/main.tf --\n%[3]s\n", name, arguments, source)
}

var (
	network = edited("network")
	server  = behind("server", "terraform_data.network")
)

const program = `data external program { _has = { result = "x" }; depends_on = [terraform_data.network] }` + "\n"

func TestWhatTheReadsWaitForGoesFirst(t *testing.T) {
	toy.Table{
		{"one change", network + server, "[network]; server gone"},
		{"no other", network + edited("other") + server, "[network]; server gone"},
		{"two that do not wait for each other share a stage", network + edited("role") + server + behind("worker", "terraform_data.role"), "[network role]; server gone; worker gone"},
		{"a new resource", `«¦resource terraform_data network {}»` + behind("server", "«¦terraform_data.network»"), "[network]; server gone"},
		{"an instance that is deleted", `resource terraform_data network { count = «2¦1» }` + server, "[network]; server gone"},
		{"what only follows goes too", network + server + `resource terraform_data volume { triggers_replace = terraform_data.server.id }`, "[network]; server gone; volume gone"},
		{"the last plan decides an unknown verdict", network + program + `resource terraform_data server { triggers_replace = data.external.program.result }`, "[network]; server decided"},
		{"an output that only the update gives", `
			resource terraform_data network { input = { name = "main", team = "«a¦b»" } }
			resource terraform_data server { triggers_replace = terraform_data.network.output.name }`, "[network]; server gone"},
		{"an argument of a read that only an update gives", `
			resource terraform_data network { input = { name = "main", team = "«a¦b»" } }
			locals { name = terraform_data.network.output.name }
			data template_file boot { template = local.name }
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }`, "[network]; server gone"},
		{"a count that cannot be planned", network + `
			data template_file zones { template = "a,b"; depends_on = [terraform_data.network] }
			resource terraform_data subnet { count = length(split(",", data.template_file.zones.rendered)) }`, "[network]; subnet gone"},
		{"a count that needs a new id", `«¦
			resource terraform_data network {}
			resource terraform_data subnet { count = length(split("-", terraform_data.network.id)) }»`, "[network]; subnet gone"},
		{"an unknown update is helped where that takes no further stage", network + server + edited("role") + `
			data template_file text { template = "a"; depends_on = [terraform_data.role] }
			resource aws_ssm_parameter note { value = data.template_file.text.rendered }`, "[network role]; server gone; note gone"},
		{"not where it would", network + behind("role", "terraform_data.network", `input = "«a¦b»"`) + `
			data template_file text { template = "a"; depends_on = [terraform_data.role] }
			resource aws_ssm_parameter note { value = data.template_file.text.rendered }`, "[network]; role gone"},
		{"nor at the price of a replacement", network + server + `
			resource terraform_data key { triggers_replace = "«a¦b»" }
			data template_file text { template = "a"; depends_on = [terraform_data.key] }
			resource aws_ssm_parameter note { value = data.template_file.text.rendered }`, "[network]; server gone"},
		{"it asks for no stage by itself", network + program + `resource aws_ssm_parameter note { value = data.external.program.result }`, ""},
		{"nor does a real change", network + program + `resource terraform_data server { triggers_replace = [data.external.program.result, "«a¦b»"] }`, ""},
		{"nor one that no read is behind", `
			resource aws_instance web { ami = "«a¦b»"; _has = { private_ip = "10.0.0.1" } }
			resource terraform_data server { triggers_replace = aws_instance.web.private_ip }`, ""},
		{"no plan knows a new object's address, whatever the reads return", network + server + program + `
			resource aws_instance web { ami = "«a¦b»"; _has = { private_ip = "10.0.0.1" } }
			resource terraform_data record { triggers_replace = [aws_instance.web.private_ip, data.external.program.result] }`, "[network]; server gone"},
	}.Check(t, stages)
}

func TestNoStageHoldsWhatADeferredReadSetsOff(t *testing.T) {
	role := func(more ...string) string { return network + behind("role", "terraform_data.network", more...) }
	toy.Table{
		{"a needless replacement with an edit of its own takes a second stage", role(`input = "«a¦b»"`) + behind("server", "terraform_data.role"),
			"[network]; [role]; role gone; server gone"},
		{"one without takes none, since it vanishes", role() + behind("server", "terraform_data.role"), "[network]; role gone; server gone"},
		{"a target brings all that it depends on", role() + `resource terraform_data policy { input = "«a¦b»"; depends_on = [terraform_data.role] }` + behind("server", "terraform_data.policy"),
			"[network]; [policy]; role gone; server gone"},
		{"and what a validation of its input names", role() + behind("server", "module.app") + module("app", `role = terraform_data.role.id; tag = "«a¦b»"`, `
			variable role {}
			variable tag { validation { condition = var.role != "" } }
			resource terraform_data policy { input = var.tag }`), "[network]; [app]; role gone; server gone"},
		{"a needless update is at risk too", network + `
			data template_file text { template = "a"; depends_on = [terraform_data.network] }
			resource aws_ssm_parameter note { value = data.template_file.text.rendered }
			resource terraform_data policy { input = "«a¦b»"; depends_on = [aws_ssm_parameter.note] }` + behind("server", "terraform_data.policy"),
			"[network]; [policy]; server gone; note gone"},
		{"not one that has a known change anyway", network + `
			data template_file text { template = "a"; depends_on = [terraform_data.network] }
			resource aws_ssm_parameter note { value = data.template_file.text.rendered; description = "«a¦b»" }` + behind("server", "aws_ssm_parameter.note"),
			"[note]; server gone"},
		{"nor a real replacement", network + program + `resource terraform_data key { triggers_replace = [data.external.program.result, "«a¦b»"] }` + behind("server", "terraform_data.key"),
			"[key]; server gone"},
		{"one that may be needless waits for its read", network + program + `resource terraform_data key { triggers_replace = data.external.program.result }` + behind("server", "terraform_data.key"),
			"[network]; [key]; key decided; server gone"},
	}.Check(t, stages)
}

func TestNoTriggeredReplacementIsLost(t *testing.T) {
	job := func(trigger string) string {
		return "lifecycle { replace_triggered_by = [terraform_data." + trigger + "] }"
	}
	toy.Table{
		{"it goes with its trigger", network + server + `resource terraform_data job { ` + job("network") + ` }`, "[job]; server gone"},
		{"also with one that a target only brings", edited("release") + `
			resource terraform_data network { input = "«a¦b»"; depends_on = [terraform_data.release] }
			resource terraform_data job { ` + job("release") + ` }` + server, "[job network]; server gone"},
		{"not with one that no stage holds", network + server + edited("release") + `resource terraform_data job { ` + job("release") + ` }`, "[network]; server gone"},
		{"a needless one may be lost", network + server + `resource terraform_data job { ` + job("server") + ` }`, "[network]; job gone; server gone"},
		{"one whose trigger waits for a read is decided with it", network + program + `
			resource terraform_data release { input = data.external.program.result }
			resource terraform_data job { ` + job("release") + ` }`, "[network]; job decided; release decided"},
		{"a stage would not create first what only inherits that", `resource terraform_data cert { triggers_replace = "«a¦b»" }` +
			behind("server", "terraform_data.cert", "lifecycle { create_before_destroy = true }"), "would_destroy_first cert"},
		{"none where it would bring the needless replacement along", network + server + `resource terraform_data job { depends_on = [terraform_data.server]; ` + job("network") + ` }`, ""},
		{"an errored plan may not have come to it", network + `
			data template_file zones { template = "a,b"; depends_on = [terraform_data.network] }
			resource terraform_data subnet { count = length(split(",", data.template_file.zones.rendered)) }
			resource terraform_data job { depends_on = [terraform_data.subnet]; ` + job("network") + ` }`, ""},
		{"the JSON alone does not show the triggers", `_plan { evidence = "json" }` + "\n" + network + server, "stages_need_source"},
	}.Check(t, stages)
}

func TestTerraformAcceptsEachCommand(t *testing.T) {
	const moved = "\n«¦moved { from = terraform_data.old; to = terraform_data.new }»\n"
	toy.Table{
		{"the first covers both addresses of a move", network + server + `resource terraform_data «old¦new» {}` + moved, "[network new old]; server gone"},
		{"and only the first", network + behind("role", "terraform_data.network", `input = "«a¦b»"`) + behind("server", "terraform_data.role") + `resource terraform_data «old¦new» {}` + moved,
			"[network new old]; [role]; role gone; server gone"},
		{"of all its instances", network + server + `resource terraform_data «old¦new» { count = 2 }` + moved, "[network new old]; server gone"},
		{"none where the moved object is the one at risk", network + behind("«old¦new»", "terraform_data.network") + moved, "move_is_in_the_way"},
		{"none for a plan that is targeted already", `_plan { targeted = true }` + "\n" + network + server, "plan_is_targeted"},
		{"none where a module's source is missing", `_plan { evidence = "source" }` + "\n" + network + server + `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n",
			"stages_need_source app"},
		{"which is not worth saying without a read", `_plan { targeted = true }
			resource terraform_data network { input = { name = "main", team = "«a¦b»" } }
			resource terraform_data server { triggers_replace = terraform_data.network.output.name }`, ""},
	}.Check(t, stages)
}

func TestWhatUsesAReplacedTarget(t *testing.T) {
	const key = `resource terraform_data key { triggers_replace = "«a¦b»" }` + "\n"
	waits := behind("server", "terraform_data.key")
	toy.Table{
		{"goes with it", key + waits + `resource terraform_data lock { input = terraform_data.key.id }`, "[lock]; server gone"},
		{"and so on", key + waits + `
			resource terraform_data lock { triggers_replace = terraform_data.key.id }
			resource terraform_data door { input = terraform_data.lock.id }`, "[door]; server gone"},
		{"not what only waits for it", key + waits + `resource terraform_data other { input = "«a¦b»"; depends_on = [terraform_data.key] }`, "[key]; server gone"},
		{"not what uses an updated one", network + server + `resource terraform_data other { input = terraform_data.network.output }`, "[network]; server gone"},
		{"it is named where it must stay behind", key + behind("server", "terraform_data.key", "input = terraform_data.key.id"), "[key] strands server; server gone"},
		{"what may hold on to a deleted one goes too", `
			resource terraform_data key { count = «2¦1» }
			resource terraform_data other { input = "«a¦b»"; depends_on = [terraform_data.key] }` + waits, "[other]; server gone"},
		{"and a user whose block is gone", key + waits + `«resource terraform_data lock { input = terraform_data.key.id }¦»`, "[key lock]; server gone"},
	}.Check(t, stages)
}

func TestNoneIsOfferedWhereItCannotHelp(t *testing.T) {
	const always = `resource terraform_data build { triggers_replace = timestamp() }` + "\n"
	toy.Table{
		{"a change that is in every plan", always + behind("server", "terraform_data.build"), "is_in_every_plan build"},
		{"or that follows one", always + `resource terraform_data upload { triggers_replace = terraform_data.build.id }` + behind("server", "terraform_data.upload"), "is_in_every_plan build"},
		{"a mismatch", `resource aws_db_subnet_group db { name = "Main"; _has = { name = "main" } }` + behind("server", "aws_db_subnet_group.db"), "is_in_every_plan db"},
		{"it does not keep others from being helped", always + behind("worker", "terraform_data.build") + network + server, "[network]; server gone; is_in_every_plan build"},
		{"and it costs them no target", always + edited("role") + behind("worker", "terraform_data.build, terraform_data.role") + network + server, "[network]; server gone; is_in_every_plan build"},
		{"a requested replacement would be made twice", `resource terraform_data network { _is = "requested" }` + server, "is_replaced_on_request network"},
		{"a rename needs its moved block first", `resource aws_s3_bucket «old¦new» { bucket = "logs" }` + behind("server", "aws_s3_bucket.«old¦new»"), "needs_moved_block old"},
		{"so does a shift", `
			locals { names = [«"a", ¦»"b"] }
			resource aws_sqs_queue q { count = length(local.names); name = local.names[count.index] }` + behind("server", "aws_sqs_queue.q"), "needs_moved_block q[0]"},
	}.Check(t, stages)
}

func TestTheShortestTargetsThatAreExact(t *testing.T) {
	const output = "output id { value = terraform_data.network.id }\n"
	usesOutput := "locals { id = module.vpc.id }" + behind("server", "local.id")
	toy.Table{
		{"not what another target brings", edited("first") + `resource terraform_data network { input = "«a¦b»"; depends_on = [terraform_data.first] }` +
			behind("server", "terraform_data.first, terraform_data.network"), "[network]; server gone"},
		{"a block for its instances", `resource terraform_data network { count = 2; input = "«a¦b»" }` + server, "[network]; server gone"},
		{"a module for all that changes in it", behind("server", "module.vpc") + module("vpc", "count = 2", network+edited("subnet")), "[vpc]; server gone"},
		{"with what is deleted from it", behind("server", "module.vpc") + module("vpc", "", network+"«resource terraform_data old {}¦»"), "[vpc]; server gone"},
		{"not where that brings another change", usesOutput + module("vpc", "", network+output+edited("other")), "[vpc.network]; server gone"},
		{"or a deletion", usesOutput + module("vpc", "", network+output+"«resource null_resource old {}¦»"), "[vpc.network]; server gone"},
		{"or one outside it", usesOutput + edited("role") + module("vpc", "role = terraform_data.role.id", network+output+"variable role {}\nresource terraform_data quiet { input = var.role }"),
			"[vpc.network]; server gone"},
		{"or the needless replacement itself", module("vpc", "", network+server), "[vpc.network]; vpc.server gone"},
		{"a read in it does no harm", usesOutput + module("vpc", "", network+output+program), "[vpc]; server gone"},
		{"an errored plan does not show all that is in a module", `
			data template_file zones { template = "a,b"; depends_on = [module.vpc] }
			resource terraform_data subnet { count = length(split(",", data.template_file.zones.rendered)) }` + module("vpc", "", network), "[vpc.network]; subnet gone"},
	}.Check(t, stages)
}
