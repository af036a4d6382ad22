package trace

import (
	"slices"

	"tfexplain/planmodel"
)

// Sources returns the nearest replaced resources and changed scripts from which a step's value comes.
func (all *Summaries) Sources(step *Step) []*planmodel.Instance {
	return all.sources.Once(step, func() (sources []*planmodel.Instance) {
		for _, cause := range step.Causes {
			if cause.Inferred || cause.Waits {
				continue
			}
			below := []*planmodel.Instance{cause.Changes}
			if cause.Changes == nil {
				below = all.Sources(cause.Step)
			}
			// A list that several causes share is not copied.
			if len(sources) == 0 {
				sources = below
			} else if len(below) > 0 && &below[0] != &sources[0] {
				sources = append(slices.Clip(sources), below...)
			}
		}
		if len(step.Causes) > 1 && len(sources) > 1 {
			sources = slices.Compact(slices.SortedFunc(slices.Values(sources), planmodel.CompareInstances))
		}
		return sources
	})
}

// IsOnlyDeferred is true when every path from a step to a root passes through a deferred read.
func (all *Summaries) IsOnlyDeferred(step *Step) bool {
	return len(all.Of(step).Reads) > 0 && !all.avoidsReads(step)
}

func (all *Summaries) avoidsReads(step *Step) bool {
	return all.avoids.Once(step, func() bool {
		return step.Read == nil && (len(step.Roots) > 0 || slices.ContainsFunc(step.Causes, func(cause Link) bool { return all.avoidsReads(cause.Step) }))
	})
}

// NearReads returns the deferred reads whose results flow into a step's value, one instance for each block.
func (all *Summaries) NearReads(step *Step) []*Step {
	return all.near.Once(step, func() (reads []*Step) {
		seen, blocks := map[*Step]bool{}, map[string]bool{}
		var visit func(*Step)
		visit = func(at *Step) {
			if seen[at] = true; at.Read != nil && !blocks[at.Read.Block()] {
				blocks[at.Read.Block()], reads = true, append(reads, at)
			}
			for _, cause := range at.Causes {
				if !cause.Waits && !seen[cause.Step] {
					visit(cause.Step)
				}
			}
		}
		visit(step)
		return reads
	})
}
