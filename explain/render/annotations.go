package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

const (
	// maxAnnotations is how many of one level GitHub keeps from a step.
	maxAnnotations = 10
	// maxAnnotated is how many marks one annotation spells out.
	maxAnnotated = 5
)

var (
	commandText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations writes the workflow commands that make GitHub Actions show the marks: one for each line, the gravest first.
// LineOf gives a line's number in the commit that shows them. Where it has none, the mark goes to the file's start.
func (m Marks) Annotations(out io.Writer, lineOf func(repoPath string, line int) int) error {
	marks := slices.Clone(m.marks)
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(b.severity, a.severity) })
	var commands strings.Builder
	written := map[string]int{}
	for _, onLine := range groupBy(marks, func(one mark) report.Location { return one.location }) {
		line, level := onLine[0].location, "warning"
		if onLine[0].severity == expected {
			level = "notice"
		}
		written[level]++
		if written[level] <= maxAnnotations {
			fmt.Fprintf(&commands, "::%s file=%s,line=%d,title=%s::%s\n", level, commandProperty.Replace(Plain(line.File)), max(lineOf(line.File, line.Line), 1),
				commandProperty.Replace(annotationTitle(onLine)), commandText.Replace(annotationText(onLine)))
		}
	}
	_, err := io.WriteString(out, commands.String())
	return err
}

func annotationTitle(marks []mark) string {
	addresses := distinct(each(marks, func(one mark) string { return one.address }))
	return "tfexplain: " + AndMore(Plain(addresses[0]), len(addresses)-1)
}

func annotationText(marks []mark) string {
	shown, rest := cutAt(marks, maxAnnotated)
	paragraphs := each(shown, func(one mark) string { return Plain(one.message) })
	return strings.Join(withRest(paragraphs, len(rest), "The report has %d more for this line."), "\n\n")
}
