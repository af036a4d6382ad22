package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// budget counts steps, so that hostile source is refused at the same point on any machine.
type budget struct {
	plan *planmodel.Plan
	// instances is the number of those in the plan, or zero until it is needed.
	instances int

	// current is the innermost evaluation, and depth counts those that wait for it.
	current evaluation
	depth   int

	// spent are the steps of all evaluations that took more than their freeSteps.
	spent int
	// wasted are the steps of those that ran into a limit. overruns holds the same for each expression.
	wasted   int
	overruns map[hcl.Range]overrun
}

// evaluation is the work on one value.
type evaluation struct {
	where hcl.Range
	// copies is about how many instances evaluate the same expression.
	copies int
	steps  int
	// limit is freeSteps until those are used up. Only then are the real limit and its refusal worked out.
	limit   int
	refusal *limitError
	// rounds is the product of the lengths of the loops that are running, one inside another.
	rounds float64
}

// overrun is the steps that the instances of one expression have wasted, and the limit that they ran into.
type overrun struct {
	steps   int
	refusal limitError
}

// separately runs an evaluation with a count of its own. Its result is remembered and used by
// many, and whether one of those stays within its limit must not depend on which asked first.
func (b *budget) separately(where hcl.Range, copies int, evaluate func() (Value, error)) (Value, error) {
	if b.depth >= maxReferenceDepth {
		return Value{}, errTooIndirect
	}
	outer := b.current
	b.current, b.depth = evaluation{where: where, copies: copies, limit: freeSteps}, b.depth+1
	value, err := evaluate()
	if err == nil {
		err = checkSize(value)
	}
	if steps := b.current.steps; steps > freeSteps {
		b.spent += steps
		if refusal, ok := errors.AsType[limitError](err); ok {
			b.wasted += steps
			b.overruns[where] = overrun{b.overruns[where].steps + steps, refusal}
		}
	}
	b.current, b.depth = outer, b.depth-1
	return value, err
}

// spend counts work before it is done. Work that is refused is not counted.
func (b *budget) spend(steps int) error {
	current := &b.current
	if current.steps+steps > current.limit && current.refusal == nil {
		current.limit, current.refusal = b.currentLimit()
	}
	if current.steps+steps > current.limit {
		return *current.refusal
	}
	current.steps += steps
	return nil
}

// enterLoop refuses nested loops that have already taken long, and are set to take many times the limit.
// In a large plan the limit itself is slow to reach. A filter can cut such loops short, hence the wide margins.
func (b *budget) enterLoop(length int) (leave func(), err error) {
	const longSteps, margin = baseSteps / 4, 10
	outer := b.current.rounds
	rounds := max(1, outer) * float64(length)
	if b.current.steps > longSteps && rounds > margin*float64(b.current.limit) {
		b.current.steps = b.current.limit
		return nil, *b.current.refusal
	}
	b.current.rounds = rounds
	return func() { b.current.rounds = outer }, b.spend(2 * length)
}

// currentLimit returns the steps that the current evaluation may take. Unless the source
// is hostile, they depend on the plan alone, and not on what has been evaluated before.
func (b *budget) currentLimit() (int, *limitError) {
	if b.instances == 0 {
		for _, instances := range b.plan.Blocks() {
			b.instances += len(instances)
		}
	}
	perValue := min(baseSteps+stepsPerResource*b.instances, maxSteps)
	limit := max(freeSteps, min(perValue, maxBlockSteps/b.current.copies))
	total := min(2*baseSteps*(b.instances+maxOverruns), maxOverruns*maxBlockSteps)
	switch earlier := b.overruns[b.current.where]; {
	case earlier.steps > limit:
		// Two instances have failed already, and a thousand more would take a thousand times as long.
		return freeSteps, &earlier.refusal
	case b.wasted > maxOverruns*perValue:
		return freeSteps, &limitError{report.PastOverrunLimit, maxOverruns}
	case b.spent > total:
		return freeSteps, &limitError{report.PastTotalLimit, total}
	}
	return limit, &limitError{report.PastStepLimit, limit}
}
