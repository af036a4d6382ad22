package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// Terminal writes for a terminal or a log.
type Terminal struct {
	Colour bool
	// Width is the most columns that a line may take.
	Width int
	// Verbose keeps every finding's whole chain.
	Verbose bool
	Shell   Shell
}

// brevity says how many of each thing a report shows. It counts the rest.
type brevity struct{ rows, stories, routes, remarks, fixes, names int }

// noLimit leaves room to add to it.
const noLimit = math.MaxInt32 / 2

var (
	oneScreen  = brevity{rows: 10, stories: 5, routes: 4, remarks: 2, fixes: 5, names: 2}
	everything = brevity{noLimit, noLimit, noLimit, noLimit, noLimit, noLimit}
)

// Report writes the report on one or more plans.
func (t Terminal) Report(out io.Writer, sections []Section) error {
	w := t.writer(out)
	if len(sections) > 1 {
		w.paragraph(bold, overallHeadline(sections))
	}
	for _, section := range sections {
		if len(sections) > 1 {
			w.line()
			w.paragraph(bold, "== "+Plain(section.Name))
		}
		if section.Err != nil {
			w.labelled(red, "Not read:", Plain(section.Err.Error()))
		} else if err := w.report(section.Report); err != nil {
			return err
		}
	}
	return w.Flush()
}

func (w textWriter) report(r *report.Report) error {
	w.paragraph(bold, title(r))
	if warning := stillHappens(r); warning != "" {
		w.paragraph("", warning)
	}
	w.warnings(r)
	o, limits := newOverview(r, w.Verbose), oneScreen
	if w.Verbose {
		limits = everything
	} else if slices.ContainsFunc(o.rows, func(e *entry) bool { return len(e.Values) > 0 }) {
		limits.rows, limits.stories = everything.rows, everything.stories
	}
	if err := w.summary(o, limits); err != nil {
		return err
	}
	told := newTold(r, o.rows, terminal, true)
	shown, hidden := o.shownStories(limits.stories)
	for _, st := range shown {
		w.line()
		w.story(st, told, limits)
	}
	s := terminal.naming(limits.names + 1)
	w.Shell.width = w.Width - len("     \\")
	if remarks := slices.Concat(w.Shell.today(r, s), o.forGood(hidden, told.fixes, limits.fixes, s)); len(remarks) > 0 {
		w.line()
		w.remarks(remarks, bold)
	}
	closing := hints(r, terminal)
	if len(hidden) > 0 {
		closing = append(closing, fmt.Sprintf("--verbose explains %s.", plural(len(hidden), "more cause")))
	}
	if patch := o.patchLine(terminal); patch != "" || len(closing) > 0 {
		w.line()
		if patch != "" {
			w.paragraph(bold, patch)
		}
	}
	for _, text := range closing {
		w.paragraph(faint, text)
	}
	return nil
}

// summary is the table, and a line for each sort of thing that is folded away.
func (w textWriter) summary(o *overview, limits brevity) error {
	if len(o.rows) > 0 {
		shown := shownRows(o.rows, limits.rows)
		rows := []tableRow{{cells: []string{"RESOURCE", "FORCED BY", "VERDICT"}}}
		for _, e := range o.rows[:shown] {
			resource, forcedBy, verdict := e.cells(terminal)
			colour := cmp.Or(verdictColour[e.Verdict], red)
			if e.Harm == report.LostData {
				colour = red
			}
			rows = append(rows, tableRow{[]string{resource, forcedBy, verdict}, colour})
		}
		w.line()
		if err := w.table(rows); err != nil {
			return err
		}
		if rest := o.rows[shown:]; len(rest) > 0 {
			w.hanging("  ", "  ", "", fmt.Sprintf("And %d more, which --verbose lists.", countOf(rest)))
		}
	}
	for _, line := range o.foldedLines(limits.names, terminal) {
		w.hanging("  ", "  ", faint, line)
	}
	return nil
}

// shownRows counts the rows that are in plain view. One that loses data, or may fail the apply, always is.
func shownRows(rows []*entry, limit int) int {
	shown := min(len(rows), limit)
	for shown < len(rows) && (rows[shown].Harm == report.LostData || len(rows[shown].Obstacles) > 0) {
		shown++
	}
	return shown
}

