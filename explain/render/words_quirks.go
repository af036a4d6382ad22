package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.StoresARN:           "{attribute} gives a name or id, and the provider stores the ARN of the same thing",
		report.StoresTarget:        "{attribute} gives an alias, and the provider stores what the alias stands for",
		report.StoresOtherCase:     "{attribute} is the deployed value in other letter case",
		report.StoresOtherSpelling: "{attribute} is the deployed value, written in another form than the provider stores",
		report.StoresOtherOrder:    "{attribute} has the deployed members, which the provider returns in another order",
		report.StoresElsewhere:     "{attribute} holds what the provider reads back into {names}",
		report.StoresDecoded:       "{attribute} is the deployed script in base64, which this version of the provider stores decoded",
		report.ServiceFillsIn:      "the service fills in {attribute} in its own way, and the configuration does not say the same",
		report.DoesNotReadBack:     "the provider does not read {attribute} back, and so takes it for missing",
		report.NeighbourAlters:     "{names} {names?alters:alter} {attribute}, and this resource would undo that",
		report.ChangesInUse:        "{attribute} changes in ordinary use, and the plan would put the first value back",
		report.NoRevisionDiffers:   "{attribute} is the same throughout the Git history, so the provider holds it in another form or never got it from here",
		report.HasNewDefault:       "{attribute} is not set here, and the provider has a default that the state lacks, as after an upgrade or an import",
		report.IsStopped:           "the machine is stopped, and {attribute} reads as false until it runs again",
		report.ImportDidNotRead:    "the resource is imported, and an import does not read {attribute} as it was given",
		report.ImportReadOther:     "the resource is imported, and the import gives {attribute} another value than the configuration does",
		report.FileIsMissing:       "the file of {subject} is missing or altered on this machine, as in a fresh checkout, so it is made again",
		report.HoldsAbsolutePath:   "{attribute} holds an absolute path, and the last apply was made in another folder",
		report.ReadsUntracked:      "{attribute} is made from {names}, which Git does not track",
		report.ReadLostFile:        "{attribute} is made from the files in {names}, which are unchanged in Git, so the last apply saw one that is not here",
		report.ArchivesFileModes:   "{attribute} is made from {names}, whose files are unchanged in Git and whose bytes include this checkout's file modes",
		report.NowEndsInCRLF:       "{attribute} is the deployed text with CRLF line endings, as after a checkout on Windows",
		report.HasRunOut:           "{subject} has run out, as it is meant to",
		report.IsAlwaysRunOut:      "{subject} counts from a fixed {names} whose first period is over, so it has always run out",
		report.Probably:            "it seems that {because}",

		report.ComesBack:          "{because}. Applying will not end this: the change comes back",
		report.MayComeBack:        "{because}. Applying may not end this",
		report.ComesBackElsewhere: "{because}. Applying ends this only here: it comes back in another checkout",
		report.EndsByReplacing:    "{because}. Applying ends this, but only by giving up what is deployed",
		report.MayBreakIt:         "{because}. Nothing is known to convert them back, so applying may break it",
		report.EndsUntilNextTime:  "{because}. Applying ends this until it next runs out",
		report.UndoesNeighbour:    "{attribute} leaves out what {names} {names?adds:add}, so this update deletes that, and the next plan makes it again",
		report.WindowIsTooWide:    "the {names} of {subject} covers its whole life, so every plan renews it",
	})
}
