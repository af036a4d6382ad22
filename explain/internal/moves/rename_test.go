package moves_test

import (
	"fmt"
	"strings"
	"testing"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/world"
	"tfexplain/fixtures/toy"
	"tfexplain/planmodel"
)

// An edit to the network puts off a template and a program. Only the template is sure to answer as before.
const deferred = `
resource terraform_data network { input = "«a¦b»" }
data template_file name { template = "app"; depends_on = [terraform_data.network] }
data external program { _has = { result = "x" }; depends_on = [terraform_data.network] }
`

// history shows the same provisioners for an object that was named "proved", and for no other.
type history struct{}

func (history) SameProvisioners(old, _ *planmodel.Instance) bool {
	return old.Resource.Name == "proved"
}

func (history) KeepsInputs(_, _ *planmodel.Instance) (keeps, isShown bool) { return true, true }

func describe(move *moves.Move) string {
	text := toy.Words(move.From.Address(), "->", move.To.Address())
	if move.Doubt != nil {
		return toy.Words(text, string(move.Doubt.Kind), move.Doubt.Attribute)
	}
	return text
}

// renames spells each pair as "old -> new", with any doubt, and each mere candidate as "old ? new".
func renames(c *toy.Case) (all []string) {
	found := moves.FindRenames(world.New(c.Plan, c.Config()), history{})
	for _, instance := range c.Plan.Changes {
		if move := found.Renamed(instance); move != nil && move.From == instance {
			all = append(all, describe(move))
			if _, isProved := found.Proved()[move.To]; isProved != (move.Doubt == nil) {
				c.T.Errorf("%s counts as proved: %t", describe(move), isProved)
			}
			continue
		}
		for _, candidate := range found.Candidates(instance) {
			all = append(all, toy.Words(instance.Address(), "?", candidate.Address()))
		}
	}
	return all
}

