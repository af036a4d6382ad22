package edits

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// reach is the source that an argument mentions, at any distance. It over-approximates, since a mention may be in a
// branch that is not taken, and so it only says where to look. It ends at managed resources, whose values are in the state.
type reach struct {
	// attribute is "" for a block's count and for_each.
	attribute string
	// parts, their files and expressions are the user's own. Arguments are the expressions that a module call passes in.
	parts                  []modulePart
	files                  map[string]bool
	expressions, arguments []*config.Expr
	// defaults are the variables that take their default or, in the root module, whatever the plan was given.
	defaults []modulePart
	// downloads are the calls that bring in a downloaded module on the way.
	downloads []*config.Call
	// lacksSource is true when the planned source of a module on the way is not at hand.
	lacksSource bool

	seen     map[modulePart]bool
	literals memo.Value[literals]
}

type modulePart struct {
	module *config.Module
	part
}

type reachKey struct {
	resource  *config.Resource
	attribute string
}

func isOwn(module *config.Module) bool { return module.HasSource && !module.Downloaded }

func newReach(attribute string) *reach {
	return &reach{attribute: attribute, files: map[string]bool{}, seen: map[modulePart]bool{}}
}

// reachOf is shared by all instances of a block.
func (f *Finder) reachOf(resource *config.Resource, attribute string) *reach {
	return f.reaches.Once(reachKey{resource, attribute}, func() *reach {
		r, module, name := newReach(attribute), resource.Module, resource.Name.String()
		r.enter(module, attribute == "")
		r.declaredAt(module, resource.Range)
		r.visit(module, name, "count", "for_each", cmp.Or(attribute, "lifecycle"))
		r.repetition(module, resource.Repetition)
		if attribute == "" {
			r.expression(module, resource.Enabled)
		}
		r.member(module, resource.Body, attribute)
		if inherited, ok := provider.InheritedBy(resource.Name.Type, attribute); ok {
			r.visit(module, name, inherited.Own)
			r.member(module, resource.Body, inherited.Own)
			r.visit(f.config.Root, "provider."+providerName(resource), inherited.Setting[0])
			r.expression(f.config.Root, providerSetting(f.config.Root, resource, inherited))
		}
		return r
	})
}

// visit adds some arguments of a definition, where "" stands for all. It returns false the second time.
func (r *reach) visit(module *config.Module, name string, arguments ...string) (isNew bool) {
	r.lacksSource = r.lacksSource || !module.HasSource || !module.Downloaded && !module.OnDisk
	for _, argument := range arguments {
		visited := modulePart{module, part{name, argument}}
		if !r.seen[visited] && isOwn(module) {
			r.parts = append(r.parts, visited)
		}
		isNew, r.seen[visited] = !r.seen[visited], true
	}
	return isNew
}

func (r *reach) declaredAt(module *config.Module, where hcl.Range) {
	if isOwn(module) && where.Filename != "" {
		r.files[where.Filename] = true
	}
}

// enter adds the calls that lead to a module.
func (r *reach) enter(module *config.Module, withRepetition bool) {
	for call := module.Caller; call != nil; call = call.Parent.Caller {
		r.declaredAt(call.Parent, call.Range)
		if r.visit(call.Parent, "module."+call.Name, "count", "for_each", "lifecycle", "source", "version") && isOwn(call.Parent) && call.Module().Downloaded {
			r.downloads = append(r.downloads, call)
		}
		if withRepetition {
			r.repetition(call.Parent, call.Repetition)
			r.expression(call.Parent, call.Enabled)
		}
	}
}

func (r *reach) repetition(module *config.Module, repetition config.Repetition) {
	r.expression(module, repetition.Count)
	r.expression(module, repetition.ForEach)
}

func (r *reach) member(module *config.Module, body *config.Body, name string) {
	r.expression(module, body.Attributes[name])
	for _, block := range body.Blocks[name] {
		r.expression(module, block.ForEach)
		for _, inner := range block.Body.Names() {
			r.member(module, block.Body, inner)
		}
	}
}

func (r *reach) expression(module *config.Module, expr *config.Expr) {
	if expr == nil {
		return
	}
	if r.declaredAt(module, expr.Range); isOwn(module) && expr.Syntax != nil {
		r.expressions = append(r.expressions, expr)
	}
	for _, ref := range expr.References {
		switch {
		case ref.Kind == config.ToModule && module.Calls[ref.Name] != nil:
			r.outputs(module.Calls[ref.Name], ref.Rest)
		case ref.Kind == config.ToLocal && r.visit(module, ref.Subject(), ""):
			r.expression(module, module.Locals[ref.Name])
		case ref.Kind == config.ToVariable && r.visit(module, ref.Subject(), "default", "nullable", "type"):
			r.variable(module, ref.Name)
		case ref.Kind == config.ToResource && ref.Resource.IsData() && module.Resources[ref.Resource] != nil && r.visit(module, ref.Subject(), ""):
			read := module.Resources[ref.Resource]
			r.repetition(module, read.Repetition)
			for _, name := range read.Body.Names() {
				r.member(module, read.Body, name)
			}
		}
	}
}

func (r *reach) variable(module *config.Module, name string) {
	call := module.Caller
	if call != nil {
		r.visit(call.Parent, "module."+call.Name, name)
	}
	if declared := module.Variables[name]; declared != nil {
		r.declaredAt(module, declared.Range)
	}
	if call == nil || call.Arguments[name] == nil {
		r.defaults = append(r.defaults, modulePart{module, part{definition: name}})
		return
	}
	argument := call.Arguments[name]
	if isOwn(call.Parent) {
		r.arguments = append(r.arguments, argument)
	}
	r.expression(call.Parent, argument)
	if slices.ContainsFunc(argument.References, func(ref config.Reference) bool { return ref.Name == "each.value" }) {
		r.repetition(call.Parent, call.Repetition)
	}
}

// outputs follows the output that a reference names, or every output if it names none.
func (r *reach) outputs(call *config.Call, rest planmodel.Path) {
	child := call.Module()
	r.enter(child, false)
	if call.Repeats() && len(rest) > 0 {
		rest = rest[1:]
	}
	for _, name := range sortedNames(child.Outputs) {
		if (len(rest) == 0 || rest[0].Name == name) && r.visit(child, "output."+name, "type", "value") {
			r.expression(child, child.Outputs[name].Value)
		}
	}
}

// rootVariables are those of the root module that are reached.
func (r *reach) rootVariables() (names []string) {
	for _, variable := range r.defaults {
		if variable.module.Caller == nil {
			names = append(names, variable.definition)
		}
	}
	return names
}

// inputs are what a value was made from, beside the source.
type inputs struct {
	// files may be folders that were listed.
	files []string
	// reads are the attributes of data sources.
	reads []*eval.Origin
	// usesTime is true for a value that plantimestamp() or the like changes on each run.
	usesTime bool
}

func inputsOf(value eval.Value) (all inputs) {
	value.Origin.Walk(map[*eval.Origin]bool{}, func(origin *eval.Origin) bool {
		all.usesTime = all.usesTime || origin.Kind == eval.Impure
		if origin.Kind == eval.File {
			all.files = append(all.files, origin.Name)
		} else if origin.Kind == eval.Attribute && origin.Instance.Resource.IsData() {
			all.reads = append(all.reads, origin)
		}
		return true
	})
	slices.Sort(all.files)
	all.files = slices.Compact(all.files)
	return all
}
