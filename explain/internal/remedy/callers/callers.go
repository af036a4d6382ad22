// Package callers finds the files of a repository that a plan does not use, and that a patch may still break:
// other root modules that call an edited module, and tests.
package callers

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
	"sync"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Repositories keeps the scan of each repository, so that its plans share one. It is safe for concurrent use.
type Repositories struct {
	mutex sync.Mutex
	scans memo.Map[string, *scan]
}

// scan is what one repository holds. All paths are absolute.
type scan struct {
	// calls holds, by folder, the files that name it as a module's source, or that are links to its files.
	calls map[string][]string
	// callsByEnding holds the same for sources that start with an expression, by the text that follows it. With none, any folder may be meant.
	callsByEnding map[string][]string
	// tests holds the content of each test file.
	tests map[string]string
}

var (
	moduleSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*(?:"(\.\.?/[^"]*|\$\{.*\}[^"}]*)"|find_in_parent_folders\(\s*"([^"]+)"|(\w))`)
	callingFile  = regexp.MustCompile(`\.(tf|tofu|hcl|(tf|tofu)\.json)$`)
	testFile     = regexp.MustCompile(`\.(tftest|tofutest|tfmock)\.(hcl|json)$`)
)

// scanOf looks through the repository, or without one, through the root module's folder.
func (r *Repositories) scanOf(tree *config.Tree) *scan {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	top := cmp.Or(tree.Repository, tree.Dir)
	return r.scans.Once(top, func() *scan {
		s := &scan{calls: map[string][]string{}, callsByEnding: map[string][]string{}, tests: map[string]string{}}
		// A folder that cannot be read is passed over, and no other error arises.
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, entry.Name()):
				return fs.SkipDir
			case entry.IsDir() || !callingFile.MatchString(name) && !testFile.MatchString(name):
			default:
				content, _ := tree.ReadFile(name)
				s.add(name, string(content))
				if entry.Type().IsRegular() {
					return nil
				}
				if target, err := filepath.EvalSymlinks(name); err == nil {
					s.calls[filepath.Dir(target)] = append(s.calls[filepath.Dir(target)], name)
				}
			}
			return nil
		})
		return s
	})
}

func (s *scan) add(file, content string) {
	if testFile.MatchString(file) {
		s.tests[file] = content
		return
	}
	for line := range strings.Lines(content) {
		// A regular expression is slow, and few lines need it.
		if strings.Count(line, "source") == strings.Count(line, "resource") {
			continue
		}
		for _, match := range moduleSource.FindAllStringSubmatch(line, -1) {
			ending, isUnit := match[1][strings.LastIndex(match[1], "}")+1:], strings.HasSuffix(file, ".hcl") && strings.Contains(content, "terraform")
			switch isPlain := match[1] != "" && !strings.Contains(match[1], "${"); {
			case isPlain && (!isUnit || filepath.Base(file) == "terragrunt.hcl"):
				dir := withoutLinks(filepath.Join(filepath.Dir(file), filepath.FromSlash(match[1])))
				s.calls[dir] = append(s.calls[dir], file)
			case match[2] != "" || strings.HasPrefix(ending, "/"):
				ending = path.Clean("/" + ending + match[2])
				s.callsByEnding[ending] = append(s.callsByEnding[ending], file)
			case isUnit:
				s.callsByEnding["/"] = append(s.callsByEnding["/"], file)
			}
		}
	}
}

// withoutLinks leaves a folder that does not exist as it is.
func withoutLinks(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir)
}

func (s *scan) callersOf(dir string) []string {
	callers := slices.Clone(s.calls[withoutLinks(dir)])
	for ending, files := range s.callsByEnding {
		if ending == "/" || strings.HasSuffix(filepath.ToSlash(dir), ending) {
			callers = append(callers, files...)
		}
	}
	slices.Sort(callers)
	return callers
}

// Callers answers for one configuration. It scans nothing until it is asked.
type Callers struct {
	Repositories *Repositories
	Config       *config.Config
	foreign      memo.Value[map[string][]string]
}

// byModule holds, by the folder of each local module of this configuration, the files outside the
// configuration that call it, or that call a module which does.
func (c *Callers) byModule() map[string][]string {
	return c.foreign.Once(func() map[string][]string {
		tree := c.Config.Tree
		own := map[string]bool{tree.Unit: true}
		c.Config.Root.Walk(func(module *config.Module) { own[withoutLinks(tree.Absolute(module.Dir))] = true })
		foreign, direct := map[string][]string{}, map[string][]string{}
		c.Config.Root.Walk(func(module *config.Module) {
			if _, ok := direct[module.Dir]; !ok && !module.Downloaded {
				direct[module.Dir] = slices.DeleteFunc(c.Repositories.scanOf(tree).callersOf(tree.Absolute(module.Dir)), func(file string) bool { return own[filepath.Dir(file)] })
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
func (c *Callers) moduleDirOf(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if _, ok := c.byModule()[dir]; ok {
			return dir
		}
		if path.Base(dir) == ".." || dir == path.Dir(dir) {
			return ""
		}
	}
}

// Of lists the files outside this configuration that call a module which holds one of some files.
func (c *Callers) Of(files []string) (callers []string) {
	for _, file := range files {
		for _, caller := range c.byModule()[c.moduleDirOf(file)] {
			callers = append(callers, c.Config.Tree.Relative(caller))
		}
	}
	slices.Sort(callers)
	return callers
}

// CheckNone is for an edit that was checked with this configuration's inputs, and may be wrong with others.
func (c *Callers) CheckNone(files []string) error {
	if callers := c.Of(files); len(callers) > 0 {
		return patch.RefuseFor(report.HasOtherCaller, callers[0])
	}
	for _, file := range files {
		// Any root module may read a file that lies outside these modules.
		if dir := c.moduleDirOf(file); dir == "" || c.Config.Tree.Repository == "" && strings.HasPrefix(dir, "..") {
			return patch.RefuseFor(report.MayHaveOtherCallers, cmp.Or(dir, file))
		}
	}
	return nil
}

// CheckNotInTests refuses to remove a block that a test of its module, or of one that calls it, names or mocks.
// Copies are the block as each call of its module has it.
func (c *Callers) CheckNotInTests(copies []*config.Resource) error {
	tree, name := c.Config.Tree, copies[0].Name
	tests := c.Repositories.scanOf(tree).tests
	mention := regexp.MustCompile(`\b` + regexp.QuoteMeta(name.String()) + `([^\w-]|$)|mock_data"?[\s:{]*"` + regexp.QuoteMeta(name.Type) + `"`)
	dirs := []string{tree.Dir}
	for _, block := range copies {
		for module := block.Module; module.Caller != nil; module = module.Caller.Parent {
			dirs = append(dirs, tree.Absolute(module.Dir))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(tests)) {
		isNear := slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(file, dir+string(os.PathSeparator)) })
		if isNear && mention.MatchString(tests[file]) {
			return patch.Refuse(report.Statement{Kind: report.NamedInTest, Subject: name.String(), Other: tree.Relative(file)})
		}
	}
	return nil
}
