package offers

import (
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

const (
	useInPlaceArgument report.Kind = "keep_the_object.in_place"
	moveWithNextValue  report.Kind = "keep_the_object.write_only"
	triggerOnAttribute report.Kind = "keep_the_object.trigger"
	restoreOrder       report.Kind = "keep_the_object.order"
)

// keepTheObject is for a real change that the provider can make in another way, without a replacement.
func keepTheObject(_ *Offerer, finding *rules.Finding) (offers []*Offer) {
	if finding.Action != report.Replace || finding.Verdict.IsAvoidable() || !finding.HasRoot(report.PlannedChange) {
		return nil
	}
	for _, row := range provider.AlternativesFor(finding.Instance.Resource.Type) {
		do := report.Statement{Kind: useInPlaceArgument, Attribute: row.Attribute, Other: row.Instead, Location: report.At(finding.Range)}
		if row.WriteOnly != "" {
			do.Kind, do.Other = moveWithNextValue, row.WriteOnly
		}
		isMoved := !planmodel.IsEmpty(finding.Instance.Planned().Get(row.WriteOnly + "_version"))
		if slices.Contains(finding.Attributes(), row.Attribute) && (row.WriteOnly == "" || isMoved) {
			offers = append(offers, &Offer{do: do})
		}
	}
	return offers
}

// nameAnAttribute is for a trigger that names a whole resource, and so fires when that is only updated.
func nameAnAttribute(o *Offerer, finding *rules.Finding) []*Offer {
	if !finding.Instance.Triggered() || finding.Verdict.IsAvoidable() || o.Source.IsMadeUp {
		return nil
	}
	fired := o.Planned.Triggers(finding.Instance)
	if len(fired) == 0 || slices.ContainsFunc(fired, func(trigger eval.Trigger) bool {
		// A resource that only holds a value is there to be updated.
		return len(trigger.Path) > 0 || !trigger.Instance.Updated() || provider.StakeOf(trigger.Instance.Resource.Type) == provider.Disposable
	}) {
		return nil
	}
	return []*Offer{{do: report.Statement{Kind: triggerOnAttribute, Other: fired[0].Instance.Resource.String(), Location: report.At(fired[0].Range)}}}
}

// keepTheOrder is for lists that an edit has only put in another order.
func keepTheOrder(_ *Offerer, finding *rules.Finding) []*Offer {
	if finding.Action != report.Replace || !finding.HasRoot(report.PlannedChange) || !isOnlyReordered(finding) {
		return nil
	}
	do := report.Statement{Kind: restoreOrder, Names: finding.Attributes(), Location: report.At(finding.Range)}
	if len(finding.Edits) > 0 {
		do.Location = finding.Edits[0].Location
	}
	return []*Offer{{do: do}}
}

func isOnlyReordered(finding *rules.Finding) bool {
	return len(finding.Paths) > 0 && !slices.ContainsFunc(finding.Paths, func(path planmodel.Path) bool {
		whole := world.PathTo(path[0].Name)
		return !stored.Reordered(finding.Instance.Deployed().At(path), finding.Instance.Planned().At(path)) &&
			!stored.Reordered(finding.Instance.Deployed().At(whole), finding.Instance.Planned().At(whole))
	})
}
