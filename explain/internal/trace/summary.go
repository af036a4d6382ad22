package trace

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Summary is what lies on the paths from a step to its roots. Past a dozen instances of one block, one entry stands for all.
type Summary struct {
	// Reads are the deferred reads, nearest first.
	Reads []Read
	Roots []report.Root
	// RootSteps holds the step at which each root stands.
	RootSteps []*Step
	Edits     []report.Edit

	reads, roots []entry
	// concealed are the edits that other resources conceal, and that count once a value made from them is shown to differ.
	concealed []report.Edit
}

// Read leads to the step of a deferred read. If Count is set, it is the first of that many instances of its block.
type Read struct {
	Link
	Count int
}

// Summaries answers questions about finished steps, and keeps the answers, since chains share their steps.
type Summaries struct {
	summaries memo.Map[Link, *Summary]
	shortcuts memo.Map[*Step, Link]
	sources   memo.Map[*Step, []*planmodel.Instance]
	near      memo.Map[*Step, []*Step]
	avoids    memo.Map[*Step, bool]
}

// shortcut returns the first step at or below one that has something to list, or where paths fork.
// Many findings often share a long chain, which is then walked once and not once for each.
func (all *Summaries) shortcut(step *Step) Link {
	if step.Read != nil || len(step.Roots)+len(step.Edits) > 0 || len(step.Causes) == 0 {
		return Link{Step: step}
	}
	return all.shortcuts.Once(step, func() (link Link) {
		for n, cause := range step.Causes {
			below := all.shortcut(cause.Step)
			below.Inferred = below.Inferred || cause.Inferred
			if n == 0 {
				link = below
			} else if below.Step != link.Step {
				return Link{Step: step}
			}
			link.Inferred = link.Inferred && below.Inferred
		}
		return link
	})
}

// Of lists a step's reads, roots and edits. One is inferred when every path to it is.
func (all *Summaries) Of(step *Step) *Summary { return all.summarize(all.shortcut(step)) }

func (all *Summaries) summarize(start Link) *Summary {
	return all.summaries.Once(start, func() *Summary {
		summary, seen := &Summary{}, map[*Step]bool{}
		// All that is established is visited first, so that nothing is called inferred for the path that reached it first.
		queues := map[bool][]*Step{start.Inferred: {start.Step}}
		for _, inferred := range []bool{false, true} {
			for n := 0; n < len(queues[inferred]); n++ {
				at := queues[inferred][n]
				if seen[at] {
					continue
				}
				seen[at] = true
				if at != start.Step && len(at.Causes) > report.MaxListedInstances {
					// Many findings may share so wide a set of causes. It is summed up once, and then taken as one thing.
					summary.include(all.summarize(Link{at, inferred}))
					continue
				}
				summary.visit(at, inferred)
				for _, cause := range at.Causes {
					below := all.shortcut(cause.Step)
					isWeak := inferred || cause.Inferred || below.Inferred
					queues[isWeak] = append(queues[isWeak], below.Step)
				}
			}
		}
		summary.finish()
		return summary
	})
}

func (s *Summary) visit(step *Step, inferred bool) {
	if read := step.Read; read != nil {
		s.reads = append(s.reads, entry{Root: report.Root{Address: read.Address(), Block: read.Block(), Inferred: inferred}, step: step})
	}
	for _, root := range step.Roots {
		root.Inferred = root.Inferred || inferred
		s.roots = append(s.roots, entry{Root: root, step: step})
	}
	if !inferred && step.mayBeDropped {
		s.concealed = append(s.concealed, step.concealed...)
	}
	for _, edit := range step.Edits {
		edit.Inferred, edit.IsAtRoot = edit.Inferred || inferred, len(step.Roots) > 0
		s.Edits = append(s.Edits, edit)
	}
}

func (s *Summary) include(other *Summary) {
	s.reads, s.roots, s.Edits = append(s.reads, other.reads...), append(s.roots, other.roots...), append(s.Edits, other.Edits...)
	s.concealed = append(s.concealed, other.concealed...)
}

func (s *Summary) finish() {
	s.reads, s.roots = fold(s.reads), fold(withoutOutweighedDrift(s.roots))
	for _, read := range s.reads {
		s.Reads = append(s.Reads, Read{Link{read.step, read.Inferred}, read.Count})
	}
	slices.SortFunc(s.roots, func(a, b entry) int { return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Kind, b.Kind)) })
	for _, root := range s.roots {
		s.Roots, s.RootSteps = append(s.Roots, root.Root), append(s.RootSteps, root.step)
	}
	establishedFirst := map[bool]int{false: 0, true: 1}
	slices.SortStableFunc(s.Edits, func(a, b report.Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, establishedFirst[a.Inferred]-establishedFirst[b.Inferred])
	})
	s.Edits = slices.CompactFunc(s.Edits, func(a, b report.Edit) bool { return a.Location == b.Location })
}

// withoutOutweighedDrift keeps drift as a root only for a resource whose change does nothing else.
func withoutOutweighedDrift(roots []entry) []entry {
	edited := map[string]bool{}
	for _, root := range roots {
		if root.Kind == report.PlannedChange && !root.Inferred && root.Count == 0 {
			edited[root.Address] = true
		}
	}
	return slices.DeleteFunc(roots, func(root entry) bool { return root.Kind == report.Drift && edited[root.Address] })
}
