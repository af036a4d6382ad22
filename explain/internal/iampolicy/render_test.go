package iampolicy

import (
	"errors"
	"os"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
	"tfexplain/planmodel"
)

func load(t *testing.T, name string) cty.Value {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return planmodel.DecodeValue(content)
}

// answers.json holds what AWS provider 6.46 returned for each block of documents.tf.json, which Terraform can plan as it is.
func TestRendersAsTheRealProviderDoes(t *testing.T) {
	documents := planmodel.Member(planmodel.Member(load(t, "documents.tf.json"), "data"), "aws_iam_policy_document")
	answers := load(t, "answers.json")
	if count := len(planmodel.MemberNames(documents)); count == 0 || count != answers.LengthInt() {
		t.Fatalf("%d documents for %d answers", count, answers.LengthInt())
	}
	for name, arguments := range planmodel.Members(documents) {
		for result, layout := range map[string]Layout{"json": Indented, "minified_json": Minified} {
			want := textIn(planmodel.Member(answers, name), result)
			if got, err := Render(arguments, layout); got != want || err != nil {
				t.Errorf("%s.%s (%v)\n got %s\nwant %s", name, result, err, got, want)
			}
		}
	}
}

func TestDeclinesWhatItCannotBeSureOf(t *testing.T) {
	for name, arguments := range map[string]string{
		"a repeated Sid":             `{"statement": [{"sid": "A"}, {"sid": "A"}]}`,
		"a blank element":            `{"statement": [{"resources": ["a", ""]}]}`,
		"a variable in version 2008": `{"version": "2008-10-17", "statement": [{"resources": ["&{a}"]}]}`,
		"a source that is not JSON":  `{"source_policy_documents": ["{"]}`,
		"a number in a condition":    `{"source_policy_documents": ["{\"Statement\": [{\"Condition\": {\"T\": {\"v\": 1}}}]}"]}`,
		"the old source_json":        `{"source_json": "{}"}`,
	} {
		if text, err := Render(planmodel.DecodeValue([]byte(arguments)), Minified); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%s gives %q, %v", name, text, err)
		}
	}
}

// TestOrderWithinASetDoesNotShow matters because the source and the plan list a set in different orders.
func TestOrderWithinASetDoesNotShow(t *testing.T) {
	word := rapid.SampledFrom([]string{"*", "a", "b", "AWS", "&{c}"})
	words := rapid.SliceOfN(word, 1, 3)
	list := func(texts []string) cty.Value {
		var elements []cty.Value
		for _, text := range texts {
			elements = append(elements, cty.StringVal(text))
		}
		return cty.TupleVal(elements)
	}
	rapid.Check(t, func(t *rapid.T) {
		actions, kinds, identifiers := words.Draw(t, "actions"), words.Draw(t, "types"), words.Draw(t, "identifiers")
		render := func() string {
			var principals []cty.Value
			for _, kind := range rapid.Permutation(kinds).Draw(t, "blocks") {
				shuffled := rapid.Permutation(append([]string{kind}, identifiers...)).Draw(t, "shuffled")
				principals = append(principals, cty.ObjectVal(map[string]cty.Value{"type": cty.StringVal(kind[:1]), "identifiers": list(shuffled)}))
			}
			block := cty.ObjectVal(map[string]cty.Value{"actions": list(rapid.Permutation(actions).Draw(t, "order")), "principals": cty.TupleVal(principals)})
			text, err := Render(cty.ObjectVal(map[string]cty.Value{"statement": cty.TupleVal([]cty.Value{block})}), Minified)
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		if first, second := render(), render(); first != second {
			t.Fatalf("%s\n%s", first, second)
		}
	})
}
