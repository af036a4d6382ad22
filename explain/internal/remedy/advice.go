package remedy

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

var errNoKnownEdit = refuse(report.NoKnownEdit, "")

func (o *option) advice() report.Advice {
	code, _, _ := strings.Cut(string(o.do.Kind), ".")
	return report.Advice{Code: code, Do: o.do, Cost: o.cost, Snippet: o.snippet}
}

// stands is true for advice that no trial has shown to be unsafe or useless.
func (g *goal) stands(o *option) bool {
	if o.do.Kind == "" || slices.Contains(g.useless, o) {
		return false
	}
	return o.candidate == nil || o.candidate.fault == nil || errors.Is(o.candidate.fault, errTooManyFaults)
}

// bestFor returns the option to advise for a problem that the patch does not solve. It may be nil.
func (g *goal) bestFor(p *problem) *option {
	// A trade that was tried and ends nothing is not worth making.
	at := slices.IndexFunc(p.options, func(o *option) bool { return g.stands(o) && (o.trade == nil || o.candidate == nil) })
	if at < 0 {
		return nil
	}
	return p.options[at]
}

// advice puts what the patch does first, and then the best option for each problem that it leaves.
func (g *goal) advice() (advice []report.Advice) {
	taken := slices.Concat(g.settled, g.traded)
	options := slices.Concat(g.betterThanTrade(), taken)
	for _, p := range g.problemsToAdviseOn(len(taken) > 0) {
		best := g.bestFor(p)
		switch {
		case best == nil || slices.ContainsFunc(p.options, func(o *option) bool { return slices.Contains(taken, o) }):
		case !best.isAlone:
			options = append(options, best)
		case len(taken) == 0:
			return []report.Advice{best.advice()}
		}
	}
	var advised []*option
	for _, o := range options {
		isWanted := slices.Contains(taken, o) || len(advised) < maxAdvised
		if isWanted && !slices.ContainsFunc(advised, o.advisesTheSameAs) {
			advised, advice = append(advised, o), append(advice, o.advice())
		}
	}
	return advice
}

// betterThanTrade returns the advice that keeps the order, where tfexplain itself can only write the edit that does not.
func (g *goal) betterThanTrade() (options []*option) {
	for _, p := range g.near {
		at := slices.IndexFunc(p.options, func(o *option) bool { return o.trade != nil || o.edit == nil && g.stands(o) })
		if len(g.traded) > 0 && at >= 0 && p.options[at].trade == nil {
			options = append(options, p.options[at])
		}
	}
	return options[:min(len(options), 1)]
}

func (g *goal) problemsToAdviseOn(isSolved bool) []*problem {
	waits := g.near
	if isSolved {
		return g.own
	} else if len(waits) == 0 {
		waits = g.far
	}
	if at := slices.IndexFunc(waits, func(p *problem) bool { best := g.bestFor(p); return best != nil && best.keepsWait }); at >= 0 {
		waits = waits[at : at+1]
	}
	return slices.Concat(g.own[:1], waits, g.own[1:])
}

func (o *option) advisesTheSameAs(other *option) bool {
	return o.do.Kind == other.do.Kind && o.do.Location == other.do.Location && reflect.DeepEqual(o.advice(), other.advice())
}

// status says whether the patch of a trial ends the finding, and if not, why not.
func (g *goal) status(t *trial) report.PatchStatus {
	switch {
	case g.isEnded(t):
		return report.PatchStatus{Available: true}
	case g.isDecided(t):
		return report.PatchStatus{Declined: &report.Statement{Kind: report.NextPlanDecides, Names: blocksOf(g.nearReads)}}
	case len(g.traded) > 0:
		return report.PatchStatus{Declined: &report.Statement{Kind: report.OnlyByLoosening, Other: t.fixer.effort.command() + " --loosen-order"}}
	}
	return report.PatchStatus{Declined: g.whyNot()}
}

func blocksOf(reads []*trace.Step) (blocks []string) {
	for _, step := range reads {
		blocks = append(blocks, step.Read.Block())
	}
	return patch.Distinct(blocks)
}

// whyNot is nil for a finding that no one would expect a patch for.
func (g *goal) whyNot() *report.Statement {
	for _, p := range slices.Concat(g.own, g.near, g.far) {
		if refusal, ok := errors.AsType[*patch.Refusal](p.obstacle()); ok {
			return &refusal.Statement
		}
	}
	if g.shortfall != nil || !g.finding.Verdict.IsAvoidable() && len(g.near) == 0 {
		return g.shortfall
	}
	return &report.Statement{Kind: report.NoKnownEdit}
}

// obstacle says why a problem's best safe edit is not made. It is nil if some safe edit is still in the running.
func (p *problem) obstacle() (first error) {
	for _, o := range p.options {
		if o.trade == nil && o.candidate != nil && o.candidate.fault == nil {
			return nil
		}
		if err := o.whyNot(); !errors.Is(err, errNoKnownEdit) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// summarize says what a trial's patch does, and what order it gives up, or the looser one would.
func summarize(final, loose *trial) (summary report.PatchSummary) {
	for _, c := range final.candidates {
		summary.Summaries = append(summary.Summaries, c.options[0].do)
		summary.LoosensOrder = summary.LoosensOrder || c.loosensOrder()
		summary.OtherCallers = append(summary.OtherCallers, final.fixer.otherCallersOf(c.change)...)
	}
	slices.Sort(summary.OtherCallers)
	summary.OtherCallers = slices.Compact(summary.OtherCallers)
	if loose != nil {
		for _, c := range loose.candidates {
			if c.loosensOrder() {
				summary.Trades = append(summary.Trades, report.Trade{Location: c.options[0].do.Location, Losses: loose.terms[c].losses})
			}
		}
	}
	return summary
}
