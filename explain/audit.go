package explain

import (
	"maps"
	"slices"

	"tfexplain/planmodel"
)

// ReadAudit sets the deferral rule beside what Terraform did, for one data source instance.
type ReadAudit struct {
	Address    string `json:"address"`
	Deferred   bool   `json:"deferred"`
	RuleDefers bool   `json:"rule_defers"`
}

// AuditReads applies the rule to every data source in the plan. The differential test checks the two agree.
func (a *Analysis) AuditReads() (audits []ReadAudit, err error) {
	if err := a.load(); err != nil {
		return nil, err
	}
	blocks := a.Plan.Blocks()
	for _, block := range slices.Sorted(maps.Keys(blocks)) {
		for _, read := range blocks[block] {
			if read.Resource.IsData() && a.Config.ResourceOf(read) != nil && !read.Removed() {
				audits = append(audits, ReadAudit{read.Address(), read.Deferred(), len(a.Tracer.Rule.Reasons(read)) > 0 || a.hasUnknownArgument(read)})
			}
		}
	}
	return audits, nil
}

func (a *Analysis) hasUnknownArgument(read *planmodel.Instance) bool {
	return slices.ContainsFunc(a.Config.ResourceOf(read).Body.Names(), func(name string) bool {
		return a.Predictor.Planned.Argument(read, name).UnknownToTerraform()
	})
}
