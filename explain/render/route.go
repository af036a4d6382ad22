package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// route is one way in which a story's cause reaches some of its entries.
type route struct {
	// link is the step that carries the cause on: a wait, or the use of a value.
	link report.Step
	// targets are what the link names: several, where entries of one depends_on defer the same reads.
	targets []string
	// reads are the data sources that the link defers. There are none for the use of a value.
	reads   []string
	entries []*entry
	// attributes are those of each entry that the route leads to.
	attributes map[*entry][]string
}

// maxRouted bounds the entries of a story whose routes are looked for, since each means a walk of the graph.
const maxRouted = 200

// routes lists the ways from the cause to the entries. An entry that is its own cause has none.
func (st *story) routes() (routes []*route) {
	type key struct {
		kind     report.Kind
		other    string
		location report.Location
	}
	byKey := map[key]*route{}
	add := func(link report.Step, read string, e *entry, attribute string) {
		target := waitOf(link).Other
		k := key{link.Kind, target, link.Location}
		if byKey[k] == nil {
			byKey[k] = &route{link: link, targets: []string{target}, attributes: map[*entry][]string{}}
			routes = append(routes, byKey[k])
		}
		byKey[k].reads, byKey[k].entries = append(byKey[k].reads, read), append(byKey[k].entries, e)
		byKey[k].attributes[e] = distinct(append(byKey[k].attributes[e], attribute))
	}
	known := map[report.StepID]bool{}
	for _, one := range st.origins {
		known[one.Step] = true
	}
	for _, e := range st.reached[:min(len(st.reached), maxRouted)] {
		for _, start := range st.report.Steps[e.Chain].Causes {
			st.findRoutes(e, start.Step, known, add)
		}
	}
	for _, r := range routes {
		r.reads, r.entries = slices.DeleteFunc(distinct(r.reads), func(read string) bool { return read == "" }), distinct(r.entries)
	}
	return mergeAlike(routes)
}

