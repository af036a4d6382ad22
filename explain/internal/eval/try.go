package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// tryOrCan evaluates try() and can().
func (c functionCall) tryOrCan() (Value, error) {
	isCan := c.name == "can"
	var failed []*Origin
	for n, arg := range c.syntax.Args {
		value, err := c.f.eval(arg)
		if err != nil || value.isWhollyKnown() {
			if unknown, ok := c.unknownAtPlan(arg); ok {
				return unknown, nil
			}
		}
		if errors.Is(err, errInvalid) {
			// What made it fail may itself rest on an assumption, or be a secret.
			mentioned := c.f.mentionSyntax(arg)
			failed = append(failed, asSelector(mentioned.caveats()))
			continue
		}
		if err == nil && !value.whollyKnown {
			err = c.f.spend(value.size)
		}
		switch {
		case err != nil:
			return Value{}, err
		case !value.isWhollyKnown():
			return blocked(value, func() Value { return c.f.mentionSyntax(&hclsyntax.TupleConsExpr{Exprs: c.syntax.Args[n:]}) }), nil
		case isCan:
			value = derive(cty.True, value)
		}
		return value.dependingOn(join(failed...)), nil
	}
	if isCan {
		return derive(cty.False).dependingOn(join(failed...)), nil
	}
	return Value{}, errInvalid
}

// unknownAtPlan is the result for an argument that Terraform does not try while planning. can(), and try() before
// Terraform 1.7, are unknown if anything that they name holds an unknown value, even in a part that they do not use.
func (c functionCall) unknownAtPlan(arg hclsyntax.Expression) (Value, bool) {
	if c.f.e.options.AtApply || c.name == "try" && c.f.e.Plan.Version.AtLeast(1, 7, 0) {
		return Value{}, false
	}
	var unknown []Value
	_ = hclsyntax.VisitAll(arg, func(node hclsyntax.Node) hcl.Diagnostics {
		if traversal, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
			if named, err := c.f.eval(traversal); err == nil && !named.isWhollyKnown() && named.UnknownToTerraform() {
				unknown = append(unknown, named)
			}
		}
		return nil
	})
	if len(unknown) == 0 {
		return Value{}, false
	}
	return perhapsKnown(derive(cty.DynamicVal, unknown...)), true
}
