package verify_test

import (
	"bytes"
	"testing"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/fixtures/toy"
)

// findingsOf returns a model with a judge, the findings and the edits.
// An edit that ends in " | moves" stands for the moved block of each rename. One that ends in " | needless" has each finding
// judged so, and one that ends in " | replanned" has that verdict come from a plan by Terraform.
func findingsOf(c *toy.Case) (*verify.Model, []*rules.Finding, []*verify.Edit) {
	model := modelOf(c)
	history, err := edits.New(model.Ahead.Worlds, "")
	c.Must(err)
	moved := moves.New(model.Ahead, moves.FindRenames(model.Ahead.Worlds, history))
	selector := &rules.Selector{Tracer: trace.New(history, model.Ahead, moved), Moves: moved}
	traced, err := selector.Select(c.T.Context(), func(int, int) {})
	c.Must(err)
	model.Judge = func(ahead *forecast.Forecast) *judge.Judge {
		return judge.New(ahead, moved.Renames, selector.Summaries, rules.Changes(traced), nil)
	}
	findings, tried := rules.Assess(traced, model.Judge(model.Ahead), model.Ahead, func(string) (bool, bool) { return false, false }), editsOf(c, model)
	lines, _ := model.Source.Config.Tree.ReadFile("edits")
	for _, finding := range findings {
		switch move := moved.Renamed(finding.Instance); {
		case move != nil && bytes.Contains(lines, []byte(" | moves")):
			tried[0].Renames = append(tried[0].Renames, move)
		case bytes.Contains(lines, []byte(" | needless")):
			finding.Verdict = report.Needless
		case bytes.Contains(lines, []byte(" | replanned")):
			finding.Verdict, finding.Replanned = report.Needless, report.IsGone
		}
	}
	return model, findings, tried
}

func spellOutcomes(c *toy.Case, result *verify.Trial, findings []*rules.Finding) (all []string) {
	if len(result.Faults) > 0 {
		c.T.Fatal(result.Faults[0].Err)
	}
	for _, finding := range findings {
		outcome, word := result.Outcome(finding), "stays"
		if outcome.Helps() {
			word = map[bool]string{true: "gone", false: "decided"}[outcome.IsGone]
		}
		all = append(all, toy.Words(finding.Instance.Address(), word))
	}
	return all
}

// outcomes spells what a plan of the patched source makes of each finding. Without a judge, it answers as for lint.
func outcomes(hasJudge bool) func(*toy.Case) []string {
	return func(c *toy.Case) []string {
		model, findings, tried := findingsOf(c)
		if !hasJudge {
			model.Judge = nil
		}
		return spellOutcomes(c, model.Verify(c.T.Context(), tried), findings)
	}
}

const (
	boot      = network + `data template_file boot { template = "start"; ` + wait + " }\n"
	program   = network + `data external program { _has = { result = "x" }; ` + wait + " }\n"
	rendered  = "data.template_file.boot.rendered"
	answer    = "data.external.program.result"
	loosened  = unwait + " | gives up terraform_data.network"
	unrelated = `"b" => ("b")`
)

func server(expr string) string {
	return "resource terraform_data server { triggers_replace = " + expr + "; " + wait + " }\n"
}

func TestWhatBecomesOfAFinding(t *testing.T) {
	const renamed = network + `resource aws_s3_bucket «old¦new» { bucket = "logs" }` + "\n"
	const count = `resource terraform_data subnet { count = length(split(",", ` + rendered + `)); ` + wait + " }"
	toy.Table{
		{"its read is made at once", boot + server(rendered) + patched(unwait), "server gone"},
		{"with what only follows it", boot + server(rendered) + `resource terraform_data volume { triggers_replace = terraform_data.server.id }` + patched(unwait), "server gone; volume gone"},
		{"its read still waits", boot + server(rendered) + patched(unrelated), "server stays"},
		{"a real one stays", boot + server(`[`+rendered+`, «1¦2»]`) + patched(unwait), "server stays"},
		{"the next plan decides an unknown one", program + server(answer) + patched(loosened), "server decided"},
		{"and one that only Terraform has shown to be needless", program + server(answer) + patched(loosened, unrelated+" | replanned"), "server decided"},
		{"not one whose verdict the patch would make less sure", program + server(answer) + patched(loosened, unrelated+" | needless"), "server stays"},
		{"nor one that the patch makes real", program + server(answer+"; input = "+answer) + patched(loosened, answer+` => "y"`), "server stays"},
		{"not while its read waits", program + server(answer) + patched(unrelated), "server stays"},
		{"nor while another does", program + `data external other { _has = { result = "x" }; depends_on = [terraform_data.role] }
			resource terraform_data role { input = «1¦2» }` + "\n" + server(`[`+answer+`, data.external.other.result]`) + patched(loosened), "server stays"},
		{"nor where more than a read sets it off", program + `resource aws_instance web { ami = "«a¦c»"; _has = { private_ip = "1" } }` + "\n" +
			server(`[`+answer+`, aws_instance.web.private_ip]`) + patched(loosened), "web stays; server stays"},
		{"a rename ends with its moved block, and so does what takes its id", renamed + server("aws_s3_bucket.«old¦new».id") + patched(unrelated+" | moves"), "old gone; server gone"},
		{"and not without", renamed + server("aws_s3_bucket.«old¦new».id") + patched(unrelated), "old stays; server stays"},
		{"a count can be planned once its read is made", boot + count + patched(unwait), "subnet gone"},
		{"and not before", boot + count + patched(unrelated), "subnet stays"},
	}.Check(t, outcomes(true))
}

func TestWithoutValuesAFindingEndsWhenItsReadsAreMade(t *testing.T) {
	toy.Table{
		{"they are", program + server(answer) + patched(loosened), "server gone"},
		{"they are taken out", program + server(answer) + patched("external program => external other", answer+` => "x"`), "server gone"},
		{"they are not", program + server(answer) + patched(unrelated), "server stays"},
		{"it has none", network + server(`«1¦2»`) + patched(unrelated), "server stays"},
	}.Check(t, outcomes(false))
}
