package rules

import (
	"context"
	"slices"

	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// kind is one kind of finding.
type kind struct {
	// mayApply looks at the plan alone, so that the source of a plan with nothing to explain is never read.
	mayApply func(*planmodel.Instance) bool
	// find returns what there is to explain of an instance, which on a closer look may be nothing.
	find func(*Selector, *planmodel.Instance) []*Traced
}

var kinds = []kind{replacement, scriptUpdate, undoingUpdate, unknownUpdate, recreate, destroy, deposed}

// MayFind is false when the plan alone shows that there is nothing to explain.
func MayFind(plan *planmodel.Plan) bool {
	return plan.Errored || slices.ContainsFunc(plan.Changes, func(instance *planmodel.Instance) bool {
		return instance.Deferred() || instance.Resource.IsManaged() && slices.ContainsFunc(kinds, func(k kind) bool { return k.mayApply(instance) })
	})
}

// Selector picks the changes that a report explains, and has each traced.
type Selector struct {
	*trace.Tracer
	Moves *moves.Moves
}

// Select returns them in order of address. Progress is told of each change as it is reached.
func (s *Selector) Select(ctx context.Context, progress func(done, total int)) (all []*Traced, err error) {
	for n, instance := range s.Plan.Changes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress(n, len(s.Plan.Changes))
		all = append(all, s.FindingsOf(instance)...)
	}
	return slices.Concat(all, s.unknownRepetitions(), s.unknownProviders()), nil
}

// FindingsOf returns what there is to explain of one instance.
func (s *Selector) FindingsOf(instance *planmodel.Instance) (all []*Traced) {
	for _, k := range kinds {
		if instance.Resource.IsManaged() && k.mayApply(instance) {
			all = append(all, k.find(s, instance)...)
		}
	}
	return all
}

// traced starts a finding from its chain.
func (s *Selector) traced(list List, change judge.Change) *Traced {
	found := &Traced{Change: change, List: list, Summary: s.Summaries.Of(change.Chain), Range: change.Chain.Range, Object: change.Instance.Change}
	found.NearReads, found.IsOnlyDeferred = s.Summaries.NearReads(change.Chain), s.Summaries.IsOnlyDeferred(change.Chain)
	if len(change.Paths) > 0 {
		if step := s.Attribute(change.Instance, change.Paths[0]); step.Range.Filename != "" {
			found.Range = step.Range
		}
	}
	return found
}

func (s *Selector) updateOf(list List, instance *planmodel.Instance, paths []planmodel.Path) []*Traced {
	if len(paths) == 0 {
		return nil
	}
	return []*Traced{s.traced(list, judge.Change{Instance: instance, Action: report.Update, Paths: paths, Chain: s.UpdateOf(instance, paths)})}
}

// Changes returns what the judge needs of some findings.
func Changes(all []*Traced) (changes []*judge.Change) {
	for _, one := range all {
		changes = append(changes, &one.Change)
	}
	return changes
}
