package planmodel

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers in Terraform's planfile.proto, by the message that has them.
const (
	planFormat, planVariables, planChanges, planTargets, planExcludes = 1, 2, 3, 5, 6
	planBackend, planVersion, planRelevant, planMode, planDrift       = 13, 14, 15, 17, 18
	planChecks, planErrored, planTimestamp, planComplete              = 19, 20, 21, 26

	legacyModule, legacyIsData, legacyType, legacyName, legacyNameKey, legacyIndexKey = 1, 2, 3, 4, 5, 6
	instanceDeposed, instanceProvider, instanceChange, instanceReplacePaths           = 7, 8, 9, 11
	instanceReason, instanceAddress, instancePrevious                                 = 12, 13, 14

	changeAction, changeValues, changeBeforeSensitive, changeAfterSensitive, changeImporting = 1, 2, 3, 4, 5

	variableName, variableValue                  = 1, 2
	relevantResource, relevantPath               = 1, 2
	pathSteps, stepAttribute, stepElement        = 1, 1, 2
	backendWorkspace, checkAddress, valueMsgpack = 3, 2, 1
)

// The fields that are read, or that hold nothing of which the model takes note.
// Not among them are deferred changes (27 and 31) and a state store (29), which are experiments.
var (
	knownInPlan     = []protowire.Number{1, 2, 3, 4, 5, 6, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 25, 26, 28, 30, 32}
	knownInInstance = []protowire.Number{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}
	knownInChange   = []protowire.Number{1, 2, 3, 4, 5, 6, 7, 8}
	knownInValue    = []protowire.Number{1}
)

// message is a Protocol Buffers message, or the content of one of its fields. It is read in place.
type message []byte

// damagedField is the number under which fields yields the rest of a message that makes no sense. No field has it.
const damagedField = 0

func (m message) fields() iter.Seq2[protowire.Number, message] {
	return func(yield func(protowire.Number, message) bool) {
		for rest := m; len(rest) > 0; {
			number, kind, size := protowire.ConsumeField(rest)
			if size < 0 {
				yield(damagedField, rest)
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			content := rest[tagSize:size]
			if kind == protowire.BytesType {
				content, _ = protowire.ConsumeBytes(content)
			}
			if rest = rest[size:]; !yield(number, content) {
				return
			}
		}
	}
}

// all returns the values of a repeated field.
func (m message) all(field protowire.Number) (values []message) {
	for number, content := range m.fields() {
		if number == field {
			values = append(values, content)
		}
	}
	return values
}

// get returns nil for a field that is not set.
func (m message) get(field protowire.Number) (value message) {
	for number, content := range m.fields() {
		if number == field {
			value = content
		}
	}
	return value
}

func (m message) text(field protowire.Number) string { return string(m.get(field)) }

func (m message) number(field protowire.Number) uint64 {
	number, _ := protowire.ConsumeVarint(m.get(field))
	return number
}

func (m message) flag(field protowire.Number) bool { return m.number(field) != 0 }

// hasOnly is false for a message with any other field, and for a damaged one.
func (m message) hasOnly(known []protowire.Number) bool {
	for number := range m.fields() {
		if !slices.Contains(known, number) {
			return false
		}
	}
	return true
}
