package planmodel

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// MadeUp is a plan that is built from source, to ask what Terraform would do. No Terraform made it.
type MadeUp struct{ *Plan }

// NewMadeUp starts an empty plan. It has no version, and so follows the rules of a recent one.
func NewMadeUp() MadeUp { return MadeUp{newPlan()} }

// AddModule adds an instance of a module call.
func (MadeUp) AddModule(parent *Module, step Step) *Module { return parent.ensureChild(step) }

// AddInstance adds an instance that the plan leaves alone. For a data source, values are its result now and last time.
func (MadeUp) AddInstance(module *Module, name ResourceName, key Key, values func(*Instance) *Values) *Instance {
	instance := module.ensureInstance(name, key)
	instance.state = values(instance)
	if name.IsData() {
		instance.previous = instance.state
	}
	return instance
}

// ListChanges brings Plan.Changes up to date.
func (m MadeUp) ListChanges() {
	m.Changes, m.blocks, m.types = nil, nil, nil
	m.finish()
}

// MadeUpValues makes the values of an object. Only the attributes for which afterApply is true are unknown
// to Terraform. Any other unknown value stands for one that Terraform has and the source does not show.
func MadeUpValues(values map[string]cty.Value, afterApply map[string]bool) *Values {
	names := slices.Sorted(maps.Keys(values))
	made := &Values{indexed: &indexed{names: names, attributes: make([]attribute, len(names))}}
	wholly := made.appendText("true")
	for n, name := range names {
		made.keep(&made.attributes[n], values[name])
		if afterApply[name] {
			made.attributes[n].mirror = wholly
		}
	}
	return made
}

// With returns a copy of made-up values in which one attribute has the given JSON.
func (v *Values) With(name, json string) *Values {
	other := *v
	other.indexed = &indexed{names: slices.Clone(v.names), attributes: slices.Clone(v.attributes), decoded: slices.Clip(v.decoded)}
	at, isPresent := slices.BinarySearch(other.names, name)
	if !isPresent {
		other.names, other.attributes = slices.Insert(other.names, at, name), slices.Insert(other.attributes, at, attribute{})
	}
	other.attributes[at] = attribute{value: other.appendText(json)}
	other.keep(&other.attributes[at], DecodeValue([]byte(json)))
	return &other
}

// appendText adds text where an attribute can point to it. Made-up values have no mirrors, so those stay empty.
func (v *Values) appendText(text string) span {
	start := uint32(len(v.text))
	v.text = slices.Concat(v.text, []byte(text))
	v.unknownAt, v.sensitiveAt = uint32(len(v.text)), uint32(len(v.text))
	return span{start, v.unknownAt}
}
