// Package report is what tfexplain has found out about a plan, as plain data. It holds names, places and
// shapes. It holds no value from the plan, except in Finding.Values when those were asked for.
// A type with JSON tags goes into the JSON report as it is, so none of its names may change.
package report

import "slices"

// Level is how much evidence a report rests on.
type Level string

// The levels of evidence, weakest first.
const (
	PlanJSON  Level = "json"
	Source    Level = "source"
	SavedPlan Level = "plan_file"
	History   Level = "history"
)

// Report explains one plan.
type Report struct {
	// Level is one of the first three levels. HasHistory says whether the fourth was read as well.
	Level      Level
	HasHistory bool
	// Version is that of the Terraform or OpenTofu that made the plan.
	Version string
	// Program is what applies it: terraform, tofu or terragrunt.
	Program string
	// Errored and Incomplete plans may lack changes.
	Errored, Incomplete bool
	Warnings            []Statement
	// Hints say what further evidence would sharpen the report.
	Hints []Statement

	// Findings are the replacements, boot script updates and renames, in order of address.
	Findings []*Finding
	// UnknownUpdates are the other updates of which an argument is unknown through a deferred read.
	UnknownUpdates []*Finding
	// Destroys are the destroyed instances that are not findings.
	Destroys []*Finding
	// Failures are the blocks whose count or for_each a deferred read makes unknown, in an errored plan.
	Failures []*Finding

	// Stages are the applies to make before the whole one. WhyNoStages says why they do not help some finding, and may be nil.
	Stages      []TargetedApply
	WhyNoStages *Statement
	// Steps is the graph of causes that all chains share. A StepID is an index into it.
	Steps []Step
	Places
	// Audits is empty unless they were asked for.
	Audits []ReadAudit
}

// Everything returns the findings, the unknown updates, the destroys and the failures.
func (r *Report) Everything() []*Finding {
	return slices.Concat(r.Findings, r.UnknownUpdates, r.Destroys, r.Failures)
}

// Answer is the whole chain for one resource, data source, attribute or output.
type Answer struct {
	Address string
	Chain   StepID
	*Causes
	// Finding is set when the subject is one.
	Finding *Finding
	Values  []ValueChange
}

// ReadAudit sets the deferral rule beside what Terraform did, for one data source instance.
type ReadAudit struct {
	Address    string `json:"address"`
	Deferred   bool   `json:"deferred"`
	RuleDefers bool   `json:"rule_defers"`
}
