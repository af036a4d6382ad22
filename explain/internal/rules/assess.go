package rules

import (
	"cmp"
	"strings"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/report"
)

// noteRules each return the notes of one code that a finding deserves.
var noteRules = []func(*forecast.Forecast, *Finding) []report.Note{noteDataLoss, noteHiddenReplacement, noteMissedIgnore, noteRestart}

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
		for _, notesOn := range noteRules {
			finding.Notes = append(finding.Notes, notesOn(ahead, finding)...)
		}
		findings = append(findings, finding)
	}
	return findings
}

// noted makes a note of a statement whose kind is CODE.SECTION.
func noted(message report.Statement) []report.Note {
	code, _, _ := strings.Cut(string(message.Kind), ".")
	return []report.Note{{Code: code, Message: message}}
}
