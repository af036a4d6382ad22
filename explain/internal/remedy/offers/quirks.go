package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

func settleQuirk(o *Offerer, _ *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if step.Quirk == nil {
		return nil
	}
	do, cost := step.Quirk.Advice()
	plain := &Offer{do: o.about(do, root.Address), cost: report.Statement{Kind: cost, Attribute: step.Quirk.Attribute()}}
	plain.do.Attribute, plain.do.Names = step.Quirk.Attribute(), step.Quirk.Names
	if step.Range.Filename != "" && len(step.Quirk.Path) > 0 {
		plain.do.Location = report.At(step.Range)
	}
	return []*Offer{plain}
}
