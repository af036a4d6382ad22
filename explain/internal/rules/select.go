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

// MayFind is false when the plan alone shows that there is nothing to explain, so that its source need not be read.
func MayFind(plan *planmodel.Plan) bool {
	return plan.Errored || slices.ContainsFunc(plan.Changes, func(instance *planmodel.Instance) bool {
		isFinding := instance.Replaced() || moves.IsDestroyed(instance) || len(instance.Deposed) > 0 || mayExplainUpdate(instance)
		return instance.Deferred() || instance.Resource.IsManaged() && isFinding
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
		if instance.Resource.IsManaged() {
			all = append(all, s.findingsOf(instance)...)
		}
	}
	return slices.Concat(all, s.unknownRepetitions(), s.unknownProviders()), nil
}

// findingsOf returns what there is to explain of one resource, which on a closer look may be nothing.
func (s *Selector) findingsOf(instance *planmodel.Instance) (all []*Traced) {
	switch {
	case instance.Replaced():
		all = append(all, s.traced(Findings, judge.Change{Instance: instance, Action: report.Replace, Paths: s.Forcing(instance), Chain: s.Change(instance)}))
	case mayExplainUpdate(instance):
		if list, paths := s.updated(instance); len(paths) > 0 {
			all = append(all, s.traced(list, judge.Change{Instance: instance, Action: report.Update, Paths: paths, Chain: s.UpdateOf(instance, paths)}))
		}
	case moves.IsDestroyed(instance):
		all = append(all, s.destroyed(instance))
	}
	// An interrupted replacement leaves old objects behind. Terraform has no reason for those.
	for _, object := range instance.Deposed {
		if object.Actions.Delete() {
			all = append(all, s.destroyOf(instance, object, "deposed_object", &report.Statement{Kind: report.IsLeftOver}))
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

// Changes returns what the judge needs of some findings.
func Changes(all []*Traced) (changes []*judge.Change) {
	for _, one := range all {
		changes = append(changes, &one.Change)
	}
	return changes
}
