package planmodel

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/zclconf/go-cty/cty"
)

// planHeader is what is needed of a saved plan's tfplan entry, a Protocol Buffers message.
type planHeader struct {
	version, timestamp, workspace string
}

// Field numbers in Terraform's planfile.proto.
const (
	backendField   = 13
	versionField   = 14
	timestampField = 21
	workspaceField = 3
)

var errDamagedHeader = errors.New("its tfplan entry is damaged")

func parseHeader(message []byte) (planHeader, error) {
	fields, err := byteFields(message)
	if err != nil {
		return planHeader{}, err
	}
	backend, err := byteFields(fields[backendField])
	return planHeader{string(fields[versionField]), string(fields[timestampField]), string(backend[workspaceField])}, err
}

// byteFields returns the last value of each length-prefixed field.
func byteFields(message []byte) (map[uint64][]byte, error) {
	const varint, lengthPrefixed = 0, 2
	fields := map[uint64][]byte{}
	for len(message) > 0 {
		tag, tagSize := binary.Uvarint(message)
		if tagSize <= 0 {
			return nil, errDamagedHeader
		}
		number, numberSize := binary.Uvarint(message[tagSize:])
		if numberSize <= 0 {
			return nil, errDamagedHeader
		}
		message = message[tagSize+numberSize:]
		switch wireType := tag & 7; {
		case wireType == lengthPrefixed && number <= uint64(len(message)):
			fields[tag>>3], message = message[:number], message[number:]
		case wireType != varint:
			return nil, errDamagedHeader
		}
	}
	return fields, nil
}

func (s *SavedPlan) holdsStrings(value cty.Value) bool {
	const sampled = 20
	seen := 0
	for _, part := range cty.DeepValues(value) {
		if text, ok := Text(part); ok && part.Type() == cty.String {
			if !bytes.Contains(s.changes, []byte(text)) {
				return false
			}
			if seen++; seen == sampled {
				break
			}
		}
	}
	return true
}
