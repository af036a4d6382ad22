// Package trace builds the causal graph: why each change is planned, down to its roots.
package trace

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/quirk"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/history"
)

// Step is one statement in a chain. Chains that meet share their steps.
type Step struct {
	// Says has no kind in a step that only gathers others.
	Says   report.Statement
	Range  hcl.Range
	Causes []Link
	Roots  []report.Root
	// Instance is the one whose change the step's roots are, and Path the part of it. Path is nil for the whole change.
	Instance *planmodel.Instance
	Path     planmodel.Path
	// Quirk is set where the step's root is a change that nobody made.
	Quirk *quirk.Match
	// Edits are the changed lines behind the step's roots.
	Edits []report.Edit
	// Hints say what would name them for certain.
	Hints []report.Statement
	// Read is set on the step that says a data source is deferred, with the grounds that the rule gives.
	Read    *planmodel.Instance
	Reasons []deferral.Reason
	// Unknown is set on the step that says a count or a provider block is unknown. It is where that value comes from.
	Unknown *eval.Origin
	// Source and SourcePath are set on the step that says a value uses an attribute of a resource that changes.
	Source     *planmodel.Instance
	SourcePath planmodel.Path
	// Waits is true for a step that names a read's dependency. No value flows through it.
	Waits bool
	// Changes is set on the step that says a resource is replaced, or that its script changes.
	Changes *planmodel.Instance

	// concealed are the edits behind a value that is unknown until apply. They are among Edits.
	concealed []report.Edit
	// mayBeDropped is true where the step is about such a value as another resource uses it, which may drop any part of it.
	mayBeDropped bool
	// deployed is the revision that an edit at or below the step shows to be deployed, or nil.
	deployed *history.Commit
}

// Link leads to a step's cause.
type Link struct {
	*Step
	// Inferred is true when the evidence suggests the link and does not establish it.
	Inferred bool
}

func (s *Step) link(cause *Step, inferred bool) {
	if cause != nil && cause != s {
		s.Causes, s.deployed = append(s.Causes, Link{cause, inferred}), cmp.Or(s.deployed, cause.deployed)
	}
}

func (s *Step) root(instance *planmodel.Instance, kind report.RootKind, inferred bool) *Step {
	s.Instance = instance
	s.Roots = append(s.Roots, report.Root{Address: instance.Address(), Block: instance.Block(), Kind: kind, Inferred: inferred})
	return s
}

func (s *Step) isBare() bool { return len(s.Causes) == 0 && len(s.Roots) == 0 }

func saying(kind report.Kind) *Step { return &Step{Says: report.Statement{Kind: kind}} }

func about(kind report.Kind, instance *planmodel.Instance) report.Statement {
	return report.Statement{Kind: kind, Subject: instance.Address()}
}
