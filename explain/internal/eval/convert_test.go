package eval

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"tfexplain/explain/internal/eval/funcs"
	_ "tfexplain/fixtures/seeded"
)

func anyValue(t *rapid.T, depth int) cty.Value {
	leaves := []cty.Value{
		cty.StringVal("1"), cty.StringVal("x"), cty.NumberIntVal(1), cty.True,
		cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String), cty.UnknownVal(cty.String), cty.DynamicVal,
	}
	form := rapid.IntRange(0, 2).Draw(t, "form")
	if depth == 0 || form == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	elements, members := []cty.Value{}, map[string]cty.Value{}
	for _, name := range []string{"a", "b", "c"}[:rapid.IntRange(0, 3).Draw(t, "length")] {
		members[name] = anyValue(t, depth-1)
		elements = append(elements, members[name])
	}
	return []cty.Value{cty.TupleVal(elements), cty.ObjectVal(members)}[form-1]
}

func anyType(t *rapid.T, depth int) cty.Type {
	types := []cty.Type{cty.String, cty.Number, cty.DynamicPseudoType}
	if depth > 0 {
		inner := anyType(t, depth-1)
		object := cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": inner, "b": cty.String}, []string{"b"})
		types = []cty.Type{inner, cty.List(inner), cty.Set(inner), cty.Map(inner), object}
	}
	return rapid.SampledFrom(types).Draw(t, "type")
}

// converted is a conversion's result, or NilVal if it fails in any way.
func converted(data cty.Value, want cty.Type) cty.Value {
	value, err := funcs.Convert(data, want)
	if err != nil {
		return cty.NilVal
	}
	return value
}

func TestCollectingFirstDoesNotAlterAConversion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, want := anyValue(t, 3), anyType(t, 3)
		slow, fast := converted(data, want), converted(asCollections(data, want), want)
		if slow != cty.NilVal && (fast == cty.NilVal || !fast.RawEquals(slow)) {
			t.Fatalf("%#v to %#v:\ncty gives %#v\nwe give %#v", data, want, slow, fast)
		}
	})
}
