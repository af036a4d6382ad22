// Package remedy says what to do about each finding, and looks for a patch that does it.
//
// Package offers has advice for each problem, with the edit that carries it out. This package tries the edits with
// a verifier. A finding's advice is that of the edit that was accepted, so advice and patch cannot disagree.
package remedy

import (
	"context"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/offers"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
)

// Request says what a search is for.
type Request struct {
	// ForPatch searches longer than a report needs, and makes the files.
	ForPatch bool
	// LoosensOrder lets the patch hold the edits that give some order up.
	LoosensOrder bool
	// Command is what the user runs to get the patch. It is empty if they just have.
	Command string
}

// Patch is a checked change to the source.
type Patch = patch.Patch

// Result is what can be done about the findings of a plan.
type Result struct {
	Advice map[*rules.Finding][]report.Advice
	Status map[*rules.Finding]report.PatchStatus
	Patch  *Patch
}

// Find advises on each finding, and looks for the patch that ends the most of them. Each verifier
// starts from what the one before has left, so that a slow one has only to confirm.
func Find(ctx context.Context, findings []*rules.Finding, offerer *offers.Offerer, request Request, verifiers ...verify.Verifier) (*Result, error) {
	s := &search{offerer: offerer, request: request, goals: goalsOf(findings, offerer), candidates: map[string]*candidate{}, tried: map[*offers.Offer]*attempt{}}
	var safe, loose *solution
	for _, s.verifier = range verifiers {
		safe = s.solve(ctx, nil)
		loose = s.solveWithTrades(ctx, safe)
	}
	final := safe
	if request.LoosensOrder && loose != nil {
		final = loose
	}
	result := &Result{Advice: map[*rules.Finding][]report.Advice{}, Status: map[*rules.Finding]report.PatchStatus{}, Patch: &Patch{}}
	if request.ForPatch && len(final.candidates) > 0 {
		result.Patch = offerer.Text.Patch(verify.Changes(editsOf(final.candidates)))
	}
	advisor := newAdvisor(s, safe, loose)
	result.Patch.PatchSummary = advisor.summarize(final)
	result.Patch.AsPlanned = final.trial.AsPlanned(findings)
	for _, g := range s.goals {
		result.Advice[g.finding], result.Status[g.finding] = advisor.advise(g), advisor.status(g, final)
	}
	return result, ctx.Err()
}
