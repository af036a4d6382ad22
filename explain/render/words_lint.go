package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.TookVarFile:       "The variables have the values in {names}",
		report.TookDefaults:      "{names} {names?has its default:have their defaults}",
		report.VariablesHaveNone: "{names} {names?has:have} no value, so a hazard that depends on {names?it:them} may be missed. Give --var-file FILE",
		report.UnitSourceMissing: "The source of the Terragrunt unit in {subject} is not a folder of this checkout, so the unit was skipped",
		report.TypesNotMeasured:  "A deferred read would leave an argument of {names} unknown. It is not known whether that forces a replacement",
		report.InstancesSampled:  "Only the first {count instance} of {names} were followed",
		report.SwitchesNotTried:  "The configuration is too large to try it with {names} turned on",

		report.OnAnyChange:       "Any change to {names?:one of }{names} will {because}<, once {other} is turned on>",
		report.OnTagChange:       "Any change to {names?:one of }{names}, even a tag, will {because}<, once {other} is turned on>",
		report.OnEveryPlan:       "Because of {names}, every plan will {because}<, once {other} is turned on>",
		report.WouldReplace:      "replace {names}",
		report.WouldUpdateScript: "update the boot script of {names}",
		report.WouldFailPlan:     "make the plan fail at {names}",
		report.WouldLoseProvider: "leave a setting of {names} unknown while planning",
		report.EchoesAfterApply:  "any change to {subject} leaves all of its {attribute} unknown, though its input is known",
		report.NoSafeEditKnown:   "the source alone shows no edit that is sure to be safe",
		report.OnlyWithSwitch:    "`lint --fix` patches it only with a --var-file that turns {other} on",
	})
}
