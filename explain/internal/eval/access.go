package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// access evaluates a chain of attributes and indexes as one, so that only the instance,
// attribute or output that it selects is ever evaluated.
func (f frame) access(expr hclsyntax.Expression) (Value, error) {
	base, keys, err := f.splitAccess(expr)
	if err != nil {
		return Value{}, err
	}
	value, rest, err := f.startOf(base, keys)
	for _, key := range rest {
		switch {
		case err != nil:
		case !key.Data.IsKnown():
			collection := value
			value = blocked(key, func() Value { return collection })
		case mayBeHugeNumber(key.Data) && planmodel.IsSequence(value.Data):
			err = errHugeNumber
		default:
			value, err = value.index(key.Data)
		}
	}
	if err != nil || value.UnknownToTerraform() && !value.Data.IsKnown() && len(keys) == 0 {
		return value, err
	}
	return value.dependingOn(asSelector(originOfAll(keys))), nil
}

// startOf evaluates what a chain starts from, and returns the keys that are still to be applied to it.
func (f frame) startOf(base hclsyntax.Expression, keys []Value) (Value, []Value, error) {
	named, ok := base.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		value, err := f.eval(base)
		return value, keys, err
	}
	keys = append(keysOf(named.Traversal[1:]), keys...)
	if value, ok := f.bound(named.Traversal.RootName(), nil); ok {
		return value, keys, nil
	}
	ref, ok := config.ReferenceOf(named.Traversal)
	if !ok || f.template != nil {
		return Value{}, nil, errInvalid
	}
	// The name, such as var.x or data.a.b, has used up the keys that follow its first word.
	words := len(config.PathOf(named.Traversal)) - len(ref.Rest)
	return f.resolve(ref, keys[words-1:])
}

// splitAccess takes a chain such as a.b[c].d apart, and evaluates its keys.
func (f frame) splitAccess(expr hclsyntax.Expression) (base hclsyntax.Expression, keys []Value, err error) {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		base, keys, err = f.splitAccess(expr.Source)
		return base, append(keys, keysOf(expr.Traversal)...), err
	case *hclsyntax.IndexExpr:
		key, err := f.eval(expr.Key)
		if err != nil {
			return nil, nil, err
		}
		base, keys, err = f.splitAccess(expr.Collection)
		return base, append(keys, key), err
	}
	return expr, nil, nil
}

func keysOf(traversal hcl.Traversal) []Value {
	keys := make([]Value, 0, len(traversal))
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			keys = append(keys, Value{Data: cty.StringVal(step.Name)})
		case hcl.TraverseIndex:
			keys = append(keys, Value{Data: step.Key})
		}
	}
	return keys
}

// resolve evaluates what a reference names, and returns the keys that it has not used.
func (f frame) resolve(ref config.Reference, keys []Value) (Value, []Value, error) {
	switch ref.Kind {
	case config.ToLocal:
		return f.e.local(f.scope, ref.Name), keys, nil
	case config.ToVariable:
		return f.e.variable(f.scope, ref.Name), keys, nil
	case config.ToModule:
		call := f.scope.Module.Calls[ref.Name]
		if call == nil {
			return doubted(&report.Statement{Kind: report.NotDeclared, Subject: ref.Subject()}), keys, nil
		}
		return f.e.ifEnabled(f.scope, call.Enabled, call.Unmodelled, keys, func() (Value, []Value, error) { return f.e.resolveCall(f.scope, call, keys) })
	case config.ToResource:
		resource := f.scope.Module.Resources[ref.Resource]
		if resource == nil || ref.Resource.Mode == planmodel.EphemeralMode {
			return doubted(notInPlan(f.scope, ref.Resource)).Remarked(Remarks{Sensitive: resource != nil}), keys, nil
		}
		return f.e.ifEnabled(f.scope, resource.Enabled, nil, keys, func() (Value, []Value, error) { return f.e.resolveResource(f.scope, resource, keys) })
	}
	value, err := f.context(ref.Name)
	return value, keys, err
}

// ifEnabled resolves a module or a resource, which is null while OpenTofu's enabled is false.
func (e *Evaluator) ifEnabled(s *Scope, enabled *config.Expr, unmodelled *config.Unmodelled, keys []Value, resolve func() (Value, []Value, error)) (Value, []Value, error) {
	if enabled == nil && unmodelled == nil {
		return resolve()
	}
	condition := derive(cty.True)
	if enabled != nil {
		condition = e.repetitionValue(s, enabled)
	}
	// A construct that is not modelled may turn the block off, as enabled does.
	condition = condition.doubtedIfUnmodelled(unmodelled)
	switch planmodel.TextOf(condition.Data) {
	case "false":
		return derive(planmodel.Null).dependingOn(asSelector(condition.Origin)), keys, nil
	case "true":
		value, rest, err := resolve()
		return value.dependingOn(asSelector(condition.caveats())), rest, err
	}
	value, _, _ := resolve()
	return doubted(condition.Remarks().Doubt, condition.Origin, value.Origin), nil, nil
}

func notInPlan(s *Scope, name planmodel.ResourceName) *report.Statement {
	return &report.Statement{Kind: report.NoValuesInPlan, Subject: planmodel.Within(s.Address, name.String())}
}

// instanceKey reads the first of keys as the key of an instance.
func instanceKey(repetition config.Repetition, keys []Value) (key planmodel.Key, rest []Value, ok bool) {
	if !repetition.Repeats() {
		return key, keys, true
	}
	if len(keys) == 0 || config.IsHugeNumber(keys[0].Data) || mayBeHugeNumber(keys[0].Data) {
		return key, keys, false
	}
	like := cty.EmptyObjectVal
	if repetition.Count != nil {
		like = cty.EmptyTupleVal
	}
	key, ok = config.KeyOf(keys[0].Data)
	return keyFor(like, key), keys[1:], ok
}

func firstName(keys []Value) (string, bool) {
	if len(keys) == 0 || keys[0].Data.Type() != cty.String {
		return "", false
	}
	return planmodel.Text(keys[0].Data)
}

// collectInstances builds the tuple or object of a block's instances.
func collectInstances(repetition config.Repetition, keys []planmodel.Key, instance func(planmodel.Key) Value) (Value, bool) {
	if repetition.Count != nil {
		elements := make([]Value, len(keys))
		for n, key := range keys {
			if key.Kind != planmodel.IndexKey || key.Index != n {
				return Value{}, false
			}
			elements[n] = instance(key)
		}
		return Tuple(elements), true
	}
	members := map[string]Value{}
	for _, key := range keys {
		members[key.Name] = instance(key)
	}
	return Object(members), true
}
