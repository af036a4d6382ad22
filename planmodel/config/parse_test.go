package config

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
)

func TestAFileIsTheSameInPieces(t *testing.T) {
	const block = "locals {\n  a = [\"é${var.b}\"]\n}\n"
	parts := rapid.SampledFrom([]string{
		block, block, block, block, "\n", "# a\n", "a {}\n", "a {\r\n}\r\n", "\ufeff", "a = 1\n",
		"/*\n" + block + "*/\n", "a {\n  b = <<EOT\n}\nEOT\n}\n", "a {\nb {\n}\n}\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		content := []byte(strings.Join(rapid.SliceOfN(parts, 1, 5).Draw(t, "parts"), ""))
		whole, diags := hclsyntax.ParseConfig(content, "main.tf", hcl.InitialPos)
		if pieces := parseInPieces("main.tf", content); pieces != nil && (diags.HasErrors() || !reflect.DeepEqual(pieces.Blocks, whole.Body.(*hclsyntax.Body).Blocks) ||
			pieces.Range() != whole.Body.(*hclsyntax.Body).Range()) {
			t.Fatalf("%q differs", content)
		}
	})
	if body := parseInPieces("main.tf", []byte(strings.Repeat(block, MaxNesting))); body == nil || len(body.Blocks) != MaxNesting {
		t.Error("a long file of short blocks is not parsed in pieces")
	}
}

func TestNestingCannotHideBehindTheEndOfABlock(t *testing.T) {
	opening := strings.Repeat(strings.Repeat("(", MaxNesting/2)+"/*\n}\n*/", 3)
	if _, err := ParseFile("main.tf", []byte("locals {\n  a = "+opening)); err == nil || !strings.Contains(err.Error(), "nested deeper") {
		t.Errorf("got %v", err)
	}
}
