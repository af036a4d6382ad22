package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/planmodel"
)

// eval walks the syntax itself, to keep origins apart and to count work. The operators are HCL's own.
// An error means that Terraform would fail too, or that a limit was reached.
func (f frame) eval(expr hclsyntax.Expression) (Value, error) {
	if err := f.spend(1); err != nil {
		return Value{}, err
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.IsKnown() {
			value := derive(expr.Val)
			return value, checkSize(value)
		}
	case *hclsyntax.ParenthesesExpr:
		return f.eval(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.eval(expr.Wrapped)
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return f.access(expr)
	case *hclsyntax.AnonSymbolExpr:
		if value, ok := f.bound("", expr); ok {
			return value, nil
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if named, ok := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && !expr.ForceNonLiteral && len(named.Traversal) == 1 {
			return derive(cty.StringVal(named.Traversal.RootName())), nil
		}
		if _, ok := expr.Wrapped.(*hclsyntax.LiteralValueExpr); ok {
			return evalByHCL(expr)
		}
		return f.eval(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() && expr.Parts[0].(*hclsyntax.LiteralValueExpr).Val.Type() == cty.String {
			return f.eval(expr.Parts[0])
		}
		return f.shared(expr)
	default:
		return f.shared(expr)
	}
	return Value{}, errInvalid
}

// compound evaluates an expression that is made of others.
func (f frame) compound(expr hclsyntax.Expression) (Value, error) {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		parts, err := f.each(expr.Parts)
		if err != nil {
			return Value{}, err
		}
		return f.concatenate(parts)
	case *hclsyntax.TemplateJoinExpr:
		if loop, ok := expr.Tuple.(*hclsyntax.ForExpr); ok {
			return f.forExpr(loop, f.concatenate)
		}
	case *hclsyntax.TupleConsExpr:
		elements, err := f.each(expr.Exprs)
		return Tuple(elements), err
	case *hclsyntax.ObjectConsExpr:
		return f.objectLiteral(expr, func(member hclsyntax.Expression) (Value, error) { return f.eval(member) })
	case *hclsyntax.ConditionalExpr:
		return f.conditional(expr)
	case *hclsyntax.UnaryOpExpr:
		return f.unary(expr)
	case *hclsyntax.BinaryOpExpr:
		return f.binary(expr)
	case *hclsyntax.ForExpr:
		return f.forExpr(expr, func(elements []Value) (Value, error) { return Tuple(elements), nil })
	case *hclsyntax.SplatExpr:
		return f.splat(expr)
	case *hclsyntax.FunctionCallExpr:
		return functionCall{expr, functionName(expr), f}.eval()
	}
	return Value{}, errInvalid
}

func (f frame) each(exprs []hclsyntax.Expression) ([]Value, error) {
	return evalEach(exprs, func(expr hclsyntax.Expression) (Value, error) { return f.eval(expr) })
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

// evalByHCL has HCL evaluate a node whose operands are literals.
func evalByHCL(node hclsyntax.Expression, operands ...Value) (Value, error) {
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

func (f frame) objectLiteral(expr *hclsyntax.ObjectConsExpr, evalMember func(hclsyntax.Expression) (Value, error)) (Value, error) {
	members := make(map[string]Value, len(expr.Items))
	var keys []*Origin
	for _, item := range expr.Items {
		key, err := f.eval(item.KeyExpr)
		if err != nil {
			return Value{}, err
		}
		member, err := evalMember(item.ValueExpr)
		if err != nil {
			return Value{}, err
		}
		if !key.Data.IsKnown() {
			return blocked(key, func() Value { return f.mentionSyntax(expr) }), nil
		}
		name, err := keyText(key)
		if err != nil {
			return Value{}, err
		}
		members[name], keys = member, append(keys, asSelector(key.Origin))
	}
	return Object(members).dependingOn(join(keys...)), nil
}