func TestAUniqueNameShowsIdentity(t *testing.T) {
	toy.Table{
		{"the same name", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "old -> new"},
		{"another name", `resource aws_s3_bucket «old¦new» { bucket = "«logs¦data»" }`, ""},
		{"another type", `resource «aws_sqs_queue old¦aws_sns_topic new» { name = "jobs" }`, ""},
		{"with other tags", `resource aws_s3_bucket «old¦new» { bucket = "logs"; tags = { team = "«a¦b»" } }`, "old -> new"},
		{"with its tags taken away", `resource aws_s3_bucket «old¦new» { bucket = "logs"; «tags = { team = "a" }¦» }`, "old -> new"},
		{"with a setting that an update adds", `resource aws_iam_role «old¦new» { name = "app"; «¦description = "App"» }`, "old -> new"},
		{"with a changed setting, of which some values force", `resource aws_iam_role «old¦new» { name = "app"; description = "«a¦b»" }`,
			"old -> new may_differ_after_move description"},
		{"with a change that forces a replacement", `resource aws_iam_role «old¦new» { name = "app"; path = "«/a/¦/b/»" }`, ""},
		{"in another region", `resource aws_sqs_queue «old¦new» { name = "jobs"; region = "«eu-west-1¦us-east-1»" }`, "old ? new"},
		{"in the region that the provider fills in", `resource aws_sqs_queue «old¦new» { name = "jobs"; _has = { region = "eu-west-1" } }`, "old -> new"},
		{"in a place that is unset either way", `resource aws_security_group «old¦new» { name = "web"; vpc_id = «""¦null» }`, "old -> new"},
		{"a name that a template will give again", deferred + `resource aws_iam_role «old¦new» { name = data.template_file.name.rendered }`, "old -> new"},
		{"a name that a template will change", deferred + `resource aws_iam_role «old¦new» { name = "${data.template_file.name.rendered}-«a¦b»" }`, ""},
		{"a name that nobody knows yet", deferred + `resource aws_iam_role «old¦new» { name = data.external.program.result }`, "old ? new"},
		{"a name in a place that nobody knows yet", deferred + `resource aws_security_group «old¦new» { name = "web"; vpc_id = data.external.program.result }`, "old ? new"},
		{"a name that the provider makes up", `resource aws_iam_role «old¦new» { name_prefix = "app"; _has = { name = "app123" } }`, "old ? new"},
		{"a name that is empty", `resource aws_iam_role «old¦new» { name = ""; path = "/app/" }`, "old ? new"},
		{"an id that is nothing but its arguments", `resource aws_route_table_association «old¦new» { subnet_id = "subnet-1"; route_table_id = "rtb-1"; _has = { id = "subnet-1/rtb-1" } }`,
			"old -> new"},
		{"an id with more in it", `resource aws_route_table_association «old¦new» { subnet_id = "subnet-1"; _has = { id = "subnet-1/7" } }`, "old ? new"},
		{"such an id beside an argument that may differ", deferred + `resource acme_box «old¦new» { zone = "a"; owner = data.external.program.result; _has = { id = "a" } }`, "old ? new"},
		{"an id that spells a number by chance", `resource acme_box «old¦new» { size = 7; _has = { id = "7" } }`, "old ? new"},
		{"no id at all", `resource acme_box «old¦new» { size = 7; _has = { id = "" } }`, "old ? new"},
		{"two that swap their blocks", `
			resource aws_s3_bucket «a¦c» { bucket = "«logs¦data»" }
			resource aws_s3_bucket «b¦d» { bucket = "«data¦logs»" }`,
			"a -> d; b -> c"},
		{"a name within a place that is renamed too", `
			resource aws_eks_cluster «a¦b» { name = "main"; _has = { arn = "arn:main" } }
			resource aws_ecs_service «c¦d» { name = "web"; cluster = aws_eks_cluster.«a¦b».arn }`,
			"c -> d; a -> b"},
		{"a name that the provider works out while it plans", `resource aws_iam_role «old¦new» { _plans = { name = "app" } }`, "old -> new"},
		{"with another default that forces a replacement", `resource aws_iam_role «old¦new» { name = "app"; _plans = { path = "«/a/¦/b/»" } }`, ""},
		{"with a further block that forces one", `resource aws_launch_configuration «old¦new» { name = "app"; «¦ebs_block_device { device_name = "sdb" }» }`, ""},
		{"a name from a template, in a place that is empty", deferred + `resource aws_security_group «old¦new» { name = data.template_file.name.rendered; vpc_id = "" }`, "old -> new"},
		{"a name that had no place, in one that nobody knows yet", deferred + `resource aws_security_group «old¦new» { name = "web"; «¦vpc_id = data.external.program.result» }`, "old ? new"},
		{"two that both held the name", `resource aws_sqs_queue q { «count = 2¦»; name = "jobs" }`, "q[0] ? q; q[1] ? q"},
		{"of those, the one that needs no update", `resource aws_sqs_queue q { «count = 2¦»; name = "jobs"; tags = { n = «count.index¦1» } }`, "q[0] ? q; q[1] -> q"},
		{"each of those to the one with its tags", `resource aws_sqs_queue q { «count = 2¦for_each = { a = 1, b = 0 }»; name = "jobs"; tags = { n = «count.index¦each.value» } }`,
			`q[0] -> q["b"]; q[1] -> q["a"]`},
	}.Check(t, renames)
}

