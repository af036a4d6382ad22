package report

// Probably marks the reason for a change that nobody made as inferred. The name of a reason is the kind of its statement.
const Probably Kind = "probably"

// The kinds of statement that add to such a reason whether applying will end the change.
const (
	ComesBack          Kind = "comes_back"
	MayComeBack        Kind = "may_come_back"
	ComesBackElsewhere Kind = "comes_back_elsewhere"
	EndsByReplacing    Kind = "ends_by_replacing"
	MayBreakIt         Kind = "may_break_it"
	EndsUntilNextTime  Kind = "ends_until_next_time"
)
