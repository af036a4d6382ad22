package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// This file evaluates issensitive() and ephemeralasnull(). Terraform's marks spread in ways that origins do not,
// as from a branch that is not taken, so both decide only where the source makes the mark plain.

// mark is a property that Terraform attaches to a value.
type mark uint8

const (
	sensitiveMark mark = iota
	ephemeralMark
)

func (m mark) isDeclaredOn(variable *config.Variable) bool {
	return m == sensitiveMark && variable.DeclaredSensitive || m == ephemeralMark && variable.Ephemeral
}

// exprInFrame is an expression and the frame that gives its names a meaning.
type exprInFrame struct {
	expr  hclsyntax.Expression
	frame frame
}

// definitionOf returns the expression that gives a local or a variable its value, if there is one.
func (p exprInFrame) definitionOf(ref config.Reference) (exprInFrame, bool) {
	s := p.frame.scope
	switch call := s.Module.Caller; {
	case ref.Kind == config.ToLocal && s.Module.Locals[ref.Name] != nil:
		return exprInFrame{s.Module.Locals[ref.Name].Syntax, frame{e: p.frame.e, scope: s}}, true
	case ref.Kind == config.ToVariable && call != nil && call.Arguments[ref.Name] != nil:
		return exprInFrame{call.Arguments[ref.Name].Syntax, p.frame.e.callFrame(s)}, true
	}
	return exprInFrame{}, false
}

// reference returns what the expression names, if it is nothing but a reference.
func (p exprInFrame) reference() (config.Reference, bool) {
	named, ok := p.expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || p.frame.template != nil {
		return config.Reference{}, false
	}
	if _, isBound := p.frame.bound(named.Traversal.RootName(), nil); isBound {
		return config.Reference{}, false
	}
	return config.ReferenceOf(named.Traversal)
}

// hasMark is true when the value as a whole surely has the mark.
func (p exprInFrame) hasMark(m mark) bool {
	if p.frame.spend(operatorSteps) != nil {
		return false
	}
	switch expr := p.expr.(type) {
	case *hclsyntax.TemplateExpr:
		return slices.ContainsFunc(expr.Parts, func(part hclsyntax.Expression) bool { return exprInFrame{part, p.frame}.hasMark(m) })
	case *hclsyntax.FunctionCallExpr:
		return m == sensitiveMark && functionName(expr) == "sensitive"
	}
	ref, ok := p.reference()
	if !ok {
		return false
	}
	variable := p.frame.scope.Module.Variables[ref.Name]
	if ref.Kind == config.ToVariable && variable != nil && m.isDeclaredOn(variable) || m == ephemeralMark && ref.Resource.Mode == planmodel.EphemeralMode {
		return true
	}
	definition, ok := p.definitionOf(ref)
	return ok && definition.hasMark(m)
}

// lacksMark is true when nothing that the expression mentions, at any distance, can have the mark.
func (p exprInFrame) lacksMark(m mark) bool {
	if p.expr == nil || p.frame.spend(operatorSteps) != nil || m == sensitiveMark && callsSensitive(p.expr) {
		return false
	}
	for _, traversal := range hclsyntax.Variables(p.expr) {
		ref, ok := exprInFrame{&hclsyntax.ScopeTraversalExpr{Traversal: traversal}, p.frame}.reference()
		variable := p.frame.scope.Module.Variables[ref.Name]
		switch {
		case !ok, ref.Kind == config.ToModule, ref.Name == "each.value", ref.Name == "terraform.applying",
			ref.Kind == config.ToResource && (m == sensitiveMark || ref.Resource.Mode == planmodel.EphemeralMode),
			ref.Kind == config.ToVariable && (variable == nil || m.isDeclaredOn(variable)):
			return false
		}
		if definition, ok := p.definitionOf(ref); ok && !definition.lacksMark(m) {
			return false
		}
	}
	return true
}

func (c functionCall) isSensitive() (Value, error) {
	argument := exprInFrame{c.syntax.Args[0], c.f}
	value, err := c.f.eval(argument.expr)
	switch {
	case err != nil:
		return Value{}, err
	case argument.hasMark(sensitiveMark):
		return derive(cty.True), nil
	case argument.lacksMark(sensitiveMark):
		return derive(cty.False), nil
	}
	return doubted(c.statement(report.MarkUnclear), value.Origin), nil
}

// ephemeralAsNull evaluates the argument of such a call, or a part of it, with null for what is ephemeral.
func (c functionCall) ephemeralAsNull(p exprInFrame) (Value, error) {
	if err := c.f.spend(operatorSteps); err != nil {
		return Value{}, err
	}
	if p.hasMark(ephemeralMark) {
		return derive(planmodel.Null), nil
	}
	if p.lacksMark(ephemeralMark) {
		return p.frame.eval(p.expr)
	}
	evalPart := func(part hclsyntax.Expression) (Value, error) { return c.ephemeralAsNull(exprInFrame{part, p.frame}) }
	if object, ok := p.expr.(*hclsyntax.ObjectConsExpr); ok {
		return p.frame.objectLiteral(object, evalPart)
	}
	if tuple, ok := p.expr.(*hclsyntax.TupleConsExpr); ok {
		elements, err := evalEach(tuple.Exprs, evalPart)
		return Tuple(elements), err
	}
	if ref, ok := p.reference(); ok && ref.Kind == config.ToLocal && len(ref.Rest) == 0 {
		if definition, ok := p.definitionOf(ref); ok {
			return c.ephemeralAsNull(definition)
		}
	}
	value, err := p.frame.eval(p.expr)
	return doubted(c.statement(report.MarkUnclear), value.Origin), err
}

func callsSensitive(expr hclsyntax.Expression) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		found = found || ok && functionName(call) == "sensitive"
		return nil
	})
	return found
}
