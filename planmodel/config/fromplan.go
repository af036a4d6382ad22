package config

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/jsonscan"
)

// planLoader fills the model from a plan's `configuration`, which it reads in place.
// terraform-json is of no use here: it drops single and map blocks.
type planLoader struct {
	config *Config
	raw    []byte
	dec    *jsontext.Decoder
}

func (c *Config) planLoader(raw []byte) planLoader {
	return planLoader{config: c, raw: raw, dec: jsonscan.Over(raw)}
}

// slice consumes the next value and returns it as a part of the plan's own bytes.
func (l planLoader) slice() ([]byte, error) {
	value, err := l.dec.ReadValue()
	if err != nil {
		return nil, err
	}
	end := int(l.dec.InputOffset())
	return l.raw[end-len(value) : end : end], nil
}

func (l planLoader) configuration(root *Module) error {
	if len(l.raw) == 0 {
		return nil
	}
	return jsonscan.Members(l.dec, func(name []byte) error {
		switch string(name) {
		case "root_module":
			return l.module(root)
		case "provider_config":
			return jsonscan.Members(l.dec, func(key []byte) error { return l.provider(string(key)) })
		}
		return jsonscan.Skip(l.dec)
	})
}

func (l planLoader) provider(key string) error {
	provider := &Provider{Body: newBody()}
	l.config.Providers[key] = provider
	var localName, alias string
	err := jsonscan.Members(l.dec, func(name []byte) error {
		switch string(name) {
		case "name":
			return jsonscan.String(l.dec, &localName)
		case "alias":
			return jsonscan.String(l.dec, &alias)
		case "module_address":
			return jsonscan.String(l.dec, &provider.ModulePath)
		case "expressions":
			return l.body(provider.Body)
		case "full_name":
			raw, err := l.dec.ReadValue()
			l.config.byOpenTofu = l.config.byOpenTofu || bytes.Contains(raw, []byte(".opentofu."))
			return err
		}
		return jsonscan.Skip(l.dec)
	})
	provider.Name = providerName(localName, alias)
	return err
}

func newModule(caller *Call) *Module {
	module := &Module{
		Caller: caller, Resources: map[planmodel.ResourceName]*Resource{}, Calls: map[string]*Call{},
		Variables: map[string]*Variable{}, Outputs: map[string]*Output{}, Locals: map[string]*Expr{},
	}
	if caller != nil {
		module.Path = caller.Path()
	}
	return module
}

func (l planLoader) module(module *Module) error {
	each := func(load func(*Module, string) error) error {
		return jsonscan.Members(l.dec, func(name []byte) error { return load(module, string(name)) })
	}
	return jsonscan.Members(l.dec, func(name []byte) error {
		switch string(name) {
		case "resources":
			return jsonscan.Elements(l.dec, func() error { return l.resource(module) })
		case "module_calls":
			return each(l.call)
		case "variables":
			return each(l.variable)
		case "outputs":
			return each(l.output)
		}
		return jsonscan.Skip(l.dec)
	})
}

// meta reads a member that resources and calls have in common, and skips any other.
func (l planLoader) meta(name []byte, repetition *Repetition, dependsOn *[]Reference) (err error) {
	switch string(name) {
	case "count_expression":
		repetition.Count, err = l.expression()
	case "for_each_expression":
		repetition.ForEach, err = l.expression()
	case "depends_on":
		*dependsOn, err = l.dependsOn()
	default:
		err = jsonscan.Skip(l.dec)
	}
	return err
}

