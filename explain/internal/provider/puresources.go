package provider

import "github.com/go-json-experiment/json/jsontext"

// PureSource is a data source that only computes: its result follows from its arguments.
type PureSource struct {
	TypeRow
	// Renderer is empty where only the provider can compute the result.
	Renderer Renderer `json:"renderer"`
	Defaults Defaults `json:"defaults"`
	// Writes is the argument that names a file which it writes when it is read.
	Writes string `json:"writes"`
	// Impure are the arguments that make it read the disk, and the results that vary by themselves.
	Impure []string `json:"impure"`
}

// Defaults are what unset arguments become, by their paths with "/" between steps.
type Defaults map[string]jsontext.Value

// Renderer names the code that computes a pure source's result as its provider does.
type Renderer string

// The renderers.
const (
	RendersTemplate  Renderer = "template"
	RendersCloudInit Renderer = "cloud_init"
	RendersIAMPolicy Renderer = "iam_policy"
)

var pureSources = tableByType[PureSource]("puresources.json")

// PureSourceOf returns false for a data source that is not known to be pure.
func PureSourceOf(dataType string) (PureSource, bool) { return first(pureSources(dataType)) }

// IsPure is true for a data source that only computes, and looks nothing up.
func IsPure(dataType string) bool { return len(pureSources(dataType)) > 0 }

// IsAmbient is true for a lookup, such as the region, that tells about the provider's session or the cloud itself.
func IsAmbient(dataType string) bool { return LookupOf(dataType).Kind == Ambient }
