package offers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	addMovedBlock        report.Kind = "add_moved.advice"
	addMovedByCommand    report.Kind = "add_moved.command"
	addMovedIfSameTarget report.Kind = "add_moved.doubt"
	addMovedHereOnly     report.Kind = "add_moved.here_only"
	keysVary             report.Kind = "add_moved.keys_vary"
	mayBeMeantToRun      report.Kind = "add_moved.provisioner"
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
	case o.varying.Once(block.From, func() bool { return slices.ContainsFunc(block.Covers, o.mayBeAnotherElsewhere) }) || slices.ContainsFunc(block.Keyed, func(keyed moves.Repeated) bool {
		return !o.Source.MentionsOf(keyed.Module, keyed.Count, keyed.ForEach).IsConstant()
	}):
		offer.cost, offer.Declined = report.Statement{Kind: addMovedHereOnly}, patch.RefuseFor(keysVary, block.To)
	default:
		offer.intent.Renames = []*moves.Move{move}
		offer.edit = func(change *patch.Change) error { return o.appendMoved(change, block) }
	}
	return []*Offer{offer}
}

// mayBeAnotherElsewhere trusts an object with no name only if it takes no input, and this plan shows every block that could use it.
func (o *Offerer) mayBeAnotherElsewhere(old *planmodel.Instance) bool {
	move := o.Moves.Renamed(old)
	return move != nil && (move.MayVary || move.IsNameless && (o.Source.OfArguments(o.Config.ResourceOf(move.To)).TakesInput || o.hidden.Once(func() (found bool) {
		o.Config.Root.Walk(func(module *config.Module) {
			found = found || slices.ContainsFunc(module.SortedResources(), o.isOnlyElsewhere)
		})
		return found
	})))
}

// appendMoved puts a block at the end of the file that declares its target.
func (o *Offerer) appendMoved(change *patch.Change, block moves.Block) error {
	target, err := o.Text.Editable(o.Config.Root, block.Target, block.To)
	if err != nil {
		return err
	}
	from, to := blockAt(o.Config.Root, block.From), blockAt(o.Config.Root, block.To)
	for _, other := range o.claims() {
		if other.isInTheWay(from, to) {
			return patch.Refuse(other.Statement)
		}
	}
	return change.Append(target.TypeRange.Filename, block.Text())
}

// claim is a block of any module that says what becomes of an address: moved, import, removed, or a resource with a provisioner.
// It counts even where this plan has no object there. Its addresses are from the root module, and an empty one stands for any.
type claim struct {
	report.Statement
	from, to string
	isMove   bool
}

func (c claim) isInTheWay(from, to string) bool {
	if c.isMove {
		// Terraform refuses two moves from one address, or to one.
		return c.from == from || c.to == to
	}
	overlaps := func(a, b string) bool {
		a, b = lastKey.ReplaceAllString(a, "")+".", lastKey.ReplaceAllString(b, "")+"."
		return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
	}
	return c.to == "" || overlaps(c.to, from) || overlaps(c.to, to)
}

func (o *Offerer) claims() []claim {
	return o.allClaims.Once(func() (all []claim) {
		o.Config.Root.Walk(func(module *config.Module) {
			for _, resource := range module.SortedResources() {
				if len(resource.Provisioners) > 0 {
					all = append(all, claim{Statement: report.Statement{Kind: mayBeMeantToRun, Subject: resource.Address()}, to: resource.Address()})
				}
			}
			for _, file := range module.Files {
				for _, block := range file.Syntax().Blocks {
					at := func(name string) string {
						if end := block.Body.Attributes[name]; end != nil && !file.IsJSON() {
							return blockAt(module, string(end.Expr.Range().SliceBytes(file.Content)))
						}
						return ""
					}
					if block.Type == "moved" || block.Type == "import" || block.Type == "removed" {
						why := report.Statement{Kind: movedBlockIsInTheWay, Location: report.At(block.TypeRange)}
						all = append(all, claim{why, at("from"), cmp.Or(at("to"), at("from")), block.Type == "moved" && !file.IsJSON()})
					}
				}
			}
		})
		return all
	})
}

var moduleKey, lastKey = regexp.MustCompile(`\[[^\]]*\]\.`), regexp.MustCompile(`\[.*$`)

// blockAt leaves out the keys of modules, since a moved block within one holds for all of its instances.
func blockAt(module *config.Module, address string) string {
	return planmodel.Within(module.Path, moduleKey.ReplaceAllString(address, "."))
}
