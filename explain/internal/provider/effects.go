package provider

import "slices"

// Effect says what creating, updating or destroying a resource can alter. A type without a row may alter anything.
type Effect struct {
	TypeRow
	// Touches are the sorts of thing that it can make, change or remove, in the words of lookups.json.
	Touches []string `json:"touches"`
	// Deploys is true for a stack, a release or a program. It may alter anything, even when only its tags change.
	Deploys bool `json:"deploys"`
	// Writes is the argument that names a local file that it writes.
	Writes string `json:"writes"`
}

var effects = tableByType[Effect]("effects.json")

// EffectOf returns false for a type of which nothing is known.
func EffectOf(resourceType string) (Effect, bool) { return first(effects(resourceType)) }

// IsSeenBy is true when the resource touches something on which a lookup is known to depend.
func (e Effect) IsSeenBy(lookup Lookup) bool {
	return slices.ContainsFunc(e.Touches, func(sort string) bool { return slices.Contains(lookup.Sees, sort) })
}

// MayAlter is false only when no change to a resource of one type can alter what a data source of another returns.
func MayAlter(dataType, resourceType string) bool {
	lookup := LookupOf(dataType)
	if IsPure(dataType) {
		return false
	}
	effect, isKnown := EffectOf(resourceType)
	switch {
	case lookup.Kind == Ambient:
		return effect.IsSeenBy(lookup)
	case !isKnown || effect.Deploys || dataType == resourceType:
		return true
	case len(lookup.Sees) == 0:
		return len(effect.Touches) > 0
	}
	return effect.IsSeenBy(lookup)
}

// remote is the trait of a type that acts only through a service.
const remote Trait = "remote"

// MayWriteAnyFile is true for a resource type of which it is not known whether it writes local files, or which.
func MayWriteAnyFile(resourceType string) bool {
	_, isListed := EffectOf(resourceType)
	return !isListed && !remote.Fits(resourceType, "id")
}
