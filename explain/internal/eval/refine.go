package eval

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/planmodel"
)

// refines is true where Terraform keeps what it knows of an unknown value, such as how a string starts.
// That can decide a condition at plan time, and the unknown value in the condition is then no cause.
func (e *Evaluator) refines() bool { return !e.options.AtApply && e.Plan.Version.AtLeast(1, 6, 0) }

// isExact is false for text that may be other than Terraform's.
func isExact(value Value) bool {
	remarks := value.Remarks()
	return remarks.Inexact == nil && remarks.Guessed == nil && !remarks.OwnGzip
}

// isReliable is true for text that is exact, and that the apply will not change.
func isReliable(value Value) bool { return isExact(value) && !value.Remarks().Stale }

// unknownText is a string that is made of the parts, of which some are unknown.
func (f frame) unknownText(parts []Value) cty.Value {
	if !f.e.refines() {
		return cty.UnknownVal(cty.String)
	}
	// HCL keeps no more of the start than this.
	const maxPrefix = 128
	var prefix strings.Builder
	for _, part := range parts {
		piece, ok := planmodel.Text(part.Data)
		if !ok || !isReliable(part) {
			break
		}
		prefix.WriteString(piece[:min(len(piece), maxPrefix-prefix.Len())])
	}
	return cty.UnknownVal(cty.String).Refine().NotNull().StringPrefix(prefix.String()).NewValue()
}

// unknownResult is what a function gives for arguments of which some are unknown.
func (c functionCall) unknownResult(args []Value) cty.Value {
	switch {
	case !c.f.e.refines() || !isReliable(args[0]):
	case c.name == "format" && args[0].Data.IsKnown():
		start, _, _ := strings.Cut(planmodel.TextOf(args[0].Data), "%")
		return c.f.unknownText([]Value{derive(cty.StringVal(start))})
	case c.name == "startswith" && len(args) == 2 && isReliable(args[1]):
		return startsWith(args[0].Data, args[1].Data)
	case c.name == "jsonencode" && len(args) == 1:
		if result, err := funcs.Call(c.name, []cty.Value{args[0].Data}); err == nil {
			return result
		}
	}
	return cty.DynamicVal
}

// startsWith decides, where it can, by the start of a string that is unknown.
func startsWith(text, prefix cty.Value) cty.Value {
	wanted, isKnown := stringOf(prefix)
	if !isKnown || text.Type() != cty.String {
		return cty.DynamicVal
	}
	start := text.Range().StringPrefix()
	if len(start) < len(wanted) {
		return cty.DynamicVal
	}
	return cty.BoolVal(strings.HasPrefix(start, wanted))
}
