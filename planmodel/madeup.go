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
	made := &Values{attributes: []attribute{}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		attr := attribute{name: name, decoded: new(values[name])}
		if afterApply[name] {
			attr.mirror = []byte("true")
		}
		made.attributes = append(made.attributes, attr)
	}
	return made
}

// With returns a copy of made-up values in which one attribute has the given JSON.
func (v *Values) With(name, json string) *Values {
	other := &Values{attributes: slices.Clone(v.attributes)}
	*other.ensure(name) = attribute{name: name, text: []byte(json)}
	return other
}
