package edits

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tfexplain/explain/report"
)

// hunksEvery makes hunks of one file, numbered from 0, that stand some lines apart.
func hunksEvery(lines, count int) (hunks []*hunk) {
	for n := range count {
		line := n * lines
		hunks = append(hunks, &hunk{Location: report.Location{Line: line}, lastLine: line, start: line, end: line + 1, index: n})
	}
	return hunks
}

func indexesOf(hunks []*hunk) (indexes []int) {
	for _, h := range hunks {
		indexes = append(indexes, h.index)
	}
	return indexes
}

func TestFewestHunks(t *testing.T) {
	allOf := func(needed ...int) func([]int) bool {
		return func(undone []int) bool {
			return !slices.ContainsFunc(needed, func(n int) bool { return !slices.Contains(undone, n) })
		}
	}
	// Hunks 0 and 2 are the halves of a refactoring, and the rest of those that are needed are real edits.
	withRefactoring := func(needed ...int) func([]int) bool {
		return func(undone []int) bool {
			return allOf(needed...)(undone) && slices.Contains(undone, 0) == slices.Contains(undone, 2)
		}
	}
	eight := []int{0, 1, 2, 3, 4, 5, 6, 7}
	for name, c := range map[string]struct {
		hunks    []*hunk
		suffices func(undone []int) bool
		want     []int
		isExact  bool
	}{
		"one among others":            {hunksEvery(2, 4), allOf(2), []int{2}, true},
		"two among many":              {hunksEvery(2, 40), allOf(3, 30), []int{3, 30}, true},
		"either is enough":            {hunksEvery(2, 3), func(undone []int) bool { return allOf(0)(undone) || allOf(2)(undone) }, []int{0, 2}, true},
		"beside a refactoring":        {hunksEvery(2, 3), withRefactoring(1), []int{1}, true},
		"a refactoring among many":    {hunksEvery(2, 40), withRefactoring(9), []int{9}, true},
		"too many to clear it":        {hunksEvery(2, 8), withRefactoring(1, 3, 4, 5, 6, 7), eight, false},
		"one paragraph is still one":  {hunksEvery(1, 8), allOf(eight...), eight, true},
		"six are tried in every way":  {hunksEvery(2, 6), allOf(eight[:6]...), eight[:6], true},
		"seven apart are not, though": {hunksEvery(2, 7), allOf(eight[:7]...), eight[:7], false},
	} {
		blamed, isExact := fewest(c.hunks, func(undone []*hunk) bool { return c.suffices(indexesOf(undone)) })
		if got := indexesOf(blamed); !slices.Equal(got, c.want) || isExact != c.isExact {
			t.Errorf("%s: blames %v (exact: %v), want %v (%v)", name, got, isExact, c.want, c.isExact)
		}
	}
}

func TestBisectingKeepsEveryCulpritAndFindsALoneOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suspects := hunksEvery(2, rapid.IntRange(1, 300).Draw(t, "suspects"))
		culprits := rapid.SliceOfNDistinct(rapid.IntRange(0, len(suspects)-1), 1, min(3, len(suspects)), rapid.ID).Draw(t, "culprits")
		left := indexesOf(bisect(suspects, func(bit, side int) bool {
			return !slices.ContainsFunc(culprits, func(index int) bool { return index&bit != side })
		}))
		if slices.ContainsFunc(culprits, func(index int) bool { return !slices.Contains(left, index) }) || len(culprits) == 1 && len(left) > 1 {
			t.Fatalf("%v are left", left)
		}
	})
}