func TestEqualArgumentsDoNotShowIdentity(t *testing.T) {
	const disk = `resource aws_ebs_volume «old¦new» { size = 10 }` + "\n"
	toy.Table{
		{"nothing uses it", disk, "old ? new"},
		{"it has no arguments either", `resource random_uuid «old¦new» {}`, "old ? new"},
		{"and so has another", "resource random_uuid «a¦c» {}\nresource random_uuid «b¦d» {}", ""},
		{"it has only tags, and they differ", `resource random_uuid «old¦new» { tags = { a = «1¦2» } }`, ""},
		{"what used it now uses the new one", disk + `resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }`, "old -> new"},
		{"through a template", disk + `
			data template_file mount { template = "$${id}"; vars = { id = aws_ebs_volume.«old¦new».id } }
			resource terraform_data user { triggers_replace = data.template_file.mount.rendered }`, "old -> new"},
		{"its user is renamed too", disk + `resource aws_iam_role «a¦b» { name = "app"; description = aws_ebs_volume.«old¦new».id }`, "old -> new; a -> b"},
		{"its tags change too", `
			resource aws_ebs_volume «old¦new» { size = 10; tags = { owner = "«a¦b»" } }
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }`, "old ? new"},
		{"its user is edited", disk + `resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id; input = "«a¦b»" }`, "old ? new"},
		{"its user has other tags", disk + `resource aws_volume_attachment user { volume_id = aws_ebs_volume.«old¦new».id; tags = { tenant = "«a¦b»" } }`, "old ? new"},
		{"its user may be edited", deferred + disk + `resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id; input = data.external.program.result }`, "old ? new"},
		{"it may be edited itself", deferred + `
			resource aws_ebs_volume «old¦new» { size = 10; kms_key_id = data.external.program.result }
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }`, "old ? new"},
		{"something new uses it too", disk + `
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }
			«¦resource null_resource other { triggers = { id = aws_ebs_volume.new.id } }»`, "old ? new"},
		{"something that used it goes for good", disk + `
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }
			«resource null_resource other { triggers = { id = aws_ebs_volume.old.id } }¦»`, "old ? new"},
		{"something else goes for good", disk + `
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }
			«resource null_resource other {}¦»`, "old -> new"},
		{"its user takes only what any such object would give", `
			resource aws_ebs_volume «old¦new» { size = 10; _has = { type = "gp3" } }
			resource terraform_data user { triggers_replace = «"gp3"¦aws_ebs_volume.new.type» }`, "old ? new"},
		{"one tenant leaves and another comes", `
			resource aws_efs_file_system files { for_each = toset(["«acme¦globex»"]); encrypted = true }
			resource aws_iam_role reader { for_each = toset(["«acme¦globex»"]); name = each.key; description = aws_efs_file_system.files[each.key].id }`,
			`files["acme"] ? files["globex"]`},
		{"without the source, the known values of its user must do", `_plan { evidence = "json" }` + "\n" + disk + `
			resource terraform_data user { triggers_replace = aws_ebs_volume.«old¦new».id }`, "old -> new move_needs_source"},
		{"without the source, and with no user", `_plan { evidence = "json" }` + "\n" + disk, "old ? new"},
		{"one without arguments goes, and two come", "resource random_uuid «a¦b» {}\n«¦resource random_uuid c {}»", ""},
		{"two go, and one comes", "resource random_uuid «a¦b» {}\n«resource random_uuid c {}¦»", ""},
		{"a provider's default is no likeness", `resource acme_box «old¦new» { for_each = toset([«"a", "b"¦"c", "d"»]); _plans = { size = 1 } }`, ""},
		{"nor are empty tags", `resource acme_box «old¦new» { for_each = toset([«"a", "b"¦"c", "d"»]); tags = {} }`, ""},
		{"it may be edited in a way that its user does not see", deferred + `
			resource terraform_data «old¦new» { input = "a"; triggers_replace = data.external.program.result }
			resource terraform_data user { triggers_replace = terraform_data.«old¦new».output }`, "old ? new"},
	}.Check(t, renames)
}

