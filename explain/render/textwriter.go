package render

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"

	"tfexplain/explain/report"
)

// The terminal's colours, as the parameters of its escape sequence.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

var verdictColour = map[report.Verdict]string{
	report.Needless: green, report.LikelyNeedless: green, report.Cosmetic: cyan, report.Unknown: yellow, report.Real: red,
}

const (
	defaultWidth = 120
	// minTextWidth is the room that wrapped text gets, however narrow the terminal or deep the tree.
	minTextWidth = 20
)

// textWriter lays text out for a terminal. It keeps the first error for Flush.
type textWriter struct {
	*bufio.Writer
	Terminal
}

func (t Terminal) writer(out io.Writer) textWriter {
	t.Width = cmp.Or(t.Width, defaultWidth)
	return textWriter{bufio.NewWriter(out), t}
}

func (w textWriter) styled(colour, text string) string {
	if !w.Colour || colour == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (w textWriter) line(parts ...string) {
	_, _ = w.WriteString(strings.Join(parts, "") + "\n")
}

// hanging wraps text behind a prefix for its first line, and another of the same width for the rest.
func (w textWriter) hanging(first, rest, colour, text string) {
	for _, line := range wrap(text, max(w.Width-twwidth.Width(rest), minTextWidth)) {
		w.line(first, w.styled(colour, line))
		first = rest
	}
}

func (w textWriter) paragraph(colour, text string) { w.hanging("", "", colour, text) }

// labelled wraps a sentence behind a coloured label.
func (w textWriter) labelled(colour, label, text string) {
	const indent = "  "
	lines := wrap(label+" "+text, max(w.Width-len(indent), minTextWidth))
	w.line(strings.Replace(strings.Join(lines, "\n"+indent), label, w.styled(colour, label), 1))
}

func (w textWriter) warnings(r *report.Report) {
	for _, warning := range r.Warnings {
		w.labelled(yellow, "Warning:", terminal.sentence(warning))
	}
}

// tableRow holds plain cells, and the colour of the last.
type tableRow struct {
	cells  []string
	colour string
}

const columnGap = "  "

// columnWidths takes room from the widest column until the rows fit. A column keeps room for its longest name, which is never broken.
// It returns nil if those names do not fit side by side.
func (w textWriter) columnWidths(rows []tableRow) []int {
	widths, least, total := make([]int, len(rows[0].cells)), make([]int, len(rows[0].cells)), 0
	for column := range widths {
		for _, row := range rows {
			for _, name := range wrap(row.cells[column], 1) {
				least[column] = max(least[column], twwidth.Width(name))
			}
			widths[column] = max(widths[column], least[column], min(twwidth.Width(row.cells[column]), w.Width))
		}
		total += len(columnGap) + widths[column]
	}
	for ; total > w.Width; total-- {
		widest := -1
		for column, width := range widths {
			if width > least[column] && (widest < 0 || width > widths[widest]) {
				widest = column
			}
		}
		if widest < 0 {
			return nil
		}
		widths[widest]--
	}
	return widths
}

func (w textWriter) table(rows []tableRow) error {
	widths := w.columnWidths(rows)
	if widths == nil {
		for _, row := range rows {
			w.hanging("  ", "  ", "", row.cells[0])
			w.hanging("    ", "    ", row.colour, strings.Join(row.cells[1:], ": "))
		}
		return nil
	}
	cells := make([][]string, len(rows))
	for n, row := range rows {
		for column, cell := range row.cells {
			lines := wrap(cell, widths[column])
			if column == len(widths)-1 {
				lines = each(lines, func(line string) string { return w.styled(row.colour, line) })
			}
			cells[n] = append(cells[n], strings.Join(lines, "\n"))
		}
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithRendition(tw.Rendition{Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}}),
		tablewriter.WithPadding(tw.Padding{Left: columnGap, Overwrite: true}), tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithTrimSpace(tw.Off))
	if err := errors.Join(table.Bulk(cells), table.Render()); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		w.line(strings.TrimRight(line, " \n"))
	}
	return nil
}

// branches returns what goes before the first line of a node of a tree, and before its other lines.
func branches(last []bool) (first, rest string) {
	for _, isLast := range last {
		first = rest + map[bool]string{false: "├─ ", true: "└─ "}[isLast]
		rest += map[bool]string{false: "│  ", true: "   "}[isLast]
	}
	return first, rest
}

// tree puts the locations in a column of their own, where there is room for that.
func (w textWriter) tree(lines []outlineLine) {
	column, widestPlace := 0, 0
	for _, line := range lines {
		widestPlace = max(widestPlace, twwidth.Width(Plain(place(line.where))))
	}
	fits := func(line outlineLine) (width int, ok bool) {
		first, _ := branches(line.last)
		width = twwidth.Width(first + line.text)
		return width, line.where.IsKnown() && width+2+widestPlace <= w.Width
	}
	for _, line := range lines {
		if width, ok := fits(line); ok {
			column = max(column, width)
		}
	}
	for _, line := range lines {
		first, rest := branches(line.last)
		where := Plain(place(line.where))
		if width, ok := fits(line); ok {
			w.line(first, line.text, strings.Repeat(" ", 2+column-width), w.styled(faint, where))
		} else if where != "" {
			w.hanging(first, rest, "", line.text+" ("+where+")")
		} else {
			w.hanging(first, rest, "", line.text)
		}
	}
}

// values are never wrapped, since a break would pass for part of the value.
func (w textWriter) values(subject string, changes []report.ValueChange) {
	for _, change := range changes {
		name := Plain(change.Attribute) + subject
		if change.Hidden != nil {
			w.paragraph("", name+" is hidden: "+terminal.sentence(*change.Hidden))
			continue
		}
		w.paragraph("", name+":")
		for _, line := range valueLines(change) {
			w.line("  │ ", w.styled(map[byte]string{'-': "31", '+': "32"}[(line + " ")[0]], line))
		}
	}
}
