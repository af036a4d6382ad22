package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const (
	freezeValueAdvice report.Kind = "freeze_value.advice"
	freezeValueCost   report.Kind = "freeze_value.cost"
)

func freezeValue(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if root.Kind != report.ImpureFunction {
		return nil
	}
	do := o.about(freezeValueAdvice, root.Address)
	// The root's own step stands at the call of the function.
	if call := report.At(step.Range); call.IsKnown() {
		do.Subject, do.Location = "", call
	}
	return []*Offer{{do: do, cost: report.Statement{Kind: freezeValueCost}}}
}
