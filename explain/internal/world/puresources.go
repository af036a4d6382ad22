package world

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/internal/iampolicy"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	defaultBoundary    = "MIMEBOUNDARY"
	defaultContentType = "text/plain"
)

// Renderer computes one result of a pure source from its arguments, as the provider does.
type Renderer func(e *eval.Evaluator, read *planmodel.Instance, argument func(name string) eval.Value) eval.Value

// renderers are found by the provider table's name for them, and then by the result.
var renderers = map[provider.Renderer]map[string]Renderer{
	provider.RendersTemplate:  {"rendered": renderTemplateFile},
	provider.RendersCloudInit: {"rendered": renderCloudInit},
	provider.RendersIAMPolicy: {"json": policyRenderer(iampolicy.Indented), "minified_json": policyRenderer(iampolicy.Minified)},
}

// RendererOf returns nil for a result that only the provider can compute.
func RendererOf(read *planmodel.Instance, result string) Renderer {
	source, _ := provider.PureSourceOf(read.Resource.Type)
	return renderers[source.Renderer][result]
}

// Recompute works out a result of a data source from its block, in any world. It returns false if it has no renderer.
func Recompute(e *eval.Evaluator, read *planmodel.Instance, name string) (eval.Value, bool) {
	if !read.Resource.IsData() || RendererOf(read, name) == nil || e.Resource(read) == nil {
		return eval.Value{}, false
	}
	return RendererOf(read, name)(e, read, func(name string) eval.Value { return e.Argument(read, name) }), true
}

func policyRenderer(layout iampolicy.Layout) Renderer {
	return func(_ *eval.Evaluator, read *planmodel.Instance, argument func(string) eval.Value) eval.Value {
		members := map[string]eval.Value{}
		for _, name := range iampolicy.Arguments {
			members[name] = argument(name)
		}
		arguments := eval.Object(members)
		if !arguments.Data.IsWhollyKnown() {
			return HeldUp(arguments)
		}
		text, err := iampolicy.Render(arguments.Data, layout)
		if err != nil {
			return eval.Unknown(eval.Remarks{Doubt: &report.Statement{Kind: report.OnlyProviderRenders, Subject: read.Address()}})
		}
		var remarks eval.Remarks
		if planned := read.Planned(); planned != nil && !planned.Has("minified_json") {
			// Older releases of the provider write the same policy in other words, such as with an empty Sid.
			remarks.Inexact = &report.Statement{Kind: report.RenderedOtherwise, Subject: read.Address()}
		}
		return eval.Known(cty.StringVal(text), remarks, arguments)
	}
}

// Constant is a text that comes from nowhere.
func Constant(text string) eval.Value { return eval.Known(cty.StringVal(text), eval.Remarks{}) }

// HeldUp is a result that cannot be worked out for want of its ingredients.
func HeldUp(ingredients ...eval.Value) eval.Value {
	return eval.Known(cty.DynamicVal, eval.Remarks{}, ingredients...)
}

// renderTemplateFile passes each variable as a string, as the provider does.
func renderTemplateFile(e *eval.Evaluator, read *planmodel.Instance, argument func(string) eval.Value) eval.Value {
	given := argument("vars")
	if !given.Data.IsKnown() {
		return HeldUp(given)
	}
	variables := map[string]eval.Value{}
	for _, name := range planmodel.MemberNames(given.Data) {
		variable := given.Part(config.Named(name))
		if text, ok := planmodel.Text(variable.Data); ok {
			variables[name] = eval.Known(cty.StringVal(text), eval.Remarks{}, variable)
		} else if !variable.Data.IsKnown() {
			variables[name] = variable
		}
	}
	return e.Render(read, argument("template"), variables)
}

// renderCloudInit writes the multi-part document of the cloudinit and template providers.
func renderCloudInit(e *eval.Evaluator, read *planmodel.Instance, argument func(string) eval.Value) eval.Value {
	parts := argument("part")
	settings := eval.Tuple([]eval.Value{argument("gzip"), argument("base64_encode"), argument("boundary")})
	if !planmodel.IsSequence(parts.Data) || !settings.Data.IsWhollyKnown() {
		return HeldUp(parts, settings)
	}
	boundary := cmp.Or(planmodel.TextOf(argument("boundary").Data), defaultBoundary)
	pieces := []eval.Value{eval.Known(cty.StringVal(
		fmt.Sprintf("Content-Type: multipart/mixed; boundary=\"%s\"\nMIME-Version: 1.0\r\n", boundary)), eval.Remarks{}, settings)}
	for index := range parts.Data.LengthInt() {
		part := parts.Part(planmodel.Key{Kind: planmodel.IndexKey, Index: index})
		member := func(name string) eval.Value { return part.Part(config.Named(name)) }
		described := eval.Tuple([]eval.Value{member("filename"), member("content_type"), member("merge_type")})
		if !described.Data.IsWhollyKnown() {
			return HeldUp(described)
		}
		header := "\r\n--" + boundary + "\r\n" + partHeader(planmodel.Elements(described.Data))
		pieces = append(pieces, eval.Known(cty.StringVal(header), eval.Remarks{}, described), member("content"))
	}
	document := e.Join(read, append(pieces, Constant("\r\n--"+boundary+"--\r\n")))
	isOn := func(name string) bool { return planmodel.TextOf(argument(name).Data) != "false" }
	switch {
	case !isOn("base64_encode"):
		return document
	case !document.Data.IsKnown():
		return document.Encoded()
	}
	content := []byte(document.Data.AsString())
	if isOn("gzip") {
		content = funcs.Gzip(content)
	}
	return eval.Known(cty.StringVal(base64.StdEncoding.EncodeToString(content)), eval.Remarks{OwnGzip: isOn("gzip")}, document)
}

func partHeader(described []cty.Value) (header string) {
	filename, contentType, mergeType := planmodel.TextOf(described[0]), planmodel.TextOf(described[1]), planmodel.TextOf(described[2])
	if filename != "" {
		header = "Content-Disposition: attachment; filename=\"" + filename + "\"\r\n"
	}
	header += "Content-Transfer-Encoding: 7bit\r\nContent-Type: " + cmp.Or(contentType, defaultContentType) + "\r\nMime-Version: 1.0\r\n"
	if mergeType != "" {
		header += "X-Merge-Type: " + mergeType + "\r\n"
	}
	return header + "\r\n"
}
