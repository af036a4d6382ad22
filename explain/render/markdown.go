package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// MarkdownOptions suit the Markdown to where it is posted.
type MarkdownOptions struct {
	// Limit is the most bytes to write, or 0 for no limit.
	Limit int
	// Name tells this report from others on the same request. It may be empty.
	Name string
	// NoHTML is for a forge that shows HTML as text, and draws no diagram.
	NoHTML bool
	// Verbose keeps every finding's whole chain.
	Verbose bool
	Shell   Shell
	// Link returns the URL of a line of a file in the repository, or "". It may be nil.
	Link func(repoPath string, line int) string
}

// Markdown returns the report as a comment. Over the limit it loses detail before findings, and says so.
func Markdown(sections []Section, options MarkdownOptions) string {
	overviews := each(sections, func(section Section) *overview {
		return newOverview(cmp.Or(section.Report, &report.Report{}), options.Verbose)
	})
	return fitted(options, func(w *markdownWriter) { w.document(sections, overviews) })
}

func (w *markdownWriter) document(sections []Section, overviews []*overview) {
	heading := overallHeadline(sections)
	if len(sections) == 1 && sections[0].Err == nil {
		heading = title(sections[0].Report)
	}
	name := ""
	if w.options.Name != "" {
		name = " for " + code(w.options.Name)
	}
	w.WriteString("### tfexplain" + name + ": " + heading + "\n")
	isQuiet := func(section Section) bool {
		return section.Err == nil && len(section.Everything())+len(section.Warnings) == 0
	}
	if len(sections) == 1 && isQuiet(sections[0]) {
		return
	}
	w.WriteString("\n")
	// Plans with something to say get the room first.
	for _, quiet := range []bool{false, true} {
		for n, section := range sections {
			if quiet == (isQuiet(section) && caveat(section.Report) == "") {
				w.section(section, overviews[n], len(sections) > 1)
			}
		}
	}
	w.omissions()
}

func (w *markdownWriter) section(section Section, o *overview, named bool) {
	// Each finding counts as left out until its row is written.
	w.omittedFindings += countOf(o.rows)
	if named {
		if !w.take(rowsPart) {
			return
		}
		w.paragraph("#### ", code(section.Name))
	}
	if section.Err != nil {
		w.paragraph("**Not read:** ", prose(section.Err.Error()))
		return
	}
	if named {
		w.paragraph(title(o.Report))
	}
	if warning := stillHappens(o.Report); warning != "" {
		w.paragraph(warning)
	}
	s := w.styleFor(o.Report)
	for _, warning := range o.Warnings {
		if w.take(causesPart) {
			w.paragraph("**Warning:** ", s.sentence(warning))
		}
	}
	w.table(o.rows)
	for _, line := range o.foldedLines(s.maxNames, s) {
		if w.take(causesPart) {
			w.paragraph(line)
		}
	}
	w.stories(o, s)
	for _, line := range append([]string{o.patchLine(s)}, hints(o.Report, s)...) {
		if line != "" && w.take(causesPart) {
			w.paragraph(line)
		}
	}
}

func (w *markdownWriter) limits() brevity {
	if w.options.Verbose {
		return everything
	}
	return oneScreen
}

// styleFor links each location to its line in the repository.
func (w *markdownWriter) styleFor(r *report.Report) style {
	s := markdown.naming(w.limits().names + 1)
	s.place = func(location report.Location) string {
		text := code(place(location))
		// What init downloads is not in the repository.
		isDownloaded := r.Own(location) != r.Original(location) || strings.Contains("/"+location.File, "/.terraform/")
		if w.options.Link == nil || r.RepositoryDir == "" || isDownloaded {
			return text
		}
		at := r.InRepository(location)
		if url := w.options.Link(at.File, at.Line); url != "" {
			return "[" + text + "](" + url + ")"
		}
		return text
	}
	return s
}

func (w *markdownWriter) table(rows []*entry) {
	inCell := markdown
	inCell.name = func(text string) string { return cellEscaper.Replace(code(text)) }
	write := func(e *entry, isFirst bool) {
		if isFirst {
			w.WriteString("| Resource | Forced by | Verdict |\n|---|---|---|\n")
		}
		resource, forcedBy, verdict := e.cells(inCell)
		fmt.Fprintf(w, "| %s | %s | **%s** |\n", resource, forcedBy, verdict)
		w.omittedFindings -= len(e.all)
	}
	shown := shownRows(rows, oneScreen.rows)
	if w.options.NoHTML {
		shown = len(rows)
	}
	for n, e := range rows[:shown] {
		if w.take(rowsPart) {
			write(e, n == 0)
		}
	}
	if len(rows) > 0 {
		w.WriteString("\n")
	}
	w.folded("The rest of the table", rowsPart, len(rows)-shown, func(n int) { write(rows[shown+n], n == 0) })
}

