package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// operate has HCL apply an operator to operands that have been evaluated.
func (f frame) operate(node hclsyntax.Expression, readsNumbers bool, operands ...Value) (Value, error) {
	for _, operand := range operands {
		if readsNumbers && mayBeHugeNumber(operand.Data) {
			return Value{}, errHugeNumber
		}
		if err := f.spend(operand.size + operatorSteps/2); err != nil {
			return Value{}, err
		}
	}
	return evalByHCL(node, operands...)
}

func (f frame) unary(expr *hclsyntax.UnaryOpExpr) (Value, error) {
	operand, err := f.eval(expr.Val)
	if err != nil {
		return Value{}, err
	}
	return f.operate(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: literal(operand)}, true, operand)
}

func (f frame) binary(expr *hclsyntax.BinaryOpExpr) (Value, error) {
	left, err := f.eval(expr.LHS)
	if err != nil {
		return Value{}, err
	}
	right, err := f.eval(expr.RHS)
	if decisive := expr.Op == hclsyntax.OpLogicalOr; (decisive || expr.Op == hclsyntax.OpLogicalAnd) && isBool(left.Data, decisive) {
		// From Terraform 1.12 on, the right side is not evaluated. Before that, its error fails the whole expression.
		if errors.Is(err, errInvalid) && (!f.e.Plan.Version.AtLeast(1, 12, 0) || f.isInTemplateProvider()) {
			return doubted(&report.Statement{Kind: report.ConditionFails, Location: report.At(expr.SrcRange)}, left.Origin), nil
		}
		if err != nil || !right.UnknownToTerraform() || f.e.Plan.Version.AtLeast(1, 10, 0) {
			return derive(cty.BoolVal(decisive), left), nil
		}
	}
	switch {
	case err != nil:
		return Value{}, err
	case expr.Op == hclsyntax.OpEqual || expr.Op == hclsyntax.OpNotEqual:
		return f.compare(expr, left, right)
	}
	return f.operate(&hclsyntax.BinaryOpExpr{Op: expr.Op, LHS: literal(left), RHS: literal(right)}, true, left, right)
}

// isBool is true for that boolean, and for the string that converts to it.
func isBool(data cty.Value, want bool) bool {
	if data.Type() == cty.Bool {
		return data == cty.BoolVal(want)
	}
	text, _ := stringOf(data)
	return want && text == "true" || !want && text == "false"
}

func isCollection(data cty.Value) bool {
	return planmodel.IsSequence(data) || planmodel.IsMapping(data)
}

// compare evaluates == and !=.
func (f frame) compare(expr *hclsyntax.BinaryOpExpr, left, right Value) (Value, error) {
	answer := func(isEqual bool) Value {
		return derive(cty.BoolVal(isEqual == (expr.Op == hclsyntax.OpEqual)), left, right)
	}
	leftText, leftIsText := stringOf(left.Data)
	rightText, rightIsText := stringOf(right.Data)
	hasNull := left.Data.IsNull() || right.Data.IsNull()
	switch {
	case leftIsText && rightIsText:
		return answer(leftText == rightText), f.spend(min(left.size, right.size))
	case hasNull && left.Data.IsKnown() && right.Data.IsKnown():
		return answer(left.Data.IsNull() == right.Data.IsNull()), nil
	}
	result, err := f.operate(&hclsyntax.BinaryOpExpr{Op: expr.Op, LHS: literal(left), RHS: literal(right)}, false, left, right)
	switch {
	case err != nil:
	case isCollection(left.Data) && (left.Origin != nil || right.Origin != nil) && planmodel.Identical(left.Data, right.Data):
		// The answer depends on their types, which plan JSON lacks.
		return doubted(&report.Statement{Kind: report.ComparisonUntyped, Location: report.At(expr.SrcRange)}, left.Origin, right.Origin), nil
	case !result.Data.IsKnown() && hasNull && f.e.Plan.Version.AtLeast(1, 6, 0):
		// From 1.6 on, Terraform knows of many unknown values that they are not null.
		return perhapsKnown(result), nil
	}
	return result, err
}
