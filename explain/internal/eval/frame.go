package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// frame evaluates expressions, and holds what the names in them mean where they stand.
type frame struct {
	e     *Evaluator
	scope *Scope
	// repetition and key define count and each, in a block with that many siblings. They are zero elsewhere.
	repetition config.Repetition
	key        planmodel.Key
	siblings   int
	bindings   *binding
	// template is set while one is rendered. Inside it, only bindings can be named.
	template *rendering
}

// binding is a variable of a for expression, a dynamic block or a template, or the element of a splat.
type binding struct {
	name   string
	symbol *hclsyntax.AnonSymbolExpr
	value  Value
	outer  *binding
}

func (f frame) bind(name string, symbol *hclsyntax.AnonSymbolExpr, value Value) frame {
	f.bindings = &binding{name, symbol, value, f.bindings}
	return f
}

func (f frame) bound(name string, symbol *hclsyntax.AnonSymbolExpr) (Value, bool) {
	for b := f.bindings; b != nil; b = b.outer {
		if b.name == name && b.symbol == symbol {
			return b.value, true
		}
	}
	return Value{}, false
}

func (f frame) isInSplat() bool { return f.bindings != nil && f.bindings.symbol != nil }

// copies is about how many frames of the plan evaluate the same expression.
func (f frame) copies() int { return f.scope.copies * max(1, f.siblings) }

func (f frame) spend(steps int) error { return f.e.budget.spend(steps) }

// argument evaluates an attribute of a body, or its blocks of one type. If that fails, the result is doubted.
func (f frame) argument(body *config.Body, name string) Value {
	return f.orDoubt(body.RangeOf(name), func() []config.Reference { return body.ReferencesOf(name) },
		func() (Value, error) { return f.member(body, name) })
}

func (f frame) evalOrDoubt(expr *config.Expr) Value {
	return f.orDoubt(expr.Range, func() []config.Reference { return expr.References }, func() (Value, error) { return f.expr(expr) })
}

// orDoubt evaluates one argument, local, variable or output. If that fails, the result is
// doubted, and anything that refs names may be its cause.
func (f frame) orDoubt(where hcl.Range, refs func() []config.Reference, evaluate func() (Value, error)) Value {
	value, err := f.e.budget.separately(where, f.copies(), evaluate)
	if err == nil {
		return value.doubtedIfUnmodelled(f.scope.unmodelled)
	}
	doubt := &report.Statement{Kind: report.ExpressionFails, Location: report.At(where), Because: limitBehind(err)}
	if errors.Is(err, errTooIndirect) {
		return doubted(doubt)
	}
	return doubted(doubt, f.mention(refs()).Origin)
}

func (f frame) expr(expr *config.Expr) (Value, error) {
	switch {
	case expr.Syntax != nil && !f.e.options.ByMention:
		return f.eval(expr.Syntax)
	case expr.Constant != cty.NilVal:
		return derive(expr.Constant), nil
	}
	mentioned := f.mention(expr.References)
	if expr.Syntax != nil && callsSensitive(expr.Syntax) {
		mentioned = mentioned.Remarked(Remarks{Sensitive: true})
	}
	return mentioned, nil
}
