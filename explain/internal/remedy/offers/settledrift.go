package offers

import (
	"slices"

	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const settleDriftAdvice report.Kind = "settle_drift.advice"

func settleDrift(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	// With these, what looks like a change from outside is only the provider's own reading.
	if root.Kind != report.Drift || slices.ContainsFunc([]report.RootKind{report.Mismatch, report.Imported, report.Environment}, finding.HasRoot) {
		return nil
	}
	return []*Offer{{do: o.about(settleDriftAdvice, root.Address)}}
}
