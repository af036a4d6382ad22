package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// fillFromSource declares the files' contents in an empty module.
func (c *Config) fillFromSource(module *Module, files []*File) {
	module.HasSource, module.Files, module.Unmodelled = true, files, unmodelledInFiles(files)
	module.Providers, module.providerSources = map[string]*Provider{}, providerSourcesIn(files)
	for _, block := range collectBlocks(files) {
		if from := block.body.Attributes["from"]; block.blockType == "removed" && from != nil {
			module.Removed = append(module.Removed, blockAddressIn(from.Expr))
		}
		if len(block.labels) == 0 {
			continue
		}
		name := block.labels[0]
		switch block.blockType {
		case "resource", "data", "ephemeral":
			if len(block.labels) == 2 {
				resource := sourceResource(module, block)
				module.Resources[resource.Name] = resource
			}
		case "module":
			module.Calls[name] = c.sourceCall(module, block)
		case "provider":
			provider := sourceProvider(module, block)
			module.Providers[provider.Name] = provider
		case "variable":
			module.Variables[name] = sourceVariable(block)
		case "output":
			module.Outputs[name] = sourceOutput(block)
		case "local":
			module.Locals[name] = sourceExpr(block.body.Attributes["value"], nil)
		}
	}
}

// blockAddressIn spells an address that is written bare or, as in JSON syntax and Terraform 0.11, as a string.
func blockAddressIn(expr hcl.Expression) (address string) {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() {
		return literalText(expr)
	}
	for _, step := range PathOf(traversal) {
		address = planmodel.Within(address, step.Name)
	}
	return address
}

func sourceExpr(attr *hclsyntax.Attribute, iterators []string) *Expr {
	if attr == nil {
		return nil
	}
	return &Expr{Syntax: attr.Expr, References: referencesIn(attr.Expr, iterators), Range: attr.SrcRange}
}

func sourceBody(syntax *hclsyntax.Body, iterators []string) *Body {
	body := newBody()
	for name, attr := range syntax.Attributes {
		body.Attributes[name] = sourceExpr(attr, iterators)
	}
	for _, nested := range syntax.Blocks {
		name, block := generatedType(nested), &Block{Range: nested.TypeRange, Body: newBody()}
		body.Blocks[name] = append(body.Blocks[name], block)
		if name == nested.Type {
			block.Body, block.Label = sourceBody(nested.Body, iterators), strings.Join(nested.Labels, ".")
			continue
		}
		block.Iterator, block.ForEach = name, sourceExpr(nested.Body.Attributes["for_each"], iterators)
		if iterator := nested.Body.Attributes["iterator"]; iterator != nil {
			block.Iterator = hcl.ExprAsKeyword(iterator.Expr)
		}
		for _, content := range nested.Body.Blocks {
			block.Body = sourceBody(content.Body, append(slices.Clip(iterators), block.Iterator))
		}
	}
	return body
}

// take removes a meta-argument from a body.
func (b *Body) take(name string) *Expr {
	defer delete(b.Attributes, name)
	return b.Attributes[name]
}

// listItems returns the items of a list such as depends_on. Those quoted as in Terraform 0.11 are unquoted.
func listItems(list *Expr) []hclsyntax.Expression {
	if list == nil {
		return nil
	}
	tuple, ok := list.Syntax.(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil
	}
	items := slices.Clone(tuple.Exprs)
	for n, item := range items {
		if quoted, ok := item.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
			where := item.Range()
			if traversal, diags := hclsyntax.ParseTraversalAbs([]byte(jsonString(quoted)), where.Filename, where.Start); !diags.HasErrors() {
				items[n] = &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: where}
			}
		}
	}
	return items
}

func (b *Body) takeDependsOn() (refs []Reference) {
	for _, item := range listItems(b.take("depends_on")) {
		for _, ref := range referencesIn(item, nil) {
			ref.Range = item.Range()
			refs = append(refs, ref)
		}
	}
	return refs
}

func (b *Body) takeRepetition() Repetition {
	return Repetition{Count: b.take("count"), ForEach: b.take("for_each")}
}

func sourceResource(module *Module, block *declared) *Resource {
	name := planmodel.ResourceName{Mode: tfjson.ResourceMode(block.blockType), Type: block.labels[0], Name: block.labels[1]}
	if block.blockType == "resource" {
		name.Mode = tfjson.ManagedResourceMode
	}
	body := sourceBody(block.body, nil)
	resource := &Resource{
		Declaration: block.Declaration, Module: module, Name: name, Body: body,
		Repetition: body.takeRepetition(), DependsOn: body.takeDependsOn(),
		Indirect: slices.Concat(body.ReferencesOf("provisioner"), body.ReferencesOf("connection")),
	}
	for _, lifecycle := range body.Blocks["lifecycle"] {
		resource.readLifecycle(lifecycle.Body)
	}
	for _, provisioner := range body.Blocks["provisioner"] {
		resource.Provisioners = append(resource.Provisioners, provisioner.Label)
	}
	resource.providerName, _, _ = strings.Cut(name.Type, "_")
	if provider := body.take("provider"); provider != nil {
		resource.providerName, resource.ProviderKey = providerAddressIn(provider.Syntax)
	}
	for _, meta := range []string{"lifecycle", "provisioner", "connection"} {
		delete(body.Blocks, meta)
	}
	body.unescape()
	return resource
}

// unescape moves the arguments of a block named _ into the body. They stand there when they are named like meta-arguments.
func (b *Body) unescape() {
	escaped := b.Blocks["_"]
	delete(b.Blocks, "_")
	for _, block := range escaped {
		maps.Copy(b.Attributes, block.Body.Attributes)
		for name, nested := range block.Body.Blocks {
			b.Blocks[name] = append(b.Blocks[name], nested...)
		}
	}
}

