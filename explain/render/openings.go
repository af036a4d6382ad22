package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// openings say what started a story: the edited lines and what they change, and each other sort of root.
func (st *story) openings(limit int, s style) (lines []string) {
	if first := st.reached[0]; first.Action == report.Destroy || st.origins[0].Kind == "" {
		text := s.say(st.report.Steps[first.Chain].Statement)
		if first.Action == report.Destroy {
			text = s.say(report.Statement{Kind: report.IsDestroyed, Subject: first.Address, Because: &first.Grounds})
		}
		if others := countOf(st.reached) - 1; others > 0 {
			text += fmt.Sprintf(" (likewise %d more)", others)
		}
		return []string{text}
	}
	edited, others := partition(distinct(st.origins), func(one origin) bool { return one.Kind == report.PlannedChange && one.edit.IsKnown() })
	// Lines that change the same things share a sentence.
	byLine := groupBy(edited, func(one origin) string { return place(one.edit.Location) })
	groups := groupBy(byLine, func(alike []origin) string { return st.changedParts(alike, limit, raw) })
	for n, group := range groups {
		if n == limit && len(groups) > n+1 {
			lines = append(lines, "So do the edits at "+editPlaces(editsOf(slices.Concat(slices.Concat(groups[n:]...)...)), limit, s))
			break
		}
		edits := editsOf(slices.Concat(group...))
		verb := oneOrMany(len(runsOf(edits)), "changes", "change")
		lines = append(lines, fmt.Sprintf("%s %s %s%s", editPlaces(edits, limit, s), verb, st.changedParts(group[0], limit, s), stageOf(edits, s)))
	}
	for _, alike := range groupBy(others, func(one origin) string { return fmt.Sprint(one.Kind, one.Inferred) }) {
		lines = append(lines, st.rootOpening(alike, limit, s))
	}
	if line := st.otherEdits(len(edited) > 0, others, limit, s); line != "" {
		lines = append(lines, line)
	}
	return lines
}

// otherEdits names the lines that the openings do not: those on the way from a root, or else those that may have been edited.
func (st *story) otherEdits(hasEdit bool, others []origin, limit int, s style) string {
	var onTheWay, guessed []report.Edit
	for _, e := range st.entries {
		onTheWay = append(onTheWay, slices.DeleteFunc(establishedEdits(e.Edits), func(edit report.Edit) bool { return edit.IsAtRoot })...)
	}
	for _, one := range others {
		step := st.report.Steps[one.Step]
		guessed = append(guessed, only(step.Edits, func(edit report.Edit) bool { return edit.Inferred && edit.Location != step.Location })...)
	}
	switch {
	case len(onTheWay) > 0:
		return "There is also an edit on the way, at " + editPlaces(onTheWay, limit, s) + stageOf(onTheWay, s)
	case len(guessed) > 0 && !hasEdit:
		return "The value comes from " + editPlaces(guessed, limit, s) + ", which may have been edited"
	}
	return ""
}

func editsOf(origins []origin) []report.Edit {
	return distinct(only(each(origins, func(one origin) report.Edit { return one.edit }), report.Edit.IsKnown))
}

// changedParts reads "the tags of 7 resources in module.net". It names attributes only if each of the resources has them all changed.
func (st *story) changedParts(origins []origin, limit int, s style) string {
	byResource := groupBy(origins, func(one origin) string { return one.Address })
	attributesOf := func(alike []origin) []string {
		return slices.Compact(slices.Sorted(slices.Values(each(alike, func(one origin) string { return st.report.Steps[one.Step].Changes }))))
	}
	names := attributesOf(byResource[0])
	if names[0] == "" || slices.ContainsFunc(byResource, func(alike []origin) bool { return !slices.Equal(attributesOf(alike), names) }) {
		return subjectsOf(origins, s)
	}
	return "the " + s.list(names, limit) + " of " + subjectsOf(origins, s)
}

// subjectsOf names one or two resources. It counts more, and names the modules that hold them all.
func subjectsOf(origins []origin, s style) string {
	var addresses, modules []string
	shared := origins[0].Block
	for _, one := range origins {
		addresses, modules = append(addresses, one.Address), append(modules, topModule(sharedModule(one.Block, one.Block)))
		shared = sharedModule(shared, one.Block)
	}
	addresses, modules = distinct(addresses), distinct(modules)
	switch {
	case len(addresses) <= 2:
		return s.list(addresses, 2)
	case !slices.ContainsFunc(origins, func(one origin) bool { return one.Block != origins[0].Block }):
		return plural(len(addresses), "instance") + " of " + s.name(origins[0].Block)
	case shared != "":
		modules = []string{shared}
	case len(modules) > 3 || slices.Contains(modules, ""):
		return fmt.Sprintf("%s and %s", s.name(addresses[0]), plural(len(addresses)-1, "other resource"))
	}
	return plural(len(addresses), "resource") + " in " + s.list(modules, len(modules))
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

// topModule returns the first call in a module's path.
func topModule(path string) string {
	names := strings.SplitN(path, ".", 3)
	return strings.Join(names[:min(len(names), 2)], ".")
}

// rootOpening words the roots of one kind by the step at which the first of them stands.
func (st *story) rootOpening(origins []origin, limit int, s style) string {
	root := origins[0]
	step := st.report.Steps[root.Step]
	walk(st.report.Steps, root.Step, func(id report.StepID) bool {
		if below := st.report.Steps[id]; below.Kind == report.CallsImpure && step.Kind != report.CallsImpure {
			step = below
		}
		return root.Kind == report.ImpureFunction
	})
	text := s.say(step.Statement)
	if step.Subject == "" {
		text = s.name(root.Address) + ": " + text
	}
	var remarks []string
	where := st.report.Own(cmp.Or(root.edit.Location, step.Location))
	switch others := len(groupBy(origins, func(one origin) string { return one.Address })) - 1; {
	case root.Kind == report.PlannedChange && len(origins) > 1:
		text = "The plan changes " + st.changedParts(origins, limit, s)
		if slices.ContainsFunc(origins, func(one origin) bool { return st.report.Own(st.report.Steps[one.Step].Location) != where }) {
			where = report.Location{}
		}
	case others > 0 && step.Kind == report.IsRenamedFrom:
		text = subjectsOf(origins, s) + " have new addresses, and no moved block says so"
	case others > 0:
		remarks = append(remarks, fmt.Sprintf("likewise %d more", others))
	}
	if root.Kind != report.PlannedChange && root.Kind != report.AddressChanged {
		remarks = append(remarks, s.own(string(root.Kind)))
	}
	if root.Inferred {
		remarks = append(remarks, "inferred")
	}
	if where.IsKnown() && !strings.Contains(text, s.place(where)) {
		remarks = append(remarks, s.place(where))
	}
	if stage := stageOf(editsOf(origins), s); stage != "" {
		remarks = append(remarks, stage[len(" ("):len(stage)-len(")")])
	}
	if len(remarks) == 0 {
		return text
	}
	return text + " (" + strings.Join(remarks, ", ") + ")"
}
