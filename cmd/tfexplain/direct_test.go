package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"tfexplain/fixtures/synth"
)

// hideTerraform leaves nothing on the PATH but Git, if there is one.
func hideTerraform(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if git, err := exec.LookPath("git"); err == nil {
		check(os.Symlink(git, filepath.Join(dir, filepath.Base(git))))
	}
	t.Setenv("PATH", dir)
}

func TestBothReadersGiveTheSameReport(t *testing.T) {
	hideTerraform(t)
	// The group ends only when its parallel tests have, and so before the PATH is restored.
	t.Run("cases", func(t *testing.T) {
		for _, c := range recordedCases() {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				commands := [][]string{
					{"--format", "json"}, {"--format", "json", "--source", c.repository(t)},
					{"--source", c.path("src")}, {"fix", "--source", c.path("src")},
				}
				for _, finding := range c.Findings[:min(1, len(c.Findings))] {
					commands = append(commands, []string{"why", finding.Address, "--source", c.path("src")})
				}
				for _, command := range commands {
					shown := run(nil, slices.Concat(command, []string{c.path("plan.json"), "--plan-file", c.path("plan.tfplan")})...)
					direct := run(nil, append(command, c.path("plan.tfplan"))...)
					if direct != shown || direct.status != 0 {
						t.Errorf("%q exits %d:\n%s", command, direct.status, udiff.Unified("shown", "direct", shown.stdout+shown.stderr, direct.stdout+direct.stderr))
					}
				}
			})
		}
	})
}

func TestWhatIsNotReadDirectlyIsShown(t *testing.T) {
	c := recordedCase("for-each-modules")
	add := func(entry string, content []byte) func(synth.SavedPlan) {
		return func(saved synth.SavedPlan) { saved[entry] = append(saved[entry], content...) }
	}
	for _, test := range []struct {
		name   string
		alter  func(synth.SavedPlan)
		flags  []string
		reason string
	}{
		{"values are asked for", func(synth.SavedPlan) {}, []string{"--show-values"}, "--show-values must know"},
		{"an unknown field", add("tfplan", synth.NumberField(99, 1)), nil, "a field or a value that is not known"},
		{"newer syntax in a module", add("tfconfig/m-site/later.tf", []byte("resource {")), nil, "the source of module.site cannot be used"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c.enterCopy(t)
			saved := must(synth.RecordedSavedPlan(c.name))
			test.alter(saved)
			check(saved.Save("saved"))
			// The stand-in for Terraform prints this file.
			write(t, "plan.json", c.plan)
			want := output(t, nil, append(test.flags, "plan.json", "--plan-file", "saved")...)
			if got := output(t, nil, append(test.flags, "saved")...); got != want {
				t.Error(udiff.Unified("want", "got", want, got))
			}
			hideTerraform(t)
			done := run(nil, append(test.flags, "saved")...)
			if done.status != 1 || strings.Count(done.stderr, "\n") != 1 {
				t.Errorf("exit %d: %s", done.status, done.stderr)
			}
			wantIn(t, done.stderr, test.reason, "terraform is not installed to show it", "--plan-file saved")
		})
	}
}
