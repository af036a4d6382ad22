package provider

// IsAdopted is true where the service answers a second create with the object that it has.
func (n Naming) IsAdopted() bool { return false }
