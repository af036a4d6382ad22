package eval

import (
	"maps"
	"slices"
	"strings"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// ProviderInstance tells one running provider from another. Under OpenTofu, one provider block with for_each makes several.
type ProviderInstance struct {
	// Config is a key of Config.Providers.
	Config string
	// Module is the module instance that holds the block.
	Module string
	Key    planmodel.Key
}

// ProviderOf returns the provider that serves an instance, and false if the evidence does not show which it is.
func (e *Evaluator) ProviderOf(instance *planmodel.Instance) (ProviderInstance, bool) {
	resource := e.Resource(instance)
	if resource == nil {
		return ProviderInstance{}, false
	}
	block, home := e.providerBlock(instance)
	if block == nil {
		return ProviderInstance{Config: resource.Provider}, true
	}
	found := ProviderInstance{Config: resource.Provider, Module: home.Address}
	if block.ForEach == nil {
		// The plan's JSON leaves for_each out.
		return found, home.Module.HasSource || !e.Config.ByOpenTofu()
	}
	keys := e.providerKeys(instance, block, home)
	if len(keys) != 1 {
		return found, false
	}
	name, isKnown := planmodel.Text(keys[0].Data)
	found.Key = config.Named(name)
	return found, isKnown
}

// providerBlock returns an instance's provider block and the module instance that holds it, or nil.
func (e *Evaluator) providerBlock(instance *planmodel.Instance) (*config.Provider, *Scope) {
	block := e.Config.InSource(e.Config.ProviderOf(e.Resource(instance)))
	for home := e.ScopeOf(instance.Module); block != nil && home != nil; home = home.Parent {
		if home.Module.Path == block.ModulePath {
			return block, home
		}
	}
	return nil, nil
}

// providerKeys evaluates each key that picks an instance of the provider, on the way from a resource up to the block.
// There are several where a module is given more than one such provider.
func (e *Evaluator) providerKeys(instance *planmodel.Instance, block *config.Provider, home *Scope) (keys []Value) {
	if key := e.Resource(instance).ProviderKey; key != nil {
		return []Value{e.Expr(instance, key)}
	}
	localName, _, _ := strings.Cut(block.Name, ".")
	for scope := e.ScopeOf(instance.Module); scope != home; scope = scope.Parent {
		call := scope.Module.Caller
		for _, name := range slices.Sorted(maps.Keys(call.ProviderKeys)) {
			key := call.ProviderKeys[name]
			if passedAs, _, _ := strings.Cut(name, "."); key != nil && passedAs == localName {
				keys = append(keys, frame{e: e, scope: scope.Parent, repetition: call.Repetition, key: scope.key}.evalOrDoubt(key))
			}
		}
	}
	return keys
}

// ProviderSetting evaluates an argument, or the nested blocks of one type, of the provider that serves an instance.
// It is null if it is not set.
func (e *Evaluator) ProviderSetting(instance *planmodel.Instance, name string) Value {
	found, isKnown := e.ProviderOf(instance)
	if !isKnown {
		return Unknown(Remarks{Doubt: &report.Statement{Kind: report.ProviderNotShown, Subject: instance.Address()}})
	}
	block, home := e.providerBlock(instance)
	if block == nil {
		return derive(planmodel.Null)
	}
	f := frame{e: e, scope: home, repetition: config.Repetition{ForEach: block.ForEach}, key: found.Key}
	return f.argument(block.Body, name)
}
