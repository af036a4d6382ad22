package whatif

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// maxInstances bounds the instances of resources and modules together. docs/lint.md states it.
const maxInstances = 200_000

var errTooManyInstances = fmt.Errorf("it declares more than the limit of %d instances", maxInstances)

// deploy declares each instance, with the values that it would have once the configuration is applied.
func (o *Outlook) deploy() error {
	o.startPass()
	for _, node := range o.order {
		modules, resource := o.modulesOf(node.Module), node.Resource()
		if resource != nil && resource.Name.Mode != planmodel.EphemeralMode {
			for _, module := range modules {
				for _, key := range o.keysOf(module, &resource.Declaration, resource.Repetition, resource.Enabled) {
					o.instances[resource] = append(o.instances[resource], o.Plan.AddInstance(module, resource.Name, key, o.deployedValues))
				}
			}
		}
		if o.declared > maxInstances {
			return errTooManyInstances
		}
	}
	return nil
}

// modulesOf declares a module's instances when it is first reached.
func (o *Outlook) modulesOf(module *config.Module) []*planmodel.Module {
	instances, ok := o.modules[module]
	if ok {
		return instances
	}
	call := module.Caller
	for _, parent := range o.modulesOf(call.Parent) {
		for _, key := range o.keysOf(parent, &call.Declaration, call.Repetition, call.Enabled) {
			instances = append(instances, o.Plan.AddModule(parent, planmodel.Step{Name: call.Name, Key: key}))
		}
	}
	o.modules[module] = instances
	return instances
}

// keysOf lists a block's instances within one instance of its module. Where the source does not tell, it guesses that there is one.
func (o *Outlook) keysOf(module *planmodel.Module, block *config.Declaration, repetition config.Repetition, enabled *config.Expr) []planmodel.Key {
	if o.declared > maxInstances {
		return nil
	}
	keys, decided := []planmodel.Key{{}}, true
	switch {
	case repetition.Count != nil:
		keys, decided = countedKeys(o.valueIn(module, repetition.Count).Data)
	case repetition.ForEach != nil:
		keys, decided = namedKeys(o.valueIn(module, repetition.ForEach).Data)
	case enabled != nil:
		setting := planmodel.TextOf(o.valueIn(module, enabled).Data)
		if setting == "false" {
			return nil
		}
		decided = setting == "true"
	}
	o.declared += len(keys)
	o.guessed[block] = o.guessed[block] || !decided
	if o.declared > maxInstances {
		return nil
	}
	return keys
}

func (o *Outlook) valueIn(module *planmodel.Module, expr *config.Expr) eval.Value {
	return o.evaluator.In(o.evaluator.ScopeOf(module), expr)
}

func countedKeys(count cty.Value) (keys []planmodel.Key, decided bool) {
	size := planmodel.Key{Index: 1}
	if number, err := convert.Convert(count, cty.Number); err == nil && !config.IsHugeNumber(number) {
		if whole, ok := config.KeyOf(number); ok {
			size, decided = whole, true
		}
	}
	for index := range min(size.Index, maxInstances+1) {
		keys = append(keys, planmodel.Key{Kind: planmodel.IndexKey, Index: index})
	}
	return keys, decided
}

func namedKeys(collection cty.Value) (keys []planmodel.Key, decided bool) {
	if !hasKnownKeys(collection) {
		return []planmodel.Key{config.Named("*")}, false
	}
	names := planmodel.MemberNames(collection)
	for _, element := range planmodel.Elements(collection) {
		names = append(names, planmodel.TextOf(element))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		keys = append(keys, config.Named(name))
	}
	return keys, true
}

func hasKnownKeys(collection cty.Value) bool {
	return planmodel.IsMapping(collection) || planmodel.IsSequence(collection) && collection.IsWhollyKnown()
}

// deployedValues gives an instance its arguments, and a stand-in for each other attribute that the source uses.
func (o *Outlook) deployedValues(instance *planmodel.Instance) *planmodel.Values {
	resource := o.evaluator.Resource(instance)
	values := map[string]cty.Value{}
	for _, name := range o.used.of(resource) {
		values[name] = o.computed(instance, name)
	}
	for _, name := range resource.Body.Names() {
		if o.isGiven(instance, name) {
			values[name] = o.evaluator.Argument(instance, name).Data
		} else if _, isUsed := values[name]; !isUsed {
			values[name] = planmodel.Null
		}
	}
	return planmodel.MadeUpValues(values, nil)
}

// isGiven is true for an attribute whose whole value stands in the source. A provider
// adds to nested blocks, so the source does not tell what a reference to one would find.
func (o *Outlook) isGiven(instance *planmodel.Instance, name string) bool {
	resource := o.evaluator.Resource(instance)
	if resource.Body.Attributes[name] == nil && instance.Resource.IsManaged() && o.used.byName[resource][name] {
		return false
	}
	return resource.Body.Has(name) && !o.evaluator.Argument(instance, name).Data.IsNull()
}

// namesText matches the computed attributes that are text, and not empty.
var namesText = regexp.MustCompile(`(^|_)(id|arn|name|url|endpoint|region|partition|location|email|self_link|json|rendered|etag|suffix|hex|pem|ip|dns|fqdn)$`)

// computed stands in for an attribute that the provider gives. Text that cannot be worked out is made up so that it equals
// no other, which lets a condition such as `id != null` be decided. Any other value is left open.
func (o *Outlook) computed(instance *planmodel.Instance, name string) cty.Value {
	if result, ok := world.Recompute(o.evaluator, instance, name); ok && result.Data.IsKnown() {
		return result.Data
	}
	if isEcho(instance, name) {
		return o.evaluator.Argument(instance, "input").Data
	}
	if namesText.MatchString(name) {
		return cty.StringVal(name + "-of-" + instance.Address())
	}
	return cty.DynamicVal
}
