package offers

import (
	"slices"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// An edit of a module is an edit of each call of it. This file finds those.

// modulesLike returns each module that is loaded from the same folder as one.
func (o *Offerer) modulesLike(module *config.Module) []*config.Module {
	if module.Caller == nil || !module.HasSource {
		return []*config.Module{module}
	}
	return o.byDir.Once(func() map[string][]*config.Module {
		byDir := map[string][]*config.Module{}
		o.Config.Root.Walk(func(m *config.Module) {
			if m.HasSource {
				byDir[m.Dir] = append(byDir[m.Dir], m)
			}
		})
		return byDir
	})[module.Dir]
}

// copiesOf returns a block as each call of its module has it.
func (o *Offerer) copiesOf(resource *config.Resource) (copies []*config.Resource) {
	for _, module := range o.modulesLike(resource.Module) {
		if other := module.Resources[resource.Name]; other != nil {
			copies = append(copies, other)
		}
	}
	return copies
}

// copiesOfCall returns a module block as each call of the module that holds it has it.
func (o *Offerer) copiesOfCall(call *config.Call) (copies []*config.Call) {
	for _, module := range o.modulesLike(call.Parent) {
		if other := module.Calls[call.Name]; other != nil && len(other.DependsOn) == len(call.DependsOn) {
			copies = append(copies, other)
		}
	}
	return copies
}

// allInstancesOf returns the instances that a block has once the plan is applied, in every call of its module.
func (o *Offerer) allInstancesOf(resource *config.Resource) (instances []*planmodel.Instance) {
	for _, other := range o.copiesOf(resource) {
		instances = append(instances, o.Plan.InstancesOf(other.Address())...)
	}
	return slices.DeleteFunc(instances, (*planmodel.Instance).Removed)
}

// isOnlyElsewhere is true for a block that this plan shows nothing of, and that another environment may have.
func (o *Offerer) isOnlyElsewhere(resource *config.Resource) bool {
	return len(o.Plan.InstancesOf(resource.Address())) == 0 && !o.Source.IsOff(resource)
}
