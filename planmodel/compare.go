package planmodel

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// The functions in this file take values without marks.

// IsMapping is true for a known map or object.
func IsMapping(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

// IsSequence is true for a known list, set or tuple.
func IsSequence(v cty.Value) bool {
	t := v.Type()
	return v.IsKnown() && !v.IsNull() && (t.IsTupleType() || t.IsListType() || t.IsSetType())
}

// Members returns the members of a map or object, and nil for anything else.
func Members(v cty.Value) map[string]cty.Value {
	if !IsMapping(v) {
		return nil
	}
	return v.AsValueMap()
}

// MemberNames returns the names that any of the maps or objects has, in order.
func MemberNames(values ...cty.Value) (names []string) {
	for _, value := range values {
		if IsMapping(value) && value.Type().IsObjectType() {
			// Its type has the names, so the members need not be copied.
			names = slices.AppendSeq(names, maps.Keys(value.Type().AttributeTypes()))
		} else {
			names = slices.AppendSeq(names, maps.Keys(Members(value)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Member returns one member of a map or object: null if it is absent, unknown if v is.
func Member(v cty.Value, name string) cty.Value {
	switch {
	case !v.IsKnown():
		return cty.DynamicVal
	case !IsMapping(v):
	case v.Type().IsObjectType() && v.Type().HasAttribute(name):
		return v.GetAttr(name)
	case v.Type().IsMapType() && v.HasIndex(cty.StringVal(name)).True():
		return v.Index(cty.StringVal(name))
	}
	return Null
}

// Elements returns the elements of a list, set or tuple, and nil for anything else.
func Elements(v cty.Value) []cty.Value {
	if !IsSequence(v) {
		return nil
	}
	return v.AsValueSlice()
}

// Text returns a known string, number or boolean as Terraform would convert it to a string.
func Text(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return "", false
	}
	if v.Type() == cty.String {
		return v.AsString(), true
	}
	if v.Type() == cty.Number {
		// cty takes microseconds to print a whole number. It may round one that is past the digits of a float64.
		if whole, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact && 0 < whole && whole < 1<<53 {
			return strconv.FormatInt(whole, 10), true
		}
	}
	text, err := convert.Convert(v, cty.String)
	if err != nil {
		return "", false
	}
	return text.AsString(), true
}

// TextOf is Text for callers to whom anything else is as good as "".
func TextOf(v cty.Value) string {
	text, _ := Text(v)
	return text
}

// IsEmpty is true for null, "", and collections of nothing else. Providers use them all for "unset".
func IsEmpty(v cty.Value) bool {
	switch {
	case !v.IsKnown():
		return false
	case v.IsNull():
		return true
	case v.Type().IsPrimitiveType():
		return v.Type() == cty.String && v.AsString() == ""
	}
	return v.LengthInt() == 0
}

// Identical is true for two known values that are exactly the same. It overlooks only what plan JSON
// cannot show: a list is a tuple, and a map is an object. What a provider overlooks is not its concern.
func Identical(a, b cty.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() && b.IsNull()
	case a.Type() == cty.String && b.Type() == cty.String:
		return a.AsString() == b.AsString()
	case IsSequence(a) && IsSequence(b):
		return slices.EqualFunc(Elements(a), Elements(b), Identical)
	case a.Type().IsObjectType() && b.Type().IsObjectType():
		names, others := a.Type().AttributeTypes(), b.Type().AttributeTypes()
		for name := range names {
			if _, ok := others[name]; !ok || !Identical(a.GetAttr(name), b.GetAttr(name)) {
				return false
			}
		}
		return len(names) == len(others)
	case IsMapping(a) && IsMapping(b):
		return maps.EqualFunc(Members(a), Members(b), Identical)
	}
	return a.RawEquals(b)
}

// Canonical spells a value so that two known values are Identical exactly when their spellings are equal.
func Canonical(v cty.Value) string {
	var parts []string
	switch {
	case !v.IsKnown():
		return "?"
	case v.IsNull():
		return "null"
	case IsSequence(v):
		for _, element := range Elements(v) {
			parts = append(parts, Canonical(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case IsMapping(v):
		for _, name := range MemberNames(v) {
			parts = append(parts, strconv.Quote(name)+":"+Canonical(Member(v, name)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case v.Type() == cty.String:
		return strconv.Quote(v.AsString())
	}
	return TextOf(v)
}

// Agrees is false when a configured value cannot be what the plan shows. Unknown parts, members
// that only one side has, and the order of elements prove nothing, so it is no test of equality.
func Agrees(configured, planned cty.Value) bool {
	switch {
	case !configured.IsKnown() || !planned.IsKnown() || configured.IsNull() || planned.IsNull():
		return true
	case IsMapping(configured) && IsMapping(planned):
		for name, member := range Members(configured) {
			if !Agrees(member, Member(planned, name)) {
				return false
			}
		}
		return true
	case IsSequence(configured) && IsSequence(planned):
		candidates := Elements(planned)
		for n, element := range Elements(configured) {
			agrees := func(candidate cty.Value) bool { return Agrees(element, candidate) }
			if (n >= len(candidates) || !agrees(candidates[n])) && !slices.ContainsFunc(candidates, agrees) {
				return false
			}
		}
		return true
	case configured.Type().IsPrimitiveType() && planned.Type().IsPrimitiveType():
		converted, err := convert.Convert(configured, planned.Type())
		return err == nil && TextOf(converted) == TextOf(planned)
	}
	return true
}

// At follows a path into a value, as far as the value is known.
func At(v cty.Value, path Path) cty.Value {
	for _, step := range path {
		switch {
		case step.Kind == NameKey || !v.IsKnown():
			v = Member(v, step.Name)
		case !IsSequence(v) || step.Index < 0 || step.Index >= v.LengthInt():
			return Null
		case v.Type().IsSetType():
			v = Elements(v)[step.Index]
		default:
			v = v.Index(cty.NumberIntVal(int64(step.Index)))
		}
	}
	return v
}

// IsZero is IsEmpty, and true for false and 0 too, which older providers store for what is unset.
func IsZero(v cty.Value) bool {
	return IsEmpty(v) || v.IsKnown() && (v.Type() == cty.Bool && v.False() || v.Type() == cty.Number && v.AsBigFloat().Sign() == 0)
}

// UnknownPaths returns the paths, below path, of a value's unknown parts.
func UnknownPaths(path Path, v cty.Value) (paths []Path) {
	if !v.IsKnown() {
		return []Path{path}
	}
	for _, name := range MemberNames(v) {
		paths = append(paths, UnknownPaths(append(slices.Clip(path), Key{Kind: NameKey, Name: name}), Member(v, name))...)
	}
	for index, element := range Elements(v) {
		paths = append(paths, UnknownPaths(append(slices.Clip(path), Key{Kind: IndexKey, Index: index}), element)...)
	}
	return paths
}
