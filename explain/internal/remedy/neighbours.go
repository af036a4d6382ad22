package remedy

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// neighbours are the files of the repository that this plan does not use, and that a patch may still break.
type neighbours struct {
	// calls holds, by the absolute path of a folder, the files that name it as a module's source.
	calls map[string][]string
	// callsByEnding holds the same for sources that start with an expression, by the text that follows it.
	callsByEnding map[string][]string
	// tests holds the content of each test file, by its absolute path.
	tests map[string]string
}

var (
	moduleSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(\.\.?/[^"]*|\$\{.*\}[^"}]*)"`)
	callingFile  = regexp.MustCompile(`\.(tf|tofu|hcl|(tf|tofu)\.json)$`)
	testFile     = regexp.MustCompile(`\.(tftest|tofutest|tfmock)\.(hcl|json)$`)
)

// neighbours looks through the repository, or without one, through the root module's folder.
func (f *fixer) neighbours() *neighbours {
	return f.kept.neighbours.Once(func() *neighbours {
		tree := f.Config.Tree
		n := &neighbours{calls: map[string][]string{}, callsByEnding: map[string][]string{}, tests: map[string]string{}}
		// A folder that cannot be read is passed over, and no other error arises.
		_ = filepath.WalkDir(cmp.Or(tree.Repository, tree.Dir), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, entry.Name()):
				return fs.SkipDir
			case entry.Type().IsRegular() && (callingFile.MatchString(entry.Name()) || testFile.MatchString(entry.Name())):
				content, _ := tree.ReadFile(name)
				n.add(name, string(content))
			}
			return nil
		})
		return n
	})
}

func (n *neighbours) add(file, content string) {
	if testFile.MatchString(file) {
		n.tests[file] = content
		return
	}
	for line := range strings.Lines(content) {
		// A regular expression is slow, and few lines need it.
		if !strings.Contains(line, "source\"") && !strings.Contains(line, "source ") && !strings.Contains(line, "source=") || strings.HasPrefix(line, "resource") {
			continue
		}
		for _, match := range moduleSource.FindAllStringSubmatch(line, -1) {
			if at := strings.LastIndex(match[1], "}"); at >= 0 {
				ending := path.Clean("/" + match[1][at+1:])
				n.callsByEnding[ending] = append(n.callsByEnding[ending], file)
			} else {
				dir := filepath.Join(filepath.Dir(file), filepath.FromSlash(match[1]))
				n.calls[dir] = append(n.calls[dir], file)
			}
		}
	}
}

func (n *neighbours) callersOf(dir string) []string {
	callers := slices.Clone(n.calls[dir])
	for ending, files := range n.callsByEnding {
		if ending != "/" && strings.HasSuffix(filepath.ToSlash(dir), ending) {
			callers = append(callers, files...)
		}
	}
	slices.Sort(callers)
	return callers
}

// foreignCallers holds, by the folder of each local module of this configuration, the files outside the
// configuration that call it, or that call a module which does.
func (f *fixer) foreignCallers() map[string][]string {
	return f.kept.foreignCallers.Once(func() map[string][]string {
		tree := f.Config.Tree
		own := map[string]bool{tree.Unit: true}
		f.Config.Root.Walk(func(module *config.Module) { own[tree.Absolute(module.Dir)] = true })
		foreign, direct := map[string][]string{}, map[string][]string{}
		f.Config.Root.Walk(func(module *config.Module) {
			if _, ok := direct[module.Dir]; !ok && !module.Downloaded {
				direct[module.Dir] = slices.DeleteFunc(f.neighbours().callersOf(tree.Absolute(module.Dir)), func(file string) bool { return own[filepath.Dir(file)] })
			}
			callers := slices.Concat(foreign[module.Dir], direct[module.Dir])
			if module.Caller != nil {
				callers = append(callers, foreign[module.Caller.Parent.Dir]...)
			}
			foreign[module.Dir] = patch.Distinct(callers)
		})
		return foreign
	})
}

// moduleDirOf returns the folder of the nearest module that holds a file, or "".
func (f *fixer) moduleDirOf(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if _, ok := f.foreignCallers()[dir]; ok {
			return dir
		}
		if path.Base(dir) == ".." || dir == path.Dir(dir) {
			return ""
		}
	}
}

// otherCallersOf lists the files outside this configuration that call a module which a change edits.
func (f *fixer) otherCallersOf(change *patch.Change) (callers []string) {
	for _, file := range change.Files() {
		for _, caller := range f.foreignCallers()[f.moduleDirOf(file)] {
			callers = append(callers, f.Config.Tree.Relative(caller))
		}
	}
	slices.Sort(callers)
	return callers
}

// checkNoOtherCallers is for an edit that was checked with this plan's inputs, and may be wrong with others.
func (f *fixer) checkNoOtherCallers(change *patch.Change) error {
	if callers := f.otherCallersOf(change); len(callers) > 0 {
		return refuse(report.HasOtherCaller, callers[0])
	}
	for _, file := range change.Files() {
		if f.Config.Tree.Repository == "" && strings.HasPrefix(f.moduleDirOf(file), "..") {
			return refuse(report.MayHaveOtherCallers, f.moduleDirOf(file))
		}
	}
	return nil
}

// checkNotInTests refuses to remove a data source that a test of its module, or of one that calls it, names or mocks.
func (f *fixer) checkNotInTests(read *config.Resource) error {
	tests := f.neighbours().tests
	if len(tests) == 0 {
		return nil
	}
	tree := f.Config.Tree
	mention := regexp.MustCompile(`\b` + regexp.QuoteMeta(read.Name.String()) + `([^\w-]|$)|mock_data"?[\s:{]*"` + regexp.QuoteMeta(read.Name.Type) + `"`)
	var dirs []string
	for _, module := range f.modulesLike(read.Module) {
		for ; module.Caller != nil; module = module.Caller.Parent {
			dirs = append(dirs, tree.Absolute(module.Dir))
		}
	}
	dirs = append(patch.Distinct(dirs), tree.Dir)
	for _, file := range slices.Sorted(maps.Keys(tests)) {
		isNear := slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(file, dir+string(os.PathSeparator)) })
		if isNear && mention.MatchString(tests[file]) {
			return patch.Refuse(report.Statement{Kind: report.NamedInTest, Subject: read.Name.String(), Other: tree.Relative(file)})
		}
	}
	return nil
}
