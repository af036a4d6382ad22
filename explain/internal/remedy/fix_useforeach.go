package remedy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	useForEach           report.Kind = "use_for_each.advice"
	useForEachInFull     report.Kind = "use_for_each.full"
	useForEachUnworked   report.Kind = "use_for_each.general"
	useForEachCost       report.Kind = "use_for_each.cost"
	indexIsUsedOtherwise report.Kind = "use_for_each.index"
	listVariesByCaller   report.Kind = "use_for_each.varies"
)

func init() { register(remedy{rank: rankSpecific, forFinding: offerForEach}) }

// offerForEach gives the members of a shifted list keys of their own, so that each object stays what it is.
func offerForEach(f *fixer, finding *rules.Finding) []*option {
	shift := f.Tracer.Moves.Shifted(finding.Instance)
	if shift == nil || !finding.HasRoot(report.AddressChanged) {
		return nil
	}
	return f.kept.rekeyings.Once(shift, func() []*option {
		resource := f.Config.ResourceOf(finding.Instance)
		o := &option{do: f.aboutCounted(shift.Moves[0], resource), cost: report.Statement{Kind: useForEachCost}, isAlone: true, isSelfChecked: true}
		rekeying := f.Tracer.Moves.Rekey(shift)
		if rekeying == nil || !f.Plan.Version.AtLeast(1, 1, 0) {
			return []*option{o}
		}
		o.do.Kind, o.ends = useForEach, func(*trial, *rules.Finding) bool { return true }
		o.edit = func(change *patch.Change) error { return f.rekey(change, resource, shift, rekeying) }
		// The keys are values, which a report does not hold.
		if f.effort.wantsFiles {
			o.do.Kind, o.snippet = useForEachInFull, "for_each = "+forEachOver(rekeying)+"\n"
			for _, block := range rekeying.Blocks {
				o.snippet += "\n" + block.Text()
			}
		}
		return []*option{o}
	})
}

// aboutCounted names the block whose count has shifted: the resource's own, or a module call above it.
func (f *fixer) aboutCounted(move *moves.Move, resource *config.Resource) report.Statement {
	about := aboutBlock(useForEachUnworked, resource)
	for old, coming := move.From.Module, move.To.Module; old != coming; old, coming = old.Parent, coming.Parent {
		call := f.Config.ModuleAt(coming.Path).Caller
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
func (f *fixer) rekey(change *patch.Change, resource *config.Resource, shift *moves.Shift, rekeying *moves.Rekeying) error {
	block, err := f.editable(resource.Module, resource.Declaration, resource.Address())
	if err != nil {
		return err
	}
	isDoubted := slices.ContainsFunc(shift.Moves, func(move *moves.Move) bool { return move.Doubt != nil })
	if isDoubted || !rekeying.IsOwn || resource.Module.Caller != nil || !f.isFixedInSource(rekeying) {
		return refuse(listVariesByCaller, resource.Address())
	}
	picks, others := usesOfIndex(block.Body, func(list hclsyntax.Expression) bool {
		return f.source.Text(list.Range()) == f.source.Text(rekeying.List.Range())
	})
	if others > 0 || len(f.source.Uses(resource.Module, resource.Name.String())) > 0 || f.checkNotInTests(resource) != nil {
		return refuse(indexIsUsedOtherwise, resource.Address())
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

// isFixedInSource is false for a list that another workspace may have in another order, for which the moved blocks would be wrong.
func (f *fixer) isFixedInSource(rekeying *moves.Rekeying) bool {
	named, ok := rekeying.List.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return false
	}
	ref, _ := config.ReferenceOf(named.Traversal)
	if local := rekeying.Module.Locals[ref.Name]; ref.Kind == config.ToLocal && local != nil {
		return len(local.References) == 0
	}
	variable := rekeying.Module.Variables[ref.Name]
	return ref.Kind == config.ToVariable && variable != nil && variable.Default != cty.NilVal && planmodel.Identical(variable.Default, rekeying.Value)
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
