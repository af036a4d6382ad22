package verify

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// checkOrder makes sure that a resource still waits for all that it did, and a data source for all that it may need.
// What a trade gives up is noted, and is no fault.
func (p *patched) checkOrder(resource, edited *config.Resource) error {
	if resource.Name.IsData() {
		return p.checkRead(resource, edited)
	}
	for _, lost := range p.lostBy(resource, edited) {
		if !p.noteLoss(resource, lost) {
			return patch.Refuse(report.Statement{Kind: report.WouldNotWait, Subject: resource.Address(), Other: lost.String()})
		}
	}
	return nil
}

// lostBy looks at the nearest resources that a block waited for. Those further up follow, since each is checked too.
func (p *patched) lostBy(resource, edited *config.Resource) []anyinput.Wait {
	before, after := p.Source.Order(), p.after.Order()
	edges := after.Before(deferral.NodeOf(edited))
	waited, waits := before.Nearest(before.Before(deferral.NodeOf(resource))), after.Nearest(edges)
	return p.lost.Once([2]*anyinput.Waits{waited, waits}, func() []anyinput.Wait {
		wanted := maps.Clone(*waited)
		maps.DeleteFunc(wanted, func(_ string, wait anyinput.Wait) bool { return waits.Covers(wait) })
		if len(wanted) == 0 {
			return nil
		}
		return after.Unreached(wanted, edges).Sorted()
	})
}

// checkRead looks at what put a read off, and at what the apply made before it.
func (p *patched) checkRead(read, edited *config.Resource) error {
	before, after := p.Source.Order(), p.after.Order()
	lost, kept := maps.Clone(before.Deferring(read)), after.Deferring(edited)
	maps.DeleteFunc(lost, func(_ string, wait anyinput.Wait) bool { return kept.Covers(wait) })
	var edges []deferral.Edge
	for _, wait := range slices.Concat(lost.Sorted(), p.lostBy(read, edited)) {
		lost[wait.String()], edges = wait, append(edges, deferral.Edge{Node: deferral.NodeOf(wait.Resource)})
	}
	// On a first apply, what is upstream of those was made before the read too.
	if len(edges) > 0 {
		maps.Copy(lost, after.Unreached(before.All(edges), after.Before(deferral.NodeOf(edited))))
	}
	isTraded := false
	for _, wait := range lost.Sorted() {
		why := p.after.WhyWait(edited, wait.Resource)
		// No trade makes up for a value that is silently out of date, or for a file that is not there yet.
		if why != nil && (why.Kind == report.WouldMissChange || why.Kind == report.WouldReadFileEarly || !p.noteLoss(read, wait)) {
			return patch.Refuse(*why)
		}
		isTraded = isTraded || why != nil
	}
	for _, wait := range kept.Sorted() {
		if !before.Deferring(read).Covers(wait) {
			return patch.Refuse(report.Statement{Kind: report.WouldWaitAnew, Subject: read.Address(), Other: wait.String()})
		}
	}
	if isTraded {
		return p.checkAnswer(read)
	}
	return nil
}

// checkAnswer refuses a trade after which this very plan would make a read too early, and so hide a real change.
func (p *patched) checkAnswer(read *config.Resource) error {
	for _, instance := range p.Source.Plan.InstancesOf(read.Address()) {
		if !instance.Deferred() || len(p.next.Pending.Reasons(instance)) > 0 {
			continue
		}
		for _, result := range p.Source.ResultsUsed(read) {
			if why := p.Ahead.WhyAltered(instance, result); why != nil {
				return patch.Refuse(report.Statement{Kind: report.WouldHideChange, Because: why})
			}
		}
	}
	return nil
}

// noteLoss is false when no trade is what ends a wait.
func (p *patched) noteLoss(waiter *config.Resource, target anyinput.Wait) (isMeant bool) {
	for _, edit := range p.editsNear(deferral.NodeOf(waiter)) {
		givenUp := p.givenUp.Once(edit, func() anyinput.Waits { return p.Source.Order().All(edit.GivesUp) })
		if givenUp.Covers(target) || slices.ContainsFunc(slices.Collect(maps.Values(givenUp)), func(wait anyinput.Wait) bool { return wait.Resource == target.Resource }) {
			p.Losses[edit], isMeant = append(p.Losses[edit], Loss{waiter, target.Resource}), true
		}
	}
	return isMeant
}
