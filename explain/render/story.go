package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// story tells of one cause, and of the entries that it sets off.
type story struct {
	report  *report.Report
	entries []*entry
	// isOnlyRow is true when the table has one row, which then need not be named again.
	isOnlyRow bool
}

// storiesOf keeps the order of the entries. A destroy has a story only if there is more to say than its row does.
func storiesOf(r *report.Report, entries []*entry) (stories []*story) {
	causes, byCause := causeKeys{}, map[string]*story{}
	for _, e := range entries {
		key := causes.of(e.Finding)
		if e.Action == report.Destroy {
			if e.Grounds.Because == nil && len(e.Obstacles) == 0 {
				continue
			}
			key = raw.say(e.Grounds)
		} else if len(e.Roots) == 1 && isShift(r.Steps[e.Roots[0].Step].Statement) {
			key = "shifted in " + e.Roots[0].Block
		} else if e.Action == report.Recreate || len(e.Roots) == 1 && e.Roots[0].Kind == report.AddressChanged {
			// A module that moves renames all that it holds.
			key = "moved from " + e.Module
		}
		if byCause[key] == nil {
			byCause[key] = &story{report: r, isOnlyRow: len(entries) == 1}
			stories = append(stories, byCause[key])
		}
		byCause[key].entries = append(byCause[key].entries, e)
	}
	return stories
}

func isShift(statement report.Statement) bool {
	return statement.Kind == report.ShiftsFrom || statement.Kind == report.ShiftsTo
}

// causes gathers the distinct roots and edits of all the story's findings.
func (st *story) causes() (roots []report.Root, edits []report.Edit) {
	seen := map[*report.Causes]bool{}
	for _, e := range st.entries {
		for _, finding := range e.all {
			if !seen[finding.Causes] {
				seen[finding.Causes] = true
				roots, edits = append(roots, finding.Roots...), append(edits, finding.Edits...)
			}
		}
	}
	return distinct(roots), distinct(edits)
}

// openings say what started it all: the edited lines and what they change, and each other sort of root.
func (st *story) openings(limit int, s style) (lines []string) {
	if first := st.entries[0]; first.Action == report.Destroy {
		text := s.say(report.Statement{Kind: report.IsDestroyed, Subject: first.Address, Because: &first.Grounds})
		if others := countOf(st.entries) - 1; others > 0 {
			text += fmt.Sprintf(" (likewise %d more)", others)
		}
		return []string{text}
	}
	roots, edits := st.causes()
	atRoots, onTheWay := partition(establishedEdits(edits), func(edit report.Edit) bool { return edit.IsAtRoot })
	edited, others := partition(roots, func(root report.Root) bool {
		return root.Kind == report.PlannedChange && len(atRoots) > 0 && len(establishedEdits(st.report.Steps[root.Step].Edits)) > 0
	})
	if len(edited) > 0 {
		lines = append(lines, editOpening(atRoots, edited, limit, s))
	}
	byKind := map[report.RootKind][]report.Root{}
	var kinds []report.RootKind
	for _, root := range others {
		kinds, byKind[root.Kind] = append(kinds, root.Kind), append(byKind[root.Kind], root)
	}
	for _, kind := range distinct(kinds) {
		for _, alike := range byCertainty(byKind[kind]) {
			lines = append(lines, st.rootOpening(alike, limit, s))
		}
	}
	switch all := slices.Concat(atRoots, onTheWay); {
	case len(edited) > 0 && len(onTheWay) > 0:
		lines = append(lines, "There is also an edit on the way, at "+editPlaces(onTheWay, limit, s)+stageOf(onTheWay, s))
	case len(edited) > 0:
	case len(all) > 0:
		lines = append(lines, fmt.Sprintf("The %s at %s%s", oneOrMany(len(runsOf(all)), "edit is", "edits are"), editPlaces(all, limit, s), stageOf(all, s)))
	case slices.ContainsFunc(edits, func(edit report.Edit) bool { return !st.isAtRoot(edit, roots) }):
		lines = append(lines, "The value comes from "+editPlaces(edits, limit, s)+", which may have been edited")
	}
	return lines
}

// byCertainty sets the resources that are only inferred to be roots apart, since an opening is marked as a whole.
func byCertainty(roots []report.Root) [][]report.Root {
	isEstablished := map[string]bool{}
	for _, root := range roots {
		isEstablished[root.Address] = isEstablished[root.Address] || !root.Inferred
	}
	inferred, established := partition(roots, func(root report.Root) bool { return root.Inferred })
	inferred = slices.DeleteFunc(inferred, func(root report.Root) bool { return isEstablished[root.Address] })
	return slices.DeleteFunc([][]report.Root{established, inferred}, func(alike []report.Root) bool { return len(alike) == 0 })
}

