package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"tfexplain/fixtures/lab"
)

var levelNames = []string{"json", "source", "plan_file"}

// TestRecordedCases holds each answer to its label. Less evidence may give a weaker answer, never a false one.
func TestRecordedCases(t *testing.T) {
	for _, c := range recordedCases() {
		for level, flags := range c.levels() {
			t.Run(c.name+"/"+levelNames[level], func(t *testing.T) {
				found := findingsOf(t, c.plan, flags...)
				if len(found) != len(c.Findings) {
					t.Errorf("%d findings, want %d", len(found), len(c.Findings))
				}
				for _, want := range c.Findings {
					at := slices.IndexFunc(found, func(f finding) bool { return f.Address == want.Address && f.Action == want.Action })
					if at < 0 {
						t.Fatalf("no finding to %s %s", want.Action, want.Address)
					}
					checkVerdict(t, found[at], want, level)
					checkTrace(t, found[at], want, level)
				}
			})
		}
	}
}

func checkVerdict(t *testing.T, got finding, want lab.Finding, level int) {
	if want.Verdict == nil {
		return
	}
	right := append([]string{*want.Verdict}, want.AlsoRight...)
	if levelNames[level] != "plan_file" {
		right = append(right, "unknown", map[string]string{"needless": "likely_needless", "cosmetic": "real"}[*want.Verdict])
	}
	if !slices.Contains(right, got.Verdict) {
		t.Errorf("%s is %s, want %s: %s", got.Address, got.Verdict, *want.Verdict, got.Evidence)
	}
}

func checkTrace(t *testing.T, got finding, want lab.Finding, level int) {
	var causes, stated, wanted, notes []string
	for _, c := range slices.Concat(got.Reads, got.Roots) {
		if causes = append(causes, c.Address+" "+c.Kind); !c.Inferred && c.Kind != "untraced" {
			stated = append(stated, c.Address+" "+c.Kind)
		}
	}
	for _, read := range want.DeferredReads {
		wanted = append(wanted, read+" ")
	}
	for _, root := range want.RootCauses {
		wanted = append(wanted, root.Address+" "+root.Kind)
	}
	for _, note := range got.Notes {
		notes = append(notes, note.Code)
	}
	same := func(what string, got, want []string) {
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	same("attributes", got.Attributes, want.Attributes)
	if levelNames[level] == "plan_file" {
		same("notes", notes, want.Notes)
		same("established causes", stated, wanted)
	}
	if level >= slices.Index(levelNames, want.Needs) {
		same("causes", causes, wanted)
		return
	}
	if len(want.DeferredReads) == 0 && want.HasVerdict("real", "cosmetic") {
		wanted = append(wanted, want.Address+" planned_change")
	}
	for _, fact := range stated {
		if !slices.Contains(wanted, fact) {
			t.Errorf("%s: %q is stated as fact, and is false", got.Address, fact)
		}
	}
}

func TestFixableCasesHaveAPatchAndOthersKeepTheirChange(t *testing.T) {
	for _, c := range recordedCases() {
		for _, got := range findingsOf(t, c.plan, c.levels()[2]...) {
			if isReal := got.Verdict == "real"; isReal && got.Patch.Available || c.Fixable && !isReal && !got.Patch.Available {
				t.Errorf("%s: %s is %s, and has a patch: %t", c.name, got.Address, got.Verdict, got.Patch.Available)
			}
		}
	}
}

// TestGolden pins what a user reads for each case: the report, then the patch and what is said about it.
func TestGolden(t *testing.T) {
	golden := must(filepath.Abs(filepath.Join("testdata", "golden")))
	for _, c := range recordedCases() {
		t.Run(c.name, func(t *testing.T) {
			c.enterCopy(t)
			saved := []string{"--plan-file", c.path("plan.tfplan")}
			patch := run(c.plan, append(saved, "fix")...)
			got := output(t, c.plan, saved...) + "\n$ tfexplain fix\n" + patch.stdout + patch.stderr
			name := filepath.Join(golden, c.name+".txt")
			if update {
				write(t, name, []byte(got))
			}
			if want := string(must(os.ReadFile(name))); got != want || patch.status != 0 {
				t.Errorf("exit %d; run with UPDATE_GOLDEN=1 if this is meant:\n%s", patch.status, udiff.Unified("want", "got", want, got))
			}
		})
	}
}
