package provider

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

// ForcingRule is an argument that forces a replacement, and that asking a provider does not reveal.
type ForcingRule struct {
	Row
	Types []string `json:"types"`
	// Path leads to the argument, with dots between the steps.
	Path string `json:"path"`
	// When names an argument that must be true. It is empty if the argument always forces.
	When string `json:"when"`
}

// ForcingRules returns the rules for a resource type.
var ForcingRules = tableBy("forcing.json", func(r ForcingRule) []string { return r.Types })

// The files are written by `go run ./fixtures/forcing`, one for each provider. Each starts with what its columns mean.
//
//go:embed data/forcing/*.tsv
var measuredFiles embed.FS

// KnowsForcing is true for a resource type of which it is known which arguments force a replacement.
func KnowsForcing(resourceType string) bool {
	return measuredRow(resourceType) != "" || len(ForcingRules(resourceType)) > 0
}

// OnlyReplaces is true for a resource type of which no argument can change in place.
func OnlyReplaces(resourceType string) bool {
	return strings.HasPrefix(measuredRow(resourceType), "replaces")
}

// ForcesReplacement is true when an unknown value at a path is known to force a replacement, whatever the other
// arguments are. The path has names and no indexes. One that ends at a nested block asks about the number of blocks.
func ForcesReplacement(resourceType string, path ...string) bool {
	_, measured, _ := strings.Cut(measuredRow(resourceType), "\t")
	forcing := strings.Fields(measured)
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
	_, measured, _ := strings.Cut(measuredRow(resourceType), "\t")
	forcing := strings.Fields(measured)
	for _, rule := range ForcingRules(resourceType) {
		forcing = append(forcing, rule.Path)
	}
	return !KnowsForcing(resourceType) || slices.ContainsFunc(forcing, func(listed string) bool {
		return strings.HasPrefix(strings.TrimSuffix(listed, "[]")+".", name+".")
	})
}

var measuredByProvider sync.Map

// measuredRow returns the columns after the type, or "" for a type that is not measured.
func measuredRow(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	rows, ok := measuredByProvider.Load(name)
	if !ok {
		rows, _ = measuredByProvider.LoadOrStore(name, readMeasured(name))
	}
	return rows.(map[string]string)[resourceType]
}

// readMeasured indexes a provider's file by type. It is empty for a provider that has none.
func readMeasured(name string) map[string]string {
	content, _ := measuredFiles.ReadFile("data/forcing/" + name + ".tsv")
	rows := map[string]string{}
	for line := range strings.Lines(string(content)) {
		if resourceType, row, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			rows[resourceType] = row
		}
	}
	return rows
}
