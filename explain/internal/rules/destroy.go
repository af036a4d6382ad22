package rules

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

var destroyReasons = map[tfjson.ActionReason]report.Kind{
	tfjson.ActionReasonDeleteBecauseNoResourceConfig: report.BlockIsGone,
	tfjson.ActionReasonDeleteBecauseNoModule:         report.ModuleIsGone,
	tfjson.ActionReasonDeleteBecauseWrongRepetition:  report.RepetitionChanged,
	tfjson.ActionReasonDeleteBecauseCountIndex:       report.IndexIsGone,
	tfjson.ActionReasonDeleteBecauseEachKey:          report.KeyIsGone,
	tfjson.ActionReasonDeleteBecauseNoMoveTarget:     report.MoveTargetIsGone,
	"delete_because_enabled_false":                   report.IsDisabled,
}

// destroyed makes a finding of an instance if the same thing is created at another address.
// It lists any other with the reason, and what it may have become.
func (s *Selector) destroyed(instance *planmodel.Instance) *Traced {
	if move := s.Moves.Renamed(instance); move != nil {
		found := s.traced(Findings, judge.Change{Instance: instance, Action: report.Recreate, Chain: s.Change(move.To)})
		found.CreatedAs = move.To
		return found
	}
	why := &report.Statement{Kind: cmp.Or(destroyReasons[instance.Change.Reason], report.NoReasonGiven)}
	if shift := s.Moves.Shifted(instance); shift != nil {
		why = &report.Statement{Kind: report.IsStillWanted, Because: why, Other: shift.Leaving(instance).To.Address()}
	} else if candidates := s.Moves.Candidates(instance); len(candidates) > 0 {
		why = &report.Statement{Kind: report.MayBeRenamed, Because: why}
		for _, candidate := range candidates {
			why.Names = append(why.Names, candidate.Address())
		}
	}
	return s.destroyOf(instance, instance.Change, string(instance.Change.Reason), why)
}

// destroyOf needs no trace: the plan gives the reason, and no value leads to it.
func (s *Selector) destroyOf(instance *planmodel.Instance, object *planmodel.Change, reason string, why *report.Statement) *Traced {
	chain := &trace.Step{Says: report.Statement{Kind: report.IsDestroyed, Subject: instance.Address(), Because: why}, Range: s.RangeOf(instance)}
	found := s.traced(Destroys, judge.Change{Instance: instance, Action: report.Destroy, Chain: chain})
	found.Object, found.Reason, found.Why = object, reason, why
	return found
}
