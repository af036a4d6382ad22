package edits

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// revision is a commit, as the hunks that lead from it to the planned source. Each file is compared when it is first needed.
type revision struct {
	finder *Finder
	commit *history.Commit
	// isIncomplete is true once something that was needed could not be read.
	isIncomplete bool

	hunks []*hunk
	// changed holds every line that a hunk covers.
	changed  map[report.Location]bool
	files    map[string]*fileDiff
	modules  map[string]*moduleDiff
	variants memo.Map[variantKey, *variant]
	// nothingUndone is set for the commit that is checked out.
	nothingUndone *variant
	// reached holds the hunks in the definitions of each reach, and glances counts those that were searched for unparsed.
	reached memo.Map[*reach, []*hunk]
	glances int
}

func (f *Finder) revisionOf(commit *history.Commit) *revision {
	if f.revisions[commit] == nil {
		f.revisions[commit] = &revision{
			finder: f, commit: commit, changed: map[report.Location]bool{},
			files: map[string]*fileDiff{}, modules: map[string]*moduleDiff{},
		}
	}
	return f.revisions[commit]
}

func (r *revision) add(hunks ...*hunk) []*hunk {
	for _, h := range hunks {
		h.index, r.hunks = len(r.hunks), append(r.hunks, h)
		for line := h.Line; line <= h.lastLine; line++ {
			r.changed[report.Location{File: h.File, Line: line}] = true
		}
	}
	return hunks
}

// find returns false for what the commit does not have.
func (r *revision) find(name string) (history.Entry, bool) {
	inRepository, ok := r.finder.pathOf(name)
	if !ok {
		return history.Entry{}, false
	}
	entry, err := r.commit.Find(inRepository)
	r.isIncomplete = r.isIncomplete || err != nil && !errors.Is(err, fs.ErrNotExist)
	return entry, err == nil
}

// list returns what a folder held.
func (r *revision) list(dir string) map[string]history.Entry {
	folder, ok := r.find(dir)
	if !ok || !folder.IsFolder() {
		return nil
	}
	entries, err := folder.List()
	r.isIncomplete = r.isIncomplete || err != nil
	return entries
}

// filteredStarts begin what Git LFS and git-crypt commit in place of a file's content.
var filteredStarts = []string{"version https://git-lfs", "\x00GITCRYPT"}

