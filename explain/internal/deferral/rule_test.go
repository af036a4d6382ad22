package deferral_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfexplain/explain/internal/deferral"
	"tfexplain/fixtures/synth"
	"tfexplain/planmodel"
)

// In each example, box.changed is updated, and these stand between it and the read.
const upstream = `
resource "box" "changed" {}
resource "box" "quiet" {
  label = box.changed.id
}
data "lookup" "other" {
  depends_on = [box.changed]
}
locals {
  id = box.changed.id
}
`

const (
	updated = `{"actions":["update"],"before":{},"after":{}}`
	read    = `{"actions":["read"],"after":{},"after_unknown":{"id":true}}`
)

var routeNames = map[deferral.Route]string{
	deferral.ByReference: "reference", deferral.ByDependsOn: "depends_on", deferral.ByModule: "module",
	deferral.ByWholeModule: "whole module", deferral.ByCondition: "condition", deferral.Always: "always",
}

func ruleFor(t *testing.T, sketch synth.Sketch) (*deferral.Rule, *planmodel.Plan) {
	t.Helper()
	plan, cfg, err := sketch.Load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return deferral.NewRule(plan, cfg), plan
}

// whyDeferred spells a read's reasons as "route: changes". It is empty for a read that is made at plan time.
func whyDeferred(t *testing.T, sketch synth.Sketch, address string) string {
	t.Helper()
	sketch.Changes[address] = read
	rule, plan := ruleFor(t, sketch)
	var reasons []string
	for _, reason := range rule.Reasons(plan.Find(address)) {
		text := routeNames[reason.Route] + ":"
		for _, change := range reason.Changes.All() {
			text += " " + change.Address()
		}
		reasons = append(reasons, text)
	}
	return strings.Join(reasons, "; ")
}

func TestWhatAReadsOwnBlockMakesItWaitFor(t *testing.T) {
	const condition = "lifecycle {\npostcondition {}\n}"
	for _, x := range []struct{ about, body, version, want string }{
		{"nothing", `name = "x"`, "", ""},
		{"a resource in depends_on", `depends_on = [box.changed]`, "", "depends_on: box.changed"},
		{"not what that resource waits for", `depends_on = [box.quiet]`, "", ""},
		{"though before 1.1 it did", `depends_on = [box.quiet]`, "1.0.11", "depends_on: box.changed"},
		{"not what a data source in depends_on waits for", `depends_on = [data.lookup.other]`, "", ""},
		{"all that is above a local in depends_on", `depends_on = [local.id]`, "", "depends_on: box.changed"},
		{"a resource that it refers to, even for a known value", `name = box.changed.name`, "", "reference: box.changed"},
		{"a resource in its count", `count = length(box.changed.name)`, "", "reference: box.changed"},
		{"not a reference in 0.13", `name = box.changed.name`, "0.13.7", ""},
		{"not a reference through a local", `name = local.id`, "", ""},
		{"unless it has a condition", "name = local.id\n" + condition, "", "condition: box.changed"},
		{"which adds nothing to a direct reference", "name = box.changed.id\n" + condition, "", "reference: box.changed"},
		{"in 0.12, any depends_on at all", `depends_on = [box.quiet]`, "0.12.31", "always:"},
	} {
		sketch := synth.Sketch{
			Source:  upstream + "data \"lookup\" \"it\" {\n" + x.body + "\n}\n",
			Changes: map[string]string{"box.changed": updated}, Version: x.version,
		}
		if got := whyDeferred(t, sketch, "data.lookup.it"); got != x.want {
			t.Errorf("%s: got %q, want %q", x.about, got, x.want)
		}
	}
}

func callOf(arguments string) string {
	return "module \"m\" {\nsource = \"./m\"\n" + arguments + "\n}\n"
}

