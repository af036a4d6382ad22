package edits

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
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
	now    eval.Value
	inputs *inputs
	// files are those that are compared line by line, and strays the inputs that are not in Git.
	files, strays []string

	// The rest is what the revisions that do not give the deployed value have shown.
	suspects, upgrades []report.Edit
	hasChanged, isCut  bool
	// isNewBlock is true when the last commit or the request's base lacks the block.
	isNewBlock bool
}

// asPlanned is the variant in which nothing is undone.
func (f *Finder) asPlanned() *variant {
	head := f.revisionOf(f.repository.Head)
	if head.nothingUndone == nil {
		head.nothingUndone = head.undoing(nil, false)
	}
	return head.nothingUndone
}

func (f *Finder) newSearch(instance *planmodel.Instance, reached *reach, evaluate func(*variant) eval.Value) *search {
	s := &search{Finder: f, instance: instance, reach: reached, evaluate: evaluate, now: evaluate(f.asPlanned())}
	s.inputs = f.inputsOf(s.now.Origin)
	for _, named := range reached.names {
		f.localModule(named.module.Dir, named.module.Files)
	}
	return s
}

func (s *search) run() Answer {
	if s.fit(s.now.Data) == exact {
		// The source is as it was deployed, and something that it uses has changed.
		return Answer{Status: NotKnown}
	}
	s.files, s.strays = s.plainFiles(s.reach, s.inputs), s.strayInputs()
	if s.mayDifferWhenFresh() && s.fit(s.evaluate(s.asPlanned().undoing(nil, true)).Data) == exact {
		return environmentOr(NotKnown, s.strays)
	}
	// One revision without the block may be on another branch. A few are from before it was written.
	const fewRevisions = 3
	withoutBlock := 0
	for r, isRecent := range s.candidates(s.reach, s.inputs, s.isGuess) {
		switch {
		case !s.mayDifferIn(r, isRecent), slices.ContainsFunc(s.reach.names, r.breaks):
		case s.isOfValue && !r.whole(false).declaresBlockOf(s.instance):
			// A block that is this new, and whose object exists, may have been imported or moved here.
			s.isNewBlock = s.isNewBlock || r.commit == s.repository.Head || r.commit == s.repository.Base()
			withoutBlock++
		default:
			if answer, ok := s.try(r, isRecent); ok {
				return answer
			}
		}
		s.isCut = s.isCut || r.isIncomplete
		if withoutBlock > fewRevisions {
			return s.unproven()
		}
	}
	s.isCut = s.isCut || withoutBlock == 0 && s.given == nil && !s.isGuess && s.log.isCut()
	return s.unproven()
}

// mayDifferWhenFresh is true when this checkout is not like a fresh one, from which the deployed value may have come.
func (s *search) mayDifferWhenFresh() bool { return len(s.strays) > 0 || s.hasConvertedFiles }

// try is false if a revision does not give the deployed value. It then notes what else the revision shows.
func (s *search) try(r *revision, isRecent bool) (Answer, bool) {
	then := s.evaluate(r.whole(false))
	if s.fit(then.Data) != misfit {
		return s.proven(r, false, isRecent, then), true
	}
	if s.mayDifferWhenFresh() {
		if fresh := s.evaluate(r.whole(true)); s.fit(fresh.Data) != misfit {
			return s.proven(r, true, isRecent, fresh), true
		}
	}
	if s.upgrades == nil {
		s.upgrades = s.moduleUpgrades(r)
	}
	isSame := planmodel.Identical(then.Data, s.now.Data)
	if !then.Data.IsWhollyKnown() && !s.now.Data.IsWhollyKnown() {
		isSame = !slices.ContainsFunc(s.hunksIn(r), s.mentions)
	}
	s.hasChanged = s.hasChanged || !isSame
	if isSame || !isRecent {
		return Answer{}, false
	}
	answer, ok := s.partlyApplied(r)
	if !ok && s.suspects == nil {
		s.suspects = s.suspectsIn(r, then.Data)
	}
	return answer, ok
}

