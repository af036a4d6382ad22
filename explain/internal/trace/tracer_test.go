package trace_test

import (
	"slices"
	"testing"

	"tfexplain/fixtures/toy"
)

// causes spells the roots of the finding named "it" as "address kind", and its deferred reads as "via address". A ? marks what is inferred.
func causes(c *toy.Case) (all []string) {
	mark := map[bool]string{true: "?"}
	for _, finding := range c.Report().Everything() {
		if c.Plan.Find(finding.Address).Resource.Name != "it" {
			continue
		}
		for _, root := range finding.Roots {
			all = append(all, toy.Words(root.Address, string(root.Kind))+mark[root.Inferred])
		}
		for _, read := range finding.Reads {
			all = append(all, toy.Words("via", read.Address)+mark[read.Inferred])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func it(expr string) string {
	return "\nresource terraform_data it { triggers_replace = " + expr + " }\n"
}

func edited(name string) string {
	return "resource terraform_data " + name + ` { input = "«a¦b»" }` + "\n"
}

func read(name, arguments string) string {
	return "\ndata template_file " + name + ` { template = "a"; ` + arguments + " }\n"
}

const rendered = "data.template_file.boot.rendered"

var (
	network = edited("network")
	boot    = network + read("boot", "depends_on = [terraform_data.network]")
)

func TestAPathEndsAtWhatHasAChangeOfItsOwn(t *testing.T) {
	toy.Table{
		{"its own edit", it(`"«a¦b»"`), "it planned_change"},
		{"an edit to a local counts as its own", `locals { name = "«a¦b»" }` + it("local.name"), "it planned_change"},
		{"so does one to a template that is read at once", `data template_file boot { template = "«a¦b»" }` + it(rendered), "it planned_change"},
		{"what a read waits for", boot + it(rendered), "network planned_change; via boot"},
		{"each of them", network + edited("role") + read("boot", "depends_on = [terraform_data.network, terraform_data.role]") + it(rendered),
			"network planned_change; role planned_change; via boot"},
		{"through a module's depends_on", network + `module app { source = "./app"; depends_on = [terraform_data.network] }` + "\n-- app/main.tf --" + read("boot", "") + it(rendered),
			"network planned_change; via app.boot"},
		{"a resource that only follows is a link", boot + `resource terraform_data key { triggers_replace = ` + rendered + ` }` + it("terraform_data.key.id"), "network planned_change; via boot"},
		{"one whose edit defers a further read is a root too", boot + `resource terraform_data key { input = [` + rendered + `, "«a¦b»"] }` +
			read("late", "depends_on = [terraform_data.key]") + it("data.template_file.late.rendered"), "key planned_change; network planned_change; via boot; via late"},
		{"also if it is needlessly replaced", boot + `resource terraform_data key { triggers_replace = ` + rendered + `; input = "«a¦b»" }` +
			read("late", "depends_on = [terraform_data.key]") + it("data.template_file.late.rendered"), "key planned_change; network planned_change; via boot; via late"},
		{"not for an edit that it ignores", boot + `resource terraform_data key { triggers_replace = ` + rendered + `; input = "«a¦b»"; lifecycle { ignore_changes = [input] } }` +
			read("late", "depends_on = [terraform_data.key]") + it("data.template_file.late.rendered"), "network planned_change; via boot; via late"},
		{"a known value that another's edit changes", network + it("terraform_data.network.input"), "network planned_change"},
		{"with an edit of its own beside it", network + it(`"${terraform_data.network.input}-«1¦2»"`), "it planned_change; network planned_change"},
		{"an edit that an unknown value conceals is no root", boot + it(`"${`+rendered+`}«1¦2»"`), "network planned_change; via boot"},
		{"a trigger", network + "resource terraform_data it { lifecycle { replace_triggered_by = [terraform_data.network] } }", "network planned_change"},
		{"which the JSON alone only suggests", `_plan { evidence = "json" }` + "\n" + network + "resource terraform_data it { lifecycle { replace_triggered_by = [terraform_data.network] } }",
			"network planned_change?"},
	}.Check(t, causes)
}

func TestValuesAreFollowedAndNotMentions(t *testing.T) {
	decoy := boot + edited("decoy") + read("other", "depends_on = [terraform_data.decoy]")
	const other = "data.template_file.other.rendered"
	toy.Table{
		{"a branch that is not taken", decoy + it("true ? "+rendered+" : "+other), "network planned_change; via boot"},
		{"a field that is not used", decoy + "locals { all = { a = " + rendered + ", b = " + other + " } }" + it("local.all.a"), "network planned_change; via boot"},
		{"an output that is not used", it("module.app.a") + `module app { source = "./app" }` + "\n-- app/main.tf --\n" + decoy + "output a { value = " + rendered + " }\noutput b { value = " + other + " }",
			"app.network planned_change; via app.boot"},
		{"a change that is lost on the way", `resource terraform_data name { input = "«a¦b»-x" }` + it(`"${split("-", terraform_data.name.input)[1]}«1¦2»"`), "it planned_change"},
	}.Check(t, causes)
}

func TestTheKindsOfRoot(t *testing.T) {
	image := func(arguments string) string {
		return "data aws_ami image { " + arguments + " }" + it("data.aws_ami.image.id")
	}
	script := func(text string) string { return `resource aws_launch_configuration it { user_data = "` + text + `" }` }
	toy.Table{
		{"drift that the plan undoes", `resource aws_vpc main { tags = { a = "1" }; _drift = { tags = { a = "2" } } }` + read("boot", "depends_on = [aws_vpc.main]") + it(rendered), "main drift; via boot"},
		{"not where it is edited too", `resource aws_vpc main { tags = { a = "«1¦3»" }; _drift = { tags = { a = "2" } } }` + read("boot", "depends_on = [aws_vpc.main]") + it(rendered),
			"main planned_change; via boot"},
		{"an object that was deleted outside", `resource aws_vpc main { _drift = null }` + it("aws_vpc.main.id"), "main drift"},
		{"an attribute that has drifted", `resource aws_instance web { _has = { public_ip = "1" }; _drift = { public_ip = "2" } }` + it("aws_instance.web.public_ip"), "web drift"},
		{"a lookup that answers anew", image(`most_recent = true; _has = { id = "ami-«1¦2»" }`), "image read_changed"},
		{"not where its arguments were edited", image(`name_regex = "«a¦b»"; _has = { id = "ami-«1¦2»" }`), "it planned_change"},
		{"without the saved plan, that is a guess", `_plan { evidence = "source" }` + "\n" + image(`most_recent = true; _has = { id = "ami-«1¦2»" }`), "image read_changed?"},
		{"an attribute that a lookup has only gained is no new answer", `data aws_ami image { _has = { «¦mode = "uefi"» } }` + it(`«"bios"¦data.aws_ami.image.mode»`), "it planned_change"},
		{"the clock", it("timestamp()"), "it impure_function"},
		{"in a read", read("boot", "vars = { now = timestamp() }") + it(rendered), "boot impure_function; via boot"},
		{"a value that the service holds in another form", `resource aws_db_subnet_group it { name = "Main"; _has = { name = "main" } }`, "it mismatch"},
		{"one that an import left out", `resource aws_key_pair it { public_key = "ssh-ed25519 A"; _has = { public_key = null }; _is = "imported" }`, "it imported"},
		{"a rename, under its old address", `resource aws_s3_bucket «old¦new» { bucket = "logs" }` + it("aws_s3_bucket.«old¦new».id"), "old address_changed"},
		{"a certificate that has run out", `resource tls_self_signed_cert it { _plans = { ready_for_renewal = «false¦true» }; _forces = ["ready_for_renewal"] }`, "it expired"},
		{"line endings", script(`#!/bin/sh«\r¦»\nrun«\r¦»\n`), "it line_endings"},
		{"trailing spaces", script(`#!/bin/sh\nrun« ¦»\n`), "it whitespace"},
		{"never indentation", script(`#cloud-config\na:\n«  ¦»b: 1\n`), "it planned_change"},
		{"a taint", `resource terraform_data it { _is = "tainted" }`, "it tainted"},
		{"a request", `resource terraform_data it { _is = "requested" }`, "it requested"},
	}.Check(t, causes)
}
