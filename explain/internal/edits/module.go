package edits

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// moduleDiff compares the source of a local module with that of a revision.
type moduleDiff struct {
	// unchanged are the planned files that the revision has too, and definitions what the others hold on either side.
	unchanged   []*config.File
	definitions []definitionDiff
	// jsonFiles are compared line by line, like any other file.
	jsonFiles []string
	hunks     map[part][]*hunk
	// presence holds the hunk of each definition that only one side has.
	presence map[string]*hunk
	// isBroken is true when a file cannot be parsed, so that the revision was never applied.
	isBroken, isAbsent bool
	unreadable         *report.Statement
}

// part is one argument of a definition, or without one, all of them.
type part struct{ definition, argument string }

// definitionDiff is a definition as planned, or as the revision has it if it is gone. Every variant declares
// those of both sides, so that an edit to a use of one can be undone without the edit that declares it.
type definitionDiff struct {
	definition
	changes textDiff
	// old is the revision's side, if that has been parsed by itself.
	old *config.File
}

// source returns the contents of the files that a module had in the revision. Planned are those that it has now.
func (r *revision) source(dir string, planned []*config.File) (contents map[string][]byte, unreadable *report.Statement) {
	folder, _ := r.find(dir)
	entries, _ := folder.List()
	if len(r.finder.config.SourceNames(sortedNames(entries))) == 0 && len(planned) > 0 {
		// The module may have moved into a folder that was there before.
		if file, ok := r.finder.pathOf(planned[0].Name); ok {
			folder, _ = r.commit.Find(path.Dir(r.commit.FormerPath(file)))
			entries, _ = folder.List()
		}
	}
	contents = map[string][]byte{}
	add := func(name string, entry history.Entry, err error) {
		if content, exists, why := r.contentOf(name, entry, err); exists {
			contents[name], unreadable = content, cmp.Or(unreadable, why)
		}
	}
	for _, base := range r.finder.config.SourceNames(sortedNames(entries)) {
		add(path.Join(dir, base), entries[base], nil)
	}
	// A planned file may be a link, or come from a Terragrunt unit.
	for _, file := range planned {
		if inRepository, ok := r.finder.pathOf(file.Name); ok && contents[file.Name] == nil {
			entry, err := r.commit.Find(inRepository)
			add(file.Name, entry, err)
		}
	}
	return contents, unreadable
}

func (r *revision) module(dir string, planned []*config.File) *moduleDiff {
	return r.modules.Once(dir, func() *moduleDiff {
		f, diff := r.finder, &moduleDiff{hunks: map[part][]*hunk{}, presence: map[string]*hunk{}}
		f.sources[dir] = planned
		var oldFiles map[string][]byte
		oldFiles, diff.unreadable = r.source(dir, planned)
		diff.isAbsent = len(oldFiles) == 0
		old, now := sourceSet{map[string]definition{}, map[string]string{}}, sourceSet{map[string]definition{}, map[string]string{}}
		plannedFiles := map[string][]byte{}
		for _, file := range planned {
			if _, isOwn := f.pathOf(file.Name); !isOwn || !file.IsJSON() && bytes.Equal(oldFiles[file.Name], file.Content) {
				diff.unchanged = append(diff.unchanged, file)
				delete(oldFiles, file.Name)
			} else {
				plannedFiles[file.Name] = file.Content
			}
		}
		for _, name := range namesInEither(oldFiles, plannedFiles) {
			if path.Ext(name) == ".json" {
				diff.jsonFiles = append(diff.jsonFiles, name)
			} else if !f.addFile(old, name, string(oldFiles[name])) || !f.addFile(now, name, string(plannedFiles[name])) {
				diff.isBroken = true
				return diff
			}
		}
		r.compareDefinitions(diff, old.renamedAs(now), now.definitions, newPlaces(oldFiles, plannedFiles))
		return diff
	})
}

func (r *revision) compareDefinitions(diff *moduleDiff, old, planned map[string]definition, placeOf func(file string, line int) int) {
	for _, key := range namesInEither(old, planned) {
		then, now := old[key], planned[key]
		d := definitionDiff{definition: now, old: then.parsed}
		first, last := now.linesAbove+now.firstLine, now.linesAbove+now.lastLine
		if now.name == "" {
			d.definition, first = then, placeOf(then.file, then.linesAbove+then.firstLine)
			last = first
		}
		switch isOneSided := then.name == "" || now.name == ""; {
		case isOneSided && !d.isOverride():
			h := &hunk{Location: report.Location{File: d.file, Line: first}, lastLine: last, isPresence: true, isGone: now.name == ""}
			diff.presence[d.name] = r.add(h)
		case now.parsed == nil || now.parsed != then.parsed:
			if now.name == "" {
				// An override that is gone is like one that is empty.
				d.arguments, d.parsed = nil, nil
			}
			d.changes = r.compareArguments(d.file, then.arguments, d.arguments, now.linesAbove, func(oldLine int) int {
				return min(max(placeOf(then.file, then.linesAbove+oldLine), first), last)
			})
			for _, h := range d.changes.hunks {
				for _, holder := range []part{{d.name, ""}, {d.name, h.argument}} {
					diff.hunks[holder] = append(diff.hunks[holder], h)
				}
			}
		}
		diff.definitions = append(diff.definitions, d)
	}
}

// hunksIn returns the hunks that may change a part. The caller must not change them.
func (d *moduleDiff) hunksIn(wanted part) []*hunk {
	if presence := d.presence[wanted.definition]; presence != nil {
		return append([]*hunk{presence}, d.hunks[wanted]...)
	}
	return d.hunks[wanted]
}

// newPlaces returns a function that gives, for a line of an old file, the line of the planned file that stands in its place.
func newPlaces(old, planned map[string][]byte) func(file string, line int) int {
	places := map[string][]int{}
	return func(file string, line int) int {
		if places[file] == nil {
			lines := slices.Collect(strings.Lines(string(planned[file])))
			for _, pair := range align(slices.Collect(strings.Lines(string(old[file]))), lines) {
				if pair.End > pair.Start {
					places[file] = append(places[file], max(1, min(pair.ReplStart+1, len(lines))))
				}
			}
		}
		return places[file][line-1]
	}
}
