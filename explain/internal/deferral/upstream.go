package deferral

import (
	"slices"
	"strings"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Upstream holds the pending changes at and above one point of the graph. All that wait for that point share it,
// so a thousand reads that wait for a thousand changes take two thousand entries and not a million.
type Upstream struct {
	// One of these is set: the changes of one block, or the sets that this one joins.
	Instances []*planmodel.Instance
	Above     []*Upstream
}

// lists returns the changes block by block, nearest first.
func (u *Upstream) lists() (lists [][]*planmodel.Instance) {
	seen := map[*Upstream]bool{nil: true}
	for queue := []*Upstream{u}; len(queue) > 0; queue = queue[1:] {
		part := queue[0]
		if seen[part] {
			continue
		}
		seen[part], queue = true, append(queue, part.Above...)
		if len(part.Instances) > 0 {
			lists = append(lists, part.Instances)
		}
	}
	return lists
}

// All copies the changes into one list, nearest first. Call it once for a set, and not for each read that shares it.
func (u *Upstream) All() []*planmodel.Instance { return slices.Concat(u.lists()...) }

// First is the nearest change.
func (u *Upstream) First() *planmodel.Instance {
	for len(u.Instances) == 0 {
		u = u.Above[0]
	}
	return u.Instances[0]
}

// pendingChanges finds the changes at each point of the graph, once.
type pendingChanges struct {
	plan    *planmodel.Plan
	graph   *Graph
	pending func(*planmodel.Instance) bool

	// An orphan is deleted because its block is gone. These are listed by module on first use.
	orphans    map[string][]*planmodel.Instance
	orphanSets memo.Map[*config.Module, *Upstream]
	own        memo.Map[viewpoint, *Upstream]
	above      map[viewpoint]*Upstream
}

// viewpoint is a node as one instance of a module sees it. Within is nil where all instances see the same.
type viewpoint struct {
	node   Node
	within *planmodel.Module
}

func (p *pendingChanges) counts(instance *planmodel.Instance) bool {
	return instance.Changes() && p.pending(instance)
}

// setOf returns nil if none of the instances counts.
func (p *pendingChanges) setOf(instances []*planmodel.Instance) *Upstream {
	var counted []*planmodel.Instance
	for _, instance := range instances {
		if p.counts(instance) {
			counted = append(counted, instance)
		}
	}
	if len(counted) == 0 {
		return nil
	}
	return &Upstream{Instances: counted}
}

// at returns the changes of one managed resource, or nil.
func (p *pendingChanges) at(node Node, within *planmodel.Module) *Upstream {
	if !node.IsManaged() {
		return nil
	}
	if within != nil && within.Path != node.Module.Path {
		within = nil
	}
	return p.own.Once(viewpoint{node, within}, func() *Upstream {
		if within == nil {
			return p.setOf(p.plan.InstancesOf(node.Resource().Address()))
		}
		return p.setOf(within.Instances(node.resource))
	})
}

// orphansOf returns the orphans of a module, and of the modules that it no longer calls.
func (p *pendingChanges) orphansOf(module *config.Module) *Upstream {
	if p.orphans == nil {
		p.orphans = map[string][]*planmodel.Instance{}
		for _, instance := range p.plan.Changes {
			if instance.Resource.IsManaged() && instance.Removed() && p.graph.config.ResourceOf(instance) == nil {
				home := instance.Module
				for p.graph.config.ModuleAt(home.Path) == nil {
					home = home.Parent
				}
				p.orphans[home.Path] = append(p.orphans[home.Path], instance)
			}
		}
	}
	return p.orphanSets.Once(module, func() *Upstream { return p.setOf(p.orphans[module.Path]) })
}

// atOrAbove returns the changes of a node and of everything that it waits for, or nil.
func (p *pendingChanges) atOrAbove(node Node, within *planmodel.Module) *Upstream {
	if within != nil && !strings.HasPrefix(node.Module.Path+".", within.Path+".") {
		within = nil
	}
	key := viewpoint{node, within}
	if changes, ok := p.above[key]; ok {
		return changes
	}
	// This first answer ends a cycle.
	p.above[key] = nil
	parts := []*Upstream{p.at(node, within)}
	if node.kind == endNode {
		parts = append(parts, p.orphansOf(node.Module))
	}
	for _, earlier := range p.graph.Before(node) {
		parts = append(parts, p.atOrAbove(earlier, within))
	}
	p.above[key] = union(parts)
	return p.above[key]
}

// union returns nil for nothing, and the set itself for one.
func union(sets []*Upstream) *Upstream {
	var distinct []*Upstream
	seen := map[*Upstream]bool{nil: true}
	for _, set := range sets {
		if !seen[set] {
			seen[set], distinct = true, append(distinct, set)
		}
	}
	switch len(distinct) {
	case 0:
		return nil
	case 1:
		return distinct[0]
	}
	return &Upstream{Above: distinct}
}
