package edits

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// variant is the planned source with some of a revision's hunks undone. It is a config.Overlay.
type variant struct {
	*revision
	undoes func(*hunk) bool
	// isWhole is true when every hunk is undone.
	isWhole bool
	// isFresh is true for a fresh checkout, which has no stray files, and the line endings that were committed.
	isFresh bool

	evaluation *eval.Evaluator
	sources    memo.Map[string, []*config.File]
	archives   memo.Map[*planmodel.Instance, *archive]
}

type variantKey struct {
	undone  string
	isFresh bool
}

func (r *revision) variant(undone string, isFresh bool, undoes func(*hunk) bool) *variant {
	return r.variants.Once(variantKey{undone, isFresh}, func() *variant {
		r.finder.variantsMade++
		return &variant{
			revision: r, undoes: undoes, isFresh: isFresh,
		}
	})
}

// whole is the revision itself.
func (r *revision) whole(isFresh bool) *variant {
	v := r.variant("whole", isFresh, func(*hunk) bool { return true })
	v.isWhole = true
	return v
}

// undoing undoes only the given hunks. With none, it is the planned source.
func (r *revision) undoing(hunks []*hunk, isFresh bool) *variant {
	indexes := indexesOf(hunks)
	return r.variant(fmt.Sprint(indexes), isFresh, func(h *hunk) bool {
		_, found := slices.BinarySearch(indexes, h.index)
		return found
	})
}

func (r *revision) hasTried(hunks []*hunk, isFresh bool) bool {
	return r.variants[variantKey{fmt.Sprint(indexesOf(hunks)), isFresh}] != nil
}

func indexesOf(hunks []*hunk) []int {
	indexes := make([]int, len(hunks))
	for n, h := range hunks {
		indexes[n] = h.index
	}
	slices.Sort(indexes)
	return indexes
}

// evaluator evaluates the variant on the values of the last apply.
func (v *variant) evaluator() *eval.Evaluator {
	if v.evaluation == nil {
		revised, plan := v.finder.config.Revised(v), *v.finder.plan
		plan.Variables = v.variables(revised.Root)
		v.evaluation = world.AtLastApply(&plan, revised, v.fromSource)
	}
	return v.evaluation
}

func (v *variant) apply(name string, planned []byte, hunks []*hunk) []byte {
	content := undo(planned, slices.DeleteFunc(slices.Clone(hunks), func(h *hunk) bool { return h.isPresence || !v.undoes(h) }))
	if v.isFresh && v.finder.isConverted(name, planned) {
		return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	return content
}

// ReadFile reads a file that only one side has too, for the same reason that definitions of both sides are declared.
func (v *variant) ReadFile(name string) ([]byte, error) {
	diff := v.file(name)
	if diff.err != nil && diff.presence() == nil {
		return nil, diff.err
	}
	return v.apply(name, diff.content, diff.hunks), nil
}

// Exists returns an error only if it cannot tell.
func (v *variant) Exists(name string) (bool, error) {
	exists, err := v.has(name)
	return exists && (!v.isFresh || v.file(name).presence() != nil || !v.finder.isStray(name)), err
}

// has is Exists for a checkout that keeps its stray files.
func (v *variant) has(name string) (bool, error) {
	isPlanned, err := v.finder.config.Tree.Exists(name)
	if _, wasThere := v.find(name); wasThere == isPlanned {
		return isPlanned, err
	}
	if presence := v.file(name).presence(); presence != nil && v.undoes(presence) {
		return !isPlanned, nil
	}
	return isPlanned, err
}

// Glob visits the files that fileset() would find.
func (v *variant) Glob(dir, pattern string, visit func(string) error) error {
	return v.globExcept(dir, pattern, func(string) bool { return false }, visit)
}

func (v *variant) globExcept(dir, pattern string, isLeftOut func(string) bool, visit func(string) error) error {
	names, err := v.eitherSide(dir, pattern)
	names = slices.DeleteFunc(names, isLeftOut)
	if v.finder.listed[dir] == nil {
		v.finder.listed[dir] = map[string]bool{}
	}
	for _, name := range names {
		v.finder.listed[dir][path.Join(dir, name)] = true
		if exists, _ := v.Exists(path.Join(dir, name)); exists && err == nil {
			err = visit(name)
		}
	}
	return err
}

// maxListed bounds the files that one pattern matches.
const maxListed = 10_000

var errTooManyFiles = fmt.Errorf("it has more than the limit of %d files", maxListed)

// eitherSide lists the files that match a pattern on disk or in the revision, by their paths from dir.
func (r *revision) eitherSide(dir, pattern string) ([]string, error) {
	names := map[string]bool{}
	err := r.finder.config.Tree.Glob(dir, pattern, func(name string) error {
		names[name] = true
		if len(names) > maxListed {
			return errTooManyFiles
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	start, rest := doublestar.SplitPattern(pattern)
	maxDepth := strings.Count(rest, "/")
	if strings.Contains(rest, "**") {
		maxDepth = math.MaxInt
	}
	visited := 0
	var walk func(folder string, depth int)
	walk = func(folder string, depth int) {
		entries := r.list(path.Join(dir, folder))
		for _, base := range sortedNames(entries) {
			name, entry := path.Join(folder, base), entries[base]
			switch visited++; {
			case visited > maxListed:
				r.isIncomplete = true
			case entry.IsFolder() && depth < maxDepth:
				walk(name, depth+1)
			case entry.IsFile() && doublestar.MatchUnvalidated(pattern, name):
				names[name] = true
			}
		}
	}
	walk(start, 0)
	return sortedNames(names), nil
}

// Source returns a local module's files, or none if one of them cannot be parsed.
func (v *variant) Source(dir string, planned []*config.File) []*config.File {
	files := v.sources.Once(dir, func() []*config.File {
		if len(planned) == 0 && v.finder.modules[dir] == nil {
			return v.sourceFiles(dir, nil)
		}
		return v.undoSource(dir, v.finder.localModule(dir, planned))
	})
	if slices.Contains(files, nil) {
		return nil
	}
	return files
}

func (v *variant) undoSource(dir string, planned *localModule) (sorted []*config.File) {
	diff, files := v.module(dir), map[string]*config.File{}
	for _, file := range planned.files {
		hunks := diff.byFile[file.Name]
		if file.IsJSON() {
			hunks = v.file(file.Name).hunks
		}
		content := append(slices.Clip(v.apply(file.Name, file.Content, hunks)), diff.gone[file.Name]...)
		files[file.Name] = file
		if !bytes.Equal(content, file.Content) {
			files[file.Name] = v.finder.parse(file.Name, content)
		}
	}
	for name, gone := range diff.gone {
		if _, isPlanned := files[name]; !isPlanned {
			files[name] = v.finder.parse(name, []byte(gone))
		}
	}
	for _, name := range sortedNames(files) {
		sorted = append(sorted, files[name])
	}
	return sorted
}

// declares is false for a definition that the variant has only so that its uses can be evaluated.
func (v *variant) declares(module *config.Module, name string) bool {
	planned := v.finder.modules[module.Dir]
	if planned == nil {
		return true
	}
	presence := v.module(module.Dir).presenceOf(name)
	return presence == nil || v.undoes(presence) != (planned.definitions[name] != nil)
}
