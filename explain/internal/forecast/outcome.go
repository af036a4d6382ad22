package forecast

import (
	"cmp"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Outcome is what is left of a resource's change once its needless parts are taken away.
type Outcome struct {
	// Vanishes is true when nothing is left, and onlyTags when nothing but tags is.
	Vanishes, onlyTags bool
	// kept is true when the deployed object stays.
	kept bool
	// Each of the three holds on provisos of its own, so that a value names no lookup that it can do without.
	ifVanishes, ifOnlyTags, ifKept eval.Remarks
	// doubt says why a change that may be needless could not be decided.
	doubt *report.Statement
}

// leavesComputed is true when so little of the change is left that a computed attribute stays as it is.
func (o Outcome) leavesComputed(instance *planmodel.Instance, name string) (eval.Remarks, bool) {
	if o.changesOnlyTags(instance) && !provider.IsTags(name) && !provider.IsEnvelope(name) && !provider.FollowsTags.Fits(instance.Resource.Type, name) {
		return o.ifOnlyTags, true
	}
	return o.ifVanishes, o.Vanishes
}

// changesOnlyTags is false for a stack, which is deployed again for the sake of its tags.
func (o Outcome) changesOnlyTags(instance *planmodel.Instance) bool {
	effect, _ := provider.EffectOf(instance.Resource.Type)
	return o.onlyTags && !effect.Deploys
}

// Outcome compares a resource's change as a whole.
func (c *comparer) Outcome(instance *planmodel.Instance) Outcome {
	outcome := c.outcomes.Of(instance)
	if *outcome == nil {
		// The zero outcome claims nothing, which is safe in a cycle.
		*outcome = &Outcome{}
		**outcome = c.findOutcome(instance)
	}
	return **outcome
}

func (c *comparer) findOutcome(instance *planmodel.Instance) Outcome {
	if !instance.Updated() && !instance.Replaced() {
		return Outcome{kept: !instance.Changes(), Vanishes: !instance.Changes()}
	}
	replacement := untouched
	if instance.Replaced() {
		replacement = c.Replacement(instance)
		replacement.Remarks.Inherited = instance.Address()
	}
	if !replacement.IsSame() {
		return Outcome{doubt: replacement.doubt()}
	}
	tags, rest := untouched, replacement
	for _, name := range world.ChangedNames(instance) {
		if differsOnlyInTags(instance, name) {
			tags = tags.and(c.compareAttribute(instance, name))
		} else {
			rest = rest.and(c.compareAttribute(instance, name))
		}
	}
	all := rest.and(tags)
	// An update that no value explains has a cause that the plan does not show.
	isExplained := !all.IsUntouched
	provisos := func(comparison Comparison) eval.Remarks {
		remarks := comparison.Remarks
		return eval.Remarks{Assumed: remarks.Assumed, Proof: remarks.Proof, Inherited: cmp.Or(replacement.Remarks.Inherited, remarks.Inherited)}
	}
	return Outcome{
		Vanishes: isExplained && all.IsSame(), ifVanishes: provisos(all),
		onlyTags: isExplained && rest.IsSame(), ifOnlyTags: provisos(rest),
		kept: true, ifKept: provisos(replacement),
		doubt: all.doubt(),
	}
}

// compareAttribute passes over what differs only because a replacement starts from nothing.
func (c *comparer) compareAttribute(instance *planmodel.Instance, name string) Comparison {
	resource, path := c.Future.Resource(instance), world.PathTo(name)
	switch {
	case resource == nil:
		return undecided(about(report.NoConfiguration, instance))
	case instance.Replaced() && resource.Ignores(name),
		instance.Planned().Unknown(name) && !resource.Body.Has(name) && (resource.Module.HasSource || !world.MayBeBlocks(instance, name)),
		instance.Planned().Unknown(name) && c.Future.Argument(instance, name).IsUnset():
		return untouched
	}
	return c.Value(instance, path)
}
