package remedy

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// modulesLike returns each module that is loaded from the same folder as one. An edit of it is an edit of all.
func (f *fixer) modulesLike(module *config.Module) []*config.Module {
	if module.Caller == nil || !module.HasSource {
		return []*config.Module{module}
	}
	return f.kept.modulesLike.Once(func() map[string][]*config.Module {
		byDir := map[string][]*config.Module{}
		f.Config.Root.Walk(func(m *config.Module) {
			if m.HasSource {
				byDir[m.Dir] = append(byDir[m.Dir], m)
			}
		})
		return byDir
	})[module.Dir]
}

// copiesOf returns a block as each call of its module has it.
func (f *fixer) copiesOf(resource *config.Resource) (copies []*config.Resource) {
	for _, module := range f.modulesLike(resource.Module) {
		if other := module.Resources[resource.Name]; other != nil {
			copies = append(copies, other)
		}
	}
	return copies
}

// instancesOf returns the instances that a block has once the plan is applied.
func (f *fixer) instancesOf(resource *config.Resource) []*planmodel.Instance {
	return f.kept.instancesOf.Once(resource, func() []*planmodel.Instance {
		return slices.DeleteFunc(slices.Clone(f.Plan.InstancesOf(resource.Address())), (*planmodel.Instance).Removed)
	})
}

// allInstancesOf returns the instances of a block in every call of its module.
func (f *fixer) allInstancesOf(resource *config.Resource) (instances []*planmodel.Instance) {
	for _, other := range f.copiesOf(resource) {
		instances = append(instances, f.instancesOf(other)...)
	}
	return instances
}

// isUnused is true for a block that is known to have no instances. It neither needs a wait nor is worth one.
func (f *fixer) isUnused(resource *config.Resource) bool {
	if len(f.instancesOf(resource)) > 0 || !resource.Name.IsManaged() && !resource.Name.IsData() {
		return false
	}
	// An errored or incomplete plan leaves out blocks that do have some.
	if f.Plan.Errored || f.Plan.Incomplete {
		return f.isTurnedOff(resource)
	}
	return mayHaveNoInstances(resource)
}

// isTurnedOff is true when a block's count or for_each comes to nothing in each instance of its module.
func (f *fixer) isTurnedOff(resource *config.Resource) bool {
	scopes, areAll := f.scopesOf(resource.Module)
	return areAll && !slices.ContainsFunc(scopes, func(scope *eval.Scope) bool {
		if !resource.Repeats() {
			return true
		}
		value := f.Predictor.Future.In(scope, cmp.Or(resource.Count, resource.ForEach)).Data
		isEmpty := value.IsKnown() && !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
		return !isEmpty && planmodel.TextOf(value) != "0"
	})
}

// scopesOf returns the instances of a module, and false if it may have more.
func (f *fixer) scopesOf(module *config.Module) (scopes []*eval.Scope, areAll bool) {
	future, call := f.Predictor.Future, module.Caller
	if call == nil {
		return []*eval.Scope{future.ScopeOf(f.Plan.Root)}, true
	}
	parents, areAll := f.scopesOf(call.Parent)
	for _, parent := range parents {
		keys, isExact := future.CallKeys(parent, call)
		areAll = areAll && isExact
		for _, key := range keys {
			scopes = append(scopes, parent.Child(planmodel.Step{Name: call.Name, Key: key}))
		}
	}
	return scopes, areAll
}

// mayHaveNoInstances tells a block that is turned off from one that -target left out of the plan.
func mayHaveNoInstances(resource *config.Resource) bool {
	isOptional := resource.Repeats() || resource.Enabled != nil
	for call := resource.Module.Caller; call != nil; call = call.Parent.Caller {
		isOptional = isOptional || call.Repeats() || call.Enabled != nil
	}
	return isOptional
}
