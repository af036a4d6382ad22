package rules

import (
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// recreate makes a finding of an instance that is destroyed while the same thing is created at another address.
var recreate = kind{
	mayApply: moves.IsDestroyed,
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		move := s.Moves.Renamed(instance)
		if move == nil {
			return nil
		}
		found := s.traced(Findings, judge.Change{Instance: instance, Action: report.Recreate, Chain: s.Change(move.To)})
		found.CreatedAs = move.To
		return []*Traced{found}
	},
}
