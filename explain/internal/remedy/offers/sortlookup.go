package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const (
	sortLookupAdvice report.Kind = "sort_lookup.advice"
	sortLookupCost   report.Kind = "sort_lookup.cost"
)

// sortLookup is for a lookup whose answer has only changed its order, as seen in the lookup or in the finding.
func sortLookup(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	read := step.Instance
	if root.Kind != report.ReadChanged || read == nil {
		return nil
	}
	if !stored.IsAnswerReordered(read) && !isOnlyReordered(finding) {
		return nil
	}
	return []*Offer{{do: o.about(sortLookupAdvice, root.Address), cost: report.Statement{Kind: sortLookupCost}}}
}
