package provider

// Protection is a setting under which the provider or the service refuses to delete an object.
type Protection struct {
	TypeRow
	Attribute string `json:"attribute"`
	// When is the value that protects, as text.
	When string `json:"when"`
}

// Protections returns the settings that a resource type has.
var Protections = tableByType[Protection]("protection.json")
