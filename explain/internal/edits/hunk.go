package edits

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"tfexplain/explain/report"
)

// hunk is the smallest difference between a revision and the planned source that can be undone on its own.
type hunk struct {
	// Location is in the planned source. For lines that were removed, it is the line that took their place.
	report.Location
	lastLine int
	// argument is the one that holds the hunk. It is empty in a file that has none, such as a template.
	argument string
	// start and end are the bytes of the planned argument or file that stand where the revision has old.
	start, end int
	old        string
	// isPresence is true when a whole file or definition is new or gone. Such a hunk has no bytes.
	isPresence, isGone bool
	// isFinalBreak is true for a line break that is added at the end of a file, which leaves no line to point to.
	isFinalBreak bool
	// index counts the hunks of one revision.
	index int
}

// excerpt is the text of an argument, or of a whole file.
type excerpt struct {
	text string
	// lines holds the number of each line. Without it they count from 1.
	lines []int
	// isHCL is true when brackets must stay in pairs, and the spaces between words mean nothing.
	isHCL bool
}

func (e excerpt) line(n int) int {
	if len(e.lines) == 0 {
		return n + 1
	}
	return e.lines[min(n, len(e.lines)-1)]
}

// textDiff is some planned arguments, with the hunks that lead back to a revision's, in order.
type textDiff struct {
	planned map[string]excerpt
	hunks   []*hunk
}

// compareArguments takes a function that gives the planned line which stands in the place of an old one.
func (r *revision) compareArguments(file string, old, planned map[string]excerpt, linesAbove int, placeOf func(oldLine int) int) textDiff {
	diff := textDiff{planned: planned}
	for _, name := range namesInEither(old, planned) {
		for _, h := range planned[name].hunksFrom(old[name].text) {
			h.File, h.argument, h.Line, h.lastLine = file, name, linesAbove+h.Line, linesAbove+h.lastLine
			if planned[name].text == "" {
				h.Line = placeOf(old[name].line(0))
				h.lastLine = h.Line
			}
			diff.hunks = append(diff.hunks, r.add(h))
		}
	}
	return diff
}

// undo returns the text of all the arguments, with some hunks undone.
func (d textDiff) undo(undoes func(*hunk) bool) string {
	var text strings.Builder
	undone := map[string][]*hunk{}
	for _, h := range only(d.hunks, undoes) {
		undone[h.argument] = append(undone[h.argument], h)
	}
	for _, name := range namesInEither(d.planned, undone) {
		planned, end := d.planned[name].text, 0
		for _, h := range undone[name] {
			text.WriteString(planned[end:h.start] + h.old)
			end = h.end
		}
		text.WriteString(planned[end:])
	}
	return text.String()
}

// hunksFrom compares the excerpt with what stood in its place. Each hunk is one line wherever that can be undone alone.
func (e excerpt) hunksFrom(old string) (hunks []*hunk) {
	if old == e.text {
		return nil
	}
	if isBinary := strings.Contains(old+e.text, "\x00"); isBinary || old == "" || e.text == "" {
		return []*hunk{{Location: report.Location{Line: e.line(0)}, lastLine: e.line(max(0, len(e.lines)-1)), end: len(e.text), old: old}}
	}
	oldLines, lines := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(e.text))
	spelling := func(line string) string { return line }
	if e.isHCL && !strings.Contains(old, "<<") && !strings.Contains(e.text, "<<") {
		spelling = withoutLayout
	}
	end, openBrackets, oldEnd := 0, 0, 0
	for _, pair := range align(oldLines, lines) {
		before, after := strings.Join(oldLines[pair.Start:pair.End], ""), strings.Join(lines[pair.ReplStart:pair.ReplEnd], "")
		start := end
		end += len(after)
		switch last := len(hunks) - 1; {
		case openBrackets != 0 && hunks[last].end == start && oldEnd == pair.Start:
			hunks[last].old += before
			hunks[last].end, hunks[last].lastLine = end, max(hunks[last].Line, e.line(max(0, pair.ReplEnd-1)))
		case spelling(before) == spelling(after):
			continue
		default:
			line := e.line(min(pair.ReplStart, len(lines)-1))
			if isRemoval := after == ""; isRemoval && last >= 0 && hunks[last].end == start {
				// It belongs to the edit just above it.
				line = hunks[last].lastLine
			}
			hunks = append(hunks, &hunk{Location: report.Location{Line: line}, lastLine: line, start: start, end: end, old: before})
			hunks[last+1].isFinalBreak = pair.ReplEnd == len(lines) && (after == before+"\n" || after == before+"\r\n")
			openBrackets = 0
		}
		oldEnd = pair.End
		if e.isHCL {
			openBrackets += bracketsOpened(after) - bracketsOpened(before)
		}
	}
	return hunks
}

