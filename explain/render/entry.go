package render

import (
	"cmp"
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
	byBlock, byLikeness := map[key]*entry{}, map[string][]*entry{}
	var likenesses []string
	for _, finding := range findings {
		k := key{finding.Block, likenessOf(finding) + causes.of(finding)}
		if module := movedModule(finding); module != "" && finding.Harm != report.LostData {
			k = key{module, module + string(finding.Verdict)}
		}
		if byBlock[k] == nil {
			if byLikeness[k.likeness] == nil {
				likenesses = append(likenesses, k.likeness)
			}
			byBlock[k] = &entry{Finding: finding, blocks: 1}
			byLikeness[k.likeness] = append(byLikeness[k.likeness], byBlock[k])
		}
		byBlock[k].all = append(byBlock[k].all, finding)
	}
	for _, likeness := range likenesses {
		alike := byLikeness[likeness]
		if first := alike[0]; movedModule(first.Finding) != "" {
			first.Finding = slices.MinFunc(first.all, func(a, b *report.Finding) int { return byHarm(&entry{Finding: a}, &entry{Finding: b}) })
		}
		if len(alike) > maxSeparateCalls {
			for _, other := range alike[1:] {
				alike[0].all = append(alike[0].all, other.all...)
			}
			alike[0].blocks, alike = len(alike), alike[:1]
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
func byHarm(a, b *entry) int {
	comesLater := func(e *entry) []bool {
		return []bool{e.Action != report.Fail, e.Harm != report.LostData, len(e.Obstacles) == 0, e.IsUnknownUpdate, e.Harm != report.Outage, e.Harm == report.Routine,
			e.Action == report.Update, e.Action == report.Destroy, e.Follows != "", !e.IsScript}
	}
	return slices.CompareFunc(comesLater(a), comesLater(b), func(x, y bool) int { return cmp.Compare(rank(x), rank(y)) })
}

func rank(isLater bool) int {
	if isLater {
		return 1
	}
	return 0
}

// labelsOf names the first few entries, and counts the findings of the rest.
func labelsOf(entries []*entry, limit int, s style) string {
	var texts []string
	rest := 0
	for n, e := range entries {
		if n < limit {
			texts = append(texts, e.label(s))
		} else {
			rest += len(e.all)
		}
	}
	if rest > 0 {
		texts = append(texts, fmt.Sprintf("%d more", rest))
	}
	return joinWithAnd(texts)
}

func countOf(entries []*entry) (count int) {
	for _, e := range entries {
		count += len(e.all)
	}
	return count
}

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
