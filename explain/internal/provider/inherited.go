package provider

import "slices"

// Inherited says that some attributes take their value from the provider block, wherever the resource does not give one.
type Inherited struct {
	Row
	// Providers are the words that the names of their resource types start with.
	Providers  []string `json:"providers"`
	Attributes []string `json:"attributes"`
	// Own is the resource's argument that comes first. In a map, it does so key by key.
	Own string `json:"own"`
	// Setting leads through the provider block's nested blocks to the argument that comes next.
	Setting []string `json:"setting"`
}

var inherited = tableBy("inherited.json", func(row Inherited) []string { return row.Providers })

// InheritedBy is false for an attribute that only its own argument sets.
func InheritedBy(resourceType, attribute string) (Inherited, bool) {
	return firstThat(inherited(nameOf(resourceType)), func(row Inherited) bool { return slices.Contains(row.Attributes, attribute) })
}
