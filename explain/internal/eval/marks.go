package eval

import (
	"slices"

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

// placed is an expression and its context.
type placed struct {
	expr  hclsyntax.Expression
	frame frame
}

// definitionOf returns the expression that gives a local or a variable its value, if there is one.
func definitionOf(ref config.Reference, s *Scope) (placed, bool) {
	switch call := s.Module.Caller; {
	case ref.Kind == config.ToLocal && s.Module.Locals[ref.Name] != nil:
		return placed{s.Module.Locals[ref.Name].Syntax, frame{scope: s}}, true
	case ref.Kind == config.ToVariable && call != nil && call.Arguments[ref.Name] != nil:
		return placed{call.Arguments[ref.Name].Syntax, s.callFrame()}, true
	}
	return placed{}, false
}

// reference returns what the expression names, if it is nothing but a reference.
func (p placed) reference() (config.Reference, bool) {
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
func (e *Evaluator) hasMark(p placed, m mark) bool {
	if e.spend(operatorSteps) != nil {
		return false
	}
	switch expr := p.expr.(type) {
	case *hclsyntax.TemplateExpr:
		return slices.ContainsFunc(expr.Parts, func(part hclsyntax.Expression) bool { return e.hasMark(placed{part, p.frame}, m) })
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
	definition, ok := definitionOf(ref, p.frame.scope)
	return ok && e.hasMark(definition, m)
}

// lacksMark is true when nothing that the expression mentions, at any distance, can have the mark.
func (e *Evaluator) lacksMark(p placed, m mark) bool {
	if p.expr == nil || e.spend(operatorSteps) != nil || m == sensitiveMark && callsSensitive(p.expr) {
		return false
	}
	for _, traversal := range hclsyntax.Variables(p.expr) {
		ref, ok := placed{&hclsyntax.ScopeTraversalExpr{Traversal: traversal}, p.frame}.reference()
		variable := p.frame.scope.Module.Variables[ref.Name]
		switch {
		case !ok, ref.Kind == config.ToModule, ref.Name == "each.value", ref.Name == "terraform.applying",
			ref.Kind == config.ToResource && (m == sensitiveMark || ref.Resource.Mode == planmodel.EphemeralMode),
			ref.Kind == config.ToVariable && (variable == nil || m.isDeclaredOn(variable)):
			return false
		}
		if definition, ok := definitionOf(ref, p.frame.scope); ok && !e.lacksMark(definition, m) {
			return false
		}
	}
	return true
}

func markUnclear(call *hclsyntax.FunctionCallExpr, value Value) Value {
	return doubted(&report.Statement{Kind: report.MarkUnclear, Subject: functionName(call) + "()", Location: report.At(call.NameRange)}, value.Origin)
}

func (e *Evaluator) isSensitive(call *hclsyntax.FunctionCallExpr, f frame) (Value, error) {
	argument := placed{call.Args[0], f}
	value, err := e.eval(argument.expr, f)
	switch {
	case err != nil:
		return Value{}, err
	case e.hasMark(argument, sensitiveMark):
		return derive(cty.True), nil
	case e.lacksMark(argument, sensitiveMark):
		return derive(cty.False), nil
	}
	return markUnclear(call, value), nil
}

// ephemeralAsNull evaluates the argument of such a call, or a part of it, with null for what is ephemeral.
func (e *Evaluator) ephemeralAsNull(call *hclsyntax.FunctionCallExpr, p placed) (Value, error) {
	if err := e.spend(operatorSteps); err != nil {
		return Value{}, err
	}
	if e.hasMark(p, ephemeralMark) {
		return derive(planmodel.Null), nil
	}
	if e.lacksMark(p, ephemeralMark) {
		return e.eval(p.expr, p.frame)
	}
	evalPart := func(part hclsyntax.Expression) (Value, error) { return e.ephemeralAsNull(call, placed{part, p.frame}) }
	if object, ok := p.expr.(*hclsyntax.ObjectConsExpr); ok {
		return e.objectLiteral(object, p.frame, evalPart)
	}
	if tuple, ok := p.expr.(*hclsyntax.TupleConsExpr); ok {
		elements, err := evalEach(tuple.Exprs, evalPart)
		return Tuple(elements), err
	}
	if ref, ok := p.reference(); ok && ref.Kind == config.ToLocal && len(ref.Rest) == 0 {
		if definition, ok := definitionOf(ref, p.frame.scope); ok {
			return e.ephemeralAsNull(call, definition)
		}
	}
	value, err := e.eval(p.expr, p.frame)
	return markUnclear(call, value), err
}
