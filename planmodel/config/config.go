package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/hcl/v2"

	"tfexplain/planmodel"
	"tfexplain/planmodel/history"
)

// Config is a plan's configuration. Modules load when they are first visited, each from source
// if its source matches the plan, and from the plan's JSON if not.
type Config struct {
	Root      *Module
	Providers map[string]*Provider
	// Tree is nil when no folder holds the source.
	Tree *Tree

	plan       *planmodel.Plan
	byOpenTofu bool
	// planned is the root module as the JSON has it.
	planned *Module
	// These hold each text of the JSON decoded once, since it repeats a module for every call of it.
	plannedModules map[planmodel.SharedJSON]*planmodel.ModuleJSON
	plannedBodies  map[planmodel.SharedJSON]*Body
	manifest       map[string]string
	parsed         map[string]*File
	tokens         int
	warnings       map[Warning]bool
	// downloads holds, for the folder of each downloaded module that has been loaded, the user's own call that brings it in.
	downloads map[string]hcl.Range
	// unpatched is the configuration that this one is a patched copy of, if it is one.
	unpatched *Config
	// sourceOnly is true when there is no real plan for the source to match. It is then taken as it is.
	sourceOnly bool
	search     Search
	// repository and repositoryErr are both nil until the history is asked for.
	repository    *history.Repository
	repositoryErr error
}

// ByOpenTofu is true when the plan's providers show that OpenTofu made it.
func (c *Config) ByOpenTofu() bool { return c.byOpenTofu }

// Search says where the root module's source may be.
type Search struct {
	Dirs []string
	// Required makes it an error if the first folder does not hold the source.
	Required bool
	// Getenv gives TF_DATA_DIR and the variables of a CI job. It may be nil.
	Getenv func(string) string
	// PlanWritten is when the plan's file was written, if it is in one. It dates a plan that has no timestamp.
	PlanWritten time.Time
}

var errNoSource = errors.New("it has no Terraform files")

func newConfig(plan *planmodel.Plan, search Search) *Config {
	if search.Getenv == nil {
		search.Getenv = func(string) string { return "" }
	}
	root := newModule(nil)
	return &Config{
		plan: plan, search: search, Root: root, planned: root, Providers: map[string]*Provider{}, parsed: map[string]*File{},
		plannedModules: map[planmodel.SharedJSON]*planmodel.ModuleJSON{}, plannedBodies: map[planmodel.SharedJSON]*Body{},
		warnings: map[Warning]bool{}, downloads: map[string]hcl.Range{},
	}
}

// Load builds the configuration from the best evidence there is.
func Load(plan *planmodel.Plan, search Search) (*Config, error) {
	c := newConfig(plan, search)
	if plan.Configuration != nil {
		c.fillFromPlan(plan.Configuration)
	}
	if plan.IsDirect {
		if err := c.standInForJSON(); err != nil {
			return nil, planmodel.NeedsShow(err)
		}
	}
	if plan.Saved != nil {
		saved, err := c.fromSavedPlan(c.planned)
		if err != nil {
			return nil, planmodel.NotOwnSavedPlan(err.Error())
		}
		c.Root = saved
	}
	for _, dir := range search.Dirs {
		err := c.useFolder(dir)
		switch {
		case err == nil:
			return c, nil
		case search.Required && (plan.Saved == nil || c.Tree == nil):
			return nil, fmt.Errorf("--source %s cannot be used: %w", dir, err)
		case errors.Is(err, errNoSource) && !search.Required:
		case plan.Saved != nil:
			c.warn(FolderDiffers, dir, err)
		default:
			c.warn(FolderUnused, dir, err)
		}
		c.Tree = nil
	}
	return c, nil
}

func (c *Config) useFolder(dir string) (err error) {
	if c.Tree, err = OpenTree(dir); err != nil {
		return err
	}
	c.planned.Dir, c.manifest = ".", nil
	c.planned.Downloaded = c.Tree.isDownloaded()
	c.Root.Downloaded = c.planned.Downloaded
	if c.plan.Saved != nil {
		err = c.compareWithDisk(c.Root)
	} else if root, loadErr := c.fromDisk(c.planned); loadErr == nil {
		c.Root = root
	} else {
		err = loadErr
	}
	if err == nil {
		// Folders that were tried first were other root modules.
		clear(c.warnings)
	}
	return err
}

