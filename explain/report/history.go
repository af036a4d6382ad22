package report

// The hints that say why an edit is not named for certain, and what would name it.
const (
	NoRepository         Kind = "no_repository"
	NoGit                Kind = "no_git"
	RepositoryNotOwned   Kind = "repository_not_owned"
	RepositoryUnreadable Kind = "repository_unreadable"
	HistoryIsCut         Kind = "history_is_cut"
	HistoryIsLong        Kind = "history_is_long"
	CloneIsPartial       Kind = "clone_is_partial"
	FileIsFiltered       Kind = "file_is_filtered"
	TooManyEdits         Kind = "too_many_edits"
	MayBeBuilt           Kind = "may_be_built"
	MergeTheBranch       Kind = "merge_the_branch"
	SetFromOutside       Kind = "set_from_outside"
	SourceIsUntracked    Kind = "source_is_untracked"
	BaseIsNotDeployed    Kind = "base_is_not_deployed"
)

// The steps that only the history shows.
const (
	// TakesToVersion has the old version as its Attribute, and the new one as Other.
	TakesToVersion Kind = "takes_to_version"
	IsFromBranch   Kind = "is_from_branch"
)

// The warnings of source that was passed over. Each rests on a statement of the place.
const (
	FolderUnused    Kind = "folder_unused"
	FolderDiffers   Kind = "folder_differs"
	ModuleUnused    Kind = "module_unused"
	ModuleDiffers   Kind = "module_differs"
	ModuleMalformed Kind = "module_malformed"
	NamedPlace      Kind = "named_place"
	CurrentFolder   Kind = "current_folder"
)
