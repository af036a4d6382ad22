package offers

import (
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
)

const (
	pinLookupAdvice report.Kind = "pin_lookup.advice"
	pinLookupCost   report.Kind = "pin_lookup.cost"
)

// pinLookup is for a lookup in a cloud. An archive, a file or a program's output is the team's own work, and has no version to pin.
func pinLookup(o *Offerer, _ *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if root.Kind != report.ReadChanged {
		return nil
	}
	if reads := o.Plan.InstancesOf(root.Block); len(reads) == 0 || !world.AsksForNewest(reads[0], reads[0].Planned().Get) && !provider.HasVersions(reads[0].Resource.Type) {
		return nil
	}
	return []*Offer{{do: o.about(pinLookupAdvice, root.Address), cost: report.Statement{Kind: pinLookupCost}}}
}
