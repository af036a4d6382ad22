package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"tfexplain/fixtures"
)

type hazard struct {
	Address    string   `json:"address"`
	Effect     string   `json:"effect"`
	Attributes []string `json:"attributes"`
	Reads      []cause  `json:"deferred_reads"`
	WaitsFor   []cause  `json:"waits_for"`
	Functions  []string `json:"impure_functions"`
	Inferred   bool     `json:"inferred"`
}

// String has the form of a "want:" line of testdata/lint.
func (h hazard) String() string {
	causes := slices.Clone(h.Functions)
	for _, awaited := range h.WaitsFor {
		causes = append(causes, awaited.Address)
	}
	text := fmt.Sprintf("%s %s(%s) <- %s", h.Effect, h.Address, strings.Join(h.Attributes, ","), strings.Join(causes, " "))
	if h.Inferred {
		text += " (inferred)"
	}
	return text
}

func hazardsIn(t failer, dir string) []hazard {
	t.Helper()
	var report struct {
		Hazards []hazard `json:"hazards"`
	}
	if err := json.Unmarshal([]byte(output(t, nil, "lint", "--format", "json", dir)), &report); err != nil {
		t.Fatalf("the report is not JSON: %v", err)
	}
	return report.Hazards
}

func wantHazards(t failer, dir string, want []string) {
	t.Helper()
	var got []string
	for _, found := range hazardsIn(t, dir) {
		got = append(got, found.String())
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Each file is a configuration, after a comment that lists all of its hazards.
func TestLintConfigurations(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/lint/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, dir := must(txtar.ParseFile(name)), t.TempDir()
			check(txtar.Write(archive, dir))
			var want []string
			for line := range strings.Lines(string(archive.Comment)) {
				if text, ok := strings.CutPrefix(line, "want: "); ok {
					want = append(want, strings.TrimSpace(text))
				}
			}
			wantHazards(t, dir, want)
		})
	}
}

var instanceKeys = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]`)

func TestLintForetellsTheRecordedCases(t *testing.T) {
	for _, c := range recordedCases() {
		var needless []string
		for _, f := range c.Findings {
			if f.Action == "replace" && len(f.DeferredReads) > 0 && f.HasVerdict("needless", "likely_needless") {
				needless = append(needless, instanceKeys.ReplaceAllString(f.Address, ""))
			}
		}
		hasReads := regexp.MustCompile(`(?m)^\s*"?data\b`).Match(must(os.ReadFile(fixtures.Path("cases", c.name, "scenario.txt"))))
		if len(needless) == 0 && hasReads {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			var foretold []string
			for _, found := range hazardsIn(t, c.path("src")) {
				if len(found.Reads) > 0 {
					foretold = append(foretold, found.Address)
				}
			}
			if !hasReads && len(foretold) > 0 {
				t.Errorf("hazards on %v, with no data source", foretold)
			}
			for _, address := range needless {
				if !slices.Contains(foretold, address) {
					t.Errorf("no hazard on %s, only on %v", address, foretold)
				}
			}
		})
	}
}

// Several results of one lookup stand in the way of its patch here, and the first by name is the one to tell of.
func TestLintGivesTheSameReasonOnEveryRun(t *testing.T) {
	for range 10 {
		report := output(t, nil, "lint", "--format", "json", recordedCase("lookups-behind-changes").path("src"))
		wantIn(t, report, "sure to equal the arn of data.aws_iam_role.own")
	}
}

func TestLintPrintsNoSecret(t *testing.T) {
	for _, c := range recordedCases() {
		for _, format := range []string{"text", "markdown", "json", "sarif"} {
			for _, secret := range c.Secrets {
				if strings.Contains(output(t, nil, "lint", "-v", "--format", format, c.path("src")), secret) {
					t.Errorf("%s as %s holds %q", c.name, format, secret)
				}
			}
		}
	}
}

// However a value is wrapped on its way, the hazard is there exactly when the read is tied to the resource and the value is used.
func TestLintFollowsValuesNotMentions(t *testing.T) {
	keeping := []string{`%s`, `upper(%s)`, `"a-${%s}"`, `[%s, "b"][0]`, `{ a = %s, b = "c" }.a`, `true ? %s : "b"`, `try(%s, "b")`, `coalesce("", %s)`, `lookup({ a = %s }, "a")`}
	dropping := []string{`[%s, "b"][1]`, `{ a = %s, b = "c" }.b`, `false ? %s : "b"`, `tostring(length([%s]))`, `keys({ a = %s })[0]`, `coalesce("b", %s)`}
	ties := map[string]bool{`vars = { a = terraform_data.first.input }`: true, `depends_on = [terraform_data.first]`: true, `vars = { a = local.input }`: false}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		tie := rapid.SampledFrom(slices.Sorted(maps.Keys(ties))).Draw(t, "tie")
		source := "resource \"terraform_data\" \"first\" {\n  input = \"x\"\n}\nlocals {\n  input = terraform_data.first.input\n}\n" +
			"data \"template_file\" \"text\" {\n  template = \"text\"\n  " + tie + "\n}\n"
		value, isUsed := "data.template_file.text.rendered", true
		for n, wrapper := range rapid.SliceOfN(rapid.SampledFrom(slices.Concat(keeping, keeping, dropping)), 0, 5).Draw(t, "wrappers") {
			source += fmt.Sprintf("locals {\n  step%d = %s\n}\n", n, fmt.Sprintf(wrapper, value))
			value, isUsed = fmt.Sprintf("local.step%d", n), isUsed && slices.Contains(keeping, wrapper)
		}
		source += "resource \"null_resource\" \"last\" {\n  triggers = { a = " + value + " }\n}\n"
		check(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(source), 0o644))
		var want []string
		if isUsed && ties[tie] {
			want = []string{"replace null_resource.last(triggers) <- terraform_data.first"}
		}
		wantHazards(t, dir, want)
	})
}