func partition[T any](items []T, isFirst func(T) bool) (first, rest []T) {
	for _, item := range items {
		if isFirst(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return first, rest
}

// isAtRoot is true for a line that the opening of a root names already.
func (st *story) isAtRoot(edit report.Edit, roots []report.Root) bool {
	return len(roots) > 0 && st.report.Steps[roots[0].Step].Location == edit.Location
}

// partsOf reads "the tags of 7 resources in module.net". An empty attribute stands for a whole resource.
func partsOf(attributes []string, roots []report.Root, limit int, s style) string {
	if slices.Contains(attributes, "") {
		return subjectsOf(roots, s)
	}
	return "the " + s.list(distinct(attributes), limit) + " of " + subjectsOf(roots, s)
}

func (st *story) changedParts(roots []report.Root, limit int, s style) string {
	var attributes []string
	for _, root := range roots {
		attributes = append(attributes, st.changedAttribute(root))
	}
	return partsOf(attributes, roots, limit, s)
}

func (st *story) changedAttribute(root report.Root) string {
	statement := st.report.Steps[root.Step].Statement
	if statement.Attribute == "" && statement.Because != nil {
		return statement.Because.Attribute
	}
	return statement.Attribute
}

// subjectsOf names one or two resources. It counts more, and names the module that holds them all.
func subjectsOf(roots []report.Root, s style) string {
	count, module := 0, roots[0].Block
	var addresses []string
	for _, root := range roots {
		count, addresses = count+max(root.Count, 1), append(addresses, root.Address)
		module = sharedModule(module, root.Block)
	}
	switch {
	case count == len(roots) && count <= 2:
		return s.list(distinct(addresses), 2)
	case !slices.ContainsFunc(roots, func(root report.Root) bool { return root.Block != roots[0].Block }):
		return plural(count, "instance") + " of " + s.name(roots[0].Block)
	case module != "":
		return plural(count, "resource") + " in " + s.name(module)
	}
	return fmt.Sprintf("%s and %s", s.name(roots[0].Address), plural(count-1, "other resource"))
}

// sharedModule returns the path of the innermost module that two addresses without keys are both in.
func sharedModule(a, b string) string {
	first, second := strings.Split(a, "."), strings.Split(b, ".")
	n := 0
	for n+1 < min(len(first), len(second)) && first[n] == "module" && slices.Equal(first[n:n+2], second[n:n+2]) {
		n += 2
	}
	return strings.Join(first[:n], ".")
}

// rootOpening words the roots of one kind by the step at which the first of them stands.
func (st *story) rootOpening(roots []report.Root, limit int, s style) string {
	root := roots[0]
	step := st.report.Steps[root.Step]
	if call := st.below(root.Step, report.CallsImpure); call != nil && root.Kind == report.ImpureFunction {
		step = *call
	}
	text := s.say(step.Statement)
	if step.Subject == "" {
		text = s.name(root.Address) + ": " + text
	}
	var remarks []string
	if others := countRoots(roots) - 1; others > 0 && root.Kind == report.PlannedChange {
		text = "The plan changes " + st.changedParts(roots, limit, s)
	} else if others > 0 {
		remarks = append(remarks, fmt.Sprintf("likewise %d more", others))
	}
	if root.Kind != report.PlannedChange {
		remarks = append(remarks, s.own(string(root.Kind)))
	}
	if root.Inferred {
		remarks = append(remarks, "inferred")
	}
	if where := st.report.Own(step.Location); where.IsKnown() {
		remarks = append(remarks, s.place(where))
	}
	if len(remarks) == 0 {
		return text
	}
	return text + " (" + strings.Join(remarks, ", ") + ")"
}

func countRoots(roots []report.Root) (count int) {
	for _, root := range roots {
		count += max(root.Count, 1)
	}
	return count
}

// below returns the nearest step of a kind at or below another, or nil.
func (st *story) below(start report.StepID, kind report.Kind) (found *report.Step) {
	walk(st.report.Steps, start, func(id report.StepID) bool {
		if found == nil && st.report.Steps[id].Kind == kind {
			found = &st.report.Steps[id]
		}
		return found == nil
	})
	return found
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
