package planmodel

import (
	"bytes"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel/jsonscan"
)

// Null is the value of an attribute that is unset or absent.
var Null = cty.NullVal(cty.DynamicPseudoType)

// Values is one object of a plan or state. Each attribute is decoded when it is first asked for.
// Plan JSON has no types: lists and sets become tuples, and maps become objects. A nil *Values is empty.
type Values struct {
	// text is the object's JSON, and then two mirrors, which hold true at the parts that are unknown and sensitive.
	text                   []byte
	unknownAt, sensitiveAt uint32
	layouts                layouts
	// indexed is nil until an attribute is asked for, which for most objects is never.
	*indexed
}

// indexed is what has been worked out from an object's JSON.
type indexed struct {
	// names are in order, and attributes has an entry for each.
	names      []string
	attributes []attribute
	decoded    []cty.Value
	// differences are from the values in differsFrom, since several analyses ask for the same ones.
	differsFrom *Values
	differences []string
}

// attribute says where one is in the JSON. It holds no pointer, since a large plan has millions for the collector to pass over.
type attribute struct {
	// These lie in text. The mirror is empty if all of the value is known.
	value, mirror span
	// decodedAt counts from 1, and is 0 for a value that has not been decoded.
	decodedAt uint32
}

// span is a stretch of an object's text.
type span struct{ start, end uint32 }

func (s span) in(text []byte) []byte { return text[s.start:s.end:s.end] }

func (s span) isEmpty() bool { return s.start == s.end }

func (l layouts) newValues(known, unknown, sensitive []byte) *Values {
	known = bytes.TrimSpace(known)
	if len(known) == 0 || known[0] != '{' {
		return nil
	}
	if !flagged(sensitive) {
		sensitive = nil
	}
	return &Values{text: slices.Concat(known, unknown, sensitive), unknownAt: uint32(len(known)), sensitiveAt: uint32(len(known) + len(unknown)), layouts: l}
}

func (v *Values) unknownMirror() []byte { return v.text[v.unknownAt:v.sensitiveAt] }

func (v *Values) sensitiveMirror() []byte { return v.text[v.sensitiveAt:] }

// flagged is true when a mirror holds a true anywhere.
func flagged(mirror []byte) bool {
	// Most hold none, or nothing else.
	if at := bytes.Index(mirror, []byte("true")); at <= 0 {
		return at == 0
	}
	for dec := jsonscan.Over(mirror); ; {
		if token, err := dec.ReadToken(); err != nil || token.Kind() == 't' {
			return err == nil
		}
	}
}

// none is the index of a nil *Values.
var none = &indexed{}

func (v *Values) index() *indexed {
	if v == nil {
		return none
	}
	if v.indexed == nil {
		v.indexed = v.newIndex()
	}
	return v.indexed
}

// newIndex takes names from the mirror too, since an attribute that is wholly unknown is there alone.
func (v *Values) newIndex() *indexed {
	// Most objects fit, so that these stay on the stack.
	listed, found := make([]byte, 0, 4096), make([]attribute, 0, 192)
	// One decoder reads the object and then the mirror. The text has been validated.
	dec := jsonscan.Over(v.text[:v.sensitiveAt])
	for _, isMirror := range []bool{false, true} {
		for opening, _ := dec.ReadToken(); opening.Kind() == '{' && dec.PeekKind() == '"'; {
			name, _ := dec.ReadValue()
			raw, _ := dec.ReadValue()
			switch at := (span{uint32(dec.InputOffset()) - uint32(len(raw)), uint32(dec.InputOffset())}); {
			case !isMirror:
				listed, found = append(listed, name...), append(found, attribute{value: at})
			case flagged(raw):
				listed, found = append(listed, name...), append(found, attribute{mirror: at})
			}
		}
		_, _ = dec.ReadToken()
	}
	layout := v.layouts.of(listed)
	attributes := make([]attribute, len(layout.names))
	// Of two members with one name, the first counts.
	for n, position := range slices.Backward(layout.positions) {
		if found[n].mirror.isEmpty() {
			attributes[position].value = found[n].value
		} else {
			attributes[position].mirror = found[n].mirror
		}
	}
	return &indexed{names: layout.names, attributes: attributes}
}