// align pairs each line with its counterpart, or with none. Lines are matched by their
// words, those that are left by the name that they set, and the rest by their position.
func align(old, planned []string) []lcs.Diff {
	var pairs []lcs.Diff
	byPosition := func(run lcs.Diff) {
		for run.Start < run.End || run.ReplStart < run.ReplEnd {
			pair := lcs.Diff{Start: run.Start, End: min(run.Start+1, run.End), ReplStart: run.ReplStart, ReplEnd: min(run.ReplStart+1, run.ReplEnd)}
			pairs, run.Start, run.ReplStart = append(pairs, pair), pair.End, pair.ReplEnd
		}
	}
	match := func(run lcs.Diff, key func(string) string, unmatched func(lcs.Diff)) {
		oldAt, plannedAt := run.Start, run.ReplStart
		for _, gap := range lcs.DiffLines(keysOf(old[run.Start:run.End], key), keysOf(planned[run.ReplStart:run.ReplEnd], key)) {
			gap = lcs.Diff{Start: run.Start + gap.Start, End: run.Start + gap.End, ReplStart: run.ReplStart + gap.ReplStart, ReplEnd: run.ReplStart + gap.ReplEnd}
			byPosition(lcs.Diff{Start: oldAt, End: gap.Start, ReplStart: plannedAt, ReplEnd: gap.ReplStart})
			unmatched(gap)
			oldAt, plannedAt = gap.End, gap.ReplEnd
		}
		byPosition(lcs.Diff{Start: oldAt, End: run.End, ReplStart: plannedAt, ReplEnd: run.ReplEnd})
	}
	match(lcs.Diff{End: len(old), ReplEnd: len(planned)}, withoutLayout, func(run lcs.Diff) { match(run, nameSet, byPosition) })
	return pairs
}

func keysOf(lines []string, key func(string) string) []string {
	keys := make([]string, len(lines))
	for n, line := range lines {
		keys[n] = key(line)
	}
	return keys
}

// nameSet is what stands before the "=" or ":" of a line, or else the whole line.
func nameSet(line string) string {
	if at := strings.IndexAny(line, "=:"); at >= 0 {
		line = line[:at]
	}
	return strings.TrimSpace(line)
}

// withoutLayout evens out what `terraform fmt` changes: indentation, the alignment of "=", and line endings.
func withoutLayout(line string) string {
	ending := ""
	if strings.HasSuffix(line, "\n") {
		ending = "\n"
	}
	name, value, isAssignment := strings.Cut(line, "=")
	if !isAssignment || strings.Count(name, `"`)%2 == 1 || strings.Contains(name, "${") {
		return strings.TrimSpace(line) + ending
	}
	return strings.TrimSpace(name) + "=" + strings.TrimSpace(value) + ending
}

// bracketsOpened counts the brackets that a line of HCL leaves open, less those that it closes.
func bracketsOpened(line string) (open int) {
	inQuotes := false
	for at := 0; at < len(line); at++ {
		switch char := line[at]; {
		case char == '\\':
			at++
		case char == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case char == '#':
			return open
		case strings.IndexByte("{[(", char) >= 0:
			open++
		case strings.IndexByte("}])", char) >= 0:
			open--
		}
	}
	return open
}
