package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/quirk"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// explainKnown says why the known parts of a resource's attribute differ from what is deployed.
func (t *Tracer) explainKnown(step *Step, owner *planmodel.Instance, path planmodel.Path, leaves []planmodel.Path) {
	step.Says.Kind, step.Says.Attribute = report.AttributeChanges, bootscript.Label(path)
	leaves = t.explainQuirks(step, owner, leaves)
	if len(leaves) == 0 {
		return
	}
	if !slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return !undoesDrift(owner, leaf) }) {
		step.Says.Kind = report.UndoesDrift
		step.root(owner, report.Drift, false)
		return
	}
	if kinds := t.cosmeticKinds(owner, path, leaves); len(kinds) > 0 {
		for _, kind := range kinds {
			step.root(owner, kind, false)
		}
		step.Says.Kind, step.Says.Because = report.OnlyFormChanges, bootscript.Name(kinds)
		return
	}
	if !slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return !onlyGainsCRLF(owner, leaf) }) {
		step.endInQuirk(owner, &quirk.Match{Reason: provider.GainedCRLF, Path: path})
		return
	}
	cause := t.difference(owner, path, owner.Deployed())
	if cause.edit > 0 && t.wasNeverChanged(owner, path) {
		// A refresh, an import or an apply that failed may have saved a lookup's new answer, so that the last answer is not the deployed one.
		if lookups := filter(t.lookupsIn(owner, path), world.IsVolatile); len(lookups) > 0 {
			cause.edit, cause.step = 0, cmp.Or(cause.step, t.suspect(lookups[0]))
		}
	}
	if match := t.unedited(owner, path, leaves, cause); match != nil {
		step.endInQuirk(owner, match)
		return
	}
	if cause.step == nil && cause.lookup != nil && t.blamesLookup(owner, path, cause.lookup) {
		cause.edit, cause.step = 0, t.suspect(cause.lookup.Instance)
	}
	t.explainCause(step, owner, path, cause)
}

func (t *Tracer) suspect(lookup *planmodel.Instance) *Step {
	step, answers := &Step{}, &Step{Says: about(report.MayHaveAnsweredAnew, lookup), Range: t.rangeOf(lookup, "")}
	step.link(answers.root(lookup, report.ReadChanged, false), true)
	return step
}

func (t *Tracer) wasNeverChanged(owner *planmodel.Instance, path planmodel.Path) bool {
	return t.history.HasHistory() && t.history.Of(owner, path).Status == edits.NeverChanged
}

// explainCause puts a value's change down to what it uses, to its own expression, or to both.
func (t *Tracer) explainCause(step *Step, owner *planmodel.Instance, path planmodel.Path, cause found) {
	step.Says.Kind = report.AttributeChanges
	if cause.impure > 0 {
		step.root(owner, report.ImpureFunction, cause.impure == suggested)
	}
	step.link(cause.step, false)
	if cause.edit == 0 {
		return
	}
	step.root(owner, report.PlannedChange, cause.edit == suggested)
	resource := t.Planned.Resource(owner)
	switch {
	case t.wasNeverChanged(owner, path):
		step.Says.Kind = report.IsInNoRevision
	case resource == nil || !resource.Body.Has(path[0].Name):
		step.Says.Kind = report.ChangesUnset
	case cause.step != nil:
	case !t.Plan.Version.AtLeast(0, 15, 4):
		step.Says.Kind = report.EditOrDrift
	case cause.edit == established:
		step.Says.Kind = report.GivenNewValue
	case cause.lookup != nil:
		read := cause.lookup.Instance
		step.Says.Kind = report.EditOrLookup
		step.link(&Step{Says: about(report.LastAnswerUnseen, read), Range: t.rangeOf(read, "")}, false)
	default:
		step.Says.Kind = report.ProbablyEdited
	}
}

func undoesDrift(instance *planmodel.Instance, leaf planmodel.Path) bool {
	if !quirk.WasAppliedSo(instance, leaf) {
		return false
	}
	drift := instance.Drift
	// When its default tags are edited, the AWS provider reports the old ones as new in tags. Only tags_all tells.
	everyTag := append(planmodel.Path{config.Named("tags_all")}, leaf[1:]...)
	isMisfiled := leaf[0].Name == "tags" && !planmodel.IsEmpty(drift.After.At(everyTag)) && planmodel.Identical(drift.Before.At(everyTag), drift.After.At(everyTag))
	return !isMisfiled
}

