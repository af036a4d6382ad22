package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

var needsSource = &report.Statement{Kind: report.ValueNotInJSON, Wants: report.Source}

func (e *Evaluator) local(s *Scope, name string) Value {
	s = e.commonScope(s, config.ToLocal, name)
	return remember(&s.named, namedKey{localValue, name}, func() Value {
		hop := Origin{Kind: Local, Scope: s, Name: "local." + name}
		expr := s.Module.Locals[name]
		if expr == nil {
			hop.Kind, hop.Doubt = Hidden, needsSource
			hop.HiddenLocal = &hop
			return Value{Data: cty.DynamicVal, size: 1, Origin: &hop}
		}
		hop.Range = expr.Range
		return frame{e: e, scope: s}.evalOrDoubt(expr).passedThrough(hop)
	})
}

// Output evaluates an output of a module instance.
func (e *Evaluator) Output(s *Scope, name string) (Value, bool) {
	output := s.Module.Outputs[name]
	if output == nil {
		return Value{}, false
	}
	return remember(&s.named, namedKey{outputValue, name}, func() Value {
		value := frame{e: e, scope: s}.evalOrDoubt(output.Value)
		if !s.Module.HasSource && value.Data.IsKnown() && !e.options.ByMention && e.Plan.Version.AtLeast(1, 15, 0) {
			// Plan JSON leaves out the type, which may convert the value.
			value = doubted(needsSource, value.Origin)
		}
		value = e.withDeclaredType(s, output.Value.Range, value, output.Constraint, planmodel.Within(s.Address, "output."+name))
		return value.doubtedIfUnmodelled(output.Unmodelled).Remarked(Remarks{Sensitive: output.Sensitive}).
			passedThrough(Origin{Kind: Output, Scope: s, Name: name, Range: output.Value.Range})
	}), true
}

func (e *Evaluator) variable(s *Scope, name string) Value {
	s = e.commonScope(s, config.ToVariable, name)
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
		value = e.withDeclaredType(s, hop.Range, value, declared.Constraint, hop.Name)
		return value.doubtedIfUnmodelled(cmp.Or(declared.Unmodelled, s.unmodelled)).Remarked(Remarks{Sensitive: declared.Sensitive}).passedThrough(hop)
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
		given = e.callFrame(s).evalOrDoubt(call.Arguments[name])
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
	return derive(declared.Default).dependingOn(given.Origin)
}

// withDeclaredType converts the value of a variable or an output. If that fails, the result is doubted.
func (e *Evaluator) withDeclaredType(s *Scope, where hcl.Range, given Value, constraint config.Constraint, subject string) Value {
	if !constraint.Converts() {
		return given
	}
	value, err := e.budget.separately(where, s.copies, func() (Value, error) { return constrain(&e.budget, given, constraint, subject) })
	if err != nil {
		return doubted(&report.Statement{Kind: report.ConversionFails, Subject: subject, Because: limitBehind(err)}, given.Origin)
	}
	return value
}
