package render

import "slices"

// each converts every item.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for n, item := range items {
		converted[n] = convert(item)
	}
	return converted
}

// only leaves the given list as it is.
func only[T any](items []T, isKept func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !isKept(item) })
}

func partition[T any](items []T, isFirst func(T) bool) (first, rest []T) {
	for _, item := range items {
		if isFirst(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return first, rest
}

// cutAt returns the first few items, and the rest.
func cutAt[T any](items []T, limit int) (first, rest []T) {
	limit = min(limit, len(items))
	return items[:limit], items[limit:]
}

// groupBy keeps the order in which each key first comes.
func groupBy[T any, Key comparable](items []T, keyOf func(T) Key) (groups [][]T) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// distinct keeps the first of each item, in order.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return only(items, func(item T) bool {
		isNew := !seen[item]
		seen[item] = true
		return isNew
	})
}

func countBy[T any, Key comparable](items []T, keyOf func(T) Key) map[Key]int {
	counts := map[Key]int{}
	for _, item := range items {
		counts[keyOf(item)]++
	}
	return counts
}