func (c *Config) loadChild(call *Call) *Module {
	if c.Tree != nil && c.Tree.overlay != nil {
		return c.reviseChild(call)
	}
	planned := newModule(call)
	if err := c.fillFromCall(planned); err != nil {
		c.warn(ModuleMalformed, call.Path(), err)
	}
	if !call.Parent.HasSource || planned.isTooDeep() {
		return planned
	}
	planned.Downloaded = call.Parent.Downloaded || !call.isLocal()
	planned.Dir = c.moduleDir(planned)
	if c.Tree != nil && !planned.Downloaded {
		c.Tree.admitModule(planned.Dir)
	}
	c.noteDownload(planned)
	load := c.fromDisk
	if c.plan.Saved != nil {
		load = c.fromSavedPlan
	}
	module, err := load(planned)
	if err != nil {
		c.warn(ModuleUnused, call.Path(), err)
		return planned
	}
	if c.plan.Saved != nil && c.Tree != nil {
		if err := c.compareWithDisk(module); err != nil && !module.Downloaded {
			c.warn(ModuleDiffers, call.Path(), err)
		}
	}
	return module
}

func (c *Config) noteDownload(module *Module) {
	call := module.Caller
	for call != nil && call.Parent.Downloaded {
		call = call.Parent.Caller
	}
	if module.Downloaded && module.Dir != "" && call != nil {
		c.downloads[module.Dir] = call.Range
	}
}

// Downloads maps the folder of each downloaded module that has been visited to the user's own call that brings it in.
func (c *Config) Downloads() map[string]hcl.Range { return c.downloads }

