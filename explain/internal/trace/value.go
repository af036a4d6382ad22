package trace

import (
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Output says why an output of a module instance is unknown, or differs because of what it uses.
func (t *Tracer) Output(scope *eval.Scope, name string) *Step {
	value, _ := t.Planned.Output(scope, name)
	step := &Step{Says: report.Statement{Kind: report.OutputIsSettled, Subject: planmodel.Within(scope.Address, "output."+name)}, Range: scope.Module.Outputs[name].Value.Range}
	if value.Origin == nil {
		return step
	}
	// The first hop is the output itself.
	var unknown, changed found
	for _, ingredient := range value.Origin.From {
		unknown.add(t.unknown(ingredient), false)
		changed.add(t.changed(ingredient), !value.Data.IsWhollyKnown())
	}
	hidden := value.Remarks().HiddenLocal
	switch {
	case unknown.step != nil && value.Remarks().Doubt != nil && unknown.impure == 0:
		step.Says.Kind = report.OutputUsesUnknown
	case unknown.step != nil:
		step.Says.Kind = report.ValueIsUnknown
	case changed.step != nil:
		step.Says.Kind = report.OutputUsesChange
		step.link(changed.step, false)
	case hidden != nil:
		step.Says.Kind = report.OutputUntraced
	}
	step.link(unknown.step, false)
	if hidden != nil {
		step.link(&Step{Says: usesHidden(hidden), Roots: []report.Root{{Address: hidden.Label(), Block: hidden.Label(), Kind: report.Untraced}}}, false)
	}
	return step
}

// Part says why one attribute of an instance changes or is unknown.
func (t *Tracer) Part(instance *planmodel.Instance, path planmodel.Path) *Step {
	step := &Step{Says: report.Statement{Subject: instance.Address() + "." + path.String()}, Range: t.rangeOf(instance, path[0].Name)}
	after := instance.Planned().At(path)
	switch {
	case !after.IsWhollyKnown():
		step.Says.Kind = report.ValueIsUnknown
	case instance.Resource.IsData():
		step.Says.Kind = report.ValueIsKnown
		if !instance.Deferred() {
			step.link(t.changed(t.Planned.Attribute(instance, path[0].Name).Origin).step, false)
		}
		return step
	case !instance.Pending() || len(stored.PlannedChanges(instance, path)) == 0:
		step.Says.Kind = report.ValueStays
		return step
	default:
		step.Says.Kind = report.ValueChanges
	}
	if attribute := t.Attribute(instance, path); instance.Resource.IsManaged() && !attribute.isBare() {
		step.Causes, step.Roots, step.Edits, step.Instance, step.Path = attribute.Causes, attribute.Roots, attribute.Edits, attribute.Instance, attribute.Path
		step.Says = report.Statement{Kind: report.OfResource, Subject: instance.Address(), Because: &attribute.Says}
	} else {
		step.link(t.Change(instance), false)
	}
	return step
}
