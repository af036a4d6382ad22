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
	file   string
}

// variableSources is where the root module's variables came from.
type variableSources struct {
	// named holds the file that -var-file is shown to have named, if there is one.
	named    []string
	settings map[string]setting
	// fromOutside holds those whose value no file or default gives, as when -var sets it.
	fromOutside map[string]bool
}

// fileOf is "" for a variable that no file sets.
func (s *variableSources) fileOf(variable string) string { return s.settings[variable].file }

const variableFiles = "*.{tfvars,tfvars.json}"

// nearbyFiles lists the files of variables below the root module's folder and, if withBeside, beside it.
func (f *Finder) nearbyFiles(glob func(dir, pattern string) []string, withBeside bool) (names []string) {
	for _, place := range []struct{ dir, folders string }{{".", ""}, {".", "*/"}, {".", "*/*/"}, {"..", ""}, {"..", "*/"}} {
		if place.dir == "." || withBeside {
			for _, match := range glob(place.dir, place.folders+variableFiles) {
				names = append(names, f.config.Tree.Relative(path.Join(place.dir, match)))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// automaticFiles picks those that are read unasked, in order, from the names in the root module's folder.
func (f *Finder) automaticFiles(names []string) []string {
	files := config.AutomaticVarFiles(append(slices.Clip(names), "terraform.tfvars"))
	if f.config.Tree.Unit != "" {
		return append([]string{terragruntFile}, files...)
	}
	return files
}

// variableFiles are those that set the variables of the plan, or would have in the revision. Some may not exist.
func (r *revision) variableFiles() []string {
	return append(r.finder.automaticFiles(r.glob(".", variableFiles)), r.finder.variableSources().named...)
}

func (f *Finder) variableSources() *variableSources {
	return f.variables.Once(func() *variableSources {
		if f.config.Tree == nil {
			return f.sourcesFrom(nil)
		}
		automatic := f.automaticFiles(f.globOnDisk(".", variableFiles))
		sources := f.sourcesFrom(automatic)
		if len(sources.fromOutside) == 0 {
			return sources
		}
		agreeing := map[string][]string{}
		for _, file := range f.nearbyFiles(f.globOnDisk, true) {
			if !slices.Contains(automatic, file) && f.mayHaveBeenRead(file) {
				agreeing[file] = only(sortedNames(f.settingsOf([]string{file}, f.readPlanned)), func(name string) bool { return sources.fromOutside[name] })
			}
		}
		if file := namedFile(agreeing); file != "" {
			sources = f.sourcesFrom(append(automatic, file))
			sources.named = []string{file}
		}
		return sources
	})
}

func (f *Finder) sourcesFrom(files []string) *variableSources {
	sources := &variableSources{settings: f.settingsOf(files, f.readPlanned), fromOutside: map[string]bool{}}
	for name, declared := range f.config.Root.Variables {
		if !f.isPlannedValue(name, cmp.Or(sources.settings[name].value, declared.Default)) {
			sources.fromOutside[name] = true
		}
	}
	return sources
}

// mayHaveBeenRead is false for a file that gives any variable another value than the plan has, or belongs to another root module.
func (f *Finder) mayHaveBeenRead(file string) bool {
	for name, given := range f.settingsOf([]string{file}, f.readPlanned) {
		if f.config.Root.Variables[name] != nil && !f.isPlannedValue(name, given.value) {
			return false
		}
	}
	beside, _ := f.config.Tree.List(path.Dir(file))
	return path.Dir(file) == "." || !config.HasSourceFiles(beside)
}

// namedFile returns the file that -var-file is shown to have named, or "". It takes the files that agree with the plan, each with the
// variables that it would account for. One value may be equal by chance, as when -var
// promotes it from another environment. So one file must give all that the others do, and more than one value.
func namedFile(agreeing map[string][]string) string {
	given := map[string]bool{}
	for _, variables := range agreeing {
		for _, name := range variables {
			given[name] = true
		}
	}
	givesAll := only(sortedNames(agreeing), func(file string) bool { return len(agreeing[file]) == len(given) })
	if len(givesAll) != 1 || len(given) < 2 {
		return ""
	}
	return givesAll[0]
}

// editsInUnreadFiles returns the recent edits of the value's variables in files that the plan may have read, or in
// those that are gone. A deleted override leaves no other trace.
func (s *search) editsInUnreadFiles() []Edit {
	variables, sources := s.reach.rootVariables(), s.variableSources()
	if len(variables) == 0 {
		return nil
	}
	for _, commit := range s.recent() {
		r := s.revisionOf(commit)
		var hunks []*hunk
		for _, file := range s.nearbyFiles(r.glob, len(sources.fromOutside) > 0) {
			if !slices.Contains(r.variableFiles(), file) && s.mayHaveBeenRead(file) {
				hunks = append(hunks, r.file(file).about(variables).hunks...)
			}
		}
		if len(hunks) > 0 && r.canBeTried(suspects{}) {
			return asInferred(s.editsOf(r, hunks, false))
		}
	}
	return nil
}

// about leaves out the hunks of a file of variables that are known to set other variables.
func (d *fileDiff) about(variables []string) *fileDiff {
	hunks := only(d.hunks, func(h *hunk) bool { return h.argument == "" || slices.Contains(variables, h.argument) })
	return &fileDiff{textDiff: textDiff{hunks: hunks}, unreadable: d.unreadable}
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
			maps.Copy(settings, f.settings.Once(fileText{name, string(content)}, func() map[string]setting { return f.settingsIn(name, content) }))
		}
	}
	return settings
}

func (f *Finder) settingsIn(name string, content []byte) map[string]setting {
	settings := map[string]setting{}
	if strings.HasSuffix(name, ".json") {
		if jsontext.Value(content).IsValid() {
			for variable, value := range planmodel.Members(planmodel.DecodeValue(content)) {
				settings[variable] = setting{value: value, file: name}
			}
		}
		return settings
	}
	file := f.parse(name, string(content))
	if file == nil {
		return nil
	}
	for variable, syntax := range assignmentsIn(file) {
		given := setting{value: cty.DynamicVal, syntax: syntax, file: name}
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

// rootVariables gives each root variable the value that it has in the variant. One from outside keeps the planned value.
func (v *variant) rootVariables(root *config.Module) map[string]cty.Value {
	sources := v.finder.variableSources()
	settings := v.finder.settingsOf(v.variableFiles(), func(name string) ([]byte, error) {
		if presence := v.file(name).presence(); presence != nil && v.undoes(presence) != presence.isGone {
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
