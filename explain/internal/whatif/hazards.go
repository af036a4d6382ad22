package whatif

import (
	"cmp"
	"context"
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Hazard is what would befall one block. It lacks the notes and fixes that its instances' findings will get.
type Hazard struct {
	*report.Hazard
	Traced []*rules.Traced
	// replacedFirst are the blocks whose replacement leads to this hazard.
	replacedFirst []string
}

// finder reads hazards off the causal graph of a simulation.
type finder struct {
	*Simulation
	selector *rules.Selector
	leads    memo.Map[*trace.Step, bool]
	waits    memo.Map[*trace.Step, []wait]
	awaited  memo.Map[*deferral.Upstream, []*planmodel.Instance]
}

// Hazards takes a selector for the simulation's plan. It returns those with the shortest chains first,
// and the resource types that would get an unknown argument, of which it is not known what that does.
func (s *Simulation) Hazards(ctx context.Context, selector *rules.Selector) (hazards []*Hazard, unmeasured []string, err error) {
	all, err := selector.Select(ctx, func(int, int) {})
	f, byBlock := &finder{Simulation: s, selector: selector}, map[string][]*rules.Traced{}
	for _, traced := range append(all, f.unknownRepetitions()...) {
		switch resourceType := traced.Instance.Resource.Type; {
		case !f.leadsToHazard(traced.Chain):
		case traced.List != rules.UnknownUpdates && (traced.Action != report.Update || bootscript.Listed(resourceType)):
			key := traced.Instance.Block()
			if traced.Action == report.Fail {
				key += " fails"
			}
			byBlock[key] = append(byBlock[key], traced)
		case !provider.KnowsForcing(resourceType):
			unmeasured = append(unmeasured, resourceType)
		}
	}
	for _, instances := range byBlock {
		hazards = append(hazards, f.hazardOf(instances))
	}
	slices.SortFunc(hazards, func(a, b *Hazard) int {
		return cmp.Or(len(a.Steps)-len(b.Steps), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Action, b.Action))
	})
	return f.withoutHarmless(hazards), sortedSet(unmeasured), err
}

func (f *finder) unknownRepetitions() (all []*rules.Traced) {
	for _, node := range f.order {
		var within []*planmodel.Module
		if node.Resource() != nil {
			within = f.modules[node.Module]
		} else if node == deferral.Start(node.Module) {
			within = f.modules[node.Module.Caller.Parent]
		}
		for _, module := range within[:min(len(within), MaxFollowed)] {
			all = append(all, f.selector.UnknownRepetition(module, node)...)
		}
	}
	return all
}

// leadsToHazard is true when a step's value is sure to come from a read that waits, or from an impure function.
func (f *finder) leadsToHazard(step *trace.Step) bool {
	return f.leads.Once(step, func() bool {
		return step.Says.Kind == report.CallsImpure || len(f.waitsAt(step)) > 0 || slices.ContainsFunc(step.Causes, f.isFollowed)
	})
}

func (f *finder) isFollowed(cause trace.Link) bool {
	return !cause.Inferred && !cause.Waits && f.leadsToHazard(cause.Step)
}

// hazardOf sums up the instances of one block. Where some are replaced, it leaves out those that are only updated.
func (f *finder) hazardOf(instances []*rules.Traced) *Hazard {
	if slices.ContainsFunc(instances, func(one *rules.Traced) bool { return one.Action == report.Replace }) {
		instances = slices.DeleteFunc(instances, func(one *rules.Traced) bool { return one.Action == report.Update })
	}
	first := instances[0]
	finding := &report.Finding{Address: first.Instance.Block(), Block: first.Instance.Block(), Module: first.Instance.Module.Path, Action: first.Action, Causes: &report.Causes{}}
	h := &Hazard{Hazard: &report.Hazard{Finding: finding, IsGuessed: f.isGuessed(first)}, Traced: instances}
	var starts []*trace.Step
	for _, one := range instances {
		for _, cause := range one.Chain.Causes {
			if one.Action != report.Fail && f.isFollowed(cause) {
				starts = append(starts, cause.Step)
			}
			if cause.Path != nil && f.isFollowed(cause) {
				h.Attributes = append(h.Attributes, cause.Path[0].Name)
			}
		}
		if one.Action == report.Fail {
			starts, h.Attributes, h.Grounds = append(starts, one.Chain), append(h.Attributes, one.Why.Attribute), *one.Why
		}
	}
	h.Attributes = sortedSet(h.Attributes)
	f.follow(h, starts)
	return h
}

