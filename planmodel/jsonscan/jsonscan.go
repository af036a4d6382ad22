// Package jsonscan walks JSON without building it, so that callers keep only the parts they need.
package jsonscan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// NewDecoder reads JSON from r. It does not look for duplicate names, which would cost a third of a scan.
func NewDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Over reads JSON in place: the values that the decoder returns are slices of raw.
func Over(raw []byte) *jsontext.Decoder {
	return NewDecoder(bytes.NewBuffer(raw))
}

// wrongType reports well-formed JSON of another type than is wanted. It quotes no value.
func wrongType(at jsontext.Pointer, want string) error {
	return fmt.Errorf("%q should be %s", at, want)
}

// open consumes the start of a value of the given kind. It returns false for null.
func open(dec *jsontext.Decoder, kind jsontext.Kind, want string) (bool, error) {
	token, err := dec.ReadToken()
	switch {
	case err != nil:
		return false, err
	case token.Kind() == 'n':
		return false, nil
	case token.Kind() != kind:
		return false, wrongType(dec.StackPointer(), want)
	}
	return true, nil
}

// Members calls visit for each member of the next object, or not at all for null.
// Visit must consume the member's value, after which name is no longer valid.
func Members(dec *jsontext.Decoder, visit func(name []byte) error) error {
	if ok, err := open(dec, '{', "an object"); !ok {
		return err
	}
	for dec.PeekKind() != '}' {
		quoted, err := dec.ReadValue()
		if err != nil {
			return err
		}
		if err := visit(Unquote(quoted)); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

// Elements calls visit for each element of the next array, or not at all for null.
func Elements(dec *jsontext.Decoder, visit func() error) error {
	if ok, err := open(dec, '[', "a list"); !ok {
		return err
	}
	for dec.PeekKind() != ']' {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

// Unquote returns the text of a JSON string that a decoder has validated.
func Unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The only error left is invalid UTF-8, which is replaced.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}

var typeNames = map[reflect.Kind]string{reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list"}

// Decode stores the next value.
func Decode[T any](dec *jsontext.Decoder, into *T) error {
	err := json.UnmarshalDecode(dec, into)
	if misfit, ok := errors.AsType[*json.SemanticError](err); ok {
		return wrongType(misfit.JSONPointer, cmp.Or(typeNames[misfit.GoType.Kind()], "an object"))
	}
	return err
}

// Each decodes the elements of the next array one at a time, so that only what visit keeps stays in memory.
func Each[T any](dec *jsontext.Decoder, visit func(*T) error) error {
	return Elements(dec, func() error {
		var element T
		if err := Decode(dec, &element); err != nil {
			return err
		}
		return visit(&element)
	})
}

// Skip consumes the next value, which is buffered whole.
func Skip(dec *jsontext.Decoder) error {
	_, err := dec.ReadValue()
	return err
}
