package judge_test

import (
	"testing"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/fixtures/toy"
)

// answered spells the verdict on the first change, and its grounds, once a new plan has given an answer.
func answered(t *testing.T, source string, answer judge.Answer) string {
	c := toy.Plan(t, deferred+source)
	worlds := world.New(c.Plan, c.Config())
	history, err := edits.New(worlds, "")
	c.Must(err)
	renames := moves.FindRenames(worlds, history)
	ahead := forecast.AtApply(worlds, renames.Proved())
	moved := moves.New(ahead, renames)
	selector := &rules.Selector{Tracer: trace.New(history, ahead, moved), Moves: moved}
	traced, err := selector.Select(t.Context(), func(int, int) {})
	c.Must(err)
	changes := rules.Changes(traced)
	judgement := judge.New(ahead, renames, selector.Summaries, changes, judge.Answers{changes[0]: answer}).Of(changes[0])
	return toy.Words(string(judgement.Verdict), string(judgement.Grounds.Kind), judgement.Follows)
}

func TestANewPlanOverrulesThePredictionAsFarAsItIsEvidence(t *testing.T) {
	server := func(value string) string {
		return "resource terraform_data server { triggers_replace = " + value + " }"
	}
	var (
		needless = server("data.template_file.boot.rendered")
		likely   = server("data.aws_region.here.name")
		unknown  = server("data.external.program.result")
		edited   = server(`"«a¦b»"`)
		renamed  = `resource aws_iam_role «old¦new» { name = "app"; path = data.external.program.result }`

		read, doubt = []string{"data.external.program"}, &report.Statement{Kind: report.NotReadEarly}
		gone        = judge.Answer{Outcome: report.IsGone, Reads: read, Follows: "upstream"}
	)
	stays := func(relation forecast.Relation, anew []string) judge.Answer {
		return judge.Answer{Outcome: report.Stays, Anew: anew, Comparison: forecast.Comparison{Relation: relation, Grounds: &report.Statement{Kind: report.ComesOutSame}}}
	}
	for name, c := range map[string]struct {
		source  string
		answer  judge.Answer
		verdict report.Verdict
		grounds report.Kind
		follows string
	}{
		"what was unknown is gone":             {unknown, gone, report.LikelyNeedless, report.GoneFromNewPlan, "upstream"},
		"without any read":                     {unknown, judge.Answer{Outcome: report.IsGone}, report.LikelyNeedless, report.GoneFromNewPlan, ""},
		"a proof stays one":                    {needless, gone, report.Needless, report.ComesOutSame, ""},
		"a likely one keeps what it follows":   {likely, gone, report.LikelyNeedless, report.GoneFromNewPlan, ""},
		"a real one is contradicted":           {edited, gone, report.LikelyNeedless, report.ContradictsModel, "upstream"},
		"a rename that needs no read":          {renamed, judge.Answer{Outcome: report.IsGone}, report.Needless, report.GoneFromNewPlan, ""},
		"one that needs a read":                {renamed, gone, report.LikelyNeedless, report.GoneFromNewPlan, ""},
		"what was unknown differs":             {unknown, stays(forecast.Different, read), report.Real, report.StaysInNewPlan, ""},
		"also with the same answers":           {unknown, stays(forecast.Different, nil), report.Real, report.StaysInNewPlan, ""},
		"today's equal values prove nothing":   {unknown, stays(forecast.Same, nil), report.LikelyNeedless, report.ComesOutSame, ""},
		"a needless one is contradicted":       {needless, stays(forecast.Different, read), report.Real, report.ContradictsModel, ""},
		"a real one keeps its grounds":         {edited, stays(forecast.Different, nil), report.Real, report.KnownToDiffer, ""},
		"unless a lookup answers anew":         {edited, stays(forecast.Different, read), report.Real, report.StaysInNewPlan, ""},
		"and is not made unknown":              {edited, stays(forecast.Undecided, read), report.Real, report.KnownToDiffer, ""},
		"a doubt says why it is still unknown": {unknown, judge.Answer{Outcome: report.IsGone, Doubt: doubt, Anew: read}, report.Unknown, report.NotReadEarly, ""},
		"it leaves a prediction alone":         {needless, judge.Answer{Outcome: report.Stays, Doubt: doubt}, report.Needless, report.ComesOutSame, ""},
		"not one whose lookup answers anew":    {likely, judge.Answer{Outcome: report.Stays, Doubt: doubt, Anew: read}, report.Unknown, report.ContradictsModel, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := answered(t, c.source, c.answer), toy.Words(string(c.verdict), string(c.grounds), c.follows); got != want {
				t.Errorf("\n got: %s\nwant: %s", got, want)
			}
		})
	}
}
