package explain

import (
	"cmp"
	"context"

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
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stages"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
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
	findings []*rules.Finding
	remedies *remedy.Result
	stages   *stages.Result
}

func analyse(ctx context.Context, evidence Evidence, cfg *config.Config, options Options, request remedy.Request) (*analysis, error) {
	a, err := prepare(evidence, cfg, options)
	if err != nil {
		return nil, err
	}
	if a.traced, err = a.selector.Select(ctx, a.options.Progress); err != nil {
		return nil, err
	}
	a.findings = rules.Assess(a.traced, a.judgeBy(a.ahead), a.ahead, a.accepted.HoldsData)
	if !request.ForPatch {
		request.Command = "tfexplain fix"
	}
	offerer := a.newOfferer(request)
	model := &verify.Model{Ahead: a.ahead, Source: offerer.Source, Text: offerer.Text, Judge: a.judgeBy}
	if a.remedies, err = remedy.Find(ctx, a.findings, offerer, request, model); err != nil {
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

// judgeBy returns the judge for a forecast: that of this plan's apply, or that of a patched plan.
func (a *analysis) judgeBy(ahead *forecast.Forecast) *judge.Judge {
	return judge.New(ahead, a.moves.Renames, a.selector.Summaries, rules.Changes(a.traced))
}

func (a *analysis) newOfferer(request remedy.Request) *offers.Offerer {
	others := &callers.Callers{Repositories: cmp.Or(a.options.Repositories, &Repositories{}), Config: a.Config}
	return &offers.Offerer{
		Forecast: a.ahead, Moves: a.moves, Source: anyinput.New(a.Worlds, others.MayHaveOthers), Text: patch.NewSource(a.Config),
		Callers: others, ShowsKeys: request.ForPatch,
	}
}
