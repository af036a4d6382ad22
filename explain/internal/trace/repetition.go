package trace

import (
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Repetition says why Terraform cannot tell the instances of a block. It is nil if it can, or if that is not shown.
func (t *Tracer) Repetition(scope *eval.Scope, block *planmodel.Instance, repetition config.Repetition) *Step {
	name, expr := "count", repetition.Count
	if expr == nil {
		name, expr = "for_each", repetition.ForEach
	}
	value := t.Planned.In(scope, expr)
	// The values of a map may be unknown, and those of a set may not.
	if value.Data.IsKnown() && (!value.Data.Type().IsSetType() || value.Data.IsWhollyKnown()) {
		return nil
	}
	cause := t.unknown(value.Origin).step
	if hidden := value.Remarks().HiddenLocal; cause == nil && hidden != nil {
		cause = t.hiddenLocal(block, hidden, false)
	}
	if cause == nil {
		return nil
	}
	step := &Step{Says: report.Statement{Kind: report.CannotBePlanned, Subject: block.Address(), Attribute: name}, Range: expr.Range, Unknown: value.Origin}
	if !scope.Module.HasSource {
		// The plan's JSON does not show whether the unknown value is a key, or only what a key leads to.
		step.Says.Kind = report.MayNotBePlannable
	}
	step.link(cause, !scope.Module.HasSource)
	return step
}
