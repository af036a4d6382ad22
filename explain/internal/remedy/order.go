package remedy

import (
	"maps"
	"math"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/planmodel/config"
)

// order answers what waits for what in one configuration. It looks through the blocks that have no instances.
type order struct {
	*deferral.Graph
	fixer     *fixer
	rule      *deferral.Rule
	frontiers map[deferral.Node]*frontier
	depths    map[deferral.Node]int
	awaited   map[*config.Resource]resourceSet
}

// resourceSet holds resource blocks by address, which is the same before and after a patch.
type resourceSet map[string]*config.Resource

func (s resourceSet) sorted() []*config.Resource {
	resources := make([]*config.Resource, 0, len(s))
	for _, address := range slices.Sorted(maps.Keys(s)) {
		resources = append(resources, s[address])
	}
	return resources
}

func (s resourceSet) nodes() (nodes []deferral.Node) {
	for _, resource := range s {
		nodes = append(nodes, deferral.NodeOf(resource))
	}
	return nodes
}

// frontier is the nearest resources that something waits for. Nodes along a chain share one.
type frontier struct{ resources resourceSet }

func (f *fixer) newOrder(rule *deferral.Rule) *order {
	return &order{
		Graph: rule.Graph, fixer: f, rule: rule, frontiers: map[deferral.Node]*frontier{},
		depths: map[deferral.Node]int{}, awaited: map[*config.Resource]resourceSet{},
	}
}

// order is that of the source as it was planned.
func (f *fixer) order() *order {
	return f.kept.order.Once(func() *order { return f.newOrder(f.Tracer.Rule) })
}

// counts is true for the node of a resource that there is something to wait for in.
func (o *order) counts(node deferral.Node) bool {
	return node.IsManaged() && !o.fixer.isUnused(node.Resource())
}

// nearestAt returns a node's own resource, or else the nearest ones that it waits for.
func (o *order) nearestAt(node deferral.Node) *frontier {
	found, ok := o.frontiers[node]
	if !ok {
		o.frontiers[node] = &frontier{}
		if o.counts(node) {
			found = &frontier{resourceSet{node.Resource().Address(): node.Resource()}}
		} else {
			found = o.nearest(o.Before(node))
		}
		o.frontiers[node] = found
	}
	return found
}

// nearest returns the nearest resources at or above some nodes.
func (o *order) nearest(nodes []deferral.Node) *frontier {
	var parts []*frontier
	for _, node := range nodes {
		if part := o.nearestAt(node); len(part.resources) > 0 {
			parts = append(parts, part)
		}
	}
	parts = patch.Distinct(parts)
	if len(parts) == 1 {
		return parts[0]
	}
	merged := resourceSet{}
	for _, part := range parts {
		maps.Copy(merged, part.resources)
	}
	return &frontier{merged}
}

// depth is the length of the longest chain above a node. Nothing is upstream of a node that is not less deep.
func (o *order) depth(node deferral.Node) int {
	depth, ok := o.depths[node]
	if !ok {
		o.depths[node] = 0
		for _, earlier := range o.Before(node) {
			depth = max(depth, 1+o.depth(earlier))
		}
		o.depths[node] = depth
	}
	return depth
}

// unreached returns those of the wanted resources that are neither at nor above some nodes.
// They are resources of the order's own configuration. The walk does not pass the nodes in barred.
func (o *order) unreached(wanted resourceSet, from []deferral.Node, barred ...deferral.Node) resourceSet {
	missing, least := maps.Clone(wanted), math.MaxInt
	for _, resource := range wanted {
		least = min(least, o.depth(deferral.NodeOf(resource)))
	}
	o.Walk(from, func(node deferral.Node) bool {
		if node.IsManaged() {
			delete(missing, node.Resource().Address())
		}
		return len(missing) > 0 && o.depth(node) > least && !slices.Contains(barred, node)
	})
	return missing
}

// allAt returns every resource at or above some nodes.
func (o *order) allAt(nodes []deferral.Node) resourceSet {
	all := resourceSet{}
	o.Walk(nodes, func(node deferral.Node) bool {
		if o.counts(node) {
			all[node.Resource().Address()] = node.Resource()
		}
		return true
	})
	return all
}

// awaitedBy returns the resources of which any change puts a read off: by the rule, or since it
// puts off another read whose result this one takes.
func (o *order) awaitedBy(read *config.Resource) resourceSet {
	if awaited, ok := o.awaited[read]; ok {
		return awaited
	}
	o.awaited[read] = nil
	alone, withUpstream := o.rule.DeferredBy(read)
	awaited := o.allAt(withUpstream)
	for _, node := range alone {
		if o.counts(node) {
			awaited[node.Resource().Address()] = node.Resource()
		}
	}
	o.Walk(deferral.Targets(read.Module, read.References()...), func(node deferral.Node) bool {
		if other := node.Resource(); other != nil && other.Name.IsData() {
			maps.Copy(awaited, o.awaitedBy(other))
		}
		return node.Resource() == nil && len(node.Expressions()) > 0
	})
	o.awaited[read] = awaited
	return awaited
}
