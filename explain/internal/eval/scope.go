package eval

import (
	"cmp"
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Scope is one instance of a module.
type Scope struct {
	Module  *config.Module
	Address string
	Parent  *Scope

	key planmodel.Key
	// instance is nil for a module instance that has no resources.
	instance *planmodel.Module
	// keyedDepth is the depth of the innermost module call on the way here that has a key, or zero.
	keyedDepth variety
	// copies is about how many scopes the module has.
	copies int
	// unmodelled is a construct of this module or of one around it that may alter any value.
	unmodelled *config.Unmodelled

	children memo.Map[planmodel.Step, *Scope]
	named    map[namedKey]*Value
	// repeated holds the values of count, for_each and enabled.
	repeated map[*config.Expr]*Value
	callKeys memo.Map[*config.Call, callKeys]
	shared   memo.Map[hclsyntax.Expression, outcome]
}

// namedKey says what a scope has remembered under a name.
type namedKey struct {
	kind namedKind
	name string
}

type namedKind uint8

const (
	localValue namedKind = iota
	variableValue
	outputValue
	allOutputs
	wholeResource
	wholeCall
	mentionOf
)

// Instance is the plan's module instance, or nil if it has no resources.
func (s *Scope) Instance() *planmodel.Module { return s.instance }

// ScopeOf returns nil for a module that is no longer in the configuration.
func (e *Evaluator) ScopeOf(module *planmodel.Module) *Scope {
	if module.Parent == nil {
		return e.root
	}
	return e.ScopeOf(module.Parent).Child(module.Step)
}

// Child returns one instance of a module call, or nil if there is no such call.
func (s *Scope) Child(step planmodel.Step) *Scope {
	if s == nil || s.Module.Calls[step.Name] == nil {
		return nil
	}
	return s.children.Once(step, func() *Scope { return s.newChild(step) })
}

func (s *Scope) newChild(step planmodel.Step) *Scope {
	call := s.Module.Calls[step.Name]
	child := &Scope{
		Module: call.Module(), Parent: s, Address: planmodel.Within(s.Address, "module."+step.Name+step.Key.String()),
		key: step.Key, instance: s.instance.Child(step), keyedDepth: s.keyedDepth, copies: s.copies,
		unmodelled: cmp.Or(s.unmodelled, call.Unmodelled, call.Module().Unmodelled),
	}
	if step.Key.Kind != planmodel.NoKey {
		child.keyedDepth = depthOf(child.Module)
		child.copies *= max(1, len(s.instance.Children(step.Name)))
	}
	return child
}

// callFrame is the context of the arguments with which a module instance is called.
func (s *Scope) callFrame() frame {
	return frame{scope: s.Parent, repetition: s.Module.Caller.Repetition, key: s.key, siblings: s.copies / s.Parent.copies}
}

var needsSource = &report.Statement{Kind: report.ValueNotInJSON, Wants: report.Source}

func (e *Evaluator) local(s *Scope, name string) Value {
	s = e.homeOf(s, config.ToLocal, name)
	return remember(&s.named, namedKey{localValue, name}, func() Value {
		hop := Origin{Kind: Local, Scope: s, Name: "local." + name}
		expr := s.Module.Locals[name]
		if expr == nil {
			hop.Kind, hop.Doubt = Hidden, needsSource
			hop.HiddenLocal = &hop
			return Value{Data: cty.DynamicVal, weight: 1, Origin: &hop}
		}
		hop.Range = expr.Range
		return e.standalone(expr, frame{scope: s}).through(hop)
	})
}

// Output evaluates an output of a module instance.
func (e *Evaluator) Output(s *Scope, name string) (Value, bool) {
	output := s.Module.Outputs[name]
	if output == nil {
		return Value{}, false
	}
	return remember(&s.named, namedKey{outputValue, name}, func() Value {
		value := e.standalone(output.Value, frame{scope: s})
		if !s.Module.HasSource && value.Data.IsKnown() && !e.options.ByMention && e.Plan.Version.AtLeast(1, 15, 0) {
			// Plan JSON leaves out the type, which may convert the value.
			value = doubted(needsSource, value.Origin)
		}
		value = e.converting(s, output.Value.Range, value, output.Constraint, planmodel.Within(s.Address, "output."+name))
		return value.subjectTo(output.Unmodelled).Remarked(Remarks{Sensitive: output.Sensitive}).
			through(Origin{Kind: Output, Scope: s, Name: name, Range: output.Value.Range})
	}), true
}

// converting is constrain as an evaluation of its own.
func (e *Evaluator) converting(s *Scope, where hcl.Range, given Value, constraint config.Constraint, subject string) Value {
	if !constraint.Converts() {
		return given
	}
	value, err := e.onOwnAccount(frame{scope: s}, where, func() (Value, error) { return e.constrain(given, constraint, subject) })
	if err == nil {
		return value
	}
	doubt := &report.Statement{Kind: report.ConversionFails, Subject: subject}
	if limit, ok := errors.AsType[limitError](err); ok {
		doubt.Because = limit.statement()
	}
	return doubted(doubt, given.Origin)
}

func (e *Evaluator) variable(s *Scope, name string) Value {
	s = e.homeOf(s, config.ToVariable, name)
	return remember(&s.named, namedKey{variableValue, name}, func() Value {
		declared := s.Module.Variables[name]
		if declared == nil {
			return doubted(&report.Statement{Kind: report.NotDeclared, Subject: "var." + name})
		}
		hop := Origin{Kind: Variable, Scope: s, Name: "var." + name, Range: declared.Range}
		if call := s.Module.Caller; call != nil && call.Arguments[name] != nil {
			hop.Range = call.Arguments[name].Range
		}
		value := e.givenOrDefault(s, name)
		if !s.Module.HasSource && !e.options.ByMention && value.Data.IsKnown() {
			// Plan JSON leaves out the type, which may convert the value.
			value = doubted(needsSource, value.Origin)
		}
		value = e.converting(s, hop.Range, value, declared.Constraint, hop.Name)
		return value.subjectTo(cmp.Or(declared.Unmodelled, s.unmodelled)).Remarked(Remarks{Sensitive: declared.Sensitive}).through(hop)
	})
}

// givenOrDefault is a variable's value before its type is applied.
func (e *Evaluator) givenOrDefault(s *Scope, name string) Value {
	declared, call := s.Module.Variables[name], s.Module.Caller
	missing := &report.Statement{Kind: report.NoVariableValue, Subject: "var." + name}
	planned, isInPlan := e.Plan.Variables[name]
	var given Value
	switch {
	case call != nil && call.Arguments[name] != nil:
		given = e.standalone(call.Arguments[name], s.callFrame())
	case call != nil:
	case declared.Ephemeral:
		// It may be given another value for the apply.
		return doubted(missing)
	case isInPlan:
		given = derive(planned)
	case e.Config.IsAsPlanned() || declared.Sensitive:
		// Terraform lists defaults too, so someone has taken this one out, and it may have been anything.
		return doubted(missing)
	}
	switch {
	case given.Data != cty.NilVal && (!declared.NonNullable || !given.Data.IsKnown() || !given.Data.IsNull()):
		return given
	case declared.Default == cty.NilVal || !declared.Default.IsWhollyKnown():
		return doubted(missing)
	}
	return derive(declared.Default).given(given.Origin)
}
