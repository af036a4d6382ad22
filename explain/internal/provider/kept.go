package provider

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Kept lists computed attributes that an update in place leaves as they are. A plan may show any other
// with its old value, although the apply changes it.
type Kept struct {
	TypeRow
	// Paths lead to the attributes, with "/" between steps.
	Paths []string `json:"paths"`
	// Unless are arguments that can be updated in place, and do change those attributes.
	Unless []string `json:"unless"`
	// SwapsWhen are the settings under which any update may put another object in the place of this one.
	SwapsWhen Conditions `json:"swaps_when"`
	// PlansHonestly is true where the plan shows every attribute that may change as unknown.
	PlansHonestly bool `json:"plans_honestly"`
}

var kept = tableByType[Kept]("kept.json")

// Keeps is true when a type is known to keep an attribute through an update of the arguments for which changes is true.
func Keeps(resourceType, path string, changes func(argument string) bool) bool {
	return slices.ContainsFunc(kept(resourceType), func(row Kept) bool {
		return slices.Contains(row.Paths, path) && !slices.ContainsFunc(row.Unless, changes)
	})
}

// SwapsOnUpdate is true for a resource whose planned settings let any update change what Keeps says that it keeps.
func SwapsOnUpdate(resourceType string, planned func(attribute string) cty.Value) bool {
	return slices.ContainsFunc(kept(resourceType), func(row Kept) bool { return row.SwapsWhen.holdFor(planned) })
}

// PlansHonestly is true for a type of which a known planned value is never stale.
func PlansHonestly(resourceType string) bool {
	return slices.ContainsFunc(kept(resourceType), func(row Kept) bool { return row.PlansHonestly })
}
