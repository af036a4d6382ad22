package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// story is one block of a report: a cause, and the entries that it sets off.
type story struct {
	report *report.Report
	// origins are where its chains end. There are several if one edit changes several things, or several edits reach the same entries.
	origins []origin
	// reached are all the entries that it sets off. Entries are those of them that no earlier story speaks of.
	reached, entries []*entry
	// isOnlyRow is true when the table has one row, which then need not be named again.
	isOnlyRow bool
}

// origin is a root at its step, with one of the lines that are shown to be edited there, if there is any.
type origin struct {
	report.Root
	edit report.Edit
}

// storiesOf keeps the order of the entries. A destroy has a story only if there is more to say than its row does.
func storiesOf(r *report.Report, entries []*entry) (stories []*story) {
	var causes []*story
	byCause := map[string]*story{}
	for _, e := range entries {
		if e.Action == report.Destroy && e.Grounds.Because == nil && len(e.Obstacles) == 0 {
			continue
		}
		for _, one := range originsOf(r, e) {
			key := causeOf(r, e, one)
			if byCause[key] == nil {
				byCause[key] = &story{report: r, isOnlyRow: len(entries) == 1}
				causes = append(causes, byCause[key])
			}
			st := byCause[key]
			st.origins, st.reached = append(st.origins, one), slices.Compact(append(st.reached, e))
		}
	}
	isTold := map[*entry]bool{}
	reachOf := func(st *story) string {
		return strings.Join(each(st.reached, func(e *entry) string { return fmt.Sprintf("%p", e) }), "")
	}
	for _, alike := range groupBy(causes, reachOf) {
		st := alike[0]
		st.origins = slices.Concat(each(alike, func(same *story) []origin { return same.origins })...)
		for _, e := range st.reached {
			if !isTold[e] {
				isTold[e], st.entries = true, append(st.entries, e)
			}
		}
		stories = append(stories, st)
	}
	return stories
}

// causeOf is the same for the origins that a reader takes for one cause.
func causeOf(r *report.Report, e *entry, one origin) string {
	step := r.Steps[one.Step]
	switch {
	case e.Action == report.Destroy:
		return raw.say(e.Grounds)
	case step.Kind == report.ShiftsFrom || step.Kind == report.ShiftsTo:
		return "shifted in " + one.Block
	case one.edit.IsKnown():
		return place(one.edit.Location)
	case one.Kind == report.AddressChanged:
		// A module that moves renames all that it holds.
		return "moved from " + topModule(sharedModule(one.Block, one.Block))
	case one.Kind == report.PlannedChange && one.Block != e.Block && step.Changes != "" && len(e.Roots) > 2:
		// Without the history, the same change to many resources is likely one edit.
		return "changed " + step.Changes
	}
	return string(one.Kind) + " " + localName(one.Block, e.Module)
}

// originsOf returns where an entry's chains end. A real change is made whatever its reads wait for, so what
// only makes them wait is left to `why`. An entry with no root gets one origin that is empty.
func originsOf(r *report.Report, e *entry) (origins []origin) {
	if e.Verdict == report.Real {
		origins = gatherOrigins(r, e, false)
	}
	if len(origins) == 0 && e.Action != report.Destroy {
		origins = gatherOrigins(r, e, true)
	}
	if len(origins) == 0 {
		return []origin{{Root: report.Root{Step: e.Chain}}}
	}
	return origins
}

func gatherOrigins(r *report.Report, e *entry, followsWaits bool) (origins []origin) {
	// A step may hold a root that a stronger one has outweighed.
	type rootKey struct {
		block string
		kind  report.RootKind
	}
	isRoot, seen := map[rootKey]bool{}, map[report.StepID]bool{}
	var sure, inferred []report.StepID
	for _, finding := range e.all {
		sure = append(sure, finding.Chain)
		for _, root := range finding.Roots {
			isRoot[rootKey{root.Block, root.Kind}] = true
		}
	}
	for isInferred := false; len(sure)+len(inferred) > 0; sure = sure[1:] {
		if len(sure) == 0 {
			sure, inferred, isInferred = inferred, nil, true
		}
		id, step := sure[0], &r.Steps[sure[0]]
		if seen[id] || step.IsWait() && !followsWaits {
			continue
		}
		seen[id] = true
		for _, root := range step.Roots {
			if root.Step, root.Inferred = id, root.Inferred || isInferred; isRoot[rootKey{root.Block, root.Kind}] {
				origins = append(origins, originsAt(root, step)...)
			}
		}
		for _, cause := range step.Causes {
			if cause.Inferred {
				inferred = append(inferred, cause.Step)
			} else {
				sure = append(sure, cause.Step)
			}
		}
	}
	return origins
}

func originsAt(root report.Root, step *report.Step) (origins []origin) {
	for _, edit := range step.Edits {
		// One line is enough to show where something has moved to.
		if !edit.Inferred && !root.Inferred && (root.Kind != report.AddressChanged || len(origins) == 0) {
			origins = append(origins, origin{root, edit})
		}
	}
	if len(origins) == 0 {
		return []origin{{Root: root}}
	}
	return origins
}

// walk visits a step and its causes, nearest first and once each. Visit returns false to go no further down.
func walk(steps []report.Step, start report.StepID, visit func(report.StepID) bool) {
	seen := map[report.StepID]bool{start: true}
	for queue := []report.StepID{start}; len(queue) > 0; queue = queue[1:] {
		if !visit(queue[0]) {
			continue
		}
		for _, cause := range steps[queue[0]].Causes {
			if !seen[cause.Step] {
				seen[cause.Step], queue = true, append(queue, cause.Step)
			}
		}
	}
}
