package remedy

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Effort says what a search is for.
type Effort struct {
	// splits bounds how often the search halves a set of edits to find out which is at fault. Most faults need no split.
	splits int
	// wantsFiles is false where only the advice is used.
	wantsFiles bool
	// loosensOrder lets the patch hold the edits that give some order up.
	loosensOrder bool
	// isPlanMadeUp is true for lint, whose values are stand-ins: that two are equal shows nothing.
	isPlanMadeUp bool
}

// The efforts.
var (
	ForReport      = Effort{splits: 48}
	ForPatch       = Effort{splits: 1024, wantsFiles: true}
	ForLooserPatch = Effort{splits: 1024, wantsFiles: true, loosensOrder: true}
	ForLint        = Effort{splits: 48, isPlanMadeUp: true}
	ForLintPatch   = Effort{splits: 1024, wantsFiles: true, isPlanMadeUp: true}
)

// command is what the user runs to get the patch.
func (e Effort) command() string {
	if e.isPlanMadeUp {
		return "tfexplain lint --fix"
	}
	return "tfexplain fix"
}

// Patch is a checked change to the source.
type Patch = patch.Patch

// Result is what can be done about the findings of a plan.
type Result struct {
	Advice map[*rules.Finding][]report.Advice
	Status map[*rules.Finding]report.PatchStatus
	Patch  *Patch
}

// fixer is what all remedies share during one search.
type fixer struct {
	*rules.Pass
	source *patch.Source
	effort Effort

	waits      map[waitKey]*problem
	candidates map[string]*candidate
	kept       keptByFixer
}

// Find advises on each finding, and looks for the patch that ends the most of them.
func Find(pass *rules.Pass, findings []*rules.Finding, effort Effort) *Result {
	f := &fixer{
		Pass: pass, source: patch.NewSource(pass.Config), effort: effort,
		waits: map[waitKey]*problem{}, candidates: map[string]*candidate{},
	}
	goals := f.goalsOf(findings)
	safe := f.search(goals)
	loose := f.searchTrades(goals, safe)
	final := safe
	if effort.loosensOrder && loose != nil {
		final = loose
	}
	result := &Result{Advice: map[*rules.Finding][]report.Advice{}, Status: map[*rules.Finding]report.PatchStatus{}, Patch: &Patch{}}
	if effort.wantsFiles && len(final.candidates) > 0 {
		result.Patch = f.source.Patch(final.changes())
	}
	result.Patch.PatchSummary = summarize(final, loose)
	for _, g := range goals {
		result.Advice[g.finding], result.Status[g.finding] = f.withCommonPlaces(g.advice()), g.status(final)
	}
	return result
}

// editable opens a module, and returns the one block that declares something in it.
func (f *fixer) editable(module *config.Module, declaration config.Declaration, name string) (*hclsyntax.Block, error) {
	return f.source.Editable(module, declaration, name)
}
