package provider

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// Conditions has a pattern for each of some paths, with "/" between steps. Each must match, in any one of the
// nested blocks. A value that is null or unknown is matched as "", and a block that is not there matches nothing.
type Conditions map[string]Pattern

func (c Conditions) holdFor(values func(attribute string) cty.Value) bool {
	for path, pattern := range c {
		steps := strings.Split(path, "/")
		if !matchesAt(values(steps[0]), steps[1:], pattern) {
			return false
		}
	}
	return len(c) > 0
}

func matchesAt(value cty.Value, steps []string, pattern Pattern) bool {
	switch {
	case planmodel.IsSequence(value):
		return slices.ContainsFunc(planmodel.Elements(value), func(block cty.Value) bool { return matchesAt(block, steps, pattern) })
	case len(steps) == 0:
		return pattern.MatchString(planmodel.TextOf(value))
	}
	return !value.IsNull() && matchesAt(planmodel.Member(value, steps[0]), steps[1:], pattern)
}
