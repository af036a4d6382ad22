package eval

import (
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Resource returns the block that declares an instance, or nil.
func (e *Evaluator) Resource(instance *planmodel.Instance) *config.Resource {
	if scope := e.ScopeOf(instance.Module); scope != nil {
		return scope.Module.Resources[instance.Resource]
	}
	return nil
}

func (e *Evaluator) frameOf(instance *planmodel.Instance) frame {
	f := frame{scope: e.ScopeOf(instance.Module), repetition: e.Resource(instance).Repetition, key: instance.Key}
	if instance.Key.Kind != planmodel.NoKey {
		f.siblings = len(instance.Module.Instances(instance.Resource))
	}
	return f
}

// instanceField names an argument or an attribute of an instance.
type instanceField struct {
	instance *planmodel.Instance
	name     string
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
