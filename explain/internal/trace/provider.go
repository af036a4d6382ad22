package trace

import (
	"cmp"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// ProviderBlock says why a deferred read leaves a setting of a provider block unknown. It is nil if none does.
func (t *Tracer) ProviderBlock(block *config.Provider) *Step {
	return t.providers.Once(block, func() *Step {
		served := t.servedBy(block)
		if served == nil {
			return nil
		}
		for _, name := range block.Body.Names() {
			origin := t.Planned.ProviderSetting(served, name).Origin
			cause := t.unknown(origin).step
			if cause == nil || len(t.Summaries.Of(cause).Reads) == 0 {
				continue
			}
			says := report.Statement{Kind: report.ProviderIsUnknown, Subject: planmodel.Within(block.ModulePath, "provider."+block.Name), Attribute: name}
			step := &Step{Says: says, Range: block.Body.RangeOf(name), Unknown: origin}
			step.link(cause, false)
			return step
		}
		return nil
	})
}

// servedBy returns a deployed resource that a provider block looks after, or nil.
func (t *Tracer) servedBy(block *config.Provider) (served *planmodel.Instance) {
	t.Config.Root.Walk(func(module *config.Module) {
		for _, resource := range module.SortedResources() {
			if served != nil || !resource.Name.IsManaged() || t.Config.InSource(t.Config.ProviderOf(resource)) != block {
				continue
			}
			for _, instance := range t.Plan.InstancesOf(resource.Address()) {
				if !instance.Created() || instance.Drift != nil {
					served = cmp.Or(served, instance)
				}
			}
		}
	})
	return served
}

// unknownProviderOf returns the step of an instance's provider block, if that is unknown.
func (t *Tracer) unknownProviderOf(instance *planmodel.Instance) *Step {
	resource := t.Planned.Resource(instance)
	if resource == nil || t.Config.ProviderOf(resource) == nil {
		return nil
	}
	return t.ProviderBlock(t.Config.InSource(t.Config.ProviderOf(resource)))
}
