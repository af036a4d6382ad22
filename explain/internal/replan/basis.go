package replan

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// basis is what a value in a new plan rests on.
type basis struct {
	// doubt says why the apply may come to another value.
	doubt *report.Statement
	// placed is something that depends on the folder, so that a difference may be the copy's own.
	placed string
	// isUnread is true if a read was not made.
	isUnread    bool
	reads, anew *eval.Lookups
	follows     string
}

func (b basis) and(other basis) basis {
	return basis{
		cmp.Or(b.doubt, other.doubt), cmp.Or(b.placed, other.placed), b.isUnread || other.isUnread,
		b.reads.With(other.reads), b.anew.With(other.anew), cmp.Or(b.follows, other.follows),
	}
}

// inquiry follows values back through a new plan, in which all that was read is known. Its instances are called twins.
type inquiry struct {
	*Copies
	next *forecast.Forecast
	// control is a plan of a second copy, or nil.
	control *planmodel.Plan
	leftOut []string

	origins memo.Map[*eval.Origin, basis]
	changes memo.ByInstance[*basis]
}

func differsInCopy(subject string) *report.Statement {
	return &report.Statement{Kind: report.DiffersInCopy, Subject: subject}
}

// ofChange is for all that decides whether a resource changes, or what a data source is asked.
func (q *inquiry) ofChange(twin, original *planmodel.Instance) basis {
	found := q.changes.Of(twin)
	if *found == nil {
		// This first answer ends a cycle.
		*found = &basis{}
		var paths []planmodel.Path
		changed := slices.Concat(world.ChangedNames(original), world.ChangedNames(twin))
		for _, name := range q.Config.ResourceOf(twin).Body.Names() {
			if twin.Resource.IsData() || slices.Contains(changed, name) {
				paths = append(paths, world.PathTo(name))
			}
		}
		**found = q.ofArguments(twin, original, paths)
	}
	return **found
}

// ofArguments is for the values at some paths, and for the triggers that fire in either plan.
func (q *inquiry) ofArguments(twin, original *planmodel.Instance, paths []planmodel.Path) (found basis) {
	for _, at := range paths {
		value := q.next.Planned.Argument(twin, at[0].Name)
		found = found.and(q.ofOrigin(value.Origin)).and(q.inControl(twin, at)).and(basis{doubt: q.WhyRewritten(original, value)})
		if twin.Resource.IsData() || original.Created() {
			continue
		}
		// What the plan knows is binding, whatever the folder holds now.
		for _, changed := range slices.Concat(stored.PlannedChanges(original, at), stored.PlannedChanges(twin, at)) {
			known := original.Planned().At(changed)
			if known.IsWhollyKnown() && !q.IsIgnored(original, changed) && !planmodel.Identical(known, twin.Planned().At(changed)) {
				found.doubt = cmp.Or(found.doubt, differsInCopy(twin.Address()+"."+at[0].Name))
			}
		}
	}
	for _, trigger := range slices.Concat(q.Planned.Triggers(original), q.next.Planned.Triggers(twin)) {
		if target, before := q.next.Plan.Find(trigger.Instance.Address()), q.Plan.Find(trigger.Instance.Address()); target == nil || before == nil {
			found.doubt = cmp.Or(found.doubt, differsInCopy(trigger.Instance.Address()))
		} else if found = found.and(q.ofChange(target, before)); !target.Changes() {
			found.follows = cmp.Or(found.follows, before.Address())
		}
	}
	return found
}

