package planmodel

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"tfexplain/planmodel/jsonscan"

	"github.com/go-json-experiment/json/jsontext"
)

// Document is one plan found in a stream, or the reason why it cannot be read.
type Document struct {
	Plan *Plan
	Err  error
	// Unit is the name that a log prefix gives the plan, if any.
	Unit string
}

// Read finds the plans in r, passing over log lines around them. It yields at least one document,
// and one with an error for whatever shows that a plan was there and cannot be read.
func Read(r io.Reader) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		s := &scanner{stream: newStream(r)}
		for !s.done {
			if document := s.next(); (document.Plan != nil || document.Err != nil) && !yield(document) {
				return
			}
		}
	}
}

type scanner struct {
	stream *stream
	log    surroundingLog
	// otherJSON explains JSON that is not a plan. It matters only if no plan turns up.
	otherJSON error
	// found is true once a document has been yielded, and broken from an unreadable plan until the next good one.
	found, broken bool
	done          bool
}

// next returns an empty document for JSON that belongs to a log, and at a good end of the input.
func (s *scanner) next() Document {
	atObject, damage := s.seekObject()
	document := Document{Unit: s.log.unit(), Err: damage}
	switch {
	case damage != nil:
		s.broken = true
	case atObject:
		document.Plan, document.Err = s.object()
	default:
		s.done = true
		return Document{Err: s.whatIsMissing()}
	}
	if s.stream.err != nil {
		return Document{}
	}
	s.found = s.found || document.Plan != nil || document.Err != nil
	return document
}

// whatIsMissing says, at the end of the input, why it held no plan or fewer than it tells of.
func (s *scanner) whatIsMissing() error {
	switch {
	case s.stream.err != nil:
		return s.stream.err
	case s.found:
		return s.log.planWithoutJSON()
	case s.log.hasHumanPlan:
		return errHumanPlan
	case s.log.endsInEvents:
		return errEventStream
	case s.otherJSON != nil:
		return s.otherJSON
	case !s.log.hasText:
		return errEmpty
	}
	return errNoJSON
}

// seekObject stops before the next opening brace, or at text that is part of a plan which cannot be read.
func (s *scanner) seekObject() (atObject bool, damage error) {
	for s.stream.err == nil {
		s.log.line = s.log.line[:0]
		stop := s.stream.readThrough("{\n", s.log.add)
		isRepeat := s.log.isRepeat()
		switch {
		case isRepeat && stop == '{':
			stop = s.stream.readThrough("\n", func([]byte) {})
		case stop == '{':
			s.stream.giveBack([]byte{'{'})
		}
		if !isRepeat && !s.broken {
			damage = s.log.inspect()
		}
		if damage != nil || stop != '\n' {
			return stop == '{', damage
		}
	}
	return false, nil
}

// object reads one JSON object. It returns neither a plan nor an error for one that belongs to a log.
func (s *scanner) object() (*Plan, error) {
	d := &planDecoder{dec: jsonscan.NewDecoder(s.stream), plan: newPlan(), members: map[string]bool{}}
	err := d.decode()
	s.stream.giveBack(d.dec.UnreadBuffer())
	s.log.followsBrace = err != nil && len(d.members) == 0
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
	case errors.Is(err, io.ErrUnexpectedEOF) && !s.broken:
		s.broken = true
		return nil, errTruncated
	case errors.As(err, &syntax) && isTooDeep(syntax):
		s.done = true
		return nil, describeBroken(err)
	case err != nil:
	case isPlan:
		d.plan.finish()
		s.broken = false
		s.log.notePlan(d.plan)
		return d.plan, nil
	case s.broken:
	case has("lineage") || versioned && (has("values") || len(d.members) == 1):
		return nil, errState
	case has("encryption_version"):
		return nil, ErrEncrypted
	case has("remote_plan_format"):
		return nil, ErrRemotePlan
	case d.enclosesPlan:
		return nil, errEnclosed
	case has("@level"):
		s.log.endsInEvents = true
	default:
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
