package eval

import (
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// instanceState is what an Evaluator has worked out for one instance.
type instanceState struct {
	// isPlaced is true once scope and resource are set.
	isPlaced bool
	scope    *Scope
	// resource is nil for an instance that is no longer in the configuration.
	resource              *config.Resource
	arguments, attributes namedValues
}

func (e *Evaluator) stateOf(instance *planmodel.Instance) *instanceState {
	state := e.instances.Of(instance)
	if !state.isPlaced {
		state.isPlaced, state.scope = true, e.ScopeOf(instance.Module)
		if state.scope != nil {
			state.resource = state.scope.Module.Resources[instance.Resource]
		}
	}
	return state
}

// Resource returns the block that declares an instance, or nil.
func (e *Evaluator) Resource(instance *planmodel.Instance) *config.Resource {
	return e.stateOf(instance).resource
}

func (e *Evaluator) frameOf(instance *planmodel.Instance) frame {
	state := e.stateOf(instance)
	f := frame{scope: state.scope, repetition: state.resource.Repetition, key: instance.Key}
	if instance.Key.Kind != planmodel.NoKey {
		f.siblings = len(instance.Module.Instances(instance.Resource))
	}
	return f
}

type namedValues struct{ memo.Named[Value] }

func (n *namedValues) remember(name string, compute func() Value) Value {
	value, isNew := n.Entry(name)
	if !isNew {
		return finished(value)
	}
	*value = compute()
	return *value
}

// remember computes a value once.
func remember[K comparable](cache *map[K]*Value, key K, compute func() Value) Value {
	if value := (*cache)[key]; value != nil {
		return finished(value)
	}
	if *cache == nil {
		*cache = map[K]*Value{}
	}
	value := &Value{}
	(*cache)[key] = value
	*value = compute()
	return *value
}

// finished returns a remembered value. One that is still being computed needs itself, which Terraform rejects.
func finished(value *Value) Value {
	if value.Data == cty.NilVal {
		return doubted(&report.Statement{Kind: report.Cycle})
	}
	return *value
}
