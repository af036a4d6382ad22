package explain

import (
	"context"
	"fmt"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/remedy"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Why explains whatever an address names. An address without keys names every instance.
func Why(ctx context.Context, evidence Evidence, options Options, address string) (*report.Report, []report.Answer, error) {
	steps, err := planmodel.SplitAddress(address)
	if err != nil {
		return nil, nil, err
	}
	cfg, err := config.Load(evidence.Plan, evidence.Source)
	if err != nil {
		return nil, nil, err
	}
	defer cfg.Close()
	a, err := analyse(ctx, evidence, cfg, options, remedy.Request{})
	if err != nil {
		return nil, nil, err
	}
	b := a.newBuilder()
	calls, rest := planmodel.CutModules(steps)
	var answers []report.Answer
	for _, scope := range a.scopesAt(calls) {
		answers = append(answers, b.answersIn(scope, rest)...)
	}
	if len(answers) == 0 {
		answers = b.answersAbout(a.Plan.Find(address), nil)
	}
	if len(answers) == 0 {
		return nil, nil, fmt.Errorf("the plan has no resource, data source, attribute or output %s%s", address, a.suggestion(rest))
	}
	return b.finish(), answers, nil
}

func (b *builder) answer(address string, chain *trace.Step) report.Answer {
	return report.Answer{Address: address, Chain: b.step(chain), Causes: b.causesOf(b.selector.Summaries.Of(chain))}
}

func (a *analysis) scopesAt(calls []planmodel.Step) []*eval.Scope {
	evaluator := a.Planned
	scopes := []*eval.Scope{evaluator.ScopeOf(a.Plan.Root)}
	for _, step := range calls {
		var children []*eval.Scope
		for _, scope := range scopes {
			if call := scope.Module.Calls[step.Name]; call != nil {
				keys, _ := evaluator.CallKeys(scope, call)
				for _, key := range keys {
					if step.Key == key || step.Key.Kind == planmodel.NoKey {
						children = append(children, scope.Child(planmodel.Step{Name: step.Name, Key: key}))
					}
				}
			}
		}
		scopes = children
	}
	return scopes
}

func (b *builder) answersIn(scope *eval.Scope, steps []planmodel.Step) (answers []report.Answer) {
	if len(steps) == 1 || len(steps) == 2 && steps[0].Name == "output" {
		if name := steps[len(steps)-1].Name; scope.Module.Outputs[name] != nil {
			return []report.Answer{b.answer(planmodel.Within(scope.Address, "output."+name), b.selector.Output(scope, name))}
		}
	}
	name, key, rest, ok := planmodel.CutResource(steps)
	if !ok {
		return nil
	}
	var path planmodel.Path
	for _, step := range rest {
		if step.Name != "" {
			path = append(path, config.Named(step.Name))
		}
		if step.Key.Kind != planmodel.NoKey {
			path = append(path, step.Key)
		}
	}
	for _, instance := range scope.Instance().Instances(name) {
		if key == instance.Key || key.Kind == planmodel.NoKey {
			answers = append(answers, b.answersAbout(instance, path)...)
		}
	}
	return answers
}

func (b *builder) answersAbout(instance *planmodel.Instance, path planmodel.Path) []report.Answer {
	if instance == nil || len(path) > 0 && !instance.Planned().Has(path[0].Name) && !instance.Deployed().Has(path[0].Name) {
		return nil
	}
	finding := b.findings[instance]
	if len(path) == 0 {
		answer := b.answer(instance.Address(), b.selector.Change(instance))
		if finding != nil {
			answer.Finding, answer.Values = finding, finding.Values
		}
		return []report.Answer{answer}
	}
	answer := b.answer(instance.Address()+"."+path.String(), b.selector.Part(instance, path))
	if finding != nil && slices.Equal(finding.Attributes, []string{path[0].Name}) {
		answer.Finding = finding
	}
	if b.options.ShowValues {
		answer.Values = b.shown.Changes(instance, []planmodel.Path{path})
	}
	return []report.Answer{answer}
}

// suggestion names a change with the same type or name as what was asked for.
func (a *analysis) suggestion(steps []planmodel.Step) string {
	name, _, _, _ := planmodel.CutResource(steps)
	tests := []func(planmodel.ResourceName) bool{
		func(other planmodel.ResourceName) bool { return other == name },
		func(other planmodel.ResourceName) bool { return other.Type == name.Type },
		func(other planmodel.ResourceName) bool { return other.Name == name.Name },
	}
	for _, isLike := range tests {
		if at := slices.IndexFunc(a.Plan.Changes, func(change *planmodel.Instance) bool { return isLike(change.Resource) }); at >= 0 {
			return "; it has " + a.Plan.Changes[at].Address()
		}
	}
	return ""
}
