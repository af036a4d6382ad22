package provider

// Alternative is a way to make a change that keeps the object, where an attribute forces a replacement.
type Alternative struct {
	TypeRow
	Attribute string `json:"attribute"`
	// Instead takes the same value, and is changed in place.
	Instead string `json:"instead"`
	// WriteOnly is the attribute's write-only twin, to which a value cannot move without a replacement.
	WriteOnly string `json:"write_only"`
}

// AlternativesFor returns the rows of a resource type.
var AlternativesFor = tableByType[Alternative]("alternatives.json")
