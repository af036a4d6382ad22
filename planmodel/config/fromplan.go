package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/jsonscan"
)

// fillFromPlan declares the providers and the root module as the plan's JSON has them.
func (c *Config) fillFromPlan(planned *planmodel.Configuration) {
	for key, provider := range planned.Providers {
		c.Providers[key] = &Provider{ModulePath: provider.Module, Name: providerName(provider.Name, provider.Alias), Body: c.plannedBody(provider.Expressions)}
		c.byOpenTofu = c.byOpenTofu || strings.Contains(provider.FullName, ".opentofu.")
	}
	c.fillFromJSON(c.planned, &planned.Root)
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

// fillFromCall fills a called module from its JSON, as far as that is well-formed.
func (c *Config) fillFromCall(module *Module) (err error) {
	text := module.Caller.planned
	decoded := c.plannedModules[text]
	if decoded == nil {
		decoded = &planmodel.ModuleJSON{}
		if err = jsonscan.Decode(jsonscan.Over(text.Text()), decoded); err == nil {
			c.plannedModules[text] = decoded
		}
	}
	c.fillFromJSON(module, decoded)
	return err
}

// fillFromJSON declares the JSON's contents in an empty module.
func (c *Config) fillFromJSON(module *Module, planned *planmodel.ModuleJSON) {
	for _, block := range planned.Resources {
		resource := &Resource{
			Module: module, Name: planmodel.ResourceName{Mode: block.Mode, Type: block.Type, Name: block.Name}, Provider: block.Provider,
			Body: c.plannedBody(block.Expressions), Repetition: plannedRepetition(block.BlockJSON), DependsOn: plannedDependsOn(block.DependsOn),
		}
		for _, provisioner := range block.Provisioners {
			resource.Provisioners = append(resource.Provisioners, provisioner.Type)
		}
		module.Resources[resource.Name] = resource
	}
	for name, block := range planned.Calls {
		module.Calls[name] = &Call{
			Parent: module, Name: name, Source: block.Source, config: c, planned: block.Module,
			Arguments: c.plannedBody(block.Expressions).Attributes, Repetition: plannedRepetition(block.BlockJSON), DependsOn: plannedDependsOn(block.DependsOn),
		}
	}
	for name, block := range planned.Variables {
		module.Variables[name] = &Variable{Constraint: Constraint{Type: cty.DynamicPseudoType}, Sensitive: block.Sensitive}
		if block.Default != nil {
			module.Variables[name].Default = planmodel.DecodeValue(block.Default)
		}
	}
	for name, block := range planned.Outputs {
		module.Outputs[name] = &Output{Value: plannedExpr(membersIn(block.Expression)), Sensitive: block.Sensitive, DependsOn: plannedDependsOn(block.DependsOn)}
	}
}

func membersIn(raw []byte) map[string]cty.Value { return planmodel.Members(planmodel.DecodeValue(raw)) }

func plannedRepetition(block planmodel.BlockJSON) (repetition Repetition) {
	if block.Count != nil {
		repetition.Count = plannedExpr(membersIn(block.Count))
	}
	if block.ForEach != nil {
		repetition.ForEach = plannedExpr(membersIn(block.ForEach))
	}
	return repetition
}

func plannedDependsOn(texts []string) (refs []Reference) {
	for _, text := range texts {
		if ref, ok := ParseReference(text); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (c *Config) plannedBody(expressions planmodel.SharedJSON) *Body {
	if c.plannedBodies[expressions] == nil {
		c.plannedBodies[expressions] = bodyOf(membersIn(expressions.Text()))
	}
	return c.plannedBodies[expressions]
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

func bodyOf(members map[string]cty.Value) *Body {
	body := newBody()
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
			body.Blocks[name] = append(body.Blocks[name], &Block{Body: bodyOf(planmodel.Members(block))})
		}
	}
	return body
}
