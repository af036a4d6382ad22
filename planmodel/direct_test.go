package planmodel_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// must is for set-up, which has no reason to fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func recordedJSON(name string) []byte {
	return must(os.ReadFile(fixtures.Path("cases", name, "plan.json")))
}

func recordedPlan(name string) *planmodel.Plan {
	document := slices.Collect(planmodel.Read(bytes.NewReader(recordedJSON(name))))[0]
	return must(document.Plan, document.Err)
}

func open(t *testing.T, entries synth.SavedPlan) (*planmodel.SavedPlan, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "plan")
	if err := entries.Save(name); err != nil {
		t.Fatal(err)
	}
	return planmodel.OpenSavedPlan(name)
}

// withFields is a recorded saved plan with more fields in its tfplan entry.
func withFields(t *testing.T, recordedCase string, fields ...[]byte) *planmodel.SavedPlan {
	t.Helper()
	entries := must(synth.RecordedSavedPlan(recordedCase))
	entries["tfplan"] = append(entries["tfplan"], slices.Concat(fields...)...)
	return must(open(t, entries))
}

// spell lists all that the model holds, but for the sensitive marks.
func spell(plan *planmodel.Plan) string {
	lines := []string{fmt.Sprintln(plan.Version, plan.Timestamp, plan.Errored, plan.Incomplete, plan.DataWithConditions, len(plan.Changes), len(plan.Moved))}
	for _, relevant := range plan.RelevantAttributes {
		lines = append(lines, fmt.Sprintln("relevant", relevant))
	}
	for name, value := range plan.Variables {
		lines = append(lines, fmt.Sprintln("variable", name, planmodel.Canonical(value)))
	}
	plan.Root.Walk(func(i *planmodel.Instance) {
		lines = append(lines, fmt.Sprintln(i.Address(), i.MovedFrom, i.DeployedBy, i.Tainted(), i.Deferred(), i.StateDependencies()))
		objects := map[string]*planmodel.Values{"planned": i.Planned(), "previous": i.PreviousRead()}
		for n, change := range append([]*planmodel.Change{i.Change, i.Drift}, i.Deposed...) {
			if change != nil {
				lines = append(lines, fmt.Sprintln(i.Address(), n, change.Actions, change.Reason, change.Importing, change.ReplacePaths))
				objects[fmt.Sprint("before", n)], objects[fmt.Sprint("after", n)] = change.Before, change.After
			}
		}
		for role, values := range objects {
			for _, name := range values.Names() {
				lines = append(lines, fmt.Sprintln(i.Address(), role, name, values.Unknown(name), planmodel.Canonical(values.Get(name))))
			}
		}
	})
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func TestBothReadersFillTheSameModel(t *testing.T) {
	marks := 0
	for _, entry := range must(os.ReadDir(fixtures.Path("cases"))) {
		shown, saved := recordedPlan(entry.Name()), must(planmodel.OpenSavedPlan(fixtures.Path("cases", entry.Name(), "plan.tfplan")))
		direct, err := saved.Plan()
		if err == nil {
			// That adds the defaults of variables.
			_, err = config.Load(direct, config.Search{})
		}
		if err = errors.Join(err, shown.Attach(saved)); err != nil {
			t.Errorf("%s: %v", entry.Name(), err)
			continue
		}
		if got, want := spell(direct), spell(shown); got != want {
			t.Errorf("%s:\n%.3000s", entry.Name(), udiff.Unified("shown", "direct", want, got))
		}
		// A saved plan has fewer marks, and no others.
		for _, instance := range direct.Changes {
			after := instance.Planned()
			for _, name := range after.NamesThat(after.Sensitive) {
				if marks++; plainly(shown, instance, name) {
					t.Errorf("%s: only the saved plan marks %s.%s", entry.Name(), instance.Address(), name)
				}
			}
		}
	}
	if marks == 0 {
		t.Error("no mark was read")
	}
}

func plainly(shown *planmodel.Plan, instance *planmodel.Instance, name string) bool {
	return shown.Version.AtLeast(0, 15, 0) && !shown.Find(instance.Address()).Planned().Sensitive(name)
}

// smallCase is by Terraform 1.15. Its aws_instance.app is replaced, and depends on aws_s3_object.playbook.
const smallCase = "etag-tags-only"

func text(s string) []byte { return []byte(s) }

// created is the field of a change that creates an object, followed by more fields of that change.
func created(address string, object []byte, more ...[]byte) []byte {
	change := synth.Field(9, synth.NumberField(1, 1), synth.Field(2, synth.Field(1, object)))
	return synth.Field(3, synth.Field(13, text(address)), change, slices.Concat(more...))
}

func packed(name string, value cty.Value) []byte {
	object := cty.ObjectVal(map[string]cty.Value{name: value})
	return must(ctymsgpack.Marshal(object, object.Type()))
}

func TestWhatIsNotKnownNeedsShow(t *testing.T) {
	object := packed("a", cty.True)
	for _, c := range []struct {
		name, recorded string
		field          []byte
		reason         string
	}{
		{"a newer version", smallCase, synth.Field(14, text("1.16.0")), `version "1.16.0"`},
		{"a version between the recorded ones", smallCase, synth.Field(14, text("1.9.8")), `version "1.9.8"`},
		{"a preview", smallCase, synth.Field(14, text("1.15.0-rc1")), "version"},
		{"Terraform with a version of OpenTofu", smallCase, synth.Field(14, text("1.11.5")), "version"},
		{"OpenTofu with a version of Terraform", "provider-for-each", synth.Field(14, text("1.15.5")), "version"},
		{"another format", smallCase, synth.NumberField(1, 4), "not known"},
		{"another mode", smallCase, synth.NumberField(17, 3), "not known"},
		{"a deferred change", smallCase, synth.Field(27), "not known"},
		{"a field of an instance", smallCase, created("a_b.c", object, synth.Field(15)), "not known"},
		{"a reason", smallCase, created("a_b.c", object, synth.NumberField(12, 15)), "not known"},
		{"an action", smallCase, created("a_b.c", object, synth.Field(9, synth.NumberField(1, 9), synth.Field(2, synth.Field(1, object)))), "not known"},
		{"a field of a change", smallCase, created("a_b.c", object, synth.Field(9, synth.Field(9), synth.Field(2, synth.Field(1, object)))), "not known"},
		{"a change without values", smallCase, created("a_b.c", object, synth.Field(9)), "not known"},
		{"an extension", smallCase, created("a_b.c", text("\x81\xa1a\xd4\x07\x00")), "not known"},
		{"a value that is cut short", smallCase, created("a_b.c", object[:2]), "not known"},
		{"more after a value", smallCase, created("a_b.c", append(object, 0)), "not known"},
		{"infinity", smallCase, created("a_b.c", packed("a", cty.PositiveInfinity)), "not known"},
		{"no address", smallCase, created("a", object), "address"},
	} {
		if _, err := withFields(t, c.recorded, c.field).Plan(); !errors.Is(err, planmodel.ErrNeedsShow) || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestTheStateTellsANumberFromAStringLikeIt(t *testing.T) {
	tenth := cty.MustParseNumberVal("0.1")
	for _, c := range []struct {
		address, attribute string
		value              cty.Value
		// want is empty where the plan must be shown.
		want string
	}{
		{"aws_instance.other", "placement_partition_number", tenth, "0.1"},
		{"aws_instance.other", "placement_partition_number", cty.MustParseNumberVal("18446744073709551617"), "18446744073709551617"},
		{"aws_instance.other", "ami", cty.StringVal("0.1"), `"0.1"`},
		{"aws_instance.other", "root_block_device", cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"iops": tenth})}), `[{"iops":0.1}]`},
		{"aws_eks_cluster.unused", "version", cty.StringVal("1.29"), `"1.29"`},
		{"aws_s3_object.playbook[1]", "unset", cty.StringVal("8.0"), `"8.0"`},
		{"aws_s3_object.playbook[1]", "unset", cty.StringVal("1.29"), ""},
	} {
		plan, err := withFields(t, smallCase, created(c.address, packed(c.attribute, c.value))).Plan()
		got := ""
		if err == nil {
			got = planmodel.Canonical(plan.Find(c.address).Planned().Get(c.attribute))
		}
		if got != c.want || err != nil && !errors.Is(err, planmodel.ErrNeedsShow) {
			t.Errorf("%s.%s: got %s (%v), want %s", c.address, c.attribute, got, err, c.want)
		}
	}
}

