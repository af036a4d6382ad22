package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// constrain converts a value to the type of a variable, of an output, or of a call of convert().
func constrain(b *budget, given Value, constraint config.Constraint, subject string) (Value, error) {
	if !constraint.Converts() || !given.Data.IsKnown() {
		return given, nil
	}
	if err := b.spend(given.size); err != nil {
		return Value{}, err
	}
	data := given.Data
	if constraint.TypeDefaults != nil {
		if err := b.spend(unifyingSteps(data.Type())); err != nil {
			return Value{}, err
		}
		var err error
		if data, err = funcs.CatchRefusal(func() (cty.Value, error) { return constraint.TypeDefaults.Apply(given.Data), nil }); err != nil {
			return Value{}, errInvalid
		}
	}
	data = asCollections(data, constraint.Type)
	if err := b.spend(unifyingSteps(data.Type())); err != nil {
		return Value{}, err
	}
	data, err := funcs.Convert(data, constraint.Type)
	if err != nil {
		return doubted(&report.Statement{Kind: report.ConversionFails, Subject: subject}, given.Origin), nil
	}
	given.size, _ = sizeOf(data)
	return given.convertedTo(data), nil
}

// asCollections turns tuples into lists and objects into maps wherever a conversion to a type will, and an element's
// type does not depend on the others. That spares cty comparing the types of every pair of elements.
func asCollections(data cty.Value, want cty.Type) cty.Value {
	have := data.Type()
	switch {
	case !data.IsKnown() || data.IsNull():
	case have.IsObjectType() && want.IsObjectType():
		members := planmodel.Members(data)
		for name, member := range members {
			if want.HasAttribute(name) {
				members[name] = asCollections(member, want.AttributeType(name))
			}
		}
		return cty.ObjectVal(members)
	case have.IsObjectType() && want.IsMapType():
		members := planmodel.Members(data)
		for name, member := range members {
			members[name] = asElement(member, want.ElementType())
		}
		if areAlike(slices.Collect(maps.Values(members))) {
			return cty.MapVal(members)
		}
	case have.IsTupleType() && (want.IsListType() || want.IsSetType()):
		elements := planmodel.Elements(data)
		for n, element := range elements {
			elements[n] = asElement(element, want.ElementType())
		}
		if areAlike(elements) {
			return cty.ListVal(elements)
		}
	}
	return data
}

// areAlike is true for one or more values of one type that holds no "any".
func areAlike(values []cty.Value) bool {
	return len(values) > 0 && !values[0].Type().HasDynamicTypes() &&
		!slices.ContainsFunc(values, func(value cty.Value) bool { return !value.Type().Equals(values[0].Type()) })
}

// asElement leaves it to the conversion of the whole collection to report an element that does not fit.
func asElement(element cty.Value, want cty.Type) cty.Value {
	if want.HasDynamicTypes() {
		return element
	}
	if converted, err := funcs.Convert(asCollections(element, want), want); err == nil {
		return converted
	}
	return element
}

// unifyingSteps is what cty may spend on comparing the element types of each tuple and object in a type.
func unifyingSteps(t cty.Type) (steps int) {
	const pairsPerStep = 20
	count := 0
	switch {
	case t.IsTupleType():
		count = t.Length()
		for _, element := range t.TupleElementTypes() {
			steps += unifyingSteps(element)
		}
	case t.IsObjectType():
		count = len(t.AttributeTypes())
		for _, member := range t.AttributeTypes() {
			steps += unifyingSteps(member)
		}
	}
	return steps + count*count/pairsPerStep
}
