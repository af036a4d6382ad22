package rules

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// unknownRepetitions finds, in an errored plan, the blocks whose count or for_each is unknown.
func (s *Selector) unknownRepetitions() (all []*Traced) {
	if !s.Plan.Errored {
		return nil
	}
	var visit func(*planmodel.Module)
	visit = func(module *planmodel.Module) {
		scope := s.Planned.ScopeOf(module)
		if scope == nil {
			return
		}
		for _, resource := range scope.Module.SortedResources() {
			if !slices.ContainsFunc(module.Instances(resource.Name), isPlanned) {
				all = append(all, s.UnknownRepetition(module, deferral.NodeOf(resource))...)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(scope.Module.Calls)) {
			failures := s.UnknownRepetition(module, deferral.Start(scope.Module.Calls[name].Module()))
			all = append(all, failures...)
			if len(failures) == 0 {
				for _, child := range module.Children(name) {
					visit(child)
				}
			}
		}
	}
	visit(s.Plan.Root)
	return all
}

// standInName reads as the address of a module call or a provider block, which have no instance to stand for them.
func standInName(blockType, name string) planmodel.ResourceName {
	return planmodel.ResourceName{Mode: tfjson.ManagedResourceMode, Type: blockType, Name: name}
}

// isPlanned is true when Terraform got as far as planning an instance, and so knew the instances of its block.
func isPlanned(instance *planmodel.Instance) bool { return instance.Change != nil }

// UnknownRepetition returns the failure of a block in one instance of its module, if its count or for_each is unknown.
// The node is a resource's, or the start of a called module.
func (s *Selector) UnknownRepetition(module *planmodel.Module, node deferral.Node) []*Traced {
	var name planmodel.ResourceName
	var repetition config.Repetition
	if resource := node.Resource(); resource != nil {
		name, repetition = resource.Name, resource.Repetition
	} else {
		name, repetition = standInName("module", node.Module.Caller.Name), node.Module.Caller.Repetition
	}
	if !repetition.Repeats() {
		return nil
	}
	block := module.NewStandIn(name)
	return s.failureOf(block, node, s.Repetition(s.Planned.ScopeOf(module), block, repetition))
}

func (s *Selector) failureOf(block *planmodel.Instance, node deferral.Node, chain *trace.Step) []*Traced {
	if chain == nil {
		return nil
	}
	found := s.traced(Failures, judge.Change{Instance: block, Action: report.Fail, Chain: chain})
	found.Why, found.Node = &chain.Says, node
	return []*Traced{found}
}

// unknownProviders finds the provider blocks that a deferred read leaves unknown, where they have something deployed to look after.
// A provider that has nothing yet is commonly set up from what the same apply creates.
func (s *Selector) unknownProviders() (all []*Traced) {
	if !slices.ContainsFunc(s.Plan.Changes, (*planmodel.Instance).Deferred) {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(s.Config.Providers)) {
		block := s.Config.InSource(s.Config.Providers[key])
		if home := s.Plan.ModuleAt(callsTo(block.ModulePath)); home != nil && len(block.Body.References()) > 0 {
			all = append(all, s.failureOf(home.NewStandIn(standInName("provider", block.Name)), deferral.ProviderNode(s.Config.ModuleAt(block.ModulePath), key), s.ProviderBlock(block))...)
		}
	}
	return all
}

func callsTo(modulePath string) []planmodel.Step {
	// The path comes from the configuration, and the root's has no steps.
	steps, _ := planmodel.SplitAddress(modulePath)
	calls, _ := planmodel.CutModules(steps)
	return calls
}
