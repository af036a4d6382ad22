package trace

import (
	"maps"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
)

// entry is a root or, without a kind, a read, in a list of causes.
type entry struct {
	report.Root
	step *Step
	// instances is set when the entry stands for many instances of its block.
	instances *instanceSet
}

// instanceSet holds addresses. Summaries share the large part, and add the few that are their own.
type instanceSet struct {
	shared, own map[string]bool
}

// fold keeps each entry once, in order, and puts one in place of a block's instances where they are too many to list.
func fold(entries []entry) (folded []entry) {
	type key struct {
		name string
		kind report.RootKind
	}
	blocks, places := map[key][]entry{}, map[key]int{}
	for _, one := range entries {
		blocks[key{one.Block, one.Kind}] = append(blocks[key{one.Block, one.Kind}], one)
	}
	var sets memo.Map[key, *instanceSet]
	for _, one := range entries {
		block := key{one.Block, one.Kind}
		set := sets.Once(block, func() *instanceSet { return union(blocks[block]) })
		if count := len(set.shared) + len(set.own); count > report.MaxListedInstances {
			one.Address, one.Count, one.instances = one.Block, count, set
		}
		if at, ok := places[key{one.Address, one.Kind}]; ok {
			folded[at].Inferred = folded[at].Inferred && one.Inferred
		} else {
			places[key{one.Address, one.Kind}], folded = len(folded), append(folded, one)
		}
	}
	return folded
}

// union gathers the addresses of some entries. Its cost does not depend on the size of the largest set among them.
func union(entries []entry) *instanceSet {
	largest, own := &instanceSet{}, map[string]bool{}
	for _, one := range entries {
		if set := one.instances; set != nil && len(set.shared) > len(largest.shared) {
			largest = set
		}
	}
	maps.Copy(own, largest.own)
	for _, one := range entries {
		if one.instances == nil {
			own[one.Address] = true
		} else if one.instances != largest {
			maps.Copy(own, one.instances.own)
			maps.Copy(own, one.instances.shared)
		}
	}
	maps.DeleteFunc(own, func(address string, _ bool) bool { return largest.shared[address] })
	switch {
	case largest.shared == nil:
		return &instanceSet{shared: own}
	case len(own) == len(largest.own):
		return largest
	}
	return &instanceSet{shared: largest.shared, own: own}
}
