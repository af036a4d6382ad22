package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// element describes the part of v under key, whose data the caller has taken out.
func (v Value) element(key planmodel.Key, data cty.Value) Value {
	if v.cache == nil {
		return v.newElement(key, data)
	}
	element, ok := v.cache.elements[key]
	if ok {
		return element
	}
	element = v.newElement(key, data)
	if element.cache != nil {
		v.cache.elements[key] = element
	}
	return element
}

func (v Value) newElement(key planmodel.Key, data cty.Value) Value {
	if v.part != nil {
		if part, ok := v.part(key); ok && v.converted {
			return part.convertedTo(data)
		} else if ok {
			return part
		}
	}
	if v.part != nil && data.IsWhollyKnown() {
		// A default that a type constraint filled in.
		return derive(data).Remarked(Remarks{Sensitive: v.Remarks().Sensitive})
	}
	part := derive(data, v)
	part.untyped = v.untyped
	return part
}

// index takes an attribute or element out of a value.
func (v Value) index(key cty.Value) (Value, error) {
	if !v.Data.IsKnown() {
		return derive(cty.DynamicVal, v), nil
	}
	if name, ok := stringOf(key); ok && v.Data.Type().IsObjectType() && !v.Data.IsNull() && v.Data.Type().HasAttribute(name) {
		// By far the commonest case is spared HCL's conversions.
		return v.element(config.Named(name), v.Data.GetAttr(name)), nil
	}
	data, diags := hcl.Index(v.Data, key, nil)
	if diags.HasErrors() {
		return Value{}, errInvalid
	}
	step, _ := config.KeyOf(key)
	return v.element(keyFor(v.Data, step), data), nil
}

// At follows a path into a value as far as it can.
func (v Value) At(path planmodel.Path) Value {
	for _, step := range path {
		if planmodel.IsSequence(v.Data) && v.Data.LengthInt() > 1 {
			// A provider may store the elements in another order, so an index means nothing.
			break
		}
		part, err := v.index(dataOf(step))
		if err != nil {
			break
		}
		v = part
	}
	return v
}

// Part takes one step into a configured value. What is not configured is a null without an origin.
func (v Value) Part(key planmodel.Key) Value {
	if key.Kind == planmodel.NameKey && planmodel.IsSequence(v.Data) && v.Data.LengthInt() == 1 {
		// The source does not tell a single block from a list of one.
		v = v.elements()[0]
	}
	part, err := v.index(dataOf(key))
	if err != nil {
		return derive(planmodel.Null)
	}
	return part
}

func dataOf(key planmodel.Key) cty.Value {
	if key.Kind == planmodel.IndexKey {
		return cty.NumberIntVal(int64(key.Index))
	}
	return cty.StringVal(key.Name)
}

// keyFor converts a key as indexing does: "0" for a list, 0 for a map.
func keyFor(collection cty.Value, key planmodel.Key) planmodel.Key {
	switch {
	case planmodel.IsMapping(collection) && key.Kind == planmodel.IndexKey:
		return config.Named(planmodel.TextOf(dataOf(key)))
	case planmodel.IsSequence(collection) && key.Kind == planmodel.NameKey:
		if number, err := cty.ParseNumberVal(key.Name); err == nil {
			key, _ = config.KeyOf(number)
		}
	}
	return key
}

type entry struct{ key, value Value }

// entries lists a known collection as a for expression sees it. The caller must not change the list.
func (v Value) entries() ([]entry, error) {
	switch {
	case !isCollection(v.Data):
		return nil, errInvalid
	case v.cache == nil:
		return v.listEntries(), nil
	case v.cache.entries == nil:
		v.cache.entries = v.listEntries()
	}
	return v.cache.entries, nil
}

