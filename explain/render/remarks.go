package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// remark is a labelled sentence below a story's routes.
type remark struct {
	label, text string
	// verdict is set on the remark that gives its grounds.
	verdict report.Verdict
	// snippet is code to write, which is HCL unless it names another language.
	snippet, language string
}

// verdicts gives the grounds of each verdict in the story, for the most harmful entries first. Those that are needless are told as one.
func (st *story) verdicts(limit int, s style) (remarks []remark) {
	judged := only(st.entries, func(e *entry) bool { return e.Verdict != "" && !st.opensWith(e) })
	groups := groupBy(judged, func(e *entry) string {
		if e.Verdict.IsNeedless() {
			return fmt.Sprint(e.Verdict, e.Action == report.Recreate)
		}
		return string(e.Verdict) + raw.say(e.Grounds)
	})
	told := map[report.Verdict]int{}
	for _, alike := range groups {
		e := alike[0]
		if told[e.Verdict]++; told[e.Verdict] > limit {
			continue
		}
		one := remark{label: verdictLabel(e.Verdict) + ":", text: s.sentence(sharedGrounds(alike)), verdict: e.Verdict}
		if len(alike) < len(st.entries) && (!e.Verdict.IsNeedless() || len(alike) == 1) {
			one.text = fmt.Sprintf("for %s, %s", labelsOf(alike, 1, s), one.text)
		}
		remarks = append(remarks, one)
	}
	return remarks
}

// sharedGrounds is what is true of every finding in some entries.
func sharedGrounds(entries []*entry) report.Statement {
	grounds := entries[0].Grounds
	if !entries[0].Verdict.IsNeedless() {
		return grounds
	}
	var provisos []string
	for _, e := range entries {
		for _, finding := range e.all {
			provisos = append(provisos, finding.Grounds.Names...)
		}
		own := e.Grounds
		own.Names = grounds.Names
		if e.Action != report.Recreate && raw.say(own) != raw.say(grounds) {
			grounds = report.Statement{Kind: report.AllComeOutSame}
		}
	}
	grounds.Names = distinct(provisos)
	return grounds
}

// opensWith is true when the story's opening has said all that an entry's grounds would.
func (st *story) opensWith(e *entry) bool {
	return slices.ContainsFunc(st.origins, func(one origin) bool {
		return one.Block == e.Block && (st.report.Steps[one.Step].Kind == e.Grounds.Kind || e.Grounds.Kind == report.KnownToDiffer && one.Kind == report.PlannedChange)
	})
}

// warnings are the story's obstacles and notes, one of each kind. Lost data is marked in the table instead.
func (st *story) warnings(s style) (remarks []remark) {
	type warning struct {
		label, address string
		report.Statement
	}
	var all []warning
	findings := findingsOf(st.entries)
	for _, finding := range findings {
		for _, obstacle := range finding.Obstacles {
			all = append(all, warning{"Warning:", finding.Address, obstacle})
		}
		for _, note := range finding.Notes {
			if note.Code != report.DataLoss {
				all = append(all, warning{"Note (" + note.Code + "):", finding.Address, note.Message})
			}
		}
	}
	for _, alike := range groupBy(all, func(one warning) string { return string(one.Kind) }) {
		text := s.sentence(alike[0].Statement)
		if len(findings) > 1 {
			text = fmt.Sprintf("for %s, %s", s.name(alike[0].address), text)
		}
		if len(alike) > 1 {
			text += fmt.Sprintf(" The same goes for %d more.", len(alike)-1)
		}
		remarks = append(remarks, remark{label: alike[0].label, text: text})
	}
	return remarks
}

// consequences names what changes with the story's entries and has no row of its own.
func (st *story) consequences(rowsOf map[string]int, limit int, s style) (remarks []remark) {
	var addresses []string
	var add func(entries []*entry)
	add = func(entries []*entry) {
		for _, e := range entries {
			addresses = append(addresses, each(findingsOf(e.followers), addressOf)...)
			add(e.followers)
			for _, finding := range e.all {
				for _, other := range finding.AlsoChanges {
					addresses = append(addresses, other.Address)
				}
			}
		}
	}
	add(st.entries)
	addresses = slices.DeleteFunc(distinct(addresses), func(address string) bool { return rowsOf[address] > 0 })
	if len(addresses) == 0 {
		return nil
	}
	return []remark{{label: "Also changes:", text: s.list(addresses, limit) + "."}}
}

// fixes gives the story's advice, leaving out what was given before. Past the limit, advice of one code is counted.
func (st *story) fixes(given map[string]bool, limit int, s style) (remarks []remark) {
	var fresh []report.Advice
	for _, e := range st.entries {
		for _, advice := range e.Advice {
			// The verdict already says that a follower goes with its cause, and the opening which edit to approve.
			isSaid := advice.Code == "fix_upstream" && len(given) > 0 ||
				advice.Code == "accept_change" && (given[advice.Code] || len(st.origins) == 0 || len(editsOf(st.origins)) > 0)
			if key := raw.say(advice.Do); !given[key] && !isSaid {
				given[key], given[advice.Code], fresh = true, true, append(fresh, advice)
			}
		}
	}
	for _, alike := range groupBy(fresh, func(advice report.Advice) string { return advice.Code }) {
		for _, advice := range alike[:min(len(alike), limit)] {
			one := remark{label: "Fix (" + advice.Code + "):", text: s.sentence(advice.Do), snippet: advice.Snippet}
			if advice.Cost.Kind != "" {
				one.text += " Cost: " + s.sentence(advice.Cost)
			}
			// Two edits of one line are alternatives.
			where := place(advice.Do.Location)
			if where != "" && given[where] && advice.Code == "loosen_order" {
				one.label = "Or instead (" + advice.Code + "):"
			}
			given[where], remarks = true, append(remarks, one)
		}
		if rest := len(alike) - limit; rest > 0 {
			remarks[len(remarks)-1].text += s.own(fmt.Sprintf(" --verbose gives %d more like it.", rest))
		}
	}
	return remarks
}

// withoutStaged leaves out the entries that the stages help. Their fixes come after the stages.
func (st *story) withoutStaged() *story {
	return &story{origins: st.origins, entries: only(st.entries, func(e *entry) bool { return e.AfterStages == "" })}
}

// forGood gives the fixes that no story has: those behind the stages, and those for an avoidable change that is folded away.
func (o *overview) forGood(hidden []*story, given map[string]bool, limit int, s style) []remark {
	all := &story{entries: only(o.rows, func(e *entry) bool { return e.AfterStages != "" })}
	folded := slices.Clone(o.routine)
	for _, st := range hidden {
		folded = append(folded, st.entries...)
	}
	all.entries = append(all.entries, slices.DeleteFunc(folded, func(e *entry) bool { return !e.Verdict.IsAvoidable() })...)
	remarks := all.fixes(given, limit, s)
	for n := range remarks {
		if len(o.Stages) > 0 {
			remarks[n].label = strings.Replace(remarks[n].label, "Fix", "For good", 1)
		}
	}
	return remarks
}

func addressOf(finding *report.Finding) string { return finding.Address }
