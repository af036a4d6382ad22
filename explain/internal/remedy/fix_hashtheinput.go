package remedy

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
	hashTheInput       report.Kind = "hash_the_input.advice"
	hashIsNotDeployed  report.Kind = "hash_the_input.not_deployed"
	hashIsNotConfirmed report.Kind = "hash_the_input.not_confirmed"
	fileMayBeMissing   report.Kind = "hash_the_input.file_may_be_missing"
)

func init() { register(remedy{rank: rankSpecific, forWait: offerHashTheInput}) }

// hashed is a checksum that a data source uses, and the expression that gives it from the resource's own input.
type hashed struct {
	resource  *config.Resource
	attribute string
	expr      string
}

// offerHashTheInput frees a pure data source whose only stale values are checksums of resources beside it.
func offerHashTheInput(f *fixer, w *wait) []*option {
	read := w.read
	if w.tie != ownDependsOn && w.tie != ownReference || !isPure(read) {
		return nil
	}
	hashes, unconfirmed := map[string]hashed{}, error(nil)
	var uses []*eval.Origin
	for _, other := range f.copiesOf(read) {
		uses = append(uses, f.unseenUsesOf(other)...)
	}
	for _, use := range patch.Distinct(uses) {
		object, attribute := f.Config.ResourceOf(use.Instance), use.Path[0].Name
		if _, ok := provider.ChecksumOf(use.Instance.Resource.Type, attribute); !ok || object == nil || object.Repeats() || placeOf(object.Module) != placeOf(read.Module) {
			return nil
		}
		expr, isConfirmed, err := f.hashOf(use.Instance, attribute)
		if earlier, ok := hashes[object.Name.String()]; err != nil || ok && earlier.expr != expr {
			return unsafe(cmp.Or(err, refuse(hashIsNotDeployed, object.Address())))
		}
		hashes[object.Name.String()] = hashed{object, attribute, expr}
		if !isConfirmed {
			unconfirmed = refuse(hashIsNotConfirmed, object.Address())
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	all := slices.SortedFunc(maps.Values(hashes), func(a, b hashed) int { return cmp.Compare(a.expr, b.expr) })
	do := aboutBlock(hashTheInput, read)
	do.Other, do.Attribute = all[0].resource.Name.String()+"."+all[0].attribute, all[0].expr
	return []*option{{do: do, declined: unconfirmed, edit: func(change *patch.Change) error { return f.hashInputs(change, read, all) }}}
}

// hashInputs puts each hash in place of its checksum, and cuts the data source's other ties.
func (f *fixer) hashInputs(change *patch.Change, read *config.Resource, hashes []hashed) error {
	block, err := f.editable(read.Module, read.Declaration, read.Address())
	if err != nil {
		return err
	}
	edited := map[hcl.Range]bool{}
	for _, hash := range hashes {
		for _, use := range f.source.Uses(read.Module, hash.resource.Name.String()) {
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
	if err := f.moveDependsOn(change, read); err != nil {
		return err
	}
	return f.throughLocals(change, read, edited)
}

// hashOf returns an expression for a checksum. It is confirmed if it gives the deployed value, and an error if it gives another.
func (f *fixer) hashOf(object *planmodel.Instance, attribute string) (expr string, isConfirmed bool, err error) {
	checksum, _ := provider.ChecksumOf(object.Resource.Type, attribute)
	isSet := func(argument string) bool { return f.Predictor.IsConfigured(object, argument) }
	switch {
	case slices.ContainsFunc(checksum.Unless, isSet):
		return "", false, refuse(hashIsNotDeployed, object.Address())
	case isSet(checksum.Text):
		expr = fmt.Sprintf("%s(%s.%s)", checksum.Function, object.Resource, checksum.Text)
	case !isSet(checksum.File):
		return "", false, refuse(hashIsNotDeployed, object.Address())
	case !f.readsItsFileAlready(object, checksum):
		return "", false, refuse(fileMayBeMissing, object.Address())
	default:
		expr = fmt.Sprintf("file%s(%s.%s)", checksum.Function, object.Resource, checksum.File)
	}
	hash := f.evaluate(object, expr)
	if !hash.IsKnown() || f.effort.isPlanMadeUp {
		return expr, false, nil
	}
	if !planmodel.Identical(hash, object.Deployed().Get(attribute)) {
		return "", false, refuse(hashIsNotDeployed, object.Address())
	}
	return expr, true, nil
}

// readsItsFileAlready is true when every plan reads the file that an object uploads, to see whether it has changed.
// So the file is there in a fresh checkout, and an edit of it reaches the object along with its hash.
func (f *fixer) readsItsFileAlready(object *planmodel.Instance, checksum provider.Checksum) (isRead bool) {
	name, isKnown := planmodel.Text(object.Planned().Get(checksum.File))
	if !isKnown || f.Config.Tree == nil {
		return false
	}
	seen := map[*eval.Origin]bool{}
	for _, argument := range []string{checksum.TrackedBy, checksum.Attribute} {
		f.Predictor.Planned.Argument(object, argument).Origin.Walk(seen, func(origin *eval.Origin) bool {
			isRead = isRead || origin.Kind == eval.File && origin.Name == f.Config.Tree.Relative(name)
			return !isRead
		})
	}
	return isRead
}

// evaluate gives an expression's value in this plan, within an instance's block.
func (f *fixer) evaluate(beside *planmodel.Instance, expr string) cty.Value {
	parsed := f.kept.parsed.Once(expr, func() *config.Expr {
		// The expression is made of names that have been parsed before.
		syntax, _ := hclsyntax.ParseExpression([]byte(expr), "", hcl.InitialPos)
		return &config.Expr{Syntax: syntax}
	})
	return f.Predictor.Planned.Expr(beside, parsed).Data
}
