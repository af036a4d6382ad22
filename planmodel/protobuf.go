package planmodel

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers in Terraform's planfile.proto, by the message that has them.
const (
	planChanges   = 3
	planBackend   = 13
	planVersion   = 14
	planTimestamp = 21

	backendWorkspace = 3

	instanceAddress = 13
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
