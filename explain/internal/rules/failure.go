package rules

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/predict"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

func init() { planRules = append(planRules, findFailures) }

// findFailures finds, in an errored plan, the blocks whose count or for_each is unknown.
func findFailures(pass *Pass) (findings []*Finding) {
	if !pass.Plan.Errored {
		return nil
	}
	var visit func(*planmodel.Module)
	visit = func(module *planmodel.Module) {
		scope := pass.Predictor.Planned.ScopeOf(module)
		if scope == nil {
			return
		}
		for _, resource := range scope.Module.SortedResources() {
			if !slices.ContainsFunc(module.Instances(resource.Name), isPlanned) {
				findings = append(findings, failureOf(pass, scope, module.NewStandIn(resource.Name), resource.Repetition)...)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(scope.Module.Calls)) {
			// A module call has no instance to stand for it. This one has its address.
			call := module.NewStandIn(planmodel.ResourceName{Mode: tfjson.ManagedResourceMode, Type: "module", Name: name})
			failures := failureOf(pass, scope, call, scope.Module.Calls[name].Repetition)
			findings = append(findings, failures...)
			if len(failures) == 0 {
				for _, child := range module.Children(name) {
					visit(child)
				}
			}
		}
	}
	visit(pass.Plan.Root)
	return findings
}

// isPlanned is true when Terraform got as far as planning an instance, and so knew the instances of its block.
func isPlanned(instance *planmodel.Instance) bool { return instance.Change != nil }

func failureOf(pass *Pass, scope *eval.Scope, block *planmodel.Instance, repetition config.Repetition) []*Finding {
	if !repetition.Repeats() {
		return nil
	}
	chain := pass.Tracer.Repetition(scope, block, repetition)
	if chain == nil {
		return nil
	}
	return []*Finding{{List: Failures, Instance: block, Action: report.Fail, Chain: chain, Judgement: predict.Judgement{Grounds: &chain.Says}}}
}
