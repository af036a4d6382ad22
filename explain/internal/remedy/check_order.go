package remedy

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// checkOrder makes sure that a resource still waits for all that it did, and a data source for all that it may need.
// What an edit that loosens the order gives up is noted, and is no fault.
func (t *trial) checkOrder(resource, patched *config.Resource) error {
	if resource.Name.IsData() {
		return t.checkRead(resource, patched)
	}
	for _, lost := range t.lostBy(resource, patched) {
		if !t.noteLoss(resource, lost) {
			return patch.Refuse(report.Statement{Kind: report.WouldNotWait, Subject: resource.Address(), Other: lost.Address()})
		}
	}
	return nil
}

// lostBy looks at the nearest resources that one waited for. Those further up follow, since each is checked too.
func (t *trial) lostBy(resource, patched *config.Resource) []*config.Resource {
	before := t.before.nearest(t.before.Before(deferral.NodeOf(resource)))
	earlier := t.after.Before(deferral.NodeOf(patched))
	after := t.after.nearest(earlier)
	return t.kept.lostBy.Once([2]*frontier{before, after}, func() (lost []*config.Resource) {
		wanted := resourceSet{}
		for address, resource := range before.resources {
			// A block that the patch renames is not this check's concern.
			if module := t.Config.ModuleAt(resource.Module.Path); after.resources[address] == nil && module != nil && module.Resources[resource.Name] != nil {
				wanted[address] = module.Resources[resource.Name]
			}
		}
		if len(wanted) > 0 {
			for _, missing := range t.after.unreached(wanted, earlier).sorted() {
				lost = append(lost, before.resources[missing.Address()])
			}
		}
		return lost
	})
}

func (t *trial) checkRead(read, patched *config.Resource) error {
	instances := t.fixer.instancesOf(read)
	if len(instances) > 0 && !slices.ContainsFunc(instances, t.exists) {
		return nil
	}
	needs := t.needsOf(read)
	for _, lost := range t.noLongerAwaited(needs, patched) {
		// A stale value is wrong without a word, which no trade makes up for.
		if err := needs.whyWait(lost); err != nil && (needs.staleUses[lost.Address()] != "" || !t.noteLoss(read, lost)) {
			return err
		}
	}
	return nil
}

// noLongerAwaited returns the resources whose changes put a read off before the patch, and do not after it.
func (t *trial) noLongerAwaited(needs *needs, patched *config.Resource) []*config.Resource {
	if needs.isFree() {
		return nil
	}
	lost, kept := maps.Clone(t.before.awaitedBy(needs.read)), t.after.awaitedBy(patched)
	maps.DeleteFunc(lost, func(address string, _ *config.Resource) bool { return kept[address] != nil })
	// On a first apply, what is upstream of those was made before the read too.
	stillFirst := t.after.allAt(kept.nodes())
	for address, resource := range t.before.allAt(lost.nodes()) {
		if stillFirst[address] == nil {
			lost[address] = resource
		}
	}
	return lost.sorted()
}

// readsTooEarly is true when the trial's plan would make a read before a change in it that may alter the answer.
func (t *trial) readsTooEarly(instance *planmodel.Instance) bool {
	read, patched := t.fixer.Config.ResourceOf(instance), t.Config.ResourceOf(instance)
	return patched != nil && t.exists(instance) && t.kept.readsTooEarly.Once(read, func() bool {
		needs := t.needsOf(read)
		return slices.ContainsFunc(t.noLongerAwaited(needs, patched), func(lost *config.Resource) bool {
			return needs.whyWait(lost) != nil && slices.ContainsFunc(t.fixer.Plan.InstancesOf(lost.Address()), func(other *planmodel.Instance) bool {
				outcome := t.Replan.Outcome(other)
				return other.Pending() && !outcome.Vanishes && (!outcome.OnlyTags || deploys(lost))
			})
		})
	})
}