func TestABlockThatOnlyGainsKeysKeepsItsObject(t *testing.T) {
	toy.Table{
		{"count", `resource aws_ebs_volume disk { size = 10; «¦count = 1» }`, "disk -> disk[0]"},
		{"for_each", `resource aws_ebs_volume disk { size = 10; «¦for_each = toset(["a"])» }`, `disk -> disk["a"]`},
		{"not two that look alike", `resource aws_ebs_volume disk { size = 10; «¦count = 2» }`, "disk ? disk[0]; disk ? disk[1]"},
		{"of two, the one that needs no update", `resource aws_ebs_volume disk { size = 10; «¦count = 2»; tags = { n = «1¦count.index» } }`, "disk -> disk[1]"},
		{"not where both need one", `resource aws_ebs_volume disk { size = 10; «¦count = 2»; tags = { n = «7¦count.index» } }`, "disk ? disk[0]; disk ? disk[1]"},
		{"not with another size", `resource aws_ebs_volume disk { size = «10¦20»; «¦count = 1» }`, ""},
		{"not under another name", `resource aws_ebs_volume «old¦new» { size = 10; «¦count = 1» }`, "old ? new[0]"},
		{"not from one key to another", `resource aws_ebs_volume disk { size = 10; for_each = toset(["«a¦b»"]) }`, `disk["a"] ? disk["b"]`},
		{"not where a new resource uses it", `
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }
			«¦resource terraform_data user { triggers_replace = aws_ebs_volume.disk[0].id }»`, "disk ? disk[0]"},
		{"nor one that is edited", `
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }
			resource terraform_data user { triggers_replace = [aws_ebs_volume.disk«¦[0]».id, "«a¦b»"] }`, "disk ? disk[0]"},
		{"nor one with other tags", `
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }
			resource aws_volume_attachment user { volume_id = aws_ebs_volume.disk«¦[0]».id; tags = { tenant = "«a¦b»" } }`, "disk ? disk[0]"},
		{"within a call that keeps its key", `module app { source = "./app"; for_each = toset(["a"]) }
-- app/main.tf --
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }`, `app["a"].disk -> app["a"].disk[0]`},
		{"beside a new lookalike", `
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }
			«¦resource aws_ebs_volume other { size = 10; count = 1 }»`, "disk -> disk[0]"},
		{"beside a lookalike that goes", `
			resource aws_ebs_volume disk { size = 10; «¦count = 1» }
			«resource aws_ebs_volume other { size = 10 }¦»`, "disk -> disk[0]"},
		{"not with its tags taken away", `resource aws_ebs_volume disk { size = 10; «tags = { tenant = "a" }¦count = 1» }`, "disk ? disk[0]"},
		{"not with an edit that only another rename shows", `
			resource aws_s3_bucket «old¦new» { bucket = "logs" }
			resource terraform_data note { «¦count = 1»; input = "${aws_s3_bucket.«old¦new».id}-«a¦b»" }`, "old -> new; note ? note[0]"},
	}.Check(t, renames)
}

func TestAModuleThatMovesWholeKeepsItsObjects(t *testing.T) {
	app := func(call string, more ...string) string {
		return "module " + call + "\n-- app/main.tf --\nvariable size { default = 10 }\nresource aws_ebs_volume disk { size = var.size }\n" + strings.Join(more, "\n")
	}
	const renamed, rekeyed = `«old¦new» { source = "./app" }`, `app { source = "./app"; for_each = toset(["«a¦b»"]) }`
	toy.Table{
		{"a renamed call", app(renamed, `resource random_uuid token {}`), "old.disk -> new.disk; old.token -> new.token"},
		{"a call that gains count", app(`app { source = "./app"; «¦count = 1» }`), "app.disk -> app[0].disk"},
		{"twins stay apart by their names", app(renamed, `resource aws_ebs_volume twin { size = 10 }`), "old.disk -> new.disk; old.twin -> new.twin"},
		{"its data sources do not count", app(renamed, `data template_file text { template = "a" }`), "old.disk -> new.disk"},
		{"not with another input", app(`«old¦new» { source = "./app"; size = «10¦20» }`, `resource random_uuid token {}`), "old.token ? new.token"},
		{"not with other tags", app(renamed, `resource aws_s3_bucket logs { bucket = "logs"; tags = { a = «1¦2» } }`), "old.disk ? new.disk; old.logs -> new.logs"},
		{"not if it gains a resource", app(renamed, `«¦resource random_uuid token {}»`), "old.disk ? new.disk"},
		{"not if it loses one", app(renamed, `«resource random_uuid token {}¦»`), "old.disk ? new.disk"},
		{"not if one is renamed within it", app(renamed, `resource aws_s3_bucket «a¦b» { bucket = "logs" }`), "old.disk ? new.disk; old.a -> new.b"},
		{"another key may be another tenant", app(rekeyed), `app["a"].disk ? app["b"].disk`},
		{"unless a unique name goes with it", app(rekeyed, `resource aws_s3_bucket logs { bucket = "logs" }`),
			`app["a"].disk -> app["b"].disk; app["a"].logs -> app["b"].logs`},
		{"nor a module within another tenant's", `module tenant { source = "./tenant"; for_each = toset(["«a¦b»"]) }
-- tenant/main.tf --
` + app(`inner { source = "../app" }`), `tenant["a"].inner.disk ? tenant["b"].inner.disk`},
		{"a module within one that is renamed", `module «old¦new» { source = "./tenant" }
-- tenant/main.tf --
` + app(`inner { source = "../app" }`), "old.inner.disk -> new.inner.disk"},
		{"an input that its resources take is shown to be the same", app(`«old¦new» { source = "./app"; size = 5 }`), "old.disk -> new.disk"},
		{"one that none takes may name another tenant", app(`«old¦new» { source = "./app"; owner = "«a¦b»" }`, "variable owner {}"), "old.disk ? new.disk"},
		{"two calls, each known by a name", `
			module «a¦c» { source = "./app"; name = "one" }
			module «b¦d» { source = "./app"; name = "two" }` + `
-- app/main.tf --
			variable name {}
			resource aws_s3_bucket logs { bucket = var.name }
			resource random_uuid token {}`,
			"a.logs -> c.logs; a.token -> c.token; b.logs -> d.logs; b.token -> d.token"},
		{"the root module is no module that moves", `
			«resource random_uuid token {}¦module app { source = "./app" }»` + "\n-- app/main.tf --\nresource random_uuid token {}", "token ? app.token"},
		{"nor one that is moved to", `
			«module app { source = "./app" }¦resource random_uuid token {}»` + "\n-- app/main.tf --\nresource random_uuid token {}", "app.token ? token"},
		{"a call that moves into another module", `«module inner { source = "./app" }¦module outer { source = "./outer" }»
-- outer/main.tf --
` + app(`inner { source = "../app" }`), "inner.disk -> outer.inner.disk"},
		{"and one that moves out", `«module outer { source = "./outer" }¦module inner { source = "./app" }»
-- outer/main.tf --
` + app(`inner { source = "../app" }`), "outer.inner.disk -> inner.disk"},
		{"where a call takes over another's address, a lookalike is sought where the name went", `
			module «a¦b» { source = "./queue"; name = "one" }
			module «b¦c» { source = "./bucket"; name = "two" }
			«¦module d { source = "./queue"; name = "three" }»
			«¦module e { source = "./bucket"; name = "four" }»
-- queue/main.tf --
			variable name {}
			resource aws_sqs_queue jobs { name = var.name }
			resource random_pet pet {}
-- bucket/main.tf --
			variable name {}
			resource aws_s3_bucket logs { bucket = var.name }
			resource random_uuid token {}`,
			"a.jobs -> b.jobs; a.pet ? b.pet; b.logs -> c.logs; b.token ? c.token"},
	}.Check(t, renames)
}

