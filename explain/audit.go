package explain

import (
	"context"
	"maps"
	"slices"

	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// AuditReads applies the deferral rule to every data source in the plan. The differential test checks the two agree.
func AuditReads(ctx context.Context, evidence Evidence) (audits []report.ReadAudit, err error) {
	cfg, err := config.Load(evidence.Plan, evidence.Source)
	if err != nil {
		return nil, err
	}
	worlds, blocks := world.New(evidence.Plan, cfg), evidence.Plan.Blocks()
	for _, block := range slices.Sorted(maps.Keys(blocks)) {
		for _, read := range blocks[block] {
			if read.Resource.IsData() && cfg.ResourceOf(read) != nil && !read.Removed() {
				defers := len(worlds.Rule.Reasons(read)) > 0 || slices.ContainsFunc(cfg.ResourceOf(read).Body.Names(), func(name string) bool {
					return worlds.Planned.Argument(read, name).UnknownToTerraform()
				})
				audits = append(audits, report.ReadAudit{Address: read.Address(), Deferred: read.Deferred(), RuleDefers: defers})
			}
		}
	}
	return audits, ctx.Err()
}
