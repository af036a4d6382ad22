package planmodel

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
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
	input *bytes.Reader
	dec   *msgpack.Decoder
	of    ResourceType
	block string
	// The mirror has the shape of the text, with true for each part that is unknown.
	text, mirror *jsontext.Encoder
}

// toJSON reads a DynamicValue that belongs to a block of some type. The mirror is nil if all of it is known.
func (t *transcoder) toJSON(value message, of ResourceType, block string) (text, mirror []byte, err error) {
	var texts, mirrors bytes.Buffer
	lenient := jsontext.AllowInvalidUTF8(true)
	t.input, t.of, t.block = bytes.NewReader(value.get(valueMsgpack)), of, block
	t.dec, t.text, t.mirror = msgpack.NewDecoder(t.input), jsontext.NewEncoder(&texts, lenient), jsontext.NewEncoder(&mirrors, lenient)
	// The decoder's message could quote a value.
	if t.next(Null, "", 0) != nil || t.input.Len() > 0 || !value.hasOnly(knownInValue) {
		return nil, nil, errUnknownContent
	}
	if flagged(mirrors.Bytes()) {
		mirror = mirrors.Bytes()
	}
	return bytes.Clone(bytes.TrimSpace(texts.Bytes())), mirror, nil
}

// next restates one value. Known is its type as JSON spells that, such as ["list","string"], or null.
func (t *transcoder) next(known cty.Value, path string, depth int) error {
	code, err := t.dec.PeekCode()
	switch {
	case err != nil || depth >= maxValueDepth || msgpcode.IsBin(code):
		return errUnknownContent
	case msgpcode.IsExt(code):
		const unknown, refinedUnknown = 0, 12
		kind, size, err := t.dec.DecodeExtHeader()
		if err != nil || kind != unknown && kind != refinedUnknown || size > t.input.Len() {
			return errUnknownContent
		}
		return cmp.Or(t.dec.ReadFull(make([]byte, size)), t.text.WriteToken(jsontext.Null), t.mirror.WriteToken(jsontext.True))
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		return t.object(known, path, depth)
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		return t.array(known, path, depth)
	}
	decoded, err := t.dec.DecodeInterfaceLoose()
	if text, ok := decoded.(string); ok && t.isNumber(text, TextOf(known), path) {
		decoded = jsontext.Value(text)
	} else if number, ok := decoded.(float64); ok {
		// Terraform writes no exponent. The encoder refuses what this makes of an infinity.
		decoded = jsontext.Value(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return cmp.Or(err, json.MarshalEncode(t.text, decoded), t.mirror.WriteToken(jsontext.False))
}

func (t *transcoder) writeToBoth(token jsontext.Token) error {
	return cmp.Or(t.text.WriteToken(token), t.mirror.WriteToken(token))
}

func (t *transcoder) object(known cty.Value, path string, depth int) error {
	length, err := t.dec.DecodeMapLen()
	err = cmp.Or(err, t.writeToBoth(jsontext.BeginObject))
	for n := 0; n < length && err == nil; n++ {
		name, nameErr := t.dec.DecodeString()
		err = cmp.Or(nameErr, t.writeToBoth(jsontext.String(name)), t.next(partType(known, name, 0), path+"/"+name, depth+1))
	}
	return cmp.Or(err, t.writeToBoth(jsontext.EndObject))
}

func (t *transcoder) array(known cty.Value, path string, depth int) error {
	length, err := t.dec.DecodeArrayLen()
	// A pair that starts with bytes is a type, and a value of it.
	if code, _ := t.dec.PeekCode(); length == 2 && msgpcode.IsBin(code) {
		spelled, err := t.dec.DecodeString()
		if err != nil || !jsontext.Value(spelled).IsValid() {
			return errUnknownContent
		}
		return t.next(DecodeValue([]byte(spelled)), path, depth+1)
	}
	err = cmp.Or(err, t.writeToBoth(jsontext.BeginArray))
	for n := 0; n < length && err == nil; n++ {
		err = t.next(partType(known, "", n), path, depth+1)
	}
	return cmp.Or(err, t.writeToBoth(jsontext.EndArray))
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
func (t *transcoder) isNumber(text, knownType, path string) bool {
	if text == "" || text[0] > '9' || !inexactNumber.MatchString(text) {
		return false
	}
	if knownType != "" || t.block == "" {
		return knownType == "number"
	}
	if t.numbers[t.of] == nil {
		t.numbers[t.of] = t.saved.numbersIn(t.of)
	}
	isNumber, isShown := t.numbers[t.of][path]
	if !isShown {
		t.doubted[t.block] = true
	}
	return isNumber
}
