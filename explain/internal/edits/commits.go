package edits

import (
	"cmp"
	"errors"
	"iter"
	"path"
	"slices"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// candidates yields the revisions that may be deployed, likeliest first, and whether each is a recent one:
// the commit that is checked out, the request's base, or the commit before.
func (f *Finder) candidates(reached *reach, in *inputs, onlyRecent bool) iter.Seq2[*revision, bool] {
	return func(yield func(*revision, bool) bool) {
		if f.given != nil {
			yield(f.revisionOf(f.given), true)
			return
		}
		head := f.repository.Head
		if !yield(f.revisionOf(head), true) {
			return
		}
		recent := []*history.Commit{head}
		for _, commit := range []*history.Commit{f.repository.Base(), firstParent(head)} {
			if commit != nil && !slices.Contains(recent, commit) {
				recent = append(recent, commit)
				if !yield(f.revisionOf(commit), true) {
					return
				}
			}
		}
		if onlyRecent {
			return
		}
		for commit := range f.logOf(reached, in).Commits() {
			if !slices.Contains(recent, commit) && !yield(f.revisionOf(commit), false) {
				return
			}
		}
		// The log has no commit from before something was added, if the first one that touches it adds it.
		if before := f.log.beforeFirst(); before != nil && !slices.Contains(recent, before) {
			yield(f.revisionOf(before), false)
		}
	}
}

func firstParent(commit *history.Commit) *history.Commit {
	if parents, _ := commit.Parents(); len(parents) > 0 {
		return parents[0]
	}
	return nil
}

// likeliestDeployed is for an edit that no value shows to be undeployed, such as a new depends_on.
func (f *Finder) likeliestDeployed(module *config.Module, shown *history.Commit) *revision {
	if commit := cmp.Or(f.given, shown); commit != nil {
		return f.revisionOf(commit)
	}
	head := f.revisionOf(f.repository.Head)
	head.module(module.Dir)
	if len(head.hunks) > 0 {
		return f.revisionOf(cmp.Or(f.repository.Base(), head.commit))
	}
	return f.revisionOf(cmp.Or(f.repository.Base(), firstParent(head.commit), head.commit))
}

// widenedLog is one search of the commits that serves every value. It starts again when a value comes from other files.
type widenedLog struct {
	*history.Log
	folders, paths []string
	starts         int
	// isTooNarrow is true once a value has come from a file that the log does not cover.
	isTooNarrow bool
}

// maxLogStarts bounds the Git processes that walk the commits.
const maxLogStarts = 5

var sourceEndings = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

func (f *Finder) logOf(reached *reach, in *inputs) *history.Log {
	log, isWider := &f.log, false
	cover := func(list *[]string, inRepository string) {
		isWithin := func(folder string) bool { return isInside(inRepository, folder) }
		if !slices.Contains(*list, inRepository) && !slices.ContainsFunc(log.paths, isWithin) {
			// One more value from elsewhere suggests many, so from then on whole folders are covered.
			if log.starts > 1 && path.Dir(inRepository) != "." {
				list, inRepository = &log.paths, path.Dir(inRepository)
			}
			*list, isWider = append(*list, inRepository), true
		}
	}
	files := f.plainFiles(reached, in)
	for _, named := range reached.names {
		folder, isInRepository := f.pathOf(named.module.Dir)
		if isInRepository {
			cover(&log.folders, folder)
		}
		// A file of source may be a link to another folder.
		for _, declared := range f.localModule(named.module.Dir, named.module.Files).definitions[named.name] {
			if file, _ := f.pathOf(declared.file.Name); path.Dir(file) != folder {
				files = append(files, declared.file.Name)
			}
		}
	}
	for _, name := range files {
		if file, ok := f.pathOf(name); ok {
			cover(&log.paths, file)
		}
	}
	switch {
	case log.Log != nil && !isWider:
	case log.starts < maxLogStarts:
		log.Log, log.starts = f.repository.Log(history.Selection{Paths: log.paths, Folders: log.folders, Endings: sourceEndings}), log.starts+1
	default:
		log.isTooNarrow = true
	}
	return log.Log
}

func isInside(name, folder string) bool {
	for ; name != folder; name = path.Dir(name) {
		if name == "." {
			return false
		}
	}
	return true
}

func (l *widenedLog) isCut() bool { return l.isTooNarrow || l.IsCut() }

func (l *widenedLog) beforeFirst() (before *history.Commit) {
	for commit := range l.Commits() {
		before = firstParent(commit)
	}
	return before
}

// editsOf names a long run of changed lines by its first.
func (f *Finder) editsOf(hunks []*hunk, reached *reach, in *inputs) (edits []report.Edit) {
	const longRun = 5
	hunks = slices.SortedFunc(slices.Values(hunks), func(a, b *hunk) int { return compareLines(a.Location, b.Location) })
	hunks = slices.DeleteFunc(hunks, func(h *hunk) bool { return h.isFinalBreak })
	for len(hunks) > 0 {
		length := 1
		for length < len(hunks) && hunks[length].File == hunks[0].File && hunks[length].Line <= hunks[length-1].lastLine+1 {
			length++
		}
		run := hunks[:length]
		hunks = hunks[length:]
		if length > longRun {
			run = run[:1]
		}
		for _, h := range run {
			edits = append(edits, f.editOf(h, reached, in))
		}
	}
	return slices.Compact(edits)
}

// editOf finds how far a hunk has come, and the commit that made it.
func (f *Finder) editOf(h *hunk, reached *reach, in *inputs) report.Edit {
	return f.edits.Once(h, func() report.Edit {
		hasLine := func(commit *history.Commit) bool { return !f.revisionOf(commit).differsAt(h.Location) }
		edit, head := report.Edit{Location: h.Location, Stage: report.Uncommitted}, f.repository.Head
		if !hasLine(head) {
			return edit
		}
		switch base := f.repository.Base(); {
		case base == nil:
			edit.Stage = report.Committed
		case hasLine(base):
			edit.Stage = report.Merged
		default:
			edit.Stage = report.InRequest
		}
		if head.Introduces(hasLine) {
			edit.Commit = head.ID
		} else if commit := f.logOf(reached, in).Introducer(hasLine); commit != nil {
			edit.Commit = commit.ID
		}
		return edit
	})
}

// differsAt is true when a line of the planned source is not in the revision.
func (r *revision) differsAt(line report.Location) bool {
	isSource := len(r.finder.config.SourceNames([]string{path.Base(line.File)})) > 0 && path.Ext(line.File) != ".json"
	if dir := path.Dir(line.File); isSource && r.finder.modules[dir] != nil {
		r.module(dir)
	} else if r.file(line.File).presence() != nil {
		return true
	}
	return r.changed[line]
}

// whyNoHistory is nil where the source is missing too, since giving that comes first.
func (f *Finder) whyNoHistory() *report.Statement {
	switch _, err := f.config.History(); {
	case f.config.Tree == nil:
		return nil
	case errors.Is(err, config.ErrNoRepository):
		return &report.Statement{Kind: report.NoRepository}
	case errors.Is(err, history.ErrNoGit):
		return &report.Statement{Kind: report.NoGit}
	case errors.Is(err, history.ErrNotOwned):
		return &report.Statement{Kind: report.RepositoryNotOwned}
	default:
		return &report.Statement{Kind: report.RepositoryUnreadable, Detail: err.Error()}
	}
}
