package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
)

var (
	// These work on a collection whose elements are not all known.
	shallow = []string{"length", "keys", "values", "merge", "concat", "flatten", "slice", "reverse", "zipmap", "tolist", "tomap", "toset",
		"chunklist", "coalescelist", "coalesce", "one", "setproduct", "contains", "formatlist", "alltrue", "anytrue"}
	// These leave gzip in their arguments recognisable.
	gzipSafe = []string{"base64gunzip", "base64encode", "base64gzip", "join", "format", "yamlencode", "jsonencode", "indent", "trimspace", "chomp", "tostring", "compact"}
	// These fail for reasons in the data, never for want of a type, so that try() can rely on the failure.
	failByData = []string{"regex", "jsondecode", "yamldecode", "csvdecode", "base64decode", "tonumber", "tobool", "coalesce", "coalescelist",
		"one", "index", "slice", "parseint", "cidrhost", "cidrsubnet", "cidrnetmask", "timecmp", "urldecode"}
	// These may fail here where Terraform does not: it knows more character sets, keys and forms of address.
	lessCapable = []string{"textencodebase64", "textdecodebase64", "base64gunzip", "rsadecrypt", "cidrcontains"}
)

// pure evaluates a function whose result depends on its arguments alone.
func (e *Evaluator) pure(call *hclsyntax.FunctionCallExpr, args []Value) (Value, error) {
	name := functionName(call)
	if (name == "contains" || name == "index") && len(args) == 2 {
		switch at, isIndexed := args[0].position(args[1]); {
		case isIndexed && name == "contains":
			return derive(cty.BoolVal(at >= 0), args...), nil
		case isIndexed && at >= 0 && !args[0].Data.Type().IsSetType():
			return derive(cty.NumberIntVal(int64(at)), args...), nil
		}
	}
	failure := func(kind report.Kind) Value {
		return e.unsupported(&report.Statement{Kind: kind, Subject: name + "()", Location: report.At(call.NameRange)}, args)
	}
	if _, ok := funcs.Table()[name]; !ok {
		return failure(report.FunctionMissing), nil
	}
	data, err := e.prepare(name, args)
	if err != nil {
		return Value{}, err
	}
	if !slices.Contains(shallow, name) && slices.ContainsFunc(args, func(arg Value) bool { return !arg.isWhollyKnown() }) {
		return e.ofUnknown(name, args), nil
	}
	cost := funcs.CostOf(name, data)
	if cost.Growth > maxWeight*bytesPerStep {
		return Value{}, errTooLarge
	}
	if err := e.spend(operatorSteps + int(min((cost.Growth+cost.Search)/bytesPerStep, maxSteps))); err != nil {
		return Value{}, err
	}
	if funcs.ReadsNumbers(name) && slices.ContainsFunc(data, holdsHugeNumberText) {
		return Value{}, errHugeNumber
	}
	output, err := funcs.Call(name, data)
	switch {
	case err == nil:
	case slices.Contains(failByData, name) || originOfAll(args) == nil && !slices.Contains(lessCapable, name):
		return Value{}, errInvalid
	default:
		return failure(report.FunctionFails), nil
	}
	result, rearranged := rearrange(name, args, output)
	if !rearranged {
		result = derive(output, args...)
		result = result.Remarked(functionRemarks(name, result))
	}
	if err := checkSize(result); err != nil {
		return Value{}, err
	}
	return result, e.spend(result.weight)
}

// prepare returns the data of a function's arguments, in the form that cty converts fastest, and pays for that.
func (e *Evaluator) prepare(name string, args []Value) ([]cty.Value, error) {
	data := make([]cty.Value, len(args))
	for n, arg := range args {
		if err := checkSize(arg); err != nil {
			return nil, err
		}
		steps := arg.weight
		data[n] = arg.Data
		if want, unifies := funcs.CollectionWanted(name, n); unifies {
			data[n] = collected(arg.Data, want)
			steps += unifyingSteps(data[n].Type())
		}
		if err := e.spend(steps); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// ofUnknown is the result of a function that needs all of its arguments, when some part of them is unknown.
func (e *Evaluator) ofUnknown(name string, args []Value) Value {
	result := derive(e.unknownResult(name, args), args...)
	switch name {
	case "base64encode", "base64gzip":
		result.Fragments, result.encoded = args[0].Fragments, true
	case "startswith", "index":
		if !result.Data.IsKnown() {
			result = perhapsKnown(result)
		}
	case "sort":
		// Terraform keeps the length of a list whose elements are unknown.
		if args[0].Data.IsKnown() {
			result = perhapsKnown(result)
		}
	}
	return result
}

// perhapsKnown marks a result that Terraform can sometimes work out although an ingredient is unknown.
func perhapsKnown(value Value) Value {
	value.Origin = Origin{Uncertain: true, MayBeRefined: true}.from(value.Origin)
	return value
}

func holdsHugeNumberText(data cty.Value) bool {
	for _, part := range cty.DeepValues(data) {
		if mayBeHugeNumber(part) {
			return true
		}
	}
	return false
}

func functionRemarks(name string, result Value) (remarks Remarks) {
	if result.Remarks().OwnGzip && !slices.Contains(gzipSafe, name) {
		remarks.Inexact = &report.Statement{Kind: report.FunctionOfGzip, Subject: name + "()"}
	}
	remarks.OwnGzip = name == "base64gzip"
	// Terraform does not mark what it decrypts.
	remarks.Sensitive = name == "rsadecrypt"
	return remarks
}

// unsupported is the result of a function that is not evaluated. Any function of an unknown value is unknown.
func (e *Evaluator) unsupported(doubt *report.Statement, args []Value) Value {
	result := doubted(doubt, originsOf(args)...)
	result.Origin.Uncertain = slices.ContainsFunc(args, func(arg Value) bool { return arg.UnknownToTerraform() && arg.Data.IsKnown() })
	return result
}
