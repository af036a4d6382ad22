// Package moves finds objects whose address has changed without a moved block: renamed or re-keyed
// instances, which the plan destroys and creates again, and the members of a list that moved along it.
package moves

import (
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Move says that the object deployed at one address is what the configuration asks for at another.
type Move struct {
	From, To *planmodel.Instance
	// Doubt says why a moved block may not keep the object. It is nil when that is proved.
	Doubt *report.Statement
	// MayVary is true when no name shows the two to be one, and other inputs might make them two.
	MayVary bool
	// IsNameless is true when neither the object nor anything in its module has a unique name.
	IsNameless bool
	// Assumed holds the lookups on whose unchanged answers the match relies.
	Assumed *eval.Lookups
}

// Moves holds the renames and the shifts of one plan.
type Moves struct {
	*Renames
	plan *planmodel.Plan
	// future evaluates the configuration as it will be at apply.
	future *eval.Evaluator

	shifts memo.Map[string, *Shift]
	// serving remembers which wide moved blocks serve. below holds the changes at or below each address.
	serving memo.Map[string, bool]
	below   map[string][]*planmodel.Instance
}

// New adds the shifts to a plan's renames. A block is searched for one when it is first asked about.
func New(ahead *forecast.Forecast, renames *Renames) *Moves {
	return &Moves{Renames: renames, plan: ahead.Plan, future: ahead.Future}
}

// IsDestroyed is true when the plan deletes an instance's object and makes no new one at its address.
func IsDestroyed(instance *planmodel.Instance) bool {
	return instance.Resource.IsManaged() && instance.Change != nil && instance.Change.Actions.Delete()
}