func TestASavedPlanTellsItsOptions(t *testing.T) {
	saved := withFields(t, smallCase, synth.Field(5, text("module.b")), synth.Field(5, text("module.a")), synth.Field(6, text("a_b.c")),
		synth.NumberField(17, 1), created(`a_b.d["k"]`, packed("a", cty.True), synth.NumberField(12, 2)))
	if got, want := fmt.Sprint(saved.Targets, saved.Excludes, saved.Replaces), `[module.a module.b] [a_b.c] [a_b.d["k"]]`; got != want || saved.Mode != planmodel.DestroyMode {
		t.Errorf("got %s in mode %d, want %s", got, saved.Mode, want)
	}
	if err := os.Remove(saved.Path); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(must(saved.State()), must(synth.RecordedSavedPlan(smallCase))["tfstate"]) {
		t.Error("the state is not the one that was saved")
	}
}

func TestAnErrorShowsWhereTheJSONHasNoPlaceForIt(t *testing.T) {
	plan := recordedPlan(smallCase)
	if err := plan.Attach(withFields(t, smallCase, synth.NumberField(20, 1))); err != nil || !plan.Errored {
		t.Errorf("errored is %t: %v", plan.Errored, err)
	}
}

// FuzzSavedPlan wants a plan that can be read to its end, or a refusal.
func FuzzSavedPlan(f *testing.F) {
	seed := must(synth.RecordedSavedPlan("for-each-modules"))
	f.Add(seed["tfplan"], seed["tfstate"])
	for _, name := range []string{"depends-on-into-modules", "provider-for-each"} {
		other := must(synth.RecordedSavedPlan(name))
		f.Add(other["tfplan"], other["tfstate"])
	}
	f.Fuzz(func(t *testing.T, tfplan, state []byte) {
		entries := maps.Clone(seed)
		entries["tfplan"], entries["tfstate"], entries["tfstate-prev"] = tfplan, state, state
		saved, err := open(t, entries)
		if err != nil {
			return
		}
		plan, err := saved.Plan()
		if err != nil && !errors.Is(err, planmodel.ErrNeedsShow) {
			t.Fatal(err)
		}
		if err == nil && spell(plan) != spell(must(saved.Plan())) {
			t.Fatal("a second reading differs")
		}
	})
}
