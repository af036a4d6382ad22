package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.ComesOutSame:                "<{because}, and >{attribute} will come out as it is now<, provided that {names} {names?answers:answer} as before>",
		report.ChangesOnlyWith:             "{attribute} changes only with the needless change of {other}, and would stay as it is without that<, provided that {names} {names?answers:answer} as before>",
		report.AllComeOutSame:              "each value would come out as it is now<, provided that {names} {names?answers:answer} as before>",
		report.WillDiffer:                  "{attribute} will differ from what is deployed<: {because}>",
		report.AndEdited:                   "{because}, and the argument {attribute} of {subject} has changed",
		report.KnownToDiffer:               "{attribute} is known, and differs from what is deployed",
		report.KnownPartDiffers:            "the part of it that is known differs",
		report.HoldsNewText:                "it holds text that the deployed value does not",
		report.MissesDigest:                "it does not match the deployed digest",
		report.DigestDiffers:               "the digest of {attribute} differs from the deployed one",
		report.OnlyDigestDiffers:           "the digest of {attribute} differs from the deployed one; the source would show whether more than line endings differ",
		report.ContentDiffers:              "{attribute} is not what is deployed: {because}",
		report.DiffersOnlyInForm:           "{attribute} differs from what is deployed only in {because}<, as it moves from {other}>",
		report.NotComparable:               "{attribute} differs, and cannot be compared by content: {detail}",
		report.StoredInAnotherForm:         "{attribute} is the same script, and the provider now stores it in another form",
		report.MayBeStoredOtherwise:        "{attribute} will not be exactly what is deployed, but the provider may store it in another form. Only the apply decides it",
		report.MayDifferWhereIgnored:       "{attribute} will differ, but perhaps only in the part that ignore_changes names. Only the apply decides it",
		report.HoldsGzip:                   "{attribute} holds gzip, whose bytes vary with the program that made it, and the plan does not show the deployed content",
		report.SettingNotInJSON:            "the plan's JSON does not show how {attribute} is set",
		report.OnlyApplyGivesValue:         "only the apply gives {attribute} its value",
		report.KnownOnlyInSource:           "the source gives {attribute} a known value and the plan does not, so a file has changed since. Plan again",
		report.MayDifferWhereIgnoredUnseen: "a part of {attribute} differs, and the plan's JSON does not show whether ignore_changes names that part",
		report.UnsetAnotherWay:             "{attribute} goes between null and an empty or zero value, and it is not known whether this provider tells them apart",
		report.FormMayMatter:               "{attribute} differs from what is deployed only in {because}, but in a way that can change what it does",

		report.InLineEndings:   "line endings< and {because}>",
		report.InWhitespace:    "whitespace< and {because}>",
		report.InEncoding:      "encoding< and {because}>",
		report.LinesAdded:      "{count line} {count?is:are} added at line {total}",
		report.LinesRemoved:    "{count line} {count?is:are} removed at line {total}",
		report.LineDiffers:     "line {count} of {total} differs",
		report.LinesDiffer:     "the differences are in lines {count} to {total}",
		report.OnlyFormChanges: "{attribute} differs only in {because}",
		report.CallsPlanTime:   "it calls {other}, which gives another time in each plan",
		report.TakesNewValue:   "{attribute} takes the new {other} of {subject}",
		report.GzipMayDiffer:   "{attribute} holds gzip, whose bytes this version may write differently from the one that made what is deployed",
	})
}
