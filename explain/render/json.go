package render

import (
	"bytes"
	"io"
	"strings"

	"tfexplain/explain/report"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
	summaries map[*report.Causes]jsonSummary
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

func locationOf(where report.Location) *jsonLocation {
	if where.File == "" {
		return nil
	}
	return &jsonLocation{where.File, where.Line}
}

func newJSONReport() *jsonReport {
	return &jsonReport{FormatVersion: FormatVersion, summaries: map[*report.Causes]jsonSummary{}}
}

// JSON writes the report for programs. Audits is nil unless they were asked for.
func JSON(out io.Writer, sections []Section, audits []report.ReadAudit) error {
	doc := newJSONReport()
	doc.Reads = audits
	for _, section := range sections {
		if len(sections) == 1 {
			section.Name = ""
		}
		doc.addPlan(section)
		for _, finding := range section.all() {
			doc.add(section.Name, finding)
		}
	}
	return writeJSON(out, doc)
}

// WhyJSON writes the answers, and the findings among them.
func WhyJSON(out io.Writer, explained *report.Report, answers []report.Answer) error {
	doc := newJSONReport()
	doc.addPlan(Section{Report: explained})
	for _, answer := range answers {
		doc.Answers = append(doc.Answers, jsonAnswer{answer.Address, doc.summary(answer.Causes), int(answer.Chain), jsonValues(answer.Values)})
		if answer.Finding != nil {
			doc.add("", answer.Finding)
		}
	}
	return writeJSON(out, doc)
}

func (r *jsonReport) addPlan(section Section) {
	plan := jsonPlan{Name: section.Name}
	if section.Err != nil {
		plan.Error = section.Err.Error()
	} else {
		plan.Version, plan.Evidence = section.Version, section.Level
		for _, warning := range section.Warnings {
			plan.Warnings = append(plan.Warnings, raw.sentence(warning))
		}
		plan.History, plan.Hints = section.HasHistory, hints(section.Report, raw)
		r.addSteps(section.Steps)
		plan.Errored, plan.Incomplete = section.Errored, section.Incomplete
		for _, stage := range section.Stages {
			r.Stages = append(r.Stages, jsonStage{section.Name, stage.Targets, Shell{}.commands(section.Report, stage.Targets), stage.Strands})
		}
		if section.WhyNoStages != nil {
			plan.WhyNoStages = raw.sentence(*section.WhyNoStages)
		}
	}
	r.Plans = append(r.Plans, plan)
}

func (r *jsonReport) add(plan string, f *report.Finding) {
	chain := r.firstStep + int(f.Chain)
	switch f.Action {
	case report.Destroy:
		r.Destroys = append(r.Destroys, jsonDestroy{plan, f.Address, f.Reason, raw.sentence(f.Grounds), remarksOf(f)})
	case report.Fail:
		r.Failures = append(r.Failures, jsonFailure{
			Plan: plan, Address: f.Address, Attribute: f.Grounds.Attribute, Evidence: raw.sentence(f.Grounds), jsonSummary: r.summary(f.Causes),
			Location: locationOf(f.Location), Chain: chain, Fixes: fixesOf(f.Advice), AfterStages: f.AfterStages,
		})
	default:
		list := &r.Findings
		if f.IsUnknownUpdate {
			list = &r.UnknownUpdates
		}
		*list = append(*list, jsonFinding{
			Plan: plan, Address: f.Address, Action: f.Action, CreatedAs: f.CreatedAs, Attributes: f.Attributes, Verdict: f.Verdict,
			Evidence: raw.sentence(f.Grounds), jsonSummary: r.summary(f.Causes), jsonRemarks: remarksOf(f), Chain: chain,
			AlsoChanges: f.AlsoChanges, Fixes: fixesOf(f.Advice), Patch: patchOf(f.Patch), Values: jsonValues(f.Values), AfterStages: f.AfterStages,
			Replanned: f.Replanned,
		})
	}
}

func remarksOf(f *report.Finding) jsonRemarks {
	remarks := jsonRemarks{Notes: notesOf(f), Location: locationOf(f.Location)}
	for _, obstacle := range f.Obstacles {
		remarks.Obstacles = append(remarks.Obstacles, raw.sentence(obstacle))
	}
	if accepted := f.Accepted; accepted != nil {
		remarks.Accepted = &jsonAcceptance{accepted.Reason, accepted.Until, locationOf(accepted.Location)}
	}
	return remarks
}

func notesOf(finding *report.Finding) (notes []jsonNote) {
	for _, note := range finding.Notes {
		notes = append(notes, jsonNote{note.Code, raw.sentence(note.Message)})
	}
	return notes
}

func fixesOf(advice []report.Advice) (fixes []jsonAdvice) {
	for _, one := range advice {
		fix := jsonAdvice{Code: one.Code, Text: raw.sentence(one.Do), Snippet: one.Snippet}
		if one.Cost.Kind != "" {
			fix.Cost = raw.sentence(one.Cost)
		}
		fixes = append(fixes, fix)
	}
	return fixes
}

func patchOf(status report.PatchStatus) jsonPatch {
	patch := jsonPatch{Available: status.Available}
	if status.Declined != nil {
		patch.Declined = strings.TrimSuffix(raw.sentence(*status.Declined), ".")
	}
	return patch
}

func (r *jsonReport) summary(summary *report.Causes) jsonSummary {
	converted, ok := r.summaries[summary]
	if !ok {
		for _, read := range summary.Reads {
			converted.Reads = append(converted.Reads, jsonCause{Address: read.Address, Count: read.Count, Inferred: read.Inferred, Location: locationOf(read.Location)})
		}
		for _, root := range summary.Roots {
			converted.Roots = append(converted.Roots, jsonCause{Address: root.Address, Count: root.Count, Kind: root.Kind, Inferred: root.Inferred})
		}
		for _, edit := range summary.Edits {
			converted.Edits = append(converted.Edits, jsonEdit{jsonLocation(edit.Location), edit.Commit, edit.Stage, edit.Inferred})
		}
		r.summaries[summary] = converted
	}
	return converted
}

func (r *jsonReport) addSteps(steps []report.Step) {
	r.firstStep = len(r.Steps)
	for _, step := range steps {
		converted := jsonStep{Text: "it has each of these causes", Location: locationOf(step.Location)}
		if step.Kind != "" {
			converted.Text = raw.say(step.Statement)
		}
		for _, cause := range step.Causes {
			converted.Causes = append(converted.Causes, jsonLink{r.firstStep + int(cause.Step), cause.Inferred})
		}
		r.Steps = append(r.Steps, converted)
	}
}

// writeJSON escapes more than JSON requires, since the document may be printed to a terminal or a CI log.
func writeJSON[T any](out io.Writer, document *T) error {
	text, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if bytes.Contains(text, []byte("##")) || bytes.ContainsFunc(text, func(r rune) bool { return r > '~' && isUnsafe(r) }) {
		text = []byte(logCommands.Replace(PlainLines(string(text))))
	}
	_, err = out.Write(append(text, '\n'))
	return err
}
