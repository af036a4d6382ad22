package rules

import (
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Consequences returns, for each replaced instance or changed script, the resources that take a value from it.
func (s *Selector) Consequences() map[*planmodel.Instance][]report.Consequence {
	all := map[*planmodel.Instance][]report.Consequence{}
	for _, instance := range s.Plan.Changes {
		resource := s.Planned.Resource(instance)
		if resource == nil || !instance.Updated() && !instance.Replaced() {
			continue
		}
		for _, name := range planmodel.Differences(instance.Deployed(), instance.Planned()) {
			if !resource.Body.Has(name) {
				continue
			}
			for _, source := range s.Summaries.Sources(s.Attribute(instance, world.PathTo(name))) {
				if source != instance {
					all[source] = withConsequence(all[source], instance.Address(), name)
				}
			}
		}
	}
	return all
}

func withConsequence(list []report.Consequence, address, attribute string) []report.Consequence {
	if len(list) == 0 || list[len(list)-1].Address != address {
		list = append(list, report.Consequence{Address: address})
	}
	last := &list[len(list)-1]
	last.Attributes = append(last.Attributes, attribute)
	return list
}
