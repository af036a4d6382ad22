package forecast

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// lookups predicts that a lookup answers as before, where the rules for likely_needless allow that.
type lookups struct {
	*Forecast
	setups *providerSetups
}

func (l lookups) result(read *planmodel.Instance, name string) eval.Value {
	lookup := provider.LookupOf(read.Resource.Type)
	willAskForNewest := world.AsksForNewest(read, func(name string) cty.Value { return l.arguments.get(read, name).Data })
	if lookup.Kind == provider.Unpredictable && !world.IsStable(read) || willAskForNewest || slices.Contains(lookup.Volatile, name) {
		return doubt(about(report.MayAnswerAnew, read))
	}
	l.steadyArguments(read, lookup)
	arguments := l.arguments.all(read)
	if !arguments.Data.IsWhollyKnown() {
		return world.HeldUp(arguments)
	}
	assumed, why := l.disturbances.of(read, name)
	if why != nil {
		return doubt(why)
	}
	remarks := eval.Remarks{Assumed: eval.OneLookup(read.Address()).With(assumed)}
	expected := l.setups.answer(read, lookup.Answers[name], l.arguments.namesSet(read))
	switch previous := read.PreviousRead(); {
	case !expected.Data.IsWhollyKnown():
		return expected
	case previous == nil && !expected.Data.IsNull():
		// The provider's settings can confirm a deployed value. They cannot refute one, since the environment has a say.
		remarks.Inexact = l.noPreviousRead(read).Remarks().Doubt
		return expected.Remarked(remarks)
	case !world.IsStable(read) && len(l.Targets(read)) == 0:
		return doubt(about(report.LooksAtUnmanaged, read))
	case !previous.Has(name):
		return l.noPreviousRead(read)
	}
	if why := cmp.Or(l.whyNotAsBefore(read, lookup, name), l.setups.whyNotAsBefore(read, name, expected, l.arguments.namesSet(read))); why != nil {
		return doubt(why)
	}
	return eval.Known(read.PreviousRead().Get(name), remarks, arguments, expected)
}

// steadyArguments takes an argument as unchanged if it is another lookup's volatile result, and the
// provider table says that this lookup keeps only the stable part, as the role behind a session is.
func (l lookups) steadyArguments(read *planmodel.Instance, lookup provider.Lookup) {
	for name, volatile := range lookup.Steadies {
		argument, earlier := l.arguments.get(read, name), read.PreviousRead().Get(name)
		sources := slices.DeleteFunc(AttributesIn(argument), func(source *eval.Origin) bool { return len(source.Path) == 0 })
		if argument.Data.IsKnown() || len(sources) != 1 {
			continue
		}
		source, result := sources[0].Instance, sources[0].Path[0].Name
		if source.Resource.Type+"."+result != volatile {
			continue
		}
		if earlier.IsNull() {
			l.arguments.sharpen(read, name, l.noPreviousRead(read))
			continue
		}
		isUnedited := planmodel.Identical(earlier, l.LastApply.Argument(read, name).Data)
		if isUnedited && planmodel.Identical(earlier, source.PreviousRead().Get(result)) && l.setups.isAsDeployed(source, nil) {
			l.arguments.sharpen(read, name, eval.Known(earlier, eval.Remarks{Assumed: eval.OneLookup(source.Address())}))
		}
	}
}

// AttributesIn returns the attributes of resources and data sources from which a value is made.
func AttributesIn(value eval.Value) (attributes []*eval.Origin) {
	value.Origin.Walk(map[*eval.Origin]bool{}, func(origin *eval.Origin) bool {
		if origin.Kind == eval.Attribute {
			attributes = append(attributes, origin)
		}
		return origin.Kind != eval.Attribute
	})
	return attributes
}

// whyNotAsBefore is nil when the lookup asks what it asked last time, and what is managed here bears its last answer out.
func (l lookups) whyNotAsBefore(read *planmodel.Instance, lookup provider.Lookup, name string) *report.Statement {
	if l.arguments.firstChanged(read, read.PreviousRead(), lookup.Defaults) != "" || l.LostAnArgument(read) {
		return about(report.LookupEdited, read)
	}
	if l.isContradicted(read, name) || !world.IsStable(read) && !l.isConfirmed(read, cmp.Or(lookup.ConfirmedBy, name)) {
		return &report.Statement{Kind: report.NothingConfirms, Subject: read.Address(), Attribute: name}
	}
	return nil
}

// isConfirmed is true when a managed resource, as refreshed, still holds what the lookup returned.
func (l lookups) isConfirmed(read *planmodel.Instance, name string) bool {
	returned := read.PreviousRead().Get(name)
	return !planmodel.IsEmpty(returned) && slices.ContainsFunc(l.sureTargets(read), func(target *planmodel.Instance) bool {
		return stored.Of(target, world.PathTo(name)).CompareKnown(target.Deployed().Get(name), returned) == stored.Same
	})
}

// isContradicted is true when the resource that the lookup found now holds another value. The last apply changed it after the read.
func (l lookups) isContradicted(read *planmodel.Instance, name string) bool {
	returned, own := read.PreviousRead().Get(name), OwnAttribute(read.Resource.Type, name)
	found := l.havingAny(planmodel.Managed(read.Resource.Type), lastIdentity(read))
	if len(found) == 0 && !l.searches(read) {
		// What it found may have been replaced since.
		found = l.sureTargets(read)
	}
	return slices.ContainsFunc(found, func(target *planmodel.Instance) bool {
		if provider.IsTags(name) {
			return !holdsTags(target, returned)
		}
		return own != "" && stored.Of(target, world.PathTo(own)).Compare(target.Deployed().Get(own), returned) == stored.Different
	})
}
