package planmodel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"tfexplain/planmodel/jsonscan"
)

const howToPlan = "run `terraform plan -out=plan`, then `terraform show -json plan | tfexplain`"

var (
	errEmpty       = errors.New("the input is empty; if the command before tfexplain did not fail, " + howToPlan)
	errTruncated   = errors.New("the plan JSON is truncated: it ends before it is complete. Run `terraform show -json plan` again, and pass all of its output")
	errHumanPlan   = errors.New("this is the human-readable plan, not its JSON: " + howToPlan)
	errEventStream = errors.New("this is the event stream of `terraform plan -json`, not a plan: " + howToPlan)
	errState       = errors.New("this is a state file, not a plan (`terraform show -json` prints the state when it is given no plan): " + howToPlan)
	errSavedPlan   = errors.New("this is a saved plan, not its JSON: give it as an argument (`tfexplain plan`), or run `terraform show -json plan | tfexplain`")
	errOtherJSON   = errors.New("this JSON is not a Terraform plan: " + howToPlan)
	errNoJSON      = errors.New("the input holds no plan JSON: " + howToPlan)
	// ErrEncrypted refuses a plan that OpenTofu has encrypted.
	ErrEncrypted = errors.New("the saved plan is encrypted, and only OpenTofu can open it: run `tofu show -json plan | tfexplain` without --plan-file")

	humanPlan = regexp.MustCompile(`will perform the following actions|No changes\.|Plan:.{0,8} \d+ to |must be.{0,12} replaced|Refreshing state\.\.\.|Changes to Outputs:`)
	// Terragrunt names the unit before what the unit printed.
	unitPrefix = regexp.MustCompile(`\[([^\]\x1b]+)\][^\[]*$`)
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// Document is one plan found in a stream, or the reason why it cannot be read.
type Document struct {
	Plan *Plan
	Err  error
	// Unit is the name that a log prefix gives the plan, if any.
	Unit string
}

// Read finds the plans in r, passing over log lines around them. It yields at least one document.
func Read(r io.Reader) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		s := &scanner{stream: newStream(r)}
		for {
			document, ok := s.next()
			if !ok || !yield(document) {
				return
			}
		}
	}
}

type scanner struct {
	stream *stream
	// line is the start of the log line being read, and log is the start of all of them.
	line, log []byte
	sawHuman  bool
	// otherJSON explains JSON that is not a plan. It matters only if no plan turns up.
	otherJSON     error
	found, broken bool
	done          bool
}

func (s *scanner) next() (Document, bool) {
	for !s.done && s.seekObject() {
		unit := unitPrefix.FindSubmatch(colourCode.ReplaceAll(s.line, nil))
		plan, err := s.object()
		if s.stream.err == nil && (plan != nil || err != nil) {
			s.found = true
			document := Document{Plan: plan, Err: err}
			if unit != nil {
				document.Unit = string(unit[1])
			}
			return document, true
		}
	}
	if s.done || s.found && s.stream.err == nil {
		return Document{}, false
	}
	s.done = true
	return Document{Err: s.whyNoPlan()}, true
}

func (s *scanner) whyNoPlan() error {
	switch {
	case s.stream.err != nil:
		return s.stream.err
	case bytes.HasPrefix(s.log, []byte(zipSignature)):
		return errSavedPlan
	case s.sawHuman:
		return errHumanPlan
	case s.otherJSON != nil:
		return s.otherJSON
	case len(bytes.TrimSpace(s.log)) == 0:
		return errEmpty
	}
	return errNoJSON
}

func (s *scanner) remember(text []byte) {
	const kept = 4 << 10
	s.line = append(s.line, text[:min(len(text), kept-len(s.line))]...)
	s.log = append(s.log, text[:min(len(text), kept-len(s.log))]...)
}

// seekObject stops before the next opening brace.
func (s *scanner) seekObject() bool {
	for s.stream.err == nil {
		stop := s.stream.readThrough("{\n", s.remember)
		// The setup-terraform wrapper repeats the plan in workflow commands.
		if stop == '{' && !bytes.HasPrefix(s.line, []byte("::")) {
			s.stream.giveBack([]byte{'{'})
			return true
		}
		if stop != '{' {
			s.sawHuman = s.sawHuman || !s.found && humanPlan.Match(s.line)
			s.line = s.line[:0]
		}
		if stop == 0 {
			break
		}
	}
	return false
}

// object reads one JSON object. It returns neither a plan nor an error for one that belongs to a log.
func (s *scanner) object() (*Plan, error) {
	d := &planDecoder{dec: jsonscan.NewDecoder(s.stream), plan: newPlan(), members: map[string]bool{}}
	err := d.decode()
	s.stream.giveBack(d.dec.UnreadBuffer())
	s.line = s.line[:0]
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return d.members[name] })
	}
	isPlan := has("resource_changes", "planned_values", "resource_drift", "prior_state") || has("configuration") && has("format_version")
	versioned := has("format_version")
	var syntax *jsontext.SyntacticError
	if err != nil && (isPlan || versioned) {
		// What is left of it is not more documents.
		s.broken = true
		s.stream.readThrough("\n", func([]byte) {})
	}
	switch {
	case versioned && d.formatVersion != "" && checkFormatVersion(d.formatVersion) != nil && (isPlan || !s.found):
		return nil, checkFormatVersion(d.formatVersion)
	case err != nil && (isPlan || versioned):
		return nil, describeBroken(err)
	case errors.Is(err, io.ErrUnexpectedEOF) && s.otherJSON == nil && !s.broken:
		s.otherJSON = errTruncated
		if len(d.members) > 0 && s.found {
			return nil, errTruncated
		}
	case errors.As(err, &syntax) && isTooDeep(syntax):
		s.done = true
		return nil, describeBroken(err)
	case err != nil:
	case isPlan:
		d.plan.finish()
		s.broken = false
		return d.plan, nil
	case s.broken:
	case has("lineage") || versioned && (has("values") || len(d.members) == 1):
		return nil, errState
	case has("encryption_version"):
		return nil, ErrEncrypted
	case has("@level"):
		s.otherJSON = errEventStream
	case s.otherJSON == nil:
		s.otherJSON = errOtherJSON
	}
	return nil, nil
}

// The decoder does not export this error.
func isTooDeep(err *jsontext.SyntacticError) bool {
	return strings.Contains(err.Err.Error(), "max depth")
}

// describeBroken never quotes the decoder's message, which can hold a piece of a value.
func describeBroken(err error) error {
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case !errors.As(err, &syntax):
		return fmt.Errorf("the plan JSON is malformed: %w", err)
	case isTooDeep(syntax):
		return fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxNesting)
	}
	return fmt.Errorf("the plan JSON is truncated or damaged at byte %d. Run `terraform show -json plan` again, and keep other output out of it", syntax.ByteOffset)
}
