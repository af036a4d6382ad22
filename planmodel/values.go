package planmodel

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel/jsonscan"
)

// Null is the value of an attribute that is unset or absent.
var Null = cty.NullVal(cty.DynamicPseudoType)

// Values is one object of a plan or state. Each attribute is decoded when it is first asked for.
// Plan JSON has no types: lists and sets become tuples, and maps become objects. A nil *Values is empty.
type Values struct {
	// known is the object's JSON. The other two mirror it, and hold true at the parts that are unknown and sensitive.
	known, unknown, sensitive []byte
	// attributes are in order of name. They are nil until one is asked for, which for most objects is never.
	attributes []attribute
	// differences are from the values in differsFrom, since several analyses ask for the same ones.
	differsFrom *Values
	differences []string
}

type attribute struct {
	name string
	// These are parts of the object's JSON. The mirror is nil if all of the value is known.
	text, mirror []byte
	decoded      *cty.Value
}

func newValues(known, unknown, sensitive []byte) *Values {
	if jsontext.Value(known).Kind() != '{' {
		return nil
	}
	if !flagged(sensitive) {
		sensitive = nil
	}
	return &Values{known: known, unknown: unknown, sensitive: sensitive}
}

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

// eachMember visits the members of validated JSON, and is false if that is no object.
func eachMember(object []byte, visit func(name string, value []byte)) bool {
	dec := jsonscan.Over(object)
	return jsonscan.Members(dec, func(name []byte) error {
		value, err := dec.ReadValue()
		visit(string(name), value)
		return err
	}) == nil
}

func (v *Values) all() []attribute {
	if v == nil {
		return nil
	}
	if v.attributes == nil {
		found := make([]attribute, 0, 128)
		eachMember(v.known, func(name string, text []byte) { found = append(found, attribute{name: name, text: text}) })
		slices.SortStableFunc(found, func(a, b attribute) int { return strings.Compare(a.name, b.name) })
		// Of two members with one name, the first counts.
		v.attributes = slices.Clone(slices.CompactFunc(found, func(a, b attribute) bool { return a.name == b.name }))
		// An attribute that is wholly unknown is in the mirror alone.
		eachMember(v.unknown, func(name string, mirror []byte) {
			if flagged(mirror) {
				v.ensure(name).mirror = mirror
			}
		})
	}
	return v.attributes
}

func (v *Values) search(name string) (at int, ok bool) {
	return slices.BinarySearchFunc(v.all(), name, func(attr attribute, name string) int { return strings.Compare(attr.name, name) })
}

func (v *Values) ensure(name string) *attribute {
	at, ok := v.search(name)
	if !ok {
		v.attributes = slices.Insert(v.attributes, at, attribute{name: name})
	}
	return &v.attributes[at]
}

func (v *Values) find(name string) *attribute {
	if at, ok := v.search(name); ok {
		return &v.attributes[at]
	}
	return nil
}

// Names returns the attributes' names in order.
func (v *Values) Names() []string { return v.NamesThat(func(string) bool { return true }) }

// NamesThat returns, in order, the names that pass a test.
func (v *Values) NamesThat(passes func(name string) bool) (names []string) {
	for _, attr := range v.all() {
		if passes(attr.name) {
			names = append(names, attr.name)
		}
	}
	return names
}

// UnknownNames returns, in order, the names of the attributes that are Unknown.
func (v *Values) UnknownNames() []string { return v.NamesThat(v.Unknown) }

// Has is true for an attribute that is present, even as null or unknown.
func (v *Values) Has(name string) bool { return v.find(name) != nil }

// Unknown is true when any part of the attribute is known only after apply.
func (v *Values) Unknown(name string) bool {
	attr := v.find(name)
	return attr != nil && attr.mirror != nil
}

// Sensitive is true when Terraform marks any part of the attribute.
func (v *Values) Sensitive(name string) bool {
	if !v.HasSensitive() {
		return false
	}
	isMarked := false
	isObject := eachMember(v.sensitive, func(member string, mirror []byte) { isMarked = isMarked || member == name && flagged(mirror) })
	// A mirror that is no object marks the whole.
	return isMarked || !isObject
}

// HasSensitive is true when Terraform marks any part of the object.
func (v *Values) HasSensitive() bool { return v != nil && v.sensitive != nil }

// Get returns an attribute, with unknown values in their places.
func (v *Values) Get(name string) cty.Value {
	attr := v.find(name)
	if attr == nil {
		return Null
	}
	if attr.decoded == nil {
		attr.decoded = new(decodeMirrored(attr.text, attr.mirror))
	}
	return *attr.decoded
}

// At returns the part of an attribute that a path leads to.
func (v *Values) At(path Path) cty.Value { return At(v.Get(path[0].Name), path[1:]) }

// Differences names, in order, the attributes that are unknown in after, or not Identical. One that is absent counts as null.
// The caller must not change the list.
func Differences(before, after *Values) []string {
	if before == nil || after == nil {
		return differences(before, after)
	}
	if after.differsFrom != before {
		names := differences(before, after)
		after.differsFrom, after.differences = before, names
	}
	return after.differences
}

func differences(before, after *Values) []string {
	gone := before.NamesThat(func(name string) bool { return !after.Has(name) && !before.Get(name).IsNull() })
	changed := after.NamesThat(func(name string) bool {
		old, coming := before.find(name), after.find(name)
		isSameText := old != nil && bytes.Equal(old.text, coming.text)
		return coming.mirror != nil || !isSameText && !Identical(before.Get(name), after.Get(name))
	})
	return slices.Clip(slices.Sorted(slices.Values(append(changed, gone...))))
}