// cosmeticKinds is empty unless a finding's every changed value differs in form alone.
func (t *Tracer) cosmeticKinds(owner *planmodel.Instance, path planmodel.Path, leaves []planmodel.Path) (kinds []bootscript.Cosmetic) {
	for _, leaf := range leaves {
		if _, isScript := bootscript.At(owner.Resource.Type, leaf); !isScript && !owner.Replaced() {
			return nil
		}
		comparison := t.ahead.Value(owner, leaf)
		if comparison.Relation != forecast.OnlyInForm {
			return nil
		}
		kinds = append(kinds, comparison.Cosmetic...)
	}
	if _, hasUndecidedPart := stored.Of(owner, path).AllChanges(owner.Deployed().At(path), owner.Planned().At(path)); hasUndecidedPart {
		return nil
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// difference tells an edit of an argument from a change to what it uses. It evaluates today's
// expression on the last apply's values: if that gives the earlier argument, nobody edited it.
func (t *Tracer) difference(owner *planmodel.Instance, path planmodel.Path, earlier *planmodel.Values) found {
	now := t.Planned.Argument(owner, path[0].Name).At(path[1:])
	cause := t.withoutAbsorbed(owner, path, now.Origin)
	if hidden := now.Remarks().HiddenLocal; hidden != nil {
		var both found
		both.add(cause, false)
		both.add(t.hiddenChange(owner, usesHidden(hidden)), true)
		cause = both
	}
	own := established
	if cause.lookup != nil || cause.mayHide {
		own = suggested
	}
	isOnlyTime := onlyTimeDiffers(earlier.At(path), owner.Planned().At(path), t.Plan.Timestamp)
	if resource := t.Planned.Resource(owner); cause.step == nil && isOnlyTime && resource != nil && !resource.Module.HasSource {
		// The plan's JSON names no function, and nobody types the very second of the plan.
		cause.step, cause.impure = &Step{Says: report.Statement{Kind: report.CallsPlanTime, Other: "plantimestamp()"}}, established
	}
	if cause.step == nil {
		cause.edit = own
		return cause
	}
	if cause.impure > 0 {
		if isOnlyTime {
			cause.impure = established
			return cause
		}
		clock, edit := t.byClockOrEdit(owner, path, earlier.At(path))
		switch {
		case len(t.Summaries.Of(cause.step).Roots) > 0:
			// Some chain ends elsewhere than at the clock, and may account for the rest.
			edit, clock = min(edit, suggested), cmp.Or(clock, suggested)
		case clock == 0:
			return found{edit: own, lookup: cause.lookup}
		}
		cause.impure, cause.edit = clock, max(cause.edit, min(edit, own))
		return cause
	}
	now, past := t.Planned.ArgumentAt(owner, path), t.LastApply.ArgumentAt(owner, path)
	switch {
	case !now.Data.IsWhollyKnown() && now.Remarks().Doubt != nil:
		weak := cause.weakened()
		if cause.mayHide {
			weak.edit = suggested
		}
		return weak
	case !past.Data.IsWhollyKnown():
	case planmodel.Identical(past.Data, now.Data) && (cause.edit == 0 || showsEdit(stored.Of(owner, path), earlier.At(path), past.Data)):
		// What has changed on the way is lost before it gets here, as in the length of a hash.
		return found{edit: own, lookup: cause.lookup}
	case showsEdit(stored.Of(owner, path), earlier.At(path), past.Data):
		cause.edit = max(cause.edit, own)
	}
	return cause
}

// showsEdit is true when today's expression, on the values of the last apply, surely gives something else than it gave then.
func showsEdit(form stored.Form, earlier, again cty.Value) bool {
	if earlier.Type() == cty.String && again.Type() == cty.String {
		if difference, _ := form.Difference(planmodel.TextOf(earlier), planmodel.TextOf(again)); difference.OnlyGzip {
			return false
		}
	}
	return form.Compare(earlier, again) == stored.Different
}

// blamesLookup is true when a lookup that often changes is the likelier cause of a difference.
func (t *Tracer) blamesLookup(owner *planmodel.Instance, path planmodel.Path, lookup *eval.Origin) bool {
	if !world.IsVolatile(lookup.Instance) || len(lookup.Path) == 0 {
		return false
	}
	answer := planmodel.TextOf(lookup.Instance.Planned().At(lookup.Path))
	deployed, _ := bootscript.Decode(planmodel.TextOf(owner.Deployed().At(path)))
	planned, _ := bootscript.Decode(planmodel.TextOf(owner.Planned().At(path)))
	return answer != "" && strings.Contains(planned.Text, answer) && !strings.Contains(deployed.Text, answer) && !bootscript.IsDigest(deployed.Text)
}

// changed follows the ingredients whose known values are not what they were.
func (t *Tracer) changed(origin *eval.Origin) found { return t.changedWith(&t.changes, origin) }

// changedWith takes the answers that are already given, and adds its own to them.
func (t *Tracer) changedWith(answers *memo.Map[*eval.Origin, found], origin *eval.Origin) found {
	if origin == nil {
		return found{}
	}
	return answers.Once(origin, func() (result found) {
		switch {
		case origin.Kind == eval.Impure:
			// Of the impure functions, only plantimestamp() has a value while planning.
			if !origin.Unknown {
				result = found{step: &Step{Says: report.Statement{Kind: report.CallsPlanTime, Other: origin.Name}, Range: origin.Range}, impure: suggested}
			}
		case origin.Kind != eval.Attribute:
			for _, ingredient := range origin.From {
				result.add(t.changedWith(answers, ingredient), false)
			}
			result = result.named(origin)
		case origin.Instance.Resource.IsManaged():
			result.step = t.changedResource(origin.Instance, origin.Path)
		case !origin.Instance.Deferred():
			result = t.changedRead(origin)
		}
		return result
	})
}

func (t *Tracer) changedResource(instance *planmodel.Instance, path planmodel.Path) *Step {
	differsFrom := func(earlier *planmodel.Values) bool {
		return len(stored.Of(instance, path).Changes(earlier.At(path), instance.Planned().At(path))) > 0
	}
	switch {
	case instance.Pending() && (len(path) == 0 || differsFrom(instance.Deployed())):
		if instance.Created() {
			return t.Change(instance)
		}
		return t.valueOf(instance, path)
	case len(path) > 0 && instance.Drift != nil && instance.Drift.Before != nil && differsFrom(instance.Drift.Before):
		return t.step(instance, "drift of "+path[0].Name, func(step *Step) {
			step.Says, step.Range = report.Statement{Kind: report.UsesDrifted, Other: instance.Address() + "." + path[0].Name}, t.rangeOf(instance, "")
			step.root(instance, report.Drift, false)
		})
	}
	return nil
}

// changedRead says why a data source that was read at plan time returns something else.
func (t *Tracer) changedRead(origin *eval.Origin) found {
	read, path := origin.Instance, origin.Path
	previous := read.PreviousRead()
	// An attribute that the provider has only gained is no new answer.
	if previous != nil && len(path) > 0 && (!previous.Has(path[0].Name) || planmodel.Identical(previous.At(path), read.Planned().At(path))) {
		return found{}
	}
	result := t.lookups.Once(read, func() found {
		t.lookups[read] = found{}
		return t.changedArguments(read)
	})
	if previous == nil && world.Earlier(t.Plan, read) != nil && !world.OnlyComputes(read) && !provider.IsAmbient(read.Resource.Type) {
		result.lookup = origin
	}
	return result
}

func (t *Tracer) changedArguments(read *planmodel.Instance) (result found) {
	resource, previous := t.Planned.Resource(read), read.PreviousRead()
	if resource == nil {
		return result
	}
	for _, name := range resource.Body.Names() {
		path := world.PathTo(name)
		if previous == nil {
			result.add(t.changed(t.Planned.Argument(read, name).Origin), false)
		} else if len(stored.Of(read, path).Changes(previous.At(path), read.Planned().At(path))) > 0 {
			cause := t.difference(read, path, previous)
			argument := &Step{Says: report.Statement{Kind: report.ArgumentChanges, Attribute: name}, Range: resource.Body.RangeOf(name)}
			argument.link(cause.step, false)
			if cause.step == nil {
				argument.Says.Kind = report.ArgumentGivenNewValue
			}
			cause.step = argument
			result.add(cause, false)
		}
	}
	if !resource.Module.HasSource && previous == nil && t.hasHiddenPart(read, resource) {
		result.add(t.hiddenChange(read, report.Statement{Kind: report.HasHiddenPart}), true)
	}
	switch {
	case result.step != nil:
		result.step.Says = report.Statement{Kind: report.Uses, Other: read.Address()}
	case previous == nil:
		return result
	case world.OnlyComputes(read) || t.LostAnArgument(read):
		result = found{step: &Step{Says: report.Statement{Kind: report.UsesShortened, Other: read.Address()}}, edit: established}
	default:
		result.step = (&Step{Says: about(report.AnswersAnew, read)}).root(read, report.ReadChanged, false)
	}
	result.step.Range = resource.Range
	return result
}
