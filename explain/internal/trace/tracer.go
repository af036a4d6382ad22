package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Tracer builds the graph. It resolves each hop once, and never changes a step that it has returned.
type Tracer struct {
	*world.Worlds
	history *edits.Finder
	ahead   *forecast.Forecast
	moves   *moves.Moves

	// Summaries holds what has been read off the graph so far.
	Summaries *Summaries

	suspects          *suspects
	steps             memo.ByInstance[memo.Named[*Step]]
	upstreams         memo.Map[*deferral.Upstream, *Step]
	unknowns, changes memo.Map[*eval.Origin, found]
	lookups           memo.Map[*planmodel.Instance, found]
	providers         memo.Map[*config.Provider, *Step]
	upgrades          memo.Map[edits.Upgrade, *Step]
}

// New makes a Tracer.
func New(history *edits.Finder, ahead *forecast.Forecast, moved *moves.Moves) *Tracer {
	return &Tracer{
		Worlds: ahead.Worlds, history: history, ahead: ahead, moves: moved, suspects: &suspects{Worlds: ahead.Worlds}, Summaries: &Summaries{},
		upstreams: map[*deferral.Upstream]*Step{}, lookups: map[*planmodel.Instance]found{},
	}
}

// step makes a step once. It is nil while it is being made, so that the graph has no cycle.
// The subject is "" for the instance's change, or else a path.
func (t *Tracer) step(instance *planmodel.Instance, subject string, fill func(*Step)) *Step {
	kept, isNew := t.steps.Of(instance).Entry(subject)
	if isNew {
		step := &Step{}
		fill(step)
		*kept = t.withEdits(step)
	}
	return *kept
}

// RangeOf returns where an instance is declared.
func (t *Tracer) RangeOf(instance *planmodel.Instance) hcl.Range { return t.rangeOf(instance, "") }

func (t *Tracer) rangeOf(instance *planmodel.Instance, name string) (where hcl.Range) {
	if resource := t.Planned.Resource(instance); resource != nil {
		where = resource.Body.RangeOf(name)
		if where.Filename == "" {
			where = resource.Range
		}
	}
	return where
}

// Change says why the plan does something to an instance.
func (t *Tracer) Change(instance *planmodel.Instance) *Step {
	return t.step(instance, "", func(step *Step) {
		step.Range, step.Says.Subject = t.rangeOf(instance, ""), instance.Address()
		switch {
		case instance.Deferred():
			t.explainRead(step, instance)
			return
		case instance.Resource.IsData() && !instance.Removed():
			step.Says.Kind = report.IsReadAtPlanTime
			return
		case t.moves.Renamed(instance) != nil:
			explainRename(step, instance, t.moves.Renamed(instance))
		case instance.Replaced():
			t.explainReplacement(step, instance)
		case instance.Updated():
			t.explainUpdate(step, instance)
		case instance.Created() && instance.Drift != nil && instance.Drift.Actions.Delete():
			t.explainVanished(step, instance)
		case instance.Created():
			step.Says.Kind = report.IsCreated
		case instance.Removed():
			step.Says.Kind = report.IsRemoved
		case len(instance.Deposed) > 0:
			step.Says.Kind = report.HasDeposedObject
		case instance.Pending():
			step.Says.Kind = report.IsPending
		default:
			step.Says.Kind = report.HasNoChange
			return
		}
		if step.isBare() {
			step.root(instance, report.PlannedChange, false)
		}
	})
}

func (t *Tracer) explainReplacement(step *Step, instance *planmodel.Instance) {
	step.Says.Kind, step.Changes = report.IsReplaced, instance
	switch {
	case instance.Tainted():
		step.link(saying(report.MarkedTainted).root(instance, report.Tainted, false), false)
	case instance.Requested():
		step.link(saying(report.NamedByReplace).root(instance, report.Requested, false), false)
	case instance.Triggered():
		t.explainTriggers(step, instance)
	}
	for _, path := range t.Forcing(instance) {
		step.link(t.Attribute(instance, path), false)
	}
	if step.isBare() {
		step.link(saying(report.ForcingUnsaid).root(instance, report.Untraced, false), false)
	}
}

func (t *Tracer) explainTriggers(step *Step, instance *planmodel.Instance) {
	fired := t.Planned.Triggers(instance)
	for _, trigger := range fired {
		named := &Step{Says: report.Statement{Kind: report.TriggeredBy, Other: trigger.Instance.Address()}, Range: trigger.Range}
		if len(trigger.Path) > 0 {
			named.Says.Other += "." + trigger.Path[0].Name
			named.link(t.valueOf(trigger.Instance, trigger.Path), false)
		} else {
			named.link(t.Change(trigger.Instance), false)
		}
		step.link(named, false)
	}
	if len(fired) == 0 {
		unnamed := saying(report.TriggeredUnseen)
		for _, candidate := range t.suspects.triggersOf(instance) {
			unnamed.link(t.Change(candidate), true)
		}
		step.link(unnamed, false)
		if unnamed.isBare() {
			unnamed.root(instance, report.Untraced, false)
		}
	}
}

