package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
)

const fixUpstreamAdvice report.Kind = "fix_upstream.advice"

func fixUpstream(o *Offerer, finding *rules.Finding) []*Offer {
	if finding.Follows == "" || !finding.Verdict.IsAvoidable() || o.Source.IsMadeUp {
		return nil
	}
	return []*Offer{{do: o.about(fixUpstreamAdvice, finding.Follows), IsAlone: true}}
}
