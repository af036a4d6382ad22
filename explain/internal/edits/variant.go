package edits

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// variant is the planned source with some of a revision's hunks undone. It is a config.Overlay.
type variant struct {
	*revision
	variantKey
	undoes func(*hunk) bool

	evaluation memo.Value[*eval.Evaluator]
	sources    memo.Map[string, []*config.File]
	archives   memo.Map[*planmodel.Instance, *packed]
}

type variantKey struct {
	name string
	// isFresh is true for a fresh checkout, which has no untracked files, and the line endings that were committed.
	isFresh bool
}

// The names of the variants that undo no hunk, and every hunk.
const (
	asPlanned   = "planned"
	asCommitted = "committed"
)

func (r *revision) variant(key variantKey, undoes func(*hunk) bool) *variant {
	return r.variants.Once(key, func() *variant {
		r.finder.spent.variants++
		return &variant{revision: r, variantKey: key, undoes: undoes}
	})
}

// plannedSource is the variant in which nothing is undone.
func (f *Finder) plannedSource(isFresh bool) *variant {
	return f.revisionOf(f.repository.Head).variant(variantKey{asPlanned, isFresh}, func(*hunk) bool { return false })
}

// whole is the revision itself.
func (r *revision) whole(isFresh bool) *variant {
	return r.variant(variantKey{asCommitted, isFresh}, func(*hunk) bool { return true })
}

// undoing keeps the suspects as they are planned, but for some. What is no suspect of a value cannot have changed it.
// That is undone too, since the old source may have used it.
func (r *revision) undoing(undone, suspects []*hunk, isFresh bool) *variant {
	var kept []int
	for _, h := range suspects {
		if !slices.Contains(undone, h) {
			kept = append(kept, h.index)
		}
	}
	if kept == nil {
		return r.whole(isFresh)
	}
	return r.variant(variantKey{fmt.Sprint(kept), isFresh}, func(h *hunk) bool { return !slices.Contains(kept, h.index) })
}

// evaluator evaluates the variant on the values of the last apply.
func (v *variant) evaluator() *eval.Evaluator {
	return v.evaluation.Once(func() *eval.Evaluator {
		revised, plan := v.finder.config.Revised(v), *v.finder.plan
		plan.Variables = v.rootVariables(revised.Root)
		return world.AtLastApply(&plan, revised, v.fromSource)
	})
}

// asCheckedOut gives a file's text the line endings of the variant's checkout.
func (v *variant) asCheckedOut(name, text string) string {
	if v.isFresh && v.finder.isConverted(name) {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

// ReadFile reads a file that only one side has too, for the same reason that definitions of both sides are declared.
func (v *variant) ReadFile(name string) ([]byte, error) {
	name = v.plannedName(name)
	diff := v.file(name)
	text := string(diff.content)
	if diff.presence() == nil && slices.ContainsFunc(diff.hunks, v.undoes) {
		text = diff.undo(v.undoes)
	}
	return []byte(v.asCheckedOut(name, text)), diff.err
}

// Exists returns an error only if it cannot tell.
func (v *variant) Exists(name string) (bool, error) {
	name = v.plannedName(name)
	if presence := v.presenceOf(name); presence != nil {
		return v.undoes(presence) == presence.isGone, nil
	}
	exists, err := v.finder.config.Tree.Exists(name)
	return exists && (!v.isFresh || !v.finder.isUntracked(name)), err
}

// Glob visits the files that fileset() would find.
func (v *variant) Glob(dir, pattern string, visit func(string) error) error {
	return v.globExcept(dir, pattern, func(string) bool { return false }, visit)
}

func (v *variant) globExcept(dir, pattern string, isLeftOut func(string) bool, visit func(string) error) (err error) {
	f, asNamed, dir := v.finder, dir, v.plannedName(dir)
	if f.listings[dir] == nil {
		f.listings[dir] = &listing{map[string]bool{}, map[string]bool{}}
	}
	f.listings[asNamed], f.listings[dir].patterns[pattern] = f.listings[dir], true
	if len(v.glob(dir, pattern)) > maxListed {
		return errTooManyFiles
	}
	for _, match := range v.glob(dir, pattern) {
		name := path.Join(dir, match)
		if exists, _ := v.Exists(name); exists && !isLeftOut(match) && err == nil {
			if err = visit(match); f.isUntracked(name) {
				f.listings[dir].untracked[name] = true
			}
		}
	}
	return err
}

// Source returns a local module's files, or none if one of them cannot be parsed.
func (v *variant) Source(dir string, planned []*config.File) []*config.File {
	if len(planned) == 0 {
		dir = v.plannedName(dir)
		planned = v.finder.sources[dir]
	}
	return v.sources.Once(dir, func() []*config.File {
		files, size := slices.Clone(v.filesOf(dir, planned)), 0
		for n, file := range files {
			if file != nil && v.isFresh && v.finder.isConverted(file.Name) {
				files[n] = v.finder.parse(file.Name, v.asCheckedOut(file.Name, string(file.Content)))
			}
			if files[n] == nil {
				return nil
			}
			size += len(file.Content)
		}
		if !slices.Equal(files, planned) {
			v.finder.spent.bytesLoaded += size
		}
		return files
	})
}

// filesOf gives each definition of a changed file a file of its own. One that cannot be parsed is nil.
func (v *variant) filesOf(dir string, planned []*config.File) (files []*config.File) {
	if len(planned) == 0 {
		contents, _ := v.source(dir, nil)
		for _, name := range sortedNames(contents) {
			files = append(files, v.finder.parse(name, string(contents[name])))
		}
		return files
	}
	if v.name == asPlanned {
		return planned
	}
	diff := v.module(dir, planned)
	files = slices.Clone(diff.unchanged)
	for _, name := range diff.jsonFiles {
		if exists, _ := v.Exists(name); exists {
			content, _ := v.ReadFile(name)
			files = append(files, v.finder.parse(name, string(content)))
		}
	}
	for _, d := range diff.definitions {
		switch undone := len(only(d.changes.hunks, v.undoes)); {
		case undone == 0 && d.parsed != nil:
			files = append(files, d.parsed)
		case undone == len(d.changes.hunks) && d.old != nil:
			files = append(files, d.old)
		default:
			arguments := textDiff{d.arguments, d.changes.hunks}
			files = append(files, v.finder.parse(d.file, d.header+" {\n"+arguments.undo(v.undoes)+"}\n"))
		}
	}
	return files
}

// declares is false for a definition that the variant has only so that its uses can be evaluated.
func (v *variant) declares(module *config.Module, name string) bool {
	dir := v.plannedName(module.Dir)
	if v.name == asPlanned || v.finder.sources[dir] == nil {
		return true
	}
	presence := v.module(dir, v.finder.sources[dir]).presence[name]
	return presence == nil || v.undoes(presence) == presence.isGone
}
