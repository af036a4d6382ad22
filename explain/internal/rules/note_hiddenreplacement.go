package rules

import (
	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

const hiddenReplacement report.Kind = "hidden_replacement.message"

// noteHiddenReplacement warns of an unknown script that plans an update, although a change to it replaces the machine.
func noteHiddenReplacement(_ *forecast.Forecast, finding *Finding) []report.Note {
	if finding.Action != report.Update {
		return nil
	}
	planned := finding.Instance.Planned()
	for _, path := range finding.Paths {
		script, _ := bootscript.At(finding.Instance.Resource.Type, path)
		if script.ReplaceFlag != "" && planned.Unknown(script.Name()) && planmodel.TextOf(planned.Get(script.ReplaceFlag)) == "true" {
			return noted(report.Statement{Kind: hiddenReplacement, Attribute: script.ReplaceFlag})
		}
	}
	return nil
}
