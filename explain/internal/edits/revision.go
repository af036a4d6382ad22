package edits

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel/history"
)

// revision is a commit, as the hunks that lead from it to the planned source. Each file is compared when it is first needed.
type revision struct {
	finder *Finder
	commit *history.Commit

	hunkCount int
	// changed holds every line that a hunk covers.
	changed  map[report.Location]bool
	files    memo.Map[string, *fileDiff]
	modules  memo.Map[string, *moduleDiff]
	globs    memo.Map[glob, []string]
	suspects memo.Map[*reach, suspects]
	variants memo.Map[variantKey, *variant]
}

func (f *Finder) revisionOf(commit *history.Commit) *revision {
	return f.revisions.Once(commit, func() *revision {
		return &revision{finder: f, commit: commit, changed: map[report.Location]bool{}}
	})
}

// add numbers a new hunk.
func (r *revision) add(h *hunk) *hunk {
	h.index, r.hunkCount = r.hunkCount, r.hunkCount+1
	for line := h.Line; line <= h.lastLine; line++ {
		r.changed[report.Location{File: h.File, Line: line}] = true
	}
	return h
}

// find returns what the commit has of a planned file or folder, wherever that lay at the time.
func (r *revision) find(name string) (history.Entry, error) {
	for dir, commit := range r.finder.oldDownloads {
		if inner, ok := strings.CutPrefix(name+"/", dir+"/"); ok {
			return commit.Find(path.Clean(inner))
		}
	}
	if dir, inner, ok := r.finder.listedFolderOf(name); ok {
		folder, err := r.find(dir)
		if err != nil {
			return folder, err
		}
		return folder.Find(inner)
	}
	inRepository, ok := r.finder.pathOf(name)
	if !ok {
		return history.Entry{}, fs.ErrNotExist
	}
	if r.finder.nameOf(inRepository) != name && !r.hasSameLinks(name) {
		return history.Entry{}, errors.New("a symbolic link to it has changed")
	}
	return r.commit.Find(r.commit.FormerPath(inRepository))
}

// hasSameLinks is true when each link on the way to a file is in the commit as it is on the disk.
func (r *revision) hasSameLinks(name string) bool {
	tree := r.finder.config.Tree
	for at := tree.Absolute(name); len(at) > len(tree.Repository); at = filepath.Dir(at) {
		if target, err := os.Readlink(at); err == nil && !r.commit.HasLink(filepath.ToSlash(at[len(tree.Repository)+1:]), filepath.ToSlash(target)) {
			return false
		}
	}
	return true
}

// plannedName gives a file or folder that the revision's source names the name that it has now, so that a rename is no edit.
func (r *revision) plannedName(name string) string {
	if dir, inner, ok := r.finder.listedFolderOf(name); ok {
		return path.Join(r.plannedName(dir), inner)
	}
	root, ok := r.finder.pathOf(".")
	if exists, _ := r.finder.config.Tree.Exists(name); exists || !ok || r.finder.config.IsDownloaded(name) {
		return name
	}
	former := path.Join(r.commit.FormerPath(root), name)
	if later := r.commit.LaterPath(former); later != path.Join(root, name) && !path.IsAbs(name) {
		return r.finder.nameOf(later)
	}
	return name
}

// contentOf returns a file as a checkout like the present one would have it. One that cannot be read is taken to be as planned.
func (r *revision) contentOf(name string, entry history.Entry, err error) (content []byte, exists bool, unreadable *report.Statement) {
	if errors.Is(err, fs.ErrNotExist) || err == nil && !entry.IsFile() {
		return nil, false, nil
	}
	if err == nil {
		content, err = entry.Read()
	}
	isPointer := bytes.HasPrefix(content, []byte("version https://git-lfs"))
	switch planned, _ := r.finder.readPlanned(name); {
	case errors.Is(err, history.ErrMissing):
		return planned, true, &report.Statement{Kind: report.CloneIsPartial, Subject: name}
	case err != nil:
		return planned, true, &report.Statement{Kind: report.RepositoryUnreadable, Detail: fmt.Sprintf("an earlier %s: %v", name, err)}
	case isPointer && bytes.Contains(content, fmt.Appendf(nil, "%x", sha256.Sum256(planned))):
		return planned, true, nil
	case isPointer || bytes.HasPrefix(content, []byte("\x00GITCRYPT")):
		return planned, true, &report.Statement{Kind: report.FileIsFiltered, Subject: name}
	case r.finder.isConverted(name) && !bytes.Contains(content, []byte("\r")):
		return bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")), true, nil
	}
	return content, true, nil
}

// fileDiff compares a file that is not native Terraform source.
type fileDiff struct {
	// content is the planned one, or the revision's if the file is gone.
	content []byte
	// err is why there is none.
	err error
	textDiff
	unreadable *report.Statement
}

// presence returns the hunk of a file that only one side has, or nil.
func (d *fileDiff) presence() *hunk {
	if len(d.hunks) == 1 && d.hunks[0].isPresence {
		return d.hunks[0]
	}
	return nil
}

func (r *revision) file(name string) *fileDiff {
	return r.files.Once(name, func() *fileDiff {
		diff := &fileDiff{}
		diff.content, diff.err = r.finder.readPlanned(name)
		entry, err := r.find(name)
		old, wasThere, unreadable := r.contentOf(name, entry, err)
		isGone, start := errors.Is(diff.err, fs.ErrNotExist) && wasThere, report.Location{File: name, Line: 1}
		switch diff.unreadable = unreadable; {
		case unreadable != nil, diff.err != nil && !isGone, !wasThere && !r.finder.isTracked(name):
		case wasThere && !isGone && bytes.Equal(old, diff.content):
		case r.compareVariables(diff, name, old):
			diff.err = nil
		case isGone || !wasThere:
			if diff.hunks = []*hunk{r.add(&hunk{Location: start, lastLine: 1, isPresence: true, isGone: isGone})}; isGone {
				diff.content, diff.err = old, nil
			}
		default:
			whole := map[string]excerpt{"": {text: string(diff.content)}}
			diff.textDiff = r.compareArguments(name, map[string]excerpt{"": {text: string(old)}}, whole, 0, func(int) int { return 1 })
		}
		return diff
	})
}

// compareVariables compares a .tfvars file a variable at a time. It is false for any other file.
func (r *revision) compareVariables(diff *fileDiff, name string, old []byte) bool {
	if path.Ext(name) != ".tfvars" {
		return false
	}
	then, now := r.finder.parse(name, string(old)), r.finder.parse(name, string(diff.content))
	if then == nil || now == nil {
		return false
	}
	placeOf := newPlaces(map[string][]byte{name: old}, map[string][]byte{name: diff.content})
	diff.textDiff = r.compareArguments(name, argumentsIn(then, then.Syntax()), argumentsIn(now, now.Syntax()), 0, func(line int) int { return placeOf(name, line) })
	return true
}

// glob lists the files that match a pattern on disk or in the revision, by their paths from dir.
func (r *revision) glob(dir, pattern string) []string {
	return r.globs.Once(glob{dir, pattern}, func() []string {
		folder, _ := r.find(dir)
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.finder.globOnDisk(dir, pattern), folder.Glob(pattern, maxListed)))))
	})
}

// presenceOf returns the hunk of a file that only one side has, or nil. It reads no file that both have.
func (r *revision) presenceOf(name string) *hunk {
	isPlanned, _ := r.finder.config.Tree.Exists(name)
	if _, err := r.find(name); isPlanned == (err == nil) {
		return nil
	}
	return r.file(name).presence()
}
