package provider

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Retention gives settings under which a resource keeps the data that its type holds, or takes other data with it.
type Retention struct {
	TypeRow
	When Conditions `json:"when"`
	// Keeps is true where the data stays, and false where it is lost. A row that keeps wins.
	Keeps bool `json:"keeps"`
}

var retentions = tableByType[Retention]("retention.json")

// LosesData is true when destroying a resource with these deployed values is known to lose data.
func LosesData(resourceType string, deployed func(attribute string) cty.Value) bool {
	loses := StakeOf(resourceType) == HoldsData
	for _, row := range retentions(resourceType) {
		if row.When.holdFor(deployed) {
			if row.Keeps {
				return false
			}
			loses = true
		}
	}
	return loses
}

// Survey names resource types that were gone through one by one for whether they hold data.
type Survey struct {
	TypeRow
	// Version narrows such a provider to the types in its forcing table, which must be of that version.
	Version string `json:"version"`
}

var surveys = tableByType[Survey]("surveys.json")

// CoversDataLoss is true when a false from LosesData means that nothing is lost, and not that nothing is known.
func CoversDataLoss(resourceType string) bool {
	return StakeOf(resourceType) != MayHoldAnything && slices.ContainsFunc(surveys(resourceType), func(row Survey) bool {
		return row.Version == "" || measuredRow("forcing", resourceType) != ""
	})
}