// keyedProvider renames a bucket whose provider configuration gains for_each, as OpenTofu allows.
func keyedProvider(key string) string {
	return `
		provider aws { alias = "each"; «¦for_each = toset(["a", "x"])» }
		resource aws_s3_bucket «old¦new» { bucket = "logs"; provider = aws.each«¦[` + key + "]» }\n"
}

func TestWhatRulesAPairOut(t *testing.T) {
	const (
		providers = "provider aws {}\nprovider aws { alias = \"other\" }\n"
		logs      = "\n-- app/main.tf --\nresource aws_s3_bucket logs { bucket = \"logs\" }\n"
	)
	toy.Table{
		{"a removed block", `
			resource aws_s3_bucket «old¦new» { bucket = "logs" }
			«¦removed { from = aws_s3_bucket.old }»`, ""},
		{"not one for another resource", `
			resource aws_s3_bucket «old¦new» { bucket = "logs" }
			«¦removed { from = aws_s3_bucket.ol }»`, "old -> new"},
		{"a removed block for its module", "module «old¦new» { source = \"./app\" }\n«¦removed { from = module.old }»" + logs, ""},
		{"another provider configuration", providers + `resource aws_s3_bucket «old¦new» { bucket = "logs"; «¦provider = aws.other» }`, ""},
		{"another that a call passes in", providers + `module «old¦new» { source = "./app"; «¦providers = { aws = aws.other }» }` + logs, ""},
		{"one that a module has of its own", `module «old¦new» { source = "./app" }` + logs + `«¦provider aws { region = "us-east-1" }»`, ""},
		{"not an empty block there, which only stands for the caller's", `module «old¦new» { source = "./app" }` + logs + `provider aws {}`, "old.logs -> new.logs"},
		{"not the same alias", providers + `resource aws_s3_bucket «old¦new» { bucket = "logs"; provider = aws.other }`, "old -> new"},
		{"an object that was deleted outside is made again where it was", `
			«resource aws_s3_bucket old { bucket = "logs" }¦»
			resource aws_s3_bucket new { bucket = "logs"; _drift = null }`, ""},
		{"a provisioner that the history does not show", `resource aws_s3_bucket «old¦new» { bucket = "logs"; provisioner local-exec { command = "seed" } }`, "old ? new"},
		{"not one that it does", `resource aws_s3_bucket «proved¦new» { bucket = "logs"; provisioner local-exec { command = "seed" } }`, "proved -> new"},
		{"a module's own configuration with the same alias", providers + `«resource aws_s3_bucket logs { bucket = "logs"; provider = aws.other }¦module app { source = "./app" }»
-- app/main.tf --
			provider aws { alias = "other" }
			resource aws_s3_bucket logs { bucket = "logs"; provider = aws.other }`, ""},
		{"another instance of the configuration", keyedProvider(`"a"`) + `_plan { tofu = true }`, ""},
	}.Check(t, renames)
}

