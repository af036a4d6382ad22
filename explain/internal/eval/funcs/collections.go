package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfexplain/planmodel"
)

var errUnsuitable = errors.New("unsuitable argument")

// coalesce passes over empty strings as well as nulls, which cty's does not.
var coalesce = newFunction(function.Spec{
	VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowUnknown: true, AllowDynamicType: true, AllowNull: true},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
}, func(args []cty.Value) (cty.Value, error) {
	var types []cty.Type
	for _, arg := range args {
		if arg.Type() != cty.DynamicPseudoType {
			types = append(types, arg.Type())
		}
	}
	for _, arg := range args {
		if !arg.IsKnown() {
			return cty.DynamicVal, nil
		}
		if arg.IsNull() || arg.RawEquals(cty.StringVal("")) {
			continue
		}
		if common, _ := convert.UnifyUnsafe(types); common != cty.NilType {
			return Convert(arg, common)
		}
		return arg, nil
	}
	return cty.NilVal, errUnsuitable
})

// quantifier makes anytrue, which a true element decides, or alltrue, which any other does.
func quantifier(decisive bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		for _, element := range args[0].AsValueSlice() {
			if !element.IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			if element.RawEquals(cty.True) == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return cty.BoolVal(!decisive), nil
	}, cty.List(cty.Bool))
}

var sum = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errUnsuitable
	}
	result := cty.Zero
	for _, element := range args[0].AsValueSlice() {
		// Unlike Value.Add, this gives an error for null, and for infinities that cancel.
		var err error
		if result, err = stdlib.Add(result, element); err != nil {
			return cty.NilVal, err
		}
	}
	return result, nil
}, cty.List(cty.Number))

var one = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	switch elements := planmodel.Elements(args[0]); {
	case !args[0].IsWhollyKnown() && args[0].Type().IsSetType():
		return cty.DynamicVal, nil
	case !planmodel.IsSequence(args[0]) || len(elements) > 1:
		return cty.NilVal, errUnsuitable
	case len(elements) == 1:
		return elements[0], nil
	}
	return planmodel.Null, nil
}, cty.DynamicPseudoType)

func position(elements []cty.Value, wanted cty.Value) int {
	return slices.IndexFunc(elements, func(element cty.Value) bool { return element.Equals(wanted).True() })
}

var index = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	found := position(planmodel.Elements(args[0]), args[1])
	if found < 0 || args[0].Type().IsSetType() {
		return cty.NilVal, errUnsuitable
	}
	return cty.NumberIntVal(int64(found)), nil
}, cty.DynamicPseudoType, cty.DynamicPseudoType)

var matchKeys = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	values, keys, wanted := args[0].AsValueSlice(), args[1].AsValueSlice(), args[2].AsValueSlice()
	if len(values) != len(keys) {
		return cty.NilVal, errUnsuitable
	}
	var matched []cty.Value
	for n, key := range keys {
		if position(wanted, key) >= 0 {
			matched = append(matched, values[n])
		}
	}
	if len(matched) == 0 {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(matched), nil
}, cty.List(cty.DynamicPseudoType), cty.List(cty.String), cty.List(cty.String))

var transpose = define(cty.Map(cty.List(cty.String)), func(args []cty.Value) (cty.Value, error) {
	keysByValue := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, errUnsuitable
		}
		for _, value := range list.AsValueSlice() {
			keysByValue[value.AsString()] = append(keysByValue[value.AsString()], key)
		}
	}
	if len(keysByValue) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := map[string]cty.Value{}
	for value, keys := range keysByValue {
		lists[value] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}, cty.Map(cty.List(cty.String)))
