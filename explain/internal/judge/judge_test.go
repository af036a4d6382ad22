package judge_test

import (
	"slices"
	"testing"

	"tfexplain/explain/report"
	"tfexplain/fixtures/toy"
)

// An edit to the network puts off a template, and a lookup of the region. Both will answer as before.
const deferred = `
resource terraform_data network { input = "«a¦b»" }
data template_file boot { template = "start"; depends_on = [terraform_data.network] }
data aws_region here { _has = { name = "eu-west-1" }; depends_on = [terraform_data.network] }
data external program { _has = { result = "x" }; depends_on = [terraform_data.network] }
resource aws_sns_topic anchor { _has = { arn = "arn:aws:sns:eu-west-1:1:anchor" } }
`

// verdicts spells each finding as "address verdict", and the change that it only follows.
func verdicts(c *toy.Case) (all []string) {
	explained := c.Report()
	for _, finding := range slices.Concat(explained.Findings, explained.UnknownUpdates) {
		words := toy.Words(finding.Address, string(finding.Verdict))
		if finding.Follows != "" {
			words = toy.Words(words, "after", finding.Follows)
		}
		all = append(all, words)
	}
	return all
}

func TestVerdictOnValues(t *testing.T) {
	toy.Table{
		{"a result that will be the same", deferred + `resource terraform_data server { triggers_replace = data.template_file.boot.rendered }`,
			"server needless"},
		{"the same if a stable lookup answers as before", deferred + `resource terraform_data server { triggers_replace = data.aws_region.here.name }`,
			"server likely_needless"},
		{"a program may answer anything", deferred + `resource terraform_data server { triggers_replace = data.external.program.result }`,
			"server unknown"},
		{"a provisioner may write the file that try() lacks", `
			resource terraform_data issue { triggers_replace = "«a¦b»"; provisioner local-exec { command = "issue" } }
			data template_file boot { template = "$${token}"; vars = { token = try(file("token"), "") }; depends_on = [terraform_data.issue] }
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }`, "issue real; server unknown"},
		{"an edit", `resource terraform_data server { triggers_replace = "«a¦b»" }`,
			"server real"},
		{"an edit behind an unknown value", deferred + `resource terraform_data server { triggers_replace = "${data.template_file.boot.rendered} «a¦b»" }`,
			"server real"},
		{"line endings of a script", `resource aws_launch_configuration web { user_data = "#cloud-config«\r¦»\nruncmd: []«\r¦»\n" }`,
			"web cosmetic"},
		{"a taint, whatever the values", deferred + `resource terraform_data server { triggers_replace = data.template_file.boot.rendered; _is = "tainted" }`,
			"server real"},
		{"a request, whatever the values", deferred + `resource terraform_data server { triggers_replace = data.template_file.boot.rendered; _is = "requested" }`,
			"server real"},
		{"an update is judged by what it leaves unknown", deferred + `resource aws_instance web { user_data = data.template_file.boot.rendered; instance_type = "«small¦large»" }`,
			"web needless"},
		{"what takes the id of a needless replacement goes with it", deferred + `
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }
			resource terraform_data volume { triggers_replace = terraform_data.server.id }`,
			"server needless; volume needless after server"},
		{"but not if it has an edit of its own", deferred + `
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }
			resource terraform_data volume { triggers_replace = { server = terraform_data.server.id, size = «1¦2» } }`,
			"server needless; volume real"},
		{"a read that a replacement only defers inherits nothing", `
			resource terraform_data network { triggers_replace = "«a¦b»" }
			data template_file boot { template = "start"; depends_on = [terraform_data.network] }
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }`,
			"network real; server needless"},
		{"a certificate that has run out", `
			resource tls_self_signed_cert site { _has = { ready_for_renewal = false }; _plans = { ready_for_renewal = «false¦true» }; _forces = ["ready_for_renewal"] }`,
			"site real"},
	}.Check(t, verdicts)
}

