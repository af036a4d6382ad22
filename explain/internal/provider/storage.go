package provider

// Storage says how all the resource types of some providers keep their arguments.
type Storage struct {
	Row
	// Providers are the words that the names of their resource types start with.
	Providers []string `json:"providers"`
	// Verbatim is true where no service stands behind a resource, so that each argument is kept as it is given.
	Verbatim bool `json:"verbatim"`
	// ZeroForUnset is true for the older plugin SDK, which stores "", 0, false or an empty collection for an unset argument.
	ZeroForUnset bool `json:"zero_for_unset"`
}

var storages = tableBy("storage.json", func(row Storage) []string { return row.Providers })

// StorageOf returns what is known of a resource type's provider, and false if that is nothing.
func StorageOf(resourceType string) (Storage, bool) { return first(storages(nameOf(resourceType))) }
