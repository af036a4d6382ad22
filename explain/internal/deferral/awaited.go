package deferral

import "tfexplain/planmodel"

// Awaited returns every pending change that the apply makes before it comes to an instance, or nil.
// That is more than what defers a read: it also holds what is upstream through locals and other resources.
func (r *Rule) Awaited(instance *planmodel.Instance) *Upstream {
	resource := r.config.ResourceOf(instance)
	if resource == nil {
		return nil
	}
	within := instance.Module
	if within.Address == within.Path {
		within = nil
	}
	var awaited Upstream
	for _, earlier := range r.Graph.Before(NodeOf(resource)) {
		if changes := r.changes.atOrAbove(earlier, within); changes != nil {
			awaited.Above = append(awaited.Above, changes)
		}
	}
	if len(awaited.Above) == 0 {
		return nil
	}
	return &awaited
}
