package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// mention makes a doubted value that comes from everything that an expression refers to. It stands in for an expression
// that fails, or that plan JSON shows only the references of. It over-approximates: a reference may be in a branch that is not taken.
func (f frame) mention(refs []config.Reference) Value {
	keyed := slices.ContainsFunc(refs, config.Reference.IsInstanceKey)
	var origins []*Origin
	for _, ref := range refs {
		switch ref.Kind {
		case config.ToResource:
			origins = append(origins, f.mentionResource(ref, keyed))
		case config.ToModule:
			origins = append(origins, f.mentionCall(ref, keyed))
		default:
			value, _, err := f.resolve(ref, nil)
			if err == nil {
				origins = append(origins, originAt(value, ref.Rest))
			}
		}
	}
	return mentioned(origins)
}

func mentioned(origins []*Origin) Value {
	// A reference to a whole updated resource counts as unknown if any attribute is, though the expression
	// seldom uses that one. So it is blamed only if no other reference is unknown.
	isWholeUpdate := func(o *Origin) bool {
		return o != nil && o.Kind == Attribute && len(o.Path) == 0 && o.Instance.Updated()
	}
	if slices.ContainsFunc(origins, func(o *Origin) bool { return o != nil && o.Unknown && !isWholeUpdate(o) }) {
		for n, origin := range origins {
			if isWholeUpdate(origin) {
				origins[n] = asKnown(origin)
			}
		}
	}
	origin := Origin{Kind: Mentioned}.from(origins...)
	origin.Doubt = needsSource
	return Value{Data: cty.DynamicVal, size: 1, Origin: origin}
}

// originAt is the origin of a part of a value. If the value's structure is not known, any part may be the one at fault.
func originAt(value Value, path planmodel.Path) *Origin {
	if len(path) > 0 && value.Origin != nil && !value.Data.IsKnown() && value.Origin.Kind != Attribute {
		return Origin{Uncertain: true}.from(value.Origin)
	}
	return value.At(path).Origin
}

// cutKey splits an instance's key from the path after a name. Plan JSON does not say
// whether the path starts with a key, so it does if an instance has that key.
func cutKey(rest planmodel.Path, has func(planmodel.Key) bool) (planmodel.Key, planmodel.Path, bool) {
	if len(rest) > 0 && has(rest[0]) {
		return rest[0], rest[1:], true
	}
	return planmodel.Key{}, rest, has(planmodel.Key{})
}

// likelyInstance guesses which of a block's instances is meant when the index is computed: the one with the same key, if that fits.
func likelyInstance(all Value, same *Origin) *Origin {
	if same != nil && len(all.Origin.From) > 1 && (same.Unknown || !all.Origin.Unknown) {
		return Origin{Uncertain: true}.from(same)
	}
	if len(all.Origin.From) == 1 {
		return all.Origin.From[0]
	}
	return all.Origin
}

func (f frame) mentionResource(ref config.Reference, keyed bool) *Origin {
	module := f.scope.instance
	exists := func(key planmodel.Key) bool {
		instance := module.Instance(ref.Resource, key)
		return instance != nil && f.e.world.Exists(instance)
	}
	if ref.Resource.Mode == planmodel.EphemeralMode {
		return &Origin{Remarks: Remarks{Sensitive: true}}
	}
	if key, rest, ok := cutKey(ref.Rest, exists); ok {
		instance := module.Instance(ref.Resource, key)
		if len(rest) == 0 {
			return f.e.someAttribute(instance)
		}
		return originAt(f.e.Attribute(instance, rest[0].Name), rest[1:])
	}
	all := remember(&f.scope.named, namedKey{mentionOf, ref.Subject()}, func() Value {
		var origins []*Origin
		for _, instance := range module.Instances(ref.Resource) {
			if f.e.world.Exists(instance) {
				origins = append(origins, f.e.someAttribute(instance))
			}
		}
		return mentioned(origins)
	})
	if keyed && exists(f.key) {
		return likelyInstance(all, f.e.someAttribute(module.Instance(ref.Resource, f.key)))
	}
	return likelyInstance(all, nil)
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

func (f frame) mentionCall(ref config.Reference, keyed bool) *Origin {
	s, call := f.scope, f.scope.Module.Calls[ref.Name]
	if call == nil {
		return nil
	}
	child := func(key planmodel.Key) *Scope { return s.Child(planmodel.Step{Name: ref.Name, Key: key}) }
	everyOutput := func(key planmodel.Key) *Origin {
		return remember(&child(key).named, namedKey{mentionOf, ""}, func() Value {
			var origins []*Origin
			for _, name := range slices.Sorted(maps.Keys(call.Module().Outputs)) {
				output, _ := f.e.Output(child(key), name)
				origins = append(origins, output.Origin)
			}
			return mentioned(origins)
		}).Origin
	}
	has := func(key planmodel.Key) bool { return f.e.keysOfCall(s, call).has[key] }
	if key, rest, ok := cutKey(ref.Rest, has); ok {
		if len(rest) > 0 {
			if output, ok := f.e.Output(child(key), rest[0].Name); ok {
				return originAt(output, rest[1:])
			}
		}
		return everyOutput(key)
	}
	all := remember(&s.named, namedKey{mentionOf, ref.Subject()}, func() Value {
		keys, _ := f.e.CallKeys(s, call)
		origins := make([]*Origin, len(keys))
		for n, key := range keys {
			origins[n] = everyOutput(key)
		}
		return mentioned(origins)
	})
	if keyed && has(f.key) {
		return likelyInstance(all, everyOutput(f.key))
	}
	return likelyInstance(all, nil)
}

// mentionSyntax is mention for a piece of source that cannot be evaluated.
func (f frame) mentionSyntax(expr hclsyntax.Expression) Value {
	var refs []config.Reference
	var origins []*Origin
	for _, traversal := range hclsyntax.Variables(expr) {
		if value, ok := f.bound(traversal.RootName(), nil); ok {
			origins = append(origins, value.Origin)
		} else if ref, ok := config.ReferenceOf(traversal); ok && f.template == nil {
			refs = append(refs, ref)
		}
	}
	return mentioned(append(origins, f.mention(refs).Origin))
}
