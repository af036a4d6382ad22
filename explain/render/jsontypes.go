package render

import "tfexplain/explain/report"

// The members of the JSON report. Programs rely on their names, so none is ever renamed or removed.

type jsonPlan struct {
	// Name is left out for a lone plan, so that a file and a pipe give the same report.
	Name        string       `json:"name,omitzero"`
	Error       string       `json:"error,omitzero"`
	Version     string       `json:"terraform_version,omitzero"`
	Evidence    report.Level `json:"evidence,omitzero"`
	Errored     bool         `json:"errored"`
	Incomplete  bool         `json:"incomplete"`
	Warnings    []string     `json:"warnings"`
	History     bool         `json:"history"`
	Hints       []string     `json:"hints"`
	WhyNoStages string       `json:"why_no_stages,omitzero"`
}

type jsonStage struct {
	Plan    string   `json:"plan,omitzero"`
	Targets []string `json:"targets"`
	Command string   `json:"command"`
	Strands []string `json:"strands"`
}

type jsonSummary struct {
	Reads []jsonCause `json:"deferred_reads"`
	Roots []jsonCause `json:"root_causes"`
	Edits []jsonEdit  `json:"edits"`
}

type jsonFinding struct {
	Plan       string         `json:"plan,omitzero"`
	Address    string         `json:"address"`
	Action     report.Action  `json:"action"`
	CreatedAs  string         `json:"created_as,omitzero"`
	Attributes []string       `json:"attributes"`
	Verdict    report.Verdict `json:"verdict"`
	Evidence   string         `json:"evidence"`
	jsonSummary
	jsonRemarks
	Chain       int                  `json:"chain"`
	AlsoChanges []report.Consequence `json:"also_changes"`
	Fixes       []jsonAdvice         `json:"fixes"`
	Patch       jsonPatch            `json:"patch"`
	AfterStages report.AfterStages   `json:"after_stages,omitzero"`
	Replanned   report.Replanned     `json:"replanned,omitzero"`
	Values      []jsonValue          `json:"values,omitzero"`
}

// jsonRemarks is what a finding and a destroy share.
type jsonRemarks struct {
	Notes     []jsonNote      `json:"notes"`
	Obstacles []string        `json:"obstacles"`
	Location  *jsonLocation   `json:"location,omitzero"`
	Accepted  *jsonAcceptance `json:"accepted,omitzero"`
}

type jsonDestroy struct {
	Plan     string `json:"plan,omitzero"`
	Address  string `json:"address"`
	Reason   string `json:"reason"`
	Evidence string `json:"evidence"`
	jsonRemarks
}

type jsonFailure struct {
	Plan        string             `json:"plan,omitzero"`
	Address     string             `json:"address"`
	Attribute   string             `json:"attribute"`
	Evidence    string             `json:"evidence"`
	AfterStages report.AfterStages `json:"after_stages,omitzero"`
	jsonSummary
	Location *jsonLocation `json:"location,omitzero"`
	Chain    int           `json:"chain"`
	Fixes    []jsonAdvice  `json:"fixes"`
}

type jsonAcceptance struct {
	Reason   string        `json:"reason"`
	Until    string        `json:"until,omitzero"`
	Location *jsonLocation `json:"location,omitzero"`
}

type jsonEdit struct {
	jsonLocation
	Commit   string       `json:"commit,omitzero"`
	Stage    report.Stage `json:"stage,omitzero"`
	Inferred bool         `json:"inferred,omitzero"`
}

type jsonAnswer struct {
	Address string `json:"address"`
	jsonSummary
	Chain  int         `json:"chain"`
	Values []jsonValue `json:"values,omitzero"`
}

type jsonCause struct {
	Address  string          `json:"address"`
	Count    int             `json:"count,omitzero"`
	Kind     report.RootKind `json:"kind,omitzero"`
	Inferred bool            `json:"inferred,omitzero"`
	Location *jsonLocation   `json:"location,omitzero"`
}

type jsonNote struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type jsonAdvice struct {
	Code    string `json:"code"`
	Text    string `json:"text"`
	Cost    string `json:"cost"`
	Snippet string `json:"snippet,omitzero"`
}

type jsonValue struct {
	Attribute string `json:"attribute"`
	Before    string `json:"before,omitzero"`
	After     string `json:"after,omitzero"`
	Diff      string `json:"diff,omitzero"`
	Hidden    string `json:"hidden,omitzero"`
}

type jsonPatch struct {
	Available bool   `json:"available"`
	Declined  string `json:"declined,omitzero"`
}

type jsonLocation struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonStep struct {
	Text     string        `json:"text"`
	Location *jsonLocation `json:"location,omitzero"`
	Causes   []jsonLink    `json:"causes"`
}

type jsonLink struct {
	Step     int  `json:"step"`
	Inferred bool `json:"inferred,omitzero"`
}
