package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/planmodel"
)

// forExpr evaluates a loop. Combine makes the result of one without keys: a tuple, or in a template a string.
func (f frame) forExpr(expr *hclsyntax.ForExpr, combine func([]Value) (Value, error)) (Value, error) {
	rest := func() Value { return f.mentionSyntax(expr) }
	collection, err := f.eval(expr.CollExpr)
	if err != nil {
		return Value{}, err
	}
	if !isIterable(collection) {
		return blocked(collection, rest), nil
	}
	entries, err := collection.entries()
	if err != nil {
		return Value{}, err
	}
	leave, err := f.e.budget.enterLoop(len(entries))
	if err != nil {
		return Value{}, err
	}
	defer leave()
	var obstacles []Value
	elements, groups := make([]Value, 0, len(entries)), map[string][]Value{}
	shape, size := []*Origin{collection.shapeOrigin()}, 0
	// No value keeps a frame, so every round can use the same bindings.
	inner := f.bind(expr.KeyVar, nil, Value{}).bind(expr.ValVar, nil, Value{})
	for _, entry := range entries {
		inner.bindings.value, inner.bindings.outer.value = entry.value, entry.key
		keep, key, value, err := inner.iteration(expr)
		size += value.size
		switch {
		case err != nil:
			return Value{}, err
		case size > maxSize:
			return Value{}, errTooLarge
		case !keep.Data.IsKnown():
			obstacles = append(obstacles, keep)
		case !key.Data.IsKnown():
			obstacles = append(obstacles, key)
		case keep.Data == cty.False:
		case expr.KeyExpr == nil:
			elements = append(elements, value)
		default:
			groups[key.Data.AsString()] = append(groups[key.Data.AsString()], value)
		}
		if selector := join(keep.Origin, key.Origin); selector != nil {
			shape = append(shape, asSelector(selector))
		}
	}
	if len(obstacles) > 0 {
		return blocked(derive(cty.DynamicVal, obstacles...), rest), nil
	}
	if expr.KeyExpr == nil {
		result, err := combine(elements)
		return result.dependingOn(join(shape...)), err
	}
	members := make(map[string]Value, len(groups))
	for name, group := range groups {
		switch {
		case expr.Group:
			members[name] = Tuple(group)
		case len(group) > 1:
			return Value{}, errInvalid
		default:
			members[name] = group[0]
		}
	}
	return Object(members).dependingOn(join(shape...)), nil
}

var noKey = cty.StringVal("")

// iteration evaluates one round of a for expression, as far as its condition allows.
func (f frame) iteration(expr *hclsyntax.ForExpr) (keep, key, value Value, err error) {
	keep, key = Value{Data: cty.True}, Value{Data: noKey}
	if expr.CondExpr != nil {
		if keep, err = f.evalAs(expr.CondExpr, cty.Bool); err != nil || keep.Data != cty.True {
			return keep, key, value, err
		}
	}
	if expr.KeyExpr != nil {
		if key, err = f.evalAs(expr.KeyExpr, cty.String); err != nil {
			return keep, key, value, err
		}
	}
	value, err = f.eval(expr.ValExpr)
	return keep, key, value, err
}

func (f frame) evalAs(expr hclsyntax.Expression, want cty.Type) (Value, error) {
	value, err := f.eval(expr)
	if err != nil {
		return Value{}, err
	}
	if value.Data.Type() == want && !value.Data.IsNull() {
		return value, nil
	}
	data, err := funcs.Convert(value.Data, want)
	if err != nil || data.IsKnown() && data.IsNull() {
		return Value{}, errInvalid
	}
	return value.convertedTo(data), nil
}

func (f frame) splat(expr *hclsyntax.SplatExpr) (Value, error) {
	source, err := f.eval(expr.Source)
	if err != nil {
		return Value{}, err
	}
	items := []Value{source}
	switch {
	case !isIterable(source):
		return derive(cty.DynamicVal, source), nil
	case source.Data.IsNull():
		return Tuple(nil).dependingOn(source.Origin), nil
	case planmodel.IsSequence(source.Data):
		items = source.elements()
	}
	data := make([]cty.Value, len(items))
	for n, item := range items {
		if items[n], err = f.bind("", expr.Item, item).eval(expr.Each); err != nil {
			return Value{}, err
		}
		data[n] = items[n].Data
	}
	result := Tuple(items).dependingOn(source.shapeOrigin())
	if source.Data.Type().IsCollectionType() && planmodel.IsSequence(source.Data) && len(data) > 0 && cty.CanListVal(data) {
		result = result.convertedTo(cty.ListVal(data))
	}
	return result, nil
}
