package forecast

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

const triggerArgument = "replace_triggered_by"

// triggers compares what makes replace_triggered_by replace an instance.
func (c *comparer) triggers(instance *planmodel.Instance) Comparison {
	fired := c.Planned.Triggers(instance)
	if len(fired) == 0 {
		return undecided(&report.Statement{Kind: report.TriggerNotInJSON, Wants: report.Source})
	}
	all := untouched
	for _, trigger := range fired {
		comparison := c.trigger(trigger)
		comparison.NewerFile = c.files.newerBehind[trigger.Instance]
		all = all.and(comparison)
	}
	return all
}

func (c *comparer) trigger(trigger eval.Trigger) Comparison {
	target := trigger.Instance
	changes := different(about(report.TriggerChanges, target))
	outcome := c.Outcome(target)
	if outcome.Vanishes {
		provisos := outcome.ifVanishes
		provisos.Inherited = target.Address()
		return same(triggerArgument, provisos)
	}
	if len(trigger.Path) == 0 {
		if target.Replaced() && c.Replacement(target).Relation == Different || c.reallyDiffers(target) {
			return changes
		}
		return undecided(cmp.Or(outcome.doubt, about(report.TriggerMayChange, target)))
	}
	coming := c.Future.Attribute(target, trigger.Path[0].Name)
	for _, key := range trigger.Path[1:] {
		coming = coming.Part(key)
	}
	remarks, relation := coming.Remarks(), stored.Of(target, trigger.Path).Compare(target.Deployed().At(trigger.Path), coming.Data)
	switch {
	case !coming.Data.IsWhollyKnown():
		return undecided(remarks.Doubt)
	case relation == stored.Same:
		if target.Planned().At(trigger.Path).IsWhollyKnown() || c.afterPatch && remarks.Inherited == "" {
			return undecided(about(report.TriggerChangesUnseen, target))
		}
		return same(triggerArgument, remarks)
	case remarks.Inexact != nil:
		return undecided(remarks.Inexact)
	case relation == stored.Undecided:
		return undecided(about(report.TriggerMayChange, target))
	}
	return changes
}

func (c *comparer) reallyDiffers(instance *planmodel.Instance) bool {
	return slices.ContainsFunc(world.ChangedNames(instance), func(name string) bool {
		return (!instance.Replaced() || c.IsConfigured(instance, name)) && c.compareAttribute(instance, name).Relation == Different
	})
}
