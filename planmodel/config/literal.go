package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// literal evaluates an expression that needs no references, functions or loops, and gives unknown for any other.
// Loops are left to the evaluator, which bounds their work.
func literal(expr *Expr) cty.Value {
	if expr == nil || !isLiteral(expr.Syntax) {
		return cty.DynamicVal
	}
	value, diags := expr.Syntax.Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// literalText returns "" for anything but a literal string, number or boolean.
func literalText(expr hcl.Expression) string {
	syntax, ok := expr.(hclsyntax.Expression)
	if !ok {
		return ""
	}
	return planmodel.TextOf(literal(&Expr{Syntax: syntax}))
}

func isLiteral(expr hclsyntax.Expression) bool {
	const maxOperators = 64
	plain, operators := true, 0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			plain = false
		case *hclsyntax.BinaryOpExpr:
			plain = plain && isModestOperand(node.LHS) && isModestOperand(node.RHS)
			operators++
		case *hclsyntax.LiteralValueExpr:
			plain = plain && !IsHugeNumber(node.Val)
		}
		return nil
	})
	return plain && operators <= maxOperators
}

// isModestOperand lets through arithmetic such as 24 * 60 * 60, and no string, which could spell a huge number.
func isModestOperand(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return isModestOperand(expr.Expression)
	case *hclsyntax.LiteralValueExpr:
		const maxBits = 64
		return expr.Val.Type() == cty.Number && fitsBits(expr.Val, maxBits)
	}
	_, isOperation := expr.(*hclsyntax.BinaryOpExpr)
	return isOperation
}

// MaxNumberBits bounds the binary digits of a number, before or after its point.
const MaxNumberBits = 4096

// IsHugeNumber is true for a number whose digits would take long to print.
func IsHugeNumber(value cty.Value) bool {
	return value.Type() == cty.Number && value.IsKnown() && !value.IsNull() && !fitsBits(value, MaxNumberBits)
}

func fitsBits(number cty.Value, bits int) bool {
	exponent := number.AsBigFloat().MantExp(nil)
	return -bits <= exponent && exponent <= bits
}

func isTrue(expr *Expr) bool { return planmodel.TextOf(literal(expr)) == "true" }
