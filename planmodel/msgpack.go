package planmodel

import (
	"bytes"
	"math"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"
)

// transcoder restates the values of a saved plan, which are MessagePack, as the JSON of a plan has them.
// It has no schema. Only a value that may be of any type comes with its own.
type transcoder struct {
	saved *SavedPlan
	// numbers says, for each type that was asked about, at which paths the states hold a number and at which a string.
	numbers map[ResourceType]map[string]bool
	// doubted holds the blocks with a string that may stand for a number.
	doubted map[string]bool

	// These are for the value at hand.
	input        *bytes.Reader
	dec          *msgpack.Decoder
	of           ResourceType
	block        string
	path         []byte
	text, mirror []byte
}

// toJSON reads a DynamicValue that belongs to a block of some type. The mirror holds true at the parts that are unknown.
func (t *transcoder) toJSON(value message, of ResourceType, block string) (text, mirror []byte, err error) {
	t.input, t.of, t.block = bytes.NewReader(value.get(valueMsgpack)), of, block
	t.dec, t.path, t.text, t.mirror = msgpack.NewDecoder(t.input), t.path[:0], make([]byte, 0, len(value)*3/2), nil
	// The decoder's message could quote a value.
	if _, err := t.next(Null, 0); err != nil || t.input.Len() > 0 || !value.hasOnly(knownInValue) {
		return nil, nil, errUnknownContent
	}
	return t.text, t.mirror, nil
}

// next adds one value to the text, and to the mirror only if some part of it is unknown.
// Known is its type as JSON spells that, such as ["list","string"], or null.
func (t *transcoder) next(known cty.Value, depth int) (hasUnknown bool, err error) {
	code, err := t.dec.PeekCode()
	switch {
	case err != nil || depth >= maxValueDepth:
		return false, errUnknownContent
	case msgpcode.IsExt(code):
		const unknown, refinedUnknown = 0, 12
		kind, size, err := t.dec.DecodeExtHeader()
		if err != nil || kind != unknown && kind != refinedUnknown || size > t.input.Len() {
			return false, errUnknownContent
		}
		t.text, t.mirror = append(t.text, "null"...), append(t.mirror, "true"...)
		return true, t.dec.ReadFull(make([]byte, size))
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		return t.object(known, depth)
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		return t.array(known, depth)
	case msgpcode.IsBin(code):
		return false, errUnknownContent
	}
	decoded, err := t.dec.DecodeInterfaceLoose()
	switch value := decoded.(type) {
	case nil:
		t.text = append(t.text, "null"...)
	case bool:
		t.text = strconv.AppendBool(t.text, value)
	case int64:
		t.text = strconv.AppendInt(t.text, value, 10)
	case uint64:
		t.text = strconv.AppendUint(t.text, value, 10)
	case float64:
		if t.text = strconv.AppendFloat(t.text, value, 'f', -1, 64); math.IsInf(value, 0) || math.IsNaN(value) {
			return false, errUnknownContent
		}
	case string:
		if t.isNumber(value, TextOf(known)) {
			t.text = append(t.text, value...)
		} else {
			t.text = appendString(t.text, value)
		}
	}
	return false, err
}

func (t *transcoder) object(known cty.Value, depth int) (hasUnknown bool, err error) {
	length, err := t.dec.DecodeMapLen()
	textStart, mirrorStart, pathEnd := len(t.text), len(t.mirror), len(t.path)
	for n := 0; n < length && err == nil; n++ {
		var name string
		if name, err = t.dec.DecodeString(); err != nil {
			break
		}
		memberStart, mirrorEnd := len(t.text), len(t.mirror)
		t.text, t.path = append(appendString(append(t.text, ','), name), ':'), append(append(t.path[:pathEnd], '/'), name...)
		t.mirror = append(t.mirror, t.text[memberStart:]...)
		var isUnknown bool
		if isUnknown, err = t.next(partType(known, name, 0), depth+1); !isUnknown {
			t.mirror = t.mirror[:mirrorEnd]
		}
	}
	if hasUnknown = len(t.mirror) > mirrorStart; hasUnknown {
		t.mirror = enclose(t.mirror, mirrorStart, "{}")
	}
	t.text, t.path = enclose(t.text, textStart, "{}"), t.path[:pathEnd]
	return hasUnknown, err
}

func (t *transcoder) array(known cty.Value, depth int) (hasUnknown bool, err error) {
	length, err := t.dec.DecodeArrayLen()
	// A pair that starts with bytes is a type, and a value of it.
	if code, _ := t.dec.PeekCode(); length == 2 && msgpcode.IsBin(code) {
		spelled, err := t.dec.DecodeString()
		if err != nil || !jsontext.Value(spelled).IsValid() {
			return false, errUnknownContent
		}
		return t.next(DecodeValue([]byte(spelled)), depth+1)
	}
	textStart, mirrorStart := len(t.text), len(t.mirror)
	for n := 0; n < length && err == nil; n++ {
		t.text, t.mirror = append(t.text, ','), append(t.mirror, ',')
		var isUnknown bool
		if isUnknown, err = t.next(partType(known, "", n), depth+1); !isUnknown {
			t.mirror = append(t.mirror, "false"...)
		}
		hasUnknown = hasUnknown || isUnknown
	}
	if t.text, t.mirror = enclose(t.text, textStart, "[]"), enclose(t.mirror, mirrorStart, "[]"); !hasUnknown {
		t.mirror = t.mirror[:mirrorStart]
	}
	return hasUnknown, err
}

// enclose puts brackets round the items from start on, each of which has a comma before it.
func enclose(text []byte, start int, brackets string) []byte {
	if len(text) == start {
		return append(text, brackets...)
	}
	text[start] = brackets[0]
	return append(text, brackets[1])
}

func appendString(text []byte, value string) []byte {
	// The only error is invalid UTF-8, which is replaced.
	text, _ = jsontext.AppendQuote(text, value)
	return text
}

func partType(whole cty.Value, name string, index int) cty.Value {
	switch spelled := Elements(whole); {
	case len(spelled) < 2:
		return Null
	case TextOf(spelled[0]) == "object":
		return Member(spelled[1], name)
	case TextOf(spelled[0]) == "tuple":
		return At(spelled[1], Path{{Kind: IndexKey, Index: index}})
	default:
		return spelled[1]
	}
}

// inexactNumber is how a number is stored that 64 bits do not hold, such as 0.1: as a string.
var inexactNumber = regexp.MustCompile(`^-?((0|[1-9]\d*)\.\d*[1-9]|[1-9]\d{18,})$`)

// isNumber tells such a number from a string like it. The states are JSON, and so show which an attribute holds.
func (t *transcoder) isNumber(text, knownType string) bool {
	if text == "" || text[0] > '9' || !inexactNumber.MatchString(text) {
		return false
	}
	if knownType != "" || t.block == "" {
		return knownType == "number"
	}
	if t.numbers[t.of] == nil {
		t.numbers[t.of] = t.saved.numbersIn(t.of)
	}
	isNumber, isShown := t.numbers[t.of][string(t.path)]
	if !isShown {
		t.doubted[t.block] = true
	}
	return isNumber
}
