package edits

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/history"
)

// search looks through the revisions for the one that gives something its deployed value.
type search struct {
	*Finder
	instance *planmodel.Instance
	reach    *reach
	evaluate func(*variant) eval.Value
	fit      func(cty.Value) fit
	// isOfValue is false in a search for whether the instance exists.
	isOfValue bool
	// isGuess is true when the deployed value is not known, so that nothing can fit.
	isGuess bool

	// now is the value that the planned source gives, and inputs are what that is made from.
	now       eval.Value
	inputs    inputs
	untracked []string
	commits   memo.Value[*history.Log]

	// The rest is what the revisions that do not give the deployed value have shown.
	guessed, upgrades []Edit
	hasChanged        bool
	// isNewBlock is true when the last commit or the request's base lacks the block.
	isNewBlock bool
	// cutShort says why some revision could not be tried.
	cutShort *report.Statement
}

func (f *Finder) newSearch(instance *planmodel.Instance, reached *reach, evaluate func(*variant) eval.Value) *search {
	s := &search{Finder: f, instance: instance, reach: reached, evaluate: evaluate, now: evaluate(f.plannedSource(false))}
	s.inputs = inputsOf(s.now)
	for _, name := range s.inputs.files {
		if listed := f.listings[name]; listed != nil {
			s.untracked = append(s.untracked, sortedNames(listed.untracked)...)
		} else if f.isUntracked(name) {
			s.untracked = append(s.untracked, name)
		}
	}
	return s
}

// suspects are the hunks in all that a value comes from, in order. If a revision gives another value, one of them is why.
type suspects struct {
	hunks      []*hunk
	unreadable *report.Statement
	isBroken   bool
}

func (all *suspects) addFile(diff *fileDiff) {
	all.hunks, all.unreadable = append(all.hunks, diff.hunks...), cmp.Or(all.unreadable, diff.unreadable)
}

func (s *search) suspectsIn(r *revision) suspects {
	all := r.suspects.Once(s.reach, func() (all suspects) {
		for _, reached := range s.reach.parts {
			diff := r.module(reached.module.Dir, reached.module.Files)
			all = suspects{append(all.hunks, diff.hunksIn(reached.part)...), cmp.Or(all.unreadable, diff.unreadable), all.isBroken || diff.isBroken}
			for _, name := range diff.jsonFiles {
				all.addFile(r.file(name))
			}
		}
		if names := s.reach.rootVariables(); len(names) > 0 {
			for _, file := range r.variableFiles() {
				all.addFile(r.file(file).about(names))
			}
		}
		return all
	})
	all.hunks = slices.Clone(all.hunks)
	for _, name := range s.inputs.files {
		all.addFile(r.file(name))
		for pattern := range cmp.Or(s.listings[name], &listing{}).patterns {
			for _, match := range r.glob(name, pattern) {
				if presence := r.presenceOf(path.Join(name, match)); presence != nil {
					all.hunks = append(all.hunks, presence)
				}
			}
		}
	}
	slices.SortFunc(all.hunks, func(a, b *hunk) int { return a.index - b.index })
	all.hunks = slices.Compact(all.hunks)
	return all
}

