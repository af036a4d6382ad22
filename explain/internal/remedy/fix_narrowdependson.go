package remedy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	dropEntries   report.Kind = "narrow_depends_on.drop"
	narrowEntries report.Kind = "narrow_depends_on.narrow"
)

func init() { register(remedy{rank: rankGeneral + 3, forWait: offerNarrowDependsOn}) }

// offerNarrowDependsOn edits the call alone. It drops the entries that the inputs already order, and
// puts in place of a whole module those of its outputs that give the rest of the order.
func offerNarrowDependsOn(f *fixer, w *wait) []*option {
	if w.tie != callDependsOn {
		return nil
	}
	return f.kept.narrow.Once(placeOfCall(w.call), func() []*option { return f.narrow(w.call) })
}

func (f *fixer) narrow(call *config.Call) []*option {
	texts := map[*entry]string{}
	var edited []*entry
	var outputs []string
	for _, e := range f.entriesOf(call) {
		switch {
		case e.isRedundant():
			edited, texts[e] = append(edited, e), ""
		case e.isPending:
			enough := f.outputsInPlaceOf(call, e)
			if len(enough) == 0 {
				return unsafe(f.whyEntryStays(call, e))
			}
			edited, outputs, texts[e] = append(edited, e), append(outputs, enough...), strings.Join(enough, ", ")
		}
	}
	do := aboutCall(dropEntries, call)
	do.Names = subjectsOf(edited)
	if len(outputs) > 0 {
		do.Kind, do.Because = narrowEntries, &report.Statement{Kind: report.JustNames, Names: outputs}
	}
	return []*option{{do: do, holdsForAnyCaller: f.orderHoldsForAnyCaller(call), edit: func(change *patch.Change) error {
		return cmp.Or(f.rewriteEntries(change, call, texts), checkHasSource(call))
	}}}
}

func (f *fixer) whyEntryStays(call *config.Call, e *entry) error {
	if err := checkHasSource(call); err != nil {
		return cmp.Or(f.source.Open(call.Parent), err)
	}
	if len(e.unordered) > 0 {
		return patch.Refuse(report.Statement{Kind: report.InputsDoNotOrder, Subject: call.Path(), Other: e.unordered.sorted()[0].Address()})
	}
	read := slices.MinFunc(slices.Collect(maps.Keys(e.needed)), func(a, b *config.Resource) int { return cmp.Compare(a.Address(), b.Address()) })
	return f.needsOf(read).whyWaitForAny(e.needed[read])
}

// outputsInPlaceOf returns outputs of the module that an entry names, behind which nothing changes, and which
// together lead to all that the entry is needed for. It is empty if there are no such outputs.
func (f *fixer) outputsInPlaceOf(call *config.Call, e *entry) (chosen []string) {
	target := call.Parent.Calls[e.Name]
	if e.Kind != config.ToModule || len(e.Rest) > 0 || target == nil || target.Repeats() || len(f.copiesOfCall(call)) > 1 {
		return nil
	}
	wanted := maps.Clone(e.unordered)
	for _, needed := range e.needed {
		maps.Copy(wanted, needed)
	}
	names, behind := slices.Sorted(maps.Keys(target.Module().Outputs)), map[string]resourceSet{}
	for _, name := range names {
		ref := config.Reference{Kind: config.ToModule, Name: e.Name, Rest: planmodel.Path{config.Named(name)}}
		if all := f.order().allAt(deferral.Targets(call.Parent, ref)); !f.hasPendingChange(all) {
			behind[name] = all
		}
	}
	covers := func(name string) (count int) {
		for address := range wanted {
			if behind[name][address] != nil {
				count++
			}
		}
		return count
	}
	for len(wanted) > 0 && len(names) > 0 {
		best := slices.MaxFunc(names, func(a, b string) int { return cmp.Or(covers(a)-covers(b), len(behind[b])-len(behind[a])) })
		if covers(best) == 0 {
			return nil
		}
		chosen = append(chosen, e.Subject()+"."+best)
		maps.DeleteFunc(wanted, func(address string, _ *config.Resource) bool { return behind[best][address] != nil })
	}
	slices.Sort(chosen)
	return chosen
}
