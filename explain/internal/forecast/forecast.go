// Package forecast works out what unknown values will turn out to be, and compares them with what is deployed.
//
// It evaluates the configuration a second time, in a world where the deferred reads have been made and the
// needless changes have not. It reads no history and gives no verdict. The parts:
//
//	applyWorld, nextPlanWorld  say what an attribute holds at the apply, or in a new plan of patched source
//	managedValues              predicts the attributes of resources
//	pureReads, lookups         predict the data sources that compute, and those that ask the outside world
//	disturbances               finds the changes that may alter a lookup's answer
//	files                      finds the files that may not be what the apply reads
//	Matcher                    finds the managed resources that a lookup looks at
//	comparer                   compares the predicted values with the deployed ones
package forecast

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Forecast is the way into the package.
type Forecast struct {
	*evidence
	*comparer
	*Matcher
	disturbances *disturbances
}

// evidence is what all the parts work from.
type evidence struct {
	*world.Worlds
	// Future evaluates in the predicted world.
	Future *eval.Evaluator
	// Pending is the deferral rule for the changes that the predicted plan has.
	Pending *deferral.Rule
	renamed Renamed
	// afterPatch is true when the coming values are those of the next plan, which may differ from what this one shows.
	afterPatch bool
}

// Renamed holds, for each created instance that a moved block would spare, the object that it would be.
type Renamed map[*planmodel.Instance]Rename

// Rename is a destroyed instance, and the lookups that must answer as before for it to be the created one.
type Rename struct {
	From    *planmodel.Instance
	Assumed *eval.Lookups
}

// AtApply predicts the values that applying the plan gives, had each rename its moved block.
func AtApply(worlds *world.Worlds, renamed Renamed) *Forecast {
	f, parts := assemble(worlds, renamed)
	f.Pending, f.Future = worlds.Rule, eval.New(f.Plan, f.Config, applyWorld{parts}, eval.Options{AtApply: true})
	return f
}

// NextPlan predicts what a new plan of a patched configuration knows. What that plan defers is unknown.
func NextPlan(patched *world.Worlds, renamed Renamed) *Forecast {
	f, parts := assemble(patched, renamed)
	f.afterPatch = true
	f.Pending = patched.Rule.Counting(func(instance *planmodel.Instance) bool { return !f.Outcome(instance).Vanishes })
	f.Future = eval.New(f.Plan, f.Config, nextPlanWorld{parts}, eval.Options{})
	return f
}

// assemble connects all but what depends on the world.
func assemble(worlds *world.Worlds, renamed Renamed) (*Forecast, predictions) {
	shared := &evidence{Worlds: worlds, renamed: renamed}
	changes := &comparer{evidence: shared}
	changes.files = &files{
		evidence: shared, outcomeOf: changes.Outcome, confirmed: map[*eval.Origin]bool{},
		newerBehind: map[*planmodel.Instance]string{}, newerSource: map[deferral.Node]string{},
	}
	arguments := &arguments{evidence: shared, files: changes.files, notAsPlanned: map[string]bool{}}
	matcher := &Matcher{evidence: shared, arguments: arguments}
	f := &Forecast{shared, changes, matcher, &disturbances{Matcher: matcher, changes: changes}}
	return f, predictions{f, managedValues{f}, pureReads{f}, lookups{f, &providerSetups{evidence: shared}}}
}

// Warnings tell of source that turned out not to be what was planned.
func (f *Forecast) Warnings() (warnings []report.Statement) {
	for _, block := range slices.Sorted(maps.Keys(f.arguments.notAsPlanned)) {
		warnings = append(warnings, report.Statement{Kind: report.ArgumentsNotAsPlanned, Subject: block})
	}
	return warnings
}

func doubt(why *report.Statement) eval.Value { return eval.Unknown(eval.Remarks{Doubt: why}) }

// stale stands for a value that the plan shows as known, and that the apply may yet change.
func stale(why *report.Statement) eval.Value {
	return eval.Unknown(eval.Remarks{Doubt: why, Stale: true})
}
