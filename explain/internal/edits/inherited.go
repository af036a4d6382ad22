package edits

import (
	"strings"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// configured evaluates a part of an argument. Where a resource leaves it to its provider block, as with default tags, that gives it.
func configured(evaluator *eval.Evaluator, instance *planmodel.Instance, path planmodel.Path) eval.Value {
	resource := evaluator.Resource(instance)
	inherited, ok := provider.InheritedBy(instance.Resource.Type, path[0].Name)
	if !ok || resource == nil {
		return evaluator.ArgumentAt(instance, path)
	}
	value := evaluator.ArgumentAt(instance, append(planmodel.Path{config.Named(inherited.Own)}, path[1:]...))
	if setting := providerSetting(evaluator.Config.Root, resource, inherited); setting != nil && value.Data.IsNull() {
		value = evaluator.In(evaluator.ScopeOf(evaluator.Plan.Root), setting)
		for _, key := range path[1:] {
			value = value.Part(key)
		}
	}
	return value
}

// whereItIsSet allows for a provider that reports an old default tag as one of the resource's own.
func whereItIsSet(instance *planmodel.Instance, part planmodel.Path) planmodel.Path {
	if len(part) == 1 || !instance.Planned().At(part).IsNull() {
		return part
	}
	for _, name := range instance.Planned().Names() {
		if inherited, ok := provider.InheritedBy(instance.Resource.Type, name); ok && inherited.Own == part[0].Name {
			return append(planmodel.Path{config.Named(name)}, part[1:]...)
		}
	}
	return part
}

// providerName is the name, with any alias, of the block that configures a resource's provider.
func providerName(resource *config.Resource) string {
	return resource.Provider[strings.LastIndex(resource.Provider, ":")+1:]
}

// providerSetting returns the expression in the root module's provider block that a resource inherits, or nil.
func providerSetting(root *config.Module, resource *config.Resource, inherited provider.Inherited) *config.Expr {
	block := root.Providers[providerName(resource)]
	if block == nil {
		return nil
	}
	body, steps := block.Body, inherited.Setting
	for ; len(steps) > 1; steps = steps[1:] {
		if len(body.Blocks[steps[0]]) == 0 || body.Blocks[steps[0]][0].ForEach != nil {
			return nil
		}
		body = body.Blocks[steps[0]][0].Body
	}
	return body.Attributes[steps[0]]
}
