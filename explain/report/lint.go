package report

// Lint is what the source of one root module shows, with no plan.
type Lint struct {
	// Report has the finding of each hazard that needs no switch, so that a gate, a mark and a patch treat it like any other.
	Report
	Hazards []*Hazard
	// Assumptions say what was taken for granted.
	Assumptions []Statement
	// Skipped are the warnings of modules and files that are not there. Each names one as its Subject.
	Skipped []Statement
}

// Hazard is a block that would be replaced, or have its boot script updated, or fail the plan, for no reason of its own.
type Hazard struct {
	// Finding stands for all instances of the block, which for Fail may be a data source, a module call or a provider.
	// Its verdict is LikelyNeedless, or Real where an impure function gives a new value each time.
	*Finding
	// Message says what sets it off. Its Because is the effect, and its Other is Switch.
	Message Statement
	// WaitsFor are the resources of which any change sets the hazard off.
	WaitsFor []string
	// Functions are the calls, such as "uuid()", that set the hazard off on every plan.
	Functions []string
	// IsGuessed is true when the source does not show whether the block has any instances.
	IsGuessed bool
	// Switch is the variable that must be turned on first, or "".
	Switch string
	// Steps are a shortest chain from the attribute to a wait or a function.
	Steps []Statement
}

// Awaited is the root of a hazard: a resource that has no change yet.
const Awaited RootKind = "hazard"

// The kinds of statement that only lint makes.
const (
	TookDefaults      Kind = "took_defaults"
	TookVarFile       Kind = "took_var_file"
	VariablesHaveNone Kind = "variables_have_none"
	UnitSourceMissing Kind = "unit_source_missing"
	TypesNotMeasured  Kind = "types_not_measured"
	InstancesSampled  Kind = "instances_sampled"
	SwitchesNotTried  Kind = "switches_not_tried"

	WouldReplace      Kind = "would_replace"
	WouldUpdateScript Kind = "would_update_script"
	WouldFailPlan     Kind = "would_fail_plan"
	WouldLoseProvider Kind = "would_lose_provider"
	OnAnyChange       Kind = "on_any_change"
	OnEveryPlan       Kind = "on_every_plan"
	OnTagChange       Kind = "on_tag_change"
	EchoesAfterApply  Kind = "echoes_after_apply"
	NoSafeEditKnown   Kind = "no_safe_edit_known"
	OnlyWithSwitch    Kind = "only_with_switch"
)
