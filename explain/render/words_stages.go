package render

import "tfexplain/explain/report"

func init() {
	define(wordings{
		report.IsInEveryPlan:       "{subject} changes in every plan ({other}), so no stage can get it out of the way",
		report.IsReplacedOnRequest: "a stage would bring {subject}, which `-replace` would then replace twice",
		report.WouldDestroyFirst:   "a stage would destroy {subject} before it creates the new one, since create_before_destroy comes from another block",
		report.NeedsMovedBlock:     "a stage would bring {subject}, which needs its moved block first",
		report.MoveIsInTheWay:      "a targeted apply must hold each pending move, and one of those brings a needless change. Record the moves first, with `-refresh-only`",
		report.StagesNeedSource:    "only the source< of {subject}> shows what a target brings, and which triggers it fires",
		report.PlanIsTargeted:      "this plan has targets of its own",
	})
}
