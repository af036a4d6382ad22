package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// Fix says what a patch does and which files were written, and advises on each finding that it leaves.
func (t Terminal) Fix(out io.Writer, r *report.Report, patch report.PatchSummary, written []string) error {
	w := t.writer(out)
	w.warnings(r)
	findings := slices.Concat(r.Failures, r.Findings)
	if len(findings)+len(patch.Summaries) == 0 {
		w.paragraph("", "Nothing to fix. "+headline(r))
		return w.Flush()
	}
	w.patchDone(findings, r.UnknownUpdates, patch)
	if len(written) > 0 {
		w.paragraph("", "Wrote "+Plain(strings.Join(written, ", "))+". Plan again to confirm.")
	}
	w.declined(findings)
	for _, trade := range patch.Trades {
		w.trade(trade, patch.LoosensOrder)
	}
	return w.Flush()
}

func (w textWriter) patchDone(findings, updates []*report.Finding, patch report.PatchSummary) {
	if len(patch.Summaries) == 0 {
		return
	}
	var removed []string
	if len(findings) > 0 {
		removed = append(removed, fmt.Sprintf("%d of %s", countPatched(findings), plural(len(findings), "finding")))
	}
	if patched := countPatched(updates); patched > 0 || len(findings) == 0 {
		removed = append(removed, plural(patched, "needless update"))
	}
	w.paragraph("", "The patch removes "+strings.Join(removed, ", and ")+":")
	for _, summary := range patch.Summaries {
		w.hanging("  - ", "    ", "", terminal.sentence(summary))
	}
	if counts := patch.AsPlanned; counts != nil && counts.Replacements > 0 {
		w.paragraph("", fmt.Sprintf("%s to %d, as planned by Terraform.", plural(counts.Replacements, "replacement"), counts.Left))
	}
	if len(patch.OtherCallers) > 0 {
		w.labelled(yellow, "Note:", "The edited module is also called by "+terminal.list(patch.OtherCallers, maxListed)+". Plan there too.")
	}
}

func isPatched(finding *report.Finding) bool { return finding.Patch.Available }

func countPatched(findings []*report.Finding) int { return len(only(findings, isPatched)) }

// declined gives each reason once, for all the findings that have it and the same advice.
func (w textWriter) declined(findings []*report.Finding) {
	_, left := partition(findings, isPatched)
	groups := groupBy(left, func(finding *report.Finding) string {
		key := string(finding.Verdict) + raw.say(reasonForNoPatch(finding))
		for _, advice := range finding.Advice {
			key += raw.say(advice.Do)
		}
		return key
	})
	for _, alike := range groups {
		first := alike[0]
		subject := AndMore(Plain(first.Address), len(alike)-1)
		if first.Verdict != "" {
			subject += " (" + verdictWords(first.Verdict) + ")"
		}
		w.hanging("", "  ", "", "No patch for "+subject+": "+terminal.sentence(reasonForNoPatch(first)))
		for _, advice := range first.Advice {
			w.advice(advice)
		}
	}
}

func reasonForNoPatch(finding *report.Finding) report.Statement {
	return *cmp.Or(finding.Patch.Declined, &finding.Grounds)
}

func (w textWriter) advice(advice report.Advice) {
	w.hanging("  ", "    ", "", "Fix ("+advice.Code+"): "+terminal.sentence(advice.Do))
	for line := range strings.Lines(advice.Snippet) {
		w.line("      ", Plain(strings.TrimSuffix(line, "\n")))
	}
	if advice.Cost.Kind != "" {
		w.hanging("  ", "    ", "", "Cost: "+terminal.sentence(advice.Cost))
	}
}

// trade lists, in full, what stops waiting for what.
func (w textWriter) trade(trade report.Trade, isMade bool) {
	if len(trade.Losses) == 0 {
		return
	}
	line := Plain(place(trade.Location))
	heading := "--loosen-order would edit the depends_on at " + line + ", and give up this order:"
	if isMade {
		heading = "The edit of the depends_on at " + line + " gives up this order:"
	}
	w.paragraph(yellow, heading)
	for _, loss := range trade.Losses {
		w.hanging("  - ", "    ", "", terminal.list(loss.Waiters, len(loss.Waiters)))
		w.hanging("    ", "    ", "", "would stop waiting for "+terminal.list(loss.Targets, len(loss.Targets)))
	}
}
