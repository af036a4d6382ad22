package config

import (
	"fmt"
	"maps"
	"slices"

	"tfexplain/planmodel"
)

// maxCalls bounds the module calls of a configuration. A few files that call each other twice over make millions.
const maxCalls = 20_000

// LoadSource reads a root module, and every module that it calls, where there is no plan to compare it with.
// A module whose folder is missing, empty or unreadable is left without source, and Warnings says why.
// One whose files cannot be used is an error.
func LoadSource(dir string, plan planmodel.MadeUp, getenv func(string) string) (*Config, error) {
	tree, err := OpenTree(dir)
	if err != nil {
		return nil, err
	}
	c := &Config{
		Tree: tree, plan: plan.Plan, sourceOnly: true, search: Search{Getenv: getenv}, planned: newModule(nil),
		Providers: map[string]*Provider{}, parsed: map[string]*File{},
	}
	names, err := tree.List(".")
	if err != nil {
		return nil, err
	}
	c.planned.Dir, c.byOpenTofu = ".", !slices.Equal(selectSource(names, true), selectSource(names, false))
	if c.Root, err = c.fromDisk(c.planned); err != nil {
		return nil, err
	}
	// To count each folder once is quick, and refuses most that is too large before it is loaded.
	if _, err := c.loadCalls(c.Root, map[string]int{}); err != nil {
		return nil, err
	}
	if _, err := c.loadCalls(c.Root, nil); err != nil {
		return nil, err
	}
	return c, nil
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

// HasSourceFiles is true when one of the names is that of a Terraform or OpenTofu file.
func HasSourceFiles(names []string) bool { return len(selectSource(names, true)) > 0 }
