package anyinput

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// uses yields each reference of an expression with the attribute or output that it takes, or "" if it may take any.
func uses(module *config.Module, expr *config.Expr) iter.Seq2[config.Reference, string] {
	following := namesAfterIndexes(expr.Syntax)
	return func(yield func(config.Reference, string) bool) {
		for _, ref := range expr.References {
			rest, resource, call := ref.Rest, module.Resources[ref.Resource], module.Calls[ref.Name]
			if len(rest) > 0 && (resource != nil && resource.Repeats() || ref.Kind == config.ToModule && call != nil && call.Repeats()) {
				rest = rest[1:]
			}
			name := following[ref.Range]
			if len(rest) > 0 {
				name = rest[0].Name
			}
			if !yield(ref, name) {
				return
			}
		}
	}
}

// namesAfterIndexes finds the id of x[count.index].id and x[*].id, by the place of x. A reference itself ends at the bracket.
func namesAfterIndexes(syntax hclsyntax.Expression) map[hcl.Range]string {
	if syntax == nil {
		return nil
	}
	names := map[hcl.Range]string{}
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		var named hclsyntax.Expression
		after, _ := node.(*hclsyntax.RelativeTraversalExpr)
		if splat, ok := node.(*hclsyntax.SplatExpr); ok {
			after, _ = splat.Each.(*hclsyntax.RelativeTraversalExpr)
			named = splat.Source
		} else if after != nil {
			if index, ok := after.Source.(*hclsyntax.IndexExpr); ok {
				named = index.Collection
			}
		}
		if named != nil && after != nil {
			if attribute, ok := after.Traversal[0].(hcl.TraverseAttr); ok {
				names[named.Range()] = attribute.Name
			}
		}
		return nil
	})
	return names
}

// ResultsUsed returns the attributes that a block's module takes from it, in order. A "" stands for a use of the whole.
func (s *Source) ResultsUsed(read *config.Resource) []string {
	return s.results.Once(read.Module, func() map[planmodel.ResourceName][]string {
		module, results := read.Module, map[planmodel.ResourceName][]string{}
		for _, expr := range expressionsOf(module) {
			for ref, name := range uses(module, expr) {
				if ref.Kind == config.ToResource && !slices.Contains(results[ref.Resource], name) {
					results[ref.Resource] = append(results[ref.Resource], name)
					slices.Sort(results[ref.Resource])
				}
			}
		}
		return results
	})[read.Name]
}

// expressionsOf returns all in a module that can take a value, in no fixed order.
func expressionsOf(module *config.Module) []*config.Expr {
	exprs := slices.Collect(maps.Values(module.Locals))
	for _, resource := range module.Resources {
		exprs = append(append(exprs, allIn(resource.Body)...), resource.Count, resource.ForEach, &config.Expr{References: resource.Indirect})
	}
	for _, block := range module.Providers {
		exprs = append(exprs, allIn(block.Body)...)
	}
	for _, output := range module.Outputs {
		exprs = append(exprs, output.Value, &config.Expr{References: output.Conditions})
	}
	for _, call := range module.Calls {
		exprs = append(slices.AppendSeq(exprs, maps.Values(call.Arguments)), call.Count, call.ForEach)
	}
	return slices.DeleteFunc(exprs, func(expr *config.Expr) bool { return expr == nil })
}

// allIn returns a body's expressions, with those that repeat its dynamic blocks.
func allIn(body *config.Body) (exprs []*config.Expr) {
	for _, name := range body.Names() {
		exprs = append(exprs, body.Attributes[name])
		for _, block := range body.Blocks[name] {
			exprs = append(append(exprs, block.ForEach), allIn(block.Body)...)
		}
	}
	return exprs
}
