package report

// The kinds of statement that say why there is no patch. A remedy's own are on its page.
const (
	InOtherVersion  Kind = "in_other_version"
	ThroughInput    Kind = "through_input"
	NoKnownEdit     Kind = "no_known_edit"
	StillChanges    Kind = "still_changes"
	NextPlanDecides Kind = "next_plan_decides"
	OnlyByLoosening Kind = "only_by_loosening"

	// What may not be edited.
	NoSourceToPatch     Kind = "no_source_to_patch"
	IsDownloaded        Kind = "is_downloaded"
	NotOnDisk           Kind = "not_on_disk"
	FileNotAsPlanned    Kind = "file_not_as_planned"
	JSONOrOverride      Kind = "json_or_override"
	NotUnderstood       Kind = "not_understood"
	CannotEdit          Kind = "cannot_edit"
	BehindLink          Kind = "behind_link"
	IsACopy             Kind = "is_a_copy"
	CommentInTheWay     Kind = "comment_in_the_way"
	HasOtherCaller      Kind = "has_other_caller"
	MayHaveOtherCallers Kind = "may_have_other_callers"
	NamedInTest         Kind = "named_in_test"

	// What the evidence does not show.
	OrderCannotBeChecked  Kind = "order_cannot_be_checked"
	CallerCannotBeChecked Kind = "caller_cannot_be_checked"
	DeployedScriptUnknown Kind = "deployed_script_unknown"
	ScriptNotAsPlanned    Kind = "script_not_as_planned"
	TooManyFaults         Kind = "too_many_faults"

	// What an edit would break.
	EditsOverlap       Kind = "edits_overlap"
	PatchDoesNotLoad   Kind = "patch_does_not_load"
	MakesACycle        Kind = "makes_a_cycle"
	WouldNotWait       Kind = "would_not_wait"
	InputsDoNotOrder   Kind = "inputs_do_not_order"
	MayReadTooEarly    Kind = "may_read_too_early"
	WouldMissChange    Kind = "would_miss_change"
	KeepsItsWait       Kind = "keeps_its_wait"
	WouldHideChange    Kind = "would_hide_change"
	WouldWaitAnew      Kind = "would_wait_anew"
	WouldShowSecret    Kind = "would_show_secret"
	WouldBeSensitive   Kind = "would_be_sensitive"
	WouldBeStale       Kind = "would_be_stale"
	WouldBecomeUnknown Kind = "would_become_unknown"
	WouldReadFileEarly Kind = "would_read_file_early"
	WouldChangeValue   Kind = "would_change_value"
)
