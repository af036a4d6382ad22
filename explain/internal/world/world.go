// Package world evaluates one configuration at different times. A world says what resources and data sources hold:
// as planned, at the last apply, or with one thing changed. Package forecast adds the worlds that lie ahead.
package world

import (
	"time"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Worlds is a plan with its configuration, their one deferral rule, and an evaluator for each world.
type Worlds struct {
	Plan   *planmodel.Plan
	Config *config.Config
	Rule   *deferral.Rule
	// Planned evaluates as Terraform did for this plan.
	Planned *eval.Evaluator
	// LastApply evaluates today's source on the values of the last apply. Where that gives what is deployed, nobody edited it.
	LastApply *eval.Evaluator
	// ByMention follows every reference, whether or not its value is used.
	ByMention *eval.Evaluator
	// OtherLineEndings read every file with LF, and with CRLF.
	OtherLineEndings []*eval.Evaluator

	later memo.Map[time.Duration, *eval.Evaluator]
	mixed map[mixed]*eval.Evaluator
}

// New makes the worlds of a plan. Each evaluates only what it is asked for.
func New(plan *planmodel.Plan, cfg *config.Config) *Worlds {
	w := &Worlds{
		Plan: plan, Config: cfg, Rule: deferral.NewRule(plan, cfg), mixed: map[mixed]*eval.Evaluator{},
		Planned:   eval.New(plan, cfg, eval.Planned{}, eval.Options{}),
		ByMention: eval.New(plan, cfg, eval.Planned{}, eval.Options{ByMention: true}),
		LastApply: AtLastApply(plan, cfg, recomputeUnlessRecorded),
	}
	for _, convert := range []func(string) string{bootscript.ToLF, bootscript.ToCRLF} {
		options := eval.Options{AtApply: true, Rewrite: func(content []byte) []byte { return []byte(convert(string(content))) }}
		w.OtherLineEndings = append(w.OtherLineEndings, Over(plan, cfg, eval.Planned{}, Recompute, options))
	}
	return w
}

// Later evaluates as Terraform would have, had it made the plan some time later.
func (w *Worlds) Later(delay time.Duration) *eval.Evaluator {
	return w.later.Once(delay, func() *eval.Evaluator {
		later := *w.Plan
		if made, err := time.Parse(time.RFC3339, later.Timestamp); err == nil {
			later.Timestamp = made.Add(delay).Format(time.RFC3339)
		}
		return eval.New(&later, w.Config, eval.Planned{}, eval.Options{})
	})
}

// Override gives an attribute another value than a world holds, or returns false to leave it.
type Override func(e *eval.Evaluator, instance *planmodel.Instance, name string) (eval.Value, bool)

// Over evaluates in a world of which some attributes are overridden.
func Over(plan *planmodel.Plan, cfg *config.Config, base eval.World, override Override, options eval.Options) *eval.Evaluator {
	world := &overridden{World: base, override: override}
	world.evaluator = eval.New(plan, cfg, world, options)
	return world.evaluator
}

type overridden struct {
	eval.World
	override  Override
	evaluator *eval.Evaluator
}

func (w *overridden) Attribute(instance *planmodel.Instance, name string) eval.Value {
	if value, ok := w.override(w.evaluator, instance, name); ok {
		return value
	}
	return w.World.Attribute(instance, name)
}
