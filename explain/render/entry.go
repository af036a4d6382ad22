package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// entry holds findings of which the same can be said: the instances of a block, across the calls of its module.
// The first speaks for all.
type entry struct {
	*report.Finding
	all []*report.Finding
	// blocks counts the blocks that the findings are of.
	blocks int
	// followers are the entries that change only because this one does.
	followers []*entry
}

// maxSeparateCalls is how many calls of one module get an entry each.
const maxSeparateCalls = 3

// entriesOf merges the findings of which the same can be said, and keeps their order.
func entriesOf(findings []*report.Finding) (entries []*entry) {
	causes := causeKeys{}
	type key struct{ block, likeness string }
	var byBlock []*entry
	entryOf, likenesses := map[key]*entry{}, map[*entry]string{}
	for _, finding := range findings {
		k := key{finding.Block, likenessOf(finding) + causes.of(finding)}
		if module := movedModule(finding); module != "" && finding.Harm != report.LostData {
			k = key{module, module + string(finding.Verdict)}
		}
		if entryOf[k] == nil {
			entryOf[k] = &entry{Finding: finding, blocks: 1}
			byBlock, likenesses[entryOf[k]] = append(byBlock, entryOf[k]), k.likeness
		}
		entryOf[k].all = append(entryOf[k].all, finding)
	}
	for _, alike := range groupBy(byBlock, func(e *entry) string { return likenesses[e] }) {
		if first := alike[0]; movedModule(first.Finding) != "" {
			first.Finding = slices.MinFunc(first.all, byHarm)
		}
		if len(alike) > maxSeparateCalls {
			alike[0].all, alike[0].blocks = findingsOf(alike), len(alike)
			alike = alike[:1]
		}
		entries = append(entries, alike...)
	}
	return entries
}

// likenessOf is the same for findings that read the same, but for their module call and keys.
func likenessOf(finding *report.Finding) string {
	parts := []string{
		localName(finding.Block, finding.Module), string(finding.Action), string(finding.Verdict), string(finding.Grounds.Kind),
		finding.Reason, strings.Join(finding.Attributes, " "),
	}
	for _, note := range finding.Notes {
		parts = append(parts, note.Code)
	}
	for _, obstacle := range finding.Obstacles {
		parts = append(parts, string(obstacle.Kind))
	}
	for _, value := range finding.Values {
		parts = append(parts, value.Before, value.After, value.Diff)
	}
	return strings.Join(parts, "\x00")
}

// localName is a block's name within a module, or its whole address if it is outside that.
func localName(block, module string) string {
	if name, ok := strings.CutPrefix(block, module+"."); ok && module != "" {
		return "." + name
	}
	return block
}

// causeKeys spells the causes of findings, so that those with the same edits and roots can be told by one comparison.
type causeKeys map[causeKey]string

type causeKey struct {
	*report.Causes
	module string
}

func (c causeKeys) of(finding *report.Finding) string {
	key := causeKey{finding.Causes, finding.Module}
	if text, ok := c[key]; ok {
		return text
	}
	var parts []string
	for _, edit := range establishedEdits(finding.Edits) {
		parts = append(parts, place(edit.Location))
	}
	hasEdits := len(parts) > 0
	for _, root := range finding.Roots {
		// One edit is one cause, however many resources it updates.
		if !hasEdits || root.Kind != report.PlannedChange {
			parts = append(parts, string(root.Kind)+" "+localName(root.Block, finding.Module))
		}
	}
	slices.Sort(parts)
	c[key] = strings.Join(slices.Compact(parts), "\n")
	return c[key]
}

// label names the entry's resources.
func (e *entry) label(s style) string {
	switch {
	case len(e.all) > 1 && movedModule(e.Finding) != "" && e.Harm != report.LostData:
		return s.name(movedModule(e.Finding))
	case e.blocks > 1:
		return fmt.Sprintf("%s and %d like it", s.name(e.Address), len(e.all)-1)
	case len(e.all) > 1:
		return s.name(e.Pattern)
	}
	return s.name(e.Address)
}

// weight counts the entry's findings and those that follow them.
func (e *entry) weight() int {
	count := len(e.all)
	for _, follower := range e.followers {
		if follower.IsUnknownUpdate == e.IsUnknownUpdate {
			count += follower.weight()
		}
	}
	return count
}

// byHarm puts first what can hurt most: lost data, then machines and clusters, then the rest.
func byHarm(a, b *report.Finding) int {
	comesLater := func(e *report.Finding) []bool {
		return []bool{e.Action != report.Fail, e.Harm != report.LostData, len(e.Obstacles) == 0, e.IsUnknownUpdate, e.Harm != report.Outage, e.Harm == report.Routine,
			e.Action == report.Update, e.Action == report.Destroy, e.Follows != "", !e.IsScript}
	}
	return slices.Compare(each(comesLater(a), rank), each(comesLater(b), rank))
}

func rank(isLater bool) int {
	if isLater {
		return 1
	}
	return 0
}

// labelsOf names the first few entries, and counts the findings of the rest.
func labelsOf(entries []*entry, limit int, s style) string {
	named, rest := cutAt(entries, limit)
	return joinWithAnd(withRest(each(named, func(e *entry) string { return e.label(s) }), countOf(rest), "%d more"))
}

func findingsOf(entries []*entry) []*report.Finding {
	return slices.Concat(each(entries, func(e *entry) []*report.Finding { return e.all })...)
}

func countOf(entries []*entry) int { return len(findingsOf(entries)) }

// movedModule is the module that takes a finding along to its new address, if it moves as a whole.
func movedModule(finding *report.Finding) string {
	if finding.Action != report.Recreate || len(finding.Advice) == 0 {
		return ""
	}
	if from := finding.Advice[0].Do.Subject; strings.HasPrefix(from, "module.") && strings.HasPrefix(finding.Address, from) && !strings.Contains(from, finding.Type+".") {
		return from
	}
	return ""
}