func TestAMoveThatMayNotKeepTheObjectIsInDoubt(t *testing.T) {
	const bucket = `resource aws_s3_bucket «old¦new» { bucket = "logs" }` + "\n"
	toy.Table{
		{"it is tainted", `resource aws_s3_bucket «old¦new» { bucket = "logs"; _is = "tainted" }`, "old -> new is_tainted_where_it_is"},
		{"the source is not at hand", bucket + `_plan { evidence = "json" }`, "old -> new move_needs_source"},
		{"an argument may differ", deferred + `resource aws_iam_role «old¦new» { name = "app"; path = data.external.program.result }`, "old -> new may_differ_after_move path"},
		{"not one that will be the same", deferred + `resource aws_iam_role «old¦new» { name = "app"; path = data.template_file.name.rendered }`, "old -> new"},
		{"a member of a set may differ, or be in another place", deferred + `
			resource aws_launch_configuration «old¦new» { name = "app"; security_groups = [«"app", "web"¦"web", data.template_file.name.rendered»] }`,
			"old -> new may_differ_after_move security_groups"},
		{"an argument that forces is no longer set", `resource aws_iam_role «old¦new» { name = "app"; «path = "/a/"¦» }`, "old -> new may_differ_after_move path"},
		{"not one that an update takes away", `resource aws_iam_role «old¦new» { name = "app"; «description = "App"¦» }`, "old -> new"},
		{"not one that was zero", `resource aws_s3_bucket «old¦new» { bucket = "logs"; «object_lock_enabled = false¦» }`, "old -> new"},
		{"not a block that the service fills in", `
			resource aws_ecr_repository «old¦new» { name = "app"; «encryption_configuration { encryption_type = "AES256"; kms_key = "" }¦» }`, "old -> new"},
		{"but one that somebody set", `
			resource aws_ecr_repository «old¦new» { name = "app"; «encryption_configuration { encryption_type = "KMS"; kms_key = "" }¦» }`,
			"old -> new may_differ_after_move encryption_configuration"},
		{"not what a block leaves to the provider", `
			resource aws_launch_configuration «old¦new» { name = "app"; metadata_options { http_tokens = "required"; http_endpoint = «"enabled"¦null» } }`, "old -> new"},
		{"only the saved plan shows which of two providers made it", bucket + `
			provider aws { alias = "other" }
			_plan { evidence = "source" }`, "old -> new may_have_other_provider"},
		{"with one provider there is no need", bucket + `_plan { evidence = "source" }`, "old -> new"},
		{"a doubt spreads to what takes a value from it", `
			resource aws_s3_bucket «old¦new» { bucket = "logs"; _is = "tainted" }
			resource aws_iam_role «a¦b» { name = "app"; path = aws_s3_bucket.«old¦new».id }`,
			"a -> b may_differ_after_move path; old -> new is_tainted_where_it_is"},
		{"also to what comes later in the plan", `
			resource aws_iam_role «a¦b» { name = "app"; _is = "tainted" }
			resource aws_s3_bucket «old¦new» { bucket = "logs"; bucket_prefix = aws_iam_role.«a¦b».id }`,
			"a -> b is_tainted_where_it_is; old -> new may_differ_after_move bucket_prefix"},
		{"a value from a mere lookalike may differ", `
			resource aws_ebs_volume «old¦new» { size = 10; provisioner local-exec { command = "seed" } }
			resource aws_iam_role «a¦b» { name = "app"; path = aws_ebs_volume.«old¦new».id }`,
			"old ? new; a -> b may_differ_after_move path"},
		{"not an argument that will be left to the provider", deferred + `
			resource aws_iam_role «old¦new» { name = "app"; path = data.template_file.name.rendered == "app" ? null : "/a/"; _has = { path = "/" } }`, "old -> new"},
		{"nor blocks that will be", deferred + `
			resource aws_launch_configuration «old¦new» {
				name = "app"
				dynamic metadata_options { for_each = []; content { http_tokens = "required" } }
				_plans = { metadata_options = «[{ http_tokens = "optional" }]¦data.external.program.result» }
			}`, "old -> new"},
		{"one of several blocks may differ, or be in another place", deferred + `
			resource aws_launch_configuration «old¦new» { name = "app"; ebs_block_device { device_name = «"sdb"¦data.template_file.name.rendered» } }`,
			"old -> new may_differ_after_move ebs_block_device"},
		{"not a member of a set that will be the same", deferred + `
			resource aws_launch_configuration «old¦new» { name = "app"; security_groups = ["web", data.template_file.name.rendered] }`, "old -> new"},
		{"a number may yet become the deployed string", deferred + `
			resource terraform_data note { «¦count = 1»; triggers_replace = «"1"¦data.template_file.name.rendered == "app" ? 1 : data.external.program.result» }`,
			"note -> note[0] may_differ_after_move triggers_replace"},
		{"nobody knows yet which instance of the provider serves it", deferred + keyedProvider("data.external.program.result") + `_plan { tofu = true }`,
			"old -> new may_have_other_provider"},
		{"only the saved plan shows which instance made it", keyedProvider(`"a"`) + `_plan { tofu = true; evidence = "source" }`, "old -> new may_have_other_provider"},
		{"an argument that forces will be empty", deferred + `resource aws_iam_role «old¦new» { name = "app"; path = «"/a/"¦data.template_file.name.rendered == "app" ? "" : "/a/"» }`,
			"old -> new may_differ_after_move path"},
	}.Check(t, renames)
}

