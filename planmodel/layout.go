package planmodel

import (
	"slices"

	"tfexplain/planmodel/jsonscan"
)

// layout is the attributes of all objects whose JSON lists the same names in the same order.
type layout struct {
	// names are in order, and each is there once.
	names []string
	// positions holds, for each name as it is listed, where it stands in names.
	positions []int
}

// layouts holds each layout of a plan once, by its names: they are quoted, and stand one after the other.
type layouts map[string]*layout

func (l layouts) of(listed []byte) *layout {
	if known := l[string(listed)]; known != nil {
		return known
	}
	var asListed []string
	// With a copy here, the caller's buffer can stay on its stack.
	for dec, name := jsonscan.Over(slices.Clone(listed)), ""; jsonscan.Decode(dec, &name) == nil; {
		asListed = append(asListed, name)
	}
	made := &layout{names: slices.Compact(slices.Sorted(slices.Values(asListed))), positions: make([]int, len(asListed))}
	for n, name := range asListed {
		made.positions[n], _ = slices.BinarySearch(made.names, name)
	}
	l[string(listed)] = made
	return made
}
