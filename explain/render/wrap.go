package render

import (
	"cmp"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// wrap breaks text into lines of at most the given width, at spaces. A word that is too long for
// a line of its own, as an address can be, is broken after a dot or a slash.
func wrap(text string, width int) (lines []string) {
	if len(text) <= width {
		return []string{text}
	}
	line, used := "", 0
	for word := range strings.SplitSeq(text, " ") {
		size := twwidth.Width(word)
		if line != "" && used+1+size <= width {
			line, used = line+" "+word, used+1+size
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		for size > width {
			head := headOf(word, width)
			if head == word {
				break
			}
			lines, word, size = append(lines, head), word[len(head):], size-twwidth.Width(head)
		}
		line, used = word, size
	}
	// A break can bring a workflow command to the start of a line.
	return each(append(lines, line), Plain)
}

// headOf ends at the last dot or slash that fits, or else at the first. It never breaks a name.
func headOf(word string, width int) string {
	end := 0
	for at, r := range word {
		if r != '.' && r != '/' || strings.HasPrefix(word[at+1:], "/") {
			continue
		}
		if end > 0 && twwidth.Width(word[:at+1]) > width {
			break
		}
		end = at + 1
	}
	return word[:cmp.Or(end, len(word))]
}
