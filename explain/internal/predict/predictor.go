// Package predict works out what unknown values will turn out to be, and judges changes by that.
//
// A verdict is a second evaluation of the configuration, in a world where deferred reads have been made and
// needless changes have not. The parts:
//
//	applyWorld, nextPlanWorld  say what an attribute holds at the apply, or in a new plan of patched source
//	managedValues              predicts the attributes of resources
//	pureReads, lookups         predict the data sources that compute, and those that ask the outside world
//	disturbances               finds the changes that may alter a lookup's answer
//	files                      finds the files that may not be what the apply reads
//	Matcher                    finds the managed resources that a lookup looks at
//	Judge                      compares the predicted values with the deployed ones
package predict

import (
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Predictor is the way into the package. Its methods are those of the Judge and the Matcher.
type Predictor struct {
	*evidence
	*Judge
	*Matcher
}

// evidence is what all the parts work from.
type evidence struct {
	plan *planmodel.Plan
	// Planned evaluates as Terraform did for this plan, and Future evaluates in the predicted world.
	Planned, Future *eval.Evaluator
	// order says which changes the apply makes before it comes to an instance.
	order *deferral.Rule
}

// IsConfigured is true when the configuration gives an attribute its value.
func (e *evidence) IsConfigured(instance *planmodel.Instance, name string) bool {
	resource := e.Planned.Resource(instance)
	return resource != nil && resource.Body.Has(name) && !e.Planned.Argument(instance, name).Data.IsNull()
}

// AtApply predicts the values that applying the plan gives.
func AtApply(plan *planmodel.Plan, cfg *config.Config) *Predictor {
	p, parts := assemble(plan, cfg)
	p.Future = eval.New(plan, cfg, applyWorld{parts}, eval.Options{AtApply: true})
	return p
}

// Replanned predicts what a new plan of a patched configuration knows. What that plan defers is unknown.
func Replanned(plan *planmodel.Plan, patched *config.Config) *Predictor {
	p, parts := assemble(plan, patched)
	p.afterPatch, parts.arguments.outranksPlan = true, patchOutranksPlan
	stillChanges := func(instance *planmodel.Instance) bool { return !p.Outcome(instance).Vanishes }
	p.Future = eval.New(plan, patched, nextPlanWorld{parts, deferral.NewRule(plan, patched, stillChanges)}, eval.Options{})
	return p
}

// assemble connects all but Future, which depends on the world.
func assemble(plan *planmodel.Plan, cfg *config.Config) (*Predictor, *predictions) {
	shared := &evidence{
		plan: plan, Planned: eval.New(plan, cfg, eval.Planned{}, eval.Options{}),
		order: deferral.NewRule(plan, cfg, (*planmodel.Instance).Pending),
	}
	judge := newJudge(shared)
	arguments := newArguments(shared, judge.files)
	matcher := &Matcher{evidence: shared, arguments: arguments}
	return &Predictor{shared, judge, matcher}, &predictions{
		evidence:  shared,
		arguments: arguments,
		managed:   managedValues{judge, arguments},
		pure:      pureReads{shared, arguments, judge.files},
		lookups:   lookups{matcher, newDisturbances(judge, matcher), newProviderSetups(shared), judge.pastWorlds},
	}
}

// Warnings tell of source that turned out not to be what was planned.
func (p *Predictor) Warnings() []report.Statement { return p.arguments.warnings() }

func doubt(why *report.Statement) eval.Value { return eval.Unknown(eval.Remarks{Doubt: why}) }

// stale stands for a value that the plan shows as known, and that the apply may yet change.
func stale(why *report.Statement) eval.Value {
	return eval.Unknown(eval.Remarks{Doubt: why, Stale: true})
}
