// Package judge is the only code that gives a verdict. It weighs what the forecast, the renames and the trace have found.
package judge

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Change is what a verdict is about.
type Change struct {
	Instance *planmodel.Instance
	Action   report.Action
	// Paths lead to the values that force the replacement, or that the update is about.
	Paths []planmodel.Path
	Chain *trace.Step
}

// Judgement is a verdict and its grounds.
type Judgement struct {
	Verdict report.Verdict
	Grounds *report.Statement
	// Follows is the address of the change that this one only comes with, and whose verdict it takes.
	Follows string
	// Replanned is empty unless a new plan has tried the change.
	Replanned report.Replanned
}

// Judge gives the verdicts that follow from one forecast: that of the apply, or that of a patched plan.
type Judge struct {
	ahead     *forecast.Forecast
	renames   *moves.Renames
	summaries *trace.Summaries
	// replacements holds the traced ones, since what takes a value from one may take its verdict too.
	replacements map[*planmodel.Instance]*Change
	judgements   memo.Map[*Change, Judgement]
	renewed      *eval.Evaluator
	answers      Answers
}

// New makes the Judge of some changes. Answers may be nil.
func New(ahead *forecast.Forecast, renames *moves.Renames, summaries *trace.Summaries, changes []*Change, answers Answers) *Judge {
	j := &Judge{ahead: ahead, renames: renames, summaries: summaries, answers: answers, replacements: map[*planmodel.Instance]*Change{}, judgements: memo.Map[*Change, Judgement]{}}
	j.renewed = world.Over(ahead.Plan, ahead.Config, eval.Planned{}, j.withNewValues, eval.Options{AtApply: true})
	for _, change := range changes {
		if change.Action == report.Replace {
			j.replacements[change.Instance] = change
		}
	}
	return j
}

// Of judges a change. A destroy and a failure get no verdict.
func (j *Judge) Of(change *Change) Judgement {
	return j.judgements.Once(change, func() Judgement {
		// This first answer ends a cycle.
		j.judgements[change] = Judgement{Verdict: report.Unknown}
		return j.withAnswer(change, j.predicted(change))
	})
}

func (j *Judge) predicted(change *Change) Judgement {
	switch change.Action {
	case report.Replace:
		return j.ofValues(change, j.ahead.Replacement(change.Instance))
	case report.Update:
		return j.ofValues(change, j.ahead.All(change.Instance, change.Paths))
	case report.Recreate:
		return ofRename(j.renames.Renamed(change.Instance))
	}
	return Judgement{}
}

var verdicts = map[forecast.Relation]report.Verdict{
	forecast.Same: report.Needless, forecast.LikelySame: report.LikelyNeedless, forecast.OnlyInForm: report.Cosmetic,
	forecast.Undecided: report.Unknown, forecast.Different: report.Real,
}

func (j *Judge) ofValues(change *Change, comparison forecast.Comparison) Judgement {
	judgement := Judgement{Verdict: verdicts[comparison.Relation], Grounds: comparison.Grounds}
	if comparison.Relation != forecast.Different {
		judgement.Follows = comparison.Remarks.Inherited
	}
	for _, cause := range change.Chain.Causes {
		if cause.Quirk != nil && cause.Quirk.Root() == report.Expired {
			return Judgement{Verdict: report.Real, Grounds: &cause.Says}
		}
	}
	switch {
	case comparison.IsSame():
		return withProvisos(judgement, change, comparison)
	case comparison.Relation == forecast.Undecided:
		if follows, ok := j.takesNewValue(change); ok {
			return follows
		}
	default:
		if habit := j.onlyHabit(change); habit != nil {
			return Judgement{Verdict: report.Unknown, Grounds: new(habit.Quirk.Statement(habit.Instance.Address()))}
		}
	}
	return judgement
}

// withProvisos says what a needless verdict cannot know.
func withProvisos(judgement Judgement, change *Change, comparison forecast.Comparison) Judgement {
	if comparison.NewerFile != "" {
		judgement.Verdict = report.LikelyNeedless
		judgement.Grounds = &report.Statement{Kind: report.IfFileIsAsPlanned, Subject: comparison.NewerFile, Because: judgement.Grounds}
	}
	if change.Instance.Triggered() {
		// A plan keeps one reason, and a trigger overwrites -replace. The saved plan has no trace of it either.
		judgement.Grounds = &report.Statement{Kind: report.UnlessRequested, Because: judgement.Grounds}
	}
	return judgement
}

// onlyHabit returns a root at which a provider holds a value in its own way, if all that differs comes from such roots.
// The difference then proves nothing.
func (j *Judge) onlyHabit(change *Change) (habit *trace.Step) {
	for _, cause := range change.Chain.Causes {
		if cause.Path != nil {
			if relation := j.ahead.Value(change.Instance, cause.Path).Relation; relation != forecast.Different && relation != forecast.OnlyInForm {
				continue
			}
		}
		roots := j.summaries.Of(cause.Step).RootSteps
		if cause.Quirk != nil {
			// Its root may be the upgrade that has brought the habit.
			roots = []*trace.Step{cause.Step}
		}
		if len(roots) == 0 || len(j.summaries.Of(cause.Step).Reads) > 0 || slices.ContainsFunc(roots, func(root *trace.Step) bool { return root.Quirk == nil || root.Quirk.IsReal() }) {
			return nil
		}
		habit = cmp.Or(habit, roots[0])
	}
	return habit
}

// ofRename is the verdict on a change that a moved block would prevent.
func ofRename(move *moves.Move) Judgement {
	if move.Doubt != nil {
		return Judgement{Verdict: report.Unknown, Grounds: move.Doubt}
	}
	grounds := &report.Statement{Kind: report.IsSameAtNewAddress, Other: move.To.Address(), Names: move.Assumed.Addresses()}
	if len(grounds.Names) > 0 {
		return Judgement{Verdict: report.LikelyNeedless, Grounds: grounds}
	}
	return Judgement{Verdict: report.Needless, Grounds: grounds}
}
