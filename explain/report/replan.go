package report

// Replanned is what a new plan, of a copy that waits for nothing, has made of a finding.
type Replanned string

// The two outcomes. Neither is a verdict, since the copy is planned before the awaited changes, and in another folder.
const (
	IsGone Replanned = "gone"
	Stays  Replanned = "stays"
)

// Tally is how many replacements a plan has, and how many of those a plan of the patched source has left.
type Tally struct{ Replacements, Left int }

// The kinds of statement about a new plan.
const (
	ReplanMayDecide  Kind = "replan_may_decide"
	ReplanFails      Kind = "replan_fails"
	GoneFromNewPlan  Kind = "gone_from_new_plan"
	StaysInNewPlan   Kind = "stays_in_new_plan"
	AnewInNewPlan    Kind = "anew_in_new_plan"
	ContradictsModel Kind = "contradicts_model"
	DiffersInCopy    Kind = "differs_in_copy"
	NotReadEarly     Kind = "not_read_early"
	UpdatedInNewPlan Kind = "updated_in_new_plan"
	PatchAddsChange  Kind = "patch_adds_change"
	PatchDoesNotPlan Kind = "patch_does_not_plan"
	StaysInPatched   Kind = "stays_in_patched"
)