func TestManyRenamesAreToldApartByTheirRarestArgument(t *testing.T) {
	count := func(c *toy.Case) []string {
		return []string{fmt.Sprint(strings.Count(strings.Join(renames(c), ""), "->"), " pairs")}
	}
	// The two roles of each link can be told apart only once those of the last are paired.
	chain := func(links int) (source string) {
		name := `"r${each.value}"`
		for link := range links {
			source += fmt.Sprintf("resource aws_iam_role r%d { for_each = { «a = 0, b = 1¦c = 0, d = 1» }; name = %s }\n", link, name)
			name = fmt.Sprintf(`aws_iam_role.r%d[each.key].id`, link)
		}
		return source
	}
	toy.Table{
		{"each takes its name from the last", chain(3), "6 pairs"},
		{"such a chain is followed for 24 links", chain(25), "48 pairs"},
		{"each has a name", `resource aws_iam_role all { «count = 70¦for_each = toset([for n in range(70) : "r${n}"])»; path = "/"; name = «"r${count.index}"¦each.key» }`, "70 pairs"},
		{"an argument that none had does not count", `
			resource aws_iam_role all { «count = 70¦for_each = toset([for n in range(70) : "r${n}"])»; «¦description = "App"»; name = «"r${count.index}"¦each.key» }`, "70 pairs"},
	}.Check(t, count)
}