func mergeAlike(routes []*route) (merged []*route) {
	for _, r := range routes {
		if last := len(merged) - 1; last >= 0 && merged[last].takesSameWay(r) {
			merged[last].targets = append(merged[last].targets, r.targets...)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (r *route) takesSameWay(other *route) bool {
	first, second := waitOf(r.link), waitOf(other.link)
	return r.link.IsWait() && first.Kind == second.Kind && first.Subject == second.Subject &&
		slices.Equal(r.reads, other.reads) && slices.Equal(r.entries, other.entries)
}

// waitOf returns the statement that says how a step waits, without the one that says how far that reaches.
func waitOf(step report.Step) report.Statement {
	if step.Kind == report.WaitsForAllAbove {
		return *step.Because
	}
	return step.Statement
}

// leadsHere is true for a step with one of the story's origins at or below it. Known holds the answers so far.
func (st *story) leadsHere(id report.StepID, known map[report.StepID]bool) bool {
	if _, ok := known[id]; !ok {
		known[id] = false
		known[id] = slices.ContainsFunc(st.report.Steps[id].Causes, func(cause report.Link) bool { return st.leadsHere(cause.Step, known) })
	}
	return known[id]
}

// findRoutes follows one of an entry's values down to the reads that wait. Where none does, it takes the last use of a resource.
func (st *story) findRoutes(e *entry, start report.StepID, known map[report.StepID]bool, add func(link report.Step, read string, e *entry, attribute string)) {
	steps := st.report.Steps
	var use *report.Step
	hasWait, deferred, attribute := false, "", steps[start].Attribute
	walk(steps, start, func(id report.StepID) bool {
		step := &steps[id]
		if !st.leadsHere(id, known) {
			return false
		}
		switch step.Kind {
		case report.IsDeferred:
			deferred = e.blockOfRead(step.Subject)
			for _, cause := range step.Causes {
				if steps[cause.Step].IsWait() && st.leadsHere(cause.Step, known) {
					hasWait = true
					add(steps[cause.Step], deferred, e, attribute)
				}
			}
		case report.UsesUnknown, report.Uses, report.TriggeredBy:
			use = step
		}
		return !step.IsWait()
	})
	switch {
	case hasWait:
	case use != nil:
		add(*use, deferred, e, attribute)
	case deferred != "":
		add(report.Step{}, deferred, e, attribute)
	}
}

// blockOfRead leaves the keys out of a read's address. The wait is the same for all of its instances.
func (e *entry) blockOfRead(address string) string {
	if at := slices.IndexFunc(e.Reads, func(read report.Read) bool { return read.Address == address }); at >= 0 {
		return e.Reads[at].Block
	}
	return address
}

// within returns a style that leaves out the module which the line above has named.
func (r *route) within(s style) style {
	wait := waitOf(r.link)
	if wait.Kind != report.WaitsWithModule {
		return s
	}
	name := s.name
	s.name = func(address string) string {
		for _, prefix := range []string{wait.Subject + ".", wait.Subject + "[*]."} {
			address = strings.TrimPrefix(address, prefix)
		}
		return name(address)
	}
	return s
}

// lines words a route from the cause down, each line one level deeper than the last. In short, it leaves out what the reads make unknown.
func (r *route) lines(st *story, limit int, isShort bool, s style) []string {
	whole := s
	s = r.within(s)
	target, count := r.target(st, limit, s)
	reads := fmt.Sprintf("%s %s not read until apply", s.list(r.reads, limit), oneOrMany(len(r.reads), "is", "are"))
	someReads := oneOrMany(len(r.reads), "a data source", "data sources")
	effect := fmt.Sprintf("%s, so %s %s unknown", reads, target, oneOrMany(count, "is", "are"))
	switch {
	case r.link.Kind == report.TriggeredBy:
		text := fmt.Sprintf("%s of %s names %s", s.own("replace_triggered_by"), labelsOf(r.entries, limit, s), s.name(r.link.Other))
		if location := st.report.Own(r.link.Location); location.IsKnown() {
			text += " (" + s.place(location) + ")"
		}
		return []string{text}
	case len(r.reads) == 0:
		return []string{fmt.Sprintf("%s %s %s", target, oneOrMany(count, "uses", "use"), r.usedValue(s))}
	case r.link.IsWait() && isShort && (waitOf(r.link).Kind == report.WaitsByDependsOn || waitOf(r.link).Kind == report.WaitsByReference):
		return []string{r.waitLine(st.report, s.list(r.reads, limit), whole)}
	case r.link.IsWait() && isShort:
		return []string{r.waitLine(st.report, someReads, whole) + ", so " + reads}
	case r.link.IsWait():
		return []string{r.waitLine(st.report, someReads, whole), effect}
	case r.link.Kind != "":
		return []string{"a data source uses " + r.usedValue(s), effect}
	}
	return []string{effect}
}

// target names what a route leads to, and counts that for the verb. It names attributes only if it leads to them in every entry.
func (r *route) target(st *story, limit int, s style) (text string, count int) {
	names, labels := r.attributes[r.entries[0]], labelsOf(r.entries, limit, s)
	switch {
	case slices.Contains(names, "") || slices.ContainsFunc(r.entries, func(e *entry) bool { return !slices.Equal(r.attributes[e], names) }):
		return "a value of " + labels, 1
	case st.isOnlyRow:
		return s.list(names, limit), len(names)
	}
	return s.list(names, limit) + " of " + labels, len(names)
}

func (r *route) usedValue(s style) string {
	if r.link.Kind == report.UsesUnknown {
		return s.name(r.link.Other) + ", which is unknown until apply"
	}
	return s.name(r.link.Other)
}

// waitLine says which line makes the reads wait, and for what.
func (r *route) waitLine(rep *report.Report, who string, s style) string {
	wait, target := waitOf(r.link), s.list(distinct(r.targets), s.maxNames)
	if r.link.Kind == report.WaitsForAllAbove {
		target = "all in or behind " + target
	}
	culprit := s.own("depends_on")
	switch wait.Kind {
	case report.WaitsByReference:
		culprit = "a reference"
	case report.WaitsByDependsOn:
	case report.WaitsWithModule:
		who = s.name(wait.Subject)
	case report.WaitsByWholeModule, report.WaitsByModuleCount:
		who = "whatever uses " + s.name(wait.Subject) + " as a whole"
	case report.WaitsByCondition:
		culprit, target = "a condition", "all that it depends on"
	default:
		return s.say(wait)
	}
	if location := rep.Own(r.link.Location); location.IsKnown() && location == r.link.Location {
		culprit += " at " + s.place(location)
	} else if location.IsKnown() {
		culprit += " inside the module called at " + s.place(location)
	}
	return fmt.Sprintf("%s makes %s wait for %s", culprit, who, target)
}
