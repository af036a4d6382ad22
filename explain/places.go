package explain

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// places works out where the locations of an otherwise finished report lie in the team's own files.
func (b *builder) places() report.Places {
	tree := b.Config.Tree
	if tree == nil {
		return report.Places{}
	}
	places := report.Places{Home: cmp.Or(tree.Unit, tree.Dir)}
	if tree.Repository != "" {
		// A submodule's .git is a file that names a folder in that of its superproject.
		pointer, _ := os.ReadFile(filepath.Join(tree.Repository, ".git"))
		places.InSubmodule = submoduleGitDir.Match(pointer)
		var paths memo.Map[string, string]
		places.Hosted = func(file string) string {
			if places.InSubmodule {
				return ""
			}
			return paths.Once(file, func() string { return hostedPath(tree, file) })
		}
	}
	places.Anchors = b.anchors(places.Hosted)
	if tree.Unit == "" {
		return places
	}
	if unit, err := filepath.Rel(tree.Repository, tree.Unit); err == nil {
		places.Unit = filepath.ToSlash(unit)
	}
	places.Anchors[""] = unitSource(tree)
	places.Relocated = map[string]report.Location{}
	for file := range b.namedFiles(places.Anchors) {
		original := tree.Relative(tree.Absolute(file))
		switch {
		case strings.Contains(filepath.ToSlash(tree.Absolute(file)), "/.terragrunt-cache/"):
			// Terragrunt downloaded or generated it.
			places.Relocated[file] = places.Anchors[""]
		case original != file:
			places.Relocated[file] = report.Location{File: original}
		}
	}
	return places
}

var submoduleGitDir = regexp.MustCompile(`\.git/(worktrees/[^/]+/)?modules/`)

func hostedPath(tree *config.Tree, file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(tree.Dir, file)
	}
	inRepository, ok := tree.InRepository(file)
	if !ok {
		return ""
	}
	for dir := path.Dir(inRepository); dir != "."; dir = path.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(tree.Repository, dir, ".git")); err == nil {
			return ""
		}
	}
	return inRepository
}

func (b *builder) anchors(hosted func(file string) string) map[string]report.Location {
	isShown := func(at report.Location) bool { return at.IsKnown() && (hosted == nil || hosted(at.File) != "") }
	anchors := map[string]report.Location{}
	if files := b.Config.Root.Files; len(files) > 0 {
		main := slices.IndexFunc(files, func(file *config.File) bool { return path.Base(file.Name) == "main.tf" })
		anchors[""] = report.Location{File: files[max(main, 0)].Name, Line: 1}
	}
	for _, finding := range b.report.Everything() {
		if finding.Module == "" || isShown(finding.Location) {
			continue
		}
		// A call has a line only where its caller has source.
		for module := b.Config.ModuleAt(finding.Module); module != nil && module.Caller != nil; module = module.Caller.Parent {
			if call := report.At(module.Caller.Range); isShown(call) {
				anchors[finding.Module] = call
				break
			}
		}
	}
	return anchors
}

// namedFiles returns every file that the report or an anchor points to.
func (b *builder) namedFiles(anchors map[string]report.Location) map[string]bool {
	files := map[string]bool{}
	for _, step := range b.report.Steps {
		files[step.Location.File] = true
		for _, edit := range step.Edits {
			files[edit.File] = true
		}
	}
	for _, finding := range b.report.Everything() {
		files[finding.Location.File] = true
	}
	for _, calls := range []map[string]report.Location{anchors, b.report.Downloaded} {
		for _, call := range calls {
			files[call.File] = true
		}
	}
	delete(files, "")
	return files
}

var sourceArgument = regexp.MustCompile(`(?m)^[ \t]*source[ \t]*=`)

// unitSource returns the line of a unit's terragrunt.hcl that names its source, or else the first.
func unitSource(tree *config.Tree) report.Location {
	file := filepath.Join(tree.Unit, "terragrunt.hcl")
	location := report.Location{File: tree.Relative(file), Line: 1}
	if content, err := tree.ReadFile(file); err == nil {
		if at := sourceArgument.FindIndex(content); at != nil {
			location.Line += strings.Count(string(content[:at[0]]), "\n")
		}
	}
	return location
}
