package report

import "slices"

// Action is what the plan does to a finding.
type Action string

// The actions.
const (
	Replace Action = "replace"
	Update  Action = "update"
	// Recreate destroys an instance while it creates the same thing at another address.
	Recreate Action = "recreate"
	Destroy  Action = "destroy"
	// Fail is for a block that Terraform could not plan.
	Fail Action = "fail"
)

// Verdict says whether a change is called for.
type Verdict string

// The verdicts. docs/verdicts.md says what each promises.
const (
	Needless       Verdict = "needless"
	LikelyNeedless Verdict = "likely_needless"
	Cosmetic       Verdict = "cosmetic"
	Unknown        Verdict = "unknown"
	Real           Verdict = "real"
)

// Verdicts are in order of precedence: of several values, the one latest in this list decides.
var Verdicts = []Verdict{Needless, LikelyNeedless, Cosmetic, Unknown, Real}

// IsNeedless is true when the value is expected to come out as it is.
func (v Verdict) IsNeedless() bool { return v == Needless || v == LikelyNeedless }

// IsAvoidable is true when nothing of substance changes.
func (v Verdict) IsAvoidable() bool { return v.IsNeedless() || v == Cosmetic }

// Harm is how much the loss of a resource can hurt.
type Harm int

// The degrees of harm, least first.
const (
	// Routine is for what is replaced in the normal course of things, such as a null_resource.
	Routine Harm = iota - 1
	Ordinary
	// Outage is for machines and clusters.
	Outage
	LostData
)

// Finding is one resource instance that the report explains.
type Finding struct {
	// Block is the address without keys, and Module the path of the module that declares it.
	Address, Block, Module string
	Type                   string
	// Pattern is the address with [*] for each key.
	Pattern string
	Action  Action
	// IsUnknownUpdate is true in Report.UnknownUpdates.
	IsUnknownUpdate bool
	// CreatedAs is the new address of a Recreate.
	CreatedAs string
	// Reason is why the plan destroys the instance of a Destroy, in Terraform's own code.
	Reason string
	// Attributes are top-level names. ForcedBy names a part of one where that tells more, as metadata.namespace does.
	Attributes, ForcedBy []string
	// IsScript is true when a boot script is among the attributes.
	IsScript bool
	// IsTriggered is true when replace_triggered_by asks for the replacement.
	IsTriggered bool
	Harm        Harm
	// MayLoseData is true for a deleted object of which nothing says whether it holds data.
	MayLoseData bool
	Location    Location

	Verdict Verdict
	// Grounds says why the verdict is what it is. A destroy and a failure have no verdict, and it gives their reason.
	Grounds Statement
	// Follows is the address of the change that this one only comes with, and whose verdict it takes, if there is one.
	Follows string
	// HidesEdit is true when the value changes for another reason than the roots, which only make it unknown.
	HidesEdit bool
	// AfterStages is empty unless the report's stages help.
	AfterStages AfterStages
	// Replanned is empty unless a new plan has tried the finding.
	Replanned Replanned
	// LacksSource is true when the verdict is unknown, and the source that might decide it is missing.
	LacksSource bool
	// IsOnlyDeferred is true when nothing but a deferred read sets the change off.
	IsOnlyDeferred bool

	Chain StepID
	// Findings with the same causes share them.
	*Causes
	Notes []Note
	// Obstacles say what will or may make the apply fail.
	Obstacles   []Statement
	AlsoChanges []Consequence
	Advice      []Advice
	Patch       PatchStatus
	// Accepted is set when the team's accept file covers the finding.
	Accepted *Acceptance
	// Values is empty unless they were asked for.
	Values []ValueChange
}

// DataLoss is the code of the note on a destroyed object that holds data.
const DataLoss = "data_loss"

// EndangersApply is true when the apply will or may fail on the finding, or lose its object.
func (f *Finding) EndangersApply() bool {
	return len(f.Obstacles) > 0 || f.Grounds.Kind == ProviderIsUnknown
}

// HasNote is true when one of the finding's notes has the code.
func (f *Finding) HasNote(code string) bool {
	return slices.ContainsFunc(f.Notes, func(note Note) bool { return note.Code == code })
}

// Note is a warning about a finding. Its code has a page.
type Note struct {
	Code    string    `json:"code"`
	Message Statement `json:"message"`
}

// Consequence is a resource that changes because a finding does.
type Consequence struct {
	Address    string   `json:"address"`
	Attributes []string `json:"attributes"`
}

// Advice is a fix in words. Its code has a page.
type Advice struct {
	Code string    `json:"code"`
	Do   Statement `json:"text"`
	Cost Statement `json:"cost"`
	// Code to write, such as moved blocks, where the advice is exact. It holds names and no values.
	Snippet string `json:"snippet,omitzero"`
}

// PatchStatus says whether `tfexplain fix` can remove a finding.
type PatchStatus struct {
	Available bool
	// Declined says why not, where a patch was looked for.
	Declined *Statement
}

// Acceptance is the entry of the accept file that covers a finding.
type Acceptance struct {
	// Reason is in the team's own words, and Until is a date or "".
	Reason   string   `json:"reason"`
	Until    string   `json:"until,omitzero"`
	Location Location `json:"location,omitzero"`
}

// ValueChange shows one attribute. It has a Diff, or Before and After, or it is Hidden.
// It is the only type of a report that can hold a value.
type ValueChange struct {
	Attribute           string
	Before, After, Diff string
	// Hidden says why the value is not shown.
	Hidden *Statement
}

// The reasons for hiding a value.
const (
	IsSensitive      Kind = "is_sensitive"
	NothingIsMarked  Kind = "nothing_is_marked"
	IsTooLargeToShow Kind = "is_too_large_to_show"
)
