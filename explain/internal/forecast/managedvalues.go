package forecast

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// managedValues predicts the attributes of resources.
type managedValues struct{ *Forecast }

func (m managedValues) attribute(instance *planmodel.Instance, name string) eval.Value {
	switch rename := m.renamed[instance]; {
	case rename.From != nil && instance.Planned().Unknown(name):
		return eval.Known(rename.From.Deployed().Get(name), eval.Remarks{Inherited: rename.From.Address(), Assumed: rename.Assumed})
	case instance.Replaced() && m.ignoresPart(instance, name):
		return m.ignoredAttribute(instance, name)
	case instance.Planned().Unknown(name):
		return m.unknownAttribute(instance, name)
	case instance.Updated() && !provider.PlansHonestly(instance.Resource.Type):
		return m.trusted(instance, name, instance.Planned().Get(name), m.configuredValue(instance, name))
	}
	return eval.Planned{}.Attribute(instance, name)
}

// configuredValue is null where the provider, and not the configuration, gives an attribute its value.
func (m managedValues) configuredValue(instance *planmodel.Instance, name string) cty.Value {
	if !m.IsConfigured(instance, name) || m.Planned.Resource(instance).Ignores(name) {
		return planmodel.Null
	}
	return m.Planned.Argument(instance, name).Data
}

// trusted returns a known value of an updated resource, with the parts that may be stale made unknown.
// The route names the value as the provider tables do.
func (m managedValues) trusted(instance *planmodel.Instance, route string, planned, configured cty.Value) eval.Value {
	asPlanned := eval.Known(planned, eval.Remarks{})
	isBlocks := slices.ContainsFunc(planmodel.Elements(planned), planmodel.IsMapping)
	// An expression that cannot be evaluated may be null.
	isConfigured := configured.IsKnown() && !configured.IsNull()
	if isConfigured && !isBlocks || m.keeps(instance, route) {
		return asPlanned
	}
	outcome := m.Outcome(instance)
	if provisos, ok := outcome.leavesComputed(instance, route); ok {
		return asPlanned.Remarked(eval.Remarks{Assumed: provisos.Assumed, Inherited: provisos.Inherited})
	}
	if provider.IsTags(route) && outcome.changesOnlyTags(instance) {
		// The provider works out the tags that it adds while it plans.
		return asPlanned
	}
	if !isBlocks || !pairsUp(planned, configured) {
		return stale(&report.Statement{Kind: report.MayBeStale, Subject: instance.Address(), Attribute: route})
	}
	// A block that is configured may hold attributes that are not.
	var blocks []eval.Value
	for index, block := range planmodel.Elements(planned) {
		members := map[string]eval.Value{}
		for name, member := range planmodel.Members(block) {
			members[name] = m.trusted(instance, route+"/"+name, member, planmodel.At(configured, planmodel.Path{indexKey(index), config.Named(name)}))
		}
		blocks = append(blocks, eval.Object(members))
	}
	return eval.Tuple(blocks)
}

// keeps is true when the instance's type is known to keep an attribute through the change that the plan has for it.
func (m managedValues) keeps(instance *planmodel.Instance, route string) bool {
	return !provider.SwapsOnUpdate(instance.Resource.Type, instance.Planned().Get) && provider.Keeps(instance.Resource.Type, route, func(argument string) bool {
		return slices.Contains(world.ChangedNames(instance), argument)
	})
}

func (m managedValues) unknownAttribute(instance *planmodel.Instance, name string) eval.Value {
	// The provider adds attributes of its own to a block, so the expression does not tell all of one.
	if m.IsConfigured(instance, name) && (storesVerbatim(instance) || !world.MayBeBlocks(instance, name)) {
		if value, ok := m.configuredAttribute(instance, name); ok {
			return value
		}
	}
	outcome := m.Outcome(instance)
	deployed := instance.Deployed().Get(name)
	provisos, isLeft := outcome.leavesComputed(instance, name)
	// A replacement shows everything as unknown, though the deployed object would keep most of it.
	// An update shows as unknown what it does change, if any of it is left.
	switch {
	case instance.Replaced() && outcome.kept && m.keeps(instance, name):
		return eval.Known(deployed, outcome.ifKept)
	case instance.Replaced() && isLeft:
		return eval.Known(deployed, provisos)
	case outcome.Vanishes:
		return eval.Known(deployed, outcome.ifVanishes)
	}
	return doubt(whyOpen(outcome, instance, name))
}

func whyOpen(outcome Outcome, instance *planmodel.Instance, name string) *report.Statement {
	return cmp.Or(outcome.doubt, &report.Statement{Kind: report.OnlyApplyGives, Subject: instance.Address(), Attribute: name})
}

// configuredAttribute predicts an attribute by the expression that sets it.
func (m managedValues) configuredAttribute(instance *planmodel.Instance, name string) (eval.Value, bool) {
	deployed := instance.Deployed().Get(name)
	if instance.Deployed() != nil && !planmodel.IsMapping(deployed) {
		if comparison := m.Value(instance, world.PathTo(name)); comparison.IsSame() && !comparison.IsUntouched {
			return eval.Known(deployed, comparison.Remarks), true
		}
	}
	configured := m.Future.Argument(instance, name)
	if instance.Updated() {
		configured = m.Future.ArgumentIfKept(instance, name)
	}
	value := m.arguments.reconcile(instance, instance.Planned().Get(name), configured)
	if storesVerbatim(instance) {
		return value, true
	}
	inexact := &report.Statement{Kind: report.ProviderMayRewrite, Subject: instance.Address() + "." + name}
	return value.Remarked(eval.Remarks{Inexact: inexact}), !planmodel.IsSequence(value.Data)
}

// ignoredAttribute is for a replacement, whose plan shows what ignore_changes names as it is configured.
// If the replacement is needless, the object that stays has its own value there.
func (m managedValues) ignoredAttribute(instance *planmodel.Instance, name string) eval.Value {
	planned, outcome := eval.Planned{}.Attribute(instance, name), m.Outcome(instance)
	switch {
	case planmodel.Identical(planned.Data, instance.Deployed().Get(name)):
		return planned
	case outcome.kept && m.compareAttribute(instance, name).IsSame():
		return eval.Known(instance.Deployed().Get(name), outcome.ifKept).Remarked(m.compareAttribute(instance, name).Remarks)
	case outcome.kept || outcome.doubt != nil:
		return stale(whyOpen(outcome, instance, name))
	case instance.Planned().Unknown(name):
		return m.unknownAttribute(instance, name)
	}
	return planned
}

func (m managedValues) ignoresPart(instance *planmodel.Instance, name string) bool {
	resource := m.Future.Resource(instance)
	return resource != nil && (resource.IgnoreAll || slices.ContainsFunc(resource.IgnoreChanges, func(ignored planmodel.Path) bool {
		return len(ignored) > 0 && ignored[0].Name == name
	}))
}

func storesVerbatim(instance *planmodel.Instance) bool {
	storage, _ := provider.StorageOf(instance.Resource.Type)
	return storage.Verbatim
}
