// Package offers holds the remedies, one in each file. A remedy is shown each problem: a finding, one of its roots,
// or a wait that defers one of its reads. Where it applies, it offers advice and, if there is one, the edit that carries it out.
package offers

import (
	"cmp"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/remedy/callers"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// The remedies for each sort of problem, best first.
var (
	forFinding = []func(*Offerer, *rules.Finding) []*Offer{
		useForEach, freeTheName, fixUpstream, restoreBytes, keepTheObject, nameAnAttribute, keepTheOrder, acceptConcealed,
	}
	forRoot = []func(*Offerer, *rules.Finding, report.Root, *trace.Step) []*Offer{
		addMoved, settleQuirk, sortLookup, freezeValue, useKnownAttribute, pinLookup, settleDrift, untaint, reviewUpgrade, acceptChange,
	}
	forWait = []func(*Offerer, *wait) []*Offer{
		hashTheInput, moveCondition, useOwnAttribute, removeModuleDependsOn, moveDependsOn, throughLocal,
		passOrderIn, narrowDependsOn, passValueIn, loosenOrder, keepTheWait,
	}
)

// Offerer is what the remedies work from.
type Offerer struct {
	*forecast.Forecast
	Moves   *moves.Moves
	Source  *anyinput.Source
	Text    *patch.Source
	Callers *callers.Callers
	// ShowsKeys lets advice hold the keys of a list, which are values.
	ShowsKeys bool

	byDir     memo.Value[map[string][]*config.Module]
	governed  memo.Value[map[*config.Call][]*config.Resource]
	allClaims memo.Value[[]claim]
	hidden    memo.Value[bool]
	varying   memo.Map[string, bool]
	entries   memo.Map[string, []*entry]
	waits     memo.Map[waitKey, *Problem]
	downloads memo.Map[string, *config.Call]
	shifts    memo.Map[*moves.Shift, []*Offer]
}

// Problem is a finding, a root or a wait, with the offers that the remedies have for it, best first.
type Problem struct {
	Offers []*Offer
	// Place is the same for the waits that one depends_on makes. It is empty for a finding or a root.
	Place string
	// IsDormant is true for a wait that defers nothing in this plan. A read that is freed is freed of it too, or the finding would come back.
	IsDormant bool
}

// ForFinding returns the problem of a finding itself.
func (o *Offerer) ForFinding(finding *rules.Finding) *Problem {
	problem := &Problem{}
	for _, remedy := range forFinding {
		problem.Offers = append(problem.Offers, remedy(o, finding)...)
	}
	return problem
}

// ForRoot returns the problem of one of a finding's roots, which stands at a step.
func (o *Offerer) ForRoot(finding *rules.Finding, root report.Root, step *trace.Step) *Problem {
	problem := &Problem{}
	for _, remedy := range forRoot {
		problem.Offers = append(problem.Offers, remedy(o, finding, root, step)...)
	}
	return problem
}

// ForWaits returns the problems of a deferred read. All instances of its block share them.
func (o *Offerer) ForWaits(step *trace.Step) (problems []*Problem) {
	for _, w := range o.waitsOf(step) {
		problems = append(problems, o.waits.Once(w.key(), func() *Problem {
			problem := &Problem{Place: cmp.Or(w.key().call, w.key().read), IsDormant: w.isDormant}
			if missing := o.missingModuleAbove(w.read); missing != "" {
				problem.Offers = unsafe(patch.RefuseFor(report.OrderCannotBeChecked, missing))
				return problem
			}
			for _, remedy := range forWait {
				problem.Offers = append(problem.Offers, remedy(o, w)...)
			}
			return problem
		}))
	}
	return problems
}

// missingModuleAbove names a module that a read comes after, and of which neither a plan nor its source shows the order within.
func (o *Offerer) missingModuleAbove(read *config.Resource) (path string) {
	o.Rule.Graph.Walk([]deferral.Node{deferral.NodeOf(read)}, func(node deferral.Node) bool {
		if o.Source.IsMadeUp && !node.Module.HasSource {
			path = node.Module.Path
		}
		return o.Source.IsMadeUp && path == ""
	})
	return path
}

// Offer is one way out of one problem.
type Offer struct {
	// do is the advice. Its kind is CODE.SECTION, for a section of the code's page. To be equal for all
	// instances and all calls of a module, it names places in the source. cost is empty if there is none.
	do, cost report.Statement
	snippet  string
	// IsAlone is true when no other advice is of use for the finding, and KeepsWait for advice to leave a read waiting.
	IsAlone, KeepsWait bool

	// edit carries the advice out. It is nil for advice alone. Its error declines the patch, and leaves the advice.
	edit func(*patch.Change) error
	// intent is what a verifier must know of the edit.
	intent verify.Edit
	// word gives the advice of a trade, once a trial has shown the terms.
	word func(Terms) (do, cost report.Statement)
	// Declined says why there is no edit.
	Declined error
}

// HasAdvice is false for an offer that only says why there is no patch.
func (f *Offer) HasAdvice() bool { return f.do.Kind != "" }

// HasEdit is false for advice alone.
func (f *Offer) HasEdit() bool { return f.edit != nil && f.Declined == nil }

// IsTrade is true for an edit that gives some order up. Only --loosen-order writes it.
func (f *Offer) IsTrade() bool { return f.word != nil }

// Advice is the offer in words.
func (f *Offer) Advice() report.Advice { return adviceOf(f.do, f.cost, f.snippet) }

// WithTerms is the advice of a trade that has been tried.
func (f *Offer) WithTerms(terms Terms) report.Advice {
	do, cost := f.word(terms)
	return adviceOf(do, cost, "")
}

func adviceOf(do, cost report.Statement, snippet string) report.Advice {
	code, _, _ := strings.Cut(string(do.Kind), ".")
	return report.Advice{Code: code, Do: do, Cost: cost, Snippet: snippet}
}

// ErrNoKnownEdit is for source that is not written as an edit expects.
var ErrNoKnownEdit = patch.RefuseFor(report.NoKnownEdit, "")

// EditOf makes an offer's edit, or says why it must not be made.
func (o *Offerer) EditOf(offer *Offer) (*verify.Edit, error) {
	if o.Config.Tree == nil {
		return nil, o.Text.Open(o.Config.Root)
	}
	edit := offer.intent
	edit.Change = o.Text.NewChange()
	if err := offer.edit(edit.Change); err != nil {
		return nil, err
	}
	if edit.IsEmpty() {
		return nil, ErrNoKnownEdit
	}
	// An edit is tried only from this root module. A trade is the user's choice, and names the other callers.
	if err := edit.CheckWritable(); err != nil || offer.IsTrade() {
		return &edit, err
	}
	return &edit, o.Callers.CheckNone(edit.Files())
}

// unsafe is what a remedy offers where it would apply, and do harm. It has no advice, and tells why there is no patch.
func unsafe(why error) []*Offer { return []*Offer{{Declined: why}} }

// refusal is nil for a statement that is.
func refusal(why *report.Statement) error {
	if why == nil {
		return nil
	}
	return patch.Refuse(*why)
}
