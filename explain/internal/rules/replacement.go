package rules

import (
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// replacement makes a finding of each replaced instance, whatever forces it.
var replacement = kind{
	mayApply: (*planmodel.Instance).Replaced,
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		return []*Traced{s.traced(Findings, judge.Change{Instance: instance, Action: report.Replace, Paths: s.Forcing(instance), Chain: s.Change(instance)})}
	},
}
