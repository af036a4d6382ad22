// Package verify tries edits on a copy of the source, and says what they break and what they end.
package verify

import (
	"context"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Verifier is the model of Terraform, or Terraform itself.
type Verifier interface {
	// Verify tries some edits together. There is at least one.
	Verify(ctx context.Context, edits []*Edit) *Trial
}

// Edit is a change to the source, and what it is meant to do.
type Edit struct {
	*patch.Change
	// Renames are the objects that its moved blocks keep. Such an edit changes no value and no order.
	Renames []*moves.Move
	// GivesUp is what the edit may stop others waiting for. It is set only for a trade.
	GivesUp []deferral.Edge
}

// Trial is what some edits come to.
type Trial struct {
	Faults []Fault
	// Losses holds the order that each trade gives up.
	Losses map[*Edit][]Loss
	// Outcome says what becomes of a finding. It is set only if there are no faults.
	Outcome func(*rules.Finding) Outcome
	// Plan is Terraform's, of the patched source. It is nil in a trial by the model alone.
	Plan *planmodel.Plan
}

// Fault is something that the edits break, and those that may be to blame. With none, any may be.
type Fault struct {
	Err      error
	Suspects []*Edit
}

// Loss is a block that would stop waiting for another.
type Loss struct{ Waiter, Target *config.Resource }

// Outcome is what a plan of the patched source makes of a finding.
type Outcome struct {
	// IsGone is true if it no longer has the finding. IsDecided is true if it has it only in case it is real.
	IsGone, IsDecided bool
	// Grounds says why it stays. It may be nil.
	Grounds *report.Statement
}

// Helps is true unless the finding stays as it is.
func (o Outcome) Helps() bool { return o.IsGone || o.IsDecided }
