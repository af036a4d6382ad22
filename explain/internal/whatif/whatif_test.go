package whatif_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/whatif"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel/config"
)

// In each example, a change to aws_vpc.main leaves local.late unknown. var.open has no value.
const prelude = `
variable "open" {}
resource "aws_vpc" "main" {}
data "aws_region" "here" { depends_on = [aws_vpc.main] }
locals { late = data.aws_region.here.region }
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simulate takes blocks in which ";" stands for a line break.
func simulate(t *testing.T, source string, variables map[string]cty.Value) (*whatif.Simulation, *config.Config) {
	t.Helper()
	dir, lines := t.TempDir(), strings.NewReplacer("; ", "\n", "{: ", "{\n", " :}", "\n}")
	if err := txtar.Write(txtar.Parse([]byte("-- main.tf --\n"+prelude+lines.Replace(source))), dir); err != nil {
		t.Fatal(err)
	}
	cfg := must(config.LoadSource(must(config.OpenTree(dir)), ".", nil))
	return must(whatif.Simulate(cfg, variables)), cfg
}

func hazardsIn(t *testing.T, source string) (hazards []*whatif.Hazard, unmeasured []string) {
	t.Helper()
	simulation, cfg := simulate(t, source, nil)
	worlds := world.New(simulation.Plan.Plan, cfg)
	history := must(edits.New(worlds, ""))
	renames := moves.FindRenames(worlds, history)
	ahead := forecast.AtApply(worlds, renames.Proved())
	moved := moves.New(ahead, renames)
	hazards, unmeasured, err := simulation.Hazards(t.Context(), &rules.Selector{Tracer: trace.New(history, ahead, moved), Moves: moved})
	if err != nil {
		t.Fatal(err)
	}
	return hazards, unmeasured
}

// An example lists its hazards by their blocks' names, each with what sets it off unless that is aws_vpc.main.
type example struct{ about, source, want string }

func check(t *testing.T, shared string, examples []example) {
	t.Helper()
	for _, x := range examples {
		var got []string
		hazards, _ := hazardsIn(t, shared+"\n"+x.source)
		for _, h := range hazards {
			text := h.Address[strings.LastIndex(h.Address, ".")+1:]
			if causes := strings.Join(slices.Concat(h.Functions, h.WaitsFor), " "); causes != "aws_vpc.main" {
				text += " <- " + causes
			}
			got = append(got, text)
		}
		if slices.Sort(got); strings.Join(got, ", ") != x.want {
			t.Errorf("%s: got %q, want %q", x.about, got, x.want)
		}
	}
}

func user(value string) string {
	return fmt.Sprintf(`resource "null_resource" "user" { triggers = { a = %s } }`, value) + "\n"
}

func TestWhatAReplacementLeavesUnknown(t *testing.T) {
	check(t, `
		resource "aws_iam_role" "role" {: name = local.late; max_session_duration = 3600 :}
		resource "unlisted_thing" "thing" {: lifecycle { replace_triggered_by = [aws_iam_role.role.arn] } :}`, []example{
		{"the id", user("aws_iam_role.role.id"), "role, thing, user"},
		{"a computed attribute", user("aws_iam_role.role.unique_id"), "role, thing, user"},
		{"the unknown argument", user("aws_iam_role.role.name"), "role, thing, user"},
		{"not another argument", user("aws_iam_role.role.max_session_duration"), "role, thing"},
		{"not one with a default", user("aws_iam_role.role.path"), "role, thing"},
		{"not one that stays null", user("aws_iam_role.role.description"), "role, thing"},
		{"of a type that is not measured, the id", user("unlisted_thing.thing.id"), "role, thing, user"},
		{"and nothing else", user("unlisted_thing.thing.port"), "role, thing"},
	})
}

func TestTheMembersOfANestedBlockAreToldApart(t *testing.T) {
	namespace := func(metadata string) string {
		return `resource "kubernetes_namespace_v1" "space" {: metadata {: ` + metadata + " :} :}\n"
	}
	const name = "kubernetes_namespace_v1.space.metadata[0].name"
	check(t, "", []example{
		{"an unknown name", namespace("name = local.late") + user(name), "space, user"},
		{"unknown labels", namespace(`name = "a"; labels = { a = local.late }`) + user(name), ""},
		{"beside a name that is only left open", namespace(`name = var.open; labels = { a = local.late }`) + user(name), ""},
		{"a known name beside another cause", namespace(`name = "a"; labels = { a = local.late }`) +
			`resource "aws_vpc" "other" {}; data "aws_partition" "p" { depends_on = [aws_vpc.other] }; ` +
			user(`"${`+name+`}${data.aws_partition.p.partition}"`), "user <- aws_vpc.other"},
		{"a name that a replacement keeps", namespace(`name = "a"; generate_name = local.late`) + user(name), "space"},
	})
}

func TestOnlyASureCauseMakesAHazard(t *testing.T) {
	check(t, "", []example{
		{"a branch that the source leaves open", user(`var.open ? local.late : "a"`), ""},
		{"a condition that cannot be evaluated", user(`provider::x::y() ? local.late : "a"`), ""},
		{"an unknown condition", user(`local.late == "a" ? "b" : "c"`), "user"},
		{"a comparison with null, twice", user(`local.late != null && data.aws_region.here.id != null`), "user"},
		{"what follows from an open branch", `resource "aws_iam_role" "role" { name = var.open ? local.late : "a" }; ` + user("aws_iam_role.role.id"), ""},
		{"a sure cause beside an open one", `resource "aws_vpc" "other" {}; data "aws_partition" "p" { depends_on = [aws_vpc.other] }; ` +
			user(`"${local.late}${var.open ? data.aws_partition.p.partition : ""}"`), "user"},
		{"a lookup that is passed on whole", `locals { whole = data.aws_region.here }; ` + user("local.whole.endpoint"), "user"},
	})
}

func TestAnAttributeWithoutAStandInIsNotTakenToBeAbsent(t *testing.T) {
	check(t, `resource "azurerm_linux_web_app" "app" {: identity { type = "SystemAssigned" } :}; resource "aws_iam_role" "role" { count = 1 }`, []example{
		{"one that the provider adds to a block", user("try(azurerm_linux_web_app.app.identity[0].principal_id, local.late)"), ""},
		{"the same by lookup", user(`lookup(azurerm_linux_web_app.app.identity[0], "principal_id", "") == "" ? local.late : "a"`), ""},
		{"one with a default", user("try(aws_iam_role.role[0].path, local.late)"), ""},
		{"the same of a whole resource", user("try(one(aws_iam_role.role).path, local.late)"), ""},
		{"an instance that is absent", user("try(aws_iam_role.role[1].path, local.late)"), "user"},
	})
}

func TestAHarmlessReplacementIsAHazardOnlyForWhatFollows(t *testing.T) {
	const (
		job  = `resource "null_resource" "job" { triggers = { at = timestamp(), region = local.late } }; `
		file = `resource "local_file" "file" {: filename = "a"; content = local.late :}; `
	)
	check(t, "", []example{
		{"a job", job, ""},
		{"a job after it", job + user("null_resource.job.id"), ""},
		{"a value that is drawn anew", `resource "random_id" "new" { keepers = { at = timestamp() } }`, ""},
		{"a role after a job", job + `resource "aws_iam_role" "role" { name = null_resource.job.id }`, "job <- timestamp() aws_vpc.main, role <- timestamp() aws_vpc.main"},
		{"a job that a read waits for", job + `data "aws_partition" "p" { depends_on = [null_resource.job] }; ` + user("data.aws_partition.p.partition"),
			"job <- timestamp() aws_vpc.main, user <- null_resource.job"},
		{"a name that is new each time", `resource "aws_iam_role" "role" { name = uuid() }`, "role <- uuid()"},
		{"a file", file, ""},
		{"a job after a file", file + user("local_file.file.content_md5"), "file, user"},
		{"a file with a provisioner", strings.Replace(file, " :}", `; provisioner "local-exec" {} :}`, 1), "file"},
	})
}

func TestAWaitForAModuleThatIsNotInstalled(t *testing.T) {
	waiting := func(target string) string {
		return `data "aws_partition" "p" { depends_on = [` + target + "] }\n" + user("data.aws_partition.p.partition")
	}
	check(t, `module "eks" { source = "example/eks/aws" }; module "off" {: source = "example/eks/aws"; count = 0 :}`, []example{
		{"the whole module", waiting("module.eks"), "user <- module.eks"},
		{"a module that calls one", waiting("module.outer") + `module "outer" { source = "./outer" }` +
			"\n-- outer/main.tf --\n" + `module "inner" { source = "./gone" }`, "user <- module.outer.module.inner"},
		{"not one output, which may depend on nothing", waiting("module.eks.name"), ""},
		{"not through a local", waiting("local.name") + "locals { name = module.eks.name }", ""},
		{"not one without instances", waiting("module.off"), ""},
		{"a reference makes no wait", `data "aws_vpc" "v" { id = module.eks.vpc }; ` + user("data.aws_vpc.v.arn"), ""},
	})
}

func TestAProviderBlockBehindADeferredRead(t *testing.T) {
	const release = `resource "helm_release" "app" { name = "app" }`
	check(t, "", []example{
		{"one that has a resource", `provider "helm" { kubernetes = { token = local.late } }; ` + release, "helm"},
		{"one that has none", `provider "helm" { kubernetes = { token = local.late } }`, ""},
		{"a setting from a resource", `provider "helm" { kubernetes = { host = aws_vpc.main.id } }; ` + release, ""},
		{"an open branch", `provider "helm" { kubernetes = { token = var.open ? local.late : "" } }; ` + release, ""},
	})
}

func TestATypeThatIsNotMeasuredIsNamed(t *testing.T) {
	hazards, unmeasured := hazardsIn(t, `resource "unlisted_thing" "a" { name = local.late }; resource "unlisted_machine" "b" { user_data = local.late }
		resource "unlisted_other" "c" { name = "c" }; resource "aws_iam_role" "d" { description = local.late }`)
	if want := []string{"unlisted_machine", "unlisted_thing"}; len(hazards) > 0 || !slices.Equal(unmeasured, want) {
		t.Errorf("%d hazards, and %q are named", len(hazards), unmeasured)
	}
}

func TestInstancesPastTheLimitExistAndAreNotFollowed(t *testing.T) {
	const source = `resource "aws_iam_role" "many" {: count = 1500; name = local.late :}
		resource "null_resource" "user" {: count = length(aws_iam_role.many) == 1500 ? 1 : 0; triggers = { a = local.late } :}`
	check(t, "", []example{{"a count of them all", source, "many, user"}})
	if simulation, _ := simulate(t, source, nil); !slices.Equal(simulation.Sampled, []string{"aws_iam_role.many"}) || len(simulation.Plan.Changes) > whatif.MaxFollowed+3 {
		t.Errorf("%q are sampled, and the plan has %d changes", simulation.Sampled, len(simulation.Plan.Changes))
	}
}

func TestSwitchesAreTheVariablesThatLeaveABlockEmpty(t *testing.T) {
	simulation, _ := simulate(t, `variable "none" {}; variable "some" {}; locals { none = var.none }
		resource "aws_vpc" "off" { for_each = local.none }; resource "aws_vpc" "on" { count = var.some }`,
		map[string]cty.Value{"none": cty.EmptyObjectVal, "some": cty.NumberIntVal(1)})
	if !simulation.MayLeaveABlockEmpty("none") || simulation.MayLeaveABlockEmpty("some") {
		t.Error("var.none is not the only switch")
	}
}
