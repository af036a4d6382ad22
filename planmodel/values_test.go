package planmodel

import (
	"bytes"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
)

// awkwardText is made of what could be taken for the end of a string or of a value.
var awkwardText = rapid.StringOfN(rapid.SampledFrom([]rune(`"\{}[],: té<`)), 0, 4, -1)

func anyJSON(t *rapid.T, form, depth int) cty.Value {
	if form < 4 || depth == 0 {
		return []cty.Value{Null, cty.True, cty.NumberFloatVal(-1.5), cty.StringVal(awkwardText.Draw(t, "text"))}[form%4]
	}
	elements, members := []cty.Value{}, map[string]cty.Value{}
	for range rapid.IntRange(0, 3).Draw(t, "length") {
		element := anyJSON(t, rapid.IntRange(0, 5).Draw(t, "form"), depth-1)
		elements, members[awkwardText.Draw(t, "name")] = append(elements, element), element
	}
	return []cty.Value{cty.TupleVal(elements), cty.ObjectVal(members)}[form-4]
}

func TestValuesAreReadBackInAnyLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		object := anyJSON(t, 5, 3)
		text, err := json.Marshal(ctyjson.SimpleJSONValue{Value: object}, jsontext.Multiline(rapid.Bool().Draw(t, "indented")))
		if err != nil {
			t.Fatal(err)
		}
		values := layouts{}.newValues(text, nil, nil)
		if !slices.Equal(values.Names(), MemberNames(object)) {
			t.Fatalf("%s has the names %q", text, values.Names())
		}
		for name, want := range Members(object) {
			if got := values.Get(name); !Identical(got, want) {
				t.Fatalf("%q of %s is %#v", name, text, got)
			}
		}
		// Text that no decoder has validated gives nonsense, and no panic.
		DecodeValue(bytes.Clone(text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]))
	})
}

func TestObjectsThatShareTheirNamesKeepTheirOwnValues(t *testing.T) {
	shared := layouts{}
	known := shared.newValues([]byte(`{"tags":{"a":"1"},"id":"x","id":"second"}`), nil, nil)
	partly := shared.newValues([]byte(`{"tags":{"a":"1"},"id":"y","id":"second"}`), []byte(`{"tags":{"b":true}}`), nil)
	reordered := shared.newValues([]byte(`{"id":"z","tags":{"a":"2"}}`), nil, nil)
	for values, want := range map[*Values]string{known: `"x" {"a":"1"}`, partly: `"y" {"a":"1","b":?}`, reordered: `"z" {"a":"2"}`} {
		if got := Canonical(values.Get("id")) + " " + Canonical(values.Get("tags")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDifferencesAreExact(t *testing.T) {
	before := layouts{}.newValues([]byte(`{"same":[1], "zero":null, "gone":"x", "unset":null, "typed":1, "partly":{"a":1}, "true":"x"}`), nil, nil)
	after := layouts{}.newValues([]byte(`{"same":[ 1 ], "zero":0, "new":null, "typed":"1", "partly":{"a":1}, "true":"x"}`),
		[]byte(`{"id":true, "partly":{"b":true}, "same":[false], "true":{"true":false}}`), nil)
	if got, want := Differences(before, after), []string{"gone", "id", "partly", "typed", "zero"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
