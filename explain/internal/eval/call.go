package eval

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

func functionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// functionCall evaluates one call of a function.
type functionCall struct {
	syntax *hclsyntax.FunctionCallExpr
	name   string
	f      frame
}

// statement says something of this call.
func (c functionCall) statement(kind report.Kind) *report.Statement {
	return &report.Statement{Kind: kind, Subject: c.name + "()", Location: report.At(c.syntax.NameRange)}
}

// origin is that of a result that the call itself brings in, such as the time.
func (c functionCall) origin(kind Kind) *Origin {
	return &Origin{Kind: kind, Scope: c.f.scope, Name: c.name + "()", Range: c.syntax.NameRange}
}

func (c functionCall) eval() (Value, error) {
	// These look at their arguments' expressions, not just at their values.
	switch arity := len(c.syntax.Args); {
	case c.f.isInTemplateProvider() && !funcs.InTemplateProvider(c.name):
		return doubted(c.statement(report.NotInTemplateProvider), c.f.mentionSyntax(c.syntax).Origin), nil
	case c.syntax.ExpandFinal:
	case c.name == "try" || c.name == "can":
		return c.tryOrCan()
	case c.name == "convert" && arity == 2:
		return c.convert()
	case c.name == "issensitive" && arity == 1:
		return c.isSensitive()
	case c.name == "ephemeralasnull" && arity == 1:
		return c.ephemeralAsNull(exprInFrame{c.syntax.Args[0], c.f})
	}
	args, err := c.f.each(c.syntax.Args)
	if err != nil {
		return Value{}, err
	}
	if last := len(args) - 1; c.syntax.ExpandFinal {
		if !isIterable(args[last]) {
			return blocked(args[last], func() Value { return derive(cty.DynamicVal, args...) }), nil
		}
		if !planmodel.IsSequence(args[last].Data) {
			return Value{}, errInvalid
		}
		shape := args[last].shapeOrigin()
		result, err := c.apply(append(args[:last:last], args[last].elements()...))
		return result.dependingOn(shape), err
	}
	return c.apply(args)
}

func (c functionCall) apply(args []Value) (Value, error) {
	switch {
	case fileArity(c.name) > 0:
		return c.fileFunction(args)
	case c.name == "timestamp" || c.name == "uuid" || c.name == "bcrypt":
		origin := c.origin(Impure)
		origin.Unknown, origin.Doubt = true, &report.Statement{Kind: report.NewOnEveryApply, Subject: c.name + "()"}
		return derive(cty.UnknownVal(cty.String), append(args, Value{Origin: origin})...), nil
	case c.name == "plantimestamp" && c.f.e.Plan.Timestamp != "":
		return derive(cty.StringVal(c.f.e.Plan.Timestamp), Value{Origin: c.origin(Impure)}), nil
	case (c.name == "sensitive" || c.name == "nonsensitive") && len(args) == 1:
		return args[0].Remarked(Remarks{Sensitive: c.name == "sensitive"}), nil
	case c.name == "abspath" && len(args) == 1:
		return c.absolutePath(args[0]), nil
	case c.name == "pathexpand" && len(args) == 1:
		return c.expandedPath(args[0]), nil
	case c.name == "templatestring" && len(args) == 2:
		return c.renderCall(args[0], "", args[1])
	case c.name == "lookup" && len(args) >= 2 && len(args) <= 3:
		return c.lookup(args)
	case c.name == "element" && len(args) == 2:
		return c.element(args[0], args[1])
	case c.name == "length" && len(args) == 1 && isCollection(args[0].Data) && isIterable(args[0]):
		return derive(cty.NumberIntVal(int64(args[0].Data.LengthInt()))).dependingOn(args[0].keysOrigin()), nil
	}
	return c.pure(args)
}

func (c functionCall) convert() (Value, error) {
	value, err := c.f.eval(c.syntax.Args[0])
	if err != nil {
		return Value{}, err
	}
	if constraint, ok := config.ParseConstraint(c.syntax.Args[1]); ok {
		return constrain(&c.f.e.budget, value, constraint, "convert()")
	}
	return doubted(c.statement(report.FunctionFails), value.Origin), nil
}

// lookup gives unknown for a map with any unknown member where old versions of Terraform do.
func (c functionCall) lookup(args []Value) (Value, error) {
	mapping, key := args[0], args[1]
	if !mapping.Data.IsKnown() || !key.Data.IsKnown() || mapping.UnknownToTerraform() && !c.f.e.options.AtApply && !c.f.e.Plan.Version.AtLeast(1, 0, 0) {
		return blocked(derive(cty.DynamicVal, mapping, key), func() Value { return derive(cty.DynamicVal, args...) }), nil
	}
	if _, err := keyText(key); err != nil || !planmodel.IsMapping(mapping.Data) {
		return Value{}, errInvalid
	}
	value, err := mapping.index(key.Data)
	if err != nil && len(args) == 3 {
		value, err = args[2].dependingOn(mapping.shapeOrigin()), nil
		if mapping.Data.Type().IsMapType() && mapping.Data.Type().ElementType() == cty.String {
			if text, ok := planmodel.Text(value.Data); ok {
				value = value.convertedTo(cty.StringVal(text))
			}
		} else if mapping.untyped && mayBecomeText(value.Data) {
			value = value.Remarked(Remarks{Inexact: &report.Statement{Kind: report.DefaultUntyped}})
		}
	}
	return value.dependingOn(asSelector(key.Origin)), err
}

func (c functionCall) element(list, index Value) (Value, error) {
	if !list.Data.IsKnown() || !index.Data.IsKnown() {
		return blockedByUnknown(list, index), nil
	}
	var position int
	if _, err := fmt.Sscanf(planmodel.TextOf(index.Data)+"\n", "%d\n", &position); err != nil || !planmodel.IsSequence(list.Data) || list.Data.LengthInt() == 0 {
		return Value{}, errInvalid
	}
	if position < 0 && !c.f.e.Plan.Version.AtLeast(1, 10, 0) {
		return Value{}, errInvalid
	}
	length := list.Data.LengthInt()
	value, err := list.index(cty.NumberIntVal(int64((position%length + length) % length)))
	return value.dependingOn(asSelector(index.Origin)), err
}