// told is what the stories so far have said, so that none says it again.
type told struct {
	fixes map[string]bool
	// rowsOf counts the rows of the table that hold each address.
	rowsOf map[string]int
	chains *outliner
}

func newTold(r *report.Report, rows []*entry, s style, wholeChains bool) *told {
	return &told{map[string]bool{}, countBy(findingsOf(rows), addressOf), newOutliner(r, s, wholeChains)}
}

func (w textWriter) story(st *story, told *told, limits brevity) {
	s := terminal.naming(limits.names + 1)
	for _, opening := range st.openings(s.maxNames, s) {
		w.hanging("", "", bold, opening)
	}
	if w.Verbose {
		for _, e := range st.entries {
			w.line()
			w.tree(told.chains.outline(e.Chain))
			w.finding(st.report, e, told)
		}
	} else {
		w.tree(st.outline(limits, s))
		w.remarks(st.verdicts(limits.remarks, s.naming(1)), "")
		w.remarks(st.warnings(s), yellow)
		w.remarks(st.consequences(told.rowsOf, limits.names, s), "")
		for _, e := range st.entries {
			w.values(" of "+e.label(terminal), e.Values)
		}
	}
	w.remarks(st.withoutStaged().fixes(told.fixes, limits.fixes, s), bold)
}

// outline is the tree from a story's cause down to its entries.
func (st *story) outline(limits brevity, s style) (lines []outlineLine) {
	routes := st.routes()
	for n, r := range routes {
		if n == limits.routes {
			return append(lines, outlineLine{text: s.own(fmt.Sprintf("and %s, which --verbose shows", plural(len(routes)-n, "more way"))), last: []bool{true}})
		}
		last := []bool{n == len(routes)-1}
		for _, text := range r.lines(st, limits.names, len(routes) > 2, s) {
			lines = append(lines, outlineLine{text: text, last: last})
			last = append(slices.Clip(last), true)
		}
	}
	return lines
}

// finding says all that there is to say of one finding, but for its chain and its advice.
func (w textWriter) finding(r *report.Report, e *entry, told *told) {
	s, alone := terminal.naming(noLimit), &story{report: r, entries: []*entry{e}}
	w.remarks(alone.verdicts(1, s), "")
	if e.Harm == report.LostData {
		w.labelled(red, "Note ("+report.DataLoss+"):", "It holds data, which is destroyed with it.")
	}
	w.remarks(alone.warnings(s), yellow)
	w.remarks(alone.consequences(told.rowsOf, noLimit, s), "")
	if declined := e.Patch.Declined; declined != nil && r.Level != report.PlanJSON {
		w.labelled("", "No patch:", s.sentence(*declined))
	}
	w.values("", e.Values)
}

func (w textWriter) remarks(remarks []remark, colour string) {
	for _, one := range remarks {
		w.labelled(cmp.Or(verdictColour[one.verdict], colour), one.label, one.text)
		for line := range strings.Lines(one.snippet) {
			w.line(strings.TrimRight("    "+Plain(strings.TrimSuffix(line, "\n")), " "))
		}
	}
}

// Why writes the whole chain for each answer.
func (t Terminal) Why(out io.Writer, r *report.Report, answers []report.Answer) error {
	w := t.writer(out)
	if text := caveat(r); text != "" {
		w.paragraph("", text)
	}
	w.warnings(r)
	s, told := terminal.naming(noLimit), newTold(r, nil, terminal, true)
	for n, answer := range answers {
		if n > 0 {
			w.line()
		}
		w.tree(told.chains.outline(answer.Chain))
		if len(answer.Roots) > 0 {
			w.line()
			w.labelled(bold, "Root cause:", listRoots(answer.Roots, len(answer.Roots), Plain))
		}
		if edits := establishedEdits(answer.Edits); len(edits) > 0 {
			w.labelled(bold, "Edited:", editPlaces(edits, len(edits), s)+stageOf(edits, s))
		}
		if answer.Finding == nil {
			w.values("", answer.Values)
			continue
		}
		alone := &story{report: r, entries: separateEntries([]*report.Finding{answer.Finding})}
		w.finding(r, alone.entries[0], told)
		w.remarks(alone.fixes(told.fixes, noLimit, s), bold)
	}
	for _, hint := range hints(r, terminal) {
		w.paragraph(faint, hint)
	}
	return w.Flush()
}
