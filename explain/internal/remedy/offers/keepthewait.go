package offers

import (
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const (
	keepForLookup report.Kind = "keep_the_wait.lookup"
	keepForStale  report.Kind = "keep_the_wait.stale"
)

// keepTheWait is for a data source that needs its wait. It warns off the tempting fixes.
func keepTheWait(o *Offerer, w *wait) []*Offer {
	why := o.whyNotFreed(w.read)
	if w.call != nil {
		why = o.whyNeeded(w)
	}
	if why == nil {
		return nil
	}
	do := aboutBlock(keepForLookup, w.read)
	if why.Kind == report.WouldMissChange {
		do.Kind, do.Other, do.Attribute = keepForStale, why.Other, why.Attribute
	}
	return []*Offer{{do: do, Declined: refusal(why), KeepsWait: true}}
}

// whyNotFreed says why a data source may not stop waiting for what its own depends_on and references name, in any call of its module.
func (o *Offerer) whyNotFreed(read *config.Resource) *report.Statement {
	for _, other := range o.copiesOf(read) {
		awaited := o.Source.Order().All(deferral.EdgesTo(other.Module, slices.Concat(other.DependsOn, o.directTies(other))...))
		if why := o.Source.WhyWaitForAny(other, awaited); why != nil && !o.Source.IsOff(other) {
			return why
		}
	}
	return nil
}
