package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// resolveResource evaluates the attribute that keys select from a resource or data source, or else the whole of it.
func (e *Evaluator) resolveResource(s *Scope, resource *config.Resource, keys []Value) (Value, []Value, error) {
	name := resource.Name
	key, rest, ok := instanceKey(resource.Repetition, keys)
	if !ok {
		return remember(&s.named, namedKey{wholeResource, name.String()}, func() Value {
			var present []planmodel.Key
			for _, instance := range s.instance.Instances(name) {
				if e.world.Exists(instance) {
					present = append(present, instance.Key)
				}
			}
			all, ok := collectInstances(resource.Repetition, present, func(key planmodel.Key) Value { return e.object(s.instance.Instance(name, key)) })
			if !ok || e.Plan.Errored {
				return doubted(notInPlan(s, name), all.Origin)
			}
			return all
		}), keys, nil
	}
	instance := s.instance.Instance(name, key)
	switch {
	case instance != nil && e.world.Exists(instance):
	case resource.Repeats() && !e.Plan.Errored:
		return Value{}, nil, errInvalid
	default:
		return doubted(notInPlan(s, name)), rest, nil
	}
	if attribute, ok := firstName(rest); ok {
		if values := instance.Planned(); values != nil && !values.Has(attribute) {
			// The plan leaves out null attributes of some versions' data sources.
			return doubted(&report.Statement{Kind: report.NoAttributeInPlan, Subject: instance.Address(), Attribute: attribute}), rest[1:], nil
		}
		return e.Attribute(instance, attribute), rest[1:], nil
	}
	return e.object(instance), rest, nil
}

func (e *Evaluator) object(instance *planmodel.Instance) Value {
	return remember(&e.attributes, instanceField{instance, ""}, func() Value {
		if instance.Planned() == nil {
			return Planned{}.Attribute(instance, "")
		}
		members := map[string]Value{}
		for _, name := range instance.Planned().Names() {
			members[name] = e.Attribute(instance, name)
		}
		return Object(members)
	})
}

// Attribute returns what the world holds for an attribute.
func (e *Evaluator) Attribute(instance *planmodel.Instance, name string) Value {
	return remember(&e.attributes, instanceField{instance, name}, func() Value {
		return asAttribute(e.world.Attribute(instance, name), instance, planmodel.Path{config.Named(name)})
	})
}

// asAttribute names the attribute, down to the key of a map, that a value and its parts are.
func asAttribute(value Value, instance *planmodel.Instance, path planmodel.Path) Value {
	whole := value
	value.Origin = Origin{Kind: Attribute, Instance: instance, Path: path}.from(whole.Origin)
	value.untyped, value.part = true, nil
	value = value.withNewCache()
	if planmodel.IsMapping(value.Data) {
		value.selectors = Value{Origin: whole.shapeOrigin()}.caveats()
		parts := map[planmodel.Key]Value{}
		value.part = func(key planmodel.Key) (Value, bool) {
			if _, ok := parts[key]; !ok {
				parts[key] = asAttribute(whole.element(key, planmodel.Member(whole.Data, key.Name)), instance, append(slices.Clip(path), key))
			}
			return parts[key], true
		}
	}
	return value
}

// ArgumentIfKept is Argument for a deployed object that is not replaced: what ignore_changes names stays as it is.
// A replacement is planned without ignore_changes, so Argument is right for that.
func (e *Evaluator) ArgumentIfKept(instance *planmodel.Instance, name string) Value {
	value, resource := e.Argument(instance, name), e.Resource(instance)
	if resource == nil || instance.Deployed() == nil {
		return value
	}
	deployed := instance.Deployed().Get(name)
	if resource.Ignores(name) {
		return derive(deployed)
	}
	for _, ignored := range resource.IgnoreChanges {
		if ignored[0].Name == name {
			value = withDeployedPart(value, deployed, ignored[1:])
		}
	}
	return value
}

// withDeployedPart puts the part of a deployed value at a path into a configured one.
func withDeployedPart(configured Value, deployed cty.Value, path planmodel.Path) Value {
	if len(path) == 0 {
		return derive(deployed)
	}
	key, kept := path[0], planmodel.At(deployed, path[:1])
	switch {
	case !configured.Data.IsKnown():
		return configured
	case key.Kind == planmodel.IndexKey && planmodel.IsSequence(configured.Data):
		elements := configured.elements()
		if key.Index >= 0 && key.Index < len(elements) && !kept.IsNull() {
			elements[key.Index] = withDeployedPart(elements[key.Index], kept, path[1:])
		}
		return Tuple(elements)
	case key.Kind == planmodel.NameKey && planmodel.IsMapping(configured.Data):
		members := mergedMembers("merge", []Value{configured})
		members[key.Name] = withDeployedPart(configured.Part(key), kept, path[1:])
		if kept.IsNull() && len(path) == 1 {
			delete(members, key.Name)
		}
		return Object(members)
	}
	return doubted(&report.Statement{Kind: report.IgnoredPartUnclear}, configured.Origin)
}
