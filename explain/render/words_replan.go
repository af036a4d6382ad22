package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.ReplanMayDecide:  "`--replan` may decide what is unknown: it has Terraform plan a copy",
		report.ReplanFails:      "`--replan` could not plan< {subject}>< ({location})>: {detail}",
		report.GoneFromNewPlan:  "it is gone from a new plan< that reads {names} now><, once it is moved to {other}>",
		report.StaysInNewPlan:   "it stays in a new plan<, in which {names} {names?answers:answer} anew><: {because}>",
		report.AnewInNewPlan:    "{names} {names?answers:answer} anew in a new plan<, but {because}>",
		report.ContradictsModel: "{because}. That overrules what tfexplain predicts without a new plan",
		report.DiffersInCopy:    "a new plan cannot decide it, since {subject} may come out otherwise in a copy of the folder than here",
		report.NotReadEarly:     "a new plan could not read {subject} early, so only the apply decides it",
		report.UpdatedInNewPlan: "a new plan updates it in place, and does not show that the value stays as it is",
		report.PatchAddsChange:  "a plan of the patched source adds a change to {subject}",
		report.PatchDoesNotPlan: "with the patch, {because}",
		report.StaysInPatched:   "a plan of the patched source still has it",
	})
}