func (r *Resource) readLifecycle(lifecycle *Body) {
	r.Enabled, r.Unmodelled = lifecycle.Attributes["enabled"], unmodelledIn(lifecycle, knownInLifecycle)
	if setting := lifecycle.Attributes["create_before_destroy"]; isTrue(setting) {
		r.CreateBeforeDestroy = setting
	}
	r.TriggersActions = lifecycle.Has("action_trigger")
	r.HasConditions = lifecycle.Has("precondition") || lifecycle.Has("postcondition")
	for _, name := range []string{"precondition", "postcondition", "enabled"} {
		r.Indirect = append(r.Indirect, lifecycle.ReferencesOf(name)...)
	}
	ignored := lifecycle.Attributes["ignore_changes"]
	r.IgnoreAll = ignored != nil && hcl.ExprAsKeyword(ignored.Syntax) == "all"
	for _, item := range listItems(ignored) {
		if traversal, diags := hcl.AbsTraversalForExpr(item); !diags.HasErrors() {
			r.IgnoreChanges = append(r.IgnoreChanges, r.ignoredPath(traversal))
		}
	}
	for _, item := range listItems(lifecycle.Attributes["replace_triggered_by"]) {
		r.Triggers = append(r.Triggers, &Expr{Syntax: item, References: referencesIn(item, nil), Range: item.Range()})
	}
}

// ignoredPath is what an entry of ignore_changes keeps. Terraform picks a ["key"] only out of a map, and keeps all
// of anything else. An argument of terraform_data takes any type, so an object that is written there stays one.
func (r *Resource) ignoredPath(entry hcl.Traversal) planmodel.Path {
	path := PathOf(entry)
	if argument := r.Body.Attributes[path[0].Name]; argument != nil && len(entry) == 2 && r.Name.Type == "terraform_data" {
		_, isObject := argument.Syntax.(*hclsyntax.ObjectConsExpr)
		if _, isKey := entry[1].(hcl.TraverseIndex); isKey && isObject {
			return path[:1]
		}
	}
	return path
}

func (c *Config) sourceCall(module *Module, block *declared) *Call {
	body := sourceBody(block.body, nil)
	call := &Call{
		Declaration: block.Declaration, Parent: module, Name: block.labels[0], config: c,
		Repetition: body.takeRepetition(), DependsOn: body.takeDependsOn(), Arguments: body.Attributes,
	}
	call.Source = planmodel.TextOf(literal(body.take("source")))
	call.readPassedProviders(body.take("providers"))
	body.take("version")
	body.take("ignore_nested_deprecations")
	for _, lifecycle := range body.Blocks["lifecycle"] {
		call.Enabled, call.Unmodelled = lifecycle.Body.Attributes["enabled"], unmodelledIn(lifecycle.Body, knownInCallLifecycle)
	}
	body.unescape()
	call.Unmodelled = cmp.Or(call.Unmodelled, unmodelledIn(&Body{Blocks: body.Blocks}, []string{"lifecycle"}))
	return call
}

func sourceVariable(block *declared) *Variable {
	body := sourceBody(block.body, nil)
	variable := &Variable{
		Declaration:       block.Declaration,
		Validations:       body.ReferencesOf("validation"),
		DeclaredSensitive: isTrue(body.Attributes["sensitive"]),
		Ephemeral:         isTrue(body.Attributes["ephemeral"]),
		NonNullable:       planmodel.TextOf(literal(body.Attributes["nullable"])) == "false",
	}
	variable.Sensitive = variable.Ephemeral || variable.DeclaredSensitive
	if given := body.Attributes["default"]; given != nil {
		variable.Default = literal(given)
	}
	variable.Constraint, variable.Unmodelled = constraintIn(body)
	variable.Unmodelled = cmp.Or(variable.Unmodelled, unmodelledIn(body, knownInVariable))
	return variable
}

// constraintIn reads the type of a variable or an output.
func constraintIn(body *Body) (Constraint, *Unmodelled) {
	expr := body.Attributes["type"]
	if expr == nil {
		return Constraint{Type: cty.DynamicPseudoType}, nil
	}
	if constraint, ok := ParseConstraint(expr.Syntax); ok {
		return constraint, nil
	}
	if legacy, ok := legacyTypes[hcl.ExprAsKeyword(expr.Syntax)+planmodel.TextOf(literal(expr))]; ok {
		return Constraint{Type: legacy}, nil
	}
	return Constraint{Type: cty.DynamicPseudoType}, &Unmodelled{"type", expr.Range}
}

// ParseConstraint reads a type expression. It is false if that is malformed, or has a default that is no literal.
func ParseConstraint(expr hclsyntax.Expression) (Constraint, bool) {
	if !isLiteral(expr) {
		return Constraint{}, false
	}
	declared, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	return Constraint{declared, defaults}, !diags.HasErrors()
}

// legacyTypes are the bare and quoted types from before Terraform 0.12.
var legacyTypes = map[string]cty.Type{
	"string": cty.String, "list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType),
}

func sourceOutput(block *declared) *Output {
	body := sourceBody(block.body, nil)
	output := &Output{
		Declaration: block.Declaration, Value: cmp.Or(body.Attributes["value"], &Expr{}), DependsOn: body.takeDependsOn(),
		Sensitive: isTrue(body.Attributes["sensitive"]), Conditions: body.ReferencesOf("precondition"),
	}
	output.Constraint, output.Unmodelled = constraintIn(body)
	output.Unmodelled = cmp.Or(output.Unmodelled, unmodelledIn(body, knownInOutput))
	return output
}
