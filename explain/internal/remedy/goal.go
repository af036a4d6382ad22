package remedy

import (
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/offers"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

// maxAdvised bounds the roots, and the pieces of advice, that one finding gets. The nearest matter most.
const maxAdvised = 3

// goal is one finding, and the problems that stand in the way of ending it.
type goal struct {
	finding *rules.Finding
	// own are the problems of the finding itself and of its roots.
	own []*offers.Problem
	*waits
}

// waits are the problems of the deferred reads behind a finding. Findings with the same causes share them.
type waits struct {
	// near waits defer a read whose result reaches the finding. far ones defer a read that those wait for.
	near, far []*offers.Problem
}

func goalsOf(findings []*rules.Finding, offerer *offers.Offerer) (goals []*goal) {
	var shared memo.Map[*trace.Summary, *waits]
	var roots memo.Map[*trace.Summary, []int]
	for _, finding := range findings {
		if finding.List == rules.Destroys {
			continue
		}
		g := &goal{finding: finding, own: []*offers.Problem{offerer.ForFinding(finding)}, waits: &waits{}}
		for _, n := range roots.Once(finding.Summary, func() []int { return rootsToAdviseOn(finding.Roots) }) {
			if problem := offerer.ForRoot(finding, finding.Roots[n], finding.RootSteps[n]); len(problem.Offers) > 0 {
				g.own = append(g.own, problem)
			}
		}
		// Ending a deferral does not stop a change that is real.
		if finding.Verdict != report.Real || offerer.Source.IsMadeUp {
			g.waits = shared.Once(finding.Summary, func() *waits { return waitsOf(finding, offerer) })
		}
		goals = append(goals, g)
	}
	return goals
}

// rootsToAdviseOn picks one root of each block and kind, and the first few of each kind.
func rootsToAdviseOn(roots []report.Root) (picked []int) {
	blocks := map[report.RootKind][]string{}
	for n, root := range roots {
		if seen := blocks[root.Kind]; len(seen) < maxAdvised && !slices.Contains(seen, root.Block) {
			picked, blocks[root.Kind] = append(picked, n), append(seen, root.Block)
		}
	}
	return picked
}

func waitsOf(finding *rules.Finding, offerer *offers.Offerer) *waits {
	all, isNear := &waits{}, map[string]bool{}
	for _, near := range finding.NearReads {
		isNear[near.Read.Block()] = true
	}
	for _, read := range finding.Reads {
		list := &all.far
		if isNear[read.Read.Block()] {
			list = &all.near
		}
		*list = append(*list, offerer.ForWaits(read.Step)...)
	}
	return &waits{patch.Distinct(all.near), patch.Distinct(all.far)}
}
