package render

import "tfexplain/explain/report"

// The members of the JSON report. Programs rely on their names, so none is ever renamed or removed.
// A statement is written as its sentence.

type jsonPlan struct {
	// Name is left out for a lone plan, so that a file and a pipe give the same report.
	Name        string             `json:"name,omitzero"`
	Error       string             `json:"error,omitzero"`
	Version     string             `json:"terraform_version,omitzero"`
	Evidence    report.Level       `json:"evidence,omitzero"`
	Errored     bool               `json:"errored"`
	Incomplete  bool               `json:"incomplete"`
	Warnings    []report.Statement `json:"warnings"`
	History     bool               `json:"history"`
	Hints       []string           `json:"hints"`
	WhyNoStages *report.Statement  `json:"why_no_stages,omitzero"`
}

type jsonStage struct {
	Plan    string   `json:"plan,omitzero"`
	Targets []string `json:"targets"`
	Command string   `json:"command"`
	Strands []string `json:"strands"`
}

type jsonFinding struct {
	Plan       string           `json:"plan,omitzero"`
	Address    string           `json:"address"`
	Action     report.Action    `json:"action"`
	CreatedAs  string           `json:"created_as,omitzero"`
	Attributes []string         `json:"attributes"`
	Verdict    report.Verdict   `json:"verdict"`
	Evidence   report.Statement `json:"evidence"`
	*report.Causes
	jsonRemarks
	Chain       int                  `json:"chain"`
	AlsoChanges []report.Consequence `json:"also_changes"`
	Fixes       []report.Advice      `json:"fixes"`
	Patch       jsonPatch            `json:"patch"`
	AfterStages report.AfterStages   `json:"after_stages,omitzero"`
	Replanned   report.Replanned     `json:"replanned,omitzero"`
	Values      []jsonValue          `json:"values,omitzero"`
}

// jsonRemarks is what a finding and a destroy share.
type jsonRemarks struct {
	Notes     []report.Note      `json:"notes"`
	Obstacles []report.Statement `json:"obstacles"`
	Location  report.Location    `json:"location,omitzero"`
	Accepted  *report.Acceptance `json:"accepted,omitzero"`
}

type jsonDestroy struct {
	Plan     string           `json:"plan,omitzero"`
	Address  string           `json:"address"`
	Reason   string           `json:"reason"`
	Evidence report.Statement `json:"evidence"`
	jsonRemarks
}

type jsonFailure struct {
	Plan        string             `json:"plan,omitzero"`
	Address     string             `json:"address"`
	Attribute   string             `json:"attribute"`
	Evidence    report.Statement   `json:"evidence"`
	AfterStages report.AfterStages `json:"after_stages,omitzero"`
	*report.Causes
	Location report.Location `json:"location,omitzero"`
	Chain    int             `json:"chain"`
	Fixes    []report.Advice `json:"fixes"`
}

type jsonAnswer struct {
	Address string `json:"address"`
	*report.Causes
	Chain  int         `json:"chain"`
	Values []jsonValue `json:"values,omitzero"`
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

type jsonStep struct {
	Text     string          `json:"text"`
	Location report.Location `json:"location,omitzero"`
	Causes   []report.Link   `json:"causes"`
}