func environmentOr(status Status, strays []string) Answer {
	if len(strays) > 0 {
		status = FromEnvironment
	}
	return Answer{Status: status, Untracked: strays}
}

// proven blames the hunks of a revision that gives the deployed value.
func (s *search) proven(r *revision, isFresh, isRecent bool, then eval.Value) Answer {
	found := s.fit(then.Data)
	hunks, isExact := r.blame(s.hunksIn(r), isFresh, func(v *variant) bool { return s.fit(s.evaluate(v).Data) >= found })
	hunks = s.withoutAbandoned(r, hunks)
	if shown := s.shownToMatter(r, hunks, isFresh); len(shown) > 0 {
		hunks = shown
	} else {
		isExact = false
	}
	edits := s.editsOf(hunks, s.reach, s.inputs)
	// Of an old revision it must be shown that it gives the deployed value, and that the planned source does not.
	isSure := found == exact && s.now.Data.IsWhollyKnown() || isRecent
	if !isExact || len(edits) == 0 || !isSure || s.mayHaveBeenApplied(r, then) {
		return Answer{Status: NotKnown, Edits: asInferred(edits)}
	}
	answer := Answer{Status: Edited, Edits: edits, Revision: r.commit}
	if found == exact {
		answer.Deployed = then
	}
	return answer
}

// mayHaveBeenApplied is true when the edits since a revision have brought in something whose earlier value is not known,
// such as a lookup in place of a constant. They may have been applied without effect, before that changed by itself.
func (s *search) mayHaveBeenApplied(r *revision, then eval.Value) bool {
	if r.commit == s.repository.Head || r.commit == s.given || r.commit == s.repository.Base() {
		return false
	}
	old, oldVariables := s.inputsOf(then.Origin), []string(nil)
	if whole := r.whole(false); whole.declaresBlockOf(s.instance) {
		oldVariables = s.reachOf(whole.evaluator().Resource(s.instance), s.reach.attribute).rootVariables()
	}
	isNewLookup := func(read *eval.Origin) bool {
		return isUnseenLookup(read) && !slices.ContainsFunc(old.reads, func(other *eval.Origin) bool { return other.Instance == read.Instance })
	}
	isNewVariable := func(name string) bool {
		file := s.variableSources().settings[name].where.Filename
		return (s.variableSources().fromOutside[name] || file != "" && s.isStray(file)) && !slices.Contains(oldVariables, name)
	}
	isNewFile := func(file string) bool {
		return !slices.ContainsFunc(old.files, func(input string) bool {
			return input == file || s.listed[input] != nil && (input == "." || strings.HasPrefix(file, input+"/"))
		})
	}
	return s.inputs.usesTime && !old.usesTime || slices.ContainsFunc(s.inputs.reads, isNewLookup) ||
		slices.ContainsFunc(s.reach.rootVariables(), isNewVariable) ||
		slices.ContainsFunc(s.strays, isNewFile)
}

// partlyApplied finds one edit that is not deployed among others that are, or that cannot be evaluated when undone.
func (s *search) partlyApplied(r *revision) (Answer, bool) {
	suspects := s.hunksIn(r)
	if s.isGuess || len(suspects) < 2 || len(suspects) > fewHunks {
		return Answer{}, false
	}
	for _, h := range suspects {
		if s.isSpent() {
			break
		}
		if then := s.evaluate(r.undoing([]*hunk{h}, false)); s.fit(then.Data) == exact {
			return Answer{Status: Edited, Edits: s.editsOf([]*hunk{h}, s.reach, s.inputs), Deployed: then}, true
		}
	}
	return Answer{}, false
}

// suspectsIn returns the edits since a revision that change the value, or that it mentions if it cannot be evaluated.
func (s *search) suspectsIn(r *revision, then cty.Value) []report.Edit {
	suspects := s.hunksIn(r)
	if then.IsWhollyKnown() && s.now.Data.IsWhollyKnown() {
		suspects, _ = r.blame(suspects, false, func(v *variant) bool { return planmodel.Identical(s.evaluate(v).Data, then) })
	} else {
		suspects = slices.DeleteFunc(suspects, func(h *hunk) bool { return !s.mentions(h) })
	}
	return asInferred(s.editsOf(suspects, s.reach, s.inputs))
}

