package edits

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// The plan holds the value of each root variable, and does not say where it came from. This file works
// that out, so that a variant can give a variable the value that its own files and defaults would.

const terragruntFile = "terragrunt.hcl"

// setting is what a file of variables gives one variable.
type setting struct {
	value cty.Value
	// syntax is nil in a JSON file.
	syntax hclsyntax.Expression
	where  hcl.Range
}

// variableSources is where the root module's variables came from.
type variableSources struct {
	// files are in the order in which Terraform reads them. Some may not exist.
	files    []string
	settings map[string]setting
	// fromOutside holds those whose value no file or default gives, as when -var sets it.
	fromOutside map[string]bool
}

func (f *Finder) variableSources() *variableSources {
	if f.sources != nil {
		return f.sources
	}
	f.sources = &variableSources{}
	var files []string
	if tree := f.config.Tree; tree != nil {
		if tree.Unit != "" {
			files = []string{terragruntFile}
		}
		files = slices.Concat(files, []string{"terraform.tfvars", "terraform.tfvars.json"}, f.glob(".", "*.auto.{tfvars,tfvars.json}"))
	}
	f.useVariableFiles(files)
	if len(f.sources.fromOutside) > 0 && f.config.Tree != nil {
		f.useVariableFiles(append(files, f.namedVariableFiles()...))
	}
	return f.sources
}

func (f *Finder) useVariableFiles(files []string) {
	settings, fromOutside := f.settingsOf(files, f.readPlanned), map[string]bool{}
	for name, declared := range f.config.Root.Variables {
		if !f.isPlannedValue(name, cmp.Or(settings[name].value, declared.Default)) {
			fromOutside[name] = true
		}
	}
	*f.sources = variableSources{files, settings, fromOutside}
}

func (f *Finder) glob(dir, pattern string) (names []string) {
	// What was found up to an error will do.
	_ = f.config.Tree.Glob(dir, pattern, func(name string) error {
		names = append(names, path.Join(dir, name))
		if len(names) > maxListed {
			return errTooManyFiles
		}
		return nil
	})
	slices.Sort(names)
	return names
}

// namedVariableFiles guesses the files that -var-file named: for each variable that is not accounted
// for, the one nearby that gives its planned value, and that agrees best with the plan otherwise.
func (f *Finder) namedVariableFiles() []string {
	const ending = "*.{tfvars,tfvars.json}"
	nearby := slices.Concat(f.glob(".", ending), f.glob(".", "*/"+ending), f.glob(".", "*/*/"+ending), f.glob("..", ending), f.glob("..", "*/"+ending))
	givers, disagreements := map[string][]string{}, map[string]int{}
	for _, file := range nearby {
		if file != f.config.Tree.Relative(file) {
			continue
		}
		for name, given := range f.settingsOf([]string{file}, f.readPlanned) {
			if f.isPlannedValue(name, given.value) {
				givers[name] = append(givers[name], file)
			} else {
				disagreements[file]++
			}
		}
	}
	// Files further away are more likely to be those of another root module.
	distance := func(file string) int { return strings.Count(file, "../") }
	byFit := func(a, b string) int { return cmp.Or(disagreements[a]-disagreements[b], distance(a)-distance(b)) }
	chosen := map[string]bool{}
	for name := range f.sources.fromOutside {
		if files := slices.SortedFunc(slices.Values(givers[name]), byFit); len(files) == 1 || len(files) > 1 && byFit(files[0], files[1]) < 0 {
			chosen[files[0]] = true
		}
	}
	// A file that the plan contradicts must have been overridden by a later one.
	return slices.SortedStableFunc(slices.Values(sortedNames(chosen)), func(a, b string) int { return byFit(b, a) })
}

func (f *Finder) isPlannedValue(name string, given cty.Value) bool {
	declared, planned := f.config.Root.Variables[name], f.plan.Variables[name]
	if declared == nil || planned == cty.NilVal || given == cty.NilVal {
		return false
	}
	typed := func(value cty.Value) cty.Value {
		if declared.TypeDefaults != nil {
			value = declared.TypeDefaults.Apply(value)
		}
		if converted, err := convert.Convert(value, declared.Type); err == nil {
			return converted
		}
		return value
	}
	return planmodel.Identical(given, planned) || planmodel.Identical(typed(given), typed(planned))
}

// settingsOf reads files of variables, of which a later one overrides an earlier one.
func (f *Finder) settingsOf(files []string, read func(string) ([]byte, error)) map[string]setting {
	settings := map[string]setting{}
	for _, name := range files {
		if content, err := read(name); err == nil {
			maps.Copy(settings, f.settings.Once(name+"\x00"+string(content), func() map[string]setting { return f.settingsIn(name, content) }))
		}
	}
	return settings
}

func (f *Finder) settingsIn(name string, content []byte) map[string]setting {
	settings := map[string]setting{}
	if strings.HasSuffix(name, ".json") {
		if jsontext.Value(content).IsValid() {
			for variable, value := range planmodel.Members(planmodel.DecodeValue(content)) {
				settings[variable] = setting{value: value}
			}
		}
		return settings
	}
	file := f.parse(name, content)
	if file == nil {
		return nil
	}
	for variable, syntax := range assignmentsIn(file) {
		given := setting{value: cty.DynamicVal, syntax: syntax, where: syntax.Range()}
		// Terragrunt's references are to things of its own.
		if len(hclsyntax.Variables(syntax)) == 0 {
			given.value = f.planned.In(f.planned.ScopeOf(f.plan.Root), &config.Expr{Syntax: syntax}).Data
		}
		settings[variable] = given
	}
	return settings
}

func assignmentsIn(file *config.File) map[string]hclsyntax.Expression {
	assignments := map[string]hclsyntax.Expression{}
	for name, attribute := range file.Syntax().Attributes {
		inputs, isObject := attribute.Expr.(*hclsyntax.ObjectConsExpr)
		switch {
		case file.Name != terragruntFile:
			assignments[name] = attribute.Expr
		case name == "inputs" && isObject:
			for _, item := range inputs.Items {
				assignments[hcl.ExprAsKeyword(item.KeyExpr)] = item.ValueExpr
			}
		}
	}
	return assignments
}

// variables gives each root variable the value that it has in the variant. One from outside keeps the planned value.
func (v *variant) variables(root *config.Module) map[string]cty.Value {
	sources := v.finder.variableSources()
	settings := v.finder.settingsOf(sources.files, func(name string) ([]byte, error) {
		if exists, _ := v.has(name); !exists {
			return nil, fs.ErrNotExist
		}
		return v.ReadFile(name)
	})
	values := maps.Clone(v.finder.plan.Variables)
	for name, declared := range root.Variables {
		value := cmp.Or(settings[name].value, declared.Default)
		if !sources.fromOutside[name] {
			values[name] = cmp.Or(value, cty.DynamicVal)
		}
	}
	return values
}