func TestADifferenceThatAProviderMakesProvesNothing(t *testing.T) {
	const group = `resource aws_db_subnet_group db { name = "Main"; _has = { name = "main" } }` + "\n"
	toy.Table{
		{"a name that the service keeps in lower case", group, "db unknown"},
		{"beside an edit", `resource aws_elasticache_cluster cache { cluster_id = "Main"; engine = "«redis¦memcached»"; _forces = ["engine"]; _has = { cluster_id = "main" } }`,
			"cache real"},
		{"beside a value that will be the same", deferred + `
			resource aws_elasticache_cluster cache { cluster_id = "Main"; engine = data.template_file.boot.rendered; _forces = ["engine"]; _has = { cluster_id = "main" } }`,
			"cache unknown"},
		{"beside an edit behind a read", deferred + `
			resource aws_elasticache_cluster cache { cluster_id = "Main"; engine = "${data.template_file.boot.rendered}«1¦2»"; _forces = ["engine"]; _has = { cluster_id = "main" } }`,
			"cache real"},
		{"a read that waits for such a resource does not hide an edit", group + `
			data template_file boot { template = "«a¦b»"; depends_on = [aws_db_subnet_group.db] }
			resource terraform_data server { triggers_replace = data.template_file.boot.rendered }`,
			"db unknown; server real"},
		{"line endings that may matter are no habit of a provider's", `resource terraform_data server { triggers_replace = "key=1«¦\r»\n" }`, "server real"},
		{"a value that the import left out", `resource aws_key_pair admin { public_key = "ssh-ed25519 A"; _has = { public_key = null } }`,
			"admin unknown"},
	}.Check(t, verdicts)
}

func TestVerdictOnTriggers(t *testing.T) {
	server := func(trigger string) string {
		return "\nresource terraform_data server { lifecycle { replace_triggered_by = [" + trigger + "] } }"
	}
	const key = `resource terraform_data key { triggers_replace = "«a¦b»" }` + "\n"
	toy.Table{
		{"a real update", `resource terraform_data release { input = "«1¦2»" }` + server("terraform_data.release"),
			"server real"},
		{"a needless replacement", deferred + `resource terraform_data key { triggers_replace = data.template_file.boot.rendered }` + server("terraform_data.key"),
			"key needless; server needless after key"},
		{"a replacement that may be needless", deferred + `resource terraform_data key { triggers_replace = data.external.program.result }` + server("terraform_data.key"),
			"key unknown; server unknown"},
		{"its id", deferred + `resource terraform_data key { triggers_replace = data.external.program.result }` + server("terraform_data.key.id"),
			"key unknown; server unknown"},
		{"the new id of a real replacement", key + server("terraform_data.key.id"),
			"key real; server real after key"},
		{"a replacement that takes such an id", key + `resource terraform_data lock { triggers_replace = terraform_data.key.id }` + server("terraform_data.lock"),
			"key real; lock real after key; server real"},
		{"an update that does", key + `resource terraform_data lock { input = terraform_data.key.id }` + server("terraform_data.lock"),
			"key real; server real"},
		{"an attribute that a real replacement may keep", `resource aws_instance web { ami = "«a¦b»"; _has = { availability_zone = "a" } }` + server("aws_instance.web.availability_zone"),
			"web real; server unknown"},
	}.Check(t, verdicts)
}

