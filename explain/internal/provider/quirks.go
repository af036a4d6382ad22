package provider

import "github.com/go-json-experiment/json/jsontext"

// Quirk is a known way in which a plan shows a change that nobody made. A row applies when all of its conditions hold.
//
// A pattern is a regular expression. It is matched against a string, number or boolean, against each element
// of a list of those, against "" for null or an empty collection, and against the JSON of anything else.
// "{name}" in it stands for the deployed value of another attribute. Where Deployed and Planned both
// have groups, these must capture the same texts.
type Quirk struct {
	TypeRow
	// Paths lead to the attribute, with "/" between steps. One that ends in "*" stands for all that start like it.
	// A row without paths is about a resource that the refresh no longer finds.
	Paths  []string `json:"paths"`
	Reason Reason   `json:"reason"`
	// Instead is the argument or data source that the advice names.
	Instead  string   `json:"instead"`
	Strength Strength `json:"strength"`

	// Deployed and Planned are patterns for the two values.
	Deployed string `json:"deployed"`
	Planned  string `json:"planned"`
	// With and WithPlanned give patterns for the deployed and the planned value of other attributes.
	With        map[string]string `json:"with"`
	WithPlanned map[string]string `json:"with_planned"`
	Relation    Relation          `json:"relation"`
	// Other is the attribute that the relation EqualsOther looks at.
	Other string `json:"other"`
	// Defaults are the members, at any depth, that a service adds to a Padded document.
	Defaults map[string]jsontext.Value `json:"defaults"`
	// Settings are the arguments that say when a resource runs out. An edit of one is the cause instead.
	Settings []string `json:"settings"`
	// Neighbour is another resource that must be in the plan.
	Neighbour *Neighbour `json:"neighbour"`
	// Alias is a resource or data source that, if it is in the plan, says what the planned value stands for.
	Alias *Alias `json:"alias"`

	// Example shows the row at work, and is its test.
	Example jsontext.Value `json:"example"`
}

// Strength says how far a row's conditions rule an edit out.
type Strength string

// The strengths.
const (
	// Proved is for conditions which show that the two values stand for the same thing.
	Proved Strength = "proved"
	// Likely is for a value that would not stick even if it had just been edited. The cause is inferred
	// unless the refresh shows that nobody did, and is dropped if the history shows that somebody did.
	Likely Strength = "likely"
	// Possible is for conditions that an edit meets as well. The row applies only where an edit is ruled out.
	Possible Strength = "possible"
)

// Relation is a condition on the two values together.
type Relation string

// The relations.
const (
	// StoredSo is true when the deployed value is the stored form of the planned one.
	StoredSo       Relation = "stored_so"
	SameButForCase Relation = "same_but_for_case"
	Reordered      Relation = "reordered"
	// Fewer is true when each planned element is deployed, and some more are.
	Fewer   Relation = "fewer"
	Smaller Relation = "smaller"
	// EqualsOther is true when the planned value is the deployed value of another attribute.
	EqualsOther Relation = "equals_other"
	// SpansOther is true when the first of Settings is planned to be no less than Other.
	SpansOther Relation = "spans_other"
	// Padded is true for two JSON documents that differ only in empty members and defaults.
	Padded Relation = "padded"
)

// Neighbour is a resource that alters the one that a row is about.
type Neighbour struct {
	Types []string `json:"types"`
	// One of its Attributes has the deployed value of one of Names, or the last part of that.
	// Under the relation Fewer, each element that is left over must be named so.
	Attributes []string `json:"attributes"`
	Names      []string `json:"names"`
	// Adds is for a neighbour that names the resource, and adds one element to it. It maps members of
	// that element to the neighbour's attributes that hold the same.
	Adds map[string]string `json:"adds"`
	// Shares are further attributes that the neighbour has as the resource does.
	Shares []string `json:"shares"`
}

// Alias is a resource that gives another name to something.
type Alias struct {
	Types []string `json:"types"`
	// Names are the attributes by which it can be given, and Target the one that holds what it stands for.
	Names  []string `json:"names"`
	Target string   `json:"target"`
}

// Reason says why the plan shows the change. Each has a wording and an advice.
type Reason string

// The reasons that a row may give.
const (
	NameForARN      Reason = "name_for_arn"
	AliasResolved   Reason = "alias_resolved"
	LetterCase      Reason = "letter_case"
	OtherSpelling   Reason = "other_spelling"
	OtherOrder      Reason = "other_order"
	WrongArgument   Reason = "wrong_argument"
	StoredDecoded   Reason = "stored_decoded"
	FilledIn        Reason = "filled_in"
	NotReadBack     Reason = "not_read_back"
	AlteredNearby   Reason = "altered_nearby"
	UndoesNeighbour Reason = "undoes_neighbour"
	WindowTooWide   Reason = "window_too_wide"
	ServiceChanges  Reason = "service_changes"
	Stopped         Reason = "stopped"
	NotImported     Reason = "not_imported"
	FileMissing     Reason = "file_missing"
	RunOut          Reason = "run_out"
	AlwaysRunOut    Reason = "always_run_out"
)

// The reasons that hold for any provider, and need no row.
const (
	ImportDiffers Reason = "import_differs"
	NewDefault    Reason = "new_default"
	NeverEdited   Reason = "never_edited"
	AbsolutePath  Reason = "absolute_path"
	UntrackedFile Reason = "untracked_file"
	// LostFile means that the last apply read a file that is neither in Git nor in this checkout.
	LostFile   Reason = "lost_file"
	FileModes  Reason = "file_modes"
	GainedCRLF Reason = "gained_crlf"
)

// Quirks returns every row.
var Quirks = table[Quirk]("quirks.json")

// QuirksOf returns the rows for a resource type, those that name it first.
var QuirksOf = indexed(Quirks, Quirk.types)
