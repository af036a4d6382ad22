package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// Marks are findings as remarks on lines of the repository's files. SARIF, GitLab's Code Quality report and
// GitHub's annotations all show them so. What the team has accepted has no mark.
type Marks struct {
	marks []mark
	// notices tell of what could not be read, and of what may be missing. Only SARIF has a place for them.
	notices []sarifNotification
}

// severity is how much attention a mark calls for.
type severity int

const (
	expected severity = iota
	avoidable
	losesData
)

type mark struct {
	// code has a page.
	code             string
	address, message string
	severity         severity
	verdict          report.Verdict
	action           report.Action
	// location is named from the repository's top.
	location report.Location
	// fingerprint stays the same when lines move.
	fingerprint string
}

// MarkFindings gives a mark to each finding, under the code of its first root cause, and one to each note.
func MarkFindings(sections []Section) Marks {
	var m Marks
	for _, section := range sections {
		if section.Err != nil {
			m.notify("error", section, section.Err.Error())
			continue
		}
		if text := caveat(section.Report); text != "" {
			m.notify("warning", section, text)
		}
		for _, warning := range section.Warnings {
			m.notify("warning", section, raw.sentence(warning))
		}
		// Terragrunt's units may share a root module.
		scope, prefix := cmp.Or(section.Unit, section.RepositoryDir), ""
		if len(sections) > 1 {
			scope, prefix = scope+"\x00"+section.Name, section.Name+": "
		}
		explained := len(section.Findings) + len(section.Failures)
		for n, finding := range slices.Concat(section.Findings, section.Failures, section.UnknownUpdates, section.Destroys) {
			if finding.Accepted != nil {
				continue
			}
			base := mark{address: finding.Address, verdict: finding.Verdict, action: finding.Action, location: lineFor(section, finding)}
			if n < explained {
				m.add(base, scope, string(finding.Action), codeOf(finding), severityOf(finding), prefix+summaryOf(section.Report, finding))
			}
			for _, note := range finding.Notes {
				level, message := avoidable, raw.sentence(note.Message)
				if note.Code == report.DataLoss {
					level = losesData
				}
				m.add(base, scope, message, note.Code, level, prefix+base.address+": "+message)
			}
		}
	}
	return m
}

func (m *Marks) notify(level string, section Section, text string) {
	m.notices = append(m.notices, sarifNotification{level, sarifMessage(section.Name + ": " + text)})
}

// add completes a mark. Identity tells it from the other marks of the same address.
func (m *Marks) add(base mark, scope, identity, code string, level severity, message string) {
	sum := sha256.Sum256([]byte(scope + "\x00" + base.address + "\x00" + identity))
	base.code, base.severity, base.message, base.fingerprint = code, level, message, hex.EncodeToString(sum[:])
	m.marks = append(m.marks, base)
}

func codeOf(finding *report.Finding) string {
	if len(finding.Roots) == 0 {
		return string(report.Untraced)
	}
	return string(finding.Roots[0].Kind)
}

func severityOf(finding *report.Finding) severity {
	if finding.Verdict == report.Real {
		return expected
	}
	return avoidable
}

// lineFor prefers an edit of this request, then any edit that is shown, then the finding's own line.
// It never returns an empty location, since one result without a file fails a whole upload.
func lineFor(section Section, finding *report.Finding) report.Location {
	earlier, recent := partition(establishedEdits(finding.Edits), func(edit report.Edit) bool { return edit.Stage == report.Merged })
	candidates := each(append(recent, earlier...), func(edit report.Edit) report.Location { return edit.Location })
	r := section.Report
	if r.InSubmodule {
		return report.Location{File: ".gitmodules", Line: 1}
	}
	for _, candidate := range append(candidates, finding.Location, r.Anchors[finding.Module], r.Anchors[""]) {
		if !candidate.IsKnown() {
			continue
		}
		location := r.InRepository(r.Own(candidate))
		isOutside := location.File == "" || strings.HasPrefix(location.File, "../") || strings.HasPrefix(candidate.File, "/")
		if !isOutside && !strings.Contains("/"+location.File, "/.terraform/") {
			return report.Location{File: location.File, Line: max(location.Line, 1)}
		}
	}
	return report.Location{File: section.Name, Line: 1}
}

func summaryOf(r *report.Report, finding *report.Finding) string {
	const listedRoots = 3
	summary := raw.say(r.Steps[finding.Chain].Statement) + "."
	if finding.Grounds.Kind != "" {
		summary += fmt.Sprintf(" %s: %s", verdictLabel(finding.Verdict), raw.sentence(finding.Grounds))
	}
	if len(finding.Roots) > 0 {
		summary += " Root cause: " + listRoots(finding.Roots, listedRoots, Plain) + "."
	}
	for _, advice := range finding.Advice {
		summary += " Fix: " + raw.sentence(advice.Do)
	}
	return summary
}
