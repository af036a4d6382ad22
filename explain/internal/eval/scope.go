package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Scope is one instance of a module. What all instances have in common is evaluated in a Scope without a key.
type Scope struct {
	Module  *config.Module
	Address string
	Parent  *Scope

	key planmodel.Key
	// instance is nil for a module instance that has no resources.
	instance *planmodel.Module
	// keyDepth is the depth of the innermost module call on the way here that has a key, or zero.
	keyDepth keyDepth
	// copies is about how many scopes the module has.
	copies int
	// unmodelled is a construct of this module or of one around it that may alter any value.
	unmodelled *config.Unmodelled

	children memo.Map[planmodel.Step, *Scope]
	named    map[namedKey]*Value
	// repetitions holds the values of count, for_each and enabled.
	repetitions map[*config.Expr]*Value
	callKeys    memo.Map[*config.Call, callKeys]
	shared      memo.Map[hclsyntax.Expression, sharedResult]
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
		key: step.Key, instance: s.instance.Child(step), keyDepth: s.keyDepth, copies: s.copies,
		unmodelled: cmp.Or(s.unmodelled, call.Unmodelled, call.Module().Unmodelled),
	}
	if step.Key.Kind != planmodel.NoKey {
		child.keyDepth = depthOf(child.Module)
		child.copies *= max(1, len(s.instance.Children(step.Name)))
	}
	return child
}

// callFrame is the context of the arguments with which a module instance is called.
func (e *Evaluator) callFrame(s *Scope) frame {
	return frame{e: e, scope: s.Parent, repetition: s.Module.Caller.Repetition, key: s.key, siblings: s.copies / s.Parent.copies}
}
