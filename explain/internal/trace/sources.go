package trace

import (
	"slices"

	"tfexplain/planmodel"
)

// Sources returns the nearest replaced resources and changed scripts from which a step's value comes.
func (t *Tracer) Sources(step *Step) []*planmodel.Instance {
	if step.hasSources {
		return step.sources
	}
	step.hasSources = true
	var sources []*planmodel.Instance
	for _, cause := range step.Causes {
		if cause.Inferred || cause.Waits {
			continue
		}
		below := []*planmodel.Instance{cause.Changes}
		if cause.Changes == nil {
			below = t.Sources(cause.Step)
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
	step.sources = sources
	return sources
}

// IsOnlyDeferred is true when every path from a step to a root passes through a deferred read.
func (t *Tracer) IsOnlyDeferred(step *Step) bool {
	return len(t.Summarize(step).Reads) > 0 && !t.endsWithoutRead(step)
}

func (t *Tracer) endsWithoutRead(step *Step) bool {
	if step.endsWithoutRead == nil {
		step.endsWithoutRead = new(step.Read == nil && (len(step.Roots) > 0 || slices.ContainsFunc(step.Causes, func(cause Link) bool { return t.endsWithoutRead(cause.Step) })))
	}
	return *step.endsWithoutRead
}
