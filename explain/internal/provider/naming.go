package provider

// Naming says which argument of some resource types is a name that no two objects can have at once.
type Naming struct {
	TypeRow
	// Attribute leads to the name, with "/" between steps. A nested block needs no index.
	Attribute string `json:"attribute"`
	// Within lead to the arguments that give the place in which the name is unique, such as a region.
	Within []string `json:"within"`
	// Combination is true for an object with no name, such as a route, that is unique only by all of these arguments.
	Combination bool `json:"combination"`
	// Second is empty where it is not known.
	Second Second `json:"second"`
}

// Second says what comes of creating an object while another has its name.
type Second string

// The outcomes.
const (
	// Refused fails the apply.
	Refused Second = "refused"
	// Returned hands back or overwrites the old object, so that destroying either resource deletes it.
	// Some services refuse all the same if the other arguments differ.
	Returned Second = "returned"
)

var namings = tableByType[Naming]("naming.json")

// NamingOf is false for a type that is not known to have a unique name.
func NamingOf(resourceType string) (Naming, bool) { return first(namings(resourceType)) }
