package judge

import (
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/report"
)

// Answers are what a new plan shows of some changes.
type Answers map[*Change]Answer

// Answer is what a new plan shows of one change.
type Answer struct {
	// Outcome is empty if a read that the change needs was not made.
	Outcome report.Replanned
	// Doubt says why the outcome is no evidence. It is nil if it is.
	Doubt *report.Statement
	// Comparison is that of the values in the new plan, for a change that stays.
	Comparison forecast.Comparison
	// Reads are the deferred reads behind the change that the new plan has made, and Anew those with another answer than last time.
	Reads, Anew []string
	// Follows is a replacement or a rename behind the change, which the new plan is without.
	Follows string
}

// withAnswer lets a new plan overrule the prediction, as far as it is evidence.
func (j *Judge) withAnswer(change *Change, predicted Judgement) Judgement {
	answer, isAsked := j.answers[change]
	if !isAsked {
		return predicted
	}
	judgement := predicted
	switch {
	case answer.Doubt != nil && predicted.Verdict.IsAvoidable() && len(answer.Anew) > 0:
		// The prediction took those reads to answer as before.
		judgement = Judgement{Verdict: report.Unknown, Grounds: &report.Statement{Kind: report.AnewInNewPlan, Names: answer.Anew, Because: answer.Doubt}}
	case answer.Doubt != nil && predicted.Verdict == report.Unknown:
		judgement.Grounds = answer.Doubt
	case answer.Doubt != nil:
	case answer.Outcome == report.IsGone:
		judgement = j.ofGone(change, predicted, answer)
	case predicted.Verdict != report.Real || answer.Comparison.Relation == forecast.Different && len(answer.Anew) > 0:
		judgement = j.ofStaying(change, answer)
	}
	if predicted.Verdict != report.Unknown && predicted.Verdict.IsAvoidable() != judgement.Verdict.IsAvoidable() {
		judgement.Grounds = &report.Statement{Kind: report.ContradictsModel, Because: judgement.Grounds}
	}
	judgement.Replanned = answer.Outcome
	return judgement
}

func (j *Judge) ofGone(change *Change, predicted Judgement, answer Answer) Judgement {
	grounds := &report.Statement{Kind: report.GoneFromNewPlan, Names: answer.Reads}
	judgement := Judgement{Verdict: report.LikelyNeedless, Grounds: grounds, Follows: answer.Follows}
	if change.Action == report.Recreate {
		grounds.Other, judgement.Follows = j.renames.Renamed(change.Instance).To.Address(), ""
	}
	switch {
	case predicted.Verdict == report.Needless:
		return predicted
	case predicted.Verdict == report.LikelyNeedless:
		judgement.Follows = predicted.Follows
	case change.Action == report.Recreate && len(answer.Reads) == 0:
		judgement.Verdict = report.Needless
	}
	return withProvisos(judgement, change, forecast.Comparison{})
}

func (j *Judge) ofStaying(change *Change, answer Answer) Judgement {
	// Today's answers may not be the apply's, so they prove nothing needless.
	answer.Comparison.Relation = max(answer.Comparison.Relation, forecast.LikelySame)
	judgement := j.ofValues(change, answer.Comparison)
	if !judgement.Verdict.IsNeedless() {
		judgement.Grounds = &report.Statement{Kind: report.StaysInNewPlan, Names: answer.Anew, Because: judgement.Grounds}
	}
	return judgement
}
