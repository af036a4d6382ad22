package planmodel

import (
	"bytes"
	"maps"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel/jsonscan"
)

// DecodeValue turns JSON that a decoder has validated into a value. Nothing at all gives null.
func DecodeValue(raw []byte) cty.Value {
	if raw = bytes.TrimSpace(raw); len(raw) > 0 && (raw[0] == '{' || raw[0] == '[') {
		value, _ := decodeNext(jsonscan.Over(raw), 0)
		return value
	}
	return decodeLeaf(raw)
}

func decodeNext(dec *jsontext.Decoder, depth int) (cty.Value, error) {
	switch kind := dec.PeekKind(); {
	case kind == '{' && depth < maxValueDepth:
		members := map[string]cty.Value{}
		err := jsonscan.Members(dec, func(name []byte) (err error) {
			members[string(name)], err = decodeNext(dec, depth+1)
			return err
		})
		return cty.ObjectVal(members), err
	case kind == '[' && depth < maxValueDepth:
		var elements []cty.Value
		err := jsonscan.Elements(dec, func() error {
			element, err := decodeNext(dec, depth+1)
			elements = append(elements, element)
			return err
		})
		return cty.TupleVal(elements), err
	}
	raw, err := dec.ReadValue()
	return decodeLeaf(raw), err
}

func decodeLeaf(raw []byte) cty.Value {
	switch {
	case len(raw) == 0 || raw[0] == 'n':
		return Null
	case raw[0] == 't' || raw[0] == 'f':
		return cty.BoolVal(raw[0] == 't')
	case raw[0] == '"' && len(raw) > 1:
		return cty.StringVal(string(jsonscan.Unquote(raw)))
	}
	if isModest(raw) {
		if number, err := cty.ParseNumberVal(string(raw)); err == nil {
			return number
		}
	}
	// What is too deep or too long to work with can still be compared as text.
	return cty.StringVal(string(raw))
}

// isModest is false for a number that would take long to print.
func isModest(number []byte) bool {
	value, err := strconv.ParseFloat(string(number), 64)
	underflows := value == 0 && bytes.ContainsAny(number, "eE")
	return err == nil && len(number) < 200 && !underflows && !math.IsInf(value, 0)
}

func decodeMirrored(raw, mirror []byte) cty.Value {
	return withUnknowns(DecodeValue(raw), DecodeValue(mirror))
}

// withUnknowns puts an unknown value wherever a mirror such as after_unknown holds true.
func withUnknowns(known, mirror cty.Value) cty.Value {
	switch {
	case mirror.RawEquals(cty.True):
		return cty.DynamicVal
	case mirror.Type().IsObjectType():
		members := map[string]cty.Value{}
		maps.Copy(members, Members(known))
		for name, inner := range Members(mirror) {
			if member, ok := members[name]; ok {
				members[name] = withUnknowns(member, inner)
			} else if filled := withUnknowns(Null, inner); !filled.IsWhollyKnown() {
				members[name] = filled
			}
		}
		if known.IsNull() && len(members) == 0 {
			return known
		}
		return cty.ObjectVal(members)
	case mirror.Type().IsTupleType() && mirror.LengthInt() > 0:
		elements := Elements(known)
		for n, inner := range Elements(mirror) {
			if n == len(elements) {
				elements = append(elements, Null)
			}
			elements[n] = withUnknowns(elements[n], inner)
		}
		return cty.TupleVal(elements)
	}
	return known
}
