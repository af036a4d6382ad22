package provider

import "slices"

// AttributeTrait gives attributes a meaning by their names, for some types or for all.
type AttributeTrait struct {
	Row
	Trait Trait `json:"trait"`
	// Types is empty for every type. "google_*" stands for all of one provider.
	Types []string `json:"types"`
	Names Pattern  `json:"names"`
}

// Trait is what an attribute is for.
type Trait string

// The traits.
const (
	// FollowsTags is a computed attribute that an update of tags alone does change.
	FollowsTags Trait = "follows_tags"
	// SelectsByTags is an argument of a lookup, or the name or text of a filter, that may select by tags.
	SelectsByTags Trait = "selects_by_tags"
	// Filters is an argument of a lookup that holds conditions, as blocks with a name or as one text.
	Filters Trait = "filters"
	// NamesOneTag is the name of a filter on one tag. The pattern's group is the key.
	NamesOneTag Trait = "names_one_tag"
	// Identifies is an attribute by which a lookup's answer and a managed resource are seen to be one thing.
	Identifies Trait = "identifies"
	// IdentifiesEverywhere does so across accounts and regions too.
	IdentifiesEverywhere Trait = "identifies_everywhere"
	// RepeatsInput is a result that is the resource's argument "input", once it is applied.
	RepeatsInput Trait = "repeats_input"
	// OnlyTriggers is an argument whose one purpose is to force a replacement.
	OnlyTriggers Trait = "only_triggers"
	// NamesOwnFile is the argument that names the local file which is all that a resource is.
	NamesOwnFile Trait = "names_own_file"
	// RevealsArguments is a computed attribute from which something of the arguments can be learnt.
	RevealsArguments Trait = "reveals_arguments"
)

var traits = tableBy("traits.json", func(row AttributeTrait) []string { return []string{string(row.Trait)} })

// Fits is true when an attribute of a type has the trait.
func (t Trait) Fits(resourceType, name string) bool { return t.Extract(resourceType, name) != "" }

// Extract returns the part of a name that the trait's pattern picks out, or "" if the name does not have the trait.
func (t Trait) Extract(resourceType, name string) string {
	for _, row := range traits(string(t)) {
		if len(row.Types) > 0 && !slices.Contains(row.Types, resourceType) && !slices.Contains(row.Types, allTypesLike(resourceType)) {
			continue
		}
		if part := row.Names.Extract(name); part != "" {
			return part
		}
	}
	return ""
}