func TestWhatTakesANewValueFromARealChangeIsReal(t *testing.T) {
	user := func(expr string) string { return "\nresource terraform_data user { triggers_replace = " + expr + " }" }
	const (
		key      = `resource terraform_data key { triggers_replace = "«a¦b»" }` + "\n"
		instance = `resource aws_instance web { ami = "«a¦b»"; _has = { id = "i-0123456789abcdef0", arn = "arn:aws:ec2:::instance/i-0123456789abcdef0", private_ip = "10.0.0.1" } }`
		task     = `resource aws_ecs_task_definition app { cpu = «1¦2»; _has = { revision = 1, arn_without_revision = "arn:aws:ecs:eu-west-1:1:task-definition/app" } }`
		version  = `; _has = { latest_version = 3 }; _renews = ["latest_version"] }`
	)
	role := func(arguments string) string {
		return `resource aws_iam_role app { ` + arguments + `; _has = { arn = "arn:aws:iam::1:role/app", unique_id = "AROA/app" } }`
	}
	toy.Table{
		{"a new id", key + user("terraform_data.key.id"), "key real; user real after key"},
		{"not one that is dropped for its form", instance + user(`length(split("9", aws_instance.web.id)) > 2 ? aws_instance.web.id : "short"`), "web real; user unknown"},
		{"not one that only the old value held", key + user(`«terraform_data.key.id¦substr(terraform_data.key.id, 0, 1)»`), "key real; user unknown"},
		{"nor where a number in the source is the mark", key + user(`"918273645 «${terraform_data.key.id}¦${substr(terraform_data.key.id, 0, 1)}»"`), "key real; user unknown"},
		{"behind a digest", key + `resource aws_launch_configuration user { user_data = "join ${terraform_data.key.id}"; _has = { user_data = "da39a3ee5e6b4b0d3255bfef95601890afd80709" } }`,
			"user real after key; key real"},
		{"within a text", key + user(`"key-${terraform_data.key.id}"`), "key real; user real after key"},
		{"encoded", key + user(`base64encode(terraform_data.key.id)`), "key real; user real after key"},
		{"beside a value that nobody knows", deferred + key + user(`"${data.external.program.result} ${terraform_data.key.id}"`), "key real; user real after key"},
		{"beside a value that will be the same", deferred + key + user(`[data.template_file.boot.rendered, terraform_data.key.id]`), "key real; user real after key"},
		{"through a template", key + `data template_file boot { template = "$${id}"; vars = { id = terraform_data.key.id } }` + user("data.template_file.boot.rendered"),
			"key real; user real after key"},
		{"through an output", key + `resource terraform_data copy { input = terraform_data.key.id }` + user("terraform_data.copy.output"),
			"key real; user real after key"},
		{"through an argument", key + `resource aws_ssm_parameter copy { value = terraform_data.key.id }` + user("aws_ssm_parameter.copy.value"),
			"key real; user real after key"},
		{"not a part that may be the same", key + user(`substr(terraform_data.key.id, 0, 1)`), "key real; user unknown"},
		{"not a test of it", key + user(`terraform_data.key.id == "" ? "a" : "b"`), "key real; user unknown"},
		{"nor a branch that an unknown value picks", key + instance + user(`aws_instance.web.private_ip == null ? terraform_data.key.id : "a"`), "web real; key real; user unknown"},
		{"nor a fallback for what the provider adds to a block", deferred + key + `
			resource acme_box box { rule { key = terraform_data.key.id }; _plans = { rule = [{ key = terraform_data.key.id, name = "a" }] } }` +
			user(`[try(acme_box.box.rule[0].name, terraform_data.key.id), data.external.program.result]`), "key real; user unknown"},
		{"the first of two is named", key + instance + user(`"${terraform_data.key.id} ${aws_instance.web.id}"`), "web real; key real; user real after key"},
		{"no number in the source passes for a new value", key + user(`"918273645 ${substr(terraform_data.key.id, 0, 1)}"`), "key real; user unknown"},
		{"nor does one that is added", deferred + `resource aws_sqs_queue user { name = "«1¦918273645»${data.external.program.result}" }`, "user unknown"},
		{"not through a lookup, which may answer the same", key + `data external find { query = terraform_data.key.id; _has = { result = "x" } }` + user("data.external.find.result"),
			"key real; user unknown"},
		{"not from a replacement that may be needless", deferred + `resource terraform_data key { triggers_replace = data.external.program.result }` + user("terraform_data.key.id"),
			"key unknown; user unknown"},
		{"not where the plan names no forcing attribute", `_plan { version = "0.14.11" }` + "\n" + key + user("terraform_data.key.id"), "key real; user unknown"},
		{"an update of a script", key + `resource aws_instance web { user_data = "join ${terraform_data.key.id}" }`, "web real after key; key real"},
		{"not without the source", `_plan { evidence = "json" }` + "\n" + key + user("terraform_data.key.id"), "key real; user unknown"},

		{"an ARN that holds a new id", instance + user("aws_instance.web.arn"), "web real; user real after web"},
		{"not an address, which may be given again", instance + user("aws_instance.web.private_ip"), "web real; user unknown"},
		{"not an id of no known form", `resource aws_ebs_encryption_by_default all { _is = "tainted" }` + user("aws_ebs_encryption_by_default.all.id"), "all real; user unknown"},
		{"not an id that an argument gives", `
			resource aws_s3_object log { bucket = "«a¦b»"; key = "vpc-0123456789abcdef0"; _has = { id = "vpc-0123456789abcdef0" } }` + user("aws_s3_object.log.id"),
			"log real; user unknown"},
		{"an ARN that ends in a new name", role(`name = "«app¦api»"`) + user("aws_iam_role.app.arn"), "app real; user real after app"},
		{"also where it is renamed in place", `resource aws_iam_user app { name = "«app¦api»"; _has = { arn = "arn:aws:iam::1:user/app" }; _renews = ["arn"] }` + user("aws_iam_user.app.arn"),
			"user real after app"},
		{"not where the new object gets the same name", role(`name = "app"; _is = "tainted"`) + user("aws_iam_role.app.arn"), "app real; user unknown"},
		{"nor the same but for its case", role(`name = "«app¦App»"`) + user("aws_iam_role.app.arn"), "app real; user unknown"},
		{"nor a name that nobody knows yet", deferred + role(`name = «"app"¦data.external.program.result»; _is = "tainted"`) + user("aws_iam_role.app.arn"), "app real; user unknown"},
		{"not an ARN that only holds the old name by chance", role(`name = "«aws¦api»"`) + user("aws_iam_role.app.arn"), "app real; user unknown"},
		{"not an attribute that is not known to hold the name", role(`name = "«app¦api»"`) + user("aws_iam_role.app.unique_id"), "app real; user unknown"},

		{"a new version", `resource aws_launch_template web { image_id = "«a¦b»"` + version + user("aws_launch_template.web.latest_version"), "user real after web"},
		{"a version for a new id", key + `resource aws_launch_template web { key_name = terraform_data.key.id` + version + user("aws_launch_template.web.latest_version"),
			"key real; user real after web"},
		{"not for tags", `resource aws_launch_template web { tags = { team = "«a¦b»" }` + version + user("aws_launch_template.web.latest_version"), "user unknown"},
		{"nor for what the provider alone changes", `resource aws_launch_template web { _plans = { default_version = «1¦2» }` + version + user("aws_launch_template.web.latest_version"), "user unknown"},
		{"nor where the plan keeps the version", deferred + `resource aws_launch_template web { image_id = "«a¦b»"; _has = { latest_version = 3 } }` +
			user("[aws_launch_template.web.latest_version, data.external.program.result]"), "user unknown"},
		{"a new revision", task + user("aws_ecs_task_definition.app.revision + 0"), "app real; user real after app"},
		{"not an ARN that has its digits by chance", task + user("aws_ecs_task_definition.app.arn_without_revision"), "app real; user unknown"},
		{"not for an update that may be needless", deferred + `resource aws_launch_template web { image_id = data.external.program.result` + version + user("aws_launch_template.web.latest_version"),
			"user unknown; web unknown"},
		{"not the version of a replacement, which starts again at 1", `resource aws_launch_template web { name = "«a¦b»"; _has = { latest_version = 1 } }` + user("aws_launch_template.web.latest_version"),
			"web real; user unknown"},
	}.Check(t, verdicts)
}

