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
func (f frame) concatenate(parts []Value) (Value, error) {
	var pieces []string
	size := 0
	for n := range parts {
		piece, ok := planmodel.Text(parts[n].Data)
		if ok {
			pieces = append(pieces, piece)
		} else if parts[n].Data.IsKnown() {
			return Value{}, errInvalid
		}
		size += parts[n].size
	}
	if size > maxSize {
		return Value{}, errTooLarge
	}
	if err := f.spend(size); err != nil {
		return Value{}, err
	}
	if len(pieces) == len(parts) {
		return derive(cty.StringVal(strings.Join(pieces, "")), parts...), nil
	}
	value := derive(f.unknownText(parts), parts...)
	value.Fragments = fragmentsOf(parts)
	value.size += len(value.Fragments)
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
	return e.onBehalfOf(instance, func(f frame) (Value, error) { return f.concatenate(parts) })
}

func (e *Evaluator) onBehalfOf(instance *planmodel.Instance, evaluate func(frame) (Value, error)) Value {
	f := e.frameOf(instance)
	return f.orDoubt(e.Resource(instance).Range, func() []config.Reference { return nil }, func() (Value, error) { return evaluate(f) }).doubtingGuesses()
}

// Render evaluates a template with the given variables, as the template_file data source does.
// Its files are found from the root module's folder, and its functions are those of Terraform 0.12.
func (e *Evaluator) Render(instance *planmodel.Instance, template Value, variables map[string]Value) Value {
	return e.onBehalfOf(instance, func(f frame) (Value, error) {
		if !template.Data.IsKnown() {
			return blockedByUnknown(template, Object(variables)), nil
		}
		inner := frame{e: f.e, scope: f.scope, template: &rendering{byProvider: true}}
		for name, value := range variables {
			inner = inner.bind(name, nil, value)
		}
		result, err := inner.render(template, "")
		if err != nil {
			return Value{}, err
		}
		return f.concatenate([]Value{result})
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
func (c functionCall) renderCall(template Value, name string, variables Value) (Value, error) {
	var nested rendering
	if c.f.template != nil {
		nested = *c.f.template
	}
	nested.calls++
	switch {
	case nested.calls > maxTemplateDepth:
		return Value{}, errTooRecursive
	case nested.calls > 1 && (nested.byProvider || !c.f.e.Config.ByOpenTofu()):
		return doubted(c.statement(report.TemplatesNest), template.Origin, variables.Origin), nil
	case !template.Data.IsKnown() || !variables.Data.IsKnown():
		return blockedByUnknown(template, variables), nil
	}
	inner := frame{e: c.f.e, scope: c.f.scope, template: &nested}
	if !variables.Data.IsNull() {
		entries, err := variables.entries()
		if err != nil {
			return Value{}, err
		}
		for _, entry := range entries {
			inner = inner.bind(planmodel.TextOf(entry.key.Data), nil, entry.value)
		}
	}
	return inner.render(template, name)
}

// render evaluates a known template that comes from the named file, or from a string if the name is empty.
func (f frame) render(template Value, name string) (Value, error) {
	syntax, err := f.e.templates.parse(&f.e.budget, template, name)
	if err != nil {
		return Value{}, err
	}
	result, err := f.eval(syntax)
	return result.dependingOn(template.Origin), err
}

// parsedTemplates spares each instance of a block the parsing of the same template.
type parsedTemplates map[templateKey]hclsyntax.Expression

type templateKey struct{ file, text string }

func templateLimit(refusal *config.LimitError) limitError {
	if refusal.Line > 0 {
		return limitError{report.PastTemplateNesting, refusal.Limit}
	}
	return limitError{report.PastTemplateWords, refusal.Limit}
}

func (p parsedTemplates) parse(b *budget, template Value, name string) (hclsyntax.Expression, error) {
	text, err := keyText(template)
	if err == nil {
		err = b.spend(template.size)
	}
	if err != nil {
		return nil, err
	}
	key := templateKey{name, text}
	if p[key] == nil {
		// Parsing costs far more for each byte than copying does.
		const parseCost = 4
		if err := b.spend(template.size * parseCost); err != nil {
			return nil, err
		}
		if err := config.CheckParsable([]byte(text), hclsyntax.LexTemplate); err != nil {
			return nil, templateLimit(err)
		}
		syntax, diags := hclsyntax.ParseTemplate([]byte(text), name, hcl.InitialPos)
		if diags.HasErrors() {
			return nil, errInvalid
		}
		p[key] = syntax
	}
	return p[key], nil
}
