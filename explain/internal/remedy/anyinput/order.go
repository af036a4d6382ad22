package anyinput

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Wait is a block that something waits for: all of its instances, or only the one with a key.
type Wait struct {
	*config.Resource
	key planmodel.Key
}

// Waits holds them by address, which is the same before and after a patch.
type Waits map[string]Wait

func (w Wait) String() string { return w.Address() + w.key.String() }

// Sorted lists them in order of address.
func (w Waits) Sorted() []Wait {
	return slices.SortedFunc(maps.Values(w), func(a, b Wait) int { return cmp.Compare(a.String(), b.String()) })
}

// Covers is true when a wait is among these, or is for one instance of a block that is.
func (w Waits) Covers(wait Wait) bool {
	return w[wait.String()].Resource != nil || w[wait.Address()].Resource != nil
}

// Order answers what waits for what at apply. Resources count, and so do lookups, which may be there only to be waited for.
type Order struct {
	source  *Source
	nearest map[deferral.Edge]*Waits
	depths  map[deferral.Node]int
	awaited map[*config.Resource]Waits
}

// Order returns the order of the configuration.
func (s *Source) Order() *Order {
	if s.order == nil {
		s.order = &Order{source: s, nearest: map[deferral.Edge]*Waits{}, depths: map[deferral.Node]int{}, awaited: map[*config.Resource]Waits{}}
	}
	return s.order
}

// ReadsPassOrderOn is false for older releases, whose apply has no order through a data source that was read while planning.
func (s *Source) ReadsPassOrderOn() bool {
	return s.Plan.Version.AtLeast(1, 9, 1) || s.Plan.Version.AtLeast(1, 7, 5) && !s.Config.ByOpenTofu()
}

// Before returns what a node waits for directly. Where reads pass no order on, a patch can count only on the waits that put one off.
func (o *Order) Before(node deferral.Node) []deferral.Edge {
	s, edges, read := o.source, o.source.Rule.Graph.Edges(node), node.Resource()
	if s.ReadsPassOrderOn() || !s.isPatched || read == nil || !read.Name.IsData() || !s.IsFree(read) {
		return edges
	}
	var sure []deferral.Edge
	for _, wait := range o.Nearest(edges).Sorted() {
		if wait.Name.IsData() || o.Deferring(read).Covers(wait) {
			sure = append(sure, deferral.Edge{Node: deferral.NodeOf(wait.Resource), Key: wait.key})
		}
	}
	return sure
}

// waitAt is false for an edge to what has nothing to wait for in it.
func (o *Order) waitAt(edge deferral.Edge) (Wait, bool) {
	resource := edge.Resource()
	if resource == nil {
		return Wait{}, false
	}
	pure, isPure := provider.PureSourceOf(resource.Name.Type)
	doesNothing := resource.Name.IsData() && (isPure && pure.Writes == "" || provider.IsAmbient(resource.Name.Type)) && !resource.HasConditions
	return Wait{resource, edge.Key}, !doesNothing && !o.source.IsOff(resource)
}

// Nearest returns what some edges lead to, as far as the first resources. Edges along a chain share the result.
func (o *Order) Nearest(edges []deferral.Edge) *Waits {
	var parts []*Waits
	for _, edge := range edges {
		if part := o.nearestAt(edge); len(*part) > 0 && !slices.Contains(parts[max(0, len(parts)-8):], part) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	merged := Waits{}
	for _, part := range parts {
		maps.Copy(merged, *part)
	}
	return &merged
}

func (o *Order) nearestAt(edge deferral.Edge) *Waits {
	if o.nearest[edge] == nil {
		o.nearest[edge] = &Waits{}
		wait, counts := o.waitAt(edge)
		found := &Waits{}
		if !counts || !edge.IsManaged() {
			found = o.Nearest(o.Before(edge.Node))
		}
		if counts {
			found = new(maps.Clone(*found))
			(*found)[wait.String()] = wait
		}
		o.nearest[edge] = found
	}
	return o.nearest[edge]
}

// walk visits each edge at and above some, once. Visit returns false to go no further from one.
func (o *Order) walk(from []deferral.Edge, visit func(deferral.Edge) bool) {
	seen := map[deferral.Edge]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if edge := queue[0]; !seen[edge] {
			seen[edge] = true
			if visit(edge) {
				queue = append(queue, o.Before(edge.Node)...)
			}
		}
	}
}

// All returns everything at or above some edges.
func (o *Order) All(from []deferral.Edge) Waits {
	all := Waits{}
	o.walk(from, func(edge deferral.Edge) bool {
		if wait, counts := o.waitAt(edge); counts {
			all[wait.String()] = wait
		}
		return true
	})
	return all
}

// Unreached returns those of the wanted waits that some edges do not lead to. The walk does not pass the barred nodes.
// The wanted may be of another copy of the configuration. One that this copy lacks is not wanted.
func (o *Order) Unreached(wanted Waits, from []deferral.Edge, barred ...deferral.Node) Waits {
	missing, least := Waits{}, math.MaxInt
	for address, wait := range wanted {
		if module := o.source.Config.ModuleAt(wait.Module.Path); module != nil && module.Resources[wait.Name] != nil {
			missing[address], least = wait, min(least, o.depth(deferral.NodeOf(module.Resources[wait.Name])))
		}
	}
	reached := Waits{}
	o.walk(from, func(edge deferral.Edge) bool {
		if resource := edge.Resource(); resource != nil {
			wait := Wait{resource, edge.Key}
			reached[wait.String()] = wait
			delete(missing, wait.String())
		}
		return len(missing) > 0 && o.depth(edge.Node) > least && len(*o.nearestAt(edge)) > 0 && !slices.Contains(barred, edge.Node)
	})
	maps.DeleteFunc(missing, func(_ string, wait Wait) bool { return reached.Covers(wait) })
	return missing
}

// depth is the length of the longest chain above a node. Nothing is upstream of a node that is not less deep.
func (o *Order) depth(node deferral.Node) int {
	depth, ok := o.depths[node]
	if !ok {
		o.depths[node] = 0
		for _, earlier := range o.Before(node) {
			depth = max(depth, 1+o.depth(earlier.Node))
		}
		o.depths[node] = depth
	}
	return depth
}

// Deferring returns the resources of which any change puts a read off: by the rule, or since it
// puts off another read whose result this one takes. One that sees the outside world is put off by what that read sets off, too.
func (o *Order) Deferring(read *config.Resource) Waits {
	if awaited, ok := o.awaited[read]; ok {
		return awaited
	}
	o.awaited[read] = nil
	awaited, graph := Waits{}, o.source.Rule.Graph
	add := func(node deferral.Node) bool {
		if wait, counts := o.waitAt(deferral.Edge{Node: node}); counts && node.IsManaged() {
			awaited[wait.String()] = wait
		}
		return true
	}
	alone, withUpstream := o.source.Rule.DeferredBy(read)
	graph.Walk(withUpstream, add)
	for _, node := range alone {
		add(node)
	}
	own := o.source.readOf(read)
	seesOutside := !own.isFree || own.opensFiles || own.readsFile
	graph.Walk(deferral.Targets(read.Module, read.References()...), func(node deferral.Node) bool {
		if other := node.Resource(); other != nil && other.Name.IsData() {
			maps.Copy(awaited, o.Deferring(other))
		}
		return seesOutside || node.Resource() == nil && len(node.Expressions()) > 0
	})
	o.awaited[read] = awaited
	return awaited
}
