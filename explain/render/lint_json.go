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
	Dir         string   `json:"dir"`
	Error       string   `json:"error,omitzero"`
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"warnings"`
}

type jsonHazard struct {
	Dir        string        `json:"dir"`
	Address    string        `json:"address"`
	Attributes []string      `json:"attributes"`
	Effect     report.Action `json:"effect"`
	Message    string        `json:"message"`
	Reads      []jsonCause   `json:"deferred_reads"`
	WaitsFor   []jsonCause   `json:"waits_for"`
	Functions  []string      `json:"impure_functions"`
	Follows    string        `json:"follows,omitzero"`
	Inferred   bool          `json:"inferred,omitzero"`
	Switch     string        `json:"turned_on_by,omitzero"`
	jsonRemarks
	Chain []jsonHazardStep `json:"chain"`
	Fixes []jsonAdvice     `json:"fixes"`
	Patch jsonPatch        `json:"patch"`
}

type jsonHazardStep struct {
	Text     string        `json:"text"`
	Location *jsonLocation `json:"location,omitzero"`
}

// LintJSON writes the hazards for programs.
func LintJSON(out io.Writer, sections []LintSection) error {
	doc := &jsonLint{FormatVersion: FormatVersion}
	for _, section := range sections {
		module := jsonRootModule{Dir: section.Dir, Assumptions: rawSentences(section.Assumptions), Warnings: rawSentences(section.Warnings)}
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

func rawSentences(statements []report.Statement) (sentences []string) {
	for _, statement := range statements {
		sentences = append(sentences, raw.sentence(statement))
	}
	return sentences
}

func jsonHazardOf(dir string, hazard *report.Hazard) jsonHazard {
	converted := jsonHazard{
		Dir: dir, Address: hazard.Address, Attributes: hazard.Attributes, Effect: hazard.Action, Message: raw.sentence(hazard.Message),
		Functions: hazard.Functions, Follows: hazard.Follows, Inferred: hazard.IsGuessed || hazard.Switch != "", Switch: hazard.Switch,
		jsonRemarks: remarksOf(hazard.Finding), Fixes: fixesOf(hazard.Advice), Patch: patchOf(hazard.Patch),
	}
	converted.Location = locationOf(hazard.Steps[0].Location)
	for _, read := range hazard.Reads {
		converted.Reads = append(converted.Reads, jsonCause{Address: read.Address, Location: locationOf(read.Location)})
	}
	for _, address := range hazard.WaitsFor {
		converted.WaitsFor = append(converted.WaitsFor, jsonCause{Address: address})
	}
	for _, step := range hazard.Steps {
		converted.Chain = append(converted.Chain, jsonHazardStep{raw.say(step), locationOf(step.Location)})
	}
	return converted
}
