package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// isIterable is false for an unknown collection, and for a set whose elements may yet turn out equal.
func isIterable(collection Value) bool {
	return collection.Data.IsKnown() && (!collection.Data.Type().IsSetType() || collection.isWhollyKnown())
}

// blocked is the result of an expression that an unknown value holds up. If Terraform knows that value,
// it got further, and the cause may be anything else that the expression mentions.
func blocked(by Value, rest func() Value) Value {
	if by.UnknownToTerraform() {
		return derive(cty.DynamicVal, by)
	}
	return doubted(by.Remarks().Doubt, by.Origin, rest().Origin)
}

// blockedByUnknown is blocked for a call, of whose arguments some are unknown.
func blockedByUnknown(args ...Value) Value {
	unknown := slices.DeleteFunc(slices.Clone(args), func(arg Value) bool { return arg.Data.IsKnown() })
	return blocked(derive(cty.DynamicVal, unknown...), func() Value { return derive(cty.DynamicVal, args...) })
}

// perhapsKnown marks a result that Terraform can sometimes work out although an ingredient is unknown.
func perhapsKnown(value Value) Value {
	value.Origin = Origin{Uncertain: true, MayBeRefined: true}.from(value.Origin)
	return value
}
