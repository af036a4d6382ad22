package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
)

var (
	// These work on a collection whose elements are not all known.
	acceptUnknownElements = []string{"length", "keys", "values", "merge", "concat", "flatten", "slice", "reverse", "zipmap", "tolist", "tomap", "toset",
		"chunklist", "coalescelist", "coalesce", "one", "setproduct", "contains", "formatlist", "alltrue", "anytrue"}
	// These leave gzip in their arguments recognisable.
	keepGzipIntact = []string{"base64gunzip", "base64encode", "base64gzip", "join", "format", "yamlencode", "jsonencode",
		"indent", "trimspace", "chomp", "tostring", "compact"}
	// These fail for reasons in the data, never for want of a type, so that try() can rely on the failure.
	failOnlyByData = []string{"regex", "jsondecode", "yamldecode", "csvdecode", "base64decode", "tonumber", "tobool", "coalesce", "coalescelist",
		"one", "index", "slice", "parseint", "cidrhost", "cidrsubnet", "cidrnetmask", "timecmp", "urldecode"}
	// These may fail here where Terraform does not: it knows more character sets, keys and forms of address.
	narrowerThanTerraform = []string{"textencodebase64", "textdecodebase64", "base64gunzip", "rsadecrypt", "cidrcontains"}
)

// pure evaluates a function whose result depends on its arguments alone.
func (c functionCall) pure(args []Value) (Value, error) {
	if (c.name == "contains" || c.name == "index") && len(args) == 2 {
		switch at, isIndexed := args[0].position(args[1]); {
		case isIndexed && c.name == "contains":
			return derive(cty.BoolVal(at >= 0), args...), nil
		case isIndexed && at >= 0 && !args[0].Data.Type().IsSetType():
			return derive(cty.NumberIntVal(int64(at)), args...), nil
		}
	}
	if _, ok := funcs.Table()[c.name]; !ok {
		return c.unsupported(report.FunctionMissing, args), nil
	}
	data, err := c.prepare(args)
	if err != nil {
		return Value{}, err
	}
	if !slices.Contains(acceptUnknownElements, c.name) && slices.ContainsFunc(args, func(arg Value) bool { return !arg.isWhollyKnown() }) {
		return c.ofUnknown(args), nil
	}
	cost := funcs.CostOf(c.name, data)
	if cost.Growth > maxSize*bytesPerStep {
		return Value{}, errTooLarge
	}
	if err := c.f.spend(operatorSteps + int(min((cost.Growth+cost.Search)/bytesPerStep, maxSteps))); err != nil {
		return Value{}, err
	}
	if funcs.ReadsNumbers(c.name) && slices.ContainsFunc(data, holdsHugeNumberText) {
		return Value{}, errHugeNumber
	}
	output, err := funcs.Call(c.name, data)
	switch {
	case err == nil:
	case slices.Contains(failOnlyByData, c.name) || originOfAll(args) == nil && !slices.Contains(narrowerThanTerraform, c.name):
		return Value{}, errInvalid
	default:
		return c.unsupported(report.FunctionFails, args), nil
	}
	result, rearranged := rearrange(c.name, args, output)
	if !rearranged {
		result = derive(output, args...)
		result = result.Remarked(functionRemarks(c.name, result))
	}
	if err := checkSize(result); err != nil {
		return Value{}, err
	}
	return result, c.f.spend(result.size)
}

// prepare returns the data of a function's arguments, in the form that cty converts fastest, and pays for that.
func (c functionCall) prepare(args []Value) ([]cty.Value, error) {
	data := make([]cty.Value, len(args))
	for n, arg := range args {
		if err := checkSize(arg); err != nil {
			return nil, err
		}
		steps := arg.size
		data[n] = arg.Data
		if want, unifies := funcs.CollectionWanted(c.name, n); unifies {
			data[n] = asCollections(arg.Data, want)
			steps += unifyingSteps(data[n].Type())
		}
		if err := c.f.spend(steps); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// ofUnknown is the result of a function that needs all of its arguments, when some part of them is unknown.
func (c functionCall) ofUnknown(args []Value) Value {
	result := derive(c.unknownResult(args), args...)
	switch c.name {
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

func functionRemarks(name string, result Value) (remarks Remarks) {
	if result.Remarks().OwnGzip && !slices.Contains(keepGzipIntact, name) {
		remarks.Inexact = &report.Statement{Kind: report.FunctionOfGzip, Subject: name + "()"}
	}
	remarks.OwnGzip = name == "base64gzip"
	// Terraform does not mark what it decrypts.
	remarks.Sensitive = name == "rsadecrypt"
	return remarks
}

// unsupported is the result of a call that is not evaluated. Any function of an unknown value is unknown.
func (c functionCall) unsupported(why report.Kind, args []Value) Value {
	result := doubted(c.statement(why), originsOf(args)...)
	result.Origin.Uncertain = slices.ContainsFunc(args, func(arg Value) bool { return arg.UnknownToTerraform() && arg.Data.IsKnown() })
	return result
}
