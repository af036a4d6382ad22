package trace

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/forecast"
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

func (s *Step) add(answer edits.Answer) {
	s.Edits, s.deployed = append(s.Edits, answer.Edits...), cmp.Or(answer.Revision, s.deployed)
}

func (t *Tracer) addEditsOfAttribute(step *Step) {
	instance, path := step.Instance, step.Path
	switch {
	case instance.Deployed() == nil:
		return
	case step.hasRoot(report.PlannedChange):
		step.add(t.history.Of(instance, path))
	case step.hasRoot(report.Mismatch):
		step.Edits = t.history.ProviderUpgrade(instance)
	case !step.hasRoot(report.Drift, report.Imported, report.Environment, report.Expired) && t.history.HasHistory():
		if answer := t.history.Of(instance, path); answer.Status == edits.Edited {
			step.add(answer)
		}
	}
	step.concealed = t.concealedEdits(step)
	step.Edits = slices.Concat(step.Edits, step.concealed)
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
	concealed := slices.Clip(t.history.Concealed(instance, path).Edits)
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
			step.add(t.history.Of(instance, path))
		}
		return
	}
	// A renamed block is best shown where it now stands.
	if move := t.moves.Renamed(instance); move != nil {
		instance = move.To
	}
	step.add(t.history.OfPresence(instance))
}

// addNewWaits names the lines that make a read wait, and that are not deployed.
func (t *Tracer) addNewWaits(step *Step) {
	for _, reason := range step.Reasons {
		if reason.Changes != nil && reason.Whole == nil {
			step.Edits = append(step.Edits, t.history.OfWait(step.Read, reason.Call, reason.Ref, step.deployed)...)
		}
	}
}
