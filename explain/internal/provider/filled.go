package provider

import "github.com/go-json-experiment/json/jsontext"

// Filled is a value that the service gives an argument which is left unset, and that the provider then leaves alone.
// It is needed only for an argument that forces a replacement.
type Filled struct {
	TypeRow
	Attribute string         `json:"attribute"`
	Value     jsontext.Value `json:"value"`
}

// Fillings returns the rows of a resource type.
var Fillings = tableByType[Filled]("filled.json")
