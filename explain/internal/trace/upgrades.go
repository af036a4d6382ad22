package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
)

// upgrade is the one root of all that a change of version causes.
func (t *Tracer) upgrade(edit edits.Edit) *Step {
	return t.upgrades.Once(*edit.Upgrade, func() *Step {
		address, place := edit.Upgrade.Address, hcl.Pos{Line: edit.Line}
		// The line has surely changed. What may be inferred is that it is the cause, which is the link's to say.
		edit.Inferred = false
		return &Step{
			Says:  report.Statement{Kind: report.TakesToVersion, Location: edit.Location, Subject: address, Attribute: edit.Upgrade.From, Other: edit.Upgrade.To},
			Range: hcl.Range{Filename: edit.File, Start: place, End: place},
			Roots: []report.Root{{Address: address, Block: address, Kind: report.Upgrade}}, Edits: []report.Edit{edit.Edit},
		}
	})
}

// mayComeFromUpgrade is false for a change that has another root, such as one that comes back after each apply. A new default does not.
func (s *Step) mayComeFromUpgrade() bool {
	return s.hasRoot(report.PlannedChange, report.AddressChanged, report.Untraced) || s.Quirk != nil && s.Quirk.Reason == provider.NewDefault
}

// leadToUpgrades makes upgrades the causes of a step. It stays a root itself only if the history shows or leaves open something else.
func (t *Tracer) leadToUpgrades(step *Step, upgrades []edits.Edit) {
	isInferred := false
	for _, edit := range upgrades {
		if upgrade := t.upgrade(edit); !slices.ContainsFunc(step.Causes, func(cause Link) bool { return cause.Step == upgrade }) {
			step.link(upgrade, edit.Inferred)
		}
		isInferred = isInferred || edit.Inferred
	}
	var roots []report.Root
	for _, root := range step.Roots {
		switch {
		case root.Kind == report.AddressChanged || root.Kind == report.ImpureFunction:
		case len(step.Edits)+len(step.Hints) == 0:
			continue
		default:
			root.Inferred = root.Inferred || isInferred
		}
		roots = append(roots, root)
	}
	if step.Roots = roots; step.Says.Kind == report.IsInNoRevision {
		step.Says.Kind = report.AttributeChanges
	}
}
