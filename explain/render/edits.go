package render

import (
	"cmp"
	"fmt"
	"slices"

	"tfexplain/explain/report"
)

func establishedEdits(edits []report.Edit) []report.Edit {
	return only(edits, func(edit report.Edit) bool { return !edit.Inferred })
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
	named, rest := cutAt(runsOf(edits), limit)
	texts := each(named, func(r run) string {
		if r.last > r.Line {
			return fmt.Sprintf("%s-%d", s.place(r.Location), r.last)
		}
		return s.place(r.Location)
	})
	return joinWithAnd(withRest(texts, len(rest), oneOrMany(len(rest), "%d more edit", "%d more edits")))
}

// stageOf points out an edit that a reviewer would not find in the request.
func stageOf(edits []report.Edit, s style) string {
	merged := only(edits, func(edit report.Edit) bool { return edit.Stage == report.Merged })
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
