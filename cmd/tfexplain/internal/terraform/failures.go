package terraform

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain"
	"tfexplain/explain/report"
)

// reasons put Terraform's errors in other words. Their own text is never passed on: a provider or a program may quote any secret.
var reasons = []struct {
	pattern *regexp.Regexp
	words   string
}{
	{regexp.MustCompile(`No value for required variable`), "the saved plan holds no value for it. Set it in a TF_VAR_ variable"},
	{regexp.MustCompile(`(?i)(terraform|tofu) (init|get)|Required plugins|Failed to load plugin|Inconsistent dependency lock`), "it needs the initialised folder that made the plan, with its providers and modules"},
	{regexp.MustCompile(`(?i)credential|unauthori[sz]ed|unauthenticated|forbidden|access ?denied|expired ?token|AuthFailure|az login`), "it needs the credentials that made the plan"},
}

func reasonFor(text string) string {
	for _, reason := range reasons {
		if reason.pattern.MatchString(text) {
			return reason.words
		}
	}
	return "Terraform gives an error, whose text may hold secrets and is not shown"
}

// failuresIn reads what a failed `plan -json` has printed.
func failuresIn(printed []byte) (failures []explain.Failure) {
	for line := range bytes.Lines(printed) {
		var message struct {
			Diagnostic tfjson.Diagnostic `json:"diagnostic"`
		}
		if json.Unmarshal(line, &message) != nil || message.Diagnostic.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		said := message.Diagnostic
		failure := explain.Failure{Reason: reasonFor(said.Summary + "\n" + said.Detail), Address: said.Address}
		if said.Range != nil {
			failure.Location = report.Location{File: said.Range.Filename, Line: said.Range.Start.Line}
		}
		failures = append(failures, failure)
	}
	if len(failures) == 0 {
		return []explain.Failure{{Reason: reasonFor(string(printed))}}
	}
	return failures
}
