package offers

import (
	"cmp"

	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
)

const freeName report.Kind = "free_the_name.advice"

// freeTheName is for a replacement that is meant, and that would meet its own old object.
func freeTheName(_ *Offerer, finding *rules.Finding) []*Offer {
	for _, obstacle := range finding.Obstacles {
		if why := obstacle.Because; why != nil && !finding.Verdict.IsAvoidable() && (obstacle.Kind == report.NameIsTaken || obstacle.Kind == report.NameIsAdopted) {
			return []*Offer{{do: report.Statement{Kind: freeName, Subject: cmp.Or(why.Subject, finding.Instance.Block()), Location: why.Location}, IsAlone: true}}
		}
	}
	return nil
}
