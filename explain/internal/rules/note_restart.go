package rules

import (
	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/report"
)

const restart report.Kind = "restart.message"

// noteRestart warns of a script update that stops and starts the machine.
func noteRestart(ahead *forecast.Forecast, finding *Finding) []report.Note {
	if finding.Action != report.Update || finding.Verdict.IsNeedless() || len(noteHiddenReplacement(ahead, finding)) > 0 {
		return nil
	}
	for _, path := range finding.Paths {
		if script, _ := bootscript.At(finding.Instance.Resource.Type, path); script.Restarts {
			return noted(report.Statement{Kind: restart})
		}
	}
	return nil
}
