package report

// The kinds of statement that give the grounds of a verdict, by comparing a value with the deployed one.
const (
	ComesOutSame                Kind = "comes_out_same"
	ChangesOnlyWith             Kind = "changes_only_with"
	WillDiffer                  Kind = "will_differ"
	TakesNewValue               Kind = "takes_new_value"
	AllComeOutSame              Kind = "all_come_out_same"
	GzipMayDiffer               Kind = "gzip_may_differ"
	AndEdited                   Kind = "and_edited"
	KnownToDiffer               Kind = "known_to_differ"
	KnownPartDiffers            Kind = "known_part_differs"
	HoldsNewText                Kind = "holds_new_text"
	MissesDigest                Kind = "misses_digest"
	DigestDiffers               Kind = "digest_differs"
	OnlyDigestDiffers           Kind = "only_digest_differs"
	ContentDiffers              Kind = "content_differs"
	DiffersOnlyInForm           Kind = "differs_only_in_form"
	NotComparable               Kind = "not_comparable"
	StoredInAnotherForm         Kind = "stored_in_another_form"
	MayBeStoredOtherwise        Kind = "may_be_stored_otherwise"
	MayDifferWhereIgnored       Kind = "may_differ_where_ignored"
	HoldsGzip                   Kind = "holds_gzip"
	SettingNotInJSON            Kind = "setting_not_in_json"
	OnlyApplyGivesValue         Kind = "only_apply_gives_value"
	KnownOnlyInSource           Kind = "known_only_in_source"
	MayDifferWhereIgnoredUnseen Kind = "may_differ_where_ignored_unseen"
	UnsetAnotherWay             Kind = "unset_another_way"
	FormMayMatter               Kind = "form_may_matter"
)

// The kinds of statement that say how two scripts differ. The numbers of lines are in Count and Total.
const (
	InLineEndings Kind = "in_line_endings"
	InWhitespace  Kind = "in_whitespace"
	InEncoding    Kind = "in_encoding"
	LinesAdded    Kind = "lines_added"
	LinesRemoved  Kind = "lines_removed"
	LineDiffers   Kind = "line_differs"
	LinesDiffer   Kind = "lines_differ"
)

// The kinds of step for a value that the plan shows as changed.
const (
	OnlyFormChanges Kind = "only_form_changes"
	CallsPlanTime   Kind = "calls_plan_time"
)
