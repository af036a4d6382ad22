package trace

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// This file guesses at the links that plan JSON leaves out. Each guess is marked as inferred.

func (t *Tracer) guess(says report.Statement, candidates []*planmodel.Instance) *Step {
	if len(candidates) == 0 {
		return nil
	}
	step := &Step{Says: says}
	for _, candidate := range candidates {
		step.link(t.Change(candidate), true)
	}
	return step
}

func usesHidden(local *eval.Origin) report.Statement {
	return report.Statement{Kind: report.UsesHiddenLocal, Other: local.Name}
}

// hiddenLocal guesses why a local is unknown. Unless it must be, the answer may be nil.
func (t *Tracer) hiddenLocal(owner *planmodel.Instance, local *eval.Origin, mustBeUnknown bool) *Step {
	candidates := t.suspects.unknownCandidates(owner)
	if !mustBeUnknown {
		candidates = filter(candidates, t.suspects.notVisiblyUsed(owner))
	}
	if step := t.guess(usesHidden(local), candidates); step != nil || !mustBeUnknown {
		return step
	}
	step := &Step{Says: usesHidden(local)}
	if owner.Deferred() && t.suspects.blocksAbove(owner) == nil {
		step.Roots = []report.Root{{Address: local.Label(), Block: planmodel.Within(local.Scope.Module.Path, local.Name), Kind: report.Untraced}}
		return step
	}
	impure := saying(report.OnlyImpureUpstream)
	step.link(impure.root(owner, report.ImpureFunction, false), true)
	return step
}

func (t *Tracer) hiddenBlock(owner *planmodel.Instance) *Step {
	return t.guess(report.Statement{Kind: report.MayBeDynamicBlock}, filter(t.suspects.unknownCandidates(owner), t.suspects.notVisiblyUsed(owner)))
}

// hiddenDependency guesses what a read waits for.
func (t *Tracer) hiddenDependency(read *planmodel.Instance) *Step {
	waitsOnly := read.Change.Reason == tfjson.ActionReasonReadBecauseDependencyPending
	candidates := filter(t.suspects.upstreamOf(read), func(other *planmodel.Instance) bool {
		return other.Changes() && (other.Resource.IsManaged() || !waitsOnly && other.Deferred())
	})
	if t.Rule.HasConditions(t.Planned.Resource(read)) {
		return t.guess(report.Statement{Kind: report.WaitsByCondition}, candidates)
	}
	candidates = narrow(candidates, func(other *planmodel.Instance) bool { return other.Module == read.Module })
	return t.guess(report.Statement{Kind: report.HiddenDependency}, candidates)
}

// hasHiddenPart is true for a read that uses a local, or that has more blocks than the plan's JSON declares.
func (t *Tracer) hasHiddenPart(read *planmodel.Instance, resource *config.Resource) bool {
	return slices.ContainsFunc(read.Planned().Names(), func(name string) bool {
		isDynamic := world.OnlyComputes(read) && len(planmodel.Elements(read.Planned().Get(name))) > len(resource.Body.Blocks[name]) && world.MayBeBlocks(read, name)
		return isDynamic || resource.Body.Has(name) && t.Planned.Argument(read, name).Remarks().HiddenLocal != nil
	})
}

// hiddenChange guesses which known change reaches the owner out of sight.
func (t *Tracer) hiddenChange(owner *planmodel.Instance, says report.Statement) (guess found) {
	step := &Step{Says: says}
	for _, other := range filter(t.suspects.upstreamOf(owner), t.suspects.notVisiblyUsed(owner)) {
		guess.mayHide = guess.mayHide || other.Pending() || other.Resource.IsData() && !world.OnlyComputes(other) && !provider.IsAmbient(other.Resource.Type)
		for _, name := range t.suspects.relevantAttributes(other) {
			if name != "" && other.Resource.IsManaged() {
				step.link(t.changedResource(other, world.PathTo(name)), true)
			}
		}
	}
	if !step.isBare() {
		guess.step, guess.mayHide = step, true
	}
	return guess
}
