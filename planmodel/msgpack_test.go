package planmodel

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

func transcode(packed []byte) (text, mirror []byte, err error) {
	value := protowire.AppendBytes(protowire.AppendTag(nil, valueMsgpack, protowire.BytesType), packed)
	return new(transcoder).toJSON(value, ResourceType{}, "")
}

func anyValue(t *rapid.T, depth int, leaves []cty.Value) cty.Value {
	form := rapid.IntRange(0, 4).Draw(t, "form")
	if form == 0 || depth == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	first := anyValue(t, depth-1, leaves)
	elements, members := []cty.Value{first}, map[string]cty.Value{"value": first}
	for range rapid.IntRange(0, 2).Draw(t, "length") {
		element := first
		if form <= 2 {
			element = anyValue(t, depth-1, leaves)
		}
		elements, members[rapid.SampledFrom([]string{"type", "true", `"`}).Draw(t, "name")] = append(elements, element), element
	}
	return [...]func() cty.Value{
		func() cty.Value { return cty.TupleVal(elements) }, func() cty.Value { return cty.ObjectVal(members) },
		func() cty.Value { return cty.ListVal(elements) }, func() cty.Value { return cty.MapVal(members) },
	}[form-1]()
}

var knownLeaves = []cty.Value{
	cty.NullVal(cty.String), cty.True, cty.StringVal("0.1"), cty.StringVal(`"type"\é`), cty.EmptyObjectVal, cty.EmptyTupleVal,
	cty.NumberIntVal(-300), cty.NumberUIntVal(1 << 63), cty.NumberFloatVal(1.5), cty.MustParseNumberVal("0.1"), cty.MustParseNumberVal("-1e30"),
}

func TestValuesOfAnyTypeAreReadAsTerraformWroteThem(t *testing.T) {
	leaves := append([]cty.Value{cty.UnknownVal(cty.Number), cty.UnknownVal(cty.String).Refine().NotNull().StringPrefix("arn:").NewValue()}, knownLeaves...)
	rapid.Check(t, func(t *rapid.T) {
		value := anyValue(t, 3, leaves)
		packed, err := ctymsgpack.Marshal(value, cty.DynamicPseudoType)
		if err != nil {
			t.Fatal(err)
		}
		text, mirror, err := transcode(packed)
		if got := Canonical(decodeMirrored(text, mirror)); err != nil || got != Canonical(value) {
			t.Fatalf("got %s (%v), want %s", got, err, Canonical(value))
		}
	})
}

func TestAStateGivesUpTheTypesOfItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dynamic, typed := anyValue(t, 2, knownLeaves), anyValue(t, 2, knownLeaves)
		object := cty.ObjectVal(map[string]cty.Value{"type": cty.TupleVal([]cty.Value{dynamic}), "value": typed})
		text, err := ctyjson.Marshal(object, cty.Object(map[string]cty.Type{"type": cty.Tuple([]cty.Type{cty.DynamicPseudoType}), "value": typed.Type()}))
		if err == nil && rapid.Bool().Draw(t, "indented") {
			err = (*jsontext.Value)(&text).Indent()
		}
		if got := Canonical(DecodeValue(withoutTypes(text, 0))); err != nil || got != Canonical(object) {
			t.Fatalf("%s gives %s (%v)", text, got, err)
		}
	})
}

// FuzzValue wants valid JSON, or a refusal.
func FuzzValue(f *testing.F) {
	f.Add([]byte("\x82\xa1a\x92\xd4\x00\x00\xcb\x3f\xf8\x00\x00\x00\x00\x00\x00\xa1b\x92\xc4\x08\"number\"\xa30.1"))
	f.Add([]byte("\x92\xc4\x22[\"object\",{\"a\":[\"list\",\"number\"]}]\x81\xa1a\x91\xa30.1"))
	f.Add([]byte("\x92\xc4\x13[\"object\",{},[\"a\"]]\x80"))
	f.Fuzz(func(t *testing.T, packed []byte) {
		text, mirror, err := transcode(packed)
		isValid := func(text jsontext.Value) bool { return text.IsValid(jsontext.AllowDuplicateNames(true)) }
		if err == nil && (!isValid(text) || len(mirror) > 0 && !isValid(mirror)) {
			t.Fatalf("got %s and %s", text, mirror)
		}
	})
}
