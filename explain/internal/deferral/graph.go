// Package deferral holds Terraform's order of operations, and its rule for when a data source is read.
//
// A read is deferred, or put off until apply, when one of its arguments is unknown, or when it waits for a
// pending change: a resource with any action but no-op. This package decides the second. The examples in
// rule_test.go say what a read waits for.
package deferral

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

type nodeKind uint8

const (
	resourceNode nodeKind = iota
	variableNode
	localNode
	outputNode
	// Everything in a module waits for its start. Its end waits for everything in it.
	startNode
	endNode
	providerNode
)

// Node is a vertex of Terraform's graph. It stands for a block, with all of its instances.
type Node struct {
	Module *config.Module

	kind     nodeKind
	resource planmodel.ResourceName
	name     string
}

// NodeOf returns a resource's or data source's node.
func NodeOf(resource *config.Resource) Node {
	return Node{Module: resource.Module, resource: resource.Name}
}

// Resource returns the block that the node stands for, or nil if it is something else.
func (n Node) Resource() *config.Resource {
	if n.kind != resourceNode {
		return nil
	}
	return n.Module.Resources[n.resource]
}

// Expressions returns what gives a local, a variable, an output or a data source its value.
func (n Node) Expressions() (exprs []*config.Expr) {
	switch {
	case n.kind == localNode:
		exprs = append(exprs, n.Module.Locals[n.name])
	case n.kind == outputNode:
		exprs = append(exprs, n.Module.Outputs[n.name].Value)
	case n.kind == variableNode && n.Module.Caller != nil:
		exprs = append(exprs, n.Module.Caller.Arguments[n.name])
	case n.kind == resourceNode && n.resource.IsData():
		exprs = n.Resource().Body.Expressions()
	}
	return slices.DeleteFunc(exprs, func(expr *config.Expr) bool { return expr == nil })
}

// IsManaged is true for the node of a resource block.
func (n Node) IsManaged() bool { return n.kind == resourceNode && n.resource.IsManaged() }

// Graph says what waits for what. It loads only the modules that are asked about.
type Graph struct {
	config *config.Config
	edges  memo.Map[Node, []Edge]
	before memo.Map[Node, []Node]
}

// Edge leads to a node. A reference such as x[0] orders that one instance at apply, and then has its key.
type Edge struct {
	Node
	Key planmodel.Key
}

// EdgesTo returns the edges that references in a module make.
func EdgesTo(module *config.Module, refs ...config.Reference) (edges []Edge) {
	for _, ref := range refs {
		switch ref.Kind {
		case config.ToResource:
			if resource := module.Resources[ref.Resource]; resource != nil && resource.Repeats() && len(ref.Rest) > 0 {
				edges = append(edges, Edge{NodeOf(resource), ref.Rest[0]})
			} else if resource != nil {
				edges = append(edges, Edge{Node: NodeOf(resource)})
			}
		case config.ToVariable:
			edges = append(edges, Edge{Node: Node{Module: module, kind: variableNode, name: ref.Name}})
		case config.ToLocal:
			edges = append(edges, Edge{Node: Node{Module: module, kind: localNode, name: ref.Name}})
		case config.ToModule:
			if call := module.Calls[ref.Name]; call != nil {
				edges = append(edges, Edge{Node: callTarget(call, ref.Rest)})
			}
		}
	}
	return edges
}

// Targets returns the nodes that references in a module name.
func Targets(module *config.Module, refs ...config.Reference) []Node {
	return nodesOf(EdgesTo(module, refs...))
}

func nodesOf(edges []Edge) (nodes []Node) {
	for _, edge := range edges {
		nodes = append(nodes, edge.Node)
	}
	return nodes
}

// callTarget is one output if the reference names it, and else the whole module.
func callTarget(call *config.Call, rest planmodel.Path) Node {
	child := call.Module()
	// Plan JSON drops a for_each that has no references, so a key may be there unannounced.
	if len(rest) > 0 && (call.Repeats() || child.Outputs[rest[0].Name] == nil) {
		rest = rest[1:]
	}
	if len(rest) > 0 && child.Outputs[rest[0].Name] != nil {
		return Node{Module: child, kind: outputNode, name: rest[0].Name}
	}
	return Node{Module: child, kind: endNode}
}

