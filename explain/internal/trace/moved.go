package trace

import (
	"slices"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// explainRename ends a chain at the old address of an object that the plan destroys and creates again elsewhere.
func explainRename(step *Step, instance *planmodel.Instance, move *moves.Move) {
	step.Says = report.Statement{Kind: report.IsRenamedTo, Subject: move.From.Address(), Other: move.To.Address()}
	if instance == move.To {
		step.Says = report.Statement{Kind: report.IsRenamedFrom, Subject: move.To.Address(), Other: move.From.Address()}
	}
	step.root(move.From, report.AddressChanged, false)
}

// explainShift ends a chain at an instance whose index now stands for another member of its list. It is false for any other.
func (t *Tracer) explainShift(step *Step, instance *planmodel.Instance, path planmodel.Path) bool {
	shift := t.moves.Shifted(instance)
	if shift == nil {
		return false
	}
	// A lookup that answers in another order moves the members too, and is then the cause.
	mayBeLookup := t.Planned.ArgumentAt(instance, path).Remarks().HiddenLocal != nil && slices.ContainsFunc(t.suspects.upstreamOf(instance), isLookup)
	for _, lookup := range t.lookupsIn(instance, path) {
		if stored.IsAnswerReordered(lookup) {
			return false
		}
		mayBeLookup = mayBeLookup || lookup.PreviousRead() == nil
	}
	if move := shift.Arriving(instance); move != nil {
		step.Says.Kind, step.Says.Other = report.ShiftsFrom, move.From.Address()
	} else {
		step.Says.Kind, step.Says.Other = report.ShiftsTo, shift.Leaving(instance).To.Address()
	}
	step.root(instance, report.AddressChanged, mayBeLookup)
	return true
}

func isLookup(instance *planmodel.Instance) bool {
	return instance.Resource.IsData() && !instance.Deferred() && !world.OnlyComputes(instance)
}

// lookupsIn returns the lookups, read at plan time, from which a value is made.
func (t *Tracer) lookupsIn(owner *planmodel.Instance, path planmodel.Path) (lookups []*planmodel.Instance) {
	for _, origin := range forecast.AttributesIn(t.Planned.ArgumentAt(owner, path)) {
		lookups = append(lookups, origin.Instance)
	}
	return filter(lookups, isLookup)
}
