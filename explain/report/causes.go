package report

// Causes is what lies on the paths from a finding to where they end.
type Causes struct {
	// Reads are the deferred reads, nearest first.
	Reads []Read `json:"deferred_reads"`
	Roots []Root `json:"root_causes"`
	// Edits are the changed lines behind the roots.
	Edits []Edit `json:"edits"`
}

// MaxListedInstances is how many instances of one block a list of causes names. Past it, one entry stands for all.
const MaxListedInstances = 12

// Read is a data source that is not read until apply.
type Read struct {
	// Address is the block's, without keys, when the entry stands for Count instances.
	Address  string   `json:"address"`
	Block    string   `json:"-"`
	Count    int      `json:"count,omitzero"`
	Inferred bool     `json:"inferred,omitzero"`
	Location Location `json:"location,omitzero"`
}

// RootKind is what sort of thing started a change. Each has a page.
type RootKind string

// The kinds of root cause.
const (
	PlannedChange  RootKind = "planned_change"
	Drift          RootKind = "drift"
	Upgrade        RootKind = "upgrade"
	ReadChanged    RootKind = "read_changed"
	ImpureFunction RootKind = "impure_function"
	Mismatch       RootKind = "mismatch"
	Imported       RootKind = "imported"
	AddressChanged RootKind = "address_changed"
	Environment    RootKind = "environment"
	Expired        RootKind = "expired"
	AlwaysDeferred RootKind = "always_deferred"
	LineEndings    RootKind = "line_endings"
	Whitespace     RootKind = "whitespace"
	Encoding       RootKind = "encoding"
	Tainted        RootKind = "tainted"
	Requested      RootKind = "requested"
	Untraced       RootKind = "untraced"
)

// Root is where a chain ends.
type Root struct {
	// Address is the block's, without keys, when the entry stands for Count instances.
	Address string   `json:"address"`
	Block   string   `json:"-"`
	Count   int      `json:"count,omitzero"`
	Kind    RootKind `json:"kind"`
	// Inferred is true when the evidence suggests the root and does not establish it.
	Inferred bool `json:"inferred,omitzero"`
	// Step is where the root stands in the graph. It is set in Causes only.
	Step StepID `json:"-"`
}

// Stage is how far an edit has come.
type Stage string

// The stages. An edit that is only inferred has none.
const (
	Uncommitted Stage = "uncommitted"
	InRequest   Stage = "request"
	// Merged is for an edit that was merged earlier and never applied.
	Merged Stage = "merged"
	// Committed is for a committed edit where there is no request to compare with.
	Committed Stage = "committed"
)

// Edit is a changed line that causes a change in the plan.
type Edit struct {
	Location
	// IsAtRoot is false for a line that reaches the finding on the way from a root, such as a new depends_on.
	IsAtRoot bool `json:"-"`
	// Commit is empty unless the edit is committed.
	Commit string `json:"commit,omitzero"`
	Stage  Stage  `json:"stage,omitzero"`
	// Inferred is true for a line that the value comes from, and that is not shown to have changed.
	Inferred bool `json:"inferred,omitzero"`
}

// StepID is an index into Report.Steps.
type StepID int

// Step is one statement in a chain of causes. Chains that meet share their steps.
// One without a kind says nothing itself, and only gathers its causes.
type Step struct {
	Statement
	Causes []Link
	// Roots are the chains that end here, and Edits the changed lines behind them.
	Roots []Root
	Edits []Edit
	// Changes is the attribute that changes at a root, if it is one.
	Changes string
}

// Link leads to a step's cause.
type Link struct {
	Step StepID `json:"step"`
	// Inferred is true when the evidence suggests the link and does not establish it.
	Inferred bool `json:"inferred,omitzero"`
}
