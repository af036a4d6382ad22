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
	shared                 *sharedParts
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
	value, mirror jsonscan.Span
	// decodedAt counts from 1, and is 0 for a value that has not been decoded.
	decodedAt uint32
}

func (s *sharedParts) newValues(known, unknown, sensitive []byte) *Values {
	known = bytes.TrimSpace(known)
	if len(known) == 0 || known[0] != '{' {
		return nil
	}
	return &Values{text: slices.Concat(known, unknown, sensitive), unknownAt: uint32(len(known)), sensitiveAt: uint32(len(known) + len(unknown)), shared: s}
}

func (v *Values) unknownMirror() []byte { return v.text[v.unknownAt:v.sensitiveAt] }

func (v *Values) sensitiveMirror() []byte { return v.text[v.sensitiveAt:] }

// flagged is true when a mirror holds a true anywhere.
func flagged(mirror []byte) bool {
	if at := bytes.Index(mirror, []byte("true")); at <= 0 {
		return at == 0
	}
	return jsonscan.HoldsTrue(mirror)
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
	listed, found := append(make([]byte, 0, 4096), '['), make([]attribute, 0, 192)
	for name, value := range jsonscan.MemberSpans(v.text) {
		listed, found = append(listed, name.In(v.text)...), append(found, attribute{value: value})
	}
	unknown := v.unknownMirror()
	for name, mirror := range jsonscan.MemberSpans(unknown) {
		if flagged(mirror.In(unknown)) {
			listed, found = append(listed, name.In(unknown)...), append(found, attribute{mirror: mirror.After(v.unknownAt)})
		}
	}
	layout := v.shared.layoutOf(listed)
	attributes := make([]attribute, len(layout.names))
	// Of two members with one name, the first counts.
	for n, position := range slices.Backward(layout.positions) {
		if found[n].mirror.IsEmpty() {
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
		if !attr.mirror.IsEmpty() {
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
	return attr != nil && !attr.mirror.IsEmpty()
}

// Sensitive is true when Terraform marks any part of the attribute.
func (v *Values) Sensitive(name string) bool {
	if !v.HasSensitive() {
		return false
	}
	marks := v.sensitiveMirror()
	for quoted, mirror := range jsonscan.MemberSpans(marks) {
		if string(jsonscan.Unquote(quoted.In(marks))) == name && flagged(mirror.In(marks)) {
			return true
		}
	}
	return string(marks) == "true"
}

// HasSensitive is true when Terraform marks any part of the object.
func (v *Values) HasSensitive() bool { return v != nil && flagged(v.sensitiveMirror()) }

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
	raw, mirror := attr.value.In(v.text), attr.mirror.In(v.text)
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
		isSameText := deployed != nil && bytes.Equal(deployed.value.In(before.text), coming.value.In(after.text))
		if !coming.mirror.IsEmpty() || !isSameText && !Identical(before.valueOf(deployed), after.valueOf(coming)) {
			names = append(names, name)
		}
	}
	passOld(func(string) bool { return true })
	return slices.Clip(append([]string(nil), names...))
}
