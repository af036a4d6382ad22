package rules

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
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

// destroy lists a destroyed instance that is not a rename, with the reason, and what it may have become.
var destroy = kind{
	mayApply: moves.IsDestroyed,
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		if s.Moves.Renamed(instance) != nil {
			return nil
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
		return []*Traced{s.destroyOf(instance, instance.Change, string(instance.Change.Reason), why)}
	},
}

// deposed lists each old object that an interrupted replacement has left behind. Terraform has no reason for those.
var deposed = kind{
	mayApply: func(instance *planmodel.Instance) bool { return len(instance.Deposed) > 0 },
	find: func(s *Selector, instance *planmodel.Instance) (all []*Traced) {
		for _, object := range instance.Deposed {
			if object.Actions.Delete() {
				all = append(all, s.destroyOf(instance, object, "deposed_object", &report.Statement{Kind: report.IsLeftOver}))
			}
		}
		return all
	},
}

// destroyOf needs no trace: the plan gives the reason, and no value leads to it.
func (s *Selector) destroyOf(instance *planmodel.Instance, object *planmodel.Change, reason string, why *report.Statement) *Traced {
	chain := &trace.Step{Says: report.Statement{Kind: report.IsDestroyed, Subject: instance.Address(), Because: why}, Range: s.RangeOf(instance)}
	found := s.traced(Destroys, judge.Change{Instance: instance, Action: report.Destroy, Chain: chain})
	found.Object, found.Reason, found.Why = object, reason, why
	return found
}
