package render

import (
	"io"

	"tfexplain/explain/report"
)

type jsonLint struct {
	FormatVersion string           `json:"format_version"`
	Hazards       []jsonHazard     `json:"hazards"`
	Modules       []jsonRootModule `json:"root_modules"`
}

type jsonRootModule struct {
	Dir         string             `json:"dir"`
	Error       string             `json:"error,omitzero"`
	Assumptions []report.Statement `json:"assumptions"`
	Warnings    []report.Statement `json:"warnings"`
}

type jsonHazard struct {
	Dir        string           `json:"dir"`
	Address    string           `json:"address"`
	Attributes []string         `json:"attributes"`
	Effect     report.Action    `json:"effect"`
	Message    report.Statement `json:"message"`
	Reads      []report.Read    `json:"deferred_reads"`
	WaitsFor   []jsonAddress    `json:"waits_for"`
	Functions  []string         `json:"impure_functions"`
	Follows    string           `json:"follows,omitzero"`
	Inferred   bool             `json:"inferred,omitzero"`
	Switch     string           `json:"turned_on_by,omitzero"`
	jsonRemarks
	Chain []jsonHazardStep `json:"chain"`
	Fixes []report.Advice  `json:"fixes"`
	Patch jsonPatch        `json:"patch"`
}

type jsonAddress struct {
	Address string `json:"address"`
}

type jsonHazardStep struct {
	Text     string          `json:"text"`
	Location report.Location `json:"location,omitzero"`
}

// LintJSON writes the hazards for programs.
func LintJSON(out io.Writer, sections []LintSection) error {
	doc := &jsonLint{FormatVersion: FormatVersion}
	for _, section := range sections {
		module := jsonRootModule{Dir: section.Dir, Assumptions: section.Assumptions, Warnings: section.Warnings}
		if section.Err != nil {
			module.Error = section.Err.Error()
		}
		doc.Modules = append(doc.Modules, module)
		for _, hazard := range section.Hazards {
			doc.Hazards = append(doc.Hazards, jsonHazardOf(section.Dir, hazard))
		}
	}
	return writeJSON(out, doc)
}

func jsonHazardOf(dir string, hazard *report.Hazard) jsonHazard {
	converted := jsonHazard{
		Dir: dir, Address: hazard.Address, Attributes: hazard.Attributes, Effect: hazard.Action, Message: hazard.Message, Reads: hazard.Reads,
		Functions: hazard.Functions, Follows: hazard.Follows, Inferred: hazard.IsGuessed || hazard.Switch != "", Switch: hazard.Switch,
		jsonRemarks: remarksOf(hazard.Finding), Fixes: hazard.Advice, Patch: patchOf(hazard.Patch),
	}
	converted.Location = hazard.Steps[0].Location
	for _, address := range hazard.WaitsFor {
		converted.WaitsFor = append(converted.WaitsFor, jsonAddress{address})
	}
	for _, step := range hazard.Steps {
		converted.Chain = append(converted.Chain, jsonHazardStep{raw.say(step), step.Location})
	}
	return converted
}
