package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// overview is a report arranged for a reviewer. The text and the Markdown show the same one.
type overview struct {
	*report.Report
	// rows are what the table lists, most harmful first.
	rows []*entry
	// routine and updates are folded into a line each, and so is what the team has accepted.
	routine, updates, accepted []*entry
	// stories explain the rows and the folded entries, one for each cause.
	stories []*story
}

// newOverview folds nothing away if verbose is set.
func newOverview(r *report.Report, verbose bool) *overview {
	open, accepted := partition(r.Everything(), isOpen)
	o, arrange := &overview{Report: r, accepted: separateEntries(accepted)}, entriesOf
	if verbose {
		arrange = separateEntries
	}
	entries := arrange(open)
	slices.SortStableFunc(entries, func(a, b *entry) int { return byHarm(a.Finding, b.Finding) })
	if !verbose {
		entries = attachFollowers(entries)
	}
	// What is routine is still shown if there is nothing else, and values are shown for all.
	isMinor := func(e *entry) bool {
		return (e.Harm == report.Routine || e.IsUnknownUpdate) && len(e.Values)+len(e.Obstacles) == 0
	}
	for _, e := range entries {
		switch {
		case verbose || !isMinor(e) || isMinor(entries[0]) && e.IsUnknownUpdate == entries[0].IsUnknownUpdate:
			o.rows = append(o.rows, e)
		case e.IsUnknownUpdate:
			o.updates = append(o.updates, e)
		default:
			o.routine = append(o.routine, e)
		}
	}
	o.stories = storiesOf(r, o.rows)
	return o
}

func separateEntries(findings []*report.Finding) []*entry {
	return each(findings, func(finding *report.Finding) *entry {
		return &entry{Finding: finding, all: []*report.Finding{finding}, blocks: 1}
	})
}