func (s *search) run() Answer {
	if s.fit(s.now.Data) == exact {
		// The source is as it was deployed, and something that it uses has changed.
		return Answer{Status: NotKnown}
	}
	// The deployed value may have come from a fresh checkout, if that is not like this one.
	checkouts := []bool{false}
	if len(s.untracked) > 0 || slices.ContainsFunc(slices.Concat(s.inputs.files, sortedNames(s.reach.files)), s.isConverted) {
		checkouts = append(checkouts, true)
		if isDeployed := s.fit(s.evaluate(s.plannedSource(true)).Data) == exact; isDeployed && len(s.untracked) > 0 {
			return Answer{Status: FromEnvironment, Untracked: s.untracked}
		} else if isDeployed {
			return Answer{Status: NotKnown}
		}
	}
	// One revision without the block may be on another branch. A few are from before it was written.
	const fewRevisions = 3
	withoutBlock := 0
	for r, isRecent := range s.candidates() {
		found := s.suspectsIn(r)
		s.cutShort = cmp.Or(s.cutShort, found.unreadable)
		if withoutBlock > fewRevisions {
			break
		}
		if len(found.hunks) == 0 || !r.canBeTried(found) {
			continue
		}
		if s.isOfValue && !r.whole(false).declaresBlockOf(s.instance) {
			// A block that is this new, and whose object exists, may have been imported.
			s.isNewBlock = s.isNewBlock || r.commit == s.repository.Head || r.commit == s.repository.Base()
			s.noteUpgrades(r, found.hunks, false)
			withoutBlock++
			continue
		}
		for _, isFresh := range checkouts {
			if then := s.evaluate(r.whole(isFresh)); s.fit(then.Data) != misfit {
				return s.proven(r, found.hunks, isFresh, isRecent, then)
			}
		}
		if answer, ok := s.learnFrom(r, found.hunks, isRecent); ok {
			return answer
		}
	}
	if s.spent.isSpent() {
		s.cutShort = &report.Statement{Kind: report.TooManyEdits}
	} else if withoutBlock == 0 && s.readsLog() {
		s.cutShort = cmp.Or(s.cutShort, whyLogEnded(s.log().Err()))
	}
	return s.unproven()
}

// learnFrom notes what a revision shows though it does not give the deployed value. It is true if it shows the edit after all.
func (s *search) learnFrom(r *revision, hunks []*hunk, isRecent bool) (Answer, bool) {
	then := s.evaluate(r.whole(false)).Data
	// Of a value that cannot be evaluated, each suspect may have changed it.
	isKnown := then.IsWhollyKnown() && s.now.Data.IsWhollyKnown()
	isSame := isKnown && planmodel.Identical(then, s.now.Data)
	s.noteUpgrades(r, hunks, isKnown)
	s.hasChanged = s.hasChanged || !isSame
	if isSame || !isRecent {
		return Answer{}, false
	}
	// One edit may be all that is not deployed, among others that are, or that cannot be evaluated when undone.
	for n := 0; n < len(hunks) && len(hunks) <= fewHunks && !s.isGuess && !s.spent.isSpent(); n++ {
		if partly := s.evaluate(r.undoing(hunks[n:n+1], hunks, false)); s.fit(partly.Data) == exact {
			return Answer{Status: Edited, Edits: s.editsOf(r, hunks[n:n+1], true), Deployed: partly}, true
		}
	}
	if s.guessed == nil {
		if isKnown {
			hunks, _ = r.blame(hunks, false, func(v *variant) bool { return planmodel.Identical(s.evaluate(v).Data, then) })
		}
		s.guessed = asInferred(s.editsOf(r, hunks, false))
	}
	return Answer{}, false
}

// proven blames the suspects of a revision that gives the deployed value.
func (s *search) proven(r *revision, suspects []*hunk, isFresh, isRecent bool, then eval.Value) Answer {
	found := s.fit(then.Data)
	hunks, isExact := r.blame(suspects, isFresh, func(v *variant) bool { return s.fit(s.evaluate(v).Data) >= found })
	// An edit is not shown to matter if it is blamed only because tfexplain cannot evaluate the value while it stands.
	shown := only(hunks, func(h *hunk) bool {
		if len(hunks) == 1 || !isExact {
			return !isBeyondEvaluation(s.now)
		}
		return !isBeyondEvaluation(s.evaluate(r.undoing(only(hunks, func(other *hunk) bool { return other != h }), suspects, isFresh)))
	})
	if len(shown) == 0 {
		return Answer{Status: NotKnown, Edits: asInferred(s.editsOf(r, hunks, false))}
	}
	answer := Answer{Status: Edited, Edits: s.editsOf(r, shown, true), Revision: r.commit}
	// Of an old revision it must be shown that it gives the deployed value, and that the planned source does not.
	isSure := found == exact && s.now.Data.IsWhollyKnown() || isRecent
	if len(answer.Edits) == 0 || !isSure || !s.isUndeployedSince(r) && s.mayHaveBeenApplied(r, then) {
		return Answer{Status: NotKnown, Edits: asInferred(answer.Edits)}
	}
	if !s.isUndeployedSince(r) {
		// The edits may have been applied, and then rolled back from another branch.
		if answer.Branches = s.deployedBranches(); len(answer.Branches) > 0 {
			answer.Edits = asInferred(answer.Edits)
		}
	}
	if !isExact {
		answer.Edits, answer.Hints = asInferred(answer.Edits), []report.Statement{{Kind: report.TooManyEdits}}
	}
	if found == exact {
		answer.Deployed = then
	}
	return answer
}

