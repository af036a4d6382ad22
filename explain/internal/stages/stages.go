// Package stages works out the targeted applies after which a plan makes its deferred reads, and so replaces only what it must.
package stages

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Result is the stages of one plan.
type Result struct {
	Stages []report.TargetedApply
	// After says what becomes of each finding that they help.
	After map[*rules.Finding]report.AfterStages
	// WhyNot says why they do not help some finding that a deferred read sets off. It may be nil.
	WhyNot *report.Statement
}

// Find returns the fewest stages that help every finding which can be helped.
func Find(ctx context.Context, ahead *forecast.Forecast, findings []*rules.Finding) (*Result, error) {
	isBehindRead := func(finding *rules.Finding) bool { return finding.List != rules.Destroys && len(finding.Reads) > 0 }
	asksForStages := func(finding *rules.Finding) bool {
		return finding.List == rules.Failures || finding.List == rules.Findings && finding.Action != report.Recreate &&
			(finding.Verdict == report.Unknown && isBehindRead(finding) || finding.Verdict.IsNeedless())
	}
	if !slices.ContainsFunc(findings, asksForStages) {
		return &Result{}, nil
	}
	if why := whyNoneCanBeChecked(ahead); why != nil {
		if !slices.ContainsFunc(findings, isBehindRead) {
			why = nil
		}
		return &Result{WhyNot: why}, nil
	}
	g := newGraph(ahead, findings)
	var goals, others []*block
	for _, finding := range findings {
		if asksForStages(finding) {
			goals = append(goals, g.ofFinding(finding))
		} else if isBehindRead(finding) {
			others = append(others, g.ofFinding(finding))
		}
	}
	g.linkTriggers()
	goals, others = patch.Distinct(goals), patch.Distinct(others)

	// What cannot be helped must not cost a stage, so the search is made again without it.
	helped, whyNot := g.apply(goals).split(goals)
	chosen := g.apply(helped)
	if len(chosen.stages) == 0 {
		return &Result{WhyNot: whyNot}, ctx.Err()
	}
	if wider := g.apply(slices.Concat(helped, g.within(len(chosen.stages), others))); len(wider.stages) == len(chosen.stages) {
		chosen = wider
	}
	result := chosen.result(findings)
	if len(result.After) == 0 {
		return &Result{WhyNot: whyNot}, ctx.Err()
	}
	result.WhyNot = whyNot
	return result, ctx.Err()
}

// whyNoneCanBeChecked is nil where the evidence shows all that a target brings, and every trigger.
func whyNoneCanBeChecked(ahead *forecast.Forecast) (why *report.Statement) {
	if !ahead.Config.Root.HasSource || ahead.Rule.Graph.HasCycle() {
		return &report.Statement{Kind: report.StagesNeedSource}
	}
	ahead.Config.Root.Walk(func(module *config.Module) {
		if !module.HasSource {
			why = cmp.Or(why, &report.Statement{Kind: report.StagesNeedSource, Subject: module.Path})
		}
	})
	if saved := ahead.Plan.Saved; ahead.Plan.Incomplete && !ahead.Plan.Errored || saved != nil && len(saved.Targets)+len(saved.Excludes) > 0 {
		return &report.Statement{Kind: report.PlanIsTargeted}
	}
	return why
}

// stage is one targeted apply, and the plan that it is made from.
type stage struct {
	*nextPlan
	targets []*block
	holds   map[*block]bool
	// stranded still use what it replaces or destroys, until a later apply.
	stranded []*block
}

// sequence is some stages, and the whole plan that follows them.
type sequence struct {
	stages []*stage
	last   *nextPlan
}

// apply takes, in each stage, all that is in the way of the goals and is safe to target by then.
func (g *graph) apply(goals []*block) *sequence {
	s := &sequence{last: &nextPlan{graph: g, applied: map[*block]bool{}}}
	for {
		next := &stage{nextPlan: s.last}
		for _, b := range s.last.inTheWayOf(goals).changes {
			if s.last.mayTarget(b) {
				next.targets = append(next.targets, s.last.withTriggered(b)...)
			}
		}
		if len(next.targets) == 0 || len(s.stages) == 0 && !next.addMoved() {
			return s
		}
		next.addUsers()
		applied := maps.Clone(s.last.applied)
		maps.Copy(applied, next.holds)
		s.stages, s.last = append(s.stages, next), &nextPlan{graph: g, applied: applied}
	}
}

// addMoved is for the first stage: Terraform refuses a targeted plan that leaves a pending move out. It is false if one is not safe to target.
func (s *stage) addMoved() bool {
	for _, instance := range s.Plan.Moved {
		if !s.mayTarget(s.of(instance)) {
			return false
		}
		s.targets = append(s.targets, s.withTriggered(s.of(instance))...)
	}
	return true
}

