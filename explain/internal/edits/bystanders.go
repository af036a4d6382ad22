package edits

import (
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// This file clears the edits that must be undone to get the deployed value back, and yet are not shown to cause the change.

// withoutAbandoned leaves out the edits to what the value was made from and no longer is. They must be
// undone to get the deployed value back, yet the plan would be the same without them.
func (s *search) withoutAbandoned(r *revision, hunks []*hunk) []*hunk {
	if len(hunks) < 2 || len(hunks) > fewHunks || !s.isOfValue || !s.now.Data.IsWhollyKnown() {
		return hunks
	}
	reaching := slices.DeleteFunc(slices.Clone(hunks), func(h *hunk) bool {
		return !s.mentions(h) && planmodel.Identical(s.evaluate(r.undoing([]*hunk{h}, false)).Data, s.now.Data)
	})
	if len(reaching) == 0 {
		return hunks
	}
	return reaching
}

// shownToMatter leaves out each edit that is blamed only because tfexplain cannot evaluate the value while it stands.
func (s *search) shownToMatter(r *revision, hunks []*hunk, isFresh bool) []*hunk {
	if len(hunks) > fewHunks {
		return hunks
	}
	return slices.DeleteFunc(slices.Clone(hunks), func(h *hunk) bool {
		others := slices.DeleteFunc(slices.Clone(hunks), func(other *hunk) bool { return other == h })
		return isBeyondEvaluation(s.evaluate(r.undoing(others, isFresh)))
	})
}

// doubtsOfTheSource say something of an edit: that it brings in what the last apply did not have, or is one half of a whole.
var doubtsOfTheSource = []report.Kind{
	report.NoEarlierValue, report.NewOnEveryApply, report.NoValuesInPlan, report.NotDeclared, report.ExpressionFails, report.FileUnreadable,
}

func isBeyondEvaluation(value eval.Value) bool {
	doubt := value.Remarks().Doubt
	// A doubt that rests on another statement is that of a limit.
	return !value.Data.IsKnown() && doubt != nil && (doubt.Because != nil || !slices.Contains(doubtsOfTheSource, doubt.Kind))
}