// read returns a file as a checkout like the present one would have it. One that cannot be read is taken to be as planned.
func (r *revision) read(name string, planned []byte) ([]byte, bool) {
	entry, ok := r.find(name)
	if !ok || !entry.IsFile() {
		return nil, false
	}
	content, err := entry.Read()
	if err != nil || slices.ContainsFunc(filteredStarts, func(start string) bool { return bytes.HasPrefix(content, []byte(start)) }) {
		r.isIncomplete = true
		return planned, true
	}
	if r.finder.isConverted(name, planned) && !bytes.Contains(content, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return content, true
}

// fileDiff compares a file line by line.
type fileDiff struct {
	// content is the planned one, or the revision's if the file is gone.
	content []byte
	// err is why the planned file cannot be read.
	err   error
	hunks []*hunk
}

// presence returns the hunk of a file that only one side has, or nil.
func (d *fileDiff) presence() *hunk {
	if len(d.hunks) == 1 && d.hunks[0].isPresence {
		return d.hunks[0]
	}
	return nil
}

func (r *revision) file(name string) *fileDiff {
	if r.files[name] != nil {
		return r.files[name]
	}
	diff := &fileDiff{}
	diff.content, diff.err = r.finder.readPlanned(name)
	old, wasThere := r.read(name, diff.content)
	isVariables := slices.Contains(r.finder.variableSources().files, name) && !strings.HasSuffix(name, ".json")
	switch {
	case errors.Is(diff.err, fs.ErrNotExist) && wasThere:
		diff.content, diff.hunks = old, r.add(presenceHunk(name, 1))
	case diff.err != nil, wasThere && bytes.Equal(old, diff.content):
	case !wasThere && !r.finder.isTracked(name):
	case !wasThere && !isVariables:
		diff.hunks = r.add(presenceHunk(name, 1))
	case bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(diff.content, 0) >= 0:
		diff.hunks = r.add(&hunk{Location: report.Location{File: name, Line: 1}, lastLine: 1, end: len(diff.content), old: string(old)})
	default:
		diff.hunks = r.add(excerpt{file: name, text: string(diff.content), line: 1, isHCL: isVariables}.hunksFrom(string(old))...)
	}
	r.files[name] = diff
	return diff
}

// moduleDiff compares a module's source a definition at a time.
type moduleDiff struct {
	// byName holds the hunks of each definition, and byFile those with bytes, in order.
	byName, byFile map[string][]*hunk
	// gone holds, for each file, the text of the definitions that only the revision has. Every variant declares
	// those of both sides, so that an edit to a use of one can be undone without the edit that declares it.
	gone map[string]string
	// isBroken is true when a file cannot be parsed, so that the revision was never applied.
	isBroken bool
}

// presenceOf returns the hunk of a definition that only one side has, or nil.
func (d *moduleDiff) presenceOf(name string) *hunk {
	if hunks := d.byName[name]; len(hunks) == 1 && hunks[0].isPresence {
		return hunks[0]
	}
	return nil
}

// module compares a folder that Finder.localModule has seen.
func (r *revision) module(dir string) *moduleDiff {
	if r.modules[dir] != nil {
		return r.modules[dir]
	}
	planned := r.finder.modules[dir]
	diff := &moduleDiff{byName: map[string][]*hunk{}, byFile: map[string][]*hunk{}, gone: map[string]string{}}
	r.modules[dir] = diff
	oldFiles := r.sourceFiles(dir, planned.files)
	diff.isBroken = slices.Contains(oldFiles, nil)
	oldFiles = slices.DeleteFunc(oldFiles, func(file *config.File) bool { return file == nil })
	if slices.Equal(oldFiles, planned.files) {
		return diff
	}
	old := definitionsIn(oldFiles)
	for _, from := range sortedNames(planned.renames) {
		if to := planned.renames[from]; old[to] == nil && old[from] != nil {
			old[to] = old[from]
			delete(old, from)
		}
	}
	for _, name := range sortedNames(planned.definitions) {
		for n, now := range planned.definitions[name] {
			var hunks []*hunk
			if n >= len(old[name]) {
				hunks = []*hunk{presenceHunk(now.file.Name, now.whole.Start.Line)}
				hunks[0].lastLine = now.whole.End.Line
			} else if then := old[name][n]; then.file != now.file {
				hunks = now.hunksFrom(planned.renames.apply(then.excerpt().text))
				diff.byFile[now.file.Name] = append(diff.byFile[now.file.Name], hunks...)
			}
			diff.byName[name] = append(diff.byName[name], r.add(hunks...)...)
		}
	}
	places := map[*config.File][]int{}
	for _, name := range sortedNames(old) {
		for _, then := range old[name][min(len(old[name]), len(planned.definitions[name])):] {
			if places[then.file] == nil {
				places[then.file] = placesOfLines(then.file, planned.files)
			}
			diff.gone[then.file.Name] += planned.renames.apply(then.standalone())
			diff.byName[name] = append(diff.byName[name], r.add(presenceHunk(then.file.Name, places[then.file][then.whole.Start.Line]))...)
		}
	}
	for _, hunks := range diff.byFile {
		slices.SortStableFunc(hunks, func(a, b *hunk) int { return cmp.Compare(a.start, b.start) })
	}
	return diff
}

func (d definition) hunksFrom(old string) []*hunk {
	if now := d.excerpt(); now.text != old {
		return now.hunksFrom(old)
	}
	return nil
}

// placesOfLines gives, for each line number of an old file, the line of the planned file that stands in its place.
func placesOfLines(old *config.File, planned []*config.File) []int {
	var lines []string
	if at := slices.IndexFunc(planned, func(file *config.File) bool { return file.Name == old.Name }); at >= 0 {
		lines = slices.Collect(strings.Lines(string(planned[at].Content)))
	}
	places := []int{0}
	for _, pair := range align(slices.Collect(strings.Lines(string(old.Content))), lines) {
		if pair.End > pair.Start {
			places = append(places, max(1, min(pair.ReplStart+1, len(lines))))
		}
	}
	return places
}

// sourceFiles parses a module as the revision has it. A file that is as planned is the planned one itself,
// and one that cannot be parsed is nil.
func (r *revision) sourceFiles(dir string, planned []*config.File) (files []*config.File) {
	asPlanned := map[string]*config.File{}
	for _, name := range r.finder.config.SourceNames(sortedNames(r.list(dir))) {
		asPlanned[path.Join(dir, name)] = &config.File{}
	}
	for _, file := range planned {
		asPlanned[file.Name] = file
	}
	for _, name := range sortedNames(asPlanned) {
		content, wasThere := r.read(name, asPlanned[name].Content)
		switch {
		case !wasThere:
		case asPlanned[name].Name != "" && bytes.Equal(content, asPlanned[name].Content):
			files = append(files, asPlanned[name])
		default:
			files = append(files, r.finder.parse(name, content))
		}
	}
	return files
}
