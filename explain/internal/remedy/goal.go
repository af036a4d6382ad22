package remedy

import (
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

// maxAdvised bounds the roots, and the pieces of advice, that one finding gets. The nearest matter most.
const maxAdvised = 3

// goal is one finding with its problems, and how far the search for its patch has come.
type goal struct {
	finding *rules.Finding
	// own are the problems of the finding itself and of its roots.
	own []*problem
	*readProblems

	// isWide is true once freeing the near reads alone has proved too little.
	isWide bool
	// useless are the options for own problems that were tried, and did not end the finding.
	useless []*option
	// loosened are the calls, by place, whose order may be given up for this finding.
	loosened map[string]bool
	// chosen are the options that the goal asks for now. It is empty once the goal has given up.
	chosen     []*option
	hasGivenUp bool
	// shortfall says why edits that were safe did not end the finding.
	shortfall *report.Statement
	// settled are the options of the safe patch that help it, and traded those of the patch that gives order up.
	settled, traded []*option
}

// readProblems are the waits behind a finding. Findings with the same causes share them.
type readProblems struct {
	// near waits defer a read whose result reaches the finding. far ones defer a read that those wait for.
	near, far []*problem
	// nearSpare and farSpare would defer the same reads in another plan.
	nearSpare, farSpare []*problem
	nearReads           []*trace.Step
}

func (f *fixer) goalsOf(findings []*rules.Finding) (goals []*goal) {
	type causesOfBlock struct {
		*trace.Summary
		block string
	}
	var shared memo.Map[causesOfBlock, *readProblems]
	reaching := readsReaching(findings)
	for _, finding := range findings {
		if finding.List == rules.Destroys {
			continue
		}
		g := &goal{finding: finding, own: f.ownProblems(finding), readProblems: &readProblems{}}
		// Ending a deferral does not stop a change that is real.
		if block := finding.Instance.Block(); (finding.Verdict != report.Real || f.effort.isPlanMadeUp) && len(finding.Reads) > 0 {
			g.readProblems = shared.Once(causesOfBlock{finding.Summary, block}, func() *readProblems { return f.readProblemsOf(finding, reaching[block]) })
		}
		goals = append(goals, g)
	}
	return goals
}

func (f *fixer) ownProblems(finding *rules.Finding) []*problem {
	problems := []*problem{f.problemOf(func(r remedy) []*option {
		if r.forFinding == nil {
			return nil
		}
		return r.forFinding(f, finding)
	})}
	for _, root := range f.rootsToAdviseOn(finding.Summary) {
		p := f.problemOf(func(r remedy) []*option {
			if r.forRoot == nil {
				return nil
			}
			return r.forRoot(f, finding, root)
		})
		if len(p.options) > 0 {
			problems = append(problems, p)
		}
	}
	return problems
}

// rootsToAdviseOn returns one root of each block and kind, and the first few of each kind.
func (f *fixer) rootsToAdviseOn(summary *trace.Summary) []report.Root {
	return f.kept.rootsToAdviseOn.Once(summary, func() (roots []report.Root) {
		blocks := map[report.RootKind][]string{}
		for _, root := range summary.Roots {
			if seen := blocks[root.Kind]; len(seen) < maxAdvised && !slices.Contains(seen, root.Block) {
				roots, blocks[root.Kind] = append(roots, root), append(seen, root.Block)
			}
		}
		return roots
	})
}

// readsReaching returns, for the block of each finding with several reads, the data blocks whose results flow into it.
func readsReaching(findings []*rules.Finding) map[string]map[string]bool {
	chains := map[string][]*trace.Step{}
	for _, finding := range findings {
		if len(finding.Reads) > 1 {
			chains[finding.Instance.Block()] = append(chains[finding.Instance.Block()], finding.Chain)
		}
	}
	reaching := map[string]map[string]bool{}
	for block, queue := range chains {
		reaching[block] = map[string]bool{}
		for seen := map[*trace.Step]bool{}; len(queue) > 0; queue = queue[1:] {
			step := queue[0]
			if seen[step] || step.Waits {
				continue
			}
			seen[step] = true
			if step.Read != nil {
				reaching[block][step.Read.Block()] = true
			}
			for _, cause := range step.Causes {
				queue = append(queue, cause.Step)
			}
		}
	}
	return reaching
}

func (f *fixer) readProblemsOf(finding *rules.Finding, reaching map[string]bool) *readProblems {
	all := &readProblems{}
	add := func(list *[]*problem, waits []*wait) {
		for _, w := range waits {
			*list = append(*list, f.problemOfWait(w))
		}
		*list = patch.Distinct(*list)
	}
	for _, read := range finding.Reads {
		active, spare := f.waitsOf(read.Step)
		if len(finding.Reads) == 1 || reaching[read.Read.Block()] {
			all.nearReads = append(all.nearReads, read.Step)
			add(&all.near, active)
			add(&all.nearSpare, spare)
		} else {
			add(&all.far, active)
			add(&all.farSpare, spare)
		}
	}
	return all
}

// choose picks the best edit that is left for each of a goal's problems.
func (f *fixer) choose(g *goal) {
	g.chosen = nil
	if g.hasGivenUp {
		return
	}
	pick := func(problems []*problem) {
		for _, p := range problems {
			isLoosened := p.wait != nil && p.wait.call != nil && g.loosened[placeOfCall(p.wait.call)]
			o := f.nextEdit(p, func(o *option) bool { return (o.trade != nil) == isLoosened && !slices.Contains(g.useless, o) })
			if o != nil {
				g.chosen = append(g.chosen, o)
			}
		}
	}
	pick(g.own)
	pick(g.near)
	if g.isWide {
		pick(g.far)
	}
	if len(g.chosen) > 0 {
		pick(g.nearSpare)
	}
	if len(g.chosen) > 0 && g.isWide {
		pick(g.farSpare)
	}
}

// advance moves on from a choice that was safe, and did not help.
func (g *goal) advance() {
	isOwn := func(o *option) bool {
		return slices.ContainsFunc(g.own, func(p *problem) bool { return slices.Contains(p.options, o) })
	}
	if at := slices.IndexFunc(g.chosen, isOwn); at >= 0 {
		g.useless = append(g.useless, g.chosen[at])
	} else if !g.isWide && len(g.far) > 0 {
		g.isWide = true
	} else {
		g.hasGivenUp = true
	}
}

// isEnded is true when the trial's plan would not have the finding.
func (g *goal) isEnded(t *trial) bool {
	if len(t.candidates) == 0 || g.isHidden(t) {
		return false
	}
	for _, o := range g.chosen {
		if o.ends != nil && t.holds[o.candidate] {
			return o.ends(t, g.finding)
		}
	}
	if g.finding.List == rules.Failures || t.fixer.effort.isPlanMadeUp {
		return g.isFreed(t)
	}
	return g.finding.Verdict != report.Real && g.finding.JudgeBy(t.Replan).Verdict.IsNeedless()
}

// isHidden is true when a looser order would only keep the finding out of sight, by a read that gets an old answer.
func (g *goal) isHidden(t *trial) bool {
	return len(t.losses) > 0 && slices.ContainsFunc(g.nearReads, func(step *trace.Step) bool { return t.readsTooEarly(step.Read) })
}

// isFreed is true when the trial's plan would make each read that reaches the finding, and so know its values.
func (g *goal) isFreed(t *trial) bool {
	return len(t.candidates) > 0 && len(g.near) > 0 &&
		!slices.ContainsFunc(g.nearReads, func(step *trace.Step) bool { return t.defers(step.Read) })
}

// isDecided is true for a finding that no one can predict, such as one behind the newest image, and that
// a new plan would settle. That is worth a patch where a module's depends_on is all that hides the answer.
func (g *goal) isDecided(t *trial) bool {
	isByCall := func(p *problem) bool { return p.wait.call != nil }
	return g.finding.Verdict == report.Unknown && slices.ContainsFunc(g.near, isByCall) && g.isFreed(t) && !g.isHidden(t) &&
		g.finding.JudgeBy(t.Replan).Verdict == report.Unknown
}

func (g *goal) isHelped(t *trial) bool { return g.isEnded(t) || g.isDecided(t) }
