package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// mention stands in for an expression of which only the references are known.
// It over-approximates: a reference may be in a branch that is not taken.
func (e *Evaluator) mention(refs []config.Reference, f frame) Value {
	keyed := slices.ContainsFunc(refs, config.Reference.IsInstanceKey)
	var origins []*Origin
	for _, ref := range refs {
		switch ref.Kind {
		case config.ToResource:
			origins = append(origins, e.mentionResource(ref, f, keyed))
		case config.ToModule:
			origins = append(origins, e.mentionCall(ref, f, keyed))
		default:
			value, _, err := e.resolve(ref, nil, f)
			if err == nil {
				origins = append(origins, narrowed(value, ref.Rest))
			}
		}
	}
	return mentioned(origins)
}

func mentioned(origins []*Origin) Value {
	// Some attribute of an updated resource is often unknown, and seldom the one that is meant.
	isWeak := func(o *Origin) bool {
		return o != nil && o.Kind == Attribute && len(o.Path) == 0 && o.Instance.Updated()
	}
	if slices.ContainsFunc(origins, func(o *Origin) bool { return o != nil && o.Unknown && !isWeak(o) }) {
		for n, origin := range origins {
			if isWeak(origin) {
				origins[n] = settled(origin)
			}
		}
	}
	origin := Origin{Kind: Mentioned}.from(origins...)
	origin.Doubt = needsSource
	return Value{Data: cty.DynamicVal, weight: 1, Origin: origin}
}

// narrowed is the origin of a part of a value. If the value's structure is not known, any part may be the one at fault.
func narrowed(value Value, path planmodel.Path) *Origin {
	if len(path) > 0 && value.Origin != nil && !value.Data.IsKnown() && value.Origin.Kind != Attribute {
		return Origin{Uncertain: true}.from(value.Origin)
	}
	return value.At(path).Origin
}

// cutKey splits an instance key from the path after a name. With plan JSON alone, only the instances tell if there is one.
func cutKey(rest planmodel.Path, has func(planmodel.Key) bool) (planmodel.Key, planmodel.Path, bool) {
	if len(rest) > 0 && has(rest[0]) {
		return rest[0], rest[1:], true
	}
	return planmodel.Key{}, rest, has(planmodel.Key{})
}

// pick guesses which of a block's instances is meant when the index is computed: the one with the same key, if that fits.
func pick(all Value, same *Origin) *Origin {
	if same != nil && len(all.Origin.From) > 1 && (same.Unknown || !all.Origin.Unknown) {
		return Origin{Uncertain: true}.from(same)
	}
	if len(all.Origin.From) == 1 {
		return all.Origin.From[0]
	}
	return all.Origin
}

func (e *Evaluator) mentionResource(ref config.Reference, f frame, keyed bool) *Origin {
	module := f.scope.instance
	exists := func(key planmodel.Key) bool {
		instance := module.Instance(ref.Resource, key)
		return instance != nil && e.world.Exists(instance)
	}
	if ref.Resource.Mode == planmodel.EphemeralMode {
		return &Origin{Remarks: Remarks{Sensitive: true}}
	}
	if key, rest, ok := cutKey(ref.Rest, exists); ok {
		instance := module.Instance(ref.Resource, key)
		if len(rest) == 0 {
			return e.someAttribute(instance)
		}
		return narrowed(e.Attribute(instance, rest[0].Name), rest[1:])
	}
	all := remember(&f.scope.named, namedKey{mentionOf, ref.Subject()}, func() Value {
		var origins []*Origin
		for _, instance := range module.Instances(ref.Resource) {
			if e.world.Exists(instance) {
				origins = append(origins, e.someAttribute(instance))
			}
		}
		return mentioned(origins)
	})
	if keyed && exists(f.key) {
		return pick(all, e.someAttribute(module.Instance(ref.Resource, f.key)))
	}
	return pick(all, nil)
}

// someAttribute stands for an attribute that the plan's JSON does not name.
func (e *Evaluator) someAttribute(instance *planmodel.Instance) *Origin {
	return remember(&e.attributes, instanceField{instance, "*"}, func() Value {
		origin := &Origin{Kind: Attribute, Instance: instance}
		if instance.Pending() {
			planned := instance.Planned()
			origin.Unknown = len(planned.UnknownNames()) > 0
			origin.Stale = instance.Updated()
		}
		return Value{Data: cty.DynamicVal, Origin: origin}
	}).Origin
}

func (e *Evaluator) mentionCall(ref config.Reference, f frame, keyed bool) *Origin {
	s, call := f.scope, f.scope.Module.Calls[ref.Name]
	if call == nil {
		return nil
	}
	child := func(key planmodel.Key) *Scope { return s.Child(planmodel.Step{Name: ref.Name, Key: key}) }
	everyOutput := func(key planmodel.Key) *Origin {
		return remember(&child(key).named, namedKey{mentionOf, ""}, func() Value {
			var origins []*Origin
			for _, name := range slices.Sorted(maps.Keys(call.Module().Outputs)) {
				output, _ := e.Output(child(key), name)
				origins = append(origins, output.Origin)
			}
			return mentioned(origins)
		}).Origin
	}
	has := func(key planmodel.Key) bool { return e.keysOfCall(s, call).has[key] }
	if key, rest, ok := cutKey(ref.Rest, has); ok {
		if len(rest) > 0 {
			if output, ok := e.Output(child(key), rest[0].Name); ok {
				return narrowed(output, rest[1:])
			}
		}
		return everyOutput(key)
	}
	all := remember(&s.named, namedKey{mentionOf, ref.Subject()}, func() Value {
		keys, _ := e.CallKeys(s, call)
		origins := make([]*Origin, len(keys))
		for n, key := range keys {
			origins[n] = everyOutput(key)
		}
		return mentioned(origins)
	})
	if keyed && has(f.key) {
		return pick(all, everyOutput(f.key))
	}
	return pick(all, nil)
}

// mentionSyntax is mention for a piece of source that cannot be evaluated.
func (e *Evaluator) mentionSyntax(expr hclsyntax.Expression, f frame) Value {
	var refs []config.Reference
	var origins []*Origin
	for _, traversal := range hclsyntax.Variables(expr) {
		if value, ok := f.bound(traversal.RootName(), nil); ok {
			origins = append(origins, value.Origin)
		} else if ref, ok := config.ReferenceOf(traversal); ok && f.template == nil {
			refs = append(refs, ref)
		}
	}
	return mentioned(append(origins, e.mention(refs, f).Origin))
}
