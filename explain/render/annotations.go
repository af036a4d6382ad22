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
	var lines []report.Location
	onLine := map[report.Location][]mark{}
	for _, one := range marks {
		if onLine[one.location] == nil {
			lines = append(lines, one.location)
		}
		onLine[one.location] = append(onLine[one.location], one)
	}
	var commands strings.Builder
	written := map[string]int{}
	for _, line := range lines {
		level := "warning"
		if onLine[line][0].severity == expected {
			level = "notice"
		}
		written[level]++
		if written[level] <= maxAnnotations {
			fmt.Fprintf(&commands, "::%s file=%s,line=%d,title=%s::%s\n", level, commandProperty.Replace(Plain(line.File)), max(lineOf(line.File, line.Line), 1),
				commandProperty.Replace(annotationTitle(onLine[line])), commandText.Replace(annotationText(onLine[line])))
		}
	}
	_, err := io.WriteString(out, commands.String())
	return err
}

func annotationTitle(marks []mark) string {
	others := map[string]bool{}
	for _, one := range marks {
		others[one.address] = true
	}
	delete(others, marks[0].address)
	title := "tfexplain: " + Plain(marks[0].address)
	if len(others) > 0 {
		title += fmt.Sprintf(" and %d more", len(others))
	}
	return title
}

func annotationText(marks []mark) string {
	var paragraphs []string
	for _, one := range marks[:min(len(marks), maxAnnotated)] {
		paragraphs = append(paragraphs, Plain(one.message))
	}
	if len(marks) > maxAnnotated {
		paragraphs = append(paragraphs, fmt.Sprintf("The report has %d more for this line.", len(marks)-maxAnnotated))
	}
	return strings.Join(paragraphs, "\n\n")
}
