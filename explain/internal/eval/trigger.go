package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Trigger is an entry of replace_triggered_by that fires in this plan.
type Trigger struct {
	Instance *planmodel.Instance
	// Path is empty when any change of the instance counts.
	Path  planmodel.Path
	Range hcl.Range
}

// Triggers returns what makes replace_triggered_by replace an instance. It is empty without source.
func (e *Evaluator) Triggers(instance *planmodel.Instance) (fired []Trigger) {
	resource := e.Resource(instance)
	if resource == nil {
		return nil
	}
	for _, expr := range resource.Triggers {
		ref, path, ok := e.frameOf(instance).triggerTarget(expr)
		if !ok {
			continue
		}
		targets := instance.Module.Instances(ref.Resource)
		if len(targets) > 0 && targets[0].Key.Kind != planmodel.NoKey && len(path) > 0 {
			targets, path = []*planmodel.Instance{instance.Module.Instance(ref.Resource, path[0])}, path[1:]
		}
		for _, target := range targets {
			changes := target != nil && (target.Updated() || target.Replaced())
			if changes && (len(path) == 0 || !planmodel.Identical(target.Deployed().At(path), target.Planned().At(path))) {
				fired = append(fired, Trigger{target, path, expr.Range})
			}
		}
	}
	return fired
}

// triggerTarget returns the resource that an entry names, and the path after its name, with the keys worked out.
func (f frame) triggerTarget(expr *config.Expr) (ref config.Reference, path planmodel.Path, ok bool) {
	var base hclsyntax.Expression
	var keys []Value
	_, err := f.e.budget.separately(expr.Range, f.copies(), func() (_ Value, err error) {
		base, keys, err = f.splitAccess(expr.Syntax)
		return Value{}, err
	})
	named, isNamed := base.(*hclsyntax.ScopeTraversalExpr)
	if err != nil || !isNamed {
		return ref, nil, false
	}
	ref, ok = config.ReferenceOf(named.Traversal)
	path = ref.Rest
	for _, key := range keys {
		step, isKey := config.KeyOf(key.Data)
		path, ok = append(path, step), ok && isKey
	}
	return ref, path, ok
}