func (v *Values) find(name string) *attribute {
	at, ok := slices.BinarySearch(v.index().names, name)
	if !ok {
		return nil
	}
	return &v.attributes[at]
}

// Names returns the attributes' names in order.
func (v *Values) Names() []string { return slices.Clone(v.index().names) }

// NamesThat returns, in order, the names that pass a test.
func (v *Values) NamesThat(passes func(name string) bool) (names []string) {
	for _, name := range v.index().names {
		if passes(name) {
			names = append(names, name)
		}
	}
	return names
}

// UnknownNames returns, in order, the names of the attributes that are Unknown.
func (v *Values) UnknownNames() (names []string) {
	for n, attr := range v.index().attributes {
		if !attr.mirror.isEmpty() {
			names = append(names, v.names[n])
		}
	}
	return names
}

// Has is true for an attribute that is present, even as null or unknown.
func (v *Values) Has(name string) bool { return v.find(name) != nil }

// Unknown is true when any part of the attribute is known only after apply.
func (v *Values) Unknown(name string) bool {
	attr := v.find(name)
	return attr != nil && !attr.mirror.isEmpty()
}

// Sensitive is true when Terraform marks any part of the attribute.
func (v *Values) Sensitive(name string) bool {
	if !v.HasSensitive() {
		return false
	}
	dec, isMarked := jsonscan.Over(v.sensitiveMirror()), false
	err := jsonscan.Members(dec, func(member []byte) error {
		mirror, err := dec.ReadValue()
		isMarked = isMarked || string(member) == name && flagged(mirror)
		return err
	})
	// A mirror that is no object marks the whole.
	return isMarked || err != nil
}

// HasSensitive is true when Terraform marks any part of the object.
func (v *Values) HasSensitive() bool { return v != nil && len(v.sensitiveMirror()) > 0 }

// Get returns an attribute, with unknown values in their places.
func (v *Values) Get(name string) cty.Value {
	return v.valueOf(v.find(name))
}

func (v *Values) valueOf(attr *attribute) cty.Value {
	if attr == nil {
		return Null
	}
	if attr.decodedAt > 0 {
		return v.decoded[attr.decodedAt-1]
	}
	raw, mirror := attr.value.in(v.text), attr.mirror.in(v.text)
	switch {
	case string(mirror) == "true":
		return cty.DynamicVal
	case string(raw) == "null" && len(mirror) == 0:
		return Null
	}
	value := decodeMirrored(raw, mirror)
	v.keep(attr, value)
	return value
}

func (v *Values) keep(attr *attribute, value cty.Value) {
	v.decoded = append(v.decoded, value)
	attr.decodedAt = uint32(len(v.decoded))
}

// At returns the part of an attribute that a path leads to.
func (v *Values) At(path Path) cty.Value { return At(v.Get(path[0].Name), path[1:]) }

// Differences names, in order, the attributes that are unknown in after, or not Identical. One that is absent counts as null.
// The caller must not change the list.
func Differences(before, after *Values) []string {
	if before == nil || after == nil {
		return differences(before, after)
	}
	if after.indexed == nil || after.differsFrom != before {
		names := differences(before, after)
		after.differsFrom, after.differences = before, names
	}
	return after.differences
}

func differences(before, after *Values) []string {
	old, planned := before.index(), after.index()
	names := make([]string, 0, 128)
	// Both lists are in order, so one pass pairs them up.
	next := 0
	passOld := func(isPassed func(name string) bool) {
		for ; next < len(old.names) && isPassed(old.names[next]); next++ {
			if !before.valueOf(&old.attributes[next]).IsNull() {
				names = append(names, old.names[next])
			}
		}
	}
	for n, name := range planned.names {
		passOld(func(other string) bool { return other < name })
		var deployed *attribute
		if next < len(old.names) && old.names[next] == name {
			deployed, next = &old.attributes[next], next+1
		}
		coming := &planned.attributes[n]
		isSameText := deployed != nil && bytes.Equal(deployed.value.in(before.text), coming.value.in(after.text))
		if !coming.mirror.isEmpty() || !isSameText && !Identical(before.valueOf(deployed), after.valueOf(coming)) {
			names = append(names, name)
		}
	}
	passOld(func(string) bool { return true })
	return slices.Clip(append([]string(nil), names...))
}
