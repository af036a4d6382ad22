package forecast

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// comparer sets deployed values beside the ones that they will have. It starts here, and comparevalues.go goes into each value.
type comparer struct {
	*evidence
	files       *files
	outcomes    memo.ByInstance[*Outcome]
	comparisons memo.ByInstance[memo.Named[Comparison]]
}

// All compares several values that the plan shows as changed.
func (c *comparer) All(instance *planmodel.Instance, paths []planmodel.Path) Comparison {
	all := untouched
	for _, path := range paths {
		comparison := c.Value(instance, path)
		if comparison.IsUntouched {
			comparison = undecided(aboutPart(report.BlamedWithoutReason, path))
		}
		all = all.and(comparison)
	}
	return all
}

// Value compares one value, and allows for files that may not be what the apply reads.
func (c *comparer) Value(instance *planmodel.Instance, path planmodel.Path) Comparison {
	comparison := c.compare(instance, path)
	isShown := func(changed planmodel.Path) bool { return !c.IsIgnored(instance, changed) }
	if comparison.IsUntouched || comparison.Relation == Undecided ||
		comparison.Relation == Different && slices.ContainsFunc(stored.PlannedChanges(instance, path), isShown) {
		return comparison
	}
	// What the plan shows as known is binding, whatever the files hold.
	for _, unknown := range planmodel.UnknownPaths(path, instance.Planned().At(path)) {
		coming := c.Future.Argument(instance, path[0].Name).At(unknown[1:])
		if why := c.files.whyRewritten(instance, coming); why != nil {
			return undecided(why)
		}
		if !c.afterPatch {
			comparison.NewerFile = cmp.Or(comparison.NewerFile, c.files.newerFile(instance, coming))
		}
	}
	if comparison.NewerFile != "" {
		if !comparison.IsSame() {
			return undecided(&report.Statement{Kind: report.DiffersByNewerFile, Attribute: label(path), Subject: comparison.NewerFile})
		}
		c.files.newerBehind[instance] = comparison.NewerFile
	}
	return comparison
}
