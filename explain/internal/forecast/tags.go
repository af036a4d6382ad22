package forecast

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// tagKeys is a set of the keys of tags. They are in lower case, since some clouds ignore case.
type tagKeys struct {
	// any is true where the keys cannot be told.
	any  bool
	keys []string
}

func (t *tagKeys) add(keys ...string) {
	for _, key := range keys {
		t.keys = append(t.keys, strings.ToLower(key))
	}
}

func (t tagKeys) isEmpty() bool { return !t.any && len(t.keys) == 0 }

func (t tagKeys) overlaps(other tagKeys) bool {
	if t.isEmpty() || other.isEmpty() {
		return false
	}
	return t.any || other.any || slices.ContainsFunc(t.keys, func(key string) bool { return slices.Contains(other.keys, key) })
}

// tagsMinded returns the tags on which one result of a lookup depends: those that it selects by, and all if it passes them on.
func (a *arguments) tagsMinded(read *planmodel.Instance, result string) tagKeys {
	dataType := read.Resource.Type
	minded := tagKeys{any: provider.SelectsByTags.Fits(dataType, result) || provider.IsEnvelope(result)}
	for _, name := range a.namesSet(read) {
		argument := a.get(read, name).Data
		switch {
		case provider.SelectsByTags.Fits(dataType, name):
			minded.add(planmodel.MemberNames(argument)...)
			minded.any = minded.any || !planmodel.IsMapping(argument)
		case provider.Filters.Fits(dataType, name):
			for _, condition := range filterNames(argument) {
				if key := provider.NamesOneTag.Extract(dataType, condition); key != "" {
					minded.add(key)
				} else if provider.SelectsByTags.Fits(dataType, condition) {
					minded.any = true
				}
			}
		}
	}
	return minded
}

// filterNames returns the name of each filter block, or the whole of a filter that has another shape.
func filterNames(filters cty.Value) (names []string) {
	for _, filter := range planmodel.Elements(filters) {
		name, ok := planmodel.Text(planmodel.Member(filter, "name"))
		if !ok {
			name = planmodel.Canonical(filter)
		}
		names = append(names, name)
	}
	return append(names, planmodel.TextOf(filters))
}

// changedTags returns the keys of the tags that differ, or may.
func changedTags(before, after *planmodel.Values) (changed tagKeys) {
	for _, name := range planmodel.Differences(before, after) {
		changed.any = changed.any || provider.IsEnvelope(name) && planmodel.IsSequence(after.Get(name))
		if !provider.IsTags(name) {
			continue
		}
		old, coming := before.Get(name), after.Get(name)
		changed.any = changed.any || !coming.IsKnown() || planmodel.IsSequence(old) || planmodel.IsSequence(coming)
		for _, key := range planmodel.MemberNames(old, coming) {
			if !planmodel.Identical(planmodel.Member(old, key), planmodel.Member(coming, key)) {
				changed.add(key)
			}
		}
	}
	return changed
}

// holdsTags is true when some attribute of a deployed resource has exactly these tags.
func holdsTags(instance *planmodel.Instance, tags cty.Value) bool {
	return slices.ContainsFunc(instance.Deployed().Names(), func(name string) bool {
		held := instance.Deployed().Get(name)
		return provider.IsTags(name) && (planmodel.Identical(held, tags) || planmodel.IsEmpty(held) && planmodel.IsEmpty(tags))
	})
}

// differsOnlyInTags is true for an attribute that holds tags, and for a block in which nothing else changes.
func differsOnlyInTags(instance *planmodel.Instance, name string) bool {
	if !provider.IsEnvelope(name) {
		return provider.IsTags(name)
	}
	changes, hasUndecidedPart := stored.Of(instance, world.PathTo(name)).AllChanges(instance.Deployed().Get(name), instance.Planned().Get(name))
	return !hasUndecidedPart && !slices.ContainsFunc(changes, func(path planmodel.Path) bool { return !provider.IsWithinTags(stored.Route(path)) })
}
