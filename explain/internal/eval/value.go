package eval

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/memo"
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
	// converted is true when Data has been converted to another type, and what part returns has not.
	converted bool
	// size is counted in steps.
	size int
	// part returns an element with its own origin. It is nil when all elements share Origin.
	part func(planmodel.Key) (Value, bool)
	// selectors is the origin of the conditions and keys that decided which elements there are. It is nil if part is.
	selectors *Origin
	// cache is nil for all but a large collection.
	cache *collectionCache
}

// errInvalid is a failure that Terraform would have too, and that try() and can() catch.
var errInvalid = errors.New("invalid expression")

// Known makes a value from data, with remarks and the values it was worked out from.
func Known(data cty.Value, remarks Remarks, ingredients ...Value) Value {
	return derive(data, ingredients...).Remarked(remarks)
}

// Unknown makes a value that nobody knows before apply.
func Unknown(remarks Remarks) Value {
	return Value{Data: cty.DynamicVal, size: 1, Origin: &Origin{Unknown: true, Remarks: remarks}}
}

// doubted makes a value that Terraform may know and this evaluator does not.
func doubted(doubt *report.Statement, ingredients ...*Origin) Value {
	origin := Origin{Uncertain: true}.from(ingredients...)
	origin.Doubt = doubt
	return Value{Data: cty.DynamicVal, size: 1, Origin: origin}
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
	return v.dependingOn(&Origin{Remarks: remarks})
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
		value.Origin, value.size, value.whollyKnown = asKnown(value.Origin), 1+len(text)/bytesPerStep, true
		return value
	}
	value.size, value.whollyKnown = sizeOf(data)
	if value.whollyKnown {
		value.Origin = asKnown(value.Origin)
	}
	return value.withNewCache()
}

func (v Value) isWhollyKnown() bool { return v.whollyKnown || v.Data.IsWhollyKnown() }

// stringOf returns a known string. It converts nothing.
func stringOf(data cty.Value) (string, bool) {
	if data.Type() != cty.String || !data.IsKnown() || data.IsNull() {
		return "", false
	}
	return data.AsString(), true
}

// mapOrigins changes the origin of a value, and that of each part when the part is first asked for.
func (v Value) mapOrigins(wrap func(*Origin) *Origin) Value {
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
					part = part.mapOrigins(wrap)
					parts[key] = part
				}
			}
			return part, ok
		}
	}
	return v.withNewCache()
}

// dependingOn makes a value depend on what selected it, such as a condition or a key.
func (v Value) dependingOn(selector *Origin) Value {
	if selector == nil {
		return v
	}
	return v.mapOrigins(func(origin *Origin) *Origin { return join(origin, selector) })
}

// passedThrough records that a value passed through something with a name.
func (v Value) passedThrough(hop Origin) Value {
	if v.Origin == nil {
		return v
	}
	hops := memo.Map[*Origin, *Origin]{nil: nil}
	return v.mapOrigins(func(origin *Origin) *Origin { return hops.Once(origin, func() *Origin { return hop.from(origin) }) })
}

// convertedTo gives the value other data of the same shape, as a conversion does.
func (v Value) convertedTo(data cty.Value) Value {
	if data.Type().IsSetType() && !v.Data.Type().IsSetType() {
		v.part = nil
	}
	v.Data, v.converted = data, true
	v.whollyKnown = v.whollyKnown && data.IsKnown()
	v.untyped = v.untyped && data.Type().IsTupleType()
	return v.withNewCache()
}

// IsUnset is true for what the configuration leaves out, or sets to a plain null.
func (v Value) IsUnset() bool { return v.Origin == nil && v.Data.IsNull() }

// Encoded is the unknown result of encoding an unknown string.
func (v Value) Encoded() Value {
	v.encoded = true
	return v
}
