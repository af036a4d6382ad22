package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// resolveCall evaluates the output that keys select from a module call, or else the whole call.
func (e *Evaluator) resolveCall(s *Scope, call *config.Call, keys []Value) (Value, []Value, error) {
	name := call.Name
	key, rest, ok := instanceKey(call.Repetition, keys)
	if !ok {
		return remember(&s.named, namedKey{wholeCall, name}, func() Value {
			present, exact := e.CallKeys(s, call)
			all, ok := gather(call.Repetition, present, func(key planmodel.Key) Value { return e.outputs(s.Child(planmodel.Step{Name: name, Key: key})) })
			if !ok || !exact {
				return doubted(&report.Statement{Kind: report.InstancesUnknown, Subject: "module." + name}, all.Origin)
			}
			return all
		}), keys, nil
	}
	if call.Repeats() {
		// A key that is missing from an inexact list may still be there, and one in it may be on its way out.
		if instances := e.callInstances(s, call); instances.Remarks().Doubt != nil {
			return e.someInstance(s, call, key, rest, instances)
		} else if !e.callHas(s, call, key) {
			return Value{}, nil, errInvalid
		}
	}
	return e.resolveInstance(s.Child(planmodel.Step{Name: name, Key: key}), rest)
}

// someInstance resolves an instance of a call whose count or for_each cannot be evaluated. The plan shows it if it holds resources.
func (e *Evaluator) someInstance(s *Scope, call *config.Call, key planmodel.Key, rest []Value, instances Value) (Value, []Value, error) {
	step := planmodel.Step{Name: call.Name, Key: key}
	value, rest, err := e.resolveInstance(s.Child(step), rest)
	if !e.holdsResources(s.Child(step)) {
		return doubted(instances.Remarks().Doubt, value.Origin), nil, nil
	}
	return value, rest, err
}

// holdsResources is true when a resource in a module instance exists in the world.
func (e *Evaluator) holdsResources(s *Scope) bool {
	for name := range s.Module.Resources {
		if name.IsManaged() && slices.ContainsFunc(s.instance.Instances(name), e.world.Exists) {
			return true
		}
	}
	for name := range s.Module.Calls {
		if slices.ContainsFunc(s.instance.Children(name), func(child *planmodel.Module) bool { return e.holdsResources(s.Child(child.Step)) }) {
			return true
		}
	}
	return false
}

func (e *Evaluator) resolveInstance(child *Scope, rest []Value) (Value, []Value, error) {
	if outputName, ok := firstName(rest); ok {
		if output, ok := e.Output(child, outputName); ok {
			return output, rest[1:], nil
		}
		return Value{}, nil, errInvalid
	}
	return e.outputs(child), rest, nil
}

// callInstances has one member for each instance of a call, which makes the test for one a lookup.
// It has a Doubt if the instances are only those that the plan shows.
func (e *Evaluator) callInstances(s *Scope, call *config.Call) Value {
	return remember(&s.named, namedKey{callKeys, call.Name}, func() Value {
		keys, exact := e.CallKeys(s, call)
		members := map[string]cty.Value{}
		for _, key := range keys {
			members[key.String()] = cty.True
		}
		instances := Value{Data: cty.ObjectVal(members)}
		if !exact {
			instances.Origin = &Origin{Remarks: Remarks{Doubt: &report.Statement{Kind: report.InstancesUnknown, Subject: "module." + call.Name}}}
		}
		return instances
	})
}

func (e *Evaluator) callHas(s *Scope, call *config.Call, key planmodel.Key) bool {
	return !planmodel.Member(e.callInstances(s, call).Data, key.String()).IsNull()
}

// CallMayHave is false when a call is known to have no instance with a key.
func (e *Evaluator) CallMayHave(s *Scope, call *config.Call, key planmodel.Key) bool {
	return e.callInstances(s, call).Remarks().Doubt != nil || e.callHas(s, call, key)
}

func (e *Evaluator) outputs(s *Scope) Value {
	return remember(&s.named, namedKey{allOutputs, ""}, func() Value {
		members := map[string]Value{}
		for _, name := range slices.Sorted(maps.Keys(s.Module.Outputs)) {
			members[name], _ = e.Output(s, name)
		}
		return Object(members)
	})
}
