package eval

import (
	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// World says what resources and data sources hold.
type World interface {
	Attribute(instance *planmodel.Instance, name string) Value
	Exists(instance *planmodel.Instance) bool
}

// Planned is the world as Terraform saw it while planning.
type Planned struct{}

// Attribute returns the planned value.
func (Planned) Attribute(instance *planmodel.Instance, name string) Value {
	if instance.Planned() == nil {
		return doubted(&report.Statement{Kind: report.NoValuesInPlan, Subject: instance.Address()})
	}
	value := derive(instance.Planned().Get(name))
	if instance.Planned().Unknown(name) {
		value.Origin = &Origin{Unknown: true}
	}
	return value
}

// Exists is false for what the plan removes.
func (Planned) Exists(instance *planmodel.Instance) bool { return !instance.Removed() }

// Options vary how an Evaluator works.
type Options struct {
	// AtApply evaluates as Terraform will once everything is known, so that an unknown
	// member does not spoil a lookup() of another.
	AtApply bool
	// ByMention follows each expression's references and evaluates nothing.
	ByMention bool
	// Rewrite changes the text of each file as it is read.
	Rewrite func([]byte) []byte
}

// Evaluator evaluates one configuration in one world, and remembers the results.
type Evaluator struct {
	Plan   *planmodel.Plan
	Config *config.Config

	world   World
	options Options
	root    *Scope
	budget  budget

	arguments, attributes map[instanceField]*Value
	templates             parsedTemplates
	keyDepths             keyDepths
}

// instanceField names an argument or an attribute of an instance.
type instanceField struct {
	instance *planmodel.Instance
	name     string
}

// New makes an Evaluator.
func New(plan *planmodel.Plan, cfg *config.Config, world World, options Options) *Evaluator {
	return &Evaluator{
		Plan: plan, Config: cfg, world: world, options: options,
		root:      &Scope{Module: cfg.Root, instance: plan.Root, copies: 1, unmodelled: cfg.Root.Unmodelled},
		budget:    budget{plan: plan, overruns: map[hcl.Range]overrun{}},
		templates: parsedTemplates{}, keyDepths: keyDepths{},
	}
}

// Resource returns the block that declares an instance, or nil.
func (e *Evaluator) Resource(instance *planmodel.Instance) *config.Resource {
	if scope := e.ScopeOf(instance.Module); scope != nil {
		return scope.Module.Resources[instance.Resource]
	}
	return nil
}

func (e *Evaluator) frameOf(instance *planmodel.Instance) frame {
	f := frame{e: e, scope: e.ScopeOf(instance.Module), repetition: e.Resource(instance).Repetition, key: instance.Key}
	if instance.Key.Kind != planmodel.NoKey {
		f.siblings = len(instance.Module.Instances(instance.Resource))
	}
	return f
}

// Argument evaluates an attribute, or the nested blocks of one type, as configured for an instance.
// It is null if it is not set.
func (e *Evaluator) Argument(instance *planmodel.Instance, name string) Value {
	resource := e.Resource(instance)
	switch {
	case resource == nil:
		return doubted(&report.Statement{Kind: report.NoConfiguration, Subject: instance.Address()})
	case !resource.Body.Has(name):
		return derive(planmodel.Null)
	}
	return remember(&e.arguments, instanceField{instance, name}, func() Value {
		return e.frameOf(instance).argument(resource.Body, name).doubtingGuesses().doubtedIfUnmodelled(resource.Unmodelled)
	})
}

// ArgumentAt returns the part of an argument that a path leads to.
func (e *Evaluator) ArgumentAt(instance *planmodel.Instance, path planmodel.Path) Value {
	value := e.Argument(instance, path[0].Name)
	for _, key := range path[1:] {
		value = value.Part(key)
	}
	return value
}

// Expr evaluates an expression within an instance's block.
func (e *Evaluator) Expr(instance *planmodel.Instance, expr *config.Expr) Value {
	return e.frameOf(instance).evalOrDoubt(expr).doubtingGuesses()
}

// In evaluates an expression at the top level of a module instance.
func (e *Evaluator) In(scope *Scope, expr *config.Expr) Value {
	return frame{e: e, scope: scope}.evalOrDoubt(expr).doubtingGuesses()
}
