package remedy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/offers"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
)

// search holds what has been learnt of each offer's edit.
type search struct {
	offerer  *offers.Offerer
	verifier verify.Verifier
	request  Request
	goals    []*goal

	tried map[*offers.Offer]*attempt
	// candidates are by the text of their edits, so that offers which make the same edit share one.
	candidates map[string]*candidate
	splits     int
}

// attempt is an offer's edit, or why it has none.
type attempt struct {
	*candidate
	declined error
}

// candidate is an edit on trial.
type candidate struct {
	verify.Edit
	offer *offers.Offer
	// fault is what a trial has shown it to break.
	fault error
}

func editsOf(candidates []*candidate) (edits []*verify.Edit) {
	for _, c := range candidates {
		edits = append(edits, &c.Edit)
	}
	return edits
}

// solution is a set of edits without faults, of which each helps some goal.
type solution struct {
	candidates []*candidate
	trial      *verify.Trial
	progress   map[*goal]*progress
}

// progress is how far the search for one goal has come.
type progress struct {
	// chosen are the offers that it asks for now. There are none once it has given up.
	chosen []*offers.Offer
	// useless are the offers for its own problems that were tried, and did not end it.
	useless []*offers.Offer
	// isWide is true once freeing the near reads alone has proved too little.
	isWide, hasGivenUp bool
	// shortfall says why edits that were safe did not end it.
	shortfall *report.Statement
}

func (s *solution) outcome(g *goal) verify.Outcome {
	if len(s.candidates) == 0 {
		return verify.Outcome{}
	}
	return s.trial.Outcome(g.finding)
}

// solve tries the best edit for every problem at once, and then the next best where that was at fault or did not help.
// So the number of trials depends on how many offers a problem has, and not on how many problems there are.
// The waits at the loosened places may be given up.
func (s *search) solve(ctx context.Context, loosened map[string]bool) *solution {
	found := &solution{progress: map[*goal]*progress{}}
	for _, g := range s.goals {
		found.progress[g] = &progress{}
	}
	for ctx.Err() == nil {
		var wanted []*candidate
		for _, g := range s.goals {
			for _, offer := range s.choose(g, found.progress[g], loosened) {
				wanted = append(wanted, s.tried[offer].candidate)
			}
		}
		if wanted = patch.Distinct(wanted); !slices.Equal(wanted, found.candidates) {
			found.candidates, found.trial = s.sift(ctx, nil, nil, wanted)
		}
		if len(found.candidates) == len(wanted) && !s.advanceUnhelped(found) {
			break
		}
	}
	return found
}

// choose picks the best edit that is left for each of a goal's problems.
func (s *search) choose(g *goal, p *progress, loosened map[string]bool) []*offers.Offer {
	p.chosen = nil
	problems := slices.Concat(g.own, g.near)
	if p.isWide {
		problems = append(problems, g.far...)
	}
	isNeeded := false
	for _, problem := range problems {
		offer := s.nextEdit(problem, func(offer *offers.Offer) bool { return offer.IsTrade() && loosened[problem.Place] })
		offer = cmp.Or(offer, s.nextEdit(problem, func(offer *offers.Offer) bool { return !offer.IsTrade() && !slices.Contains(p.useless, offer) }))
		if offer != nil {
			p.chosen, isNeeded = append(p.chosen, offer), isNeeded || !problem.IsDormant
		}
	}
	if p.hasGivenUp || !isNeeded {
		p.chosen = nil
	}
	return p.chosen
}

// nextEdit returns the best offer whose edit is still in the running, and that passes a filter. It may be nil.
func (s *search) nextEdit(problem *offers.Problem, accepts func(*offers.Offer) bool) *offers.Offer {
	for _, offer := range problem.Offers {
		if offer.HasEdit() && accepts(offer) && s.whyNot(offer) == nil {
			return offer
		}
	}
	return nil
}

// whyNot says why an offer gives no patch. It makes the edit the first time that it is asked.
func (s *search) whyNot(offer *offers.Offer) error {
	if s.tried[offer] == nil {
		edit, err := s.offerer.EditOf(offer)
		s.tried[offer] = &attempt{declined: err}
		if err == nil {
			// A trade may make the same edit as a safe offer, and is tried on other terms.
			key := fmt.Sprint(offer.IsTrade(), edit.Key())
			if s.candidates[key] == nil {
				s.candidates[key] = &candidate{Edit: *edit, offer: offer}
			} else {
				// One moved block may serve many findings.
				s.candidates[key].Renames = append(s.candidates[key].Renames, edit.Renames...)
			}
			s.tried[offer].candidate = s.candidates[key]
		}
	}
	if tried := s.tried[offer]; tried.candidate != nil {
		return tried.fault
	}
	return s.tried[offer].declined
}

