package offers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	hashTheInputAdvice report.Kind = "hash_the_input.advice"
	hashIsNotDeployed  report.Kind = "hash_the_input.not_deployed"
	hashIsNotConfirmed report.Kind = "hash_the_input.not_confirmed"
	fileMayBeMissing   report.Kind = "hash_the_input.file_may_be_missing"
)

// hashed is a checksum that a data source uses, and the expression that gives it from the resource's own input.
type hashed struct {
	resource  *config.Resource
	attribute string
	expr      string
}

// hashTheInput frees a pure data source whose only stale values are checksums of resources beside it.
func hashTheInput(o *Offerer, w *wait) []*Offer {
	read := w.read
	if w.tie != ownDependsOn && w.tie != ownReference || !provider.IsPure(read.Name.Type) {
		return nil
	}
	hashes, unconfirmed := map[string]hashed{}, error(nil)
	for _, name := range o.Source.StaleUses(read) {
		object := name.Resource
		if _, ok := provider.ChecksumOf(object.Name.Type, name.Attribute); !ok || object.Repeats() || object.Module != read.Module {
			return nil
		}
		for _, instance := range o.allInstancesOf(object) {
			expr, isConfirmed, err := o.hashOf(instance, name.Attribute)
			if earlier, ok := hashes[object.Name.String()]; err != nil || ok && earlier.expr != expr {
				return unsafe(cmp.Or(err, patch.RefuseFor(hashIsNotDeployed, object.Address())))
			}
			hashes[object.Name.String()] = hashed{object, name.Attribute, expr}
			if !isConfirmed {
				unconfirmed = patch.RefuseFor(hashIsNotConfirmed, object.Address())
			}
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	all := slices.SortedFunc(maps.Values(hashes), func(a, b hashed) int { return cmp.Compare(a.expr, b.expr) })
	do := aboutBlock(hashTheInputAdvice, read)
	do.Other, do.Attribute = all[0].resource.Name.String()+"."+all[0].attribute, all[0].expr
	return []*Offer{{do: do, Declined: unconfirmed, edit: func(change *patch.Change) error { return o.hashInputs(change, read, all) }}}
}

// hashInputs puts each hash in place of its checksum, and cuts the data source's other ties.
func (o *Offerer) hashInputs(change *patch.Change, read *config.Resource, hashes []hashed) error {
	block, err := o.Text.Editable(read.Module, read.Declaration, read.Address())
	if err != nil {
		return err
	}
	edited := map[hcl.Range]bool{}
	for _, hash := range hashes {
		for _, use := range o.Text.Uses(read.Module, hash.resource.Name.String()) {
			switch {
			case use.Attribute() != hash.attribute:
			case use.Block == block:
				edited[use.Range] = true
				change.Replace(use.UpTo(1), change.ThroughLocal(read.Module, block, hash.resource.Name.Name+"_"+hash.attribute, hash.expr))
			case use.Local != "":
				change.Replace(use.UpTo(1), hash.expr)
			}
		}
	}
	if err := o.handDependsOnOn(change, read); err != nil {
		return err
	}
	return o.throughLocals(change, read, edited)
}

// hashOf returns an expression for a checksum. It is confirmed if it gives the deployed value, and an error if it gives another.
func (o *Offerer) hashOf(object *planmodel.Instance, attribute string) (expr string, isConfirmed bool, err error) {
	checksum, _ := provider.ChecksumOf(object.Resource.Type, attribute)
	resource := o.Config.ResourceOf(object)
	isSet := resource.Body.Has
	switch {
	case slices.ContainsFunc(checksum.Unless, isSet), isSet(checksum.Text) && isSet(checksum.File), resource.Ignores(checksum.Text):
		return "", false, patch.RefuseFor(hashIsNotDeployed, object.Address())
	case o.Source.MentionsOf(resource.Module, resource.Body.Attributes[checksum.Text]).MayBeSensitive && o.isInLocal(resource, attribute):
		return "", false, patch.RefuseFor(report.WouldBeSensitive, object.Address())
	case isSet(checksum.Text):
		expr = fmt.Sprintf("%s(%s.%s)", checksum.Function, object.Resource, checksum.Text)
	case !isSet(checksum.File):
		return "", false, patch.RefuseFor(hashIsNotDeployed, object.Address())
	case !o.readsItsFileAlready(object, checksum):
		return "", false, patch.RefuseFor(fileMayBeMissing, object.Address())
	default:
		expr = fmt.Sprintf("file%s(%s.%s)", checksum.Function, object.Resource, checksum.File)
	}
	hash := o.evaluate(object, expr)
	if !hash.IsKnown() || o.Source.IsMadeUp {
		return expr, false, nil
	}
	if !planmodel.Identical(hash, object.Deployed().Get(attribute)) {
		return "", false, patch.RefuseFor(hashIsNotDeployed, object.Address())
	}
	return expr, true, nil
}

// readsItsFileAlready is true when every plan reads the file that an object uploads, to see whether it has changed.
// So the file is there in a fresh checkout, and an edit of it reaches the object along with its hash.
func (o *Offerer) readsItsFileAlready(object *planmodel.Instance, checksum provider.Checksum) (isRead bool) {
	name, isKnown := planmodel.Text(object.Planned().Get(checksum.File))
	if !isKnown || o.Config.Tree == nil {
		return false
	}
	seen := map[*eval.Origin]bool{}
	for _, argument := range []string{checksum.TrackedBy, checksum.Attribute} {
		o.Planned.Argument(object, argument).Origin.Walk(seen, func(origin *eval.Origin) bool {
			isRead = isRead || origin.Kind == eval.File && origin.Name == o.Config.Tree.Relative(name)
			return !isRead
		})
	}
	return isRead
}

// isInLocal is true when a local takes an attribute. A sensitive mark spreads from there, where a data source drops it.
func (o *Offerer) isInLocal(resource *config.Resource, attribute string) bool {
	return o.Text.Open(resource.Module) != nil || slices.ContainsFunc(o.Text.Uses(resource.Module, resource.Name.String()), func(use patch.Use) bool {
		return use.Local != "" && use.Attribute() == attribute
	})
}

// evaluate gives an expression's value in this plan, within an instance's block.
func (o *Offerer) evaluate(beside *planmodel.Instance, expr string) cty.Value {
	// The expression is made of names that have been parsed before.
	syntax, _ := hclsyntax.ParseExpression([]byte(expr), "", hcl.InitialPos)
	return o.Planned.Expr(beside, &config.Expr{Syntax: syntax}).Data
}
