package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// remember computes a value once.
func remember[K comparable](cache *map[K]*Value, key K, compute func() Value) Value {
	if value := (*cache)[key]; value != nil {
		if value.Data == cty.NilVal {
			// One that is still being computed needs itself, which Terraform rejects.
			return doubted(&report.Statement{Kind: report.Cycle})
		}
		return *value
	}
	if *cache == nil {
		*cache = map[K]*Value{}
	}
	value := &Value{}
	(*cache)[key] = value
	*value = compute()
	return *value
}

// largeSize is the size from which a collection has a cache.
const largeSize = 32

// collectionCache keeps what has been worked out from one large collection, which each of
// many instances may search or take a part of. The copies of a Value share it.
type collectionCache struct {
	entries []entry
	// elements holds those that are large themselves, and so have a cache to keep.
	elements map[planmodel.Key]Value
	// positions is where each string first stands in a sequence.
	positions map[string]int
}

// withNewCache is for a value whose data or origins are not those of any other.
func (v Value) withNewCache() Value {
	v.cache = nil
	if v.size >= largeSize && !v.Data.Type().IsPrimitiveType() {
		v.cache = &collectionCache{elements: map[planmodel.Key]Value{}}
	}
	return v
}

// position finds a string in a large, known sequence without going through it each time. It is -1 if absent.
func (v Value) position(wanted Value) (at int, isIndexed bool) {
	text, isText := stringOf(wanted.Data)
	if v.cache == nil || !isText || !v.whollyKnown || !planmodel.IsSequence(v.Data) {
		return 0, false
	}
	if v.cache.positions == nil {
		v.cache.positions = map[string]int{}
		for n, element := range slices.Backward(planmodel.Elements(v.Data)) {
			if member, ok := stringOf(element); ok {
				v.cache.positions[member] = n
			}
		}
	}
	if at, ok := v.cache.positions[text]; ok {
		return at, true
	}
	return -1, true
}
