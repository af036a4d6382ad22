package offers

import (
	"slices"

	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const (
	acceptEdit      report.Kind = "accept_change.edit"
	acceptUnseen    report.Kind = "accept_change.unseen"
	acceptRequested report.Kind = "accept_change.requested"
)

// acceptConcealed is for a real change that a deferred read hides. Its roots only tell why the read waits.
func acceptConcealed(o *Offerer, finding *rules.Finding) []*Offer {
	if finding.Verdict != report.Real || len(finding.Reads) == 0 || o.Source.IsMadeUp {
		return nil
	}
	return acceptOptions(finding)
}

func acceptChange(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	switch {
	case root.Kind == report.Requested:
		return []*Offer{{do: report.Statement{Kind: acceptRequested}}}
	case root.Kind != report.PlannedChange && root.Kind != report.ReadChanged, step.Says.Kind == report.IsFromBranch:
		return nil
	case finding.Verdict.IsAvoidable() || len(finding.Reads) > 0 || o.Source.IsMadeUp:
		return nil
	}
	return acceptOptions(finding)
}

// acceptOptions speaks of approving only where it can point at an edit.
func acceptOptions(finding *rules.Finding) []*Offer {
	if slices.ContainsFunc([]report.RootKind{report.Mismatch, report.Imported, report.AddressChanged, report.Environment}, finding.HasRoot) {
		return nil
	}
	var edits []report.Edit
	for _, edit := range finding.Edits {
		if !edit.Inferred {
			edits = append(edits, edit)
		}
	}
	switch {
	case len(edits) > 0:
		return []*Offer{{do: report.Statement{Kind: acceptEdit, Location: edits[0].Location, Count: len(edits), Total: len(edits) - 1}}}
	case finding.Verdict == report.Real && len(finding.Paths) > 0:
		do := report.Statement{Kind: acceptUnseen, Location: report.At(finding.Range)}
		if names := finding.Attributes(); len(names) == 1 {
			do.Attribute = names[0]
		}
		return []*Offer{{do: do}}
	}
	return nil
}
