package eval

import (
	"maps"
	"slices"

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
			all, ok := collectInstances(call.Repetition, present, func(key planmodel.Key) Value { return e.outputs(s.Child(planmodel.Step{Name: name, Key: key})) })
			if !ok || !exact {
				return doubted(instancesUnknown(call), all.Origin)
			}
			return all
		}), keys, nil
	}
	if call.Repeats() && !e.CallMayHave(s, call, key) {
		return Value{}, nil, errInvalid
	}
	child := s.Child(planmodel.Step{Name: name, Key: key})
	value, rest, err := e.resolveInstance(child, rest)
	// If count or for_each cannot be evaluated, only resources in the instance show that it exists.
	if call.Repeats() && !e.keysOfCall(s, call).exact && !e.holdsResources(child) {
		return doubted(instancesUnknown(call), value.Origin), nil, nil
	}
	return value, rest, err
}

func instancesUnknown(call *config.Call) *report.Statement {
	return &report.Statement{Kind: report.InstancesUnknown, Subject: "module." + call.Name}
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

// callKeys is what CallKeys returns, as a set.
type callKeys struct {
	has   map[planmodel.Key]bool
	exact bool
}

func (e *Evaluator) keysOfCall(s *Scope, call *config.Call) callKeys {
	return s.callKeys.Once(call, func() callKeys {
		keys, exact := e.CallKeys(s, call)
		has := map[planmodel.Key]bool{}
		for _, key := range keys {
			has[key] = true
		}
		return callKeys{has, exact}
	})
}

// CallMayHave is false when a call is known to have no instance with a key.
func (e *Evaluator) CallMayHave(s *Scope, call *config.Call, key planmodel.Key) bool {
	keys := e.keysOfCall(s, call)
	return !keys.exact || keys.has[key]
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
