package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.NoRepository:         "To see which line was edited, run tfexplain in a Git checkout of the source",
		report.NoGit:                "To see which line was edited, install git",
		report.RepositoryNotOwned:   "To see which line was edited, add the checkout to Git's `safe.directory` setting. Another user owns it, so git will not read it",
		report.RepositoryUnreadable: "The edited line is not known, because the Git repository cannot be read: {detail}",
		report.HistoryIsCut:         "To see which line was edited, fetch more of the history, as with `git fetch --unshallow` or `fetch-depth: 0`. This clone lacks a part of it",
		report.HistoryIsLong:        "None of the last {count commit} that touch the source gives the deployed value, and no more were tried. `--base` names an older one",
		report.CloneIsPartial:       "To see which line was edited, clone without `--filter`, and with any submodules. This clone lacks the content of earlier commits<, as of {subject}>",
		report.FileIsFiltered:       "Git LFS or git-crypt keeps {subject}, so its earlier content cannot be compared",
		report.TooManyEdits:         "There are too many edits to try each combination, so some lines are only inferred. `--base` with the deployed revision may narrow them",
		report.MayBeBuilt:           "{subject} is not in Git. If it is built from {names}, which {names?has:have} just been edited, that is the cause",
		report.MergeTheBranch:       "The deployed value is that of the {names?branch:branches} {names}, which this checkout does not include. If that is to stay, merge it and plan again",
		report.SetFromOutside:       "{names} {names?is:are} set from outside the repository, as with `-var`, or by no file that the plan is shown to have read. One committed `.tfvars` file would let the history show a change there",
		report.SourceIsUntracked:    "{subject} is not in Git, so the history cannot show an edit there",
		report.BaseIsNotDeployed:    "The revision that `--base` names does not give the deployed value. Without `--base`, tfexplain looks for one that does",

		report.TakesToVersion: "{location} takes {subject} from {attribute} to {other}",
		report.IsFromBranch:   "{attribute} is deployed as the {names?branch:branches} {names} {names?has:have} it, and this plan would undo that",

		report.FolderUnused:    "The source in {because} is not used: {detail}. Plan again, or give `--source DIR`",
		report.FolderDiffers:   "The source in {because} is not what was planned: {detail}. The saved plan's copy is used, without template files",
		report.ModuleUnused:    "The source of {because} is not used: {detail}",
		report.ModuleDiffers:   "The source of {because} on disk is not what was planned: {detail}. The saved plan's copy is used, without template files",
		report.ModuleMalformed: "The plan's configuration of {because} is malformed: {detail}",
		report.NamedPlace:      "{subject}",
		report.CurrentFolder:   "the current folder",
	})
}
