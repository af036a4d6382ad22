package provider

import "slices"

// Generated says which attributes hold something that is made up anew for each object, or for each version of one.
type Generated struct {
	TypeRow
	// Except matches the types of a whole provider for which the row does not hold.
	Except     Pattern  `json:"except"`
	Attributes []string `json:"attributes"`
	// Part matches what is new. It asks for enough characters that chance does not give the same again.
	Part Pattern `json:"part"`
	// IsRepeated is true where other attributes hold the part too, as an ARN holds an id.
	IsRepeated bool `json:"is_repeated"`
	// ByUpdate is true for what an update in place makes, and false for what a replacement does.
	ByUpdate bool `json:"by_update"`
}

var generated = tableByType[Generated]("generated.json")

// GeneratedBy returns the rows of a resource type.
func GeneratedBy(resourceType string) []Generated {
	return slices.DeleteFunc(slices.Clone(generated(resourceType)), func(row Generated) bool {
		return row.Except.Regexp != nil && row.Except.MatchString(resourceType)
	})
}
