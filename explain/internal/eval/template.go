package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// concatenate joins the parts of a string. If some are unknown, the rest is kept as fragments.
func (e *Evaluator) concatenate(parts []Value) (Value, error) {
	var pieces []string
	weight := 0
	for n := range parts {
		piece, ok := planmodel.Text(parts[n].Data)
		if ok {
			pieces = append(pieces, piece)
		} else if parts[n].Data.IsKnown() {
			return Value{}, errInvalid
		}
		weight += parts[n].weight
	}
	if weight > maxWeight {
		return Value{}, errTooLarge
	}
	if err := e.spend(weight); err != nil {
		return Value{}, err
	}
	if len(pieces) == len(parts) {
		return derive(cty.StringVal(strings.Join(pieces, "")), parts...), nil
	}
	value := derive(e.unknownText(parts), parts...)
	value.Fragments = fragmentsOf(parts)
	value.weight += len(value.Fragments)
	return value, nil
}

// fragmentsOf returns the text that a string made of the parts is sure to hold.
func fragmentsOf(parts []Value) (fragments []string) {
	for _, part := range parts {
		piece, isKnown := planmodel.Text(part.Data)
		switch {
		case isKnown && isExact(part):
			fragments = append(fragments, piece)
		case !isKnown && !part.encoded && part.Remarks().Guessed == nil:
			fragments = append(fragments, part.Fragments...)
		}
	}
	return fragments
}

// Join makes one string of the parts, on behalf of a data source.
func (e *Evaluator) Join(instance *planmodel.Instance, parts []Value) Value {
	return e.onBehalfOf(instance, func(frame) (Value, error) { return e.concatenate(parts) })
}

func (e *Evaluator) onBehalfOf(instance *planmodel.Instance, evaluate func(frame) (Value, error)) Value {
	f := e.frameOf(instance)
	return e.isolated(f, e.Resource(instance).Range, func() []config.Reference { return nil }, func() (Value, error) { return evaluate(f) }).withoutGuesses()
}

// Render evaluates a template with the given variables, as the template_file data source does.
// Its files are found from the root module's folder, and its functions are those of Terraform 0.12.
func (e *Evaluator) Render(instance *planmodel.Instance, template Value, variables map[string]Value) Value {
	return e.onBehalfOf(instance, func(f frame) (Value, error) {
		if !template.Data.IsKnown() {
			return e.heldUpTemplate(template, Object(variables)), nil
		}
		inner := frame{scope: f.scope, template: &rendering{byProvider: true}}
		for name, value := range variables {
			inner = inner.bind(name, nil, value)
		}
		result, err := e.render(template, "", inner)
		if err != nil {
			return Value{}, err
		}
		return e.concatenate([]Value{result})
	})
}

// rendering describes the templates that are being rendered, one inside another.
type rendering struct {
	// calls counts the calls of templatefile() and templatestring().
	calls int
	// byProvider is true when the outermost template is that of a template_file data source.
	byProvider bool
}

func (f frame) isInTemplateProvider() bool { return f.template != nil && f.template.byProvider }

// renderCall evaluates a call of templatefile() or templatestring(). Only OpenTofu lets one lead to another.
func (e *Evaluator) renderCall(call *hclsyntax.FunctionCallExpr, template Value, name string, variables Value, f frame) (Value, error) {
	var nested rendering
	if f.template != nil {
		nested = *f.template
	}
	nested.calls++
	switch {
	case nested.calls > maxTemplateDepth:
		return Value{}, errTooRecursive
	case nested.calls > 1 && (nested.byProvider || !e.Config.ByOpenTofu()):
		doubt := &report.Statement{Kind: report.TemplatesNest, Subject: functionName(call) + "()", Location: report.At(call.NameRange)}
		return doubted(doubt, template.Origin, variables.Origin), nil
	case !template.Data.IsKnown() || !variables.Data.IsKnown():
		return e.heldUpTemplate(template, variables), nil
	}
	inner := frame{scope: f.scope, template: &nested}
	if !variables.Data.IsNull() {
		entries, err := variables.entries()
		if err != nil {
			return Value{}, err
		}
		for _, entry := range entries {
			inner = inner.bind(planmodel.TextOf(entry.key.Data), nil, entry.value)
		}
	}
	return e.render(template, name, inner)
}

func (e *Evaluator) heldUpTemplate(template, variables Value) Value {
	return e.blocked(derive(cty.DynamicVal, unknownOf(template, variables)...), func() Value { return derive(cty.DynamicVal, template, variables) })
}

// render evaluates a known template that comes from the named file, or from a string if the name is empty.
func (e *Evaluator) render(template Value, name string, inner frame) (Value, error) {
	syntax, err := e.parseTemplate(template, name)
	if err != nil {
		return Value{}, err
	}
	result, err := e.eval(syntax, inner)
	return result.given(template.Origin), err
}

func unknownOf(values ...Value) (unknown []Value) {
	for _, value := range values {
		if !value.Data.IsKnown() {
			unknown = append(unknown, value)
		}
	}
	return unknown
}

type templateKey struct{ file, text string }

func templateLimit(refusal *config.LimitError) limitError {
	if refusal.Line > 0 {
		return limitError{report.PastTemplateNesting, refusal.Limit}
	}
	return limitError{report.PastTemplateWords, refusal.Limit}
}

func (e *Evaluator) parseTemplate(template Value, name string) (hclsyntax.Expression, error) {
	text, err := keyText(template)
	if err == nil {
		err = e.spend(template.weight)
	}
	if err != nil {
		return nil, err
	}
	key := templateKey{name, text}
	if e.templates[key] == nil {
		// Parsing costs far more for each byte than copying does.
		const parseCost = 4
		if err := e.spend(template.weight * parseCost); err != nil {
			return nil, err
		}
		if err := config.CheckParsable([]byte(text), hclsyntax.LexTemplate); err != nil {
			return nil, templateLimit(err)
		}
		syntax, diags := hclsyntax.ParseTemplate([]byte(text), name, hcl.InitialPos)
		if diags.HasErrors() {
			return nil, errInvalid
		}
		e.templates[key] = syntax
	}
	return e.templates[key], nil
}