// follow gives a hazard all that lies below its first steps, and a shortest chain.
func (f *finder) follow(h *Hazard, reached []*trace.Step) {
	above := map[*trace.Step]*trace.Step{}
	var nearestWait, nearestCall *trace.Step
	h.Message, h.IsOnlyDeferred = report.Statement{Kind: report.OnAnyChange}, true
	for n := 0; n < len(reached); n++ {
		step := reached[n]
		for _, cause := range step.Causes {
			if f.isFollowed(cause) && above[cause.Step] == nil {
				above[cause.Step], reached = step, append(reached, cause.Step)
			}
		}
		for _, w := range f.waitsAt(step) {
			nearestWait, h.IsOnlyDeferred = cmp.Or(nearestWait, step), h.IsOnlyDeferred && step.Read != nil
			h.WaitsFor, h.Message.Names = sortedSet(h.WaitsFor, w.blocks), sortedSet(h.Message.Names, w.named)
			if w.hasTags {
				h.Message.Kind = report.OnTagChange
			}
		}
		switch says := statementOf(step); {
		case says.Kind == report.CallsImpure:
			nearestCall, h.Functions = cmp.Or(nearestCall, step), sortedSet(h.Functions, []string{says.Other})
		case says.Kind == report.IsReplaced:
			h.replacedFirst = append(h.replacedFirst, says.Subject)
		case step.Read != nil && !slices.ContainsFunc(h.Reads, func(read report.Read) bool { return read.Block == says.Subject }):
			h.Reads = append(h.Reads, report.Read{Address: says.Subject, Block: says.Subject, Location: says.Location})
		}
	}
	// An impure function comes first, since it needs no other change.
	if nearestCall != nil {
		h.Message, h.IsOnlyDeferred = report.Statement{Kind: report.OnEveryPlan, Names: h.Functions}, false
		h.Verdict, h.Roots = report.Real, []report.Root{{Address: h.Address, Block: h.Address, Kind: report.ImpureFunction}}
	} else {
		h.Verdict, h.Steps = report.LikelyNeedless, []report.Statement{f.waitsAt(nearestWait)[0].says}
	}
	for _, block := range h.WaitsFor {
		h.Roots = append(h.Roots, report.Root{Address: block, Block: block, Kind: report.Awaited})
	}
	for step := cmp.Or(nearestCall, nearestWait); step != nil; step = above[step] {
		if says := statementOf(step); says.Kind != "" {
			h.Steps = append(h.Steps, says)
		}
		if step.Says.Kind == report.IsReplaced {
			h.Follows = step.Changes.Block()
		}
	}
	slices.Reverse(h.Steps)
}

// statementOf names a read or a replacement by its block, as a hazard is.
func statementOf(step *trace.Step) report.Statement {
	says := step.Says
	if subject := cmp.Or(step.Read, step.Changes); subject != nil {
		says.Subject = subject.Block()
	}
	says.Location = report.At(step.Range)
	return says
}

func (f *finder) isGuessed(traced *rules.Traced) bool {
	isGuessed := traced.Action != report.Fail && f.guessed[&f.selector.Planned.Resource(traced.Instance).Declaration]
	for call := f.selector.Config.ModuleAt(traced.Instance.Module.Path).Caller; call != nil; call = call.Parent.Caller {
		isGuessed = isGuessed || f.guessed[&call.Declaration]
	}
	return isGuessed
}

// withoutHarmless keeps a harmless replacement only if one that is not follows from it, by a value or by a wait.
func (f *finder) withoutHarmless(hazards []*Hazard) []*Hazard {
	matters := map[string]bool{}
	for _, h := range hazards {
		if !f.isHarmless(h) {
			for _, block := range slices.Concat(h.replacedFirst, h.WaitsFor) {
				matters[block] = true
			}
		}
	}
	return slices.DeleteFunc(hazards, func(h *Hazard) bool { return f.isHarmless(h) && !matters[h.Address] })
}

// isHarmless is true for a job that is meant to run on every apply, and for a file that is only written again.
func (f *finder) isHarmless(h *Hazard) bool {
	if h.Action != report.Replace {
		return false
	}
	resource := f.selector.Planned.Resource(h.Traced[0].Instance)
	has := func(trait provider.Trait, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return trait.Fits(resource.Name.Type, name) })
	}
	isJob := provider.StakeOf(resource.Name.Type) == provider.Disposable || h.Follows == "" && has(provider.OnlyTriggers, h.Attributes)
	return isJob && len(h.Functions) > 0 || has(provider.NamesOwnFile, resource.Body.Names()) && len(resource.Provisioners) == 0
}

func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
