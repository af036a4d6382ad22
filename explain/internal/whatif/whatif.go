// Package whatif finds hazards: what Terraform would needlessly replace on the day that something else changes.
//
// It needs no plan, because it makes one up, in two passes over the source. The first declares every instance
// and gives it the values of a deployed configuration. The second changes a tag of every resource at once, and
// follows what that defers and leaves unknown. Both use the evaluator and the deferral rule of a real plan, and
// so does whatever is done with the result, such as looking for a patch.
package whatif

import (
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Outlook is the plan of a configuration in which every resource has a harmless change.
type Outlook struct {
	Plan   planmodel.MadeUp
	Config *config.Config
	// Hazards are in the order in which Terraform would come upon them.
	Hazards []*Hazard
	// Unmeasured are the resource types that would get an unknown argument, and of which it is not known what that does.
	Unmeasured map[string]bool

	evaluator *eval.Evaluator
	rule      *deferral.Rule
	// order has each block after all that it depends on.
	order []deferral.Node
	// modules and instances hold what each block declares. Those that are guessed have a count or for_each that the source does not decide.
	modules   map[*config.Module][]*planmodel.Module
	instances map[*config.Resource][]*planmodel.Instance
	guessed   map[*config.Declaration]bool
	declared  int
	// tagged holds the address of each block that sets tags.
	tagged map[string]bool
	used   *usedNames

	// changes say why an instance is deferred or replaced, and updates why its arguments are unknown.
	changes, updates map[*planmodel.Instance]*Cause
	awaited          map[*deferral.Upstream][]string
	causes           map[*eval.Origin]*Cause
	hazards          map[hazardKey]*Hazard
}

// Foresee fills an empty plan, which holds the values of the root module's variables.
func Foresee(plan planmodel.MadeUp, cfg *config.Config) (*Outlook, error) {
	o := &Outlook{
		Plan: plan, Config: cfg, Unmeasured: map[string]bool{}, tagged: map[string]bool{}, used: findUsedNames(cfg),
		rule:    deferral.NewRule(plan.Plan, cfg),
		modules: map[*config.Module][]*planmodel.Module{cfg.Root: {plan.Root}}, instances: map[*config.Resource][]*planmodel.Instance{},
		guessed: map[*config.Declaration]bool{}, causes: map[*eval.Origin]*Cause{}, hazards: map[hazardKey]*Hazard{},
		changes: map[*planmodel.Instance]*Cause{}, updates: map[*planmodel.Instance]*Cause{}, awaited: map[*deferral.Upstream][]string{},
	}
	o.sortBlocks()
	if err := o.deploy(); err != nil {
		return nil, err
	}
	o.touch()
	o.dropLesserHazards()
	return o, nil
}

func (o *Outlook) sortBlocks() {
	seen := map[deferral.Node]bool{}
	var visit func(deferral.Node)
	visit = func(node deferral.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, earlier := range o.rule.Graph.Before(node) {
			visit(earlier)
		}
		o.order = append(o.order, node)
	}
	for _, node := range deferral.Contents(o.Config.Root) {
		visit(node)
	}
}

// startPass gives a pass an evaluator that remembers nothing of the one before.
func (o *Outlook) startPass() {
	o.evaluator = eval.New(o.Plan.Plan, o.Config, eval.Planned{}, eval.Options{})
}
