package render

import (
	"fmt"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// headline sums up one or more reports in a sentence or three.
func headline(reports ...*report.Report) string {
	var all report.Report
	accepted := 0
	open := func(findings []*report.Finding) (kept []*report.Finding) {
		kept = only(findings, isOpen)
		accepted += len(findings) - len(kept)
		return kept
	}
	for _, r := range reports {
		all.Findings, all.Destroys = append(all.Findings, open(r.Findings)...), append(all.Destroys, open(r.Destroys)...)
		all.UnknownUpdates, all.Failures = append(all.UnknownUpdates, open(r.UnknownUpdates)...), append(all.Failures, r.Failures...)
	}
	var sentences []string
	providers, blocks := partition(all.Failures, (*report.Finding).EndangersApply)
	if count := len(blocks); count > 0 {
		sentences = append(sentences, plural(count, "block")+" "+oneOrMany(count, "was", "were")+" not planned.")
	}
	if count := len(providers); count > 0 {
		sentences = append(sentences, plural(count, "provider")+" cannot see what is deployed.")
	}
	if len(all.Findings) > 0 {
		sentences = append(sentences, countActions(all.Findings)+fromEdits(all.Findings)+countVerdicts(all.Findings)+".")
	}
	if count := len(all.Destroys); count > 0 {
		noun := "resource"
		if len(all.Findings) > 0 {
			noun = "other resource"
		}
		sentences = append(sentences, fmt.Sprintf("%s %s destroyed.", plural(count, noun), oneOrMany(count, "is", "are")))
	}
	if count := len(only(all.Everything(), func(finding *report.Finding) bool { return finding.Harm == report.LostData })); count > 0 {
		sentences = append(sentences, fmt.Sprintf("Data would be lost in %s.", plural(count, "resource")))
	}
	sentences = append(sentences, dangers(all.Everything())...)
	if count := len(all.UnknownUpdates); len(sentences) == 0 && count > 0 {
		sentences = append(sentences, fmt.Sprintf("No resource is replaced or destroyed. %s %s only \"(known after apply)\"%s.",
			plural(count, "update"), oneOrMany(count, "is", "are"), countVerdicts(all.UnknownUpdates)))
	}
	switch {
	case accepted > 0 && len(sentences) == 0:
		return fmt.Sprintf("%s %s accepted, and there is no other.", plural(accepted, "finding"), oneOrMany(accepted, "is", "are"))
	case accepted > 0:
		sentences = append(sentences, fmt.Sprintf("%d more %s accepted.", accepted, oneOrMany(accepted, "is", "are")))
	case len(sentences) == 0:
		return "No resource is replaced or destroyed, and no boot script changes."
	}
	return strings.Join(sentences, " ")
}

func isOpen(finding *report.Finding) bool { return finding.Accepted == nil }

func oneOrMany(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func countActions(findings []*report.Finding) string {
	nouns := map[report.Action]string{report.Replace: "replacement", report.Recreate: "destructive rename", report.Update: "conflicting update"}
	counts := countBy(findings, func(finding *report.Finding) string {
		if finding.Action == report.Update && finding.IsScript {
			return "boot script update"
		}
		return nouns[finding.Action]
	})
	order := []string{nouns[report.Replace], nouns[report.Recreate], "boot script update", nouns[report.Update]}
	present := only(order, func(noun string) bool { return counts[noun] > 0 })
	return joinWithAnd(each(present, func(noun string) string { return plural(counts[noun], noun) }))
}

// fromEdits counts the edits, if they account for every finding.
func fromEdits(findings []*report.Finding) string {
	var edits []report.Edit
	for _, causes := range causesOf(findings) {
		shown := establishedEdits(causes.Edits)
		if len(shown) == 0 || slices.ContainsFunc(causes.Roots, func(root report.Root) bool { return !slices.Contains(editedRoots, root.Kind) }) {
			return ""
		}
		edits = append(edits, shown...)
	}
	return " from " + plural(len(runsOf(edits)), "edit")
}

var editedRoots = []report.RootKind{report.PlannedChange, report.Upgrade, report.AddressChanged, report.LineEndings, report.Whitespace, report.Encoding}

func countVerdicts(findings []*report.Finding) string {
	counts := countBy(findings, func(finding *report.Finding) report.Verdict { return finding.Verdict })
	switch first := findings[0].Verdict; {
	case len(counts) > 1:
	case first == report.Unknown:
		return ", verdict unknown"
	default:
		return oneOrMany(len(findings), ", ", ", all ") + verdictWords(first)
	}
	present := only(report.Verdicts, func(verdict report.Verdict) bool { return counts[verdict] > 0 })
	parts := each(present, func(verdict report.Verdict) string {
		return fmt.Sprintf("%d %s", counts[verdict], verdictWords(verdict))
	})
	return ": " + strings.Join(parts, ", ")
}

// title is the headline of one report, with what must be said of the plan as a whole.
func title(r *report.Report) string {
	if r.Errored && len(r.Everything()) == 0 {
		return caveat(r)
	}
	return strings.TrimSpace(headline(r) + " " + caveat(r))
}

// overallHeadline sums up several plans.
func overallHeadline(sections []Section) string {
	read := only(sections, func(section Section) bool { return section.Err == nil })
	reports := each(read, func(section Section) *report.Report { return section.Report })
	errored := len(only(reports, func(r *report.Report) bool { return r.Errored }))
	switch unread := len(sections) - len(reports); {
	case len(reports) == 0:
		return plural(unread, "plan") + " could not be read."
	case unread > 0:
		return fmt.Sprintf("%s could not be read. In the other %d: %s", plural(unread, "plan"), len(reports), headline(reports...))
	case errored > 0:
		return fmt.Sprintf("%d plans, of which %d errored. In what was planned: %s", len(sections), errored, headline(reports...))
	}
	return fmt.Sprintf("%d plans. %s", len(sections), headline(reports...))
}

// caveat is empty for a plan that Terraform finished.
func caveat(r *report.Report) string {
	switch {
	case r.Errored:
		return "The plan errored, so it may lack changes, and cannot be applied."
	case r.Incomplete:
		return "The plan is incomplete, as with -target, so a later plan may change more."
	}
	return ""
}

// stillHappens keeps "needless" from being read as "safe to apply". The stages say so themselves.
func stillHappens(r *report.Report) string {
	for _, finding := range r.Findings {
		if !r.Errored && finding.AfterStages == "" && finding.Action != report.Update && finding.Verdict.IsNeedless() && finding.Accepted == nil {
			return "Terraform carries out a needless change like any other."
		}
	}
	return ""
}

// dangers sums up what stands in the way of the apply.
func dangers(findings []*report.Finding) (sentences []string) {
	counts := map[report.Kind]int{}
	for _, finding := range findings {
		for _, obstacle := range finding.Obstacles {
			counts[obstacle.Kind]++
		}
	}
	for _, danger := range []struct {
		text  string
		count int
	}{
		{"The apply will fail on %s.", counts[report.IsProtected] + counts[report.NameIsTaken]},
		{"The apply may fail on %s.", counts[report.NameMayBeTaken]},
		{"The apply will delete %s that it should keep.", counts[report.NameIsAdopted]},
		{"The apply may delete %s that it should keep.", counts[report.NameMayBeAdopted]},
	} {
		if danger.count > 0 {
			sentences = append(sentences, fmt.Sprintf(danger.text, plural(danger.count, "resource")))
		}
	}
	return sentences
}
