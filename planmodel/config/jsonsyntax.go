package config

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// This file restates .tf.json source as native syntax trees, so that one loader and one evaluator serve both.
// Without a provider's schema a nested block looks like an object, and is left as one unless it is dynamic.

var (
	labelCounts = map[string]int{
		"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "check": 1, "action": 2,
	}
	nestedLabelCounts = map[string]int{
		"lifecycle": 0, "_": 0, "precondition": 0, "postcondition": 0, "validation": 0, "connection": 0, "provisioner": 1, "dynamic": 1,
		"required_providers": 0,
	}
	// These hold expressions, not templates.
	bareArguments = []string{"depends_on", "ignore_changes", "replace_triggered_by", "iterator"}
)

func parseJSONSyntax(name string, content []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	root, diags := hcljson.ParseExpression(bytes.TrimPrefix(content, []byte("\ufeff")), name)
	body := &hclsyntax.Body{}
	if !diags.HasErrors() {
		eachJSONMember(root, func(name string, value hcl.Expression) {
			body.Blocks = append(body.Blocks, jsonBlocks(name, nil, labelCounts[name], value)...)
		})
	}
	return body, diags
}

// eachJSONMember visits the members of an object, or of each object in an array.
func eachJSONMember(expr hcl.Expression, visit func(name string, value hcl.Expression)) {
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		eachJSONMember(element, visit)
	}
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		if name := jsonString(pair.Key); name != "//" {
			visit(name, pair.Value)
		}
	}
}

func jsonString(expr hcl.Expression) string {
	value, _ := expr.Value(nil)
	return planmodel.TextOf(value)
}

func jsonBlocks(blockType string, labels []string, missing int, expr hcl.Expression) (blocks hclsyntax.Blocks) {
	if missing > 0 {
		eachJSONMember(expr, func(label string, value hcl.Expression) {
			blocks = append(blocks, jsonBlocks(blockType, append(slices.Clip(labels), label), missing-1, value)...)
		})
		return blocks
	}
	elements, diags := hcl.ExprList(expr)
	if diags.HasErrors() {
		elements = []hcl.Expression{expr}
	}
	for _, element := range elements {
		start := element.StartRange()
		block := &hclsyntax.Block{Type: blockType, Labels: labels, TypeRange: start, Body: jsonBody(blockType, element)}
		block.LabelRanges = slices.Repeat([]hcl.Range{start}, len(labels))
		blocks = append(blocks, block)
	}
	return blocks
}

func jsonBody(blockType string, expr hcl.Expression) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	eachJSONMember(expr, func(name string, value hcl.Expression) {
		canNest := blockType != "locals" && (blockType != "module" || name == "lifecycle")
		labels, isBlock := nestedLabelCounts[name]
		if blockType == "check" && name == "data" {
			labels, isBlock = 2, true
		}
		if canNest && (isBlock || blockType == "dynamic" && name == "content" || hasDynamic(value)) {
			body.Blocks = append(body.Blocks, jsonBlocks(name, nil, labels, value)...)
			return
		}
		parse := hclsyntax.ParseTemplate
		switch {
		case blockType == "variable" && name == "default":
			parse = nil
		case (blockType == "variable" || blockType == "output") && name == "type", blockType != "locals" && slices.Contains(bareArguments, name),
			blockType == "module" && name == "providers", labelCounts[blockType] == 2 && name == "provider":
			parse = hclsyntax.ParseExpression
		}
		body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: jsonExpr(value, parse), SrcRange: value.Range()}
	})
	return body
}

func hasDynamic(expr hcl.Expression) (found bool) {
	eachJSONMember(expr, func(name string, value hcl.Expression) {
		if name == "dynamic" {
			eachJSONMember(value, func(_ string, block hcl.Expression) {
				eachJSONMember(block, func(name string, _ hcl.Expression) { found = found || name == "for_each" })
			})
		}
		found = found || hasDynamic(value)
	})
	return found
}

// jsonExpr converts a JSON value. Its strings go through parse, or stay literal if that is nil.
func jsonExpr(expr hcl.Expression, parse func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)) hclsyntax.Expression {
	where := expr.Range()
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: where}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, jsonExpr(element, parse))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: where}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: jsonExpr(pair.Key, parse), ValueExpr: jsonExpr(pair.Value, parse)})
		}
		return object
	}
	value, _ := expr.Value(nil)
	if value.Type() == cty.String && parse != nil {
		text := []byte(value.AsString())
		value = cty.DynamicVal
		if CheckParsable(text, hclsyntax.LexTemplate) == nil && CheckParsable(text, hclsyntax.LexExpression) == nil {
			if parsed, diags := parse(text, where.Filename, where.Start); !diags.HasErrors() {
				return parsed
			}
		}
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: where}
}
