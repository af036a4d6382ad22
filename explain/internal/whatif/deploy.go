package whatif

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// The limits, which docs/lint.md states.
const (
	// MaxInstances bounds the instances of resources and modules together.
	MaxInstances = 200_000
	// MaxFollowed bounds the instances of one block that are evaluated. The rest only exist, as copies of the first.
	MaxFollowed = 1000
)

// deploy declares each instance, with the values that it would have once the configuration is applied.
func (s *Simulation) deploy() error {
	for _, node := range s.order {
		modules, resource := s.modulesOf(node.Module), node.Resource()
		if resource != nil && resource.Name.Mode != planmodel.EphemeralMode {
			s.deployBlock(resource, modules)
		}
		if s.Declared > MaxInstances {
			return fmt.Errorf("it declares more than the limit of %d instances", MaxInstances)
		}
	}
	return nil
}

func (s *Simulation) deployBlock(resource *config.Resource, modules []*planmodel.Module) {
	var all []*planmodel.Instance
	values := func(instance *planmodel.Instance) *planmodel.Values {
		if len(all) >= MaxFollowed {
			return all[0].Planned()
		}
		return s.deployedValues(instance)
	}
	for _, module := range modules {
		for _, key := range s.keysOf(module, &resource.Declaration, resource.Repetition, resource.Enabled) {
			all = append(all, s.Plan.AddInstance(module, resource.Name, key, values))
		}
	}
	if s.instances[resource] = all; len(all) > MaxFollowed {
		s.instances[resource], s.Sampled = all[:MaxFollowed], append(s.Sampled, resource.Address())
	}
}

// modulesOf declares a module's instances when it is first reached.
func (s *Simulation) modulesOf(module *config.Module) []*planmodel.Module {
	instances, ok := s.modules[module]
	if ok {
		return instances
	}
	call := module.Caller
	for _, parent := range s.modulesOf(call.Parent) {
		for _, key := range s.keysOf(parent, &call.Declaration, call.Repetition, call.Enabled) {
			instances = append(instances, s.Plan.AddModule(parent, planmodel.Step{Name: call.Name, Key: key}))
		}
	}
	s.modules[module] = instances
	return instances
}

// keysOf lists a block's instances within one instance of its module. Where the source does not tell, it guesses that there is one.
func (s *Simulation) keysOf(module *planmodel.Module, block *config.Declaration, repetition config.Repetition, enabled *config.Expr) []planmodel.Key {
	if s.Declared > MaxInstances {
		return nil
	}
	scope := s.worlds.Planned.ScopeOf(module)
	keys, isExact := s.worlds.Planned.CallKeys(scope, &config.Call{Repetition: repetition, Enabled: enabled})
	switch {
	case len(keys) == 0:
		s.noteEmptied(scope.Module, cmp.Or(repetition.Count, repetition.ForEach, enabled))
	case !isExact && repetition.ForEach != nil:
		keys[0] = config.Named("*")
	case !isExact && repetition.Count != nil:
		keys[0].Kind = planmodel.IndexKey
		// The evaluator lists no keys for a huge count.
		if count, ok := config.KeyOf(s.worlds.Planned.In(scope, repetition.Count).Data); ok {
			s.Declared += min(max(count.Index, 0), MaxInstances)
		}
	}
	s.guessed[block], s.Declared = s.guessed[block] || !isExact, s.Declared+len(keys)
	return keys
}

func (s *Simulation) noteEmptied(module *config.Module, repetition *config.Expr) {
	s.worlds.Rule.Graph.Walk(deferral.Targets(module, repetition.References...), func(node deferral.Node) bool {
		isNew := !s.emptying[node]
		s.emptying[node] = true
		return isNew && node.Resource() == nil
	})
}

// MayLeaveABlockEmpty is true for a variable of the root module that goes into a count or for_each without instances.
func (s *Simulation) MayLeaveABlockEmpty(variable string) bool {
	return s.emptying[deferral.Targets(s.worlds.Config.Root, config.Reference{Kind: config.ToVariable, Name: variable})[0]]
}

// deployedValues gives an instance its arguments, and a stand-in for each attribute that its provider adds.
// Whatever else the source may ask for is left open, so that try() does not take it to be absent.
func (s *Simulation) deployedValues(instance *planmodel.Instance) *planmodel.Values {
	resource, values := s.worlds.Planned.Resource(instance), map[string]cty.Value{}
	for _, name := range s.namesTakenFrom(resource) {
		values[name] = cty.DynamicVal
	}
	for _, name := range resource.Body.Names() {
		// A provider adds members to a nested block.
		if _, isTaken := values[name]; !isTaken || resource.Body.Attributes[name] != nil {
			values[name] = s.worlds.Planned.Argument(instance, name).Data
		}
	}
	for _, name := range s.resultsOf(resource) {
		if !s.worlds.IsConfigured(instance, name) && !provider.IsMirror(name) {
			values[name] = s.standIn(instance, name)
		}
	}
	return planmodel.MadeUpValues(values, nil)
}

// resultsOf names the attributes that a deferral or a replacement leaves unknown, unless they are set. No table has a data source's.
func (s *Simulation) resultsOf(resource *config.Resource) []string {
	if resource.Name.IsManaged() {
		return provider.Computed(resource.Name.Type)
	}
	return s.namesTakenFrom(resource)
}

var attributeName = regexp.MustCompile(`\.[a-z]\w*`)

func (s *Simulation) namesTakenFrom(resource *config.Resource) []string {
	if used := s.source.ResultsUsed(resource); !slices.Contains(used, "") {
		return used
	}
	// A block that is passed on whole may be asked for any name. Templates are not searched, and mostly take these.
	return s.allNames.Once(func() []string {
		names, isSearched := []string{"id", "arn", "name"}, map[string]bool{}
		s.worlds.Config.Root.Walk(func(module *config.Module) {
			for _, file := range module.Files {
				if !isSearched[file.Name] {
					isSearched[file.Name] = true
					for _, match := range attributeName.FindAll(file.Content, -1) {
						names = append(names, string(match[1:]))
					}
				}
			}
		})
		return sortedSet(names)
	})
}

// namesText matches the computed attributes that are text, and not empty.
var namesText = regexp.MustCompile(`(^|_)(id|arn|name|url|endpoint|region|partition|location|email|self_link|json|rendered|etag|suffix|hex|pem|ip|dns|fqdn)$`)

// standIn makes up text that equals no other, which lets a condition such as `id != null` be decided.
// Any other value that cannot be worked out is left open.
func (s *Simulation) standIn(instance *planmodel.Instance, name string) cty.Value {
	if result, ok := world.Recompute(s.worlds.Planned, instance, name); ok && result.Data.IsKnown() {
		return result.Data
	}
	if provider.RepeatsInput.Fits(instance.Resource.Type, name) {
		return s.worlds.Planned.Argument(instance, "input").Data
	}
	if namesText.MatchString(name) {
		return cty.StringVal(name + "-of-" + instance.Address())
	}
	return cty.DynamicVal
}