func TestAPlanWithoutItsConfigurationProvesNothingOfUnknownValues(t *testing.T) {
	toy.Table{
		{"a new id", `_plan { evidence = "json" }
			resource terraform_data key { triggers_replace = "«a¦b»" }
			resource terraform_data user { triggers_replace = terraform_data.key.id }`, "key real; user unknown"},
	}.Check(t, func(c *toy.Case) []string {
		c.Plan.Configuration = nil
		return verdicts(c)
	})
}

func TestVerdictOnARename(t *testing.T) {
	toy.Table{
		{"the same object", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "old needless"},
		{"the same if a lookup answers as before", deferred + `resource aws_s3_bucket «old¦new» { bucket = "logs-${data.aws_region.here.name}" }`, "old likely_needless"},
		{"one that a move would not keep", `resource aws_s3_bucket «old¦new» { bucket = "logs"; _is = "tainted" }`, "old unknown"},
		{"what takes its id goes with it", `
			resource aws_s3_bucket «old¦new» { bucket = "logs" }
			resource terraform_data user { triggers_replace = aws_s3_bucket.«old¦new».id }`,
			"old needless; user needless after old"},
	}.Check(t, verdicts)
}

func TestProvisos(t *testing.T) {
	const server = `resource terraform_data server { triggers_replace = data.template_file.boot.rendered }` + "\n"
	grounds := func(c *toy.Case) []string {
		findings := c.Report().Findings
		last := findings[len(findings)-1]
		return []string{toy.Words(string(last.Verdict), string(last.Grounds.Kind))}
	}
	toy.Table{
		{"none", deferred + server, "needless " + string(report.ComesOutSame)},
		{"a trigger hides a request from the plan", deferred + server + `resource terraform_data user { lifecycle { replace_triggered_by = [terraform_data.server] } }`,
			"needless " + string(report.UnlessRequested)},
		{"source that was written after the plan", `_plan { evidence = "source"; made = "2016-01-01T00:00:00Z" }` + deferred + server,
			"likely_needless " + string(report.IfFileIsAsPlanned)},
	}.Check(t, grounds)
}
