package planmodel

import (
	"bytes"
	"slices"

	"tfexplain/planmodel/jsonscan"
)

// sharedParts holds once what the objects of a plan repeat: the names of their attributes.
type sharedParts struct {
	layouts map[string]*layout
}

func newSharedParts() *sharedParts { return &sharedParts{layouts: map[string]*layout{}} }

// layout is the attributes of all objects whose JSON lists the same names in the same order.
type layout struct {
	// names are in order, and each is there once.
	names []string
	// positions holds, for each name as it is listed, where it stands in names.
	positions []int
}

// layoutOf takes a JSON array of names, which needs neither commas nor an end.
func (s *sharedParts) layoutOf(listed []byte) *layout {
	if known := s.layouts[string(listed)]; known != nil {
		return known
	}
	// With a copy here, the caller's buffer can stay on its stack.
	made := newLayout(bytes.Clone(listed))
	s.layouts[string(listed)] = made
	return made
}

func newLayout(listed []byte) *layout {
	var asListed []string
	for quoted := range jsonscan.ElementSpans(listed) {
		asListed = append(asListed, string(jsonscan.Unquote(quoted.In(listed))))
	}
	made := &layout{names: slices.Compact(slices.Sorted(slices.Values(asListed))), positions: make([]int, len(asListed))}
	for n, name := range asListed {
		made.positions[n], _ = slices.BinarySearch(made.names, name)
	}
	return made
}
