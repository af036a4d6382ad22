package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/planmodel"
)

// eval walks the syntax itself, to keep origins apart and to count work. The operators are HCL's own.
// An error means that Terraform would fail too, or that a limit was reached.
func (e *Evaluator) eval(expr hclsyntax.Expression, f frame) (Value, error) {
	if err := e.spend(1); err != nil {
		return Value{}, err
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.IsKnown() {
			value := derive(expr.Val)
			return value, checkSize(value)
		}
	case *hclsyntax.ParenthesesExpr:
		return e.eval(expr.Expression, f)
	case *hclsyntax.TemplateWrapExpr:
		return e.eval(expr.Wrapped, f)
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return e.access(expr, f)
	case *hclsyntax.AnonSymbolExpr:
		if value, ok := f.bound("", expr); ok {
			return value, nil
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if named, ok := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && !expr.ForceNonLiteral && len(named.Traversal) == 1 {
			return derive(cty.StringVal(named.Traversal.RootName())), nil
		}
		if _, ok := expr.Wrapped.(*hclsyntax.LiteralValueExpr); ok {
			return delegate(expr)
		}
		return e.eval(expr.Wrapped, f)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() && expr.Parts[0].(*hclsyntax.LiteralValueExpr).Val.Type() == cty.String {
			return e.eval(expr.Parts[0], f)
		}
		return e.shared(expr, f)
	default:
		return e.shared(expr, f)
	}
	return Value{}, errInvalid
}

// compound evaluates an expression that is made of others, and so may be worth sharing.
func (e *Evaluator) compound(expr hclsyntax.Expression, f frame) (Value, error) {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		parts, err := e.each(expr.Parts, f)
		if err != nil {
			return Value{}, err
		}
		return e.concatenate(parts)
	case *hclsyntax.TemplateJoinExpr:
		if loop, ok := expr.Tuple.(*hclsyntax.ForExpr); ok {
			return e.forExpr(loop, f, e.concatenate)
		}
	case *hclsyntax.TupleConsExpr:
		elements, err := e.each(expr.Exprs, f)
		return Tuple(elements), err
	case *hclsyntax.ObjectConsExpr:
		return e.objectLiteral(expr, f, func(member hclsyntax.Expression) (Value, error) { return e.eval(member, f) })
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr, f)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(expr, f)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(expr, f)
	case *hclsyntax.ForExpr:
		return e.forExpr(expr, f, func(elements []Value) (Value, error) { return Tuple(elements), nil })
	case *hclsyntax.SplatExpr:
		return e.splat(expr, f)
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr, f)
	}
	return Value{}, errInvalid
}

func (e *Evaluator) each(exprs []hclsyntax.Expression, f frame) ([]Value, error) {
	return evalEach(exprs, func(expr hclsyntax.Expression) (Value, error) { return e.eval(expr, f) })
}

func evalEach(exprs []hclsyntax.Expression, evaluate func(hclsyntax.Expression) (Value, error)) ([]Value, error) {
	values := make([]Value, len(exprs))
	for n, expr := range exprs {
		value, err := evaluate(expr)
		if err != nil {
			return nil, err
		}
		values[n] = value
	}
	return values, nil
}

func literal(v Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: v.Data} }

// delegate has HCL evaluate a node whose operands are literals.
func delegate(node hclsyntax.Expression, operands ...Value) (Value, error) {
	data, err := valueOf(node)
	if err != nil {
		return Value{}, errInvalid
	}
	value := derive(data, operands...)
	return value, checkSize(value)
}

func valueOf(node hclsyntax.Expression) (cty.Value, error) {
	return funcs.CatchRefusal(func() (cty.Value, error) {
		data, diags := node.Value(nil)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		return data, nil
	})
}

func keyText(key Value) (string, error) {
	text, ok := planmodel.Text(key.Data)
	if !ok {
		return "", errInvalid
	}
	return text, nil
}

func (e *Evaluator) objectLiteral(expr *hclsyntax.ObjectConsExpr, f frame, evalMember func(hclsyntax.Expression) (Value, error)) (Value, error) {
	members := make(map[string]Value, len(expr.Items))
	var keys []*Origin
	for _, item := range expr.Items {
		key, err := e.eval(item.KeyExpr, f)
		if err != nil {
			return Value{}, err
		}
		member, err := evalMember(item.ValueExpr)
		if err != nil {
			return Value{}, err
		}
		if !key.Data.IsKnown() {
			return e.blocked(key, func() Value { return e.mentionSyntax(expr, f) }), nil
		}
		name, err := keyText(key)
		if err != nil {
			return Value{}, err
		}
		members[name], keys = member, append(keys, selecting(key.Origin))
	}
	return Object(members).given(join(keys...)), nil
}