func (v Value) listEntries() []entry {
	keyOrigin := v.keysOrigin()
	if v.untyped && planmodel.IsSequence(v.Data) {
		// The key is an index in a list, and the element itself in a set.
		keyOrigin = join(keyOrigin, &Origin{Remarks: Remarks{Inexact: &report.Statement{Kind: report.ListOrSet}}})
	}
	entries := make([]entry, 0, v.Data.LengthInt())
	for key, data := range v.Data.Elements() {
		if v.Data.Type().IsSetType() {
			element := derive(data, v)
			entries = append(entries, entry{element, element})
			continue
		}
		step := planmodel.Key{Kind: planmodel.IndexKey, Index: len(entries)}
		if name, ok := stringOf(key); ok {
			step = config.Named(name)
		}
		entries = append(entries, entry{derive(key).dependingOn(keyOrigin), v.element(step, data)})
	}
	return entries
}

// shapeOrigin is what a value inherits from the collection that it is taken out of. If the elements share one
// origin, it is that. Otherwise it holds only caveats, so that one element is not a cause of another.
func (v Value) shapeOrigin() *Origin {
	if v.part == nil {
		return asKnown(v.Origin)
	}
	// An assumption counts only if it decided which elements there are.
	all, selected := v.Remarks(), Value{Origin: v.selectors}.Remarks()
	all.Assumed, all.Inherited = selected.Assumed, selected.Inherited
	return caveatsIn(all)
}

// keysOrigin is the origin of a collection's keys and length: what decided which elements there are.
func (v Value) keysOrigin() *Origin { return join(v.shapeOrigin(), asKnown(v.selectors)) }

// caveats is an origin that holds the reasons why a value may be wrong, and does not make the value a cause.
func (v Value) caveats() *Origin { return caveatsIn(v.Remarks()) }

func caveatsIn(all Remarks) *Origin {
	kept := Remarks{Inexact: all.Inexact, Guessed: all.Guessed, Assumed: all.Assumed, Inherited: all.Inherited}
	if kept == (Remarks{}) {
		return nil
	}
	return &Origin{Remarks: kept}
}

// elements lists the values of a known collection.
func (v Value) elements() []Value {
	entries, _ := v.entries()
	elements := make([]Value, len(entries))
	for n := range entries {
		elements[n] = entries[n].value
	}
	return elements
}

// Tuple makes a sequence whose elements keep their own origins.
func Tuple(elements []Value) Value {
	data := make([]cty.Value, len(elements))
	for n := range elements {
		data[n] = elements[n].Data
	}
	return collectionOf(cty.TupleVal(data), elements, func(key planmodel.Key) (Value, bool) {
		if key.Kind != planmodel.IndexKey || key.Index < 0 || key.Index >= len(elements) {
			return Value{}, false
		}
		return elements[key.Index], true
	})
}

// Object makes a mapping whose members keep their own origins.
func Object(members map[string]Value) Value {
	names := slices.Sorted(maps.Keys(members))
	data, parts, nameBytes := make(map[string]cty.Value, len(names)), make([]Value, 0, len(names)), 0
	for _, name := range names {
		data[name], parts, nameBytes = members[name].Data, append(parts, members[name]), nameBytes+len(name)
	}
	object := collectionOf(cty.ObjectVal(data), parts, func(key planmodel.Key) (Value, bool) {
		if at, ok := slices.BinarySearch(names, key.Name); ok {
			return parts[at], true
		}
		return Value{}, false
	})
	object.size += nameBytes / bytesPerStep
	return object
}

func collectionOf(data cty.Value, parts []Value, partAt func(planmodel.Key) (Value, bool)) Value {
	whole := Value{Data: data, Origin: originOfAll(parts), size: 1, whollyKnown: true}
	for n := range parts {
		whole.size = min(whole.size+parts[n].size, maxSize+1)
		whole.whollyKnown = whole.whollyKnown && parts[n].whollyKnown
		// Parts that have neither an origin nor a cache can be made again from Data.
		if whole.Origin != nil || parts[n].cache != nil {
			whole.part = partAt
		}
	}
	return whole.withNewCache()
}
