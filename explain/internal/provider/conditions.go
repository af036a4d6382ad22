package provider

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// Conditions has a pattern for each of some paths, with "/" between steps. Those that lead into nested blocks must
// all match in the same one. A value that is null or unknown is matched as "", and a missing block matches nothing.
type Conditions map[string]Pattern

func (c Conditions) holdFor(values func(attribute string) cty.Value) bool {
	for path := range c {
		name, _, _ := strings.Cut(path, "/")
		if !c.below(name).holdIn(values(name)) {
			return false
		}
	}
	return len(c) > 0
}

func (c Conditions) below(name string) Conditions {
	inner := Conditions{}
	for path, pattern := range c {
		if first, rest, _ := strings.Cut(path, "/"); first == name {
			inner[rest] = pattern
		}
	}
	return inner
}

func (c Conditions) holdIn(value cty.Value) bool {
	if planmodel.IsSequence(value) {
		return slices.ContainsFunc(planmodel.Elements(value), c.holdIn)
	}
	if pattern, isAtEnd := c[""]; isAtEnd {
		return pattern.MatchString(planmodel.TextOf(value))
	}
	return !value.IsNull() && c.holdFor(func(name string) cty.Value { return planmodel.Member(value, name) })
}
