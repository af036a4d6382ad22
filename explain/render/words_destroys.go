package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.IsRenamedTo:          "{subject} is destroyed, and the same thing is created as {other}",
		report.IsRenamedFrom:        "{other} is now called {subject}, and no moved block says so",
		report.ShiftsFrom:           "{attribute} changes to that of {other}, because the members of a list have moved along",
		report.ShiftsTo:             "{attribute} changes, and its old value goes to {other}, because the members of a list have moved along",
		report.IsSameAtNewAddress:   "its new address has the same arguments, so a moved block would keep it<, provided that {names} {names?answers:answer} as before>",
		report.MayDifferAfterMove:   "a moved block would keep it, unless {other} needs another {attribute}. The evidence does not decide that",
		report.MayHaveOtherProvider: "{other} has the same arguments, but may use another configuration of the provider, and so be in another place",
		report.IsDestroyed:          "{subject} is destroyed: {because}",
		report.BlockIsGone:          "its block is no longer in the configuration",
		report.ModuleIsGone:         "its module, or that instance of it, is no longer in the configuration",
		report.RepetitionChanged:    "its block has gained or lost count or for_each",
		report.IndexIsGone:          "count no longer reaches its index",
		report.KeyIsGone:            "for_each no longer has its key",
		report.MoveTargetIsGone:     "a moved block sends it to an address that is not in the configuration",
		report.IsDisabled:           "its enabled argument is false",
		report.IsLeftOver:           "it is the old object that an interrupted replacement left behind",
		report.NoReasonGiven:        "the plan gives no reason, as with -destroy",
		report.IsStillWanted:        "{because}. The same thing is still wanted, as {other}",
		report.MayBeRenamed:         "{because}. It looks like {names}, which the plan creates, but nothing shows that they are one object. If they are, a moved block keeps it",
		report.CannotBePlanned:      "{subject} cannot be planned, because its {attribute} is unknown until apply",
		report.MayNotBePlannable:    "{subject} was not planned, perhaps because its {attribute} is unknown until apply",
		report.IsProtected:          "the apply will fail to delete it while {attribute} is on in the deployed object",
		report.NameIsTaken:          "the apply will fail: {because}, while the old one still has its name<. By then {names} {names?is:are} gone>",
		report.NameMayBeTaken:       "the apply may fail, since the new object<, {other},> can be created while this one has its name",
		report.IsTaintedWhereItIs:   "it is tainted, so it would be replaced even with a moved block to {other}",
		report.MoveNeedsSource:      "it looks like {other}, and only the source can show that a moved block would keep it",
		report.NameIsAdopted:        "the apply will succeed and leave none: {because}, so the service answers the create with the old one, which is then deleted",
		report.NameMayBeAdopted:     "the apply may leave none: the service answers the create< of {other}> with this one, which is then deleted",
		report.CreatesFirst:         "create_before_destroy< at {location}> makes the new one first",
		report.InheritsCreateFirst:  "create_before_destroy spreads to it from {subject}< at {location}>, and makes the new one first",
		report.ProviderIsUnknown:    "{subject} is set up with an unknown {attribute}, so it cannot see what is deployed",
		report.IsNotFound:           "{subject} is created again, because its provider did not find it",
	})
}
