package forecast

import (
	"fmt"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// disturbances finds the changes, planned or made outside Terraform, that may alter a lookup's answer.
// A change that the lookup waits for does, unless it is known not to.
type disturbances struct {
	*Matcher
	changes *comparer

	// Lookups that ask the same question share the work, so that many reads behind many changes stay cheap.
	awaited   memo.Map[awaitedKey, disturbance]
	elsewhere memo.Map[string, disturbance]
	atTargets memo.Map[targetsKey, disturbance]
}

// targetsKey is all that byTarget asks of a lookup. Returned is its last result, if the evidence has that.
type targetsKey struct{ question, foundBy, result, returned string }

type awaitedKey struct {
	question string
	changes  *deferral.Upstream
}

// disturbance is the first change that may alter an answer, or else what it takes to rule them all out.
type disturbance struct {
	by   *planmodel.Instance
	kind report.Kind
	// assumed are the other lookups that must answer as before for the changes to be harmless.
	assumed *eval.Lookups
}

func (d disturbance) or(other disturbance) disturbance {
	switch {
	case d.by != nil:
		return d
	case other.by != nil:
		return other
	}
	return disturbance{assumed: d.assumed.With(other.assumed)}
}

// question is all that matters of a lookup, and of the result that is wanted, to whether a change can alter it.
type question struct {
	dataType string
	lookup   provider.Lookup
	tags     tagKeys
	// isStable and isFixed are as in the provider table.
	isStable, isFixed bool
	arguments         []string
	// key is the same for equal questions.
	key string
}

func (d *disturbances) questionOf(read *planmodel.Instance, result string) question {
	q := question{
		dataType: read.Resource.Type, lookup: provider.LookupOf(read.Resource.Type), tags: d.arguments.tagsMinded(read, result),
		isStable: world.IsStable(read), arguments: d.arguments.namesSet(read),
	}
	q.isFixed = slices.Contains(q.lookup.Fixed, result) && !d.searches(read)
	q.key = fmt.Sprintf("%s %t %t %t %q %q", q.dataType, q.isStable, q.isFixed, q.tags.any, q.tags.keys, q.arguments)
	return q
}

// of looks at a lookup's targets, at all that it waits for, and at the rest of the plan.
func (d *disturbances) of(read *planmodel.Instance, result string) (assumed *eval.Lookups, why *report.Statement) {
	if lookup := provider.LookupOf(read.Resource.Type); lookup.Kind == provider.Ambient && len(lookup.Sees) == 0 {
		return nil, nil
	}
	q := d.questionOf(read, result)
	found, relation := d.byTargets(q, read, result), report.MayLookAt
	if found.by != nil && d.inSamePlace(read, found.by) {
		relation = report.LooksAt
	}
	if found.by == nil && q.lookup.Kind != provider.Ambient {
		found, relation = found.or(d.byAwaited(q, d.Rule.Awaited(read))), report.LookupWaitsFor
	}
	if found.by == nil {
		found, relation = found.or(d.elsewhere.Once(q.key, func() disturbance { return d.byRestOfPlan(q) })), report.MayLookAt
	}
	if found.by != nil {
		why = &report.Statement{Kind: found.kind, Because: &report.Statement{Kind: relation, Subject: read.Address(), Other: found.by.Address()}}
	}
	return found.assumed, why
}

func (d *disturbances) byTargets(q question, read *planmodel.Instance, result string) disturbance {
	targets, foundBy := d.keyedTargets(read)
	key := targetsKey{question: q.key, foundBy: foundBy, result: result}
	if previous := read.PreviousRead(); previous != nil {
		key.returned = planmodel.Canonical(previous.Get(result))
	}
	return d.atTargets.Once(key, func() (found disturbance) {
		for _, target := range targets {
			found = found.or(d.byTarget(q, read, target, result))
		}
		return found
	})
}

func (d *disturbances) byTarget(q question, read, target *planmodel.Instance, result string) disturbance {
	drifted := func(name string) bool {
		return !q.isStable || d.searches(read) || name == result || slices.Contains(q.arguments, name)
	}
	if hasDrifted(target, q.tags, drifted) {
		return disturbance{by: target, kind: report.WhichDrifted}
	}
	found := d.byChange(q, target)
	if found.by != nil && target.Updated() {
		if assumed, ok := d.sparesResult(q, read, target, result); ok {
			return disturbance{assumed: assumed}
		}
	}
	return found
}

// sparesResult is true when the update of a target leaves alone both what the lookup finds it by and the result.
func (d *disturbances) sparesResult(q question, read, target *planmodel.Instance, result string) (*eval.Lookups, bool) {
	own, changed := OwnAttribute(q.dataType, result), world.ChangedNames(target)
	isFoundBy := func(name string) bool { return slices.Contains(q.arguments, name) }
	if d.searches(read) || provider.IsTags(result) || !target.Planned().Has(own) || slices.ContainsFunc(changed, isFoundBy) {
		return nil, false
	}
	deployed, coming := target.Deployed().Get(own), d.Future.Attribute(target, own)
	isReturned := read.PreviousRead() == nil || planmodel.Identical(deployed, read.PreviousRead().Get(result))
	remarks := coming.Remarks()
	return remarks.Assumed, isReturned && !planmodel.IsEmpty(deployed) && planmodel.Identical(deployed, coming.Data) && remarks.Inherited == ""
}

// byChange is for a resource that the lookup may see. Only a needless update, or one of tags that it does not mind, is harmless.
func (d *disturbances) byChange(q question, instance *planmodel.Instance) disturbance {
	if !instance.Changes() {
		return disturbance{}
	}
	changes := disturbance{by: instance, kind: report.WhichChanges}
	if !instance.Updated() {
		return changes
	}
	outcome := d.changes.Outcome(instance)
	provisos, isHarmless := outcome.ifVanishes, outcome.Vanishes
	if outcome.changesOnlyTags(instance) && !q.tags.overlaps(changedTags(instance.Deployed(), instance.Planned())) {
		provisos, isHarmless = outcome.ifOnlyTags, true
	}
	// A needless replacement is carried out all the same, and so is the update that follows from it.
	if !isHarmless || provisos.Inherited != "" {
		return changes
	}
	return disturbance{assumed: provisos.Assumed}
}

func (d *disturbances) byAwaited(q question, changes *deferral.Upstream) disturbance {
	if changes == nil {
		return disturbance{}
	}
	return d.awaited.Once(awaitedKey{q.key, changes}, func() (found disturbance) {
		for _, instance := range changes.Instances {
			if d.runsProgram(instance, func(string) bool { return true }) {
				found = found.or(disturbance{by: instance, kind: report.WhichRunsProgram})
			} else if found.by == nil && q.maySee(instance) {
				found = found.or(d.byChange(q, instance))
			}
		}
		for _, above := range changes.Above {
			if found.by == nil {
				found = found.or(d.byAwaited(q, above))
			}
		}
		return found
	})
}

// byRestOfPlan is for what the lookup is known to see. The apply may change that before the read, though nothing orders them.
func (d *disturbances) byRestOfPlan(q question) (found disturbance) {
	for _, resourceType := range d.Plan.ManagedTypes() {
		if effect, _ := provider.EffectOf(resourceType); !effect.IsSeenBy(q.lookup) {
			continue
		}
		for _, instance := range d.Plan.OfType(planmodel.Managed(resourceType)) {
			switch {
			case found.by != nil || !instance.Changes() && instance.Drift == nil || !q.maySee(instance):
			case hasDrifted(instance, q.tags, func(string) bool { return true }):
				found = disturbance{by: instance, kind: report.WhichDrifted}
			default:
				found = found.or(d.byChange(q, instance))
			}
		}
	}
	return found
}

// maySee is false for a resource that is known to be of no concern to the lookup, unless it is a target.
func (q question) maySee(instance *planmodel.Instance) bool {
	effect, isListed := provider.EffectOf(instance.Resource.Type)
	findsOne := len(q.lookup.Sees) > 0 && len(q.lookup.ListResults) == 0
	if instance.Resource.Type == q.dataType && findsOne {
		// It finds its target as before, or fails. But a new resource may overwrite the target, if its name is not yet known.
		return !q.isStable && slices.ContainsFunc(q.arguments, instance.Planned().Unknown)
	}
	if q.isFixed && isListed && !effect.Deploys {
		return false
	}
	return provider.MayAlter(q.dataType, instance.Resource.Type)
}

// hasDrifted is true when something outside Terraform removed a resource, or changed a minded tag or an attribute that matters.
func hasDrifted(instance *planmodel.Instance, minded tagKeys, matters func(name string) bool) bool {
	drift := instance.Drift
	if drift == nil {
		return false
	}
	return drift.After == nil || minded.overlaps(changedTags(drift.Before, drift.After)) ||
		slices.ContainsFunc(world.DifferingNames(instance, drift.Before, drift.After), func(name string) bool { return !provider.IsTags(name) && matters(name) })
}

// runsProgram is true for a change that sets off an action, or a provisioner of a kind that counts.
func (e *evidence) runsProgram(instance *planmodel.Instance, counts func(provisioner string) bool) bool {
	resource := e.Planned.Resource(instance)
	if resource == nil {
		// A removed block may have a provisioner. The types that touch nothing are there to carry one.
		effect, isListed := provider.EffectOf(instance.Resource.Type)
		return isListed && len(effect.Touches) == 0
	}
	return resource.TriggersActions || !instance.Updated() && slices.ContainsFunc(resource.Provisioners, counts)
}

// WhyAltered names a change in this plan that may alter one result of a lookup. It is nil if none may.
func (f *Forecast) WhyAltered(read *planmodel.Instance, result string) *report.Statement {
	_, why := f.disturbances.of(read, result)
	return why
}
