package offers

import (
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
)

const (
	moveConditionAdvice report.Kind = "move_condition.advice"
	conditionIsForYou   report.Kind = "move_condition.declined"
)

func moveCondition(o *Offerer, w *wait) []*Offer {
	if w.tie != ownCondition {
		return nil
	}
	if why := o.whyNotFreed(w.read); why != nil {
		return unsafe(refusal(why))
	}
	return []*Offer{{do: aboutBlock(moveConditionAdvice, w.read), Declined: patch.RefuseFor(conditionIsForYou, w.read.Name.String())}}
}
