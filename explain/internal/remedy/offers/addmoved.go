package offers

import (
	"slices"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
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
	case slices.ContainsFunc(block.Keyed, func(keyed moves.Repeated) bool {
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
	for _, file := range block.Module.Files {
		for _, existing := range file.Syntax().Blocks {
			from, to := existing.Body.Attributes["from"], existing.Body.Attributes["to"]
			if existing.Type != "moved" || from == nil || to == nil {
				continue
			}
			if file.IsJSON() || o.Text.Text(from.Expr.Range()) == block.From || o.Text.Text(to.Expr.Range()) == block.To {
				return patch.Refuse(report.Statement{Kind: movedBlockIsInTheWay, Location: report.At(existing.TypeRange)})
			}
		}
	}
	return change.Append(target.TypeRange.Filename, block.Text())
}
