package config

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"tfexplain/planmodel"
)

// maxCalls bounds the module calls of a configuration. A few files that call each other twice over make millions.
const maxCalls = 20_000

// LoadSource reads the root module in one of a tree's folders, where there is no plan to compare it with.
// A module whose folder is missing, empty or unreadable is left without source, and Warnings says why.
func LoadSource(tree *Tree, dir string, getenv func(string) string) (c *Config, err error) {
	c = withoutPlan(tree, getenv)
	tree.admitModule(dir)
	names, _ := tree.List(dir)
	c.planned.Dir, c.byOpenTofu = dir, !slices.Equal(selectSource(names, true), selectSource(names, false))
	if dir == "" || !HasSourceFiles(names) {
		return c, nil
	}
	c.Root, err = c.fromDisk(c.planned)
	return c, err
}

func withoutPlan(tree *Tree, getenv func(string) string) *Config {
	c := newConfig(planmodel.NewMadeUp().Plan, Search{Getenv: getenv})
	c.Tree, c.sourceOnly = tree, true
	return c
}

// LoadCalls loads every module below the root. One whose files cannot be used is an error.
func (c *Config) LoadCalls() error {
	// To count each folder once is quick, and refuses most that is too large before it is loaded.
	_, err := c.loadCalls(c.Root, map[string]int{})
	if err == nil {
		_, err = c.loadCalls(c.Root, nil)
	}
	return err
}

// loadCalls loads and counts the modules below one. Unless byFolder is nil, a folder that is in it is not entered again.
func (c *Config) loadCalls(module *Module, byFolder map[string]int) (calls int, err error) {
	if known, ok := byFolder[module.Dir]; ok {
		return known, nil
	}
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		call := module.Calls[name]
		if err := c.checkCall(call); err != nil {
			return 0, fmt.Errorf("%s:%d: the source of module.%s cannot be used: %w", call.Range.Filename, call.Range.Start.Line, name, err)
		}
		below, err := c.loadCalls(call.Module(), byFolder)
		if err != nil {
			return 0, err
		}
		if calls += 1 + below; calls > maxCalls {
			return 0, fmt.Errorf("it has more than the limit of %d module calls", maxCalls)
		}
	}
	if byFolder != nil {
		byFolder[module.Dir] = calls
	}
	return calls, nil
}

func (c *Config) checkCall(call *Call) error {
	child := call.Module()
	if child.isTooDeep() {
		return fmt.Errorf("modules are nested deeper than the limit of %d", planmodel.MaxModuleDepth)
	}
	if !child.HasSource {
		// A Git submodule that is not checked out is an empty folder.
		if names, _ := c.Tree.List(child.Dir); child.Dir == "" || !HasSourceFiles(names) {
			return nil
		}
		// The first attempt kept only a warning.
		_, err := c.fromDisk(child)
		return err
	}
	for outer := call; outer != nil; outer = outer.Parent.Caller {
		if outer.Parent.Dir == child.Dir {
			return fmt.Errorf("the module in %s calls itself", child.Dir)
		}
	}
	return nil
}

// PassesOver is true for a file of source or of values that is a link to nothing in the tree. It leaves a warning.
func (c *Config) PassesOver(name string) bool {
	if base := []string{path.Base(name)}; !HasSourceFiles(base) && len(AutomaticVarFiles(base)) == 0 {
		return false
	}
	_, err := c.Tree.Resolve(name)
	if err != nil {
		c.warn(ModuleUnused, name, err)
	}
	return err != nil
}

// HasSourceFiles is true when one of the names is that of a Terraform or OpenTofu file.
func HasSourceFiles(names []string) bool { return len(selectSource(names, true)) > 0 }
