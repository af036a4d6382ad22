package edits

import (
	"iter"
	"path"
	"slices"

	"tfexplain/explain/report"
	"tfexplain/planmodel/history"
)

// recent returns the commits that are likeliest to be deployed: the one that the user names,
// or else the one that is checked out, the request's base, and the commit before.
func (f *Finder) recent() (commits []*history.Commit) {
	if f.given != nil {
		return []*history.Commit{f.given}
	}
	head := f.repository.Head
	for _, commit := range []*history.Commit{head, f.repository.Base(), head.FirstParent()} {
		if commit != nil && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// candidates yields the revisions that may be deployed, likeliest first, and whether each is a recent one.
func (s *search) candidates() iter.Seq2[*revision, bool] {
	return func(yield func(*revision, bool) bool) {
		recent := s.recent()
		for _, commit := range recent {
			if !yield(s.revisionOf(commit), true) {
				return
			}
		}
		if !s.readsLog() {
			return
		}
		for commit := range s.log().Commits() {
			if !slices.Contains(recent, commit) && !yield(s.revisionOf(commit), false) {
				return
			}
		}
	}
}

func (s *search) readsLog() bool { return s.given == nil && !s.isGuess }

// canBeTried is false for a commit that cannot be parsed, and so was never applied, for one from before
// the root module came into the repository, which says nothing of it, and for any new one once the budget is spent.
func (r *revision) canBeTried(found suspects) bool {
	root := r.finder.config.Root
	return !found.isBroken && (!isOwn(root) || !r.module(root.Dir, root.Files).isAbsent) && (len(r.variants) > 0 || !r.finder.spent.isSpent())
}

// log returns the commits that touch the folders which the value comes from.
func (s *search) log() *history.Log {
	return s.commits.Once(func() *history.Log {
		selection := history.Selection{Patterns: []string{"*.tf", "*.tofu", "*.tfvars", "*.json", "*.hcl"}}
		if len(s.inputs.files) > 0 {
			// A file that is read may have had any name.
			selection.Patterns = []string{"*"}
		}
		// The lock file stands for the root module's folder, and Terragrunt's file for the unit's.
		for _, name := range slices.Concat(sortedNames(s.reach.files), s.inputs.files, s.variableSources().named, []string{lockFile, terragruntFile}) {
			if inRepository, ok := s.pathOf(name); ok && s.listings[name] != nil {
				selection.Trees = append(selection.Trees, inRepository)
			} else if ok {
				selection.Folders = append(selection.Folders, path.Dir(inRepository))
			}
		}
		return s.repository.Log(selection)
	})
}

// editsOf names a long run of changed lines by its first. If isShown, undoing the hunks is known to change the value.
func (s *search) editsOf(r *revision, hunks []*hunk, isShown bool) (edits []Edit) {
	const longRun = 5
	hunks = only(hunks, func(h *hunk) bool { return !h.isFinalBreak })
	slices.SortFunc(hunks, func(a, b *hunk) int { return compareLines(a.Location, b.Location) })
	for _, run := range runsOf(hunks, func(_, _ *hunk) bool { return true }) {
		for n, h := range run {
			if upgrade := s.upgradeAt(r, h); n == 0 || len(run) <= longRun || upgrade != nil {
				edits = append(edits, Edit{s.editAt(h.Location, isShown), upgrade})
			}
		}
	}
	return slices.Compact(edits)
}

// editAt finds the edit of a line. Once a commit gives the planned value, those that
// follow have at most moved the line, or written it in another way.
func (s *search) editAt(line report.Location, isShown bool) report.Edit {
	return s.editThat(line, func(commit *history.Commit) bool {
		r := s.revisionOf(commit)
		return !r.differsAt(line) || isShown && s.givesPlannedValue(r)
	})
}

// editThat finds how far an edit has come, and the commit that made it.
func (s *search) editThat(line report.Location, hasEdit func(*history.Commit) bool) report.Edit {
	edit, head := report.Edit{Location: line, Stage: report.Uncommitted}, s.repository.Head
	if !hasEdit(head) {
		return edit
	}
	switch base := s.repository.Base(); {
	case base == nil:
		edit.Stage = report.Committed
	case hasEdit(base):
		edit.Stage = report.Merged
	default:
		edit.Stage = report.InRequest
	}
	if head.Introduces(hasEdit) {
		edit.Commit = head.ID
	} else if commit := s.log().Introducer(hasEdit); commit != nil {
		edit.Commit = commit.ID
	} else if edit.Stage != report.InRequest {
		// The line is as old as the history, and it is the other side that has changed.
		edit.Stage = ""
	}
	return edit
}

// differsAt is true when a line of the planned source is not in the revision.
func (r *revision) differsAt(line report.Location) bool {
	dir, isSource := path.Dir(line.File), len(r.finder.config.SourceNames([]string{path.Base(line.File)})) > 0
	if planned := r.finder.sources[dir]; isSource && planned != nil && path.Ext(line.File) != ".json" {
		return r.module(dir, planned).isBroken || r.changed[line]
	}
	return r.file(line.File).presence() != nil || r.changed[line]
}
