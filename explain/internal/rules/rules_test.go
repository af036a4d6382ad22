package rules_test

import (
	"strings"
	"testing"

	"tfexplain/explain/report"
	"tfexplain/fixtures/toy"
)

const deferred = `
resource terraform_data network { input = "«a¦b»" }
data template_file boot { template = "start"; depends_on = [terraform_data.network] }
data external program { _has = { result = "x" }; depends_on = [terraform_data.network] }
`

const same, unknown = "data.template_file.boot.rendered", "data.external.program.result"

func TestWhatAReportIsAbout(t *testing.T) {
	toy.Table{
		{"a replacement, by what forces it", `resource aws_instance web { ami = "«a¦b»"; instance_type = "«a¦b»" }`, "finding: web replace ami"},
		{"a taint blames no attribute", `resource aws_instance web { ami = "«a¦b»"; _is = "tainted" }`, "finding: web replace"},
		{"not a plain update, nor a creation", `resource aws_instance web { instance_type = "«a¦b»" }` + "\n«¦resource aws_sqs_queue new {}»", ""},
		{"a boot script that changes in place", `resource aws_instance web { user_data = "«a¦b»"; instance_type = "«a¦b»" }`, "finding: web update user_data"},
		{"not one that is unknown only because nobody sets it", `resource aws_instance web { instance_type = "«a¦b»"; _has = { user_data = "" }; _renews = ["user_data"] }`, ""},
		{"another update that a read leaves unknown", deferred + `resource aws_ssm_parameter note { value = ` + same + ` }`, "unknown update: note update value"},
		{"not one that takes a new id", `«¦resource aws_vpc new {}»` + "\n" + `resource aws_ssm_parameter note { value = «"a"¦aws_vpc.new.id» }`, ""},
		{"a rename, under its old address", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "finding: old recreate new"},
		{"any other deletion, with its reason", `resource aws_sqs_queue q { count = «2¦1» }`, "destroy: q[1] destroy delete_because_count_index"},
		{"a deposed object", `resource aws_ebs_volume disk { _is = "deposed" }`, "destroy: disk destroy deposed_object"},
		{"a count that a read leaves unknown", deferred + `resource aws_subnet all { count = length(split(",", ` + same + `)) }`, "failure: all fail"},
		{"a provider that one does, if it has something to look after", deferred + "provider helm { host = " + same + " }\nresource helm_release app {}", "failure: provider.helm fail"},
		{"not on its first apply", deferred + "provider helm { host = " + same + " }\n«¦resource helm_release app {}»", ""},
	}.Check(t, func(c *toy.Case) (all []string) {
		r := c.Report()
		for n, list := range [][]*report.Finding{r.Findings, r.UnknownUpdates, r.Destroys, r.Failures} {
			for _, f := range list {
				all = append(all, toy.Words([]string{"finding:", "unknown update:", "destroy:", "failure:"}[n], f.Address, string(f.Action), strings.Join(f.Attributes, ","), f.CreatedAs, f.Reason))
			}
		}
		return all
	})
}

func notes(c *toy.Case) (all []string) {
	for _, finding := range c.Report().Everything() {
		for _, note := range finding.Notes {
			all = append(all, note.Code)
		}
		if finding.MayLoseData {
			all = append(all, "unjudged")
		}
	}
	return all
}

func TestDataLossGoesByTheSettingsAsWellAsTheType(t *testing.T) {
	toy.Table{
		{"a replaced volume", `resource aws_ebs_volume disk { availability_zone = "«a¦b»" }`, "data_loss"},
		{"a destroyed one", `«resource aws_ebs_volume disk {}¦»`, "data_loss"},
		{"a deposed one", `resource aws_ebs_volume disk { _is = "deposed" }`, "data_loss"},
		{"not an updated one", deferred + `resource aws_ebs_volume disk { type = ` + same + ` }`, ""},
		{"a PostgreSQL database", `«resource postgresql_database app {}¦»`, "data_loss"},
		{"not a role", `«resource aws_iam_role app {}¦»`, ""},
		{"not with skip_destroy", `«resource aws_cloudwatch_log_group app { skip_destroy = true }¦»`, ""},
		{"by what is deployed, and not by what is planned", `resource aws_cloudwatch_log_group app { name = "«a¦b»"; skip_destroy = «false¦true» }`, "data_loss"},
		{"not what Google abandons", `«resource google_sql_database app { deletion_policy = "ABANDON" }¦»`, ""},
		{"an instance takes its volumes with it", `«resource aws_instance web { ebs_block_device { delete_on_termination = true } }¦»`, "data_loss"},
		{"unless they are kept", `«resource aws_instance web { ebs_block_device { delete_on_termination = false } }¦»`, ""},
		{"a provider that no table covers", `«resource acme_box app {}¦»`, "unjudged"},
		{"which the team can settle", "«resource acme_box app {}¦»\n-- .tfexplain.hcl --\nresource_types { hold_data = [\"acme_box\"] }", "data_loss"},
		{"either way", "«resource acme_box app {}¦»\n-- .tfexplain.hcl --\nresource_types { hold_no_data = [\"acme_box\"] }", ""},
	}.Check(t, notes)
}

