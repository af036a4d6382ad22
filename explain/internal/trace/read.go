package trace

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

func (t *Tracer) explainRead(step *Step, read *planmodel.Instance) {
	step.Says.Kind, step.Read, step.Reasons = report.IsDeferred, read, t.Rule.Reasons(read)
	resource := t.Planned.Resource(read)
	if resource != nil && read.Change.Reason != tfjson.ActionReasonReadBecauseDependencyPending {
		for _, name := range resource.Body.Names() {
			if !read.Planned().Unknown(name) {
				continue
			}
			argument := &Step{Says: report.Statement{Kind: report.ArgumentUnknown, Attribute: name}, Range: resource.Body.RangeOf(name)}
			t.explainUnknown(argument, read, world.PathTo(name))
			if !argument.isBare() {
				step.link(argument, false)
			}
		}
	}
	for _, reason := range step.Reasons {
		step.link(t.reason(read, reason), false)
	}
	if resource != nil && !resource.Module.HasSource && (step.isBare() || t.Rule.HasConditions(resource) && slices.ContainsFunc(resource.References(), isToLocal)) {
		step.link(t.hiddenDependency(read), false)
	}
	if step.isBare() {
		step.link(saying(report.NoEvidence).root(read, report.Untraced, false), false)
	}
}

func isToLocal(ref config.Reference) bool { return ref.Kind == config.ToLocal }

func (t *Tracer) reason(read *planmodel.Instance, reason deferral.Reason) *Step {
	step := &Step{Says: report.Statement{Other: reason.Ref.Subject()}, Range: reason.Ref.Range, Waits: true}
	switch reason.Route {
	case deferral.Always:
		step.Says.Kind = report.WaitsAlways
		return step.root(read, report.AlwaysDeferred, false)
	case deferral.ByReference:
		step.Says.Kind = report.WaitsByReference
	case deferral.ByDependsOn:
		step.Says.Kind = report.WaitsByDependsOn
	case deferral.ByWholeModule:
		step.Says.Kind, step.Says.Subject = report.WaitsByWholeModule, reason.Whole.Path()
	case deferral.ByModule:
		step.Says.Kind, step.Says.Subject = report.WaitsWithModule, reason.Call.Path()
		if reason.Whole != nil {
			step.Says.Kind, step.Says.Subject = report.WaitsByModuleCount, reason.Whole.Path()
		}
	case deferral.ByCondition:
		step.Says, step.Range = report.Statement{Kind: report.WaitsByCondition}, t.rangeOf(read, "")
	}
	if first := reason.Changes.First(); reason.Route != deferral.ByCondition && first.Resource != reason.Ref.Resource {
		step.Says = report.Statement{Kind: report.WaitsForAllAbove, Because: new(step.Says)}
	}
	step.link(t.upstream(reason.Changes), false)
	return step
}

func (t *Tracer) upstream(changes *deferral.Upstream) *Step {
	return t.upstreams.Once(changes, func() *Step {
		t.upstreams[changes] = nil
		step := &Step{}
		for _, instance := range changes.Instances {
			step.link(t.Change(instance), false)
			step.link(t.besideReplacement(instance), false)
		}
		for _, above := range changes.Above {
			step.link(t.upstream(above), false)
		}
		return step
	})
}

// besideReplacement is for the changes that would be left of a needless replacement, and would still defer a read. It is nil if there are none.
func (t *Tracer) besideReplacement(instance *planmodel.Instance) *Step {
	if !instance.Replaced() || !t.ahead.Replacement(instance).IsSame() {
		return nil
	}
	step := &Step{Says: about(report.IsPending, instance), Range: t.rangeOf(instance, "")}
	for _, name := range world.ChangedNames(instance) {
		path := world.PathTo(name)
		isKnownArgument := instance.Planned().At(path).IsWhollyKnown() && t.IsConfigured(instance, name) && !t.Planned.Resource(instance).Ignores(name)
		if isKnownArgument && t.ahead.Value(instance, path).Relation == forecast.Different {
			step.link(t.Attribute(instance, path), false)
		}
	}
	if step.isBare() {
		return nil
	}
	return step
}
