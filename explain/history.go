package explain

import (
	"slices"

	"tfexplain/explain/report"
)

// addHistory says whether the history was read, and what would sharpen the edits.
func (b *builder) addHistory() {
	b.report.HasHistory = b.history.HasHistory()
	for _, step := range b.steps {
		b.addHints(step.Hints)
	}
}

// addHints keeps one of each kind, so that they do not crowd out the findings.
func (b *builder) addHints(hints []report.Statement) {
	for _, hint := range hints {
		if !slices.ContainsFunc(b.report.Hints, func(given report.Statement) bool { return given.Kind == hint.Kind }) {
			b.report.Hints = append(b.report.Hints, hint)
		}
	}
}
