package offers

import (
	"maps"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/report"
)

const (
	loosenAll       report.Kind = "loosen_order.all"
	loosenSome      report.Kind = "loosen_order.some"
	loosenLookup    report.Kind = "loosen_order.lookup"
	loosenEnds      report.Kind = "loosen_order.ends"
	loosenDecides   report.Kind = "loosen_order.decides"
	loosenFew       report.Kind = "loosen_order.few"
	loosenMany      report.Kind = "loosen_order.many"
	loosenUnchecked report.Kind = "loosen_order.unchecked"
)

// maxNamedInCost bounds the blocks that the one line of a cost names. `fix` prints them all.
const maxNamedInCost = 3

// Terms are what a trade gains and costs.
type Terms struct {
	// Ended counts the findings that go. Decided counts those that the next plan will show to be real or needless.
	Ended, Decided int
	Losses         []verify.Loss
	// Command lists the losses.
	Command string
}

// loosenOrder gives up a wait that no safe edit can keep.
func loosenOrder(o *Offerer, w *wait) []*Offer {
	switch {
	case w.tie == callDependsOn && !w.call.Parent.Downloaded:
		return []*Offer{o.loosenCall(w)}
	case w.tie != ownDependsOn || w.read.Module.Downloaded:
		return nil
	}
	do := aboutBlock(loosenLookup, w.read)
	do.Location = report.At(w.read.DependsOn[0].Range)
	var names []string
	for _, ref := range w.read.DependsOn {
		names = append(names, ref.Subject())
	}
	offer := trade(do, names, func(change *patch.Change) error { return o.handDependsOnOn(change, w.read) })
	for _, other := range o.copiesOf(w.read) {
		offer.intent.GivesUp = append(offer.intent.GivesUp, deferral.EdgesTo(other.Module, other.DependsOn...)...)
	}
	return []*Offer{offer}
}

// loosenCall removes the entries that defer reads in this plan, and those that the inputs make redundant.
func (o *Offerer) loosenCall(w *wait) *Offer {
	call, all := w.call, o.entriesOf(w.call)
	removed := slices.DeleteFunc(slices.Clone(all), func(e *entry) bool { return !e.isPending && !e.isRedundant() })
	do := aboutCall(loosenAll, call)
	if len(removed) < len(all) {
		do.Kind, do.Names = loosenSome, subjectsOf(removed)
	}
	offer := trade(do, subjectsOf(removed), func(change *patch.Change) error { return o.removeEntries(change, call, removed) })
	for _, other := range o.copiesOfCall(call) {
		for _, e := range removed {
			offer.intent.GivesUp = append(offer.intent.GivesUp, deferral.EdgesTo(other.Parent, e.Reference)...)
		}
	}
	// Without a trial, nothing shows that a read which may need the wait gets the same answer.
	if o.whyNeeded(w) == nil {
		offer.do, offer.cost = do, report.Statement{Kind: loosenUnchecked, Names: subjectsOf(removed)}
	}
	return offer
}

// trade takes the names of the entries that its edit removes.
func trade(do report.Statement, names []string, edit func(*patch.Change) error) *Offer {
	return &Offer{edit: edit, word: func(terms Terms) (report.Statement, report.Statement) {
		if terms.Ended > 0 {
			do.Because = &report.Statement{Kind: loosenEnds, Count: terms.Ended, Total: terms.Decided}
		} else if terms.Decided > 0 {
			do.Because = &report.Statement{Kind: loosenDecides, Count: terms.Decided}
		}
		return do, costOf(terms, names)
	}}
}

func costOf(terms Terms, removed []string) report.Statement {
	var waiters, targets []string
	groups := GroupLosses(terms.Losses)
	for _, group := range groups {
		waiters, targets = append(waiters, group.Waiters...), append(targets, group.Targets...)
	}
	if len(waiters) == 0 {
		return report.Statement{}
	}
	awaited := &report.Statement{Kind: report.JustNames, Names: patch.Distinct(targets)}
	if len(waiters) > maxNamedInCost || len(groups) > 1 || len(awaited.Names) > maxNamedInCost {
		return report.Statement{Kind: loosenMany, Count: len(waiters), Names: removed, Other: terms.Command}
	}
	return report.Statement{Kind: loosenFew, Names: waiters, Because: awaited}
}

// GroupLosses puts together the blocks that would stop waiting for the same others.
func GroupLosses(losses []verify.Loss) (groups []report.Loss) {
	targets := map[string][]string{}
	for _, loss := range patch.Distinct(losses) {
		targets[loss.Waiter.Address()] = append(targets[loss.Waiter.Address()], loss.Target.Address())
	}
	places := map[string]int{}
	for _, waiter := range slices.Sorted(maps.Keys(targets)) {
		key := strings.Join(targets[waiter], " ")
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, report.Loss{Targets: targets[waiter]})
		}
		groups[places[key]].Waiters = append(groups[places[key]].Waiters, waiter)
	}
	return groups
}
