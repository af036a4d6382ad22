package eval

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// This file evaluates once what instances have in common. Without it, a map of N hosts
// that each of N instances converts, or lists the keys of, would cost N times N.

// variety says which keys a value can differ by: those of the module calls down to that depth.
// At zero it is the same in every instance of its module.
type variety int

// byInstance is the variety of what uses count, each, or the variable of a loop.
const byInstance variety = math.MaxInt

// varietyKey names a local, a variable or an expression of a module.
type varietyKey struct {
	module *config.Module
	name   namedKey
	expr   hclsyntax.Expression
}

func depthOf(module *config.Module) (depth variety) {
	for ; module.Caller != nil; module = module.Caller.Parent {
		depth++
	}
	return depth
}

// sharedAt returns the scope that stands for every instance that has the same keys down to a depth.
func (s *Scope) sharedAt(depth variety) *Scope {
	if s.keyedDepth <= depth {
		return s
	}
	return s.Parent.sharedAt(depth).Child(planmodel.Step{Name: s.Module.Caller.Name})
}

// homeOf returns the scope in which a local or a variable is evaluated for all that share its value.
func (e *Evaluator) homeOf(s *Scope, kind config.Kind, name string) *Scope {
	if s.keyedDepth == 0 {
		return s
	}
	return s.sharedAt(e.varietyOf(s.Module, config.Reference{Kind: kind, Name: name}))
}

func (e *Evaluator) varietyOfAll(module *config.Module, refs []config.Reference) (most variety) {
	for _, ref := range refs {
		most = max(most, e.varietyOf(module, ref))
	}
	return most
}

func (e *Evaluator) varietyOf(module *config.Module, ref config.Reference) variety {
	switch {
	case ref.IsInstanceKey():
		return byInstance
	case ref.Kind == config.Context || module.Caller == nil:
		return 0
	case ref.Kind == config.ToResource || ref.Kind == config.ToModule || !module.HasSource:
		return depthOf(module)
	}
	key := varietyKey{module: module, name: namedKey{localValue, ref.Name}}
	home, expr := module, module.Locals[ref.Name]
	if ref.Kind == config.ToVariable {
		key.name.kind, home, expr = variableValue, module.Caller.Parent, module.Caller.Arguments[ref.Name]
	}
	if _, ok := e.varieties[key]; !ok {
		// This first answer ends a cycle.
		e.varieties[key] = depthOf(module)
		e.varieties[key] = min(depthOf(module), e.varietyOfAll(home, expr.ReferencesIfAny()))
	}
	return e.varieties[key]
}

func (e *Evaluator) varietyOfSyntax(expr hclsyntax.Expression, f frame) (variety, error) {
	key := varietyKey{module: f.scope.Module, expr: expr}
	most, ok := e.varieties[key]
	if ok {
		return most, nil
	}
	// Each level of a nested expression is searched again.
	if err := e.spend((expr.Range().End.Byte - expr.Range().Start.Byte) / bytesPerStep); err != nil {
		return 0, err
	}
	for _, traversal := range hclsyntax.Variables(expr) {
		if _, isBound := f.bound(traversal.RootName(), nil); isBound {
			most = byInstance
		} else if ref, ok := config.ReferenceOf(traversal); ok {
			most = max(most, e.varietyOf(f.scope.Module, ref))
		}
	}
	e.varieties[key] = most
	return most, nil
}

// outcome is what evaluating a shared expression gave.
type outcome struct {
	value Value
	err   error
}

// shared evaluates a compound expression, once for all the instances and iterations in which it is the same.
// It then has an account of its own, so that the instance that asks first does not pay for the others.
func (e *Evaluator) shared(expr hclsyntax.Expression, f frame) (Value, error) {
	repeatsHere := f.bindings != nil || f.key.Kind != planmodel.NoKey
	if !repeatsHere && f.scope.keyedDepth == 0 || f.template != nil || f.isInSplat() {
		return e.compound(expr, f)
	}
	differsBy, err := e.varietyOfSyntax(expr, f)
	if err != nil {
		return Value{}, err
	}
	home := f.scope.sharedAt(differsBy)
	if differsBy == byInstance || home == f.scope && !repeatsHere {
		return e.compound(expr, f)
	}
	result := home.shared.Once(expr, func() outcome {
		common := frame{scope: home}
		value, err := e.onOwnAccount(common, expr.Range(), func() (Value, error) { return e.compound(expr, common) })
		return outcome{value, err}
	})
	return result.value, result.err
}

// largeWeight is the size from which a collection has a memo.
const largeWeight = 32

// collectionMemo keeps what has been worked out from one large collection. The copies of a Value share it.
type collectionMemo struct {
	entries []entry
	// elements holds those that are large themselves, and so have a memo to keep.
	elements map[planmodel.Key]Value
	// positions is where each string first stands in a sequence.
	positions map[string]int
}

// withNewMemo is for a value whose data or origins are not those of any other.
func (v Value) withNewMemo() Value {
	v.memo = nil
	if v.weight >= largeWeight && !v.Data.Type().IsPrimitiveType() {
		v.memo = &collectionMemo{}
	}
	return v
}

// position finds a string in a large, known sequence without going through it each time. It is -1 if absent.
func (v Value) position(wanted Value) (at int, isIndexed bool) {
	text, isText := stringOf(wanted.Data)
	if v.memo == nil || !isText || !v.whollyKnown || !planmodel.IsSequence(v.Data) {
		return 0, false
	}
	if v.memo.positions == nil {
		v.memo.positions = map[string]int{}
		for n, element := range slices.Backward(planmodel.Elements(v.Data)) {
			if member, ok := stringOf(element); ok {
				v.memo.positions[member] = n
			}
		}
	}
	if at, ok := v.memo.positions[text]; ok {
		return at, true
	}
	return -1, true
}
