package predict

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/quirk"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Judge compares deployed values with the ones that they will have. It starts here, and judge.go goes into each value.
type Judge struct {
	*evidence
	*pastWorlds
	// History tells an edit from a quirk. It is nil until the tracer sets it.
	History quirk.History

	files *files
	// afterPatch is true when the coming values are those of the next plan, which may differ from what this one shows.
	afterPatch bool

	outcomes   memo.ByInstance[*Outcome]
	judgements memo.ByInstance[memo.Named[Judgement]]
}

func newJudge(shared *evidence) *Judge {
	j := &Judge{evidence: shared, pastWorlds: &pastWorlds{evidence: shared}}
	j.files = newFiles(shared, j.Outcome)
	return j
}

// All judges several values that the plan shows as changed.
func (j *Judge) All(instance *planmodel.Instance, paths []planmodel.Path) Judgement {
	return j.all(instance, paths).allowingForNewerFile()
}

func (j *Judge) all(instance *planmodel.Instance, paths []planmodel.Path) Judgement {
	all := untouched
	for _, path := range paths {
		judgement := j.Value(instance, path)
		if judgement.IsUntouched {
			judgement = undecided(aboutPart(report.BlamedWithoutReason, path))
		}
		all = all.and(judgement)
	}
	return all
}

// Value judges one value, and allows for files that may not be what the apply reads.
func (j *Judge) Value(instance *planmodel.Instance, path planmodel.Path) Judgement {
	judgement := j.compare(instance, path)
	isShown := func(changed planmodel.Path) bool { return !j.IsIgnored(instance, changed) }
	if judgement.IsUntouched || judgement.Verdict == report.Unknown ||
		judgement.Verdict == report.Real && slices.ContainsFunc(stored.PlannedChanges(instance, path), isShown) {
		return judgement
	}
	// What the plan shows as known is binding, whatever the files hold.
	for _, unknown := range planmodel.UnknownPaths(path, instance.Planned().At(path)) {
		coming := j.Future.Argument(instance, path[0].Name).At(unknown[1:])
		if why := j.files.whyRewritten(instance, coming); why != nil {
			return undecided(why)
		}
		if !j.afterPatch {
			judgement.newerFile = cmp.Or(judgement.newerFile, j.files.newerFile(instance, coming))
		}
	}
	if judgement.newerFile == "" {
		return judgement
	}
	if !judgement.Verdict.IsNeedless() {
		return undecided(&report.Statement{Kind: report.DiffersByNewerFile, Attribute: label(path), Subject: judgement.newerFile})
	}
	j.files.newerBehind[instance] = judgement.newerFile
	return judgement
}
