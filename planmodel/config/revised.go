package config

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Overlay gives the files of another revision, by their names in the Tree.
type Overlay interface {
	ReadFile(name string) ([]byte, error)
	Exists(name string) (bool, error)
	Glob(dir, pattern string, visit func(name string) error) error
	// Source returns a local module's files. Planned is empty for a folder that the plan does not use.
	Source(dir string, planned []*File) []*File
	// Download returns the folder of another version of a downloaded module, if the call names one that is at hand, and else "".
	Download(call *Call, planned *Module) string
}

// Revised returns the configuration as it is in another revision. A downloaded module stays as it is,
// unless the overlay has the version that is called.
// A module that cannot be loaded is empty.
func (c *Config) Revised(overlay Overlay) *Config {
	tree := *c.Tree
	tree.overlay = overlay
	revised := *c
	revised.unpatched, revised.Tree, revised.Providers = c, &tree, maps.Clone(c.Providers)
	revised.Root = revised.revise(nil, c.Root, c.Root.Dir)
	return &revised
}

func (c *Config) reviseChild(call *Call) *Module {
	original := c.unpatched.ModuleAt(call.Path())
	switch {
	case call.isLocal() && !call.Parent.Downloaded && call.Parent.HasSource:
		return c.revise(call, original, path.Join(call.Parent.Dir, strings.ReplaceAll(call.Source, `\`, "/")))
	case original != nil:
		if dir := c.Tree.overlay.Download(call, original); dir != "" {
			return c.revise(call, original, dir)
		}
		return c.copyOf(original, call)
	}
	return newModule(call)
}

// revise loads a module from a folder of the overlay. Original is nil for a call that the plan does not have.
func (c *Config) revise(call *Call, original *Module, dir string) *Module {
	module := newModule(call)
	var planned []*File
	if original != nil && original.Dir == dir {
		if original.Downloaded || !original.OnDisk {
			return c.copyOf(original, call)
		}
		planned = original.Files
	}
	files := c.Tree.overlay.Source(dir, planned)
	if len(files) == 0 || module.isTooDeep() {
		return module
	}
	if slices.Equal(files, planned) {
		return c.copyOf(original, call)
	}
	module.Dir, module.OnDisk = dir, true
	c.fillFromSource(module, files)
	if original != nil {
		adoptPlannedDetails(module, original)
	}
	return module
}

// copyOf puts a module of the planned configuration into this one. The two share their expressions.
func (c *Config) copyOf(original *Module, caller *Call) *Module {
	module := *original
	module.Caller = caller
	module.Resources, module.Calls = maps.Clone(original.Resources), maps.Clone(original.Calls)
	for name, resource := range original.Resources {
		copied := *resource
		copied.Module, module.Resources[name] = &module, &copied
	}
	for name, call := range original.Calls {
		copied := *call
		copied.Parent, copied.config, copied.child, module.Calls[name] = &module, c, nil, &copied
	}
	return &module
}

// SourceNames picks, from the names in a folder, the files that the plan's tool would load.
func (c *Config) SourceNames(names []string) []string { return selectSource(names, c.byOpenTofu) }
