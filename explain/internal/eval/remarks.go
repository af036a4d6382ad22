package eval

import (
	"cmp"
	"slices"

	"tfexplain/explain/report"
)

// Remarks are what a verdict must know of a value, besides its data: why it may be wrong, and what it rests on.
// A value has those of all that it was made from. Of several statements of one sort, one is kept.
type Remarks struct {
	// Doubt says why a value is not known.
	Doubt *report.Statement
	// Inexact says why a known value may differ in form from what Terraform gets, as 1 does from "1".
	// That it differs from the deployed value then proves nothing.
	Inexact *report.Statement
	// Guessed says why a known value may be wrong outright, so that being equal proves nothing either.
	// The result of abspath() is such a value: it serves to find a file, but an argument that holds it is doubted.
	Guessed *report.Statement
	// Assumed holds the lookups that are taken to answer as before.
	Assumed *Lookups
	// Inherited is the address of a needless change that is taken not to happen.
	Inherited string
	// Proof says how a deferred read was predicted.
	Proof *report.Statement
	// Edited says which argument of a deferred read is not what it was last time.
	Edited *report.Statement
	// HiddenLocal is a local on the way that is not defined in the evidence.
	HiddenLocal *Origin
	Sensitive   bool
	// Stale is true when the plan shows the value as known, and the apply may still change it.
	Stale bool
	// OwnGzip is true when the value holds gzip made here, whose bytes may not be Terraform's.
	OwnGzip bool
}

func (r *Remarks) add(other *Remarks) {
	r.Doubt, r.Inexact = easiestToResolve(r.Doubt, other.Doubt), easiestToResolve(r.Inexact, other.Inexact)
	r.Guessed, r.Assumed = cmp.Or(r.Guessed, other.Guessed), r.Assumed.With(other.Assumed)
	r.Proof, r.Edited, r.Inherited = cmp.Or(r.Proof, other.Proof), cmp.Or(r.Edited, other.Edited), cmp.Or(r.Inherited, other.Inherited)
	r.Sensitive, r.Stale, r.OwnGzip = r.Sensitive || other.Sensitive, r.Stale || other.Stale, r.OwnGzip || other.OwnGzip
	if r.HiddenLocal == nil || other.HiddenLocal != nil && other.HiddenLocal.Label() < r.HiddenLocal.Label() {
		r.HiddenLocal = other.HiddenLocal
	}
}

// easiestToResolve prefers the doubt that the user can remove, and of those the one that wants the least evidence.
// Between equals it keeps the first, which is the first in the expression.
func easiestToResolve(first, second *report.Statement) *report.Statement {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	order := []report.Level{report.Source, report.SavedPlan, report.History, ""}
	if slices.Index(order, second.Wants) < slices.Index(order, first.Wants) {
		return second
	}
	return first
}

// Lookups is a set of data source addresses. It is never changed, so values share it. Nil is the empty set.
type Lookups struct{ sorted []string }

// OneLookup makes a set of one address.
func OneLookup(address string) *Lookups { return &Lookups{[]string{address}} }

// Addresses lists the set in order.
func (l *Lookups) Addresses() []string {
	if l == nil {
		return nil
	}
	return l.sorted
}

// With returns the union of two sets.
func (l *Lookups) With(other *Lookups) *Lookups {
	if l == nil || other == nil || l == other {
		return cmp.Or(l, other)
	}
	union := slices.Concat(l.sorted, other.sorted)
	slices.Sort(union)
	switch union = slices.Compact(union); len(union) {
	case len(l.sorted):
		return l
	case len(other.sorted):
		return other
	}
	return &Lookups{union}
}
