// Package memo holds the tables in which the analyses keep what they have worked out. Each is ready for use when it is zero.
package memo

import "tfexplain/planmodel"

// Value keeps one answer.
type Value[V any] struct {
	value V
	isSet bool
}

// Once returns the answer, which it computes the first time.
func (v *Value[V]) Once(compute func() V) V {
	if !v.isSet {
		v.value, v.isSet = compute(), true
	}
	return v.value
}

// Map keeps one answer for each key.
type Map[K comparable, V any] map[K]V

// Once returns the answer for a key, which it computes the first time.
func (m *Map[K, V]) Once(key K, compute func() V) V {
	value, ok := (*m)[key]
	if !ok {
		value = compute()
		if *m == nil {
			*m = Map[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

// Named keeps one entry for each name.
type Named[V any] struct{ entries Map[string, *V] }

// Entry returns the place of a name's value, which is zero if it is new.
func (n *Named[V]) Entry(name string) (value *V, isNew bool) {
	isNew = n.entries[name] == nil
	return n.entries.Once(name, func() *V { return new(V) }), isNew
}

// ByInstance has a place for each instance of one plan. Maps in its stead make a large plan take a tenth longer.
type ByInstance[V any] struct{ places []*V }

// Of returns the place of an instance's value, which is zero at first.
func (b *ByInstance[V]) Of(instance *planmodel.Instance) *V {
	number := instance.Number()
	b.places = append(b.places, make([]*V, max(0, number+1-len(b.places)))...)
	if b.places[number] == nil {
		b.places[number] = new(V)
	}
	return b.places[number]
}
