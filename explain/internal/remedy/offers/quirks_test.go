package offers

import (
	"testing"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/quirk"
)

func TestEachRowOfTheQuirkTableLeadsToAdvice(t *testing.T) {
	for n, row := range provider.Quirks() {
		if do, _ := (&quirk.Match{Reason: row.Reason}).Advice(); do == "" {
			t.Errorf("row %d gives the reason %q, for which there is no advice", n+1, row.Reason)
		}
		namesAnother := row.Reason == provider.WrongArgument || row.Reason == provider.AliasResolved || row.Reason == provider.StoredDecoded
		if namesAnother && row.Instead == "" {
			t.Errorf("row %d does not say what to use instead", n+1)
		}
	}
}
