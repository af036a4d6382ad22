package predict

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Outcome is what is left of a resource's change once its needless parts are taken away.
type Outcome struct {
	// Vanishes is true when nothing is left, and OnlyTags when nothing but tags is.
	Vanishes, OnlyTags bool
	// kept is true when the deployed object stays.
	kept bool
	// Each of the three holds on provisos of its own, so that a value names no lookup that it can do without.
	ifVanishes, ifOnlyTags, ifKept eval.Remarks
	// doubt says why a change that may be needless could not be decided.
	doubt *report.Statement
}

// leavesComputed is true when so little of the change is left that a computed attribute stays as it is.
func (o Outcome) leavesComputed(instance *planmodel.Instance, name string) (eval.Remarks, bool) {
	if o.changesOnlyTags(instance) && !provider.IsTags(name) && !provider.FollowsTags.Fits(instance.Resource.Type, name) {
		return o.ifOnlyTags, true
	}
	return o.ifVanishes, o.Vanishes
}

// changesOnlyTags is false for a stack, which is deployed again for the sake of its tags.
func (o Outcome) changesOnlyTags(instance *planmodel.Instance) bool {
	effect, _ := provider.EffectOf(instance.Resource.Type)
	return o.OnlyTags && !effect.Deploys
}

// Outcome judges a resource's change as a whole.
func (j *Judge) Outcome(instance *planmodel.Instance) Outcome {
	outcome := j.outcomes.Of(instance)
	if *outcome == nil {
		// The zero outcome claims nothing, which is safe in a cycle.
		*outcome = &Outcome{}
		**outcome = j.findOutcome(instance)
	}
	return **outcome
}

func (j *Judge) findOutcome(instance *planmodel.Instance) Outcome {
	if !instance.Updated() && !instance.Replaced() {
		return Outcome{kept: !instance.Changes(), Vanishes: !instance.Changes()}
	}
	replacement := untouched
	if instance.Replaced() {
		replacement = j.replacement(instance)
		replacement.Remarks.Inherited = instance.Address()
	}
	if !replacement.Verdict.IsNeedless() {
		return Outcome{doubt: replacement.doubt()}
	}
	tags, rest := untouched, replacement
	for _, name := range changedNames(instance) {
		if provider.IsTags(name) {
			tags = tags.and(j.judgeAttribute(instance, name))
		} else {
			rest = rest.and(j.judgeAttribute(instance, name))
		}
	}
	all := rest.and(tags)
	// An update that no value explains has a cause that the plan does not show.
	isExplained := !all.IsUntouched
	provisos := func(judgement Judgement) eval.Remarks {
		remarks := judgement.Remarks
		return eval.Remarks{Assumed: remarks.Assumed, Proof: remarks.Proof, Inherited: cmp.Or(replacement.Remarks.Inherited, remarks.Inherited)}
	}
	return Outcome{
		Vanishes: isExplained && all.Verdict.IsNeedless(), ifVanishes: provisos(all),
		OnlyTags: isExplained && rest.Verdict.IsNeedless(), ifOnlyTags: provisos(rest),
		kept: true, ifKept: provisos(replacement),
		doubt: all.doubt(),
	}
}

// judgeAttribute passes over what differs only because a replacement starts from nothing.
func (j *Judge) judgeAttribute(instance *planmodel.Instance, name string) Judgement {
	resource, path := j.Future.Resource(instance), pathTo(name)
	switch {
	case resource == nil:
		return undecided(about(report.NoConfiguration, instance))
	case instance.Replaced() && resource.Ignores(name):
		return untouched
	case instance.Planned().Unknown(name) && !resource.Body.Has(name) && (resource.Module.HasSource || !MayBeBlocks(instance, name)):
		return untouched
	case instance.Planned().Unknown(name) && j.Future.Argument(instance, name).IsUnset():
		return untouched
	}
	return j.Value(instance, path)
}

// MayBeBlocks is true for an attribute that a dynamic block, which plan JSON leaves out, could set.
func MayBeBlocks(instance *planmodel.Instance, name string) bool {
	isBlocks := func(values *planmodel.Values) bool {
		return slices.ContainsFunc(planmodel.Elements(values.Get(name)), planmodel.IsMapping)
	}
	return isBlocks(instance.Deployed()) || isBlocks(instance.Planned())
}

// changedNames lists the attributes that the plan changes or makes unknown.
func changedNames(instance *planmodel.Instance) []string {
	return differingNames(instance, instance.Deployed(), instance.Planned())
}

func differingNames(instance *planmodel.Instance, before, after *planmodel.Values) []string {
	return slices.DeleteFunc(slices.Clone(planmodel.Differences(before, after)), func(name string) bool {
		return !after.Unknown(name) && stored.Of(instance, pathTo(name)).CompareKnown(before.Get(name), after.Get(name)) == stored.Same
	})
}
