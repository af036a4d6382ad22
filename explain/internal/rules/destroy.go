package rules

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/predict"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

func init() {
	findingRules = append(findingRules, rule{
		mayApply: func(instance *planmodel.Instance) bool {
			return moves.IsDestroyed(instance) || len(instance.Deposed) > 0 && !instance.Changes()
		},
		find: findDestroy,
	})
}

// deposedObject stands beside Terraform's own reasons, which have none for it.
const deposedObject tfjson.ActionReason = "deposed_object"

var destroyReasons = map[tfjson.ActionReason]report.Kind{
	tfjson.ActionReasonDeleteBecauseNoResourceConfig: report.BlockIsGone,
	tfjson.ActionReasonDeleteBecauseNoModule:         report.ModuleIsGone,
	tfjson.ActionReasonDeleteBecauseWrongRepetition:  report.RepetitionChanged,
	tfjson.ActionReasonDeleteBecauseCountIndex:       report.IndexIsGone,
	tfjson.ActionReasonDeleteBecauseEachKey:          report.KeyIsGone,
	tfjson.ActionReasonDeleteBecauseNoMoveTarget:     report.MoveTargetIsGone,
	"delete_because_enabled_false":                   report.IsDisabled,
	deposedObject:                                    report.IsLeftOver,
}

// findDestroy lists a destroyed instance that is not a rename, with the reason, and what it may have become.
func findDestroy(pass *Pass, instance *planmodel.Instance) *Finding {
	if pass.Tracer.Moves.Renamed(instance) != nil {
		return nil
	}
	reason := deposedObject
	if instance.Changes() {
		reason = instance.Change.Reason
	}
	grounds := &report.Statement{Kind: cmp.Or(destroyReasons[reason], report.NoReasonGiven)}
	if shift := pass.Tracer.Moves.Shifted(instance); shift != nil {
		grounds = &report.Statement{Kind: report.IsStillWanted, Because: grounds, Other: shift.Leaving(instance).To.Address()}
	} else if candidates := pass.Tracer.Moves.Candidates(instance); len(candidates) > 0 {
		grounds = &report.Statement{Kind: report.MayBeRenamed, Because: grounds}
		for _, candidate := range candidates {
			grounds.Names = append(grounds.Names, candidate.Address())
		}
	}
	return &Finding{
		List: Destroys, Instance: instance, Action: report.Destroy, Reason: string(reason),
		Chain: destroyChain(pass.Tracer, instance, grounds), Judgement: predict.Judgement{Grounds: grounds},
	}
}

// destroyChain needs no trace: the plan gives the reason, and no value leads to it.
func destroyChain(tracer *trace.Tracer, instance *planmodel.Instance, grounds *report.Statement) *trace.Step {
	return &trace.Step{Says: report.Statement{Kind: report.IsDestroyed, Subject: instance.Address(), Because: grounds}, Range: tracer.RangeOf(instance)}
}
