package offers

import (
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/patch"
)

var (
	interpolation = regexp.MustCompile(`\$\{[^}]*\}`)
	// A gap is the trailing spaces, line break and blank lines after a line.
	plainGap  = regexp.MustCompile(`(?:[ \t]*\r?\n)+(?:[ \t]*$)?|[ \t]*$`)
	quotedGap = regexp.MustCompile(`(?:(?: |\\t)*(?:\\r)?\\n)+(?:(?: |\\t)*$)?|(?: |\\t)*$`)
	escaper   = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`)
)

type line struct {
	text string
	// The gap after the line lies between start and end.
	start, end int
}

// gives is true when a line of a template can have become a line of the script.
func (l line) gives(rendered string) bool {
	literals := interpolation.Split(l.text, -1)
	if len(literals) == 1 {
		return l.text == rendered
	}
	first, last := literals[0], literals[len(literals)-1]
	return first+last != "" && strings.HasPrefix(rendered, first) && strings.HasSuffix(rendered, last)
}

// linesOf cuts text at its gaps. The first line is empty, and its gap is the blank lines at the top.
func linesOf(text string, gap *regexp.Regexp) []line {
	lines, from := []line{{}}, 0
	for _, at := range gap.FindAllStringIndex(text, -1) {
		if at[0] == 0 {
			lines[0].end = at[1]
		} else {
			lines = append(lines, line{strings.TrimSpace(text[from:at[0]]), at[0], at[1]})
		}
		from = at[1]
	}
	return lines
}

// restoreGaps gives each line in the source the whitespace that follows it in the deployed script, unless that has a CR.
func (o *Offerer) restoreGaps(change *patch.Change, passage passage, deployed, coming bootscript.Script) {
	old, planned := linesOf(deployed.Text, plainGap), linesOf(coming.Text, plainGap)
	if len(old) != len(planned) {
		return
	}
	var changed []int
	for n := range planned {
		if deployed.Text[old[n].start:old[n].end] != coming.Text[planned[n].start:planned[n].end] {
			changed = append(changed, n)
		}
	}
	gap, spell := plainGap, func(text string) string { return text }
	if passage.isQuoted {
		gap, spell = quotedGap, escaper.Replace
	}
	// The file was read when the passage was found.
	content, _ := o.Text.Read(passage.file)
	text, hasMark := strings.CutPrefix(string(content[passage.start:passage.end]), patch.ByteOrderMark)
	offset := passage.end - len(text)
	if passage.isFile && hasMark && !strings.Contains(deployed.Layers, "unicode") && strings.Contains(coming.Layers, "unicode") {
		change.ReplaceBytes(passage.file, 0, offset, "")
	}
	lines := linesOf(text, gap)
	for n, line := range lines {
		// A template with as many lines as the script has each in its place. In another, the text must tell.
		if len(lines) != len(planned) {
			at := slices.IndexFunc(changed, func(n int) bool { return line.gives(planned[n].text) })
			if n == 0 || at < 0 {
				continue
			}
			n = changed[at]
		}
		was, is := spell(deployed.Text[old[n].start:old[n].end]), spell(coming.Text[planned[n].start:planned[n].end])
		// At its end, a passage's gap runs into whatever follows it in the script.
		if rest, ok := strings.CutPrefix(is, text[line.start:line.end]); ok && was != is && strings.HasSuffix(was, rest) && strings.Count(was, spell("\r")) == strings.Count(rest, spell("\r")) {
			change.ReplaceBytes(passage.file, offset+line.start, offset+line.end, strings.TrimSuffix(was, rest))
		}
	}
}
