package remedy

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/offers"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
)

// advisor words what a search has found.
type advisor struct {
	*search
	// loose is nil where no trade helps.
	safe, loose *solution
	// trades holds the advice of each trade, with the terms that its trial has shown.
	trades map[*candidate]report.Advice
}

func newAdvisor(s *search, safe, loose *solution) *advisor {
	a := &advisor{search: s, safe: safe, loose: loose, trades: map[*candidate]report.Advice{}}
	if loose == nil {
		return a
	}
	terms := map[*candidate]*offers.Terms{}
	for _, c := range loose.candidates {
		terms[c] = &offers.Terms{Losses: loose.trial.Losses[&c.Edit], Command: s.request.Command}
	}
	for _, g := range s.goals {
		if g.finding.List == rules.UnknownUpdates {
			continue
		}
		var made []*candidate
		for _, offer := range a.traded(g) {
			made = append(made, s.tried[offer].candidate)
		}
		for _, c := range patch.Distinct(made) {
			if loose.outcome(g).IsGone {
				terms[c].Ended++
			} else {
				terms[c].Decided++
			}
		}
	}
	for c, agreed := range terms {
		if c.offer.IsTrade() {
			a.trades[c] = c.offer.WithTerms(*agreed)
		}
	}
	return a
}

// traded returns the offers of the looser patch for a goal that only it helps.
func (a *advisor) traded(g *goal) []*offers.Offer {
	if a.loose == nil || a.safe.outcome(g).Helps() {
		return nil
	}
	return a.loose.progress[g].chosen
}

func (a *advisor) adviceOf(offer *offers.Offer) report.Advice {
	if tried := a.tried[offer]; tried != nil && a.trades[tried.candidate].Code != "" {
		return a.trades[tried.candidate]
	}
	return offer.Advice()
}

// advise puts what the patch does first, and then the best advice for each problem that it leaves.
func (a *advisor) advise(g *goal) (advice []report.Advice) {
	taken, problems := slices.Concat(a.safe.progress[g].chosen, a.traded(g)), g.own
	if len(taken) == 0 {
		problems = slices.Concat(g.own[:1], a.waitsToAdviseOn(g), g.own[1:])
	}
	advised := slices.Clone(taken)
	for _, problem := range problems {
		best := a.bestFor(g, problem)
		switch {
		case best == nil || slices.ContainsFunc(problem.Offers, func(offer *offers.Offer) bool { return slices.Contains(taken, offer) }):
		case !best.IsAlone:
			advised = append(advised, best)
		case len(taken) == 0:
			return []report.Advice{a.offerer.InOwnFiles(best.Advice(), g.finding)}
		}
	}
	for n, offer := range advised {
		one := a.offerer.InOwnFiles(a.adviceOf(offer), g.finding)
		isRepeat := slices.ContainsFunc(advice, func(other report.Advice) bool {
			return other.Do.Location == one.Do.Location && reflect.DeepEqual(other, one)
		})
		if !isRepeat && (n < len(taken) || len(advice) < maxAdvised) {
			advice = append(advice, one)
		}
	}
	return advice
}

// waitsToAdviseOn returns only a wait that must stay, if there is one, since it is then no use to free the other reads.
func (a *advisor) waitsToAdviseOn(g *goal) []*offers.Problem {
	waits := g.near
	if len(waits) == 0 {
		waits = g.far
	}
	waits = slices.DeleteFunc(slices.Clone(waits), func(problem *offers.Problem) bool { return problem.IsDormant })
	for _, problem := range waits {
		if best := a.bestFor(g, problem); best != nil && best.KeepsWait {
			return []*offers.Problem{problem}
		}
	}
	return waits
}

// bestFor returns the first advice for a problem that no trial has shown to be unsafe or useless, and that no trade goes against. It may be nil.
func (a *advisor) bestFor(g *goal, problem *offers.Problem) *offers.Offer {
	for _, offer := range problem.Offers {
		tried := a.tried[offer]
		isOnTrial := tried != nil && tried.candidate != nil
		switch {
		case offer.IsTrade() && isOnTrial && a.trades[tried.candidate].Code != "":
			return offer
		case !offer.HasAdvice() || slices.Contains(a.safe.progress[g].useless, offer):
		case !isOnTrial || !offer.IsTrade() && (tried.fault == nil || errors.Is(tried.fault, errTooManyFaults)):
			return offer
		}
	}
	return nil
}

// status says whether a solution's patch ends the finding, and if not, why not.
func (a *advisor) status(g *goal, final *solution) report.PatchStatus {
	switch outcome := final.outcome(g); {
	case outcome.IsGone:
		return report.PatchStatus{Available: true}
	case outcome.IsDecided:
		decides := &report.Statement{Kind: report.NextPlanDecides}
		for _, step := range g.finding.NearReads {
			decides.Names = patch.Distinct(append(decides.Names, step.Read.Block()))
		}
		return report.PatchStatus{Declined: decides}
	case len(a.traded(g)) > 0:
		return report.PatchStatus{Declined: &report.Statement{Kind: report.OnlyByLoosening, Other: strings.TrimSpace(a.request.Command + " --loosen-order")}}
	}
	for _, problem := range slices.Concat(g.own, g.near, g.far) {
		if refusal, ok := errors.AsType[*patch.Refusal](a.obstacle(problem)); ok && !problem.IsDormant {
			return report.PatchStatus{Declined: &refusal.Statement}
		}
	}
	// Nobody expects a patch for a change that is meant.
	if shortfall := final.progress[g].shortfall; shortfall != nil || !g.finding.Verdict.IsAvoidable() && len(g.near) == 0 {
		return report.PatchStatus{Declined: shortfall}
	}
	return report.PatchStatus{Declined: &report.Statement{Kind: report.NoKnownEdit}}
}

// obstacle says why a problem's best safe edit is not made. It is nil if some safe edit is still in the running.
func (a *advisor) obstacle(problem *offers.Problem) (first error) {
	for _, offer := range problem.Offers {
		err := offer.Declined
		if offer.HasEdit() {
			err = a.whyNot(offer)
		}
		if offer.HasEdit() && !offer.IsTrade() && err == nil {
			return nil
		}
		if !errors.Is(err, offers.ErrNoKnownEdit) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// summarize says what a solution's patch does, and what order it gives up, or the looser one would.
func (a *advisor) summarize(final *solution) (summary report.PatchSummary) {
	for _, c := range final.candidates {
		summary.Summaries = append(summary.Summaries, a.adviceOf(c.offer).Do)
		summary.LoosensOrder = summary.LoosensOrder || c.offer.IsTrade()
		summary.OtherCallers = append(summary.OtherCallers, a.offerer.Callers.Of(c.Files())...)
	}
	summary.OtherCallers = slices.Compact(slices.Sorted(slices.Values(summary.OtherCallers)))
	if a.loose != nil {
		for _, c := range a.loose.candidates {
			if c.offer.IsTrade() {
				summary.Trades = append(summary.Trades, report.Trade{Location: a.trades[c].Do.Location, Losses: offers.GroupLosses(a.loose.trial.Losses[&c.Edit])})
			}
		}
	}
	return summary
}
