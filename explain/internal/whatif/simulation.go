// Package whatif finds hazards: what Terraform would needlessly replace on the day that something else changes.
//
// It makes a plan up, in two passes over the source. The first deploys every instance, with stand-ins for what only
// a provider knows. The second updates every resource at once, and plans the rest as Terraform would. That plan is
// then traced like a real one, and a hazard is a finding whose chain is sure to reach a wait or an impure function.
package whatif

import (
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Simulation is the plan of a configuration in which every resource has a harmless change.
type Simulation struct {
	Plan planmodel.MadeUp
	// Declared counts the instances of resources and modules.
	Declared int
	// Sampled are the blocks that have more instances than were followed.
	Sampled []string

	// worlds is renewed for the second pass, since an evaluator remembers what it has seen.
	worlds *world.Worlds
	source *anyinput.Source
	// order has each block after all that it depends on.
	order   []deferral.Node
	modules map[*config.Module][]*planmodel.Module
	// instances are those that are followed.
	instances map[*config.Resource][]*planmodel.Instance
	// guessed holds the blocks whose count or for_each the source does not decide.
	guessed map[*config.Declaration]bool
	// emptying holds what goes into each count or for_each that has no instances.
	emptying map[deferral.Node]bool
	allNames memo.Value[[]string]
}

// Simulate makes the plan, with values for the root module's variables.
func Simulate(cfg *config.Config, variables map[string]cty.Value) (*Simulation, error) {
	plan := planmodel.NewMadeUp()
	plan.Variables = variables
	s := &Simulation{
		Plan: plan, emptying: map[deferral.Node]bool{}, worlds: world.New(plan.Plan, cfg), guessed: map[*config.Declaration]bool{},
		modules: map[*config.Module][]*planmodel.Module{cfg.Root: {plan.Root}}, instances: map[*config.Resource][]*planmodel.Instance{},
	}
	s.source = anyinput.New(s.worlds, true)
	s.addInOrder(deferral.Contents(cfg.Root), map[deferral.Node]bool{})
	if err := s.deploy(); err != nil {
		return nil, err
	}
	s.updateEverything()
	return s, nil
}

func (s *Simulation) addInOrder(nodes []deferral.Node, seen map[deferral.Node]bool) {
	for _, node := range nodes {
		if !seen[node] {
			seen[node] = true
			s.addInOrder(s.worlds.Rule.Graph.Before(node), seen)
			s.order = append(s.order, node)
		}
	}
}
