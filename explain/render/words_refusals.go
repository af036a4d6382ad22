package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.JustNames: "{names}",

		report.NoKnownEdit:     "tfexplain knows no edit of the source that would keep the value known",
		report.StillChanges:    "the edit would not end it<: {because}>",
		report.NextPlanDecides: "no edit is sure to end it. With the patch, {names} {names?is:are} read while planning, so the next plan will tell",
		report.OnlyByLoosening: "no edit keeps the whole order. {other} writes one that gives some up",

		report.NoSourceToPatch:     "the planned source is not at hand. Run tfexplain in the root module's folder, or give --source DIR",
		report.IsDownloaded:        "the module< {subject}> is downloaded, and an edit there would be lost at the next `terraform init`",
		report.NotOnDisk:           "the planned source< of {subject}> is not on disk",
		report.FileNotAsPlanned:    "{subject} is not byte for byte what was planned; plan again",
		report.JSONOrOverride:      "{subject} is in JSON syntax or has an override, and tfexplain edits neither",
		report.NotUnderstood:       "the source< of {subject}> has a construct that tfexplain does not know",
		report.CannotEdit:          "{subject} cannot be edited: {detail}",
		report.BehindLink:          "{subject} is reached through a symbolic link, so other configurations may share it",
		report.IsACopy:             "{subject} is a downloaded copy, and an edit there would be lost",
		report.CommentInTheWay:     "the depends_on at {location} has a comment in the way",
		report.HasOtherCaller:      "{subject} calls the same module, and the edit may be wrong with its inputs",
		report.MayHaveOtherCallers: "{subject} may have other callers, and outside a Git repository tfexplain cannot look for them",
		report.NamedInTest:         "the test file {other} names or mocks {subject}, which the edit would remove",

		report.OrderCannotBeChecked:  "the source of {subject} is missing, so the order in it cannot be checked",
		report.CallerCannotBeChecked: "{subject} has the same source, and the patch cannot be checked for it",
		report.DeployedScriptUnknown: "the deployed script is not in the evidence",
		report.ScriptNotAsPlanned:    "the script's source is not what was planned; plan again",
		report.DifferenceNotFound:    "the difference is not in a file or string that tfexplain may edit",
		report.TooManyFaults:         "too many of the edits tried with it failed their check. `tfexplain fix` searches longer than a report does",

		report.EditsOverlap:       "another edit of {subject} is in the way",
		report.PatchDoesNotLoad:   "the patched source does not load: {detail}",
		report.MakesACycle:        "the patched source would have a cycle",
		report.WouldNotWait:       "{subject} would no longer wait for {other}",
		report.InputsDoNotOrder:   "the inputs of {subject} do not make all of it wait for {other}",
		report.MayReadTooEarly:    "{subject} reads a file that {other} may write, and would be read too early",
		report.WouldMissChange:    "{subject} uses the {attribute} of {other}, which a plan can show with its old value, so an earlier read would miss its next change",
		report.WouldBeStale:       "{subject} would be planned on a value that this plan's apply may still change",
		report.WouldBecomeUnknown: "the {attribute} of {subject} would become unknown",
		report.WouldReadFileEarly: "{subject} may be what keeps a file, an ephemeral value or an action from being used too early",
		report.WouldChangeValue:   "it would change the {attribute} of {subject}",
		report.KeepsItsWait:       "{subject} asks the outside world, so it keeps its wait for {other}",
		report.WouldHideChange:    "an earlier read could hide a real change: {because}",
		report.WouldShowSecret:    "{subject} takes a value that may be sensitive, and a plan would then print its result",
		report.WouldBeSensitive:   "the value from {subject} may be sensitive, and the edit would spread that mark",
		report.InOtherVersion:     "{subject} at {location} is downloaded, so this needs another version of it. The change to ask its authors for: {because}",
		report.ThroughInput:       "Through the input {attribute} of {subject} at {location}: {because}",
	})
}
