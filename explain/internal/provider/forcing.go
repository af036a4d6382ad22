package provider

import (
	"slices"
	"strings"
)

// ForcingRule is an argument that forces a replacement, and that asking a provider does not reveal.
type ForcingRule struct {
	TypeRow
	// Path leads to the argument, with dots between the steps.
	Path string `json:"path"`
	// When names an argument that must be true. It is empty if the argument always forces.
	When string `json:"when"`
}

// ForcingRules returns the rules for a resource type.
var ForcingRules = tableByType[ForcingRule]("forcing.json")

// KnowsForcing is true for a resource type of which it is known which arguments force a replacement.
func KnowsForcing(resourceType string) bool {
	return measuredRow("forcing", resourceType) != "" || len(ForcingRules(resourceType)) > 0
}

// OnlyReplaces is true for a resource type of which no argument can change in place.
func OnlyReplaces(resourceType string) bool {
	return strings.HasPrefix(measuredRow("forcing", resourceType), "replaces")
}

// ForcesReplacement is true when an unknown value at a path is known to force a replacement, whatever the other
// arguments are. The path has names and no indexes. One that ends at a nested block asks about the number of blocks.
func ForcesReplacement(resourceType string, path ...string) bool {
	forcing := measuredForcing(resourceType)
	for _, rule := range ForcingRules(resourceType) {
		if rule.When == "" {
			forcing = append(forcing, rule.Path)
		}
	}
	asked := strings.Join(path, ".")
	return slices.ContainsFunc(forcing, func(listed string) bool {
		return listed == asked+"[]" || strings.HasPrefix(asked+".", listed+".")
	})
}

// MayForceReplacement is false only for an attribute of which no part is known to force one, in a type that is measured.
func MayForceReplacement(resourceType, name string) bool {
	forcing := measuredForcing(resourceType)
	for _, rule := range ForcingRules(resourceType) {
		forcing = append(forcing, rule.Path)
	}
	return !KnowsForcing(resourceType) || slices.ContainsFunc(forcing, func(listed string) bool {
		return strings.HasPrefix(strings.TrimSuffix(listed, "[]")+".", name+".")
	})
}

// measuredForcing lists the paths that were measured to force a replacement.
func measuredForcing(resourceType string) []string {
	_, paths, _ := strings.Cut(measuredRow("forcing", resourceType), "\t")
	return strings.Fields(paths)
}
