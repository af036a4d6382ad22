package edits

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// OfPresence says what was edited for an instance to be created or destroyed: a block, or a count or for_each.
func (f *Finder) OfPresence(instance *planmodel.Instance) Answer {
	return f.once(instance, "presence", func() Answer {
		if !f.config.Root.HasSource || !f.HasHistory() {
			return Answer{}
		}
		s := f.newSearch(instance, f.reachOfPresence(instance), func(v *variant) eval.Value { return v.hasInstance(instance) })
		s.fit = func(value cty.Value) fit {
			if value.RawEquals(cty.BoolVal(instance.Removed())) {
				return exact
			}
			return misfit
		}
		return s.run()
	})
}

// reachOfPresence goes as far towards a removed instance as the planned source does.
func (f *Finder) reachOfPresence(instance *planmodel.Instance) *reach {
	if resource := f.planned.Resource(instance); resource != nil {
		return f.reachOf(resource, "")
	}
	module, name := instance.Module, instance.Resource.String()
	for f.planned.ScopeOf(module) == nil {
		module, name = module.Parent, "module."+module.Step.Name
	}
	r, holder := newReach(""), f.planned.ScopeOf(module).Module
	r.enter(holder, true)
	r.visit(holder, name, "")
	if isOwn(holder) && len(holder.Files) > 0 {
		// The log goes by folders, so any file of the module leads to the commit that removed the block.
		r.files[holder.Files[0].Name] = true
	}
	return r
}

func constant(holds bool) eval.Value { return eval.Known(cty.BoolVal(holds), eval.Remarks{}) }

// hasInstance is true, false or unknown.
func (v *variant) hasInstance(instance *planmodel.Instance) eval.Value {
	if inModule := v.hasModule(instance.Module); !inModule.Data.RawEquals(cty.True) {
		return inModule
	}
	scope, resource := v.evaluator().ScopeOf(instance.Module), v.evaluator().Resource(instance)
	if resource == nil || !v.declares(scope.Module, instance.Resource.String()) {
		return v.lackedBy(scope.Module)
	}
	return v.hasKey(scope, resource.Repetition, resource.Enabled, instance.Key)
}

func (v *variant) hasModule(module *planmodel.Module) eval.Value {
	if module.Parent == nil {
		return constant(true)
	}
	if inParent := v.hasModule(module.Parent); !inParent.Data.RawEquals(cty.True) {
		return inParent
	}
	scope := v.evaluator().ScopeOf(module.Parent)
	call := scope.Module.Calls[module.Step.Name]
	if call == nil || !v.declares(scope.Module, "module."+call.Name) {
		return v.lackedBy(scope.Module)
	}
	return v.hasKey(scope, call.Repetition, call.Enabled, module.Step.Key)
}

// lackedBy is false, unless the module lacks a block only because its source could not be loaded.
func (v *variant) lackedBy(module *config.Module) eval.Value {
	if !module.HasSource {
		return eval.Known(cty.DynamicVal, eval.Remarks{})
	}
	return constant(false)
}

func (v *variant) hasKey(scope *eval.Scope, repetition config.Repetition, enabled *config.Expr, key planmodel.Key) eval.Value {
	switch {
	case enabled != nil && key.Kind == planmodel.NoKey:
		return v.evaluator().In(scope, enabled)
	case repetition.Count != nil && key.Kind == planmodel.IndexKey:
		count := v.evaluator().In(scope, repetition.Count)
		if last, ok := config.KeyOf(count.Data); ok && last.Kind == planmodel.IndexKey {
			return eval.Known(cty.BoolVal(key.Index < last.Index), eval.Remarks{}, count)
		}
		return eval.Known(cty.DynamicVal, eval.Remarks{}, count)
	case repetition.ForEach != nil && key.Kind == planmodel.NameKey:
		collection := v.evaluator().In(scope, repetition.ForEach)
		return eval.Known(hasMember(collection.Data, key.Name), eval.Remarks{}, collection)
	}
	return constant(!repetition.Repeats() && key.Kind == planmodel.NoKey)
}

func hasMember(collection cty.Value, name string) cty.Value {
	switch kind := collection.Type(); {
	case planmodel.IsMapping(collection) && kind.IsObjectType():
		return cty.BoolVal(kind.HasAttribute(name))
	case planmodel.IsMapping(collection):
		return collection.HasIndex(cty.StringVal(name))
	case planmodel.IsSequence(collection) && kind.IsSetType():
		return collection.HasElement(cty.StringVal(name))
	case planmodel.IsSequence(collection) && collection.IsWhollyKnown():
		return cty.BoolVal(slices.ContainsFunc(planmodel.Elements(collection), func(element cty.Value) bool { return planmodel.TextOf(element) == name }))
	}
	return cty.DynamicVal
}

// declaresBlockOf is false in a revision from before an instance's block, or a call that leads to it, was written.
func (v *variant) declaresBlockOf(instance *planmodel.Instance) bool {
	resource := v.evaluator().Resource(instance)
	if resource == nil || !v.declares(resource.Module, resource.Name.String()) {
		return false
	}
	for call := resource.Module.Caller; call != nil; call = call.Parent.Caller {
		if !v.declares(call.Parent, "module."+call.Name) {
			return false
		}
	}
	return true
}
