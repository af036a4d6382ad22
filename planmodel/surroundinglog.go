package planmodel

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

var (
	humanPlan   = regexp.MustCompile(`will perform the following actions|No changes\.|Plan: \d+ to |must be replaced|Refreshing state\.\.\.|Changes to Outputs:`)
	humanChange = regexp.MustCompile(`# ((?:module\.\S.*?\.)?[a-z0-9]+_[\w-]+\.[\w-]+(?:\[.*\])?) (?:is tainted, so )?(?:must be replaced|will be (?:replaced, as requested|replaced due to|destroyed|updated in-place))`)
	showFailure = regexp.MustCompile(`Error: Failed to (?:read the given file as a state or plan|read plan|load plugin schemas|marshal plan)`)
	planMember  = regexp.MustCompile(`"(?:format_version|planned_values|resource_changes|errored)\\*"\s*:`)
	// Terragrunt names the unit before what the unit printed.
	unitPrefix = regexp.MustCompile(`\[([^\]\x1b]+)\][^\[]*$`)
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

const gzipSignature = "\x1f\x8b\x08"

// surroundingLog watches the text around the JSON for signs of a plan that was not read.
// To pass over one would let a gate approve what it never saw.
type surroundingLog struct {
	// line is the start of the text since the last line break or JSON object.
	line []byte
	// followsBrace is true when that text comes straight after a brace that opened no object.
	followsBrace bool

	hasText, hasHumanPlan bool
	// endsInEvents is true when no plan has followed the events of `terraform plan -json`.
	endsInEvents bool
	// announced are the addresses that a human-readable plan changes, and planned those that a JSON plan does.
	announced, planned []string
}

func (l *surroundingLog) add(text []byte) {
	const kept = 4 << 10
	l.line = append(l.line, text[:min(len(text), kept-len(l.line))]...)
}

func (l *surroundingLog) notePlan(plan *Plan) {
	l.endsInEvents = false
	for _, instance := range plan.Changes {
		l.planned = append(l.planned, instance.Address())
	}
}

// unit returns the name that the line's prefix gives to what follows it, or "".
func (l *surroundingLog) unit() string {
	if bytes.IndexByte(l.line, '[') < 0 {
		return ""
	}
	if match := unitPrefix.FindSubmatch(colourCode.ReplaceAll(l.line, nil)); match != nil {
		return string(match[1])
	}
	return ""
}

// isRepeat is true for a workflow command or a debug line, in which the setup-terraform wrapper repeats the plan.
func (l *surroundingLog) isRepeat() bool {
	return bytes.HasPrefix(l.line, []byte("::")) || slices.ContainsFunc([]string{"##[debug]", "::debug::", "::set-output "},
		func(command string) bool { return bytes.Contains(l.line, []byte(command)) })
}

// inspect takes note of the line, and returns an error if it is part of a plan that cannot be read.
func (l *surroundingLog) inspect() error {
	followsBrace, text := l.followsBrace, bytes.TrimSpace(l.line)
	l.followsBrace = false
	l.hasText = l.hasText || len(text) > 0
	switch {
	case len(text) == 0 || string(text) == "{":
		return nil
	case bytes.Contains(text, []byte(zipSignature)):
		return errSavedPlan
	case bytes.Contains(text, []byte(gzipSignature)):
		return errGzipped
	case followsBrace && bytes.HasPrefix([]byte(`"format_version"`), bytes.TrimSuffix(text, []byte("{"))):
		return errTruncated
	}
	plain := colourCode.ReplaceAll(bytes.ReplaceAll(text, []byte{0}, nil), nil)
	if member := planMember.FindIndex(plain); member != nil {
		return whyUnreadable(text, plain[:member[0]])
	}
	if showFailure.Match(plain) {
		return errShowFailed
	}
	if change := humanChange.FindSubmatch(plain); change != nil {
		l.announced = append(l.announced, string(change[1]))
	}
	l.hasHumanPlan = l.hasHumanPlan || len(l.announced) > 0 || humanPlan.Match(plain)
	return nil
}

// whyUnreadable is given a line that has one of a plan's members outside any JSON, and what precedes the member.
func whyUnreadable(line, before []byte) error {
	switch before = bytes.TrimSpace(before); {
	case bytes.IndexByte(line, 0) >= 0:
		return errWideText
	case len(before) > 0 && !bytes.ContainsAny(before[len(before)-1:], `,\`):
		return errPrefixed
	case colourCode.Match(line):
		return errColoured
	}
	return errFragment
}

// planWithoutJSON returns an error if the log shows a plan of which the input has no JSON.
func (l *surroundingLog) planWithoutJSON() error {
	if l.endsInEvents {
		return errEventStream
	}
	slices.Sort(l.planned)
	for _, address := range l.announced {
		if _, isPlanned := slices.BinarySearch(l.planned, address); !isPlanned {
			return fmt.Errorf("a human-readable plan in the input changes %s, and no plan JSON does: %s", address, howToPlan)
		}
	}
	return nil
}
