package offers

import (
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const reviewUpgradeAdvice report.Kind = "upgrade.review"

// reviewUpgrade names the line of the version, since the code that makes the difference is not the user's to edit.
func reviewUpgrade(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if root.Kind != report.Upgrade || finding.Verdict.IsAvoidable() || len(finding.Reads) > 0 && finding.Verdict != report.Real {
		return nil
	}
	do := step.Says
	do.Kind = reviewUpgradeAdvice
	var offers []*Offer
	for _, cause := range finding.Chain.Causes {
		// A new default can be set to what is deployed.
		if cause.Quirk != nil && len(cause.Roots) == 0 {
			offers = append(offers, settleQuirk(o, finding, report.Root{Address: finding.Instance.Address()}, cause.Step)...)
		}
	}
	return append(offers, &Offer{do: do})
}
