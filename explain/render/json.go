package render

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfexplain/explain/report"
)

// FormatVersion is the version of the JSON report. docs/formats.md describes it.
const FormatVersion = "1.0"

type jsonReport struct {
	FormatVersion  string             `json:"format_version"`
	Findings       []jsonFinding      `json:"findings"`
	UnknownUpdates []jsonFinding      `json:"unknown_updates"`
	Destroys       []jsonDestroy      `json:"destroys"`
	Failures       []jsonFailure      `json:"failures"`
	Stages         []jsonStage        `json:"stages"`
	Answers        []jsonAnswer       `json:"answers,omitzero"`
	Plans          []jsonPlan         `json:"plans"`
	Steps          []jsonStep         `json:"steps"`
	Reads          []report.ReadAudit `json:"reads,omitzero"`

	// firstStep is where the steps of the plan in hand start in Steps.
	firstStep int
}

func jsonValues(changes []report.ValueChange) (values []jsonValue) {
	for _, change := range changes {
		value := jsonValue{Attribute: change.Attribute, Before: change.Before, After: change.After, Diff: change.Diff}
		if change.Hidden != nil {
			value.Hidden = raw.say(*change.Hidden)
		}
		values = append(values, value)
	}
	return values
}

// JSON writes the report for programs.
func JSON(out io.Writer, sections []Section) error {
	doc := &jsonReport{FormatVersion: FormatVersion}
	for _, section := range sections {
		if len(sections) == 1 {
			section.Name = ""
		}
		if section.Err != nil {
			doc.Plans = append(doc.Plans, jsonPlan{Name: section.Name, Error: section.Err.Error()})
			continue
		}
		doc.addPlan(section)
		for _, finding := range section.Everything() {
			doc.add(section.Name, finding)
		}
	}
	return writeJSON(out, doc)
}

// WhyJSON writes the answers, and the findings among them.
func WhyJSON(out io.Writer, explained *report.Report, answers []report.Answer) error {
	doc := &jsonReport{FormatVersion: FormatVersion}
	doc.addPlan(Section{Report: explained})
	for _, answer := range answers {
		doc.Answers = append(doc.Answers, jsonAnswer{answer.Address, answer.Causes, int(answer.Chain), jsonValues(answer.Values)})
		if answer.Finding != nil {
			doc.add("", answer.Finding)
		}
	}
	return writeJSON(out, doc)
}

func (r *jsonReport) addPlan(section Section) {
	r.Plans = append(r.Plans, jsonPlan{
		Name: section.Name, Version: section.Version, Evidence: section.Level, Errored: section.Errored, Incomplete: section.Incomplete,
		Warnings: section.Warnings, History: section.HasHistory, Hints: hints(section.Report, raw), WhyNoStages: section.WhyNoStages,
	})
	for _, stage := range section.Stages {
		r.Stages = append(r.Stages, jsonStage{section.Name, stage.Targets, Shell{}.commands(section.Report, stage.Targets), stage.Strands})
	}
	r.Reads = append(r.Reads, section.Audits...)
	r.addSteps(section.Steps)
}

func (r *jsonReport) add(plan string, f *report.Finding) {
	chain := r.firstStep + int(f.Chain)
	switch f.Action {
	case report.Destroy:
		r.Destroys = append(r.Destroys, jsonDestroy{plan, f.Address, f.Reason, f.Grounds, remarksOf(f)})
	case report.Fail:
		r.Failures = append(r.Failures, jsonFailure{
			Plan: plan, Address: f.Address, Attribute: f.Grounds.Attribute, Evidence: f.Grounds, Causes: f.Causes,
			Location: f.Location, Chain: chain, Fixes: f.Advice, AfterStages: f.AfterStages,
		})
	default:
		list := &r.Findings
		if f.IsUnknownUpdate {
			list = &r.UnknownUpdates
		}
		*list = append(*list, jsonFinding{
			Plan: plan, Address: f.Address, Action: f.Action, CreatedAs: f.CreatedAs, Attributes: f.Attributes, Verdict: f.Verdict,
			Evidence: f.Grounds, Causes: f.Causes, jsonRemarks: remarksOf(f), Chain: chain,
			AlsoChanges: f.AlsoChanges, Fixes: f.Advice, Patch: patchOf(f.Patch), Values: jsonValues(f.Values), AfterStages: f.AfterStages,
			Replanned: f.Replanned,
		})
	}
}

func remarksOf(f *report.Finding) jsonRemarks {
	return jsonRemarks{f.Notes, f.Obstacles, f.Location, f.Accepted}
}

func patchOf(status report.PatchStatus) jsonPatch {
	patch := jsonPatch{Available: status.Available}
	if status.Declined != nil {
		patch.Declined = strings.TrimSuffix(raw.sentence(*status.Declined), ".")
	}
	return patch
}

func (r *jsonReport) addSteps(steps []report.Step) {
	r.firstStep = len(r.Steps)
	for _, step := range steps {
		converted := jsonStep{Text: "it has each of these causes", Location: step.Location}
		if step.Kind != "" {
			converted.Text = raw.say(step.Statement)
		}
		for _, cause := range step.Causes {
			converted.Causes = append(converted.Causes, report.Link{Step: report.StepID(r.firstStep) + cause.Step, Inferred: cause.Inferred})
		}
		r.Steps = append(r.Steps, converted)
	}
}

var asSentence = json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, statement *report.Statement) error {
	return encoder.WriteToken(jsontext.String(raw.sentence(*statement)))
}))

// writeJSON escapes more than JSON requires, since the document may be printed to a terminal or a CI log.
func writeJSON[T any](out io.Writer, document *T) error {
	text, err := json.Marshal(document, asSentence, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if bytes.Contains(text, []byte("##")) || bytes.ContainsFunc(text, func(r rune) bool { return r > '~' && isUnsafe(r) }) {
		text = []byte(logCommands.Replace(PlainLines(string(text))))
	}
	_, err = out.Write(append(text, '\n'))
	return err
}