func (q *inquiry) ofOrigin(origin *eval.Origin) basis {
	if origin == nil {
		return basis{}
	}
	return q.origins.Once(origin, func() (found basis) {
		switch {
		case origin.Kind == eval.Attribute && len(origin.Path) > 0:
			return q.ofAttribute(origin.Instance, origin.Path)
		case origin.Kind == eval.Attribute:
			for _, name := range origin.Instance.Planned().Names() {
				found = found.and(q.ofAttribute(origin.Instance, world.PathTo(name)))
			}
		case origin.Kind == eval.Place || origin.Kind == eval.File && (config.HasSourceFiles([]string{path.Base(origin.Name)}) || !q.isCopiedWhole(origin.Name)):
			found.placed = origin.Name
		case origin.Doubt != nil && origin.Doubt.Because != nil && origin.Doubt.Because.Kind == report.PastReferenceDepth:
			// Such an origin does not lead to the value's ingredients.
			found.doubt = origin.Doubt
		}
		for _, ingredient := range origin.From {
			found = found.and(q.ofOrigin(ingredient))
		}
		return found
	})
}

func (q *inquiry) ofAttribute(twin *planmodel.Instance, at planmodel.Path) (found basis) {
	original, name := q.Plan.Find(twin.Address()), at[0].Name
	switch {
	case original == nil:
		return basis{doubt: differsInCopy(twin.Address())}
	case original.Deferred():
		return q.ofRead(twin, original, at)
	case !original.Replaced() && !original.Created() && original.Planned().At(at).IsWhollyKnown() && !q.Future.Attribute(original, name).Remarks().Stale:
		// The apply takes this value from the plan, and does not ask again.
		if !planmodel.Identical(original.Planned().At(at), twin.Planned().At(at)) {
			found.doubt = differsInCopy(twin.Address())
		}
		return found
	case q.IsConfigured(original, name):
		found = q.ofArguments(twin, original, []planmodel.Path{at})
	default:
		found = q.ofChange(twin, original)
	}
	if remarks := q.next.Future.Attribute(twin, name).Remarks(); remarks.Stale {
		found.doubt = cmp.Or(found.doubt, remarks.Doubt)
	}
	if original.Planned().Unknown(name) && (original.Replaced() && !twin.Replaced() || twin.MovedFrom != "") {
		found.follows = cmp.Or(twin.MovedFrom, original.Address())
	}
	return found
}

func (q *inquiry) ofRead(twin, read *planmodel.Instance, at planmodel.Path) basis {
	found := q.ofChange(twin, read).and(basis{doubt: q.whyNotToday(read, at[0].Name)})
	if twin.Deferred() || twin.Planned() == nil {
		// The model may still work out what only computes.
		if found.isUnread = true; !world.OnlyComputes(read) {
			found.doubt = cmp.Or(found.doubt, &report.Statement{Kind: report.NotReadEarly, Subject: read.Address()})
		}
		return found
	}
	made := basis{reads: eval.OneLookup(read.Address())}
	if last := read.PreviousRead(); !world.OnlyComputes(read) && last.Has(at[0].Name) && !planmodel.Identical(last.At(at), twin.Planned().At(at)) {
		made.anew = made.reads
	}
	source, _ := provider.PureSourceOf(read.Resource.Type)
	for _, argument := range source.Impure {
		if name := planmodel.TextOf(twin.Planned().Get(argument)); name != "" && !q.isCopiedWhole(name) {
			made.placed = read.Address()
		}
	}
	return found.and(made).and(q.inControl(twin, at))
}

// isCopiedWhole is false for a file or a folder that the copy lacks, in whole or in part.
func (q *inquiry) isCopiedWhole(name string) bool {
	within := func(inner, outer string) bool {
		return strings.HasPrefix(inner+string(filepath.Separator), outer+string(filepath.Separator))
	}
	absolute := q.Config.Tree.Absolute(name)
	return q.Config.IsDownloaded(name) || within(absolute, q.top()) && !slices.ContainsFunc(q.leftOut, func(left string) bool { return within(absolute, left) || within(left, absolute) })
}

// inControl marks a value that another copy does not share.
func (q *inquiry) inControl(twin *planmodel.Instance, at planmodel.Path) basis {
	if q.control == nil {
		return basis{}
	}
	if other := q.control.Find(twin.Address()); other != nil && planmodel.Canonical(other.Planned().At(at)) == planmodel.Canonical(twin.Planned().At(at)) {
		return basis{}
	}
	return basis{placed: twin.Address()}
}
