package rules

import (
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// unknownUpdate lists an update in place of which an argument, such as a policy, is unknown through a deferred read.
var unknownUpdate = kind{
	mayApply: func(instance *planmodel.Instance) bool {
		return instance.Updated() && len(instance.Planned().UnknownNames()) > 0
	},
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		if len(s.updatedScripts(instance))+len(s.undone(instance)) > 0 {
			return nil
		}
		var paths []planmodel.Path
		for _, name := range instance.Planned().UnknownNames() {
			if path := world.PathTo(name); !provider.IsMirror(name) && len(s.Summaries.Of(s.Attribute(instance, path)).Reads) > 0 {
				paths = append(paths, path)
			}
		}
		return s.updateOf(UnknownUpdates, instance, paths)
	},
}
