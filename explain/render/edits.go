package render

import (
	"cmp"
	"fmt"
	"slices"

	"tfexplain/explain/report"
)

func establishedEdits(edits []report.Edit) []report.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit report.Edit) bool { return edit.Inferred })
}

// run is some edited lines that follow each other. A reader takes them for one edit.
type run struct {
	report.Location
	last int
}

func runsOf(edits []report.Edit) (runs []run) {
	inOrder := slices.SortedFunc(slices.Values(edits), func(a, b report.Edit) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	for _, edit := range inOrder {
		if n := len(runs) - 1; n >= 0 && runs[n].File == edit.File && edit.Line <= runs[n].last+1 {
			runs[n].last = edit.Line
		} else {
			runs = append(runs, run{edit.Location, edit.Line})
		}
	}
	return runs
}

func editPlaces(edits []report.Edit, limit int, s style) string {
	var texts []string
	runs := runsOf(edits)
	for _, r := range runs[:min(len(runs), limit)] {
		text := s.place(r.Location)
		if r.last > r.Line {
			text += fmt.Sprintf("-%d", r.last)
		}
		texts = append(texts, text)
	}
	if len(runs) > limit {
		texts = append(texts, plural(len(runs)-limit, "more edit"))
	}
	return joinWithAnd(texts)
}

// stageOf points out an edit that a reviewer would not find in the request.
func stageOf(edits []report.Edit, s style) string {
	merged := slices.DeleteFunc(slices.Clone(edits), func(edit report.Edit) bool { return edit.Stage != report.Merged })
	isAll := func(stage report.Stage) bool {
		return !slices.ContainsFunc(edits, func(edit report.Edit) bool { return edit.Stage != stage })
	}
	const shortCommit = 7
	commit := func(edit report.Edit) string { return s.name(edit.Commit[:min(len(edit.Commit), shortCommit)]) }
	switch {
	case len(edits) == 0:
	case len(merged) == len(edits):
		return fmt.Sprintf(" (merged earlier in %s, and never applied)", commit(merged[0]))
	case len(merged) > 0:
		return fmt.Sprintf(" (%s was merged earlier in %s, and never applied)", s.place(merged[0].Location), commit(merged[0]))
	case isAll(report.InRequest):
		return " (in this request)"
	case isAll(report.Uncommitted):
		return " (not committed)"
	case isAll(report.Committed) && len(edits) == 1:
		return " (commit " + commit(edits[0]) + ")"
	}
	return ""
}
