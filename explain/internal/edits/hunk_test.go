package edits

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
)

func TestHunksAreSingleLinesWhereTheyCanBe(t *testing.T) {
	for name, c := range map[string]struct {
		old, planned string
		lines        []int
	}{
		"two lines in a row":           {"a = 1\nb = 1\n", "a = 2\nb = 2\n", []int{1, 2}},
		"a new line realigns the rest": {"a = 1\nb = 1\n", "a    = 1\nlong = 1\nb    = 2\n", []int{2, 3}},
		"a new block":                  {"a = 1\n", "a = 1\ndisk {\n  size = 1\n}\n", []int{2}},
		"a value that opens a list":    {"a = [1]\nb = 1\n", "a = [\n  1,\n]\nb = 2\n", []int{1, 4}},
		"a line that is removed":       {"a = 1\nb = 1\nc = 1\n", "a = 1\nc = 1\n", []int{2}},
		"layout alone":                 {"a=1\r\n", "  a = 1\n", nil},
		"spaces within a string":       {"a = \"x = 1\"\n", "a = \"x=1\"\n", []int{1}},
		"spaces within a heredoc":      {"a = <<E\nx\nE\n", "a = <<E\n x\nE\n", []int{2}},
	} {
		var lines []int
		for _, h := range (excerpt{text: c.planned, isHCL: true}).hunksFrom(c.old) {
			lines = append(lines, h.Line)
		}
		if !slices.Equal(lines, c.lines) {
			t.Errorf("%s: the hunks are at lines %v, want %v", name, lines, c.lines)
		}
	}
}

func TestUndoingEveryHunkGivesTheOldText(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a = 1", "a = 2", "b: 1", "{", "}", "\n", "\n", "\n", "\r\n", " "}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		// A heredoc makes layout count, so that nothing is evened out.
		old, planned := "<<"+strings.Join(pieces.Draw(t, "old"), ""), strings.Join(pieces.Draw(t, "planned"), "")
		hunks := excerpt{text: planned, isHCL: rapid.Bool().Draw(t, "isHCL")}.hunksFrom(old)
		diff := textDiff{map[string]excerpt{"": {text: planned}}, hunks}
		if undone := diff.undo(func(*hunk) bool { return true }); undone != old {
			t.Fatalf("undoing gives %q, want %q", undone, old)
		}
	})
}
