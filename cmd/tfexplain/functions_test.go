package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
)

// TestFunctionsAgreeWithTerraform deploys each answer of `terraform console`, and expects to reproduce it.
func TestFunctionsAgreeWithTerraform(t *testing.T) {
	var answers map[string]string
	if err := json.Unmarshal(must(os.ReadFile(fixtures.Path("console", "answers.json"))), &answers); err != nil {
		t.Fatal(err)
	}
	stack, questions := synth.NewStack(), map[string]string{}
	for n, question := range slices.Sorted(maps.Keys(answers)) {
		name := fmt.Sprint("q", n)
		questions["aws_instance."+name] = question
		stack.ServerWith(name, stack.Local(name, fmt.Sprintf(`join("", [%s, %s])`, synth.Seed, question)), synth.Script+answers[question])
	}
	files := must(txtar.ParseFile(fixtures.Path("console", "scenario.txt"))).Files
	plan := enter(t, stack)
	for _, file := range files {
		write(t, file.Name, file.Data)
	}
	found := findingsOf(t, plan)
	if len(found) != len(answers) {
		t.Fatalf("%d findings for %d answers", len(found), len(answers))
	}
	for _, f := range found {
		if question := questions[f.Address]; f.Verdict != "needless" {
			t.Errorf("%s\nTerraform gives %s\n%s: %s", question, answers[question], f.Verdict, f.Evidence)
		}
	}
}

func TestAMissingFunctionGivesUnknown(t *testing.T) {
	for _, expr := range []string{`rsadecrypt(%s, "key")`, `provider::aws::arn_parse(%s)`, `try(pathexpand(%s), "fallback")`} {
		stack := synth.NewStack()
		stack.Server("app", stack.Local("script", fmt.Sprintf(expr, synth.Seed)))
		got := findingsOf(t, enter(t, stack))[0]
		if got.Verdict != "unknown" || got.Roots[0].Address != "aws_sns_topic.alerts" {
			t.Errorf("%s: %+v", expr, got)
		}
		wantIn(t, got.Evidence, "lacks the function")
	}
}
