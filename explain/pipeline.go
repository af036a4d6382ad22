package explain

import (
	"cmp"
	"context"
	"slices"

	"tfexplain/explain/accept"
	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/remedy/callers"
	"tfexplain/explain/internal/remedy/offers"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/replan"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stages"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// analysis is what the stages of the engine have worked out for one plan. Each takes from those above it, and changes nothing of theirs.
type analysis struct {
	evidence Evidence
	options  Options
	accepted *accept.List

	*world.Worlds
	history  *edits.Finder
	ahead    *forecast.Forecast
	moves    *moves.Moves
	selector *rules.Selector
	traced   []*rules.Traced
	copies   *replan.Copies
	findings []*rules.Finding
	remedies *remedy.Result
	stages   *stages.Result
	// replanWarning says why the first copy could not be planned. The next is likely to fail for the same reason.
	replanWarning *report.Statement
}

func analyse(ctx context.Context, evidence Evidence, cfg *config.Config, options Options, request remedy.Request) (*analysis, error) {
	a, err := prepare(evidence, cfg, options)
	if err != nil {
		return nil, err
	}
	if a.traced, err = a.selector.Select(ctx, a.options.Progress); err != nil {
		return nil, err
	}
	answers, err := a.askTerraform(ctx)
	if err != nil {
		return nil, err
	}
	a.findings = rules.Assess(a.traced, a.judgeWith(a.ahead, answers), a.ahead, a.accepted.HoldsData)
	if a.remedies, err = a.findRemedies(ctx, request); err != nil {
		return nil, err
	}
	a.stages, err = stages.Find(ctx, a.ahead, a.findings)
	return a, err
}

// prepare sets up the stages that come before any change is picked.
func prepare(evidence Evidence, cfg *config.Config, options Options) (a *analysis, err error) {
	if options.Progress == nil {
		options.Progress = func(int, int) {}
	}
	a = &analysis{evidence: evidence, options: options, Worlds: world.New(evidence.Plan, cfg)}
	if a.accepted, err = evidence.acceptFiles(cfg.Tree); err != nil {
		return nil, err
	}
	if a.history, err = edits.New(a.Worlds, evidence.Base); err != nil {
		return nil, err
	}
	renames := moves.FindRenames(a.Worlds, a.history)
	a.ahead = forecast.AtApply(a.Worlds, renames.Proved())
	a.moves = moves.New(a.ahead, renames)
	a.selector = &rules.Selector{Tracer: trace.New(a.history, a.ahead, a.moves), Moves: a.moves}
	return a, nil
}

// askTerraform returns no answers without a planner, or without what that needs.
func (a *analysis) askTerraform(ctx context.Context) (answers judge.Answers, err error) {
	a.copies = &replan.Copies{Forecast: a.ahead, Planner: a.evidence.Planner}
	if a.copies.Planner == nil || len(a.traced) == 0 {
		return nil, nil
	}
	if a.replanWarning = a.copies.WhyNot(); a.replanWarning != nil {
		a.copies.Planner = nil
		return nil, nil
	}
	answers, a.replanWarning, err = a.copies.Ask(ctx, a.moves, a.traced)
	return answers, err
}

func (a *analysis) replanHints() []report.Statement {
	mayBeDecided := func(finding *rules.Finding) bool {
		return finding.List == rules.Findings && finding.Verdict == report.Unknown && a.copies.MayDecide(finding.Traced)
	}
	if a.evidence.Planner != nil || !slices.ContainsFunc(a.findings, mayBeDecided) {
		return nil
	}
	return []report.Statement{{Kind: report.ReplanMayDecide}}
}

// findRemedies has Terraform confirm a patch that is asked for. Advice rests on the model alone.
func (a *analysis) findRemedies(ctx context.Context, request remedy.Request) (*remedy.Result, error) {
	if !request.ForPatch {
		request.Command = "tfexplain fix"
	}
	offerer := a.newOfferer(request)
	model := &verify.Model{Ahead: a.ahead, Source: offerer.Source, Text: offerer.Text, Judge: a.judgeBy}
	if a.copies.Planner == nil || !request.ForPatch {
		return remedy.Find(ctx, a.findings, offerer, request, model)
	}
	terraform := &verify.Terraform{Model: model, Copies: a.copies}
	result, err := remedy.Find(ctx, a.findings, offerer, request, model, terraform)
	a.replanWarning = cmp.Or(a.replanWarning, terraform.Warning)
	return result, cmp.Or(terraform.Err, err)
}

// judgeBy returns the judge for a forecast: that of this plan's apply, or that of a patched plan.
func (a *analysis) judgeBy(ahead *forecast.Forecast) *judge.Judge { return a.judgeWith(ahead, nil) }

func (a *analysis) judgeWith(ahead *forecast.Forecast, answers judge.Answers) *judge.Judge {
	return judge.New(ahead, a.moves.Renames, a.selector.Summaries, rules.Changes(a.traced), answers)
}

func (a *analysis) newOfferer(request remedy.Request) *offers.Offerer {
	others := &callers.Callers{Repositories: cmp.Or(a.options.Repositories, &Repositories{}), Config: a.Config}
	return &offers.Offerer{
		Forecast: a.ahead, Moves: a.moves, Source: anyinput.New(a.Worlds, false), Text: patch.NewSource(a.Config),
		Callers: others, ShowsKeys: request.ForPatch,
	}
}
