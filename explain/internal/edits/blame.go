package edits

import (
	"fmt"
	"math/bits"
	"slices"
)

// fewHunks is how many hunks are tried in every combination.
const fewHunks = 6

// blame returns the fewest suspects that must be undone for a test to hold, given that it holds when all are.
// It is not exact if a limit was reached, and some of them may then be innocent.
func (r *revision) blame(suspects []*hunk, isFresh bool, holds func(*variant) bool) (hunks []*hunk, isExact bool) {
	spent := &r.finder.spent
	hunks = bisect(suspects, func(bit, side int) bool {
		return !spent.isSpent() && holds(r.variant(variantKey{fmt.Sprint("bit", bit, side), isFresh}, func(h *hunk) bool { return h.index&bit == side }))
	})
	if len(suspects) == 1 || len(hunks) == 1 && !spent.isSpent() {
		return hunks, true
	}
	suffices := func(undone []*hunk) bool { return !spent.isSpent() && holds(r.undoing(undone, suspects, isFresh)) }
	if !suffices(hunks) {
		hunks = suspects
	}
	hunks, isExact = fewest(hunks, suffices)
	return hunks, isExact && !spent.isSpent()
}

// bisect halves the suspects by each bit of their indexes, for as long as it is enough to undo one half, and not the other.
// Each test undoes that half of all the revision's hunks, so that a thousand values share the same few variants.
func bisect(suspects []*hunk, halfSuffices func(bit, side int) bool) []*hunk {
	for bit := 1; len(suspects) > 1 && bit <= suspects[len(suspects)-1].index; bit <<= 1 {
		half := func(side int) []*hunk { return only(suspects, func(h *hunk) bool { return h.index&bit == side }) }
		if ones := half(bit); len(ones) > 0 && len(ones) < len(suspects) {
			switch onesSuffice := halfSuffices(bit, bit); {
			case onesSuffice == halfSuffices(bit, 0):
			case onesSuffice:
				suspects = ones
			default:
				suspects = half(0)
			}
		}
	}
	return suspects
}

// fewest returns the smallest set of hunks that suffices. The two halves of a refactoring can only be kept together, so
// it tries every combination, and is not exact where there are too many. Where several sets are as small, it returns them all:
// it then takes each of those edits to make a difference.
func fewest(hunks []*hunk, suffices func([]*hunk) bool) (blamed []*hunk, isExact bool) {
	for n := len(hunks) - 1; n >= 0 && len(hunks) > fewHunks; n-- {
		if fewer := slices.Delete(slices.Clone(hunks), n, n+1); suffices(fewer) {
			hunks = fewer
		}
	}
	units := slices.Collect(slices.Chunk(hunks, 1))
	if len(units) > fewHunks {
		units = runsOf(hunks, func(a, b *hunk) bool { return a.end == b.start && a.argument == b.argument })
	}
	if len(units) > fewHunks {
		return hunks, false
	}
	chosenUnits := func(chosen uint) (subset []*hunk) {
		for n, unit := range units {
			if chosen>>n&1 == 1 {
				subset = append(subset, unit...)
			}
		}
		return subset
	}
	for size, enough := 1, uint(0); size < len(units); size++ {
		for chosen := range uint(1) << len(units) {
			if bits.OnesCount(chosen) == size && suffices(chosenUnits(chosen)) {
				enough |= chosen
			}
		}
		if enough != 0 {
			return chosenUnits(enough), true
		}
	}
	return hunks, true
}

// runsOf groups the hunks that stand on neighbouring lines, and that pass a further test.
func runsOf(hunks []*hunk, belongTogether func(a, b *hunk) bool) (runs [][]*hunk) {
	for n, h := range hunks {
		if n > 0 && h.File == hunks[n-1].File && h.Line <= hunks[n-1].lastLine+1 && belongTogether(hunks[n-1], h) {
			runs[len(runs)-1] = append(runs[len(runs)-1], h)
		} else {
			runs = append(runs, []*hunk{h})
		}
	}
	return runs
}
