package rules

import (
	"cmp"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
)

// HoldsData is a team's own word on a resource type. IsSettled is false if it has none.
type HoldsData func(resourceType string) (holds, isSettled bool)

// Assess gives each traced change its verdict, and says what it puts at stake and what stands in its way.
func Assess(all []*Traced, verdicts *judge.Judge, ahead *forecast.Forecast, holdsData HoldsData) (findings []*Finding) {
	names := &clashes{Forecast: ahead}
	for _, traced := range all {
		finding := &Finding{Traced: traced, Judgement: verdicts.Of(&traced.Change)}
		finding.Grounds = cmp.Or(finding.Grounds, traced.Why)
		finding.Harm, finding.MayLoseData = harmOf(traced, holdsData)
		if traced.deletesItsObject() {
			finding.Obstacles = append(protectionsOf(traced), names.clashOf(traced)...)
		}
		finding.Notes = notesOn(finding, ahead.Planned.Resource(traced.Instance))
		findings = append(findings, finding)
	}
	return findings
}

// harmOf says how much a finding can hurt. IsUnjudged is true where that may be more, since the type is not known.
func harmOf(traced *Traced, holdsData HoldsData) (harm report.Harm, isUnjudged bool) {
	resourceType := traced.Instance.Resource.Type
	if traced.deletesItsObject() {
		holds, isSettled := holdsData(resourceType)
		if holds || !isSettled && provider.LosesData(resourceType, traced.Object.Before.Get) {
			return report.LostData, false
		}
		isUnjudged = !isSettled && !provider.CoversDataLoss(resourceType)
	}
	switch stake := provider.StakeOf(resourceType); {
	case traced.List == Failures:
	case stake == provider.Serves:
		return report.Outage, isUnjudged
	case stake == provider.Disposable:
		return report.Routine, isUnjudged
	}
	return report.Ordinary, isUnjudged
}
