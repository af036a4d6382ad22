package explain

import (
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

// addPlaces works out where the locations of an otherwise finished report lie in the team's own files.
func (b *builder) addPlaces() {
	tree, places := b.Config.Tree, &b.report.Places
	places.Downloaded = map[string]report.Location{}
	for dir, call := range b.Config.Downloads() {
		places.Downloaded[dir] = report.At(call)
	}
	if tree == nil {
		if len(b.evidence.Source.Dirs) > 0 {
			places.Anchors = map[string]report.Location{"": anchorIn(b.evidence.homeOf(nil))}
		}
		return
	}
	if tree.Repository != "" {
		dir, _ := filepath.Rel(tree.Repository, tree.Dir)
		// A submodule's .git is a file that names a folder in that of its superproject.
		pointer, _ := os.ReadFile(filepath.Join(tree.Repository, ".git"))
		places.RepositoryDir, places.InSubmodule = filepath.ToSlash(dir), submoduleGitDir.Match(pointer)
		var paths memo.Map[string, string]
		places.Hosted = func(file string) string {
			if places.InSubmodule {
				return ""
			}
			return paths.Once(file, func() string { return hostedPath(tree, file) })
		}
	}
	places.Anchors = b.anchors(places.Hosted)
	if tree.Unit != "" {
		placeUnit(places, tree)
	}
}

// placeUnit leads the files of Terragrunt's working copy back to where they come from.
func placeUnit(places *report.Places, tree *config.Tree) {
	if unit, err := filepath.Rel(tree.Repository, tree.Unit); err == nil {
		places.Unit = filepath.ToSlash(unit)
	}
	places.Anchors[""] = unitSource(tree)
	places.Relocate = func(location report.Location) report.Location {
		original := tree.Absolute(location.File)
		if strings.Contains(filepath.ToSlash(original), "/.terragrunt-cache/") {
			// Terragrunt downloaded or generated it.
			return places.Anchors[""]
		}
		return report.Location{File: tree.Relative(original), Line: location.Line}
	}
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

// anchorIn picks a file to stand for a plan whose source was not read, named from its repository's top.
func anchorIn(folder string) report.Location {
	tree, err := config.OpenTree(folder)
	if err != nil {
		return report.Location{}
	}
	names, _ := tree.List(".")
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") })
	if len(names) == 0 {
		return report.Location{}
	}
	name := names[max(slices.Index(names, "main.tf"), slices.IndexFunc(names, func(name string) bool { return config.HasSourceFiles([]string{name}) }), 0)]
	if inRepository, ok := tree.InRepository(name); ok {
		name = inRepository
	}
	return report.Location{File: name, Line: 1}
}
