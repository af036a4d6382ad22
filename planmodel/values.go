package planmodel

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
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
	known, unknown, sensitive []byte
	attributes                []attribute
}

type attribute struct {
	name           string
	known, unknown []byte
	value          cty.Value
}

func newValues(known, unknown, sensitive []byte) *Values {
	if jsontext.Value(known).Kind() != '{' {
		return nil
	}
	all := slices.Concat(known, unknown, sensitive)
	first, second := len(known), len(known)+len(unknown)
	return &Values{known: all[:first:first], unknown: all[first:second:second], sensitive: all[second:]}
}

// eachMember visits the members of an object that was validated when the plan was read.
func eachMember(raw []byte, visit func(name string, value []byte)) {
	if len(raw) <= len("{}") {
		return
	}
	dec := jsonscan.Over(raw)
	// The only error left is that raw is no object, as in `"before_sensitive": false`.
	_ = jsonscan.Members(dec, func(name []byte) error {
		key := string(name)
		value, err := dec.ReadValue()
		end := int(dec.InputOffset())
		if err == nil {
			visit(key, raw[end-len(value):end:end])
		}
		return err
	})
}

// flagged is true when a mirror such as after_unknown holds a true anywhere.
func flagged(mirror []byte) bool {
	if at := bytes.Index(mirror, []byte("true")); at <= 0 {
		return at == 0
	}
	for dec := jsonscan.Over(mirror); ; {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == 't' {
			return err == nil
		}
	}
}

// index returns the attributes in order of name.
func (v *Values) index() []attribute {
	if v == nil {
		return nil
	}
	if v.attributes != nil {
		return v.attributes
	}
	// Most objects fit, so that only the final copy is allocated.
	found := make([]attribute, 0, 128)
	eachMember(v.known, func(name string, raw []byte) { found = append(found, attribute{name: name, known: raw}) })
	eachMember(v.unknown, func(name string, mirror []byte) {
		if flagged(mirror) {
			found = append(found, attribute{name: name, unknown: mirror})
		}
	})
	slices.SortStableFunc(found, func(a, b attribute) int { return strings.Compare(a.name, b.name) })
	v.attributes = make([]attribute, 0, len(found))
	for _, attr := range found {
		if last := len(v.attributes) - 1; last >= 0 && v.attributes[last].name == attr.name {
			v.attributes[last].unknown = attr.unknown
		} else {
			v.attributes = append(v.attributes, attr)
		}
	}
	return v.attributes
}

func (v *Values) find(name string) *attribute {
	attributes := v.index()
	at := sort.Search(len(attributes), func(n int) bool { return attributes[n].name >= name })
	if at == len(attributes) || attributes[at].name != name {
		return nil
	}
	return &attributes[at]
}

// Names returns the attributes' names in order.
func (v *Values) Names() []string {
	names := make([]string, len(v.index()))
	for n := range names {
		names[n] = v.attributes[n].name
	}
	return names
}

// Has is true for an attribute that is present, even as null or unknown.
func (v *Values) Has(name string) bool { return v.find(name) != nil }

// Unknown is true when any part of the attribute is known only after apply.
func (v *Values) Unknown(name string) bool {
	attr := v.find(name)
	return attr != nil && attr.unknown != nil
}

// Sensitive is true when Terraform marks any part of the attribute.
func (v *Values) Sensitive(name string) bool {
	if v == nil || !flagged(v.sensitive) {
		return false
	}
	marked := jsontext.Value(v.sensitive).Kind() == 't'
	eachMember(v.sensitive, func(member string, mirror []byte) { marked = marked || member == name && flagged(mirror) })
	return marked
}

// HasSensitive is true when Terraform marks any part of the object.
func (v *Values) HasSensitive() bool { return v != nil && flagged(v.sensitive) }

// Get returns an attribute, with unknown values in their places.
func (v *Values) Get(name string) cty.Value {
	attr := v.find(name)
	if attr == nil {
		return Null
	}
	if attr.value == cty.NilVal {
		attr.value = DecodeValue(attr.known)
		if attr.unknown != nil {
			attr.value = withUnknowns(attr.value, DecodeValue(attr.unknown))
		}
	}
	return attr.value
}

// At returns the part of an attribute that a path leads to.
func (v *Values) At(path Path) cty.Value { return At(v.Get(path[0].Name), path[1:]) }

// Differences names the attributes that are unknown in after, or that Equal tells apart.
func Differences(before, after *Values) []string {
	var names []string
	for _, attr := range after.index() {
		name, old := attr.name, before.find(attr.name)
		identical := old != nil && attr.unknown == nil && bytes.Equal(old.known, attr.known)
		if !identical && (attr.unknown != nil || !Equal(before.Get(name), after.Get(name))) {
			names = append(names, name)
		}
	}
	for _, old := range before.index() {
		if !after.Has(old.name) && !IsEmpty(before.Get(old.name)) {
			names = append(names, old.name)
		}
	}
	slices.Sort(names)
	return names
}

// DecodeValue turns validated JSON into a value. Anything else gives null.
func DecodeValue(raw []byte) cty.Value {
	// Most values need no decoder.
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return Null
	case string(raw) == "true" || string(raw) == "false":
		return cty.BoolVal(raw[0] == 't')
	case len(raw) > 1 && raw[0] == '"':
		return cty.StringVal(string(jsonscan.Unquote(raw)))
	}
	value, err := decodeValue(jsonscan.Over(raw))
	if err != nil {
		return Null
	}
	return value
}

func decodeValue(dec *jsontext.Decoder) (cty.Value, error) {
	kind := dec.PeekKind()
	switch {
	case kind == '{' && dec.StackDepth() < maxValueDepth:
		members := map[string]cty.Value{}
		err := jsonscan.Members(dec, func(name []byte) (err error) {
			key := string(name)
			members[key], err = decodeValue(dec)
			return err
		})
		return cty.ObjectVal(members), err
	case kind == '[' && dec.StackDepth() < maxValueDepth:
		var elements []cty.Value
		err := jsonscan.Elements(dec, func() error {
			element, err := decodeValue(dec)
			elements = append(elements, element)
			return err
		})
		return cty.TupleVal(elements), err
	}
	raw, err := dec.ReadValue()
	switch {
	case err != nil || kind == 'n':
		return Null, err
	case kind == '"':
		return cty.StringVal(string(jsonscan.Unquote(raw))), nil
	case kind == 't' || kind == 'f':
		return cty.BoolVal(kind == 't'), nil
	case kind == '0' && isModest(raw):
		return cty.ParseNumberVal(string(raw))
	}
	// What is too deep or too long to work with can still be compared as text.
	return cty.StringVal(string(raw)), nil
}

// isModest is false for a number that would take long to print.
func isModest(number []byte) bool {
	value, err := strconv.ParseFloat(string(number), 64)
	underflows := value == 0 && bytes.ContainsAny(number, "eE")
	return err == nil && len(number) < 200 && !underflows && !math.IsInf(value, 0)
}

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
