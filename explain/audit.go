package explain

import (
	"maps"
	"slices"

	"tfexplain/explain/report"
)

// auditReads applies the deferral rule to every data source in the plan. The differential test checks the two agree.
func (a *analysis) auditReads() (audits []report.ReadAudit) {
	blocks := a.Plan.Blocks()
	for _, block := range slices.Sorted(maps.Keys(blocks)) {
		for _, read := range blocks[block] {
			if read.Resource.IsData() && a.Config.ResourceOf(read) != nil && !read.Removed() {
				defers := len(a.Rule.Reasons(read)) > 0 || slices.ContainsFunc(a.Config.ResourceOf(read).Body.Names(), func(name string) bool {
					return a.Planned.Argument(read, name).UnknownToTerraform()
				})
				audits = append(audits, report.ReadAudit{Address: read.Address(), Deferred: read.Deferred(), RuleDefers: defers})
			}
		}
	}
	return audits
}
