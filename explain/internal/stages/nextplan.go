package stages

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
)

// nextPlan is the plan that Terraform makes once some blocks have been applied. It follows the deferral rule, block by block.
type nextPlan struct {
	*graph
	applied map[*block]bool

	pending, unknown, safe memo.Map[*block, bool]
	triggersAbove          memo.Map[*block, []*block]
}

// isPending is true for a change that the plan has, and for a read that it defers.
func (p *nextPlan) isPending(b *block) bool {
	return len(b.instances) > 0 && p.pending.Once(b, func() bool {
		return b.recurs != nil || b.hasOwnChange && !p.applied[b] || slices.ContainsFunc(b.waits, p.isPending) || p.hasUnknown(b) ||
			slices.ContainsFunc(b.inputs, func(in input) bool { return in.isRenewed && p.isPending(in.block) })
	})
}

// hasUnknown is true when a block takes a value that a later plan would know. A resource
// that takes the id of a new object is rightly planned with that unknown, and does not count.
func (p *nextPlan) hasUnknown(b *block) bool {
	return p.unknown.Once(b, func() bool {
		return slices.ContainsFunc(b.inputs, func(in input) bool { return p.hasUnknown(in.block) || b.awaits(in) && p.isPending(in.block) })
	})
}

// awaits is true when an input's value is unknown for as long as its block is pending.
func (b *block) awaits(in input) bool {
	return in.needsValues || in.isUpdated || in.isRenewed && b.needsValues
}

// isSafe is true when targeting a block plans nothing that is at risk or barred.
func (p *nextPlan) isSafe(b *block) bool {
	return p.safe.Once(b, func() bool {
		return b.isBarred == nil && (!b.isAtRisk || !p.hasUnknown(b)) && !slices.ContainsFunc(p.before(b), func(earlier *block) bool { return !p.isSafe(earlier) })
	})
}

// withTriggered adds to a block those that must be in the same stage, or their replacement is lost for good.
func (p *nextPlan) withTriggered(b *block) []*block {
	all := []*block{b}
	for n := 0; n < len(all); n++ {
		all = patch.Distinct(append(all, p.triggeredAbove(all[n])...))
	}
	return all
}

func (p *nextPlan) triggeredAbove(b *block) []*block {
	return p.triggersAbove.Once(b, func() (all []*block) {
		if p.isPending(b) {
			all = slices.Clone(b.triggers)
		}
		for _, earlier := range p.before(b) {
			all = append(all, p.triggeredAbove(earlier)...)
		}
		return patch.Distinct(all)
	})
}

func (p *nextPlan) mayTarget(b *block) bool {
	return !slices.ContainsFunc(p.withTriggered(b), func(other *block) bool { return !p.isSafe(other) })
}

// brought returns some blocks, and all that targeting them brings.
func (p *nextPlan) brought(targets []*block) map[*block]bool {
	all := map[*block]bool{}
	for queue := slices.Clone(targets); len(queue) > 0; queue = queue[1:] {
		if !all[queue[0]] {
			all[queue[0]], queue = true, append(queue, p.before(queue[0])...)
		}
	}
	return all
}

// inTheWay gathers the changes that must be applied before some blocks have no unknown value.
type inTheWay struct {
	*nextPlan
	changes []*block
	// obstacle is the first that no stage can clear.
	obstacle                   *report.Statement
	known, cleared, lookedOver map[*block]bool
}

func (p *nextPlan) inTheWayOf(goals []*block) *inTheWay {
	w := &inTheWay{nextPlan: p, known: map[*block]bool{}, cleared: map[*block]bool{}, lookedOver: map[*block]bool{}}
	for _, goal := range goals {
		w.makeKnown(goal)
	}
	return w
}

func (w *inTheWay) makeKnown(b *block) {
	if w.known[b] || !w.hasUnknown(b) {
		return
	}
	w.known[b] = true
	for _, in := range b.inputs {
		if b.awaits(in) {
			w.clear(in.block)
		} else {
			w.makeKnown(in.block)
		}
	}
}

// clear is for a block that must not be pending.
func (w *inTheWay) clear(b *block) {
	if w.cleared[b] || !w.isPending(b) {
		return
	}
	w.cleared[b], w.obstacle = true, cmp.Or(w.obstacle, b.recurs)
	if b.hasOwnChange && !w.applied[b] {
		w.changes = append(w.changes, b)
		for _, other := range w.withTriggered(b) {
			w.makeSafe(other)
		}
		return
	}
	for _, awaited := range b.waits {
		w.clear(awaited)
	}
	w.makeKnown(b)
	for _, in := range b.inputs {
		if in.isRenewed {
			w.clear(in.block)
		}
	}
}

// makeSafe is for a block that must be targeted, and so for all that this brings.
func (w *inTheWay) makeSafe(b *block) {
	if w.lookedOver[b] || w.isSafe(b) {
		return
	}
	w.lookedOver[b], w.obstacle = true, cmp.Or(w.obstacle, b.isBarred)
	if b.isAtRisk {
		w.makeKnown(b)
	}
	for _, earlier := range w.before(b) {
		w.makeSafe(earlier)
	}
}