func TestAnObjectThatAModulesOwnProviderMade(t *testing.T) {
	const app = "\n-- app/main.tf --\n"
	toy.Table{
		{"pairs within that module", `module app { source = "./app" }` + app + `
			provider aws { region = "us-east-1" }
			resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "app.old -> app.new"},
		{"and not with what the root's provider serves", `«module app { source = "./app" }¦resource aws_s3_bucket new { bucket = "logs" }»` + app + `
			provider aws { region = "us-east-1" }
			resource aws_s3_bucket old { bucket = "logs" }`, ""},
	}.Check(t, func(c *toy.Case) []string {
		// The toy's state names only the root's providers.
		old := c.Instance("module.app.aws_s3_bucket.old")
		old.DeployedBy = "module.app." + old.DeployedBy
		return renames(c)
	})
}

// otherInputs is a history that never shows the same expressions. It shows others, or nothing.
type otherInputs struct {
	history
	isShown bool
}

func (h otherInputs) KeepsInputs(_, _ *planmodel.Instance) (keeps, isShown bool) {
	return false, h.isShown
}

// marked lists the old side of each rename that has a mark.
func marked(past moves.History, hasMark func(*moves.Move) bool) func(*toy.Case) []string {
	return func(c *toy.Case) (all []string) {
		found := moves.FindRenames(world.New(c.Plan, c.Config()), past)
		if len(found.Proved()) == 0 {
			c.T.Error("nothing is renamed")
		}
		for _, instance := range c.Plan.Changes {
			if move := found.Renamed(instance); move != nil && move.From == instance && hasMark(move) {
				all = append(all, toy.Short(instance.Address()))
			}
		}
		return all
	}
}

const (
	rootVariable = `variable stage { default = "test" }` + "\n"
	loneDisk     = `resource aws_ebs_volume disk { size = 10; «¦count = 1» }` + "\n"
	diskModule   = "module «old¦new» { source = \"./app\" }\n-- app/main.tf --\nresource aws_ebs_volume disk { size = 10 }\n"
	namedModule  = diskModule + `resource aws_s3_bucket logs { bucket = "logs" }`
)

func TestAMoveThatOtherInputsMayMakeWrong(t *testing.T) {
	mayVary := func(move *moves.Move) bool { return move.MayVary }
	toy.Table{
		{"no name, and a root variable", rootVariable + loneDisk, "disk"},
		{"no name, and the workspace", loneDisk + `output stage { value = "${terraform.workspace}" }`, "disk"},
		{"not where there are no inputs", loneDisk, ""},
		{"not with a name", rootVariable + `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, ""},
		{"a module without a name", rootVariable + diskModule, "old.disk"},
		{"not one with a name in it", rootVariable + namedModule, ""},
	}.Check(t, marked(otherInputs{}, mayVary))
	toy.Table{
		{"other expressions in the history outweigh a name in the module", rootVariable + namedModule, "old.disk"},
	}.Check(t, marked(otherInputs{isShown: true}, mayVary))
	toy.Table{
		{"not where the history shows the same", rootVariable + loneDisk, ""},
	}.Check(t, marked(history{}, mayVary))
}

func TestAMoveThatNoNameSpeaksFor(t *testing.T) {
	toy.Table{
		{"an object without a name", loneDisk, "disk"},
		{"a module of such objects", diskModule, "old.disk"},
		{"not an object with a name", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, ""},
		{"nor one that moves with a name in its module", namedModule, ""},
	}.Check(t, marked(history{}, func(move *moves.Move) bool { return move.IsNameless }))
}

// those lists the changes that pass a test.
func those(c *toy.Case, passes func(*planmodel.Instance) bool) (all []string) {
	for _, instance := range c.Plan.Changes {
		if passes(instance) {
			all = append(all, toy.Short(instance.Address()))
		}
	}
	return all
}

func TestAnObjectWhoseIDIsItsName(t *testing.T) {
	toy.Table{
		{"a bucket", `resource aws_s3_bucket logs { bucket = "logs"; _has = { id = "logs" }; _is = "tainted" }`, "logs"},
		{"not one with an id beside its name", `resource aws_security_group web { name = "web"; _has = { id = "sg-1" }; _is = "tainted" }`, ""},
		{"not one with neither", `resource acme_box box { _has = { id = null }; _is = "tainted" }`, ""},
	}.Check(t, func(c *toy.Case) []string { return those(c, moves.IsKnownByName) })
}

func TestOnlyADeletedResourceIsDestroyed(t *testing.T) {
	c := toy.Plan(t, deferred+`
		«resource random_uuid gone {}¦»
		resource terraform_data replaced { triggers_replace = «1¦2» }`)
	// Older releases plan to delete a data source, and a targeted plan has no change for what it leaves out.
	c.Instance("data.external.program").Change = c.Instance("random_uuid.gone").Change
	c.Instance("terraform_data.network").Change = nil
	if got := strings.Join(those(c, moves.IsDestroyed), "; "); got != "gone" {
		t.Errorf("got %q, want gone", got)
	}
}