// mentions is true for a hunk in an expression, default or file that the value comes from.
func (s *search) mentions(h *hunk) bool {
	return slices.Contains(s.inputs.files, h.File) || slices.ContainsFunc(s.sourcesOf(s.reach), func(expr *config.Expr) bool {
		return expr.Range.Filename == h.File && expr.Range.Start.Line <= h.lastLine && h.Line <= expr.Range.End.Line
	})
}

// unproven is the answer when no revision gives the deployed value.
func (s *search) unproven() Answer {
	answer := Answer{Status: NotKnown, Edits: slices.Concat(s.suspects, s.upgrades)}
	fromOutside := slices.DeleteFunc(s.reach.rootVariables(), func(name string) bool { return !s.variableSources().fromOutside[name] })
	unversioned := s.unversionedSource()
	switch {
	case s.isCut:
		answer.hint = &report.Statement{Kind: report.HistoryIsCut}
	case len(fromOutside) > 0:
		answer.hint = &report.Statement{Kind: report.SetFromOutside, Names: prefixed("var.", fromOutside)}
	case unversioned != "":
		answer.hint = &report.Statement{Kind: report.SourceIsUntracked, Subject: unversioned}
	case s.given != nil:
		answer.hint = &report.Statement{Kind: report.BaseIsNotDeployed}
	case s.isSpent():
	case !s.isOfValue || s.isGuess || len(answer.Edits) > 0 || s.hasChanged:
	case s.isNewBlock:
		answer.IsAdopted = true
	case s.reach.lacksSource || s.inputs.usesTime || slices.ContainsFunc(s.inputs.reads, isUnseenLookup):
	case len(s.strays) > 0 || s.holdsAbsolutePath():
		return Answer{Status: FromEnvironment, Untracked: s.strays}
	case !s.now.Data.IsWhollyKnown() || s.now.Data.IsNull():
	case s.arePinned(s.reach.downloads):
		isFile := func(name string) bool { return s.listed[name] == nil }
		return Answer{Status: NeverChanged, Edits: s.ProviderUpgrade(s.instance), Folders: slices.DeleteFunc(slices.Clone(s.inputs.files), isFile)}
	}
	if s.isOfValue && len(answer.Edits) == 0 {
		answer.Edits = s.ProviderUpgrade(s.instance)
	}
	return answer
}

func (s *search) holdsAbsolutePath() bool {
	doubt := s.now.Remarks().Doubt
	return doubt != nil && doubt.Kind == report.AbsolutePathVaries
}

func prefixed(prefix string, names []string) []string {
	for n, name := range names {
		names[n] = prefix + name
	}
	slices.Sort(names)
	return names
}

// unversionedSource names a file of source or of variables that the value comes from, and that is not in Git.
func (s *search) unversionedSource() string {
	var files []string
	for _, named := range s.reach.names {
		for _, declared := range s.modules[named.module.Dir].definitions[named.name] {
			files = append(files, declared.file.Name)
		}
	}
	for _, name := range s.reach.rootVariables() {
		files = append(files, s.variableSources().settings[name].where.Filename)
	}
	if at := slices.IndexFunc(files, func(name string) bool { return name != "" && s.isStray(name) }); at >= 0 {
		return files[at]
	}
	return ""
}

// strayInputs are the files that the value reads or lists, and that are not in Git.
func (s *search) strayInputs() (strays []string) {
	for _, input := range s.inputs.files {
		strays = append(strays, s.straysIn.Once(input, func() []string {
			names := []string{input}
			if listed, isFolder := s.listed[input]; isFolder {
				names = sortedNames(listed)
			}
			return slices.DeleteFunc(names, func(name string) bool {
				exists, _ := s.config.Tree.Exists(name)
				return !exists || !s.isStray(name)
			})
		})...)
	}
	return strays
}
