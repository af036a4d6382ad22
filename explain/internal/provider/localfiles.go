package provider

// remote is the trait of a type that acts only through a service.
const remote Trait = "remote"

// MayWriteAnyFile is true for a resource type of which it is not known whether it writes local files, or which.
func MayWriteAnyFile(resourceType string) bool {
	_, isListed := EffectOf(resourceType)
	return !isListed && !remote.Fits(resourceType, "id")
}
