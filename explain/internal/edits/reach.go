package edits

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// reach is the source that an argument mentions, at any distance. It over-approximates, since a mention may be in a
// branch that is not taken, and so it only says where to look. It ends at managed resources, whose values are in the state.
type reach struct {
	// attribute is "" for a block's count and for_each.
	attribute string
	// names and expressions are those in the user's own files. Arguments are the expressions that a module call passes in.
	names                  []moduleName
	expressions, arguments []*config.Expr
	// defaults are the variables that take their default or, in the root module, whatever the plan was given.
	defaults []moduleName
	// downloads are the calls that bring in a downloaded module on the way.
	downloads []*config.Call
	// lacksSource is true when the planned source of a module on the way is not at hand.
	lacksSource bool

	seen map[moduleName]bool
	// literals is nil until a guess needs it.
	literals literals
}

// moduleName is the name of a definition in one module.
type moduleName struct {
	module *config.Module
	name   string
}

type reachKey struct {
	resource  *config.Resource
	attribute string
}

func isOwn(module *config.Module) bool { return module.HasSource && !module.Downloaded }

// reachOf is shared by all instances of a block.
func (f *Finder) reachOf(resource *config.Resource, attribute string) *reach {
	return f.reaches.Once(reachKey{resource, attribute}, func() *reach {
		r := &reach{attribute: attribute, seen: map[moduleName]bool{}}
		r.enter(resource.Module, attribute == "")
		r.visit(resource.Module, resource.Name.String())
		r.repetition(resource.Module, resource.Repetition)
		if attribute == "" {
			r.expression(resource.Module, resource.Enabled)
		}
		r.member(resource.Module, resource.Body, attribute)
		if inherited, ok := inheritedBy(resource, attribute); ok {
			r.member(resource.Module, resource.Body, inherited.Own)
			r.visit(f.config.Root, providerName(resource))
			r.expression(f.config.Root, f.providerSetting(f.config.Root, resource, inherited))
		}
		return r
	})
}

// visit returns false the second time.
func (r *reach) visit(module *config.Module, name string) bool {
	visited := moduleName{module, name}
	if r.seen[visited] {
		return false
	}
	r.seen[visited], r.lacksSource = true, r.lacksSource || !module.HasSource || !module.Downloaded && !module.OnDisk
	if isOwn(module) {
		r.names = append(r.names, visited)
	}
	return true
}

// enter adds the calls that lead to a module.
func (r *reach) enter(module *config.Module, withRepetition bool) {
	for call := module.Caller; call != nil; call = call.Parent.Caller {
		if r.visit(call.Parent, "module."+call.Name) && isOwn(call.Parent) && call.Module().Downloaded {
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
	if isOwn(module) && expr.Syntax != nil {
		r.expressions = append(r.expressions, expr)
	}
	for _, ref := range expr.References {
		switch {
		case ref.Kind == config.ToModule && module.Calls[ref.Name] != nil:
			r.outputs(module.Calls[ref.Name], ref.Rest)
		case ref.Kind == config.ToLocal && r.visit(module, ref.Subject()):
			r.expression(module, module.Locals[ref.Name])
		case ref.Kind == config.ToVariable && r.visit(module, ref.Subject()):
			r.variable(module, ref.Name)
		case ref.Kind == config.ToResource && ref.Resource.IsData() && module.Resources[ref.Resource] != nil && r.visit(module, ref.Subject()):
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
	if call == nil || call.Arguments[name] == nil {
		r.defaults = append(r.defaults, moduleName{module, name})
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
		if (len(rest) == 0 || rest[0].Name == name) && r.visit(child, "output."+name) {
			r.expression(child, child.Outputs[name].Value)
		}
	}
}

// rootVariables are those of the root module that are reached.
func (r *reach) rootVariables() (names []string) {
	for _, variable := range r.defaults {
		if variable.module.Caller == nil {
			names = append(names, variable.name)
		}
	}
	return names
}

func expressionOf(syntax hclsyntax.Expression) *config.Expr {
	expr := &config.Expr{Syntax: syntax, Range: syntax.Range()}
	for _, traversal := range hclsyntax.Variables(syntax) {
		if ref, ok := config.ReferenceOf(traversal); ok {
			expr.References = append(expr.References, ref)
		}
	}
	return expr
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

var noInputs = &inputs{}

// inputsOf is shared by all values with a common origin.
func (f *Finder) inputsOf(origin *eval.Origin) *inputs {
	if origin == nil {
		return noInputs
	}
	return f.inputs.Once(origin, func() *inputs {
		var parts []*inputs
		switch {
		case origin.Kind == eval.File:
			parts = append(parts, &inputs{files: []string{origin.Name}})
		case origin.Kind == eval.Impure:
			parts = append(parts, &inputs{usesTime: true})
		case origin.Kind == eval.Attribute && origin.Instance.Resource.IsData():
			parts = append(parts, &inputs{reads: []*eval.Origin{origin}})
		}
		for _, ingredient := range origin.From {
			if part := f.inputsOf(ingredient); part != noInputs {
				parts = append(parts, part)
			}
		}
		return mergeInputs(slices.Compact(parts))
	})
}

func mergeInputs(parts []*inputs) *inputs {
	switch len(parts) {
	case 0:
		return noInputs
	case 1:
		return parts[0]
	}
	all, isListed := &inputs{}, map[*eval.Origin]bool{}
	for _, part := range parts {
		all.files, all.usesTime = append(all.files, part.files...), all.usesTime || part.usesTime
		for _, read := range part.reads {
			if !isListed[read] {
				isListed[read], all.reads = true, append(all.reads, read)
			}
		}
	}
	slices.Sort(all.files)
	all.files = slices.Compact(all.files)
	return all
}
