package deferral

import (
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Start returns the node that everything in a called module waits for. The call's depends_on applies to it.
func Start(module *config.Module) Node { return Node{Module: module, kind: startNode} }

// DeferredBy returns where a change would defer a data source, whatever this plan changes: at the resources
// in alone, and at or upstream of the nodes in withUpstream.
func (r *Rule) DeferredBy(read *config.Resource) (alone, withUpstream []Node) {
	if r.HasConditions(read) {
		return nil, r.Graph.Before(NodeOf(read))
	}
	for _, w := range r.waitsOf(read).all {
		if w.isTransitive {
			withUpstream = append(withUpstream, w.target)
		} else {
			alone = append(alone, w.target)
		}
	}
	return alone, withUpstream
}

// ProviderNode returns the node of a provider block, by its key in Config.Providers.
func ProviderNode(home *config.Module, key string) Node {
	return Node{Module: home, kind: providerNode, name: key}
}

// OrphansAt returns what is deleted from a module for want of a block, if the node is that module's end.
func (r *Rule) OrphansAt(node Node) []*planmodel.Instance {
	if node.kind != endNode || r.changes.orphansOf(node.Module) == nil {
		return nil
	}
	return r.changes.orphansOf(node.Module).Instances
}
