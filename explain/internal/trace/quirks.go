package trace

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/quirk"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// endInQuirk makes a step the root of a change that nobody made.
func (s *Step) endInQuirk(instance *planmodel.Instance, match *quirk.Match) *Step {
	s.Says, s.Quirk = match.Statement(instance.Address()), match
	return s.root(instance, match.Root(), match.Inferred)
}

// explainQuirks gives a step a cause for each changed value that the plan itself shows to be a quirk, and returns the other values.
func (t *Tracer) explainQuirks(step *Step, owner *planmodel.Instance, leaves []planmodel.Path) (rest []planmodel.Path) {
	var matches []*quirk.Match
	for _, leaf := range leaves {
		match := t.quirkOf(owner, leaf)
		if match == nil {
			rest = append(rest, leaf)
		} else if !slices.ContainsFunc(matches, func(other *quirk.Match) bool { return other.Reason == match.Reason }) {
			matches = append(matches, match)
		}
	}
	if len(matches) == 1 && len(rest) == 0 {
		step.endInQuirk(owner, matches[0])
		return nil
	}
	for _, match := range matches {
		step.link(t.withEdits((&Step{Range: step.Range, Path: step.Path}).endInQuirk(owner, match)), false)
	}
	return rest
}

// explainVanished says why a resource that the refresh no longer finds is created again.
func (t *Tracer) explainVanished(step *Step, instance *planmodel.Instance) {
	if provider := t.unknownProviderOf(instance); provider != nil {
		step.Says.Kind = report.IsNotFound
		step.link(provider, false)
		return
	}
	match := quirk.Vanished(instance)
	if match == nil {
		step.Says.Kind = report.IsCreatedAgain
		step.root(instance, report.Drift, false)
		return
	}
	step.endInQuirk(instance, match)
	// It would have been replaced on any machine if an argument has changed too.
	for _, name := range planmodel.Differences(instance.Drift.Before, instance.Planned()) {
		path := planmodel.Path{{Kind: planmodel.NameKey, Name: name}}
		if leaves := stored.Of(instance, path).Changes(instance.Drift.Before.Get(name), instance.Planned().Get(name)); len(leaves) > 0 {
			changed := &Step{Says: report.Statement{Attribute: name}, Range: t.rangeOf(instance, name), Path: path}
			t.explainCause(changed, instance, path, t.difference(instance, path, instance.Drift.Before))
			step.link(t.withEdits(changed), false)
		}
	}
}

// unedited returns the reason for a difference that the plan alone does not explain, if that reason is no edit.
func (t *Tracer) unedited(owner *planmodel.Instance, path planmodel.Path, leaves []planmodel.Path, cause found) *quirk.Match {
	archive := t.changedArchive(owner, path)
	if cause.step != nil && archive == nil {
		return nil
	}
	answer := t.history.Of(owner, path)
	if answer.Status == edits.Edited {
		return nil
	}
	match := t.environment(owner, leaves, answer, archive)
	if match == nil && cause.step == nil && cause.lookup == nil && !cause.mayHide {
		match = mismatch(owner, leaves, answer)
	}
	if match != nil {
		match.Path = path
	}
	return match
}

// mismatch is for a value that differs though nothing that it is made from is known to. That no revision gives the
// deployed value shows nothing by itself: it may have been applied from elsewhere.
func mismatch(owner *planmodel.Instance, leaves []planmodel.Path, answer edits.Answer) *quirk.Match {
	each := func(holds func(deployed, planned cty.Value) bool) bool {
		return !slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return !holds(owner.Deployed().At(leaf), owner.Planned().At(leaf)) })
	}
	isUnset := func(deployed, _ cty.Value) bool { return planmodel.IsEmpty(deployed) }
	switch isUnedited := answer.Status == edits.NeverChanged; {
	case slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return stored.Of(owner, leaf).IsVerbatim() }):
		// What is stored as it is given has no other form, and only an import leaves it out.
		if isUnedited && planmodel.IsEmpty(owner.Deployed().Get(leaves[0][0].Name)) {
			return &quirk.Match{Reason: provider.NotImported, Inferred: true}
		}
	case each(stored.Reordered):
		return &quirk.Match{Reason: provider.OtherOrder, Inferred: true}
	case isUnedited && (each(isUnset) || each(stored.MayBeAnotherForm)):
		return &quirk.Match{Reason: provider.NeverEdited, Inferred: true}
	}
	return nil
}

// quirkOf returns the reason for a change that nobody made, if the plan shows one.
func (t *Tracer) quirkOf(instance *planmodel.Instance, path planmodel.Path) *quirk.Match {
	resource := t.Planned.Resource(instance)
	isByUpgrade := false
	match := quirk.Find(quirk.Change{
		Plan: t.Plan, Instance: instance, Path: path, IsConfigured: resource == nil || resource.Body.Has(path[0].Name),
		Editing: func() quirk.Editing {
			switch answer := t.history.Of(instance, path); {
			case answer.Status == edits.Edited && len(answer.Edits) == 1 && answer.Edits[0].Upgrade != nil:
				isByUpgrade = true
			case answer.Status == edits.Edited:
				return quirk.Edited
			case answer.Status == edits.NeverChanged:
				return quirk.Unedited
			case answer.IsAdopted:
				return quirk.Adopted
			}
			return quirk.CannotTell
		},
	})
	// A change that is known to come back after each apply is a mismatch, though an upgrade has brought it.
	if isByUpgrade && match != nil && (match.Inferred || match.Root() != report.Mismatch) {
		return nil
	}
	return match
}

// explainRunOut is for a flag of its own that a provider blames once a resource has run out. It is false for any other attribute.
func (t *Tracer) explainRunOut(step *Step, instance *planmodel.Instance, path planmodel.Path) bool {
	match := quirk.RunOut(instance, path)
	if match == nil {
		return false
	}
	for _, setting := range match.Settings {
		if len(stored.PlannedChanges(instance, world.PathTo(setting))) > 0 {
			step.Says.Kind = report.FollowsSetting
			step.link(t.Attribute(instance, world.PathTo(setting)), false)
		}
	}
	if step.isBare() {
		step.endInQuirk(instance, match)
	}
	return true
}
