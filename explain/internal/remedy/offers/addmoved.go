package offers

import (
	"regexp"
	"slices"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	addMovedBlock        report.Kind = "add_moved.advice"
	addMovedByCommand    report.Kind = "add_moved.command"
	addMovedIfSameTarget report.Kind = "add_moved.doubt"
	addMovedHereOnly     report.Kind = "add_moved.here_only"
	keysVary             report.Kind = "add_moved.keys_vary"
	movedBlockIsInTheWay report.Kind = "add_moved.conflict"
)

// addMoved keeps a renamed object, and with it whatever is replaced for taking a value from it.
func addMoved(o *Offerer, _ *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	move := o.Moves.Renamed(step.Instance)
	if root.Kind != report.AddressChanged || move == nil {
		return nil
	}
	if !o.Plan.Version.AtLeast(1, 1, 0) {
		return []*Offer{{do: report.Statement{Kind: addMovedByCommand, Subject: move.From.Address(), Other: move.To.Address()}}}
	}
	block := o.Moves.BlockFor(move)
	offer := &Offer{do: report.Statement{Kind: addMovedBlock, Subject: block.From, Other: block.To, Location: report.At(block.Target.Range)}}
	switch {
	case move.Doubt != nil && move.Doubt.Kind == report.MayHaveOtherProvider:
		// Moved to another account or region, the object would be lost from the state.
		offer.cost = report.Statement{Kind: addMovedIfSameTarget}
	case move.Doubt != nil:
		offer.Declined = refusal(move.Doubt)
	case move.MayVary || slices.ContainsFunc(block.Keyed, func(keyed moves.Repeated) bool {
		return !o.Source.MentionsOf(keyed.Module, keyed.Count, keyed.ForEach).IsConstant()
	}):
		offer.cost, offer.Declined = report.Statement{Kind: addMovedHereOnly}, patch.RefuseFor(keysVary, block.To)
	default:
		offer.intent = verify.Edit{IsExempt: true, Renames: []*moves.Move{move}}
		offer.edit = func(change *patch.Change) error { return o.appendMoved(change, block) }
	}
	return []*Offer{offer}
}

// appendMoved puts a block at the end of the file that declares its target.
func (o *Offerer) appendMoved(change *patch.Change, block moves.Block) error {
	target, err := o.Text.Editable(block.Module, block.Target, block.To)
	if err != nil {
		return err
	}
	// Terraform refuses two moves from one address, or to one.
	from, to := blockAt(block.Module, block.From), blockAt(block.Module, block.To)
	for _, existing := range o.existingMoves() {
		if existing.from == from || existing.to == to || existing.isUnread {
			return patch.Refuse(report.Statement{Kind: movedBlockIsInTheWay, Location: existing.location})
		}
	}
	return change.Append(target.TypeRange.Filename, block.Text())
}

// existingMove is a moved block of any module. Its addresses are from the root module.
type existingMove struct {
	from, to string
	isUnread bool
	location report.Location
}

func (o *Offerer) existingMoves() []existingMove {
	return o.moved.Once(func() (all []existingMove) {
		o.Config.Root.Walk(func(module *config.Module) {
			for _, file := range module.Files {
				for _, block := range file.Syntax().Blocks {
					if from, to := block.Body.Attributes["from"], block.Body.Attributes["to"]; block.Type == "moved" && from != nil && to != nil {
						at := func(end *hclsyntax.Attribute) string {
							return blockAt(module, string(end.Expr.Range().SliceBytes(file.Content)))
						}
						all = append(all, existingMove{at(from), at(to), file.IsJSON(), report.At(block.TypeRange)})
					}
				}
			}
		})
		return all
	})
}

var moduleKey = regexp.MustCompile(`\[[^\]]*\]\.`)

// blockAt leaves out the keys of modules, since a moved block within one holds for all of its instances.
func blockAt(module *config.Module, address string) string {
	return planmodel.Within(module.Path, moduleKey.ReplaceAllString(address, "."))
}
