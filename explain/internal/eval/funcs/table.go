// Package funcs holds Terraform's pure functions. Most are cty's own; this package adds those that Terraform defines itself.
package funcs

import (
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Table maps Terraform's names to functions.
var Table = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
		"signum": stdlib.SignumFunc, "sum": sum,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"replace": replace, "split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc,
		"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "length": stdlib.StrlenFunc,
		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
		"basename": total(path.Base), "dirname": total(path.Dir),

		"alltrue": quantifier(false), "anytrue": quantifier(true), "chunklist": stdlib.ChunklistFunc, "coalesce": coalesce,
		"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "flatten": stdlib.FlattenFunc, "index": index,
		"keys": stdlib.KeysFunc, "matchkeys": matchKeys, "merge": stdlib.MergeFunc, "one": one, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
		"transpose": transpose, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"base64decode": partial(base64Decode), "base64encode": encoding.Base64EncodeFunc, "base64gzip": total(Base64Gzip),
		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"textdecodebase64": textDecode, "textencodebase64": textEncode, "urlencode": encoding.URLEncodeFunc,
		"yamldecode": yaml.YAMLDecodeFunc, "yamlencode": yaml.YAMLEncodeFunc, "uuidv5": uuid.V5Func,
		"base64gunzip": partial(base64Gunzip), "urldecode": partial(url.QueryUnescape), "rsadecrypt": rsaDecrypt,

		"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc, "timecmp": timeCompare,
		"cidrhost": cidr.HostFunc, "cidrnetmask": cidr.NetmaskFunc, "cidrsubnet": cidr.SubnetFunc, "cidrsubnets": cidr.SubnetsFunc,
		"cidrcontains": cidrContains,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	}
	for name, digest := range Digests {
		table[name] = total(func(text string) string { return digest([]byte(text)) })
	}
	return table
})

// CollectionWanted returns the type to which a function converts one of its arguments, if that is a collection.
func CollectionWanted(name string, position int) (cty.Type, bool) {
	parameters := parametersOf(name)
	switch {
	case name == "tolist" || name == "toset":
		return cty.List(cty.DynamicPseudoType), true
	case name == "tomap":
		return cty.Map(cty.DynamicPseudoType), true
	case name == "coalesce" || name == "setproduct":
		// They find a common type themselves.
		return cty.DynamicPseudoType, true
	case len(parameters) == 0:
		return cty.NilType, false
	}
	want := parameters[min(position, len(parameters)-1)].Type
	return want, want.IsCollectionType()
}

// parametersOf lists a function's parameters, with a variadic one last.
func parametersOf(name string) []function.Parameter {
	definition := Table()[name]
	if variadic := definition.VarParam(); variadic != nil {
		return append(definition.Params(), *variadic)
	}
	return definition.Params()
}

// define makes a function whose parameters have the given types.
func define(result cty.Type, compute func(args []cty.Value) (cty.Value, error), parameters ...cty.Type) function.Function {
	spec := function.Spec{Type: function.StaticReturnType(result)}
	for _, parameter := range parameters {
		spec.Params = append(spec.Params, function.Parameter{Type: parameter})
	}
	return newFunction(spec, compute)
}