// isUndeployedSince is true for a revision after which nothing is taken to have been applied.
func (s *search) isUndeployedSince(r *revision) bool {
	return r.commit == s.repository.Head || r.commit == s.given || r.commit == s.repository.Base()
}

// doubtsOfTheSource say something of an edit: that it brings in what the last apply did not have, or is one half of a whole.
var doubtsOfTheSource = []report.Kind{
	report.NoEarlierValue, report.NewOnEveryApply, report.NoValuesInPlan, report.NotDeclared, report.ExpressionFails, report.FileUnreadable,
}

func isBeyondEvaluation(value eval.Value) bool {
	doubt := value.Remarks().Doubt
	// A doubt that rests on another statement is that of a limit.
	return !value.Data.IsKnown() && doubt != nil && (doubt.Because != nil || !slices.Contains(doubtsOfTheSource, doubt.Kind))
}

// mayHaveBeenApplied is true when the edits since a revision have brought in something whose earlier value is not known,
// such as a lookup in place of a constant. They may have been applied without effect, before that changed by itself.
func (s *search) mayHaveBeenApplied(r *revision, then eval.Value) bool {
	old, whole := inputsOf(then), r.whole(false)
	isNewLookup := func(read *eval.Origin) bool {
		return isUnseenLookup(read) && !slices.ContainsFunc(old.reads, func(other *eval.Origin) bool { return other.Instance == read.Instance })
	}
	isNewVariable := func(name string) bool {
		isUnseen := s.variableSources().fromOutside[name] || s.isUntracked(s.variableSources().fileOf(name))
		return isUnseen && (!whole.declaresBlockOf(s.instance) ||
			!slices.Contains(s.reachOf(whole.evaluator().Resource(s.instance), s.reach.attribute).rootVariables(), name))
	}
	isNewFile := func(file string) bool {
		return !slices.ContainsFunc(old.files, func(input string) bool {
			return input == file || s.listings[input] != nil && (input == "." || strings.HasPrefix(file, input+"/"))
		})
	}
	return s.inputs.usesTime && !old.usesTime || slices.ContainsFunc(s.inputs.reads, isNewLookup) ||
		slices.ContainsFunc(s.reach.rootVariables(), isNewVariable) || slices.ContainsFunc(s.untracked, isNewFile)
}

// evaluateIn returns the value that a revision gives. It is false for one that was never applied, or lacks the block.
func (s *search) evaluateIn(r *revision) (cty.Value, bool) {
	found := s.suspectsIn(r)
	switch {
	case found.unreadable != nil || !r.canBeTried(found):
		return cty.NilVal, false
	case len(found.hunks) == 0:
		return s.now.Data, true
	}
	return s.evaluate(r.whole(false)).Data, !s.isOfValue || r.whole(false).declaresBlockOf(s.instance)
}

func (s *search) givesPlannedValue(r *revision) bool {
	value, ok := s.evaluateIn(r)
	return ok && value.IsWhollyKnown() && planmodel.Identical(value, s.now.Data)
}