func TestWhatAModuleCallMakesAReadWaitFor(t *testing.T) {
	const child = "-- m/main.tf --\nvariable \"v\" { default = 1 }\ndata \"lookup\" \"it\" { name = var.v }\n"
	for _, x := range []struct{ about, call, want string }{
		{"not what an argument refers to", `v = box.changed.name`, ""},
		{"a resource in depends_on", `depends_on = [box.changed]`, "module: box.changed"},
		{"all that is above that resource", `depends_on = [box.quiet]`, "module: box.changed"},
		{"all that is above a data source", `depends_on = [data.lookup.other]`, "module: box.changed"},
	} {
		sketch := synth.Sketch{Source: upstream + callOf(x.call) + child, Changes: map[string]string{"box.changed": updated}}
		if got := whyDeferred(t, sketch, "module.m.data.lookup.it"); got != x.want {
			t.Errorf("%s: got %q, want %q", x.about, got, x.want)
		}
	}
}

func TestAReferenceToAWholeModulePassesOnItsDependsOn(t *testing.T) {
	for _, x := range []struct {
		about, name, version string
		byOpenTofu           bool
		want                 string
	}{
		{"the whole module", "module.m", "", false, "whole module: box.changed"},
		{"not one output", "module.m.o", "", false, ""},
		{"not before 1.8", "module.m", "1.7.5", false, ""},
		{"not under OpenTofu", "module.m", "", true, ""},
	} {
		sketch := synth.Sketch{
			Source: upstream + callOf(`depends_on = [box.changed]`) + "data \"lookup\" \"it\" { name = " + x.name + " }\n" +
				"-- m/main.tf --\noutput \"o\" { value = 1 }\n",
			Changes: map[string]string{"box.changed": updated}, Version: x.version, ByOpenTofu: x.byOpenTofu,
		}
		if got := whyDeferred(t, sketch, "data.lookup.it"); got != x.want {
			t.Errorf("%s: got %q, want %q", x.about, got, x.want)
		}
	}
}

func TestAnyInstanceOfAResourceCountsButNotAnotherInstanceOfTheModule(t *testing.T) {
	source := callOf("count = 2") + "-- m/main.tf --\nresource \"box\" \"c\" { count = 2 }\ndata \"lookup\" \"it\" { name = box.c[0].name }\n"
	for _, x := range []struct{ changed, version, want string }{
		{"module.m[0].box.c[1]", "", "reference: module.m[0].box.c[1]"},
		{"module.m[1].box.c[0]", "", ""},
		{"module.m[1].box.c[0]", "0.15.0", "reference: module.m[1].box.c[0]"},
	} {
		sketch := synth.Sketch{Source: source, Changes: map[string]string{x.changed: updated}, Version: x.version}
		if got := whyDeferred(t, sketch, "module.m[0].data.lookup.it"); got != x.want {
			t.Errorf("%s changes under %q: got %q, want %q", x.changed, x.version, got, x.want)
		}
	}
}

func TestReadsThatWaitForTheSameChangesShareThem(t *testing.T) {
	sketch := synth.Sketch{
		Source:  "resource \"box\" \"c\" { count = 3 }\n" + callOf("count = 3\ndepends_on = [box.c]") + "-- m/main.tf --\ndata \"lookup\" \"it\" {}\n",
		Changes: map[string]string{},
	}
	for n := range 3 {
		sketch.Changes[fmt.Sprintf("box.c[%d]", n)], sketch.Changes[fmt.Sprintf("module.m[%d].data.lookup.it", n)] = updated, read
	}
	rule, plan := ruleFor(t, sketch)
	var sets []*deferral.Upstream
	for _, instance := range plan.InstancesOf("module.m.data.lookup.it") {
		sets = append(sets, rule.Reasons(instance)[0].Changes)
	}
	if sets = slices.Compact(sets); len(sets) != 1 || len(sets[0].All()) != 3 {
		t.Errorf("three reads have %d sets, the first of %d changes", len(sets), len(sets[0].All()))
	}
}
