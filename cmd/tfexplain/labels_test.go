package main

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"tfexplain/fixtures/lab"
)

// An evidenceLevel says how much the command is given. Each level adds to the one before it.
type evidenceLevel int

const (
	withJSONAlone evidenceLevel = iota
	withSource
	withSavedPlan
	withHistory
)

var evidenceNames = []string{"json", "source", "plan_file", "history"}

// evidenceNamed returns the level that a label names, which by default is the weakest.
func evidenceNamed(name string) evidenceLevel {
	return max(withJSONAlone, evidenceLevel(slices.Index(evidenceNames, name)))
}

// uneditedKinds are the root causes in which nobody edited the value. They may be inferred, even with full evidence.
var uneditedKinds = []string{"mismatch", "imported", "address_changed", "environment"}

// A labelCheck holds one finding to its label, as strictly as the level of evidence allows.
type labelCheck struct {
	t     *testing.T
	got   finding
	want  lab.Finding
	level evidenceLevel
}

func (c labelCheck) all(changed []lab.Lines) {
	c.same("attrs", c.got.Attributes, c.want.Attributes)
	c.verdict()
	c.edits(changed)
	if c.level >= evidenceNamed(c.want.Needs) {
		c.exactTrace()
		c.notes()
		c.advice()
	} else {
		c.noFalseCause()
	}
}

func (c labelCheck) fail(format string, args ...any) {
	c.t.Helper()
	c.t.Errorf("%s: "+format, append([]any{c.want.Address}, args...)...)
}

func (c labelCheck) same(field string, got, want []string) {
	c.t.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if c.want.IsLabelled(field) && !slices.Equal(got, want) {
		c.fail("%s %q, want %q", field, got, want)
	}
}

// lacksHistory reports whether only Git could show that nobody edited the value, and Git is not at hand.
func (c labelCheck) lacksHistory() bool { return c.want.Needs == "history" && c.level < withHistory }

func (c labelCheck) verdict() {
	if c.want.Verdict == nil {
		return
	}
	right := append([]string{*c.want.Verdict}, c.want.AlsoRight...)
	if c.level < withSavedPlan {
		right = append(right, "unknown")
		if c.want.HasVerdict("needless") {
			right = append(right, "likely_needless")
		}
	}
	if c.lacksHistory() || c.level < withSavedPlan && c.want.HasVerdict("cosmetic") {
		right = append(right, "real")
	}
	if !slices.Contains(right, c.got.Verdict) {
		c.fail("verdict %s, want %s: %s", c.got.Verdict, *c.want.Verdict, c.got.Evidence)
	}
}

func (c labelCheck) exactTrace() {
	var reads, roots, wantedRoots []string
	for _, read := range c.got.Reads {
		reads = append(reads, read.Address)
	}
	for _, root := range c.got.Roots {
		roots = append(roots, root.Address+":"+root.Kind)
	}
	for _, root := range c.want.RootCauses {
		wantedRoots = append(wantedRoots, root.Address+":"+root.Kind)
	}
	c.same("reads", reads, c.want.DeferredReads)
	c.same("roots", roots, wantedRoots)
	for _, cause := range slices.Concat(c.got.Reads, c.got.Roots) {
		if c.level >= withSavedPlan && cause.Inferred && !slices.Contains(uneditedKinds, cause.Kind) {
			c.fail("%s is only inferred, with full evidence", cause.Address)
		}
	}
}

// noFalseCause is for evidence that is too weak for the exact trace.
func (c labelCheck) noFalseCause() {
	trueRoots := slices.Clone(c.want.RootCauses)
	// That the value differs in the plan is true as far as it goes.
	differsInPlan := c.want.HasVerdict("real", "cosmetic") || c.lacksHistory()
	if differsInPlan && len(c.want.Attributes) > 0 && len(c.want.DeferredReads) == 0 {
		trueRoots = append(trueRoots, lab.Root{Address: c.want.Address, Kind: "planned_change"})
	}
	for _, root := range c.got.Roots {
		isStated := !root.Inferred && root.Kind != "untraced"
		if isStated && c.want.IsLabelled("roots") && !slices.Contains(trueRoots, lab.Root{Address: root.Address, Kind: root.Kind}) {
			c.fail("the root %s:%s is stated as fact, and is false", root.Address, root.Kind)
		}
	}
	for _, read := range c.got.Reads {
		if !read.Inferred && c.want.IsLabelled("reads") && !slices.Contains(c.want.DeferredReads, read.Address) {
			c.fail("the read %s is stated as fact, and is false", read.Address)
		}
	}
}

func (c labelCheck) notes() {
	var codes []string
	for _, note := range c.got.Notes {
		// Only some cases label data_loss, and only the saved plan can rule a note out.
		mayBeExtra := note.Code == "data_loss" || c.level < withSavedPlan
		if !mayBeExtra || slices.Contains(c.want.Notes, note.Code) {
			codes = append(codes, note.Code)
		}
	}
	c.same("notes", codes, c.want.Notes)
}

func (c labelCheck) advice() {
	said := strings.ToLower(c.got.Evidence + strings.Join(c.got.Obstacles, " ") + string(must(json.Marshal(slices.Concat(c.got.Notes, c.got.Fixes)))))
	for _, word := range c.want.Advises {
		if !strings.Contains(said, strings.ToLower(word)) {
			c.fail("the advice does not mention %s", word)
		}
	}
	nobodyEdited := slices.ContainsFunc(c.want.RootCauses, func(root lab.Root) bool { return slices.Contains(uneditedKinds, root.Kind) })
	for _, fix := range c.got.Fixes {
		if nobodyEdited && (fix.Code == "accept_change" || fix.Code == "settle_drift") {
			c.fail("%s is the wrong advice where nobody edited the value", fix.Code)
		}
	}
}

// causingLines returns the labelled edits. Without a label, a lone edit must be what caused planned changes.
func (c labelCheck) causingLines(changed []lab.Lines) []lab.Lines {
	var labelled []lab.Lines
	for _, edit := range c.want.Edits {
		file, number, _ := strings.Cut(edit, ":")
		line := must(strconv.Atoi(number))
		labelled = append(labelled, lab.Lines{File: file, First: line, Last: line})
	}
	hasOtherKind := slices.ContainsFunc(c.want.RootCauses, func(root lab.Root) bool { return root.Kind != "planned_change" })
	if labelled == nil && len(changed) == 1 && len(c.want.RootCauses) > 0 && !hasOtherKind {
		return changed
	}
	return labelled
}

func (c labelCheck) edits(changed []lab.Lines) {
	stated := slices.DeleteFunc(slices.Clone(c.got.Edits), func(edit causingEdit) bool { return edit.Inferred })
	causing := c.causingLines(changed)
	possible := causing
	if possible == nil {
		possible = changed
	}
	for _, edit := range stated {
		if !slices.ContainsFunc(possible, func(lines lab.Lines) bool { return lines.Hold(edit.File, edit.Line) }) {
			c.fail("%s:%d is stated to be a causing edit, and is not", edit.File, edit.Line)
		}
	}
	for _, lines := range causing {
		if c.level == withHistory && !slices.ContainsFunc(stated, func(edit causingEdit) bool { return lines.Hold(edit.File, edit.Line) }) {
			c.fail("the edit at %s:%d is not named", lines.File, lines.First)
		}
	}
}
