package trace

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
)

// withEdits completes a step with the changed lines behind it.
func (t *Tracer) withEdits(step *Step) *Step {
	switch {
	case step.Read != nil:
		t.addNewWaits(step)
	case step.Instance == nil || !step.Instance.Resource.IsManaged():
	case step.Path != nil:
		t.addEditsOfAttribute(step)
	case step.hasRoot(report.PlannedChange, report.AddressChanged):
		t.addEditsOfChange(step)
	}
	return step
}

func (s *Step) hasRoot(kinds ...report.RootKind) bool {
	return slices.ContainsFunc(s.Roots, func(root report.Root) bool { return slices.Contains(kinds, root.Kind) })
}

// addAnswer gives a step what the history says of it.
func (t *Tracer) addAnswer(step *Step, answer edits.Answer) {
	step.deployed = cmp.Or(answer.Revision, step.deployed)
	step.Hints = append(step.Hints, answer.Hints...)
	if len(answer.Branches) > 0 {
		step.Hints = append(step.Hints, report.Statement{Kind: report.MergeTheBranch, Names: answer.Branches})
	}
	for n, root := range step.Roots {
		step.Roots[n].Inferred = root.Inferred || answer.IsInferred && root.Kind == report.PlannedChange
	}
	var upgrades []edits.Edit
	for _, edit := range answer.Edits {
		switch {
		case edit.Upgrade != nil && step.mayComeFromUpgrade():
			upgrades = append(upgrades, edit)
		case edit.Upgrade != nil && edit.Inferred:
			step.Hints = append(step.Hints, t.upgrade(edit).Says)
		default:
			step.Edits = append(step.Edits, edit.Edit)
		}
	}
	if len(upgrades) > 0 {
		t.leadToUpgrades(step, upgrades)
	}
}

func linesOf(found []edits.Edit) (lines []report.Edit) {
	for _, edit := range found {
		lines = append(lines, edit.Edit)
	}
	return lines
}

func (t *Tracer) addEditsOfAttribute(step *Step) {
	instance, path := step.Instance, step.Path
	if instance.Deployed() == nil {
		return
	}
	answer := t.historyOf(step)
	if len(step.Roots)+len(step.Causes) > 0 {
		answer.Edits = slices.Concat(answer.Edits, t.history.OfIgnoring(instance, path, answer.Revision))
	}
	if len(answer.Branches) > 0 && len(step.Causes) == 0 && step.hasRoot(report.PlannedChange) {
		step.Says.Kind, step.Says.Names = report.IsFromBranch, answer.Branches
	}
	t.addAnswer(step, answer)
	step.concealed = t.concealedEdits(step)
	step.Edits = slices.Concat(step.Edits, step.concealed)
}

// historyOf returns as much of what the history says of an attribute as goes with the roots that the plan shows.
func (t *Tracer) historyOf(step *Step) (answer edits.Answer) {
	instance, path := step.Instance, step.Path
	isOwn := step.hasRoot(report.PlannedChange)
	if !isOwn && (!t.history.HasHistory() || step.hasRoot(report.Drift, report.Imported, report.Environment, report.Expired)) {
		return answer
	}
	if answer = t.history.Of(instance, path); !isOwn && answer.Status != edits.Edited {
		answer = edits.Answer{}
	}
	// A provider can only be to blame for what it does not simply store, and that nothing else is seen to change.
	_, isScript := stored.Of(instance, path).Script()
	mayBeProvider := len(answer.Edits)+len(answer.Branches)+len(step.Causes) == 0 && !answer.IsInferred && (isScript || !stored.Of(instance, path).IsVerbatim())
	if mayBeProvider && step.hasRoot(report.PlannedChange, report.Mismatch, report.Untraced) {
		answer.Edits = t.history.ProviderUpgrade(instance)
	}
	return answer
}

// concealedEdits returns the edits behind a value that is unknown until apply, unless that will come out as it is.
func (t *Tracer) concealedEdits(step *Step) []report.Edit {
	instance, path := step.Instance, step.Path
	if instance.Planned().At(path).IsWhollyKnown() || !t.history.HasHistory() || !t.IsConfigured(instance, path[0].Name) {
		return nil
	}
	comparison := t.ahead.Value(instance, path)
	if comparison.IsSame() {
		return nil
	}
	concealed := linesOf(t.history.Concealed(instance, path).Edits)
	for _, cause := range step.Causes {
		if !cause.Inferred && comparison.Relation == forecast.Different {
			concealed = append(concealed, t.Summaries.Of(cause.Step).concealed...)
		}
	}
	return concealed
}

// asOthersUseIt is the step of an attribute, for a value that is made from it. An edit that the
// attribute conceals is only inferred there, until that value is shown to differ.
func (s *Step) asOthersUseIt() *Step {
	if len(s.concealed) == 0 {
		return s
	}
	used := *s
	used.mayBeDropped, used.Edits = true, slices.Clone(s.Edits)
	for n := len(s.Edits) - len(s.concealed); n < len(s.Edits); n++ {
		used.Edits[n].Inferred = true
	}
	return &used
}

func (t *Tracer) addEditsOfChange(step *Step) {
	instance := step.Instance
	if !instance.Created() && !instance.Removed() {
		for _, path := range t.Forcing(instance) {
			t.addAnswer(step, t.history.Of(instance, path))
		}
		return
	}
	// A renamed block is best shown where it now stands.
	if move := t.moves.Renamed(instance); move != nil {
		instance = move.To
	}
	t.addAnswer(step, t.history.OfPresence(instance))
}

// addNewWaits names the lines that make a read wait, and that are not deployed.
func (t *Tracer) addNewWaits(step *Step) {
	for _, reason := range step.Reasons {
		if reason.Changes != nil && reason.Whole == nil {
			step.Edits = append(step.Edits, linesOf(t.history.OfWait(step.Read, reason.Call, reason.Ref, step.deployed))...)
		}
	}
}
