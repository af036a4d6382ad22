package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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

	world                 World
	options               Options
	root                  *Scope
	arguments, attributes map[instanceField]*Value
	templates             map[templateKey]hclsyntax.Expression
	varieties             map[varietyKey]variety

	account account
	ledger  ledger
	// depth counts the evaluations that wait for the one in hand.
	depth int
}

// New makes an Evaluator.
func New(plan *planmodel.Plan, cfg *config.Config, world World, options Options) *Evaluator {
	e := &Evaluator{
		Plan: plan, Config: cfg, world: world, options: options,
		templates: map[templateKey]hclsyntax.Expression{},
		varieties: map[varietyKey]variety{},
		ledger:    ledger{wastedAt: map[hcl.Range]overrun{}},
	}
	e.root = &Scope{Module: cfg.Root, instance: plan.Root, copies: 1, unmodelled: cfg.Root.Unmodelled}
	return e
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
		f := e.frameOf(instance)
		value := e.isolated(f, resource.Body.RangeOf(name), func() []config.Reference { return resource.Body.ReferencesOf(name) },
			func() (Value, error) { return e.member(resource.Body, name, f) })
		return value.withoutGuesses().subjectTo(resource.Unmodelled)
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
	return e.standalone(expr, e.frameOf(instance)).withoutGuesses()
}

// In evaluates an expression at the top level of a module instance.
func (e *Evaluator) In(scope *Scope, expr *config.Expr) Value {
	return e.standalone(expr, frame{scope: scope}).withoutGuesses()
}

func (e *Evaluator) standalone(expr *config.Expr, f frame) Value {
	return e.isolated(f, expr.Range, func() []config.Reference { return expr.References }, func() (Value, error) { return e.expr(expr, f) })
}

// isolated evaluates one argument, local, variable or output. If that fails, the result is doubted and mentions refs.
func (e *Evaluator) isolated(f frame, where hcl.Range, refs func() []config.Reference, evaluate func() (Value, error)) Value {
	value, err := e.onOwnAccount(f, where, evaluate)
	if err == nil {
		return value.subjectTo(f.scope.unmodelled)
	}
	doubt := &report.Statement{Kind: report.ExpressionFails, Location: report.At(where)}
	if limit, ok := errors.AsType[limitError](err); ok {
		doubt.Because = limit.statement()
	}
	if errors.Is(err, errTooIndirect) {
		return doubted(doubt)
	}
	return doubted(doubt, e.mention(refs(), f).Origin)
}

// onOwnAccount runs an evaluation whose steps do not count towards the one that needs it.
func (e *Evaluator) onOwnAccount(f frame, where hcl.Range, evaluate func() (Value, error)) (Value, error) {
	if e.depth >= maxReferenceDepth {
		return Value{}, errTooIndirect
	}
	outer := e.account
	e.account, e.depth = account{limit: lightSteps, frame: f, where: where}, e.depth+1
	value, err := evaluate()
	if err == nil {
		err = checkSize(value)
	}
	e.ledger.record(e.account, err)
	e.account, e.depth = outer, e.depth-1
	return value, err
}

func (e *Evaluator) expr(expr *config.Expr, f frame) (Value, error) {
	switch {
	case expr.Syntax != nil && !e.options.ByMention:
		return e.eval(expr.Syntax, f)
	case expr.Constant != cty.NilVal:
		return derive(expr.Constant), nil
	}
	mentioned := e.mention(expr.References, f)
	if expr.Syntax != nil && callsSensitive(expr.Syntax) {
		mentioned = mentioned.Remarked(Remarks{Sensitive: true})
	}
	return mentioned, nil
}

func callsSensitive(expr hclsyntax.Expression) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		found = found || ok && functionName(call) == "sensitive"
		return nil
	})
	return found
}

// isIterable is false for an unknown collection, and for a set whose elements may yet turn out equal.
func isIterable(collection Value) bool {
	return collection.Data.IsKnown() && (!collection.Data.Type().IsSetType() || collection.isWhollyKnown())
}

// blocked is the result of an expression that an unknown value holds up. If Terraform knows that value,
// it got further, and the cause may be anything else that the expression mentions.
func (e *Evaluator) blocked(by Value, rest func() Value) Value {
	if by.UnknownToTerraform() {
		return derive(cty.DynamicVal, by)
	}
	return doubted(by.Remarks().Doubt, by.Origin, rest().Origin)
}
