package remedy

import (
	"maps"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// trade is set on an option whose edit gives some order up. Only `fix --loosen-order` writes it.
type trade struct {
	// givesUp is what the entries that the edit removes name.
	givesUp []deferral.Node
	// word gives the advice anew, once a trial has shown the terms.
	word func(terms) (do, cost report.Statement)
}

// loss is a block that would stop waiting for a resource.
type loss struct{ waiter, target *config.Resource }

// terms are what an edit that loosens the order gains and costs.
type terms struct {
	// ended counts the findings that go. decided counts those that the next plan will show to be real or needless.
	ended, decided int
	losses         []report.Loss
	// lookups counts the data sources among the blocks that stop waiting.
	lookups int
}

// noteLoss is false when no edit that may loosen the order is what ends a wait.
func (t *trial) noteLoss(waiter, target *config.Resource) (isMeant bool) {
	for _, c := range t.tradesAbove(deferral.NodeOf(waiter)) {
		if t.givenUpBy(c)[target.Address()] != nil {
			t.losses[c], isMeant = append(t.losses[c], loss{waiter, target}), true
		}
	}
	return isMeant
}

// tradesAbove returns the edits that loosen the order, at a node or between it and the nearest resources.
func (t *trial) tradesAbove(node deferral.Node) []*candidate {
	return t.kept.tradesAbove.Once(node, func() (trades []*candidate) {
		trades = slices.DeleteFunc(slices.Clone(t.editsAt(node)), func(c *candidate) bool { return !c.loosensOrder() })
		for _, earlier := range t.before.Before(node) {
			if !t.before.counts(earlier) && t.isTouched(earlier) {
				trades = append(trades, t.tradesAbove(earlier)...)
			}
		}
		return patch.Distinct(trades)
	})
}

// givenUpBy returns all that the entries which an edit removes lead to.
func (t *trial) givenUpBy(c *candidate) resourceSet {
	return t.kept.givenUpBy.Once(c, func() resourceSet { return t.before.allAt(c.options[0].trade.givesUp) })
}

// stateTerms words the advice of each trade in the trial.
func (t *trial) stateTerms(goals []*goal) {
	t.terms = map[*candidate]*terms{}
	for _, c := range t.candidates {
		if c.loosensOrder() {
			t.terms[c] = &terms{losses: groupLosses(t.losses[c]), lookups: countLookups(t.losses[c])}
		}
	}
	for _, g := range goals {
		var made []*terms
		for _, o := range g.traded {
			if o.trade != nil && g.finding.List != rules.UnknownUpdates {
				made = append(made, t.terms[o.candidate])
			}
		}
		for _, one := range patch.Distinct(made) {
			if g.isEnded(t) {
				one.ended++
			} else {
				one.decided++
			}
		}
	}
	for c, agreed := range t.terms {
		for _, o := range c.options {
			o.do, o.cost = o.trade.word(*agreed)
		}
	}
}

func countLookups(losses []loss) int {
	lookups := map[*config.Resource]bool{}
	for _, one := range losses {
		if one.waiter.Name.IsData() {
			lookups[one.waiter] = true
		}
	}
	return len(lookups)
}

// groupLosses puts together the blocks that would stop waiting for the same resources.
func groupLosses(losses []loss) (groups []report.Loss) {
	targets := map[string][]string{}
	for _, one := range losses {
		targets[one.waiter.Address()] = append(targets[one.waiter.Address()], one.target.Address())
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