// Before returns the blocks that a node waits for directly.
func (g *Graph) Before(n Node) []Node {
	return g.before.Once(n, func() []Node { return nodesOf(g.Edges(n)) })
}

// Edges returns what a node waits for directly.
func (g *Graph) Edges(n Node) []Edge {
	return g.edges.Once(n, func() []Edge {
		edges := g.findEdges(n)
		if n.kind != startNode && n.Module.Caller != nil {
			edges = append(edges, Edge{Node: Start(n.Module)})
		}
		return slices.DeleteFunc(edges, func(edge Edge) bool { return edge.Node == n })
	})
}

func (g *Graph) findEdges(n Node) (edges []Edge) {
	module, call := n.Module, n.Module.Caller
	switch n.kind {
	case resourceNode:
		resource := n.Resource()
		edges = EdgesTo(module, slices.Concat(resource.References(), resource.DependsOn)...)
		if provider := g.config.Providers[resource.Provider]; provider != nil {
			if home := g.config.ModuleAt(provider.ModulePath); home != nil {
				edges = append(edges, Edge{Node: ProviderNode(home, resource.Provider)})
			}
		}
		return edges
	case providerNode:
		return EdgesTo(module, g.config.InSource(g.config.Providers[n.name]).Body.References()...)
	case variableNode:
		if call != nil && call.Arguments[n.name] != nil {
			edges = EdgesTo(call.Parent, call.Arguments[n.name].References...)
		}
		if variable := module.Variables[n.name]; variable != nil {
			edges = append(edges, slices.DeleteFunc(EdgesTo(module, variable.Validations...), func(edge Edge) bool { return edge.Node == n })...)
		}
	case localNode:
		if local := module.Locals[n.name]; local != nil {
			return EdgesTo(module, local.References...)
		}
	case outputNode:
		output := module.Outputs[n.name]
		return EdgesTo(module, slices.Concat(output.Value.References, output.DependsOn, output.Conditions)...)
	case startNode:
		edges = EdgesTo(call.Parent, slices.Concat(call.References(), call.Enabled.ReferencesIfAny(), call.DependsOn)...)
		if call.Parent.Caller != nil {
			edges = append(edges, Edge{Node: Node{Module: call.Parent, kind: startNode}})
		}
		return edges
	case endNode:
		for _, node := range Contents(module) {
			edges = append(edges, Edge{Node: node})
		}
	}
	return edges
}

// Contents returns the nodes that a module declares, in a fixed order. Each call stands for all that is in it.
func Contents(module *config.Module) (nodes []Node) {
	for _, resource := range module.SortedResources() {
		nodes = append(nodes, NodeOf(resource))
	}
	add := func(kind nodeKind, names []string) {
		for _, name := range names {
			nodes = append(nodes, Node{Module: module, kind: kind, name: name})
		}
	}
	add(variableNode, slices.Sorted(maps.Keys(module.Variables)))
	add(localNode, slices.Sorted(maps.Keys(module.Locals)))
	add(outputNode, slices.Sorted(maps.Keys(module.Outputs)))
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		nodes = append(nodes, Node{Module: module.Calls[name].Module(), kind: endNode})
	}
	return nodes
}

// Walk visits the given nodes and what they wait for, nearest first and once each.
// Visit returns false to go no further from a node.
func (g *Graph) Walk(from []Node, visit func(Node) bool) {
	seen := map[Node]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if seen[node] {
			continue
		}
		seen[node] = true
		if visit(node) {
			queue = append(queue, g.Before(node)...)
		}
	}
}

// HasCycle is true for a configuration that Terraform would reject for that reason.
func (g *Graph) HasCycle() bool {
	done := map[Node]bool{}
	var cyclic func(Node) bool
	cyclic = func(n Node) bool {
		if finished, seen := done[n]; seen {
			return !finished
		}
		done[n] = false
		done[n] = !slices.ContainsFunc(g.Before(n), cyclic)
		return !done[n]
	}
	return slices.ContainsFunc(Contents(g.config.Root), cyclic)
}