func (l planLoader) dependsOn() ([]Reference, error) {
	var texts []string
	var refs []Reference
	err := jsonscan.Strings(l.dec, &texts)
	for _, text := range texts {
		if ref, ok := ParseReference(text); ok {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

func (l planLoader) resource(module *Module) error {
	resource := &Resource{Module: module, Body: newBody()}
	err := jsonscan.Members(l.dec, func(name []byte) error {
		switch string(name) {
		case "mode":
			return jsonscan.String(l.dec, &resource.Name.Mode)
		case "type":
			return jsonscan.String(l.dec, &resource.Name.Type)
		case "name":
			return jsonscan.String(l.dec, &resource.Name.Name)
		case "provider_config_key":
			return jsonscan.String(l.dec, &resource.Provider)
		case "expressions":
			return l.sharedBody(&resource.Body)
		case "provisioners":
			provisioners, err := l.value()
			for _, provisioner := range planmodel.Elements(provisioners) {
				resource.Provisioners = append(resource.Provisioners, planmodel.TextOf(planmodel.Member(provisioner, "type")))
			}
			return err
		}
		return l.meta(name, &resource.Repetition, &resource.DependsOn)
	})
	module.Resources[resource.Name] = resource
	return err
}

func (l planLoader) call(module *Module, callName string) error {
	call := &Call{Parent: module, Name: callName, Arguments: map[string]*Expr{}, config: l.config}
	module.Calls[callName] = call
	return jsonscan.Members(l.dec, func(name []byte) (err error) {
		switch string(name) {
		case "source":
			return jsonscan.String(l.dec, &call.Source)
		case "module":
			call.planned, err = l.slice()
			if module.Caller == nil {
				call.planned = l.config.plan.CalledModules[callName]
			}
			return err
		case "expressions":
			return l.body(&Body{Attributes: call.Arguments, Blocks: map[string][]*Block{}})
		}
		return l.meta(name, &call.Repetition, &call.DependsOn)
	})
}

func (l planLoader) variable(module *Module, variableName string) error {
	variable := &Variable{Constraint: Constraint{Type: cty.DynamicPseudoType}}
	module.Variables[variableName] = variable
	return jsonscan.Members(l.dec, func(name []byte) error {
		switch string(name) {
		case "default":
			raw, err := l.dec.ReadValue()
			variable.Default = planmodel.DecodeValue(raw)
			return err
		case "sensitive":
			return jsonscan.Bool(l.dec, &variable.Sensitive)
		}
		return jsonscan.Skip(l.dec)
	})
}

func (l planLoader) output(module *Module, outputName string) error {
	output := &Output{Value: &Expr{}}
	module.Outputs[outputName] = output
	return jsonscan.Members(l.dec, func(name []byte) (err error) {
		switch string(name) {
		case "expression":
			output.Value, err = l.expression()
		case "sensitive":
			err = jsonscan.Bool(l.dec, &output.Sensitive)
		case "depends_on":
			output.DependsOn, err = l.dependsOn()
		default:
			err = jsonscan.Skip(l.dec)
		}
		return err
	})
}

func (l planLoader) value() (cty.Value, error) {
	raw, err := l.dec.ReadValue()
	return planmodel.DecodeValue(raw), err
}

func (l planLoader) expression() (*Expr, error) {
	value, err := l.value()
	return plannedExpr(planmodel.Members(value)), err
}

func (l planLoader) body(into *Body) error {
	value, err := l.value()
	fillBody(into, planmodel.Members(value))
	return err
}

// sharedBody decodes each text once, since the JSON repeats a module's blocks for every call of it.
func (l planLoader) sharedBody(into **Body) error {
	raw, err := l.dec.ReadValue()
	body := l.config.plannedBodies[string(raw)]
	if body == nil {
		body = newBody()
		fillBody(body, planmodel.Members(planmodel.DecodeValue(raw)))
		l.config.plannedBodies[string(raw)] = body
	}
	*into = body
	return err
}

func plannedExpr(members map[string]cty.Value) *Expr {
	var texts []string
	for _, text := range planmodel.Elements(members["references"]) {
		texts = append(texts, planmodel.TextOf(text))
	}
	expr := &Expr{References: parseReferences(texts)}
	if len(texts) == 0 {
		expr.Constant = members["constant_value"]
	}
	return expr
}

// isExpression tells an expression from a block that happens to have an attribute named references.
func isExpression(members map[string]cty.Value) bool {
	for name, member := range members {
		if name != "constant_value" && (name != "references" || planmodel.IsMapping(member)) {
			return false
		}
	}
	return true
}

func fillBody(body *Body, members map[string]cty.Value) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		blocks := planmodel.Elements(members[name])
		if inner := planmodel.Members(members[name]); !planmodel.IsSequence(members[name]) {
			if isExpression(inner) {
				body.Attributes[name] = plannedExpr(inner)
				continue
			}
			// A single block, or a map of blocks, whose labels then pass for block types.
			blocks = []cty.Value{members[name]}
		}
		for _, block := range blocks {
			nested := newBody()
			fillBody(nested, planmodel.Members(block))
			body.Blocks[name] = append(body.Blocks[name], &Block{Body: nested})
		}
	}
}
