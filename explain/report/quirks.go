package report

// The kinds of statement that say why a plan shows a change that nobody made.
const (
	StoresARN           Kind = "stores_arn"
	StoresTarget        Kind = "stores_target"
	StoresOtherCase     Kind = "stores_other_case"
	StoresOtherSpelling Kind = "stores_other_spelling"
	StoresOtherOrder    Kind = "stores_other_order"
	StoresElsewhere     Kind = "stores_elsewhere"
	StoresDecoded       Kind = "stores_decoded"
	ServiceFillsIn      Kind = "service_fills_in"
	DoesNotReadBack     Kind = "does_not_read_back"
	NeighbourAlters     Kind = "neighbour_alters"
	ChangesInUse        Kind = "changes_in_use"
	NoRevisionDiffers   Kind = "no_revision_differs"
	HasNewDefault       Kind = "has_new_default"
	IsStopped           Kind = "is_stopped"
	ImportDidNotRead    Kind = "import_did_not_read"
	ImportReadOther     Kind = "import_read_other"
	FileIsMissing       Kind = "file_is_missing"
	HoldsAbsolutePath   Kind = "holds_absolute_path"
	ReadsUntracked      Kind = "reads_untracked"
	ReadLostFile        Kind = "read_lost_file"
	ArchivesFileModes   Kind = "archives_file_modes"
	NowEndsInCRLF       Kind = "now_ends_in_crlf"
	UndoesNeighbour     Kind = "undoes_neighbour"
	WindowIsTooWide     Kind = "window_is_too_wide"
	HasRunOut           Kind = "has_run_out"
	IsAlwaysRunOut      Kind = "is_always_run_out"
	// Probably marks one of the above as inferred.
	Probably Kind = "probably"
)

// The kinds of statement that add to one of those whether applying will end the change.
const (
	ComesBack          Kind = "comes_back"
	MayComeBack        Kind = "may_come_back"
	ComesBackElsewhere Kind = "comes_back_elsewhere"
	EndsByReplacing    Kind = "ends_by_replacing"
	MayBreakIt         Kind = "may_break_it"
	EndsUntilNextTime  Kind = "ends_until_next_time"
)