// moduleDir returns "" for a module that has not been downloaded.
func (c *Config) moduleDir(module *Module) string {
	if call := module.Caller; call.isLocal() {
		return path.Join(call.Parent.Dir, strings.ReplaceAll(call.Source, `\`, "/"))
	}
	if c.manifest == nil {
		c.manifest = c.readManifest()
	}
	return c.manifest[module.key()]
}

// downloadsDir is where `terraform init` puts modules.
func (c *Config) downloadsDir() string {
	return path.Join(cmp.Or(filepath.ToSlash(c.search.Getenv("TF_DATA_DIR")), ".terraform"), "modules")
}

func (c *Config) readManifest() map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if c.Tree != nil && c.search.Getenv("TF_DATA_DIR") != "" {
		c.Tree.admitFolder(c.downloadsDir())
	}
	// A missing or damaged manifest shows as modules that are not installed.
	if c.plan.Saved != nil {
		_ = json.Unmarshal(c.plan.Saved.ModuleManifest, &manifest.Modules)
	} else if content, err := c.Tree.ReadFile(path.Join(c.downloadsDir(), "modules.json")); err == nil {
		_ = json.Unmarshal(content, &manifest)
	}
	dirs := map[string]string{}
	for _, module := range manifest.Modules {
		dirs[module.Key] = path.Clean(strings.ReplaceAll(module.Dir, `\`, "/"))
	}
	return dirs
}

func (c *Config) fromSavedPlan(planned *Module) (*Module, error) {
	if planned.Caller == nil {
		planned.Dir = "."
	}
	source := c.plan.Saved.Source[planned.key()]
	return c.build(planned, slices.Sorted(maps.Keys(source)), func(name string) ([]byte, error) {
		if c.unpatched != nil {
			if content, ok := c.Tree.patched[name]; ok {
				return content, nil
			}
		}
		return source[path.Base(name)], nil
	})
}

func (c *Config) fromDisk(planned *Module) (*Module, error) {
	if planned.Dir == "" && c.sourceOnly {
		return nil, errors.New("it is not installed; run `terraform init` or `terraform get`")
	} else if planned.Dir == "" {
		return nil, errors.New("it is not installed; run `terraform init`, or give --plan-file")
	}
	names, err := c.Tree.List(planned.Dir)
	if err != nil {
		return nil, err
	}
	if c.sourceOnly {
		names = slices.DeleteFunc(names, func(name string) bool { return c.PassesOver(path.Join(planned.Dir, name)) })
	}
	// A plan with built-in providers only does not say which tool made it, so the other choice of files is tried too.
	likely, other := selectSource(names, c.byOpenTofu), selectSource(names, !c.byOpenTofu)
	module, err := c.build(planned, likely, c.Tree.ReadFile)
	if err != nil && !slices.Equal(likely, other) {
		if second, secondErr := c.build(planned, other, c.Tree.ReadFile); secondErr == nil {
			module, err = second, nil
		}
	}
	if err == nil {
		module.OnDisk = true
	}
	return module, err
}

// build loads a module from source files, and checks it against the plan.
func (c *Config) build(planned *Module, names []string, read func(string) ([]byte, error)) (*Module, error) {
	if len(names) == 0 && (c.plan.Saved == nil || len(planned.Resources)+len(planned.Calls) > 0) {
		return nil, errNoSource
	}
	files := make([]*File, len(names))
	for n, name := range names {
		name = path.Join(planned.Dir, name)
		content, err := read(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if files[n], err = c.parse(name, content); err != nil {
			return nil, err
		}
	}
	module := newModule(planned.Caller)
	module.Dir, module.Downloaded = planned.Dir, planned.Downloaded
	c.fillFromSource(module, files)
	if c.unpatched != nil {
		if original := c.unpatched.ModuleAt(module.Path); original == nil || !original.HasSource {
			return nil, errNoSource
		}
	} else if !c.sourceOnly && !c.plan.IsDirect {
		if difference := mismatch(module, planned, c.plan.Version); difference != "" {
			return nil, fmt.Errorf("it does not match the plan: %s", difference)
		}
	}
	adoptPlannedDetails(module, planned)
	c.resolveProviders(module)
	return module, nil
}

// adoptPlannedDetails copies what Terraform worked out and the source does not state.
func adoptPlannedDetails(module, planned *Module) {
	for name, resource := range module.Resources {
		if twin := planned.Resources[name]; twin != nil {
			resource.Provider = twin.Provider
		}
	}
	for name, call := range module.Calls {
		if twin := planned.Calls[name]; twin != nil {
			call.planned = twin.planned
			// OpenTofu allows variables in a source.
			if call.Source == "" {
				call.Source = twin.Source
			}
		}
	}
}

// compareWithDisk notes whether the folder holds what the saved plan does.
func (c *Config) compareWithDisk(module *Module) error {
	names, err := c.Tree.List(module.Dir)
	if err != nil {
		return err
	}
	if len(selectSource(names, true)) == 0 {
		return errNoSource
	}
	var planned []string
	for _, file := range module.Files {
		planned = append(planned, path.Base(file.Name))
		content, err := c.Tree.ReadFile(file.Name)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		if !bytes.Equal(asTyped(content), asTyped(file.Content)) {
			return fmt.Errorf("%s differs", file.Name)
		}
	}
	if !slices.Equal(selectSource(names, false), planned) && !slices.Equal(selectSource(names, true), planned) {
		return errors.New("it has other Terraform files")
	}
	module.OnDisk = true
	return nil
}

// asTyped evens out what a checkout or an editor changes on its own.
func asTyped(content []byte) []byte {
	content = bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	return bytes.TrimRight(content, "\n")
}

// Patched loads the configuration again as it would be with other content in some files.
func (c *Config) Patched(files map[string][]byte) (*Config, error) {
	patched := *c
	patched.unpatched, patched.Tree = c, c.Tree.Patched(files)
	patched.parsed, patched.warnings, patched.downloads = maps.Clone(c.parsed), map[Warning]bool{}, map[string]hcl.Range{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if stem, _ := splitSourceName(path.Base(name)); stem != "" {
			file, err := ParseFile(name, files[name])
			if err != nil {
				return nil, err
			}
			patched.parsed[name] = file
		}
	}
	var err error
	if c.plan.Saved == nil {
		patched.Root, err = patched.fromDisk(c.planned)
	} else if patched.Root, err = patched.fromSavedPlan(c.planned); err == nil {
		err = patched.compareWithDisk(patched.Root)
	}
	return &patched, err
}

// ModuleAt returns the module with the given path, or nil.
func (c *Config) ModuleAt(modulePath string) *Module {
	module := c.Root
	for rest := modulePath; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(strings.TrimPrefix(rest, "module."), ".")
		call := module.Calls[name]
		if call == nil {
			return nil
		}
		module = call.Module()
	}
	return module
}

// ResourceOf returns the block that declares an instance, or nil if it has been removed.
func (c *Config) ResourceOf(instance *planmodel.Instance) *Resource {
	if module := c.ModuleAt(instance.Module.Path); module != nil {
		return module.Resources[instance.Resource]
	}
	return nil
}

// Walk visits a module and every module below it, in order.
func (m *Module) Walk(visit func(*Module)) {
	visit(m)
	for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
		m.Calls[name].Module().Walk(visit)
	}
}
