package stages

import (
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// addresses returns the shortest targets that bring exactly what the stage holds. The first stage names both addresses of each pending move.
func (s *stage) addresses(isFirst bool) (all []string) {
	var above []*block
	for _, b := range s.targets {
		above = append(above, s.before(b)...)
	}
	isBrought := s.brought(above)
	var named []*planmodel.Instance
	for _, b := range s.targets {
		// Terraform's graph is not sure to lead to what has no block.
		if b.isOrphan || !isBrought[b] {
			named = append(named, s.instancesOf(b)...)
		}
	}
	if isFirst {
		named = append(named, s.Plan.Moved...)
		var moved []*block
		for _, instance := range s.Plan.Moved {
			all, moved = append(all, withoutLastKey(instance.MovedFrom)), append(moved, s.of(instance))
		}
		// To name one instance of a block leaves out the others, even where another target brings the block.
		for _, b := range patch.Distinct(moved) {
			named = append(named, b.instances...)
		}
	}
	var exact memo.Map[string, bool]
	for _, instance := range named {
		address := planmodel.Within(instance.Module.Address, instance.Resource.String())
		for module := instance.Module; module.Parent != nil && exact.Once(module.Path, func() bool { return s.bringsNothingElse(module.Path) }); module = module.Parent {
			address = withoutLastKey(module.Address)
		}
		all = append(all, address)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// instancesOf falls back on the state for a block that an errored plan has not come to.
func (s *stage) instancesOf(b *block) []*planmodel.Instance {
	if len(b.instances) == 0 {
		return s.Plan.InstancesOf(b.node.Resource().Address())
	}
	return b.instances
}

// bringsNothingElse is true when targeting a module brings no change that the stage does not hold.
func (s *stage) bringsNothingElse(path string) bool {
	// An errored plan does not show all that would change.
	if s.Plan.Errored {
		return false
	}
	var members []*block
	for address, instances := range s.changed {
		if strings.HasPrefix(address, path+".") {
			members = append(members, s.of(instances[0]))
		}
	}
	if module := s.Config.ModuleAt(path); module != nil {
		module.Walk(func(inner *config.Module) {
			for _, resource := range inner.Resources {
				members = append(members, s.at(deferral.NodeOf(resource)))
			}
		})
	}
	for b := range s.brought(members) {
		isChange := len(b.instances) > 0 && b.instances[0].Resource.IsManaged() && s.isPending(b)
		if !s.holds[b] && (isChange || !s.isSafe(b)) {
			return false
		}
	}
	return true
}

func withoutLastKey(address string) string {
	// The address is one that Terraform has written.
	steps, _ := planmodel.SplitAddress(address)
	if len(steps) == 0 {
		return address
	}
	return strings.TrimSuffix(address, steps[len(steps)-1].Key.String())
}