// attachFollowers moves each entry that changes only because another does under that one. What can hurt keeps its own row.
func attachFollowers(entries []*entry) []*entry {
	entryOf, leaderOf := map[string]*entry{}, map[string]string{}
	attributes := map[string][]string{}
	for _, e := range entries {
		for _, finding := range e.all {
			entryOf[finding.Address], attributes[finding.Address] = e, finding.Attributes
		}
	}
	for _, finding := range findingsOf(entries) {
		for _, other := range finding.AlsoChanges {
			own := attributes[other.Address]
			if len(own) > 0 && !slices.ContainsFunc(own, func(name string) bool { return !slices.Contains(other.Attributes, name) }) {
				leaderOf[other.Address] = finding.Address
			}
		}
	}
	causes, leaders := causeKeys{}, map[*entry]*entry{}
	for _, e := range entries {
		leader := entryOf[leaderOf[e.Address]]
		if e.Follows != "" {
			leader = entryOf[e.Follows]
		}
		for leaders[leader] != nil {
			leader = leaders[leader]
		}
		canHurt := e.Harm > report.Ordinary && !e.IsUnknownUpdate || len(e.Notes)+len(e.Obstacles)+len(e.Values) > 0
		if leader == nil || leader == e || canHurt || e.Harm > leader.Harm && leader.Harm == report.Routine {
			continue
		}
		// One with a cause or a verdict of its own does not merely follow.
		if e.Follows != "" && e.Verdict == leader.Verdict || (e.Verdict == leader.Verdict || e.IsUnknownUpdate) && causes.of(e.Finding) == causes.of(leader.Finding) {
			leaders[e], leader.followers = leader, append(leader.followers, e)
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool { return leaders[e] != nil })
}

// cells are an entry's row of the table: the resource, what forces it, and the verdict.
func (e *entry) cells(s style) (resource, forcedBy, verdict string) {
	names := e.ForcedBy
	if e.IsTriggered {
		names = append(slices.Clip(names), "replace_triggered_by")
	}
	const maxAttributes = 3
	forcedBy, verdict = s.list(names, maxAttributes), verdictWords(e.Verdict)
	switch {
	case e.Action == report.Destroy:
		forcedBy, verdict = s.own(destroyedBy[e.Reason]), "destroyed"
	case e.Action == report.Recreate:
		forcedBy = "a new address"
	case e.Grounds.Kind == report.ProviderIsUnknown:
		forcedBy, verdict = s.name(e.Grounds.Attribute), "is unknown"
	case e.Grounds.Kind == report.MayNotBePlannable:
		forcedBy, verdict = "perhaps "+s.name(e.Grounds.Attribute), "not planned"
	case e.Action == report.Fail:
		forcedBy, verdict = s.name(e.Grounds.Attribute), "cannot be planned"
	case e.Action == report.Update:
		forcedBy += " (in place)"
	case forcedBy == "" && len(e.Roots) > 0 && e.Roots[0].Kind == report.Tainted:
		forcedBy = "a taint"
	case forcedBy == "" && len(e.Roots) > 0 && e.Roots[0].Kind == report.Requested:
		forcedBy = s.own("-replace")
	}
	if len(e.Roots) == 1 && slices.Contains(standingCauses, e.Roots[0].Kind) {
		verdict += " (" + string(e.Roots[0].Kind) + ")"
	}
	if e.Harm == report.LostData {
		verdict += ", loses data"
	}
	if len(e.Obstacles) > 0 {
		verdict += ", see warning"
	}
	return e.label(s), cmp.Or(forcedBy, "-"), verdict + e.counts()
}

// standingCauses are the kinds of root that say more than a verdict does.
var standingCauses = []report.RootKind{report.Mismatch, report.Imported, report.Environment, report.Expired}

var destroyedBy = map[string]string{
	"delete_because_no_resource_config": "a removed block", "delete_because_no_module": "a removed module",
	"delete_because_wrong_repetition": "count or for_each", "delete_because_count_index": "a lower count",
	"delete_because_each_key": "a removed key", "delete_because_no_move_target": "a moved block",
	"delete_because_enabled_false": "enabled = false", "deposed_object": "a leftover object",
}

func (e *entry) counts() string {
	switch own, others := len(e.all), e.weight()-len(e.all); {
	case others > 0 && own > 1:
		return fmt.Sprintf(" (%d, and %d with them)", own, others)
	case others > 0:
		return fmt.Sprintf(" (and %d with it)", others)
	case own > 1:
		return fmt.Sprintf(" (%d)", own)
	}
	return ""
}

// foldedLines sum up what has no row of its own.
func (o *overview) foldedLines(limit int, s style) (lines []string) {
	add := func(entries []*entry, noun, tail string) {
		findings := findingsOf(entries)
		if len(findings) == 0 {
			return
		}
		verdicts := ""
		if !slices.ContainsFunc(findings, func(f *report.Finding) bool { return f.Verdict == "" }) {
			verdicts = " (" + strings.TrimLeft(countVerdicts(findings), ",: ") + ")"
		}
		lines = append(lines, fmt.Sprintf("Also %s%s%s: %s.", plural(len(findings), noun), tail, verdicts, labelsOf(entries, max(limit-1, 1), s)))
	}
	add(o.routine, "routine change", "")
	add(o.updates, "update", ` "(known after apply)"`)
	for _, alike := range groupBy(o.accepted, func(e *entry) report.Acceptance { return *e.Accepted }) {
		acceptance, until := alike[0].Accepted, ""
		if acceptance.Until != "" {
			until = " until " + s.name(acceptance.Until)
		}
		lines = append(lines, fmt.Sprintf("Accepted%s: %s (%s).", until, labelsOf(alike, limit, s), s.message(acceptance.Reason)))
	}
	return lines
}

// patchLine says how many findings `tfexplain fix` ends, or is empty.
func (o *overview) patchLine(s style) string {
	findings, noun := o.Findings, "findings"
	if countPatched(findings) == 0 {
		findings, noun = o.UnknownUpdates, `updates "(known after apply)"`
	}
	share := fmt.Sprintf("%d of the %d %s", countPatched(findings), len(findings), noun)
	switch patched := countPatched(findings); {
	case patched == 0:
		return ""
	case len(findings) == 1:
		share = "the change to " + s.name(findings[0].Address)
	case patched == len(findings):
		share = strings.Replace(fmt.Sprintf("all %d %s", patched, noun), "all 2 ", "both ", 1)
	}
	return s.own("`tfexplain fix` prints a checked patch that ends " + share + ".")
}

// shownStories returns the first few stories, and any other in which data is lost or the apply may fail.
func (o *overview) shownStories(limit int) (shown, hidden []*story) {
	return partition(o.stories, func(st *story) bool {
		limit--
		return limit >= 0 || limit > -maxGraveStories && slices.ContainsFunc(st.entries, func(e *entry) bool { return e.Harm == report.LostData || e.EndangersApply() })
	})
}

// maxGraveStories bounds even those. The table still has a row for each.
const maxGraveStories = 20
