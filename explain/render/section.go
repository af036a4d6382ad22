// Package render writes reports as text, Markdown, JSON and the formats of code scanners. Every sentence
// that a user reads is worded here or in a code's page.
package render

import (
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// Section is one plan's report, or the reason why there is none.
type Section struct {
	Name string
	*report.Report
	Err error
}

func verdictWords(verdict report.Verdict) string {
	return strings.ReplaceAll(string(verdict), "_", " ")
}

func verdictLabel(verdict report.Verdict) string {
	words := verdictWords(verdict)
	first := min(len(words), 1)
	return strings.ToUpper(words[:first]) + words[first:]
}

// listRoots names the first few roots, and counts the rest.
func listRoots(roots []report.Root, limit int, quote func(string) string) string {
	named, rest := cutAt(roots, limit)
	texts := each(named, func(root report.Root) string {
		kind := strings.ReplaceAll(string(root.Kind), "_", " ")
		if root.Count > 0 {
			kind = plural(root.Count, "instance") + ", " + kind
		}
		if root.Inferred {
			kind += ", inferred"
		}
		return quote(root.Address) + " (" + kind + ")"
	})
	return strings.Join(withRest(texts, len(rest), "and %d more"), ", ")
}

// causesOf gives the causes that findings share only once.
func causesOf(findings []*report.Finding) []*report.Causes {
	return distinct(each(findings, func(finding *report.Finding) *report.Causes { return finding.Causes }))
}

// hints say what further evidence would settle what is only inferred.
func hints(r *report.Report, s style) []string {
	isUnsettled := func(root report.Root) bool { return root.Inferred || root.Kind == report.Untraced }
	hasUnsettled := slices.ContainsFunc(causesOf(r.Findings), func(causes *report.Causes) bool { return slices.ContainsFunc(causes.Roots, isUnsettled) })
	if hasUnsettled && r.Level == report.PlanJSON {
		return []string{s.own("The plan's JSON alone shows only this much. For the exact cause, run in the root module's folder, or give --source DIR.")}
	}
	return each(r.Hints, s.sentence)
}

// valueLines lays out a value as lines of a diff.
func valueLines(change report.ValueChange) (lines []string) {
	add := func(prefix, text string) {
		for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
			lines = append(lines, prefix+logCommands.Replace(PlainLines(line)))
		}
	}
	switch {
	case change.Diff != "":
		add("", change.Diff)
	case change.Before == change.After:
		add(" ", change.After)
	default:
		add("-", change.Before)
		add("+", change.After)
	}
	return lines
}