func (t *Tracer) explainUpdate(step *Step, instance *planmodel.Instance) {
	step.Says.Kind = report.IsUpdated
	for _, name := range planmodel.Differences(instance.Deployed(), instance.Planned()) {
		if !provider.IsMirror(name) || !mirrorsTags(instance, name) {
			if attribute := t.Attribute(instance, world.PathTo(name)); attribute != nil && !attribute.isBare() {
				step.link(attribute, false)
			}
		}
	}
	if len(bootscript.Changed(instance)) > 0 {
		step.Changes = instance
	}
}

// mirrorsTags is true when an attribute such as tags_all changes only because the provider copies the tags into it.
func mirrorsTags(instance *planmodel.Instance, mirror string) bool {
	before, after := instance.Deployed(), instance.Planned()
	tags := after.NamesThat(func(name string) bool { return provider.IsTags(name) && !provider.IsMirror(name) })
	for _, changed := range stored.PlannedChanges(instance, world.PathTo(mirror)) {
		isCopy := func(name string) bool {
			tag := append(world.PathTo(name), changed[1:]...)
			return !planmodel.Identical(before.At(tag), after.At(tag)) && planmodel.Agrees(after.At(tag), after.At(changed))
		}
		if !slices.ContainsFunc(tags, isCopy) {
			return false
		}
	}
	return true
}

// UpdateOf says why some parts of an instance change in place, leaving out the rest of the update.
func (t *Tracer) UpdateOf(instance *planmodel.Instance, paths []planmodel.Path) *Step {
	step := &Step{Says: about(report.IsUpdated, instance), Range: t.rangeOf(instance, "")}
	for _, path := range paths {
		step.link(t.Attribute(instance, path), false)
	}
	return step
}

// Attribute says why a part of a resource changes or is unknown. The step is bare if the provider alone decides it.
func (t *Tracer) Attribute(instance *planmodel.Instance, path planmodel.Path) *Step {
	return t.step(instance, path.String(), func(step *Step) {
		step.Says.Attribute = bootscript.Label(path)
		step.Range, step.Instance, step.Path = t.rangeOf(instance, path[0].Name), instance, path
		leaves := slices.DeleteFunc(stored.PlannedChanges(instance, path), func(leaf planmodel.Path) bool { return t.IsIgnored(instance, leaf) })
		if len(leaves) > 0 && t.explainShift(step, instance, path) {
			return
		}
		isForcing := stored.Of(instance, path).IsBlamed()
		if isForcing && t.explainRunOut(step, instance, path) {
			return
		}
		if !instance.Planned().At(path).IsWhollyKnown() {
			t.explainUnknown(step, instance, path)
		}
		switch {
		case instance.Deployed() == nil || len(leaves) == 0 && (!step.isBare() || !isForcing):
			step.Says.Kind = report.AttributeUnknown
		case len(leaves) == 0:
			step.Says.Kind = report.ProviderBlames
			step.root(instance, report.Untraced, false)
		case step.isBare():
			t.explainKnown(step, instance, path, leaves)
		default:
			step.Says.Kind = report.PartUnknown
			known := &Step{Instance: instance, Path: path}
			t.explainKnown(known, instance, path, leaves)
			known.Says = report.Statement{Kind: report.InKnownPart, Because: new(known.Says)}
			step.link(t.withEdits(known), !slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return !t.MayBeIgnored(instance, leaf) }))
		}
	})
}

// valueOf says why a resource's attribute, as others see it, changes or is unknown.
func (t *Tracer) valueOf(instance *planmodel.Instance, path planmodel.Path) *Step {
	if len(path) == 0 || instance.Change == nil || instance.Resource.IsData() {
		return t.Change(instance)
	}
	return t.step(instance, "value of "+path.String(), func(step *Step) {
		step.Says, step.Range = report.Statement{Kind: report.Uses, Other: instance.Address() + "." + path[0].Name}, t.rangeOf(instance, "")
		step.Source, step.SourcePath = instance, path
		attribute := t.Attribute(instance, path)
		isOwn := t.Planned.Resource(instance) != nil && t.Planned.Resource(instance).Body.Has(path[0].Name)
		if attribute != nil && !attribute.isBare() && (isOwn || instance.Updated()) {
			step.link(attribute.asOthersUseIt(), false)
			return
		}
		if !instance.Planned().At(path).IsWhollyKnown() {
			step.Says.Kind = report.UsesUnknown
		}
		step.link(t.Change(instance), false)
	})
}