// addUsers brings in what uses an object that the stage replaces or destroys, wherever that is safe.
func (s *stage) addUsers() {
	for count := -1; count != len(s.targets); {
		s.targets = patch.Distinct(s.targets)
		count, s.holds, s.stranded = len(s.targets), s.brought(s.targets), nil
		deleted := map[string]bool{}
		for b := range s.holds {
			if b.hasOwnChange && !s.applied[b] && slices.ContainsFunc(b.instances, s.mayBeDeleted) {
				deleted[b.instances[0].Block()] = true
			}
		}
		for _, instance := range s.Plan.Changes {
			if len(deleted) == 0 || !instance.Resource.IsManaged() || s.holds[s.of(instance)] || !s.isPending(s.of(instance)) || !s.usesAny(instance, deleted) {
				continue
			}
			if user := s.of(instance); s.mayTarget(user) {
				s.targets = append(s.targets, s.withTriggered(user)...)
			} else {
				s.stranded = append(s.stranded, user)
			}
		}
		s.targets = patch.Distinct(s.targets)
	}
}

func (s *stage) mayBeDeleted(instance *planmodel.Instance) bool {
	return instance.Removed() || instance.Replaced() && !s.findings[instance].Verdict.IsNeedless()
}

// usesAny is true for a deployed object that takes a value from one of some blocks, or may hold on to one that goes for good.
// One whose whole change is needless only waits for that.
func (s *stage) usesAny(user *planmodel.Instance, deleted map[string]bool) bool {
	return slices.ContainsFunc(user.StateDependencies(), func(address string) bool {
		if !deleted[address] {
			return false
		}
		used := s.of(s.changed[address][0])
		return user.Removed() || used.instances[0].Removed() && s.of(user).hasOwnChange || slices.ContainsFunc(s.of(user).inputs, func(in input) bool { return in.block == used })
	})
}

// split returns the goals that have no unknown value when they are planned, and why the first of the others does.
func (s *sequence) split(goals []*block) (helped []*block, whyNot *report.Statement) {
	for _, goal := range goals {
		if !s.planOf(goal).hasUnknown(goal) {
			helped = append(helped, goal)
		} else if whyNot == nil {
			whyNot = s.last.inTheWayOf([]*block{goal}).obstacle
		}
	}
	if whyNot == nil && len(helped) < len(goals) && len(s.stages) == 0 && len(s.last.Plan.Moved) > 0 {
		whyNot = &report.Statement{Kind: report.MoveIsInTheWay}
	}
	return helped, whyNot
}

// planOf returns the first plan that holds a block.
func (s *sequence) planOf(b *block) *nextPlan {
	for _, stage := range s.stages {
		if stage.holds[b] {
			return stage.nextPlan
		}
	}
	return s.last
}

// within returns those of some blocks that so many stages can help too, without replacing or destroying anything for their sake.
func (g *graph) within(count int, blocks []*block) []*block {
	tried := g.apply(blocks)
	if len(tried.stages) > count {
		tried.stages, tried.last = tried.stages[:count], tried.stages[count].nextPlan
	}
	helped, _ := tried.split(blocks)
	first := &stage{nextPlan: &nextPlan{graph: g}}
	return slices.DeleteFunc(helped, func(b *block) bool {
		return slices.ContainsFunc(first.inTheWayOf([]*block{b}).changes, func(change *block) bool { return slices.ContainsFunc(change.instances, first.mayBeDeleted) })
	})
}

func (s *sequence) result(findings []*rules.Finding) *Result {
	result := &Result{After: map[*rules.Finding]report.AfterStages{}}
	for n, stage := range s.stages {
		apply := report.TargetedApply{Targets: stage.addresses(n == 0)}
		for _, b := range patch.Distinct(stage.stranded) {
			apply.Strands = append(apply.Strands, b.instances[0].Block())
		}
		result.Stages = append(result.Stages, apply)
	}
	first := s.stages[0].nextPlan
	for _, finding := range findings {
		if finding.List == rules.Destroys || finding.Action == report.Recreate {
			continue
		}
		b := first.ofFinding(finding)
		plan := s.planOf(b)
		// A new object's id is unknown in any plan, whatever the reads return.
		takesNewID := slices.ContainsFunc(b.inputs, func(in input) bool { return in.isRenewed && !in.isAtRisk && plan.isPending(in.block) })
		switch {
		case !first.hasUnknown(b) || plan.hasUnknown(b) || takesNewID && finding.Verdict != report.Real:
		case finding.Verdict.IsNeedless() || finding.List == rules.Failures:
			result.After[finding] = report.Gone
		case len(finding.Reads) > 0:
			result.After[finding] = report.Decided
		}
	}
	return result
}
