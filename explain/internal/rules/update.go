package rules

import (
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// mayExplainUpdate looks at the plan alone.
func mayExplainUpdate(instance *planmodel.Instance) bool {
	return instance.Updated() && (len(bootscript.Changed(instance)) > 0 || len(mayBeUndone(instance)) > 0 || len(instance.Planned().UnknownNames()) > 0)
}

// updated returns the parts of an update to explain. They are the boot scripts that change or turn unknown, or else what
// undoes another resource's work, or else the arguments, such as a policy, that are unknown through a deferred read.
func (s *Selector) updated(instance *planmodel.Instance) (list List, paths []planmodel.Path) {
	if paths = s.updatedScripts(instance); len(paths) > 0 {
		return Findings, paths
	}
	if paths = s.undone(instance); len(paths) > 0 {
		return Findings, paths
	}
	for _, name := range instance.Planned().UnknownNames() {
		if path := world.PathTo(name); !provider.IsMirror(name) && len(s.Summaries.Of(s.Attribute(instance, path)).Reads) > 0 {
			paths = append(paths, path)
		}
	}
	return UnknownUpdates, paths
}

// updatedScripts leaves out a script attribute that is unknown only because nobody sets it.
func (s *Selector) updatedScripts(instance *planmodel.Instance) []planmodel.Path {
	resource := s.Planned.Resource(instance)
	return slices.DeleteFunc(bootscript.Changed(instance), func(path planmodel.Path) bool {
		name := path[0].Name
		return resource != nil && len(path) == 1 && instance.Planned().Unknown(name) && !resource.Body.Has(name)
	})
}

// mayBeUndone returns the changed attributes to which other resources are known to add.
func mayBeUndone(instance *planmodel.Instance) (paths []planmodel.Path) {
	for _, row := range provider.QuirksOf(instance.Resource.Type) {
		if row.Reason != provider.UndoesNeighbour {
			continue
		}
		for _, name := range row.Paths {
			isListed := slices.ContainsFunc(paths, func(path planmodel.Path) bool { return path[0].Name == name })
			if !isListed && slices.Contains(planmodel.Differences(instance.Deployed(), instance.Planned()), name) {
				paths = append(paths, world.PathTo(name))
			}
		}
	}
	return paths
}

// undone returns the attributes whose update deletes what another resource here has made, as inline rules do to standalone ones.
func (s *Selector) undone(instance *planmodel.Instance) []planmodel.Path {
	return slices.DeleteFunc(mayBeUndone(instance), func(path planmodel.Path) bool {
		return !slices.ContainsFunc(s.Summaries.Of(s.Attribute(instance, path)).RootSteps, func(root *trace.Step) bool {
			return root.Instance == instance && root.Quirk != nil && root.Quirk.Reason == provider.UndoesNeighbour
		})
	})
}