func TestNotesOnScripts(t *testing.T) {
	web := func(arguments string) string { return deferred + "resource aws_instance web { " + arguments + " }" }
	toy.Table{
		{"an update restarts the machine", web(`user_data = "«a¦b»"`), "restart"},
		{"one that may be real too", web("user_data = " + unknown), "restart"},
		{"not a needless one", web("user_data = " + same), ""},
		{"a template's new version restarts nothing", `resource aws_launch_template web { user_data = "«YQ==¦Yg==»" }`, ""},
		{"an unknown script hides a replacement", web("user_data_base64 = " + unknown + "; user_data_replace_on_change = true"), "hidden_replacement"},
		{"only under the flag", web("user_data_base64 = " + unknown + "; user_data_replace_on_change = false"), "restart"},
		{"ignore_changes names the other attribute", `resource aws_launch_configuration web { user_data = null; user_data_base64 = "«YQ==¦Yg==»"; lifecycle { ignore_changes = [user_data] } }`,
			"ignore_changes_misses"},
		{"not one that has nothing to do with it", `resource aws_launch_configuration web { image_id = "a"; user_data = "«a¦b»"; lifecycle { ignore_changes = [image_id] } }`, ""},
	}.Check(t, notes)
}

func TestWhatTheApplyWillRunInto(t *testing.T) {
	const first = "lifecycle { create_before_destroy = true }"
	const role = `resource aws_iam_role app { name = "app"; path = "«/a/¦/b/»"`
	toy.Table{
		{"deletion protection", `resource aws_db_instance db { deletion_protection = «true¦false»; _is = "tainted" }`, "db is_protected"},
		{"Google's policy", `«resource google_sql_database db { deletion_policy = "PREVENT" }¦»`, "db is_protected"},
		{"nothing, where the old object goes first", role + " }", ""},
		{"the new one meets the old one's name", role + "; " + first + " }", "app name_is_taken creates_first"},
		{"not with a new name", `resource aws_iam_role app { name = "«a¦b»"; ` + first + " }", ""},
		{"nor in another place", `resource aws_security_group web { name = "web"; vpc_id = "«a¦b»"; ` + first + " }", ""},
		{"a name that a read will give again", deferred + `resource aws_iam_role app { name = ` + same + "; " + first + " }", "app name_is_taken creates_first"},
		{"not one that nobody knows", deferred + `resource aws_iam_role app { name = ` + unknown + "; " + first + " }", ""},
		{"nor one made from the id of a replacement, however needless", deferred + `
			resource random_pet suffix { prefix = ` + same + ` }
			resource aws_iam_role app { name = random_pet.suffix.id; ` + first + " }", ""},
		{"the setting spreads to all that a resource depends on", role + ` }
			resource aws_instance web { ami = "a"; depends_on = [aws_iam_role.app]; ` + first + " }", "app name_is_taken inherits_create_first web"},
		{"what depends on the old one is gone by then", role + "; " + first + ` }
			resource aws_iam_role_policy read { role = aws_iam_role.app.id }`, "app name_is_taken creates_first without read"},
		{"SQS hands the old queue back, and it is then deleted", `resource aws_sqs_queue jobs { name = "jobs"; _is = "tainted"; ` + first + " }", "jobs name_is_adopted creates_first"},
		{"a rename races for its name", `resource aws_iam_role «old¦new» { name = "app" }`, "old name_may_be_taken"},
		{"so does a shift", `
			locals { names = [«"a", ¦»"b"] }
			resource aws_iam_role app { count = length(local.names); name = local.names[count.index] }`, "app[1] name_may_be_taken app[0]"},
	}.Check(t, func(c *toy.Case) (all []string) {
		for _, finding := range c.Report().Everything() {
			for _, obstacle := range finding.Obstacles {
				text := toy.Words(finding.Address, string(obstacle.Kind), obstacle.Other)
				if why := obstacle.Because; why != nil {
					text = toy.Words(text, string(why.Kind), why.Subject)
				}
				if len(obstacle.Names) > 0 {
					text = toy.Words(text, "without", strings.Join(obstacle.Names, ","))
				}
				all = append(all, text)
			}
		}
		return all
	})
}
