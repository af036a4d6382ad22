package explain

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/terragrunt"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Source is a root module or a Terragrunt unit, loaded for Lint.
type Source struct {
	config *config.Config
	search config.Search
	unit   *terragrunt.Unit
}

// VarFile is a file of values for the root module's variables.
type VarFile struct {
	Name    string
	Content []byte
}

// ErrNoModule is for a folder that has nothing to lint, such as one with only a file for Terragrunt's units to include.
var ErrNoModule = errors.New("it has no Terraform files")

// LoadSource reads the root module in a folder, and none that it calls. Getenv gives TF_DATA_DIR, and may be nil.
func LoadSource(dir string, getenv func(string) string) (*Source, error) {
	tree, err := config.OpenTree(dir)
	if err != nil {
		return nil, err
	}
	unit, err := terragrunt.Read(tree)
	if err != nil {
		return nil, err
	}
	if unit.Source != "." {
		tree.Unit = tree.Dir
	}
	cfg, err := config.LoadSource(tree, unit.Source, getenv)
	if err == nil && unit.Source == "." && !cfg.Root.HasSource && !unit.IsPartial {
		err = ErrNoModule
	}
	return &Source{cfg, config.Search{Dirs: []string{dir}, Getenv: getenv}, unit}, err
}

// CalledDirs returns the absolute folders that the source names as modules, which are no root modules.
func (s *Source) CalledDirs() (dirs []string) {
	names := []string{s.unit.Source}
	for _, call := range s.config.Root.Calls {
		names = append(names, path.Join(s.unit.Source, call.Source))
	}
	for _, name := range names {
		if dir := s.config.Tree.Absolute(name); dir != s.config.Tree.Dir {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// variables gives the root module's variables their values as Terraform would, and says where they came from.
func (s *Source) variables(given []VarFile, lint *report.Lint) (values map[string]cty.Value, defaulted []string, err error) {
	files, err := s.automaticVarFiles()
	if err != nil {
		return nil, nil, err
	}
	values = maps.Clone(s.unit.Inputs)
	assume := func(kind report.Kind, names ...string) {
		if len(names) > 0 {
			lint.Assumptions = append(lint.Assumptions, report.Statement{Kind: kind, Names: names})
		}
	}
	if len(values) > 0 {
		assume(report.TookVarFile, config.UnitFileName)
	}
	for _, file := range append(files, given...) {
		inFile, err := config.ParseVarFile(file.Name, file.Content)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(values, inFile)
		assume(report.TookVarFile, file.Name)
	}
	var withDefault, open []string
	for _, name := range slices.Sorted(maps.Keys(s.config.Root.Variables)) {
		switch fallback := s.config.Root.Variables[name].Default; {
		case values[name] != cty.NilVal && values[name].IsKnown():
		case values[name] == cty.NilVal && fallback != cty.NilVal && !s.unit.IsPartial:
			values[name], defaulted, withDefault = fallback, append(defaulted, name), append(withDefault, "var."+name)
		default:
			values[name], open = cty.DynamicVal, append(open, "var."+name)
		}
	}
	assume(report.TookDefaults, withDefault...)
	assume(report.VariablesHaveNone, open...)
	return values, defaulted, nil
}

func (s *Source) automaticVarFiles() (files []VarFile, err error) {
	names, err := s.config.Tree.List(".")
	for _, name := range slices.DeleteFunc(config.AutomaticVarFiles(names), s.config.PassesOver) {
		content, err := s.config.Tree.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files = append(files, VarFile{name, content})
	}
	return files, err
}
