package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// conditional evaluates the branch that is taken. The other one gives the result its type, and is no cause of it.
func (f frame) conditional(expr *hclsyntax.ConditionalExpr) (Value, error) {
	condition, err := f.eval(expr.Condition)
	if err != nil {
		return Value{}, err
	}
	taken, other := expr.TrueResult, expr.FalseResult
	switch {
	case !condition.Data.IsKnown():
		return f.eitherBranch(expr, condition)
	case isBool(condition.Data, false):
		taken, other = other, taken
	case !isBool(condition.Data, true):
		return Value{}, errInvalid
	}
	result, err := f.eval(taken)
	if err == nil && result.Data.IsKnown() && !result.Data.IsNull() && result.Data.Type() != cty.String {
		result, err = f.unify(result, other)
	}
	return result.dependingOn(asSelector(condition.Origin)), err
}

// eitherBranch is the result of a conditional whose condition is not known. A branch that fails is no cause.
func (f frame) eitherBranch(expr *hclsyntax.ConditionalExpr, condition Value) (Value, error) {
	var origins []*Origin
	for _, branch := range []hclsyntax.Expression{expr.TrueResult, expr.FalseResult} {
		value, err := f.eval(branch)
		if err != nil && !errors.Is(err, errInvalid) {
			return Value{}, err
		}
		origins = append(origins, value.Origin)
	}
	return derive(cty.DynamicVal, condition, Value{Origin: Origin{Uncertain: true}.from(origins...)}), nil
}

// unify converts a conditional's result to a type that suits the branch not taken too.
func (f frame) unify(result Value, other hclsyntax.Expression) (Value, error) {
	untaken, err := f.eval(other)
	switch {
	case errors.Is(err, errInvalid):
		return result, nil
	case err != nil:
		return Value{}, err
	case !untaken.untyped && keepsType(untaken.Data, result.Data.Type()):
		return result, nil
	}
	if err := f.spend(result.size + untaken.size); err != nil {
		return Value{}, err
	}
	result, isUnified, err := f.unifyKnownTypes(result, untaken)
	if err != nil {
		return Value{}, err
	}
	// A sequence beside a set becomes a set, and plan JSON does not show which is one.
	mayBecomeSet := (!isUnified || untaken.untyped) && planmodel.IsSequence(result.Data) && result.Data.LengthInt() > 1 && !result.untyped
	if mayBecomeSet || !isUnified && mayBecomeText(result.Data) {
		return result.Remarked(Remarks{Inexact: &report.Statement{Kind: report.ConditionalUntyped, Location: report.At(other.Range())}}), nil
	}
	return result, nil
}

// keepsType is true when the branch not taken is a plain null, or the [] or {} beside a list or a map.
func keepsType(untaken cty.Value, result cty.Type) bool {
	return untaken.RawEquals(planmodel.Null) ||
		result.IsListType() && untaken.Type().Equals(cty.EmptyTuple) || result.IsMapType() && untaken.Type().Equals(cty.EmptyObject)
}

// unifyKnownTypes returns the result as it is, and false, if the types do not settle it.
func (f frame) unifyKnownTypes(result, untaken Value) (unified Value, ok bool, err error) {
	have, others := result.Data.Type(), untaken.Data.Type()
	data := result.Data
	switch {
	case others == cty.DynamicPseudoType:
		return result, false, nil
	case have.Equals(others):
		return result, true, nil
	case others.Equals(cty.EmptyTuple):
		data = asCollections(data, cty.List(cty.DynamicPseudoType))
	case others.Equals(cty.EmptyObject):
		data = asCollections(data, cty.Map(cty.DynamicPseudoType))
	}
	if err := f.spend(unifyingSteps(data.Type()) + unifyingSteps(others)); err != nil {
		return Value{}, false, err
	}
	node := &hclsyntax.ConditionalExpr{
		Condition: &hclsyntax.LiteralValueExpr{Val: cty.True}, TrueResult: &hclsyntax.LiteralValueExpr{Val: data}, FalseResult: literal(untaken),
	}
	if data, err := valueOf(node); err == nil && data.IsKnown() {
		return result.convertedTo(data), true, nil
	}
	return result, false, nil
}

// mayBecomeText is true for a value with a number or a boolean in it.
func mayBecomeText(data cty.Value) bool {
	for _, part := range cty.DeepValues(data) {
		if part.Type() == cty.Number || part.Type() == cty.Bool {
			return true
		}
	}
	return false
}