// errTooManyFaults says nothing against an edit, so its advice stands.
var errTooManyFaults = patch.RefuseFor(report.TooManyFaults, "")

// sift adds to some sound edits those of a batch that do no harm, and gives each of the others its fault.
func (s *search) sift(ctx context.Context, sound []*candidate, last *verify.Trial, batch []*candidate) ([]*candidate, *verify.Trial) {
	if len(batch) == 0 {
		return sound, last
	}
	trial := s.verifier.Verify(ctx, editsOf(slices.Concat(sound, batch)))
	if len(trial.Faults) == 0 {
		return slices.Concat(sound, batch), trial
	}
	inBatch := map[*verify.Edit]*candidate{}
	for _, c := range batch {
		inBatch[&c.Edit] = c
	}
	for _, fault := range trial.Faults {
		suspects := slices.DeleteFunc(patch.Distinct(fault.Suspects), func(edit *verify.Edit) bool { return inBatch[edit] == nil })
		if len(batch) == 1 {
			batch[0].fault = cmp.Or(batch[0].fault, fault.Err)
		} else if len(suspects) == 1 {
			inBatch[suspects[0]].fault = cmp.Or(inBatch[suspects[0]].fault, fault.Err)
		}
	}
	if left := slices.DeleteFunc(slices.Clone(batch), func(c *candidate) bool { return c.fault != nil }); len(left) < len(batch) {
		return s.sift(ctx, sound, last, left)
	}
	// No fault points to one edit, so each half is tried in turn.
	if s.splits++; s.splits > s.maxSplits() {
		for _, c := range batch {
			c.fault = errTooManyFaults
		}
		return sound, last
	}
	sound, last = s.sift(ctx, sound, last, batch[:len(batch)/2])
	return s.sift(ctx, sound, last, batch[len(batch)/2:])
}

// maxSplits bounds how often the search halves a set of edits to find which is at fault. Most faults need no split.
func (s *search) maxSplits() int {
	if s.request.ForPatch {
		return 1024
	}
	return 48
}

// advanceUnhelped moves each goal on from a choice that was safe, and did not help. It is false when none has anything else to try.
func (s *search) advanceUnhelped(found *solution) (hasAdvanced bool) {
	for _, g := range s.goals {
		p := found.progress[g]
		if p.hasGivenUp || len(p.chosen) == 0 && (p.isWide || len(g.far) == 0) || found.outcome(g).Helps() {
			continue
		}
		if len(p.chosen) > 0 {
			p.shortfall = &report.Statement{Kind: report.StillChanges, Because: withoutPatchedLines(found.outcome(g).Grounds)}
		}
		own := slices.IndexFunc(p.chosen, func(offer *offers.Offer) bool {
			return slices.ContainsFunc(g.own, func(problem *offers.Problem) bool { return slices.Contains(problem.Offers, offer) })
		})
		switch hasAdvanced = true; {
		case own >= 0:
			p.useless = append(p.useless, p.chosen[own])
		case !p.isWide && len(g.far) > 0:
			p.isWide = true
		default:
			p.hasGivenUp = true
		}
	}
	return hasAdvanced
}

// withoutPatchedLines drops grounds that name a line, since a line of the patched text is not the user's.
func withoutPatchedLines(grounds *report.Statement) *report.Statement {
	for part := grounds; part != nil; part = part.Because {
		if part.Location.IsKnown() {
			return nil
		}
	}
	return grounds
}

// solveWithTrades searches again, and gives up the waits for which no safe edit is left. It returns nil if that helps no goal.
func (s *search) solveWithTrades(ctx context.Context, safe *solution) *solution {
	loosened := map[string]bool{}
	for _, g := range s.goals {
		// A needless update in place does no harm, so it gains from a trade and never asks for one.
		if g.finding.List == rules.UnknownUpdates || len(g.near) == 0 || safe.outcome(g).Helps() {
			continue
		}
		for _, problem := range g.near {
			isSafe := func(offer *offers.Offer) bool { return !offer.IsTrade() }
			if !problem.IsDormant && s.nextEdit(problem, isSafe) == nil && s.nextEdit(problem, (*offers.Offer).IsTrade) != nil {
				loosened[problem.Place] = true
			}
		}
	}
	if len(loosened) == 0 {
		return nil
	}
	loose := s.solve(ctx, loosened)
	if !slices.ContainsFunc(loose.candidates, func(c *candidate) bool { return c.offer.IsTrade() }) {
		return nil
	}
	return loose
}
