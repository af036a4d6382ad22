package trace

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// suspects lists what may lie behind a link that plan JSON leaves out.
type suspects struct {
	*world.Worlds
	// These hold the evidence that sees through locals and dynamic blocks.
	aboveReads memo.Value[map[string]map[string]bool]
	relevant   memo.Value[map[string][]string]
	pending    memo.Map[*planmodel.Module, []*planmodel.Instance]
}

// blocksAbove returns the blocks that all dependents of a read's block depend on.
func (s *suspects) blocksAbove(read *planmodel.Instance) map[string]bool {
	return s.aboveReads.Once(func() map[string]map[string]bool {
		above, done := map[string]map[string]bool{}, map[string]bool{}
		for _, instance := range s.Plan.Changes {
			if done[instance.Block()] || instance.Deployed() == nil {
				continue
			}
			done[instance.Block()] = true
			blocks := map[string]bool{}
			for _, block := range instance.StateDependencies() {
				blocks[block] = true
			}
			for block := range blocks {
				if common := above[block]; common != nil {
					maps.DeleteFunc(common, func(other string, _ bool) bool { return !blocks[other] })
				} else if _, name := splitBlock(block); name.IsData() {
					above[block] = maps.Clone(blocks)
				}
			}
		}
		return above
	})[read.Block()]
}

func splitBlock(block string) ([]planmodel.Step, planmodel.ResourceName) {
	calls, name, _, _ := planmodel.SplitInstance(block)
	return calls, name
}

// upstreamOf returns the instances that the state puts upstream of one. For one that the
// state lacks, it returns the other changes in its module.
func (s *suspects) upstreamOf(owner *planmodel.Instance) (instances []*planmodel.Instance) {
	blocks := owner.StateDependencies()
	if owner.Resource.IsData() {
		blocks = slices.Collect(maps.Keys(s.blocksAbove(owner)))
	}
	if len(blocks) == 0 && owner.Deployed() == nil {
		instances = slices.Clone(s.pending.Once(owner.Module, func() []*planmodel.Instance {
			return filter(s.Plan.Changes, func(other *planmodel.Instance) bool { return other.Module == owner.Module })
		}))
	}
	slices.Sort(blocks)
	for _, block := range blocks {
		instances = append(instances, s.nearestInstances(owner, block)...)
	}
	return slices.DeleteFunc(instances, func(other *planmodel.Instance) bool {
		return other.Module == owner.Module && other.Resource == owner.Resource
	})
}

// nearestInstances returns a block's instances, keeping to the module instances that the owner is in.
func (s *suspects) nearestInstances(owner *planmodel.Instance, block string) (instances []*planmodel.Instance) {
	calls, name := splitBlock(block)
	modules := []*planmodel.Module{s.Plan.Root}
	for _, call := range calls {
		var children []*planmodel.Module
		for _, module := range modules {
			own := owner.Module
			for own != nil && own.Parent != module {
				own = own.Parent
			}
			if own != nil && own.Step.Name == call.Name {
				children = append(children, own)
			} else {
				children = append(children, module.Children(call.Name)...)
			}
		}
		modules = children
	}
	for _, module := range modules {
		instances = append(instances, module.Instances(name)...)
	}
	return instances
}

// narrow keeps the candidates that pass a test, unless none does.
func narrow(candidates []*planmodel.Instance, keep func(*planmodel.Instance) bool) []*planmodel.Instance {
	if kept := filter(candidates, keep); len(kept) > 0 {
		return kept
	}
	return candidates
}

// filter returns the items that pass a test, in a new slice.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// relevantAttributes are those that the plan's changes refer to.
func (s *suspects) relevantAttributes(instance *planmodel.Instance) []string {
	relevant := s.relevant.Once(func() map[string][]string {
		byAddress := map[string][]string{}
		for _, one := range s.Plan.RelevantAttributes {
			byAddress[one.Resource] = append(byAddress[one.Resource], one.Attribute)
		}
		return byAddress
	})
	if instance.Key.Kind == planmodel.NoKey {
		return relevant[instance.Address()]
	}
	return slices.Concat(relevant[instance.Address()], relevant[planmodel.Within(instance.Module.Address, instance.Resource.String())])
}

// notVisiblyUsed rules out what some blocks refer to in the open, which explains why it is upstream.
func (s *suspects) notVisiblyUsed(users ...*planmodel.Instance) func(*planmodel.Instance) bool {
	used := map[string]bool{}
	for _, user := range users {
		if resource := s.Planned.Resource(user); resource != nil {
			for _, ref := range slices.Concat(resource.References(), resource.DependsOn) {
				if ref.Kind == config.ToResource {
					used[planmodel.Within(user.Module.Path, ref.Subject())] = true
				}
			}
		}
	}
	return func(candidate *planmodel.Instance) bool { return !used[candidate.Block()] }
}

// unknownCandidates returns what may hand an unknown value to the owner out of sight.
func (s *suspects) unknownCandidates(owner *planmodel.Instance) []*planmodel.Instance {
	candidates := filter(s.upstreamOf(owner), func(other *planmodel.Instance) bool {
		if other.Updated() {
			return slices.ContainsFunc(s.relevantAttributes(other), other.Planned().Unknown)
		}
		return other.Deferred() || other.Created() || other.Replaced()
	})
	candidates = narrow(candidates, func(other *planmodel.Instance) bool {
		return slices.ContainsFunc(s.relevantAttributes(other), func(name string) bool { return name == "" || other.Planned().Unknown(name) })
	})
	candidates = narrow(candidates, s.notVisiblyUsed(append(slices.Clip(candidates), owner)...))
	return filter(candidates, func(other *planmodel.Instance) bool {
		// Blocks with the same keys are nearly always used key by key.
		return other.Key == owner.Key || owner.Key.Kind == planmodel.NoKey || other.Module.Instance(other.Resource, owner.Key) == nil
	})
}

func (s *suspects) triggersOf(owner *planmodel.Instance) []*planmodel.Instance {
	candidates := filter(s.upstreamOf(owner), func(other *planmodel.Instance) bool {
		return other.Module == owner.Module && (other.Updated() || other.Replaced())
	})
	return narrow(candidates, s.notVisiblyUsed(append(slices.Clip(candidates), owner)...))
}
