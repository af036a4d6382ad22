package remedy_test

import (
	"slices"
	"strings"
	"testing"

	"tfexplain/explain"
	"tfexplain/fixtures/toy"
)

// fix spells the patch as the lines that it removes and adds, or else says why the last finding has none.
func fix(loosensOrder bool) func(*toy.Case) []string {
	return func(c *toy.Case) (all []string) {
		explained, patch, err := explain.Fix(c.T.Context(), c.Evidence, explain.Options{}, loosensOrder)
		c.Must(err)
		for _, file := range patch.Files {
			before, after := linesOf(file.Before), linesOf(file.After)
			all = slices.Concat(all, missing("-", before, after), missing("+", after, before))
		}
		if status := explained.Findings[len(explained.Findings)-1].Patch; len(all) == 0 && status.Declined != nil {
			return []string{"no: " + string(status.Declined.Kind)}
		}
		return all
	}
}

// linesOf puts the name of its top-level block in front of each argument. It leaves out the variable that passes a wait in.
func linesOf(content []byte) (lines []string) {
	block, depth := "", 0
	for line := range strings.Lines(string(content)) {
		words := strings.Fields(line)
		if depth == 0 && len(words) > 1 {
			block = strings.Trim(words[len(words)-2], `"`)
		} else if strings.Contains(line, "=") && block != "wait_for" {
			lines = append(lines, toy.Words(block+":", strings.Join(words, " ")))
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
	}
	return lines
}

func missing(sign string, lines, others []string) (all []string) {
	for _, line := range lines {
		if !slices.Contains(others, line) {
			all = append(all, sign+line)
		}
	}
	return all
}

const (
	network = `resource terraform_data network { input = "«a¦b»" }` + "\n"
	wait    = "depends_on = [terraform_data.network]"
	server  = "\nresource terraform_data server { triggers_replace = data.template_file.boot.rendered }\n"
)

func boot(arguments string) string { return "\ndata template_file boot { " + arguments + " }" }

// app calls a module in which a server takes an id, and a script from a template.
func app(arguments string, more ...string) string {
	return "\nmodule app { source = \"./app\"; " + arguments + " }\n-- app/main.tf --\nvariable id { default = 0 }" + boot(`template = "start"`) + `
		resource terraform_data server { input = var.id; triggers_replace = data.template_file.boot.rendered }
	` + strings.Join(more, "\n")
}

func TestTheFixForEachCause(t *testing.T) {
	toy.Table{
		{"depends_on moves from a template to its user", network + boot(`template = "start"; `+wait) + server, "-boot: depends_on = [network]; +server: depends_on = [network]"},
		{"a reference goes through a local", network + boot(`template = "$${id}"; vars = { id = terraform_data.network.id }`) + server,
			"-boot: vars = { id = network.id }; +locals: network_id = network.id; +boot: vars = { id = local.network_id }"},
		{"which does not help a read with a condition", network + "locals { id = terraform_data.network.id }" + boot(`template = local.id; lifecycle { postcondition { condition = true } }`) + server,
			"no: move_condition.declined"},
		{"a call's depends_on goes where its inputs give the order", network + app("id = terraform_data.network.id; "+wait), "-app: depends_on = [network]"},
		{"a rename gets a moved block", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "+moved: from = old; +moved: to = new"},
		{"a list that shifts gets no patch, since another environment may have applied the shift", `
			locals { names = [«"a", ¦»"b"] }
			resource aws_sqs_queue q { count = length(local.names); name = local.names[count.index] }`, "no: use_for_each.by_hand"},
		{"an etag is worked out from the same content", `resource aws_s3_object code { content = "a"; tags = { a = «1¦2» }; _has = { etag = md5("a") } }` +
			boot(`template = "$${etag}"; vars = { etag = aws_s3_object.code.etag }`) + server,
			"-boot: vars = { etag = code.etag }; +locals: code_etag = md5(code.content); +boot: vars = { etag = local.code_etag }"},
		{"only where that gives the deployed one", `resource aws_s3_object code { content = "a"; tags = { a = «1¦2» }; _has = { etag = "multipart-2" } }` +
			boot(`template = "$${etag}"; vars = { etag = aws_s3_object.code.etag }`) + server, "no: hash_the_input.not_deployed"},
		{"a real change gets no patch", network + boot(`template = "«start¦stop»"; `+wait) + server, ""},
	}.Check(t, fix(false))
}

func TestADefaultPatchIsRightForEveryInput(t *testing.T) {
	const (
		passed = "+server: depends_on = [var.wait_for]; "
		disk   = `resource random_id «old¦new» {}` + "\n" + `resource terraform_data user { triggers_replace = random_id.«old¦new».id }`
		mounts = `resource terraform_data mount { count = 2; input = "«a¦b»" }`
	)
	vpc := func(nat string) string {
		return "variable nat { default = 0 }\nmodule vpc { source = \"./vpc\"; nat = " + nat + " }" + app("id = module.vpc.id; depends_on = [module.vpc]") + "\n-- vpc/main.tf --\n" + network + `
			variable nat {}
			resource terraform_data nat { count = var.nat }
			output id { value = terraform_data.network.id }`
	}
	lookup := func(dataType, arguments string) string {
		return network + "resource aws_sns_topic anchor {}\ndata " + dataType + " read { " + arguments + "; " + wait + " }\nresource terraform_data server { triggers_replace = data." + dataType + ".read.id }"
	}
	toy.Table{
		{"an input that orders one instance does not stand in for the wait", mounts + app("id = terraform_data.mount[0].id; depends_on = [terraform_data.mount]"),
			passed + "-app: depends_on = [mount]; +app: wait_for = [mount]"},
		{"nor one that leaves out a block of another environment", vpc("var.nat"), passed + "-app: depends_on = [vpc]; +app: wait_for = [vpc]"},
		{"a block that no environment has does not count", vpc("0"), "-app: depends_on = [vpc]"},
		{"a lookup in the module keeps the whole wait", network + app("id = terraform_data.network.id; "+wait, `data local_file token { filename = "token" }`),
			passed + "+token: depends_on = [var.wait_for]; -app: depends_on = [network]; +app: wait_for = [network]"},
		{"the provider's region goes free", lookup("aws_region", `_has = { id = "eu-west-1" }`), "-read: depends_on = [network]; +server: depends_on = [network]"},
		{"zones do not", lookup("google_compute_zones", ""), "no: only_by_loosening"},
		{"nor a subnet, however stable", lookup("aws_subnet", `vpc_id = "vpc-1"`), "no: only_by_loosening"},
		{"nor a parameter", lookup("aws_ssm_parameter", `name = "/token"`), "no: only_by_loosening"},
		{"one environment's move between keys is not written", `variable key { default = "«a¦b»" }` + "\n" + `resource aws_s3_bucket logs { for_each = toset([var.key]); bucket = "logs" }`, "no: add_moved.keys_vary"},
		{"keys that no input can alter are", `resource aws_s3_bucket logs { for_each = toset(["«a¦b»"]); bucket = "logs" }`, `+moved: from = logs["a"]; +moved: to = logs["b"]`},
		{"no move for an object that is tainted", `resource aws_s3_bucket «old¦new» { bucket = "logs"; _is = "tainted" }`, "no: is_tainted_where_it_is"},
		{"a module that another root calls is not edited for one caller's inputs", `module app { source = "./app" }
-- other/main.tf --
			module app { source	= "../app" }
-- app/main.tf --
			resource aws_s3_object code { content = "a"; tags = { a = «1¦2» }; _has = { etag = md5("a") } }` +
			boot(`template = "$${etag}"; vars = { etag = aws_s3_object.code.etag }`) + server, "no: has_other_caller"},
		{"a local would pass on a mark that the template drops", `
			resource tls_private_key host { _has = { private_key_pem = "key" } }
			resource aws_s3_object code { content = tls_private_key.host.private_key_pem; tags = { a = «1¦2» }; _has = { etag = md5("key") } }
			locals { etag = aws_s3_object.code.etag }` + boot(`template = "$${etag}"; vars = { etag = local.etag }; depends_on = [aws_s3_object.code]`) + server, "no: would_be_sensitive"},
		{"nor is its order, which another root may rely on", `module app { source = "./app" }
-- other/main.tf --
			module app { source = "../app" }
-- app/main.tf --
` + network + boot(`template = "start"; `+wait) + server, "no: only_by_loosening"},
		{"a file may switch a block on", vpc(`try(file("nat.yaml"), "") == "" ? 0 : 1`), passed + "-app: depends_on = [vpc]; +app: wait_for = [vpc]"},
		{"a read that names a file in an output keeps its wait", network + boot(`template = "token"; `+wait) + server + `output token { value = try(file(data.template_file.boot.rendered), "") }`,
			"no: would_read_file_early"},
		{"or in a block that only another environment has", network + boot(`template = "token"; `+wait) + server + `
			variable n { default = 0 }
			resource terraform_data upload { count = var.n; input = [for name in [data.template_file.boot.rendered] : file(name)] }`, "no: would_read_file_early"},
		{"an archive is written after a program that may clean its folder", `
			resource terraform_data network { input = "«a¦b»"; provisioner local-exec { command = "clean" } }
			data archive_file code { output_path = "code.zip"; ` + wait + ` }
			resource terraform_data server { triggers_replace = data.archive_file.code.id }`, "no: only_by_loosening"},
		{"a type of which nothing is known may write what a template includes", `resource acme_dir network { input = "«a¦b»" }` +
			boot(`template = "$${file(\"a\")}"; depends_on = [acme_dir.network]`) + server + "-- a --\n", "no: only_by_loosening"},
		{"a lookup behind a resource that would be spared keeps its wait", network + boot(`template = "token"; `+wait) + server + `
			data local_file token { filename = terraform_data.server.id }`, "no: keeps_its_wait"},
		{"an argument that is null for some input does not stand in for a lookup", `
			variable text { default = "a" }
			resource local_file conf { filename = "conf"; content = var.text; file_permission = "«0644¦0600»" }
			data local_file conf { filename = local_file.conf.filename; _has = { content = "a" } }
			resource terraform_data server { triggers_replace = data.local_file.conf.content }`, "no: use_own_attribute.no_equal"},
		{"a local may hold an ephemeral value", network + "locals { ready = terraform_data.network.id }" + app("depends_on = [local.ready]"), "no: only_by_loosening"},
		{"no move from a block that another environment keeps", `
			variable n { default = «1¦0» }
			resource aws_s3_bucket old { count = var.n; bucket = "logs" }
			«¦resource aws_s3_bucket new { bucket = "logs" }»`, "no: add_moved.keys_vary"},
		{"nor to the first of a list that a variable gives", `
			variable names { default = ["logs"] }
			resource aws_s3_bucket «old¦new» { «bucket = "logs"¦count = length(var.names); bucket = var.names[count.index]» }`, "no: add_moved.keys_vary"},
		{"a block that only gains a switch may move", `
			variable on { default = true }
			resource aws_s3_bucket logs { bucket = "logs"; «¦count = var.on ? 1 : 0» }`, "+moved: from = logs; +moved: to = logs[0]"},
		{"a condition may put a file off", network + boot(`template = "token"; `+wait) + server + `output token { value = data.template_file.boot.rendered == "" ? file("token") : "" }` + "\n-- token --\n",
			"no: would_read_file_early"},
		{"so may a template that includes one", network + boot(`template = "token"; `+wait) + server +
			`output token { value = templatefile("t", { name = data.template_file.boot.rendered }) }` + "\n-- t --\n${file(name)}\n-- token --\n", "no: would_read_file_early"},
		{"not one that includes none", network + boot(`template = "token"; `+wait) + server +
			`output token { value = templatefile("t", { name = data.template_file.boot.rendered }) }` + "\n-- t --\n${name}\n", "-boot: depends_on = [network]; +server: depends_on = [network]"},
		{"a secret stays unknown in the plan", network + `variable key { default = "a"; sensitive = true }` + boot(`template = "$${key}"; vars = { key = var.key }; `+wait) + server, "no: only_by_loosening"},
		{"no second move to one address", `«resource aws_s3_bucket logs { bucket = "logs" }¦module app { source = "./app" }»
-- app/main.tf --
			resource aws_s3_bucket logs { bucket = "logs" }
			moved { from = aws_s3_bucket.first; to = aws_s3_bucket.logs }`, "no: add_moved.conflict"},
		{"a nameless object moves where there are no variables", disk, "+moved: from = old; +moved: to = new"},
		{"and not where only the history could show that it took none", "variable owner { default = 1 }\n" + disk, "no: add_moved.keys_vary"},
		{"a file that each.value names", network + boot(`template = "token"; `+wait) + server +
			`resource terraform_data upload { for_each = { a = data.template_file.boot.rendered }; input = file(each.value) }` + "\n-- token --\n", "no: would_read_file_early"},
		{"a secret that an argument passes on", network + `variable key { default = "a"; sensitive = true }
			resource terraform_data key { input = true ? "" : var.key }
			locals { key = terraform_data.key.input }` + boot(`template = "$${key}"; vars = { key = local.key }; `+wait) + server, "no: only_by_loosening"},
		{"no move of a module in which another environment gives an object up", `module «old¦new» { source = "./app" }
			«¦removed { from = module.old.aws_s3_bucket.archive }»
-- app/main.tf --
			resource aws_s3_bucket logs { bucket = "logs" }`, "no: add_moved.conflict"},
		{"a lookup that did not wait does not begin to", network + boot(`template = "start"; `+wait) + `
			module app { source = "./app"; script = data.template_file.boot.rendered }
-- app/main.tf --
			variable script {}
			data local_file image { filename = "image" }
			resource terraform_data server { triggers_replace = var.script }`, "+server: depends_on = [var.wait_for]; -boot: depends_on = [network]; +app: wait_for = [network]"},
		{"a unit whose source is worked out may call any module", `module app { source = "./app" }
-- live/terragrunt.hcl --
			terraform { source = local.module }
-- app/main.tf --
` + network + boot(`template = "$${id}"; vars = { id = terraform_data.network.id }`) + server, "no: has_other_caller"},
		{"the workspace is an input too", "locals { name = try(terraform.workspace, 1) }\n" + disk, "no: add_moved.keys_vary"},
		{"a call's depends_on may put off a file in a local", network + app("id = terraform_data.network.id; "+wait, `locals { key = try(file(var.id), "") }`), "no: only_by_loosening"},
		{"a downloaded module is never edited", `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n" + network + boot(`template = "start"; `+wait) + server, "no: is_downloaded"},
	}.Check(t, fix(false))
}

func TestGivingAWaitUpIsATrade(t *testing.T) {
	subnets := func(tag string) string {
		return `resource aws_subnet network { tags = { ` + tag + ` = "«a¦b»" } }
			data aws_subnets read { tags = { Tier = "b" }; depends_on = [aws_subnet.network] }
			resource terraform_data server { triggers_replace = data.aws_subnets.read.id }`
	}
	toy.Table{
		{"the lookup goes free, and its user waits", subnets("Team"), "-read: depends_on = [network]; +server: depends_on = [network]"},
		{"not where that would hide a real change", subnets("Tier"), "no: keeps_its_wait"},
		{"the same edit is a trade where it cannot keep the order", network + `data aws_region read { _has = { id = "a" }; ` + wait + ` }
			module app { source = "registry/app"; id = data.aws_region.read.id }
-- registry/app/main.tf --
			variable id {}
			data aws_partition here {}
			resource terraform_data server { triggers_replace = var.id }`, "-read: depends_on = [network]"},
		{"a safe edit is preferred", network + app("id = 1; "+wait), "+server: depends_on = [var.wait_for]; -app: depends_on = [network]; +app: wait_for = [network]"},
	}.Check(t, fix(true))
}

func TestTheHistoryShowsWhetherAMoveHoldsEverywhere(t *testing.T) {
	const moved = "+moved: from = old; +moved: to = new"
	disk := func(arguments string) string {
		return `_plan { evidence = "history" }
			variable owner { default = "acme" }
			variable other { default = "acme" }
			data template_file sql { template = "«one¦two»" }
			resource terraform_data «old¦new» { ` + arguments + ` }
			resource terraform_data user { triggers_replace = terraform_data.«old¦new».id }
-- job.sh --
«one¦two»
`
	}
	toy.Table{
		{"it is constant", disk(`input = "acme"`), moved},
		{"the same variable may have another value now", disk("input = var.owner"), "no: add_moved.keys_vary"},
		{"another environment may have another user", "resource null_resource more { count = var.owner == \"acme\" ? 0 : 1 }\n" + disk(""), "no: add_moved.keys_vary"},
		{"it takes none any more", disk(`input = «var.owner¦"acme"»`), "no: add_moved.keys_vary"},
		{"or another one", disk("input = var.«owner¦other»"), "no: add_moved.keys_vary"},
		{"the same provisioner is a pair, and may still be meant to run", disk("provisioner local-exec { command = var.owner }"), "no: add_moved.provisioner"},
		{"its arguments change places", disk(`input = try(«var.owner, var.other¦var.other, var.owner»)`), "no: add_moved.keys_vary"},
		{"it gains a variable", disk(`input = «"acme"¦var.owner»`), "no: add_moved.keys_vary"},
		{"another value for another environment", disk(`input = var.owner == "acme" ? "a" : "«b¦c»"`), "no: add_moved.keys_vary"},
		{"not one that reads a file", disk(`provisioner local-exec { command = file("job.sh") }`), ""},
		{"nor one that takes a data source", disk("provisioner local-exec { command = data.template_file.sql.rendered }"), ""},
	}.Check(t, fix(false))
}

func TestAdviceNamesNoLineOfADownloadedModuleAfterATrial(t *testing.T) {
	toy.Table{
		{"whose patch moves the call down", network + boot(`template = "$${id}"; vars = { id = terraform_data.network.id }`) + server +
			`module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n" + network + boot(`template = "start"; `+wait) + server, "main.tf; main.tf"},
	}.Check(t, func(c *toy.Case) (files []string) {
		for _, finding := range c.Report().Findings {
			files = append(files, finding.Advice[0].Do.Location.File)
		}
		return files
	})
}
