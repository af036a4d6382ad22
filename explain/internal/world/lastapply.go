package world

import (
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Earlier returns what an instance held at the last apply, or nil. Without
// the saved plan, a lookup is taken to have answered as it does now.
func Earlier(plan *planmodel.Plan, instance *planmodel.Instance) *planmodel.Values {
	switch {
	case instance.Resource.IsData() && (instance.PreviousRead() != nil || plan.Saved != nil && plan.Version.AtLeast(0, 15, 3)):
		return instance.PreviousRead()
	case instance.Drift != nil && instance.Drift.Before != nil:
		return instance.Drift.Before
	case instance.Resource.IsManaged() && instance.Change != nil:
		return instance.Deployed()
	}
	return instance.Planned()
}

// Recorded returns what an attribute held at the last apply.
func Recorded(plan *planmodel.Plan, instance *planmodel.Instance, name string) eval.Value {
	earlier := Earlier(plan, instance)
	if instance.Resource.IsData() && earlier != nil && !earlier.Has(name) {
		// The provider has gained the attribute since, which is no new answer.
		earlier = instance.Planned()
	}
	if earlier == nil || earlier.Unknown(name) {
		return eval.Unknown(eval.Remarks{Doubt: &report.Statement{Kind: report.NoEarlierValue, Subject: instance.Address()}})
	}
	return eval.Known(earlier.Get(name), eval.Remarks{})
}

// AtLastApply evaluates a configuration, of any revision, on what everything held at the last apply.
// Compute works out the results that follow from the source instead.
func AtLastApply(plan *planmodel.Plan, cfg *config.Config, compute Override) *eval.Evaluator {
	return Over(plan, cfg, lastApply{plan}, compute, eval.Options{AtApply: true})
}

type lastApply struct{ plan *planmodel.Plan }

func (lastApply) Exists(instance *planmodel.Instance) bool {
	return !instance.Created() || instance.Drift != nil
}

func (w lastApply) Attribute(instance *planmodel.Instance, name string) eval.Value {
	return Recorded(w.plan, instance, name)
}

func recomputeUnlessRecorded(e *eval.Evaluator, read *planmodel.Instance, name string) (eval.Value, bool) {
	if read.PreviousRead() != nil {
		return eval.Value{}, false
	}
	return Recompute(e, read, name)
}

// MaxMixed bounds the mixed worlds of one plan.
const MaxMixed = 64

// mixed holds the planned values, but for one attribute that is as it was. If isInverted, it is the other way round.
type mixed struct {
	eval.Planned
	plan       *planmodel.Plan
	instance   *planmodel.Instance
	name       string
	isInverted bool
}

func (w mixed) Attribute(instance *planmodel.Instance, name string) eval.Value {
	isTheOne := instance == w.instance && name == w.name
	if earlier := Earlier(w.plan, instance); earlier != nil && isTheOne != w.isInverted {
		return eval.Known(earlier.Get(name), eval.Remarks{})
	}
	return w.Planned.Attribute(instance, name)
}

// DifferingIn evaluates in the world that differs from Planned, or from LastApply, in that one attribute is as in the other.
// It returns nil past MaxMixed.
func (w *Worlds) DifferingIn(plain *eval.Evaluator, instance *planmodel.Instance, name string) *eval.Evaluator {
	world := mixed{plan: w.Plan, instance: instance, name: name, isInverted: plain != w.Planned}
	if w.mixed[world] == nil && len(w.mixed) < MaxMixed {
		w.mixed[world] = eval.New(w.Plan, w.Config, world, eval.Options{})
	}
	return w.mixed[world]
}
