package whatif

import (
	"cmp"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Hazard gathers what would befall the instances of one block.
type Hazard struct {
	hazardKey
	// Where the plan would fail, an instance only stands for the block in one instance of its module.
	instances []*planmodel.Instance
	causes    []*Cause
	isGuessed bool
	node      deferral.Node
}

type hazardKey struct {
	address string
	effect  report.Action
}

// addHazard notes one cause, which is an argument, a trigger, a count or a for_each.
func (o *Outlook) addHazard(instance *planmodel.Instance, effect report.Action, cause *Cause) {
	key := hazardKey{instance.Block(), effect}
	hazard := o.hazards[key]
	if hazard == nil {
		hazard = &Hazard{hazardKey: key, isGuessed: effect != report.Fail && o.guessed[&o.evaluator.Resource(instance).Declaration]}
		for call := o.evaluator.ScopeOf(instance.Module).Module.Caller; call != nil; call = call.Parent.Caller {
			hazard.isGuessed = hazard.isGuessed || o.guessed[&call.Declaration]
		}
		o.hazards[key], o.Hazards = hazard, append(o.Hazards, hazard)
	}
	if last := len(hazard.instances) - 1; last < 0 || hazard.instances[last] != instance {
		hazard.instances = append(hazard.instances, instance)
	}
	hazard.causes = append(hazard.causes, cause)
}

// Traced is what the report on the made-up plan has for the hazard, which is what a remedy works from.
func (h *Hazard) Traced(selector *rules.Selector) (all []*rules.Traced) {
	for _, instance := range h.instances {
		if h.effect == report.Fail {
			all = append(all, selector.UnknownRepetition(instance.Module, h.node)...)
		} else {
			all = append(all, selector.FindingsOf(instance)...)
		}
	}
	return all
}

// dropLesserHazards removes the update of a block that is replaced too.
func (o *Outlook) dropLesserHazards() {
	o.Hazards = slices.DeleteFunc(o.Hazards, func(hazard *Hazard) bool {
		return hazard.effect == report.Update && o.hazards[hazardKey{hazard.address, report.Replace}] != nil
	})
}

// Report describes the hazard, without the notes and fixes that a plan would give it.
func (h *Hazard) Report() *report.Hazard {
	finding := &report.Finding{Address: h.address, Block: h.address, Module: h.instances[0].Module.Path, Action: h.effect, Causes: &report.Causes{}}
	hazard := &report.Hazard{Finding: finding, IsGuessed: h.isGuessed}
	for _, cause := range h.causes {
		if cause.Attribute != "" {
			finding.Attributes = append(finding.Attributes, cause.Attribute)
		}
	}
	reached, above := nearestFirst(h.causes)
	var firstWait, firstCall *Cause
	for _, cause := range reached {
		switch {
		case cause.Kind == report.IsDeferred && !slices.ContainsFunc(finding.Reads, func(read report.Read) bool { return read.Block == cause.Subject }):
			finding.Reads = append(finding.Reads, report.Read{Address: cause.Subject, Block: cause.Subject, Location: cause.Location})
		case cause.Wait != nil:
			firstWait = cmp.Or(firstWait, cause)
			hazard.WaitsFor, hazard.SetOffBy = append(hazard.WaitsFor, cause.Wait.Blocks...), append(hazard.SetOffBy, cause.Wait.Named...)
			hazard.HasTags = hazard.HasTags || cause.Wait.HasTags
		case cause.Kind == report.CallsImpure && nearestReplaced(chainTo(cause, above)) == "":
			firstCall, hazard.Functions = cmp.Or(firstCall, cause), append(hazard.Functions, cause.Other)
		}
	}
	for _, names := range []*[]string{&finding.Attributes, &hazard.WaitsFor, &hazard.SetOffBy, &hazard.Functions} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	// An impure function comes first, since it needs no other change.
	hazard.Steps = chainTo(cmp.Or(firstCall, firstWait), above)
	finding.Location, finding.Follows = hazard.Steps[0].Location, nearestReplaced(hazard.Steps)
	finding.Verdict, finding.IsOnlyDeferred = report.LikelyNeedless, firstCall == nil && !slices.ContainsFunc(reached, isEchoStep)
	if firstCall != nil {
		finding.Verdict, finding.Roots = report.Real, []report.Root{{Address: h.address, Block: h.address, Kind: report.ImpureFunction}}
	}
	for _, block := range hazard.WaitsFor {
		finding.Roots = append(finding.Roots, report.Root{Address: block, Block: block, Kind: report.Awaited})
	}
	return hazard
}

// nearestFirst lists the given steps and all below them, and for each of those the step above it on a shortest chain.
func nearestFirst(starts []*Cause) (reached []*Cause, above map[*Cause]*Cause) {
	reached, above = slices.Clone(starts), map[*Cause]*Cause{}
	for n := 0; n < len(reached); n++ {
		for _, below := range reached[n].Causes {
			if above[below] == nil {
				above[below], reached = reached[n], append(reached, below)
			}
		}
	}
	return reached, above
}

func chainTo(end *Cause, above map[*Cause]*Cause) (steps []report.Statement) {
	for step := end; step != nil; step = above[step] {
		if step.Kind != "" {
			steps = append(steps, step.Statement)
		}
	}
	slices.Reverse(steps)
	return steps
}

// nearestReplaced returns the first resource on a chain that is itself replaced, or "".
func nearestReplaced(steps []report.Statement) string {
	for _, step := range steps {
		if step.Kind == report.IsReplaced {
			return step.Subject
		}
	}
	return ""
}
