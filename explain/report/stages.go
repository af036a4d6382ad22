package report

// TargetedApply is one stage: an apply of only some targets, made before the whole one.
type TargetedApply struct {
	Targets []string
	// Strands are the resources that go on using what the stage replaces or destroys, until a later apply.
	Strands []string
}

// AfterStages is what becomes of a finding when the stages are applied first.
type AfterStages string

// The two ways in which stages help.
const (
	Gone AfterStages = "gone"
	// Decided is for a finding whose reads will have been made, so that it stays only if it is real.
	Decided AfterStages = "decided"
)

// The kinds of statement that say why stages do not help.
const (
	IsInEveryPlan       Kind = "is_in_every_plan"
	IsReplacedOnRequest Kind = "is_replaced_on_request"
	WouldDestroyFirst   Kind = "would_destroy_first"
	NeedsMovedBlock     Kind = "needs_moved_block"
	MoveIsInTheWay      Kind = "move_is_in_the_way"
	StagesNeedSource    Kind = "stages_need_source"
	PlanIsTargeted      Kind = "plan_is_targeted"
)
