package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const untaintAdvice report.Kind = "untaint.advice"

func untaint(o *Offerer, _ *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if root.Kind != report.Tainted {
		return nil
	}
	return []*Offer{{do: o.about(untaintAdvice, root.Address)}}
}
