package whatif

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// touch gives every resource an update of its tags, and plans the rest as Terraform would.
// What is unknown after any one change is unknown after all, so one pass finds every hazard.
func (o *Outlook) touch() {
	for resource, instances := range o.instances {
		o.tagged[resource.Address()] = slices.ContainsFunc(resource.Body.Names(), provider.IsTags)
		for _, instance := range instances {
			if values := instance.Planned(); resource.Name.IsManaged() {
				instance.Change = &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionUpdate}, Before: values.With("tags_all", `{"old":"tag"}`), After: values}
			}
		}
	}
	o.Plan.ListChanges()
	o.startPass()
	reached := map[*config.Module]bool{o.Config.Root: true}
	for _, node := range o.order {
		if call := node.Module.Caller; !reached[node.Module] {
			reached[node.Module] = true
			o.checkRepetition(call.Parent, deferral.Start(node.Module), planmodel.ResourceName{Mode: tfjson.ManagedResourceMode, Type: "module", Name: call.Name}, call.Repetition)
		}
		resource := node.Resource()
		if resource == nil {
			continue
		}
		o.checkRepetition(resource.Module, node, resource.Name, resource.Repetition)
		for _, instance := range o.instances[resource] {
			if resource.Name.IsData() {
				o.planRead(resource, instance)
			} else {
				o.planResource(resource, instance)
			}
		}
	}
	o.Plan.ListChanges()
}

// checkRepetition looks for a count or for_each that a deferred read leaves without keys, which fails the plan.
func (o *Outlook) checkRepetition(module *config.Module, node deferral.Node, block planmodel.ResourceName, repetition config.Repetition) {
	name, expr := "count", repetition.Count
	if expr == nil {
		name, expr = "for_each", repetition.ForEach
	}
	if expr == nil {
		return
	}
	for _, within := range o.modules[module] {
		value := o.valueIn(within, expr)
		if cause := o.causeOf(value.Origin); cause.waits() && !value.Data.IsWhollyKnown() && !hasKnownKeys(value.Data) {
			o.addHazard(within.NewStandIn(block), report.Fail, argumentCause(report.AttributeUnknown, name, expr.Range, cause))
			o.hazards[hazardKey{planmodel.Within(module.Path, block.String()), report.Fail}].node = node
		}
	}
}

func (o *Outlook) planRead(resource *config.Resource, read *planmodel.Instance) {
	change := &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionRead}, Reason: tfjson.ActionReasonReadBecauseDependencyPending}
	causes := o.waitsOf(resource, read)
	for _, name := range resource.Body.Names() {
		if cause := o.causeOfArgument(read, name); cause != nil {
			change.Reason = tfjson.ActionReasonReadBecauseConfigUnknown
			causes = append(causes, argumentCause(report.ArgumentUnknown, name, resource.Body.RangeOf(name), cause))
		}
	}
	if len(causes) == 0 {
		return
	}
	o.changes[read] = newCause(report.Statement{Kind: report.IsDeferred, Subject: resource.Address(), Location: report.At(resource.Range)}, causes...)
	change.After = o.plannedValues(resource, read)
	read.Change = change
}

func (o *Outlook) planResource(resource *config.Resource, instance *planmodel.Instance) {
	var forcing, unknown []*Cause
	for _, name := range resource.Body.Names() {
		for _, part := range o.unknownParts(o.evaluator.Argument(instance, name), planmodel.Path{config.Named(name)}) {
			if resource.IgnoresAt(part.path) {
				continue
			}
			cause := argumentCause(report.AttributeUnknown, name, resource.Body.RangeOf(name), part.cause)
			unknown = append(unknown, cause)
			switch effect := o.effectOn(instance, part); {
			case effect == report.Replace:
				forcing, instance.Change.ReplacePaths = append(forcing, cause), append(instance.Change.ReplacePaths, part.path)
			case effect == report.Update && cause.waits():
				o.addHazard(instance, report.Update, cause)
			case cause.waits() && !provider.KnowsForcing(resource.Name.Type):
				o.Unmeasured[resource.Name.Type] = true
			}
		}
	}
	forcing = append(forcing, o.firedTriggers(instance)...)
	for _, cause := range forcing {
		o.addHazard(instance, report.Replace, cause)
	}
	o.updates[instance] = newCause(report.Statement{Kind: report.IsUpdated, Subject: resource.Address(), Location: report.At(resource.Range)}, unknown...)
	// What follows from an impure function alone is a real change, and no further hazard.
	if slices.ContainsFunc(forcing, (*Cause).waits) {
		o.changes[instance] = replacement(resource, forcing)
	}
	if len(forcing) > 0 {
		instance.Change.Actions, instance.Change.Reason = tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}, tfjson.ActionReasonReplaceBecauseCannotUpdate
		if len(instance.Change.ReplacePaths) == 0 {
			instance.Change.Reason = tfjson.ActionReasonReplaceByTriggers
		}
	}
	instance.Change.After = o.plannedValues(resource, instance)
}

// firedTriggers returns the entries of replace_triggered_by that fire because of a deferred read, and not because of the touch itself.
func (o *Outlook) firedTriggers(instance *planmodel.Instance) (causes []*Cause) {
	for _, trigger := range o.evaluator.Triggers(instance) {
		cause := o.updates[trigger.Instance]
		if len(trigger.Path) > 0 {
			cause = o.causeOfAttribute(trigger.Instance, trigger.Path)
		} else if replaced := o.changes[trigger.Instance]; replaced != nil {
			cause = replaced
		}
		if cause.waits() {
			causes = append(causes, newCause(report.Statement{Kind: report.TriggeredBy, Other: trigger.Instance.Block(), Location: report.At(trigger.Range)}, cause))
		}
	}
	return causes
}

// plannedValues are the deployed values, apart from those that have a cause to be unknown.
func (o *Outlook) plannedValues(resource *config.Resource, instance *planmodel.Instance) *planmodel.Values {
	deployed := instance.Planned()
	values, afterApply := map[string]cty.Value{}, map[string]bool{}
	for _, name := range deployed.Names() {
		values[name] = deployed.Get(name)
		if o.causeOfAttribute(instance, planmodel.Path{config.Named(name)}) == nil {
			if echo, isUnknown := echoOfMembers(instance, name, values[name]); isUnknown {
				values[name], afterApply[name] = echo, true
			}
			continue
		}
		values[name], afterApply[name] = cty.DynamicVal, true
		if o.isGiven(instance, name) && !resource.IgnoresAt(planmodel.Path{config.Named(name)}) {
			values[name] = o.evaluator.Argument(instance, name).Data
		}
	}
	return planmodel.MadeUpValues(values, afterApply)
}
