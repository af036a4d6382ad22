package render

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"tfexplain/explain/report"
)

// LintSection is one root module. Its Lint is empty if it has an Err.
type LintSection struct {
	// Dir is the folder as the user would type it.
	Dir string
	report.Lint
	Err error
}

// Lint writes the hazards of one or more root modules.
func (t Terminal) Lint(out io.Writer, sections []LintSection) error {
	w := t.writer(out)
	w.paragraph(bold, lintHeadline(sections))
	for _, part := range lintParts(sections, terminal, t.Verbose) {
		if part.folder != "" {
			w.line()
			w.paragraph(bold, "== "+part.folder)
		}
		if part.sentence != "" {
			w.line()
			w.paragraph(bold, part.sentence)
			w.line()
			w.tree(part.chains)
		}
		if len(part.remarks) > 0 {
			w.line()
			w.remarks(part.remarks, bold)
		}
	}
	return w.Flush()
}

// LintMarkdown returns the same for a comment or a job's summary.
func LintMarkdown(sections []LintSection, verbose bool) string {
	w := &markdownWriter{}
	w.paragraph("### tfexplain lint: ", lintHeadline(sections))
	for _, part := range lintParts(sections, markdown, verbose) {
		if part.folder != "" {
			w.paragraph("#### ", part.folder)
		}
		if part.sentence != "" {
			w.paragraph("**Hazard:** ", part.sentence)
			w.list(part.chains, markdown)
			w.WriteString("\n")
		}
		w.remarks(part.remarks)
	}
	return w.String()
}

func lintHeadline(sections []LintSection) string {
	counts := map[string]int{}
	for _, section := range sections {
		if section.Err != nil {
			counts["not read"]++
		}
		for _, hazard := range section.Hazards {
			switch {
			case hazard.Accepted != nil:
				counts["accepted"]++
			case hazard.Switch != "":
				counts["behind a switch"]++
			default:
				counts["open"]++
			}
		}
	}
	text := "No hazard"
	if counts["open"] > 0 {
		text = plural(counts["open"], "hazard")
	}
	if len(sections) > 1 {
		text += " in " + plural(len(sections)-counts["not read"], "root module")
	}
	for _, sort := range []string{"behind a switch", "accepted", "not read"} {
		if counts[sort] > 0 {
			text += fmt.Sprintf(", %d %s", counts[sort], sort)
		}
	}
	return text + "."
}

// lintPart is a group of hazards, or remarks alone. The first part of each of several root modules names its folder.
type lintPart struct {
	folder, sentence string
	chains           []outlineLine
	remarks          []remark
}

func lintParts(sections []LintSection, s style, verbose bool) (parts []lintPart) {
	assumptions, warnings := 0, 0
	var skipped []string
	for _, section := range sections {
		own := section.hazardParts(s, verbose)
		if section.Err != nil {
			own = append(own, lintPart{remarks: []remark{{label: "Not read:", text: s.message(section.Err.Error())}}})
		}
		if limits := slices.Concat(remarksOn("Warning:", section.Warnings, s), remarksOn("Assumed:", section.Assumptions, s)); verbose && len(limits) > 0 {
			own = append(own, lintPart{remarks: limits})
		}
		if len(sections) > 1 && len(own) > 0 {
			own[0].folder = s.name(section.Dir)
		}
		for _, warning := range section.Skipped {
			skipped = append(skipped, warning.Subject)
		}
		parts = append(parts, own...)
		assumptions, warnings = assumptions+len(section.Assumptions), warnings+len(section.Warnings)
	}
	if verbose || assumptions+warnings == 0 {
		return parts
	}
	text := s.own(fmt.Sprintf("--verbose lists the assumptions (%d) and warnings (%d).", assumptions, warnings))
	if len(skipped) > 0 {
		text = "Skipped " + s.list(distinct(skipped), 2) + ". " + text
	}
	return append(parts, lintPart{remarks: []remark{{label: "Limits:", text: text}}})
}

func remarksOn(label string, statements []report.Statement, s style) []remark {
	return each(statements, func(statement report.Statement) remark { return remark{label: label, text: s.sentence(statement)} })
}

// hazardParts groups the hazards that the same changes set off, to the same effect. The worst effect comes first.
func (l LintSection) hazardParts(s style, verbose bool) (parts []lintPart) {
	hazards := only(l.Hazards, func(hazard *report.Hazard) bool { return isOpen(hazard.Finding) })
	order := []report.Action{report.Replace, report.Fail, report.Update}
	slices.SortStableFunc(hazards, func(a, b *report.Hazard) int {
		return cmp.Or(cmp.Compare(a.Switch, b.Switch), slices.Index(order, a.Action)-slices.Index(order, b.Action))
	})
	given := map[string]bool{}
	groups := groupBy(hazards, func(hazard *report.Hazard) string {
		return fmt.Sprintf("%q %s %q", hazard.Switch, hazard.Message.Because.Kind, hazard.Message.Names)
	})
	for _, group := range groups {
		findings := each(group, func(hazard *report.Hazard) *report.Finding { return hazard.Finding })
		message := group[0].Message
		message.Because = &report.Statement{Kind: message.Because.Kind, Names: each(findings, addressOf)}
		st := &story{entries: separateEntries(findings)}
		remarks := slices.Concat(st.warnings(s), st.fixes(given, noLimit, s), patchRemarks(findings, s))
		parts = append(parts, lintPart{sentence: s.naming(4).sentence(message), chains: l.chainsOf(group, s, verbose), remarks: remarks})
	}
	return parts
}

// chainsOf stops a chain at the read or the resource where it joins an earlier one. Unless verbose is set,
// it leaves out the locals, variables and outputs that a value only passes through.
func (l LintSection) chainsOf(group []*report.Hazard, s style, verbose bool) (lines []outlineLine) {
	told := map[string]bool{}
	for _, hazard := range group {
		heading := s.name(hazard.Address)
		if hazard.Harm == report.LostData {
			heading += " (loses data)"
		}
		if hazard.IsGuessed {
			heading += " (inferred: it may have no instances)"
		}
		lines = append(lines, outlineLine{text: heading})
		var last []bool
		for _, step := range hazard.Steps {
			if !verbose && slices.Contains([]report.Kind{report.UsesLocal, report.UsesVariable, report.UsesOutput}, step.Kind) {
				continue
			}
			if last = append(slices.Clip(last[:min(len(last), maxDepth)]), true); step.Location.IsKnown() {
				// An editor opens it from the current folder.
				step.Location.File = path.Join(l.Dir, step.Location.File)
			}
			lines = append(lines, outlineLine{text: s.say(step), where: step.Location, last: last})
			canJoin := step.Kind == report.IsDeferred || step.Kind == report.IsReplaced
			if canJoin && told[step.Subject] {
				lines[len(lines)-1].text += s.own(", as above")
				break
			}
			told[step.Subject] = told[step.Subject] || canJoin
		}
		told[hazard.Address] = hazard.Action == report.Replace
	}
	return lines
}

func patchRemarks(findings []*report.Finding, s style) []remark {
	switch patched := countPatched(findings); {
	case patched == len(findings):
		return []remark{{label: "Patch:", text: "`tfexplain lint --fix` prints one."}}
	case patched > 0:
		return []remark{{label: "Patch:", text: fmt.Sprintf("`tfexplain lint --fix` prints one for %d of these %d.", patched, len(findings))}}
	case len(findings[0].Advice) == 0:
		return []remark{{label: "No patch:", text: s.sentence(*findings[0].Patch.Declined)}}
	}
	return nil
}
