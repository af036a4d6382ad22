package edits

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// checkout is what the Finder has learnt of the files on disk, which every revision asks about again.
// A name leads from the root module's folder, and a path from the top of the repository.
type checkout struct {
	disk               memo.Map[string, diskFile]
	globs              memo.Map[glob, []string]
	paths              memo.Map[string, string]
	tracked, converted memo.Map[string, bool]
	// sources holds the planned files of each local module's folder.
	sources map[string][]*config.File
	// listings holds what the planned source has listed in each folder.
	listings map[string]*listing
	// oldDownloads holds the commit behind each made-up folder that stands for an earlier version of a module.
	oldDownloads map[string]*history.Commit

	linesOf  memo.Map[string, literals]
	parsed   memo.Map[fileText, *config.File]
	pieces   memo.Map[fileText, []definition]
	settings memo.Map[fileText, map[string]setting]
	// zips are by an archive's contentID.
	zips memo.Map[string, []byte]
}

func newCheckout() checkout {
	return checkout{sources: map[string][]*config.File{}, listings: map[string]*listing{}, oldDownloads: map[string]*history.Commit{}}
}

type (
	fileText struct{ name, text string }
	glob     struct{ dir, pattern string }
	diskFile struct {
		content []byte
		err     error
	}
	// listing holds the patterns that a folder was searched for, and the matches that are not in Git.
	listing struct{ patterns, untracked map[string]bool }
)

func (f *Finder) readPlanned(name string) ([]byte, error) {
	file := f.disk.Once(name, func() diskFile {
		content, err := f.config.Tree.ReadFile(name)
		return diskFile{content, err}
	})
	return file.content, file.err
}

// maxListed bounds the files that one pattern matches.
const maxListed = 10_000

var errTooManyFiles = fmt.Errorf("it has more than the limit of %d files", maxListed)

// globOnDisk returns the matches by their paths from dir. It stops at one more than maxListed.
func (f *Finder) globOnDisk(dir, pattern string) []string {
	return f.globs.Once(glob{dir, pattern}, func() (matches []string) {
		// A folder that is not there has no matches.
		_ = f.config.Tree.Glob(dir, pattern, func(match string) error {
			if matches = append(matches, match); len(matches) > maxListed {
				return errTooManyFiles
			}
			return nil
		})
		return matches
	})
}

// listedFolderOf returns a folder above a file that the source lists. There, a rename is one file gone and another new.
func (f *Finder) listedFolderOf(name string) (dir, inner string, ok bool) {
	for dir = name; dir != "." && path.Base(dir) != ".." && !path.IsAbs(dir); {
		if dir, inner = path.Dir(dir), path.Join(path.Base(dir), inner); f.listings[dir] != nil {
			return dir, inner, true
		}
	}
	return "", "", false
}

// pathOf returns a file's path in the repository. It is false for one that `terraform init` or Terragrunt put there.
func (f *Finder) pathOf(name string) (string, bool) {
	inRepository := f.paths.Once(name, func() string {
		if inRepository, ok := f.config.Tree.InRepository(name); ok && !f.config.IsDownloaded(name) {
			return inRepository
		}
		return ""
	})
	return inRepository, inRepository != ""
}

// nameOf is the reverse of pathOf.
func (f *Finder) nameOf(inRepository string) string {
	return f.config.Tree.Relative(path.Join(f.config.Tree.Repository, inRepository))
}

func (f *Finder) isTracked(name string) bool {
	inRepository, ok := f.pathOf(name)
	return ok && f.tracked.Once(name, func() bool { return f.repository.IsTracked(inRepository) })
}

// isUntracked is true for a file that lies in the checkout, and that a fresh one would lack.
func (f *Finder) isUntracked(name string) bool {
	if _, ok := f.pathOf(name); !ok || name == "" || f.isTracked(name) {
		return false
	}
	exists, _ := f.config.Tree.Exists(name)
	return exists
}

// isConverted is true when the checkout has turned a file's line endings into CRLF.
func (f *Finder) isConverted(name string) bool {
	return f.converted.Once(name, func() bool {
		planned, _ := f.readPlanned(name)
		inRepository, ok := f.pathOf(name)
		if endings := bytes.Count(planned, []byte("\r\n")); !ok || endings == 0 || endings != bytes.Count(planned, []byte("\n")) {
			return false
		}
		committed, err := f.repository.Head.ReadFile(inRepository)
		return err == nil && !bytes.Contains(committed, []byte("\r"))
	})
}

// parse returns nil for text that cannot be parsed, and once the budget is spent.
func (f *Finder) parse(name, text string) *config.File {
	return f.parsed.Once(fileText{name, text}, func() (file *config.File) {
		if f.spent.bytesParsed += len(text); !f.spent.isSpent() {
			file, _ = config.ParseFile(name, []byte(text))
		}
		return file
	})
}

func sortedNames[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }

// namesInEither lists the keys of two maps in order.
func namesInEither[V, W any](some map[string]V, more map[string]W) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(some)), maps.Keys(more)))))
}
