package rules

import (
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
)

const dataLoss report.Kind = "data_loss.message"

// noteDataLoss marks a destroyed object that holds data.
func noteDataLoss(_ *forecast.Forecast, finding *Finding) []report.Note {
	if finding.Harm != report.LostData {
		return nil
	}
	message := report.Statement{Kind: dataLoss}
	if len(finding.Obstacles) > 0 {
		message.Because = &finding.Obstacles[0]
	}
	return noted(message)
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
