package offers

import (
	"cmp"
	"maps"
	"slices"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const (
	removeAllEntries report.Kind = "module_depends_on.advice"
	dropEntries      report.Kind = "narrow_depends_on.drop"
)

// removeModuleDependsOn applies where the inputs already give all of the order.
func removeModuleDependsOn(o *Offerer, w *wait) []*Offer {
	if w.tie != callDependsOn || slices.ContainsFunc(o.entriesOf(w.call), func(e *entry) bool { return !e.isRedundant() }) {
		return nil
	}
	return o.removing(w.call, o.entriesOf(w.call), aboutCall(removeAllEntries, w.call))
}

// narrowDependsOn drops the entries that the inputs already order, if no other defers a read in this plan.
func narrowDependsOn(o *Offerer, w *wait) []*Offer {
	if w.tie != callDependsOn {
		return nil
	}
	var dropped []*entry
	for _, e := range o.entriesOf(w.call) {
		if e.isRedundant() {
			dropped = append(dropped, e)
		} else if e.isPending {
			return unsafe(o.whyEntryStays(w, e))
		}
	}
	do := aboutCall(dropEntries, w.call)
	do.Names = subjectsOf(dropped)
	return o.removing(w.call, dropped, do)
}

func (o *Offerer) removing(call *config.Call, entries []*entry, do report.Statement) []*Offer {
	return []*Offer{{do: do, edit: func(change *patch.Change) error {
		return cmp.Or(o.removeEntries(change, call, entries), refusal(o.Source.WhyFileWaits(call)))
	}}}
}

func (o *Offerer) whyEntryStays(w *wait, e *entry) error {
	if err := checkHasSource(w.call); err != nil {
		return cmp.Or(o.Text.Open(w.call.Parent), err)
	}
	if len(e.unordered) > 0 && o.whyNeeded(w) == nil {
		return patch.Refuse(report.Statement{Kind: report.InputsDoNotOrder, Subject: w.call.Path(), Other: e.unordered.Sorted()[0].String()})
	}
	return refusal(cmp.Or(o.whyNeeded(w), e.needed[slices.Min(append(slices.Collect(maps.Keys(e.needed)), "\xff"))]))
}
