package rules

import (
	"slices"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// undoingUpdate makes a finding of an update that deletes what another resource here has made, as inline rules do to standalone ones.
var undoingUpdate = kind{
	mayApply: func(instance *planmodel.Instance) bool { return len(mayBeUndone(instance)) > 0 },
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		return s.updateOf(Findings, instance, s.undone(instance))
	},
}

// mayBeUndone returns the changed attributes to which other resources are known to add.
func mayBeUndone(instance *planmodel.Instance) (paths []planmodel.Path) {
	if !instance.Updated() {
		return nil
	}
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

func (s *Selector) undone(instance *planmodel.Instance) []planmodel.Path {
	if len(s.updatedScripts(instance)) > 0 {
		return nil
	}
	return slices.DeleteFunc(mayBeUndone(instance), func(path planmodel.Path) bool {
		return !slices.ContainsFunc(s.Summaries.Of(s.Attribute(instance, path)).RootSteps, func(root *trace.Step) bool {
			return root.Instance == instance && root.Quirk != nil && root.Quirk.Reason == provider.UndoesNeighbour
		})
	})
}
