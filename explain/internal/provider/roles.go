package provider

import (
	"slices"
	"strings"
)

// Role says what attributes of some names are for, in whichever resource type has them.
type Role struct {
	Row
	// Role is "tags", "place", "mirror" or "envelope".
	Role string `json:"role"`
	// Names are paths, with "/" between steps.
	Names []string `json:"names"`
}

var roles = tableBy("roles.json", func(r Role) []string { return []string{r.Role} })

func namesWithRole(role string) []string { return roles(role)[0].Names }

// IsTags is true for an attribute that holds tags or labels.
func IsTags(name string) bool { return slices.Contains(namesWithRole("tags"), name) }

// IsMirror is true for an attribute into which the provider copies the tags, along with its default ones.
func IsMirror(name string) bool { return slices.Contains(namesWithRole("mirror"), name) }

// Mirrored returns the attribute that a mirror is a copy of. Any other name stays as it is.
func Mirrored(name string) string {
	for _, tags := range namesWithRole("tags") {
		if IsMirror(name) && !IsMirror(tags) && strings.Contains(name, tags) {
			return tags
		}
	}
	return name
}

// PlaceAttributes are those that say in which region, zone or project an object is.
func PlaceAttributes() []string { return namesWithRole("place") }

// IsEnvelope is true for a block that only groups arguments, so that its name alone tells a reader nothing.
func IsEnvelope(name string) bool { return slices.Contains(namesWithRole("envelope"), name) }

// IsWithinTags is true for a path, with "/" between steps, that leads to tags or into them.
func IsWithinTags(route string) bool {
	return slices.ContainsFunc(namesWithRole("tags"), func(tags string) bool { return strings.HasPrefix(route+"/", tags+"/") })
}
