package eval

import (
	"math"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// This file evaluates once what instances have in common. Without it, a map of N hosts
// that each of N instances converts, or lists the keys of, would cost N times N.

// keyDepth says which instances of a module have a value in common: those whose module calls have the same keys
// down to that depth. In module.region["east"].module.host[3], a value of depth 0 is the same everywhere,
// one of depth 1 is the same for all hosts of a region, and one of depth 2 is the host's own.
type keyDepth int

// notShared is the keyDepth of what uses count, each, or the variable of a loop.
const notShared keyDepth = math.MaxInt

// keyDepths holds the keyDepth of each local, variable and expression that has been asked about.
type keyDepths map[sourceItem]keyDepth

// sourceItem is a local or a variable of a module, or else an expression in it.
type sourceItem struct {
	module *config.Module
	name   namedKey
	expr   hclsyntax.Expression
}

func depthOf(module *config.Module) (depth keyDepth) {
	for ; module.Caller != nil; module = module.Caller.Parent {
		depth++
	}
	return depth
}

// withKeysDownTo returns the scope that stands for every instance that has the same keys down to a depth.
func (s *Scope) withKeysDownTo(depth keyDepth) *Scope {
	if s.keyDepth <= depth {
		return s
	}
	return s.Parent.withKeysDownTo(depth).Child(planmodel.Step{Name: s.Module.Caller.Name})
}

// commonScope returns the scope in which a local or a variable is evaluated for all that share its value.
func (e *Evaluator) commonScope(s *Scope, kind config.Kind, name string) *Scope {
	if s.keyDepth == 0 {
		return s
	}
	return s.withKeysDownTo(e.keyDepths.ofReference(s.Module, config.Reference{Kind: kind, Name: name}))
}

func (d keyDepths) ofReference(module *config.Module, ref config.Reference) keyDepth {
	switch {
	case ref.IsInstanceKey():
		return notShared
	case ref.Kind == config.Context || module.Caller == nil:
		return 0
	case ref.Kind == config.ToResource || ref.Kind == config.ToModule || !module.HasSource:
		return depthOf(module)
	}
	key := sourceItem{module: module, name: namedKey{localValue, ref.Name}}
	home, expr := module, module.Locals[ref.Name]
	if ref.Kind == config.ToVariable {
		key.name.kind, home, expr = variableValue, module.Caller.Parent, module.Caller.Arguments[ref.Name]
	}
	if _, ok := d[key]; !ok {
		// This first answer ends a cycle.
		d[key] = depthOf(module)
		var deepest keyDepth
		for _, used := range expr.ReferencesIfAny() {
			deepest = max(deepest, d.ofReference(home, used))
		}
		d[key] = min(depthOf(module), deepest)
	}
	return d[key]
}

func (d keyDepths) ofExpression(expr hclsyntax.Expression, f frame) (keyDepth, error) {
	key := sourceItem{module: f.scope.Module, expr: expr}
	deepest, ok := d[key]
	if ok {
		return deepest, nil
	}
	// Each level of a nested expression is searched again.
	if err := f.spend((expr.Range().End.Byte - expr.Range().Start.Byte) / bytesPerStep); err != nil {
		return 0, err
	}
	for _, traversal := range hclsyntax.Variables(expr) {
		if _, isBound := f.bound(traversal.RootName(), nil); isBound {
			deepest = notShared
		} else if ref, ok := config.ReferenceOf(traversal); ok {
			deepest = max(deepest, d.ofReference(f.scope.Module, ref))
		}
	}
	d[key] = deepest
	return deepest, nil
}

// sharedResult is what evaluating a shared expression gave.
type sharedResult struct {
	value Value
	err   error
}

// shared evaluates a compound expression, once for all the instances and iterations in which it is the same.
func (f frame) shared(expr hclsyntax.Expression) (Value, error) {
	repeatsHere := f.bindings != nil || f.key.Kind != planmodel.NoKey
	if !repeatsHere && f.scope.keyDepth == 0 || f.template != nil || f.isInSplat() {
		return f.compound(expr)
	}
	depth, err := f.e.keyDepths.ofExpression(expr, f)
	if err != nil {
		return Value{}, err
	}
	home := f.scope.withKeysDownTo(depth)
	if depth == notShared || home == f.scope && !repeatsHere {
		return f.compound(expr)
	}
	result := home.shared.Once(expr, func() sharedResult {
		common := frame{e: f.e, scope: home}
		value, err := f.e.budget.separately(expr.Range(), home.copies, func() (Value, error) { return common.compound(expr) })
		return sharedResult{value, err}
	})
	return result.value, result.err
}
