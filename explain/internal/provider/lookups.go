package provider

// Lookup is a data source that asks the outside world.
type Lookup struct {
	TypeRow
	Kind LookupKind `json:"kind"`
	// Sees are the sorts of thing on which the answer depends, in the words of effects.json. Without any, that is not known.
	Sees []string `json:"sees"`
	// Fixed are the results that no change to another resource can alter, as long as the lookup finds the same thing.
	Fixed []string `json:"fixed"`
	// Volatile are the results that change by themselves.
	Volatile []string `json:"volatile"`
	// Newest are the arguments that ask for the latest of several.
	Newest []string `json:"newest"`
	// PinnedBy makes the lookup stable when one of these arguments matches its pattern.
	PinnedBy map[string]Pattern `json:"pinned_by"`
	// SplitInto names the results into which the provider splits an argument at its colons, as it does "name:version".
	SplitInto map[string][]string `json:"split_into"`
	Defaults  Defaults            `json:"defaults"`
	// ListResults is set for a lookup that lists all that match. Any other attribute of it is an argument.
	// The other lookups find one thing, and fail if several match.
	ListResults []string `json:"list_results"`
	// ConfirmedBy is an attribute that has the same value in the managed resource as long as all results hold.
	ConfirmedBy string `json:"confirmed_by"`
	// SameAs names the managed resource's attribute for a result, where the names differ. "" means that it has none.
	SameAs map[string]string `json:"same_as"`
	// Answers names, for a result, the provider setting that it repeats.
	Answers map[string]string `json:"answers"`
	// Steadies names, for an argument, a volatile result ("type.result") of which this lookup keeps only the stable part.
	Steadies map[string]string `json:"steadies"`
}

// LookupKind says on what grounds a lookup can be taken to answer as before.
type LookupKind string

// The kinds.
const (
	// ReadBack is predicted only where a resource that is managed here confirms the answer. A type without a row is one.
	ReadBack LookupKind = ""
	// Ambient tells about the provider's session or the cloud itself, which only the resources that it Sees can affect.
	Ambient LookupKind = "ambient"
	// Stable seldom answers differently, whoever manages what it looks at.
	Stable LookupKind = "stable"
	// Unpredictable is a program, a URL, or the newest of something.
	Unpredictable LookupKind = "unpredictable"
)

var lookups = tableByType[Lookup]("lookups.json")

// LookupOf returns what is known of a data source that is not pure.
func LookupOf(dataType string) Lookup {
	if rows := lookups(dataType); len(rows) > 0 {
		return rows[0]
	}
	return Lookup{Newest: []string{"most_recent"}}
}
