package render

import (
	"math"
	"sort"
	"strings"
)

// The parts of a report that a size limit can shorten.
const (
	picturesPart = iota
	valuesPart
	chainsPart
	instancesPart
	causesPart
	advicePart
	rowsPart
	partCount
)

var partNouns = [partCount]string{"picture", "value listing", "chain", "instance name", "explanation", "closing remark", "row"}

// cuts are made in order until the report fits. Each takes a part down to its floor at most.
var cuts = []struct{ part, floor int }{
	{valuesPart, 0}, {chainsPart, 3}, {picturesPart, 1}, {instancesPart, 0}, {picturesPart, 0}, {chainsPart, 0}, {causesPart, 0}, {advicePart, 0}, {rowsPart, 0},
}

// allowance is how many items of each part may be written.
type allowance [partCount]int

// markdownWriter writes one attempt at a document, within an allowance.
type markdownWriter struct {
	strings.Builder
	options MarkdownOptions
	allowed allowance
	// wanted counts the items of each part, written or not.
	wanted          allowance
	omittedFindings int
}

// fitted writes a document with the largest allowance that keeps it within the limit.
func fitted(options MarkdownOptions, document func(*markdownWriter)) string {
	write := func(allowed allowance) *markdownWriter {
		w := &markdownWriter{options: options, allowed: allowed}
		document(w)
		return w
	}
	var allowed allowance
	for part := range allowed {
		allowed[part] = math.MaxInt
	}
	w := write(allowed)
	for _, cut := range cuts {
		if options.Limit == 0 || w.Len() <= options.Limit {
			break
		}
		allowed[cut.part] = cut.floor
		w = write(allowed)
		if w.Len() > options.Limit {
			continue
		}
		tooMany := sort.Search(w.wanted[cut.part], func(count int) bool {
			allowed[cut.part] = count
			return write(allowed).Len() > options.Limit
		})
		allowed[cut.part] = max(tooMany-1, cut.floor)
		w = write(allowed)
	}
	return w.String()
}

// take is true while a part's allowance lasts. An attempt that is too long already writes no more.
func (w *markdownWriter) take(part int) bool {
	w.wanted[part]++
	return w.wanted[part] <= w.allowed[part] && (w.options.Limit == 0 || w.Len() <= w.options.Limit)
}

func (w *markdownWriter) paragraph(parts ...string) {
	w.WriteString(strings.Join(parts, "") + "\n\n")
}

// folded writes as many of a part's items as are allowed, under a summary. With none, it writes nothing.
func (w *markdownWriter) folded(summary string, part, count int, item func(n int)) {
	opening, closing := "<details><summary>"+summary+"</summary>", "\n</details>\n\n"
	if w.options.NoHTML {
		opening, closing = "*"+summary+":*", "\n"
	}
	isOpen := false
	for n := range count {
		if !w.take(part) {
			continue
		}
		if !isOpen {
			w.paragraph(opening)
		}
		isOpen = true
		item(n)
	}
	if isOpen {
		w.WriteString(closing)
	}
}

func (w *markdownWriter) omissions() {
	var parts []string
	for part, noun := range partNouns {
		switch missing := w.wanted[part] - w.allowed[part]; {
		case missing <= 0:
		case part == rowsPart:
			parts = append(parts, plural(missing, noun)+" with "+plural(w.omittedFindings, "finding"))
		default:
			parts = append(parts, plural(missing, noun))
		}
	}
	if len(parts) > 0 {
		w.paragraph("*Left out to fit the size limit: ", strings.Join(parts, ", "), ". Run `tfexplain` on the plan for the whole report.*")
	}
}
