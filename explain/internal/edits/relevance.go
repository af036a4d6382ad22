package edits

import (
	"cmp"
	"slices"
)

// This file picks out the hunks and revisions that can matter to a value, so that the others cost little.

// plainFiles are those that a value comes from, and that are compared line by line.
func (f *Finder) plainFiles(reached *reach, in *inputs) []string {
	files := slices.Clip(in.files)
	if len(reached.rootVariables()) > 0 {
		files = append(files, f.variableSources().files...)
	}
	for _, named := range reached.names {
		for _, file := range named.module.Files {
			if file.IsJSON() && !slices.Contains(files, file.Name) {
				files = append(files, file.Name)
			}
		}
	}
	return files
}

// hunksIn returns the hunks in the definitions and files that the value comes from.
func (s *search) hunksIn(r *revision) []*hunk {
	hunks := slices.Clone(r.hunksOf(s.reach))
	for _, name := range s.files {
		hunks = append(hunks, r.file(name).hunks...)
		for listed := range s.listed[name] {
			if diff := r.files[listed]; diff != nil && diff.presence() != nil {
				hunks = append(hunks, diff.presence())
			}
		}
	}
	slices.SortFunc(hunks, func(a, b *hunk) int { return cmp.Compare(a.index, b.index) })
	return slices.Compact(hunks)
}

// maxGlances is how many definitions are searched for in a revision's text before it is cheaper to parse that.
const maxGlances = 64

// mayDifferIn is false when all that the value comes from is the same in a revision, which then need not be evaluated.
func (s *search) mayDifferIn(r *revision, isRecent bool) bool {
	if r.commit == s.repository.Head {
		// Evaluating the planned source has compared all that it read with this revision.
		return len(r.hunks) > 0
	}
	mayDiffer := func(file string) bool { return s.listed[file] != nil || len(r.file(file).hunks) > 0 }
	return isRecent || slices.ContainsFunc(s.files, mayDiffer) || len(r.hunksOf(s.reach)) > 0
}

// hunksOf returns the hunks in a reach's definitions. The caller must not change them.
func (r *revision) hunksOf(reached *reach) []*hunk {
	return r.reached.Once(reached, func() (hunks []*hunk) {
		r.glances += len(reached.names)
		if r.glances <= maxGlances && !slices.ContainsFunc(reached.names, r.mayLack) {
			return nil
		}
		for _, named := range reached.names {
			hunks = append(hunks, r.module(named.module.Dir).byName[named.name]...)
		}
		return hunks
	})
}

// mayLack is false when the revision's text, which has not been parsed, holds a definition just as it is planned.
func (r *revision) mayLack(named moduleName) bool {
	planned := r.finder.modules[named.module.Dir].definitions[named.name]
	return len(planned) != 1 || r.modules[named.module.Dir] != nil || slices.ContainsFunc(planned, func(d definition) bool {
		content, _ := r.read(d.file.Name, d.file.Content)
		return !d.isIn(content)
	})
}

// breaks is true when the revision's source of a definition's module cannot be parsed.
func (r *revision) breaks(named moduleName) bool { return r.module(named.module.Dir).isBroken }
