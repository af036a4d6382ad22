package edits

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// unproven is the answer when no commit of this checkout gives the deployed value.
func (s *search) unproven() Answer {
	if branches := s.deployedBranches(); len(branches) > 0 {
		return Answer{Status: NotKnown, Edits: s.guessed, Branches: branches}
	}
	answer := Answer{Status: NotKnown, Edits: slices.Concat(s.guessed, s.upgrades, s.editsInUnreadFiles())}
	switch hint := s.whyUnproven(); {
	case hint != nil:
		answer.Hints = []report.Statement{*hint}
	case !s.isOfValue || s.isGuess || len(answer.Edits) > 0 || s.hasChanged:
	case s.isNewBlock:
		answer.IsAdopted = s.instance.MovedFrom == ""
	case s.reach.lacksSource || s.inputs.usesTime || slices.ContainsFunc(s.inputs.reads, isUnseenLookup):
	case len(s.untracked) > 0:
		return s.builtOrStray()
	case s.now.Remarks().Doubt != nil && s.now.Remarks().Doubt.Kind == report.AbsolutePathVaries:
		return Answer{Status: FromEnvironment}
	case s.now.Data.IsWhollyKnown() && !s.now.Data.IsNull() && arePinned(s.reach.downloads):
		answer.Status, answer.Folders = NeverChanged, only(s.inputs.files, func(name string) bool { return s.listings[name] != nil })
	}
	return answer
}

// whyUnproven says what the history cannot show, or returns nil.
func (s *search) whyUnproven() *report.Statement {
	var fromOutside []string
	files := sortedNames(s.reach.files)
	for _, name := range s.reach.rootVariables() {
		if files = append(files, s.variableSources().fileOf(name)); s.variableSources().fromOutside[name] {
			fromOutside = append(fromOutside, "var."+name)
		}
	}
	switch untracked := only(files, s.isUntracked); {
	case s.isIncomplete():
		return s.cutShort
	case len(fromOutside) > 0:
		return &report.Statement{Kind: report.SetFromOutside, Names: slices.Sorted(slices.Values(fromOutside))}
	case len(untracked) > 0:
		return &report.Statement{Kind: report.SourceIsUntracked, Subject: untracked[0]}
	case s.given != nil:
		return &report.Statement{Kind: report.BaseIsNotDeployed}
	}
	return s.cutShort
}

// isIncomplete is true when some revision that would have been tried could not be.
func (s *search) isIncomplete() bool {
	return s.cutShort != nil && s.cutShort.Kind != report.HistoryIsLong
}

// deployedBranches names the branches that have changed the value to the deployed one, as when a request was applied before it was merged.
func (s *search) deployedBranches() (names []string) {
	// That a branch lacks a new resource says nothing of it.
	if !s.readsLog() || s.instance.Created() {
		return nil
	}
	gives := func(commit *history.Commit, wanted fit) bool {
		value, ok := s.evaluateIn(s.revisionOf(commit))
		return ok && s.fit(value) == wanted
	}
	for _, branch := range s.branches.Once(s.repository.UnmergedBranches) {
		if gives(branch.Tip, exact) && branch.Fork() != nil && gives(branch.Fork(), misfit) {
			names = append(names, branch.Name)
		}
	}
	return names
}

// builtOrStray is the answer for a value that reads files which are not in Git. They may be built from
// files that are, and the likeliest of those are the ones nearest to them that have just been edited.
func (s *search) builtOrStray() Answer {
	recent := s.recent()
	r := s.revisionOf(recent[min(1, len(recent)-1)])
	var edited []string
	for _, inRepository := range r.commit.EditedSince() {
		if !isNeverBuilt.MatchString(inRepository) {
			edited = append(edited, s.nameOf(inRepository))
		}
	}
	if len(edited) == 0 {
		return Answer{Status: FromEnvironment, Untracked: s.untracked, IsInferred: true}
	}
	slices.SortStableFunc(edited, func(a, b string) int { return strings.Count(a, "../") - strings.Count(b, "../") })
	answer := Answer{Status: NotKnown, IsInferred: true, Hints: []report.Statement{{Kind: report.MayBeBuilt, Subject: s.untracked[0], Names: edited}}}
	for n := 0; n < len(edited) && len(edited) <= maxGuesses; n++ {
		hunks := r.file(edited[n]).hunks
		answer.Edits = append(answer.Edits, asInferred(s.editsOf(r, hunks[:min(1, len(hunks))], false))...)
	}
	return answer
}

// isNeverBuilt matches Terraform's own files, prose, and what is hidden, such as a CI workflow.
var isNeverBuilt = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$|\.(hcl|md)$|(^|/)\.`)

func whyLogEnded(err error) *report.Statement {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, history.ErrShallow):
		return &report.Statement{Kind: report.HistoryIsCut}
	case errors.Is(err, history.ErrTooLong):
		return &report.Statement{Kind: report.HistoryIsLong, Count: history.MaxCommits}
	}
	return &report.Statement{Kind: report.CloneIsPartial}
}

// whyNoHistory is empty where the source is missing too, since giving that comes first.
func (f *Finder) whyNoHistory() []report.Statement {
	switch _, err := f.config.History(); {
	case f.config.Tree == nil:
		return nil
	case errors.Is(err, config.ErrNoRepository):
		return []report.Statement{{Kind: report.NoRepository}}
	case errors.Is(err, history.ErrNoGit):
		return []report.Statement{{Kind: report.NoGit}}
	case errors.Is(err, history.ErrNotOwned):
		return []report.Statement{{Kind: report.RepositoryNotOwned}}
	default:
		return []report.Statement{{Kind: report.RepositoryUnreadable, Detail: err.Error()}}
	}
}
