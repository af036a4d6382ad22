package offers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const (
	useForEachAdvice     report.Kind = "use_for_each.advice"
	useForEachInFull     report.Kind = "use_for_each.full"
	useForEachUnworked   report.Kind = "use_for_each.general"
	useForEachCost       report.Kind = "use_for_each.cost"
	indexIsUsedOtherwise report.Kind = "use_for_each.index"
	listVariesByCaller   report.Kind = "use_for_each.varies"
)

// useForEach gives the members of a shifted list keys of their own, so that each object stays what it is.
func useForEach(o *Offerer, finding *rules.Finding) []*Offer {
	shift := o.Moves.Shifted(finding.Instance)
	if shift == nil || !finding.HasRoot(report.AddressChanged) {
		return nil
	}
	return o.shifts.Once(shift, func() []*Offer {
		resource := o.Config.ResourceOf(finding.Instance)
		offer := &Offer{do: o.aboutCounted(shift.Moves[0], resource), cost: report.Statement{Kind: useForEachCost}, IsAlone: true}
		rekeying := o.Moves.Rekey(shift)
		if rekeying == nil || !o.Plan.Version.AtLeast(1, 1, 0) {
			return []*Offer{offer}
		}
		offer.do.Kind, offer.intent.IsExempt = useForEachAdvice, true
		for _, move := range shift.Moves {
			offer.intent.Ends = append(offer.intent.Ends, move.From, move.To)
		}
		offer.edit = func(change *patch.Change) error { return o.rekey(change, resource, shift, rekeying) }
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

// rekey is proved where the index serves only to pick a member of the list, and nothing else counts on the block's order.
func (o *Offerer) rekey(change *patch.Change, resource *config.Resource, shift *moves.Shift, rekeying *moves.Rekeying) error {
	block, err := o.Text.Editable(resource.Module, resource.Declaration, resource.Address())
	if err != nil {
		return err
	}
	isDoubted := slices.ContainsFunc(shift.Moves, func(move *moves.Move) bool { return move.Doubt != nil })
	if isDoubted || len(resource.Provisioners) > 0 || !rekeying.IsOwn || resource.Module.Caller != nil || o.Source.MentionsOf(resource.Module, resource.Count).Varies {
		return patch.RefuseFor(listVariesByCaller, resource.Address())
	}
	picks, others := usesOfIndex(block.Body, func(list hclsyntax.Expression) bool {
		return o.Text.Text(list.Range()) == o.Text.Text(rekeying.List.Range())
	})
	if others > 0 || len(o.Text.Uses(resource.Module, resource.Name.String())) > 0 || o.Callers.CheckNotInTests(o.copiesOf(resource)) != nil {
		return patch.RefuseFor(indexIsUsedOtherwise, resource.Address())
	}
	count := block.Body.Attributes["count"]
	change.Replace(count.NameRange, "for_each")
	change.Replace(count.Expr.Range(), forEachOver(rekeying))
	for _, pick := range picks {
		change.Replace(pick, "each.value")
	}
	var blocks []string
	for _, moved := range rekeying.Blocks {
		blocks = append(blocks, moved.Text())
	}
	return change.Append(block.TypeRange.Filename, strings.Join(blocks, "\n"))
}

// usesOfIndex finds each LIST[count.index] and element(LIST, count.index), and counts the other uses of count.index.
func usesOfIndex(body *hclsyntax.Body, isList func(hclsyntax.Expression) bool) (picks []hcl.Range, others int) {
	isIndex := func(node hclsyntax.Node) bool {
		named, ok := node.(*hclsyntax.ScopeTraversalExpr)
		return ok && named.Traversal.RootName() == "count"
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.IndexExpr:
			if isIndex(node.Key) && isList(node.Collection) {
				picks = append(picks, node.Range())
			}
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "element" && len(node.Args) == 2 && isIndex(node.Args[1]) && isList(node.Args[0]) {
				picks = append(picks, node.Range())
			}
		}
		if isIndex(node) {
			others++
		}
		return nil
	})
	return picks, others - len(picks)
}
