package whatif

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// unseen stands for all that is in a module which is not installed.
var unseen = planmodel.ResourceName{Mode: tfjson.ManagedResourceMode, Type: "unseen", Name: "contents"}

// updateEverything changes a tag of each resource, and plans each block in turn.
// What is unknown after any one update is unknown after all, so one plan has every hazard.
func (s *Simulation) updateEverything() {
	for resource, instances := range s.instances {
		for _, instance := range instances {
			if values := instance.Planned(); resource.Name.IsManaged() {
				instance.Change = &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionUpdate}, Before: values.With("tags_all", `{"old":"tag"}`), After: values}
			}
		}
	}
	for module, instances := range s.modules {
		if !module.HasSource && len(instances) > 0 {
			// A deletion is the one change that needs no block.
			contents := s.Plan.AddInstance(instances[0], unseen, planmodel.Key{}, func(*planmodel.Instance) *planmodel.Values { return nil })
			contents.Change = &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionDelete}}
		}
	}
	s.Plan.ListChanges()
	s.worlds = world.New(s.Plan.Plan, s.worlds.Config)
	for _, node := range s.order {
		for _, instance := range s.instances[node.Resource()] {
			s.planInstance(node.Resource(), instance)
		}
	}
	s.Plan.ListChanges()
}

func (s *Simulation) planInstance(resource *config.Resource, instance *planmodel.Instance) {
	values, isUnknown := map[string]cty.Value{}, map[string]bool{}
	for _, name := range instance.Planned().Names() {
		values[name] = instance.Planned().Get(name)
	}
	var unknown []planmodel.Path
	for _, name := range resource.Body.Names() {
		if data, paths := unknownParts(s.worlds.Planned.ArgumentIfKept(instance, name), world.PathTo(name)); len(paths) > 0 {
			values[name], isUnknown[name], unknown = data, true, append(unknown, paths...)
		}
	}
	switch {
	case resource.Name.IsManaged():
		s.replaceIfForced(instance, unknown)
	case len(unknown) > 0:
		instance.Change = &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionRead}, Reason: tfjson.ActionReasonReadBecauseConfigUnknown}
	case len(s.worlds.Rule.Reasons(instance)) > 0:
		instance.Change = &planmodel.Change{Actions: tfjson.Actions{tfjson.ActionRead}, Reason: tfjson.ActionReasonReadBecauseDependencyPending}
	default:
		return
	}
	for _, name := range s.resultsOf(resource) {
		switch {
		case s.worlds.IsConfigured(instance, name):
		case provider.RepeatsInput.Fits(resource.Name.Type, name):
			values[name], isUnknown[name] = unknownMembers(values[name]), true
		case !instance.Updated():
			values[name], isUnknown[name] = cty.DynamicVal, true
		}
	}
	instance.Change.After = planmodel.MadeUpValues(values, isUnknown)
}

// unknownParts returns an argument as it is planned, and the places in it that are unknown until apply.
// A part that is only left open gets a stand-in, or it would pass for one of those.
func unknownParts(value eval.Value, path planmodel.Path) (planned cty.Value, paths []planmodel.Path) {
	part := func(key planmodel.Key) cty.Value {
		data, below := unknownParts(value.Part(key), append(slices.Clip(path), key))
		paths = append(paths, below...)
		return data
	}
	switch data := value.Data; {
	case data.IsWhollyKnown():
		return data, nil
	case planmodel.IsMapping(data):
		members := map[string]cty.Value{}
		for _, name := range planmodel.MemberNames(data) {
			members[name] = part(config.Named(name))
		}
		return cty.ObjectVal(members), paths
	case planmodel.IsSequence(data) && !data.Type().IsSetType():
		var elements []cty.Value
		for index := range data.LengthInt() {
			elements = append(elements, part(planmodel.Key{Kind: planmodel.IndexKey, Index: index}))
		}
		return cty.TupleVal(elements), paths
	case value.UnknownToTerraform():
		return data, []planmodel.Path{path}
	}
	return cty.StringVal(path.String()), nil
}

// unknownMembers keeps the keys of a value that has several, so that a use of one can be told from a use of the whole.
func unknownMembers(deployed cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for name := range planmodel.Members(deployed) {
		members[name] = cty.DynamicVal
	}
	if len(members) < 2 {
		return cty.DynamicVal
	}
	return cty.ObjectVal(members)
}

func (s *Simulation) replaceIfForced(instance *planmodel.Instance, unknown []planmodel.Path) {
	change := instance.Change
	change.ReplacePaths = slices.DeleteFunc(unknown, func(path planmodel.Path) bool { return !s.forces(instance, path) })
	// The harmless update alone fires a trigger as its author meant it to.
	isKnockOn := func(trigger eval.Trigger) bool { return len(trigger.Instance.Planned().UnknownNames()) > 0 }
	switch {
	case slices.ContainsFunc(s.worlds.Planned.Triggers(instance), isKnockOn):
		change.Reason = tfjson.ActionReasonReplaceByTriggers
	case len(change.ReplacePaths) > 0:
		change.Reason = tfjson.ActionReasonReplaceBecauseCannotUpdate
	default:
		return
	}
	change.Actions = tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}
}

// forces is true when an unknown value at a path is known to force a replacement.
func (s *Simulation) forces(instance *planmodel.Instance, path planmodel.Path) bool {
	var names []string
	for _, key := range path {
		if key.Kind == planmodel.NameKey {
			names = append(names, key.Name)
		}
	}
	resourceType := instance.Resource.Type
	script, isScript := bootscript.At(resourceType, path)
	return provider.ForcesReplacement(resourceType, names...) || isScript && bootscript.Listed(resourceType) && !script.InPlace ||
		slices.ContainsFunc(provider.ForcingRules(resourceType), func(rule provider.ForcingRule) bool {
			return rule.Path == strings.Join(names, ".") && planmodel.TextOf(s.worlds.Planned.Argument(instance, rule.When).Data) == "true"
		})
}
