package verify

import (
	"slices"

	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// outcomes judges each finding again, as a plan of the patched source would have it.
func (p *patched) outcomes() func(*rules.Finding) Outcome {
	ended := map[*planmodel.Instance]bool{}
	for _, edit := range p.all {
		for _, move := range edit.Renames {
			ended[move.From] = true
		}
	}
	var verdicts *judge.Judge
	if p.Judge != nil {
		verdicts = p.Judge(p.next)
	}
	return func(finding *rules.Finding) Outcome {
		switch {
		case finding.Action == report.Recreate:
			return Outcome{IsGone: ended[finding.Instance]}
		case finding.List == rules.Failures || verdicts == nil:
			return Outcome{IsGone: p.makesReadsOf(finding)}
		case finding.Verdict == report.Real:
			return Outcome{}
		}
		again := verdicts.Of(&finding.Change)
		return Outcome{
			IsGone: again.Verdict.IsNeedless(), Grounds: again.Grounds,
			IsDecided: (finding.Verdict == report.Unknown || finding.Replanned == report.IsGone) && again.Verdict == report.Unknown && finding.IsOnlyDeferred && p.makesReadsOf(finding),
		}
	}
}

// makesReadsOf is true when the patch ends a wait, and leaves none, of the reads whose results reach a finding.
func (p *patched) makesReadsOf(finding *rules.Finding) bool {
	waits := func(step *trace.Step) bool {
		return p.after.Config.ResourceOf(step.Read) != nil && len(p.next.Pending.Reasons(step.Read)) > 0
	}
	return slices.ContainsFunc(finding.NearReads, func(step *trace.Step) bool { return len(step.Reasons) > 0 }) && !slices.ContainsFunc(finding.NearReads, waits)
}
