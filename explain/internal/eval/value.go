package eval

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Value is a value and where each part of it came from.
type Value struct {
	Data cty.Value
	// Origin covers the whole value. It is nil for a constant.
	Origin *Origin
	// Fragments are known stretches of a string that is unknown as a whole.
	Fragments []string

	// encoded is true when the Fragments are found only by decoding the string.
	encoded bool
	// untyped is true for a value from plan JSON, where a set looks like a list.
	untyped bool
	// whollyKnown spares a walk through Data. If it is false, only that walk tells.
	whollyKnown bool
	// converted is true when the data of the parts is that of before a conversion.
	converted bool
	// weight is the value's size in steps of work.
	weight int
	// part tells the origins of the elements apart. It is nil when they all share Origin.
	part func(planmodel.Key) (Value, bool)
	// selectors is the origin of what decided which elements there are. It is kept only beside part.
	selectors *Origin
	// memo is nil for all but a large collection.
	memo *collectionMemo
}

// errInvalid is a failure that Terraform would have too, and that try() and can() catch.
var errInvalid = errors.New("invalid expression")

// Known makes a value from data, with remarks and the values it was worked out from.
func Known(data cty.Value, remarks Remarks, ingredients ...Value) Value {
	return derive(data, ingredients...).Remarked(remarks)
}

// Unknown makes a value that nobody knows before apply.
func Unknown(remarks Remarks) Value {
	return Value{Data: cty.DynamicVal, weight: 1, Origin: &Origin{Unknown: true, Remarks: remarks}}
}

// doubted makes a value that Terraform may know and this evaluator does not.
func doubted(doubt *report.Statement, ingredients ...*Origin) Value {
	origin := Origin{Uncertain: true}.from(ingredients...)
	origin.Doubt = doubt
	return Value{Data: cty.DynamicVal, weight: 1, Origin: origin}
}

// Remarks returns what is noted about the value.
func (v Value) Remarks() Remarks {
	if v.Origin == nil {
		return Remarks{}
	}
	return v.Origin.Remarks
}

// Remarked adds remarks to a value and to each of its parts.
func (v Value) Remarked(remarks Remarks) Value {
	if remarks == (Remarks{}) {
		return v
	}
	return v.given(&Origin{Remarks: remarks})
}

// UnknownToTerraform is false for a known value, and for one that is only doubted.
func (v Value) UnknownToTerraform() bool { return v.Origin != nil && v.Origin.Unknown }

func originsOf(values []Value) []*Origin {
	origins := make([]*Origin, len(values))
	for n, value := range values {
		origins[n] = value.Origin
	}
	return origins
}

func originOfAll(values []Value) *Origin { return join(originsOf(values)...) }

// derive makes a value that depends on all of its ingredients as a whole.
func derive(data cty.Value, ingredients ...Value) Value {
	value := Value{Data: data, Origin: originOfAll(ingredients)}
	if text, ok := stringOf(data); ok {
		// Most values are strings.
		value.Origin, value.weight, value.whollyKnown = settled(value.Origin), 1+len(text)/bytesPerStep, true
		return value
	}
	value.weight, value.whollyKnown = weigh(data)
	if value.whollyKnown {
		value.Origin = settled(value.Origin)
	}
	return value.withNewMemo()
}

func (v Value) isWhollyKnown() bool { return v.whollyKnown || v.Data.IsWhollyKnown() }

// stringOf returns a known string. It converts nothing.
func stringOf(data cty.Value) (string, bool) {
	if data.Type() != cty.String || !data.IsKnown() || data.IsNull() {
		return "", false
	}
	return data.AsString(), true
}

// rewrap changes the origin of a value, and of each part when it is asked for.
func (v Value) rewrap(wrap func(*Origin) *Origin) Value {
	v.Origin = wrap(v.Origin)
	if inner := v.part; inner != nil {
		v.selectors = wrap(v.selectors)
		var parts map[planmodel.Key]Value
		v.part = func(key planmodel.Key) (Value, bool) {
			part, ok := parts[key]
			if !ok {
				if part, ok = inner(key); ok {
					if parts == nil {
						parts = map[planmodel.Key]Value{}
					}
					part = part.rewrap(wrap)
					parts[key] = part
				}
			}
			return part, ok
		}
	}
	return v.withNewMemo()
}

// given makes a value depend on what selected it, such as a condition or a key.
func (v Value) given(selector *Origin) Value {
	if selector == nil {
		return v
	}
	return v.rewrap(func(origin *Origin) *Origin { return join(origin, selector) })
}

// through records that a value passed through something with a name.
func (v Value) through(hop Origin) Value {
	if v.Origin == nil {
		return v
	}
	hops := map[*Origin]*Origin{nil: nil}
	return v.rewrap(func(origin *Origin) *Origin {
		if _, ok := hops[origin]; !ok {
			hops[origin] = hop.from(origin)
		}
		return hops[origin]
	})
}

// as gives the value other data of the same shape, as a conversion does.
func (v Value) as(data cty.Value) Value {
	if data.Type().IsSetType() && !v.Data.Type().IsSetType() {
		v.part = nil
	}
	v.Data, v.converted = data, true
	v.whollyKnown = v.whollyKnown && data.IsKnown()
	v.untyped = v.untyped && data.Type().IsTupleType()
	return v.withNewMemo()
}

// IsUnset is true for what the configuration leaves out, or sets to a plain null.
func (v Value) IsUnset() bool { return v.Origin == nil && v.Data.IsNull() }

// Encoded is the unknown result of encoding an unknown string.
func (v Value) Encoded() Value {
	v.encoded = true
	return v
}
