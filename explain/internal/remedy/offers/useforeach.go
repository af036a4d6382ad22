package offers

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const (
	useForEachAdvice   report.Kind = "use_for_each.advice"
	useForEachInFull   report.Kind = "use_for_each.full"
	useForEachUnworked report.Kind = "use_for_each.general"
	useForEachCost     report.Kind = "use_for_each.cost"
	useForEachByHand   report.Kind = "use_for_each.by_hand"
)

// useForEach gives the members of a shifted list keys of their own, so that each object stays what it is.
// It is never a patch: where the shift has been applied already, its moved blocks would give each object its neighbour's key.
func useForEach(o *Offerer, finding *rules.Finding) []*Offer {
	shift := o.Moves.Shifted(finding.Instance)
	if shift == nil || !finding.HasRoot(report.AddressChanged) {
		return nil
	}
	return o.shifts.Once(shift, func() []*Offer {
		resource := o.Config.ResourceOf(finding.Instance)
		offer := &Offer{do: o.aboutCounted(shift.Moves[0], resource), cost: report.Statement{Kind: useForEachCost}, IsAlone: true}
		offer.Declined = patch.RefuseFor(useForEachByHand, resource.Address())
		rekeying := o.Moves.Rekey(shift)
		if rekeying == nil || !o.Plan.Version.AtLeast(1, 1, 0) {
			return []*Offer{offer}
		}
		offer.do.Kind = useForEachAdvice
		if o.ShowsKeys {
			offer.do.Kind, offer.snippet = useForEachInFull, "for_each = "+forEachOver(rekeying)+"\n"
			for _, block := range rekeying.Blocks {
				offer.snippet += "\n" + block.Text()
			}
		}
		return []*Offer{offer}
	})
}

// aboutCounted names the block whose count has shifted: the resource's own, or a module call above it.
func (o *Offerer) aboutCounted(move *moves.Move, resource *config.Resource) report.Statement {
	about := aboutBlock(useForEachUnworked, resource)
	for old, coming := move.From.Module, move.To.Module; old != coming; old, coming = old.Parent, coming.Parent {
		call := o.Config.ModuleAt(coming.Path).Caller
		about.Subject, about.Location = call.Path(), report.At(call.Range)
	}
	return about
}

func forEachOver(rekeying *moves.Rekeying) string {
	list := sourceOf(rekeying.Module, rekeying.List.Range())
	if rekeying.Member == "" {
		return "toset(" + list + ")"
	}
	return fmt.Sprintf("{ for item in %s : item[%q] => item }", list, rekeying.Member)
}

func sourceOf(module *config.Module, where hcl.Range) string {
	at := slices.IndexFunc(module.Files, func(file *config.File) bool { return file.Name == where.Filename })
	return string(where.SliceBytes(module.Files[at].Content))
}
