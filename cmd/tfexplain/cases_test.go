package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"tfexplain/fixtures/lab"
)

// TestRecordedCases holds each answer to its label. Less evidence may give a weaker answer, never a false one.
func TestRecordedCases(t *testing.T) {
	for _, c := range recordedCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			changed := must(lab.ChangedLines(c.appliedSource(), c.path("src")))
			for level := evidenceNamed(c.From); level <= withHistory; level++ {
				t.Run(evidenceNames[level], func(t *testing.T) {
					flags := c.flagsFor(t, level)
					checkFindings(t, c, jsonReportOf(t, c.plan, flags...), level, changed)
					checkNothingLeaks(t, c, flags)
				})
			}
		})
	}
}

func (c recorded) flagsFor(t *testing.T, level evidenceLevel) []string {
	if level == withHistory {
		return []string{"--source", c.repository(t), "--plan-file", c.path("plan.tfplan")}
	}
	return c.levels()[level]
}

func checkFindings(t *testing.T, c recorded, report jsonReport, level evidenceLevel, changed []lab.Lines) {
	// A case must label every finding, and may label any of the unknown updates.
	unclaimed := report.Findings
	for _, want := range c.Findings {
		candidates := unclaimed
		if want.Action == "unknown_update" {
			candidates = report.UnknownUpdates
		}
		at := slices.IndexFunc(candidates, func(f finding) bool {
			return f.Address == want.Address && (f.Action == want.Action || want.Action == "unknown_update")
		})
		if at < 0 {
			t.Errorf("no finding: %s %s", want.Action, want.Address)
			continue
		}
		labelCheck{t: t, got: candidates[at], want: want, level: level}.all(changed)
		if want.Action != "unknown_update" {
			unclaimed = slices.Delete(unclaimed, at, at+1)
		}
	}
	for _, extra := range unclaimed {
		t.Errorf("unexpected finding: %s %s", extra.Action, extra.Address)
	}
}

// checkNothingLeaks runs each command, which must succeed and keep the case's secrets.
func checkNothingLeaks(t *testing.T, c recorded, flags []string) {
	mustNotPrint := func(secrets []string, command ...string) {
		done := run(c.plan, slices.Concat(command, flags)...)
		if done.status != 0 {
			t.Errorf("%q exits %d: %s", command, done.status, done.stderr)
		}
		for _, secret := range secrets {
			if strings.Contains(strings.Join(decodings(done.stdout+done.stderr), "\n"), secret) {
				t.Errorf("%q prints %s", command, secret)
			}
		}
	}
	mustNotPrint(c.Secrets, "--format", "text")
	mustNotPrint(c.Secrets, "--format", "markdown")
	if len(c.Secrets) > 0 {
		mustNotPrint(c.Secrets, "--format", "json")
		mustNotPrint(c.Secrets, "--format", "sarif")
		for _, f := range c.Findings {
			mustNotPrint(c.Secrets, "why", f.Address)
		}
	}
	if len(c.Hidden) > 0 {
		mustNotPrint(c.Hidden, "--show-values")
	}
}

func TestFixableCasesHaveAPatchAndRealChangesHaveNone(t *testing.T) {
	for _, c := range recordedCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			report := jsonReportOf(t, c.plan, c.levels()[withSavedPlan]...)
			for _, got := range slices.Concat(report.Findings, report.UnknownUpdates) {
				isReal := got.Verdict == "real"
				mustHavePatch := c.Fixable && !isReal && slices.ContainsFunc(c.Findings, func(f lab.Finding) bool { return f.Address == got.Address && !f.HasVerdict("real") })
				// A list whose members moved along differs at each index, and moved blocks rightly end that.
				hasMoved := slices.ContainsFunc(got.Roots, func(root cause) bool { return root.Kind == "address_changed" })
				if isReal && !hasMoved && got.Patch.Available || mustHavePatch && !got.Patch.Available {
					t.Errorf("%s is %s, and has a patch: %t", got.Address, got.Verdict, got.Patch.Available)
				}
			}
		})
	}
}

// TestGolden pins what a user reads for each case: the report, then the patch and what is said about it.
func TestGolden(t *testing.T) {
	goldenDir := must(filepath.Abs(filepath.Join("testdata", "golden")))
	for _, c := range recordedCases() {
		t.Run(c.name, func(t *testing.T) {
			c.enterCopy(t)
			saved := []string{"--plan-file", c.path("plan.tfplan")}
			patch := run(c.plan, append(saved, "fix")...)
			got := output(t, c.plan, saved...) + "\n$ tfexplain fix\n" + patch.stdout + patch.stderr
			name := filepath.Join(goldenDir, c.name+".txt")
			if update {
				write(t, name, []byte(got))
			}
			golden, err := os.ReadFile(name)
			if err != nil {
				t.Fatalf("run with UPDATE_GOLDEN=1 for a new case: %v", err)
			}
			if want := string(golden); got != want || patch.status != 0 {
				t.Errorf("exit %d; run with UPDATE_GOLDEN=1 if this is meant:\n%s", patch.status, udiff.Unified("want", "got", want, got))
			}
		})
	}
}
