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
	add := func(link report.Step, read string, e *entry) {
		target := waitOf(link).Other
		k := key{link.Kind, target, link.Location}
		if byKey[k] == nil {
			byKey[k] = &route{link: link, targets: []string{target}}
			routes = append(routes, byKey[k])
		}
		byKey[k].reads, byKey[k].entries = append(byKey[k].reads, read), append(byKey[k].entries, e)
	}
	for _, e := range st.entries[:min(len(st.entries), maxRouted)] {
		st.findRoutes(e, add)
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

// findRoutes follows an entry's values down to the reads that wait. Where none does, it takes the last use of a resource.
func (st *story) findRoutes(e *entry, add func(link report.Step, read string, e *entry)) {
	steps := st.report.Steps
	var use *report.Step
	hasWait, deferred := false, ""
	walk(steps, e.Chain, func(id report.StepID) bool {
		step := &steps[id]
		switch step.Kind {
		case report.IsDeferred:
			deferred = e.blockOfRead(step.Subject)
			for _, cause := range step.Causes {
				if steps[cause.Step].IsWait() {
					hasWait = true
					add(steps[cause.Step], deferred, e)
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
		add(*use, deferred, e)
	case deferred != "":
		add(report.Step{}, deferred, e)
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

// lines words a route from the cause down, each line one level deeper than the last.
func (r *route) lines(st *story, limit int, s style) (lines []string) {
	rep, whole := st.report, s
	s = r.within(s)
	var attributes []string
	for _, e := range r.entries {
		attributes = append(attributes, e.ForcedBy...)
		if e.Action == report.Fail {
			attributes = append(attributes, e.Grounds.Attribute)
		}
	}
	attributes = distinct(attributes)
	labels := labelsOf(r.entries, limit, s)
	target := labels
	if len(attributes) > 0 {
		target = s.list(attributes, limit)
		if !st.isOnlyRow {
			target += " of " + labels
		}
	}
	where := ""
	if location := rep.Own(r.link.Location); location.IsKnown() {
		where = " (" + s.place(location) + ")"
	}
	switch {
	case r.link.Kind == report.TriggeredBy:
		return []string{fmt.Sprintf("%s of %s names %s%s", s.own("replace_triggered_by"), labels, s.name(r.link.Other), where)}
	case len(r.reads) == 0:
		return []string{fmt.Sprintf("%s %s %s", target, oneOrMany(max(len(attributes), 1), "uses", "use"), r.usedValue(s))}
	case r.link.IsWait():
		lines = append(lines, r.waitLine(rep, whole))
	case r.link.Kind != "":
		lines = append(lines, "a data source uses "+r.usedValue(s))
	}
	return append(lines, fmt.Sprintf("%s %s not read until apply, so %s %s unknown",
		s.list(r.reads, limit), oneOrMany(len(r.reads), "is", "are"), target, oneOrMany(max(len(attributes), 1), "is", "are")))
}

func (r *route) usedValue(s style) string {
	if r.link.Kind == report.UsesUnknown {
		return s.name(r.link.Other) + ", which is unknown until apply"
	}
	return s.name(r.link.Other)
}

// waitLine says which line makes the reads wait, and for what.
func (r *route) waitLine(rep *report.Report, s style) string {
	wait, target := waitOf(r.link), s.list(distinct(r.targets), s.maxNames)
	if r.link.Kind == report.WaitsForAllAbove {
		target = "every change in or behind " + target
	}
	who, culprit := oneOrMany(len(r.reads), "a data source", "data sources"), s.own("depends_on")
	switch wait.Kind {
	case report.WaitsByReference:
		culprit = "a reference"
	case report.WaitsByDependsOn:
	case report.WaitsWithModule:
		who = "all of " + s.name(wait.Subject)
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