func (w *markdownWriter) stories(o *overview, s style) {
	told := newTold(o.Report, o.rows, s, w.options.Verbose)
	shown, hidden := o.shownStories(oneScreen.stories)
	for _, st := range shown {
		if w.take(causesPart) {
			w.story(st, told, s)
		}
	}
	if closing := slices.Concat(w.options.Shell.today(o.Report, s), o.forGood(hidden, told.fixes, oneScreen.fixes, s)); len(closing) > 0 && w.take(advicePart) {
		w.remarks(closing)
	}
	w.folded("The other causes", causesPart, len(hidden), func(n int) { w.story(hidden[n], told, s) })
}

func (w *markdownWriter) remarks(remarks []remark) {
	for _, one := range remarks {
		w.paragraph("**", one.label, "** ", one.text)
		if one.snippet != "" {
			w.fenced(cmp.Or(one.language, "hcl"), logCommands.Replace(PlainLines(strings.TrimSuffix(one.snippet, "\n"))))
		}
	}
}

func (w *markdownWriter) story(st *story, told *told, s style) {
	limits := w.limits()
	w.paragraph("**Cause:** ", strings.Join(st.openings(s.maxNames, s), ". "), ".")
	if routes := st.outline(limits, s); len(routes) > 0 {
		w.list(routes, s)
		w.WriteString("\n")
	}
	w.remarks(slices.Concat(st.verdicts(limits.remarks, s.naming(limits.names)), st.warnings(s), st.consequences(told.rowsOf, limits.names, s)))
	w.remarks(st.withoutStaged().fixes(told.fixes, limits.fixes, s))
	withValues := only(st.entries, func(e *entry) bool { return len(e.Values) > 0 })
	w.folded("Values", valuesPart, len(withValues), func(n int) { w.values(withValues[n].Address, withValues[n].Values) })
	// Without folds, the rest would bury the report.
	if !w.options.NoHTML || w.options.Verbose {
		w.details(st, told, s)
	}
}

func (w *markdownWriter) details(st *story, told *told, s style) {
	if picture := st.picture(); picture != "" && !w.options.NoHTML {
		w.folded("A picture", picturesPart, 1, func(int) { w.fenced("mermaid", strings.TrimSuffix(picture, "\n")) })
	}
	w.folded("The whole chain", chainsPart, len(st.entries), func(n int) { w.list(told.chains.outline(st.entries[n].Chain), s) })
	instances := findingsOf(only(st.entries, func(e *entry) bool { return len(e.all) > 1 }))
	w.folded(fmt.Sprintf("The instances (%d)", len(instances)), instancesPart, len(instances), func(n int) {
		w.WriteString("- " + code(instances[n].Address) + "\n")
	})
}

func (w *markdownWriter) list(lines []outlineLine, s style) {
	top := math.MaxInt
	for _, line := range lines {
		top = min(top, len(line.last))
	}
	for _, line := range lines {
		w.WriteString(strings.Repeat("  ", len(line.last)-top) + "- " + line.text)
		if line.where.IsKnown() {
			w.WriteString(" (" + s.place(line.where) + ")")
		}
		w.WriteString("\n")
	}
}

func (w *markdownWriter) fenced(language, text string) {
	fence := fenceFor(text, 3)
	w.paragraph(fence, language, "\n", text, "\n", fence)
}

func (w *markdownWriter) values(address string, changes []report.ValueChange) {
	for _, change := range changes {
		name := code(change.Attribute) + " of " + code(address)
		if change.Hidden != nil {
			w.paragraph(name, " is hidden: ", markdown.sentence(*change.Hidden))
			continue
		}
		// The fence keeps each line from a forge. The bar keeps it from a CI log too.
		lines := valueLines(change)
		for n, line := range lines {
			if strings.HasPrefix(line, " ") {
				lines[n] = "│" + line[1:]
			}
		}
		w.paragraph(name, ":")
		w.fenced("diff", strings.Join(lines, "\n"))
	}
}

// WhyMarkdown returns the whole chain for each answer.
func WhyMarkdown(r *report.Report, answers []report.Answer) string {
	w := &markdownWriter{options: MarkdownOptions{Verbose: true}}
	s := w.styleFor(r)
	chains := newOutliner(r, s, true)
	for _, warning := range r.Warnings {
		w.paragraph("**Warning:** ", s.sentence(warning))
	}
	for _, answer := range answers {
		w.list(chains.outline(answer.Chain), s)
		w.WriteString("\n")
		if len(answer.Roots) > 0 {
			w.paragraph("**Root cause:** ", listRoots(answer.Roots, len(answer.Roots), code))
		}
		if edits := establishedEdits(answer.Edits); len(edits) > 0 {
			w.paragraph("**Edited:** ", editPlaces(edits, len(edits), s), stageOf(edits, s))
		}
		if finding := answer.Finding; finding != nil && finding.Verdict != "" {
			w.paragraph("**", verdictLabel(finding.Verdict), ":** ", s.sentence(finding.Grounds))
		}
		w.values(answer.Address, answer.Values)
	}
	return w.String()
}
