package world

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
)

// IsVolatile is true for a lookup that may well return something new on any run.
func IsVolatile(read *planmodel.Instance) bool {
	return !OnlyComputes(read) && (!IsStable(read) || AsksForNewest(read, read.Planned().Get))
}

// IsStable is true for a lookup whose answer seldom changes, by its type or because it names one version.
func IsStable(read *planmodel.Instance) bool {
	lookup := provider.LookupOf(read.Resource.Type)
	for argument, pattern := range lookup.PinnedBy {
		// After a read, the attribute holds the version that was found, whether or not it was asked for.
		if read.Deferred() && pattern.MatchString(planmodel.TextOf(read.Planned().Get(argument))) {
			return true
		}
	}
	return lookup.Kind == provider.Stable || lookup.Kind == provider.Ambient
}

// AsksForNewest is true for a lookup whose arguments choose the newest match, as most_recent does.
func AsksForNewest(read *planmodel.Instance, argument func(name string) cty.Value) bool {
	return slices.ContainsFunc(provider.LookupOf(read.Resource.Type).Newest, func(name string) bool {
		value := argument(name)
		return value.IsKnown() && !planmodel.IsZero(value)
	})
}

// LostAnArgument is true when a lookup was given something last time that its block no longer sets. What is left of
// an argument is null or has no blocks. But a lookup that lists may fill one in, so the table names its results.
func (w *Worlds) LostAnArgument(read *planmodel.Instance) bool {
	lookup := provider.LookupOf(read.Resource.Type)
	previous, results := read.PreviousRead(), lookup.ListResults
	return slices.ContainsFunc(previous.Names(), func(name string) bool {
		if preset, ok := lookup.Defaults[name]; ok && planmodel.Identical(planmodel.DecodeValue(preset), previous.Get(name)) {
			return false
		}
		now := read.Planned().Get(name)
		isArgument := now.IsNull() || provider.Filters.Fits(read.Resource.Type, name) && planmodel.IsEmpty(now) || len(results) > 0 && !slices.Contains(results, name)
		return isArgument && read.Planned().Has(name) && !planmodel.IsZero(previous.Get(name)) && !w.IsConfigured(read, name)
	})
}

// OnlyComputes is true for a data source whose result follows from its arguments alone.
func OnlyComputes(read *planmodel.Instance) bool {
	source, isPure := provider.PureSourceOf(read.Resource.Type)
	return isPure && (source.Writes == "" || !slices.ContainsFunc(source.Impure, func(name string) bool { return !read.Planned().Get(name).IsNull() }))
}
