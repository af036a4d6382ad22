package anyinput

import (
	"slices"
	"strings"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Delays is true when a data source's result reaches something that then waits for the apply too: a call of file() or the like,
// an ephemeral read or an action. That is how authors put off the reading of a file which the apply writes.
func (s *Source) Delays(resource *config.Resource) bool {
	return s.delaying.Once(func() map[deferral.Node]bool {
		var taken []deferral.Node
		s.Config.Root.Walk(func(module *config.Module) {
			for _, file := range module.Files {
				for _, block := range file.Syntax().Blocks {
					taken = append(taken, s.takenByDelayed(module, block)...)
				}
			}
		})
		all := map[deferral.Node]bool{}
		s.Rule.Graph.Walk(taken, func(node deferral.Node) bool {
			all[node] = true
			return true
		})
		return all
	})[deferral.NodeOf(resource)]
}

// takenByDelayed returns all that an argument mentions if it reads a file, since a condition can put the call off as well as its
// name can. An argument that mentions each, count, self or an iterator may take anything that its block does.
func (s *Source) takenByDelayed(module *config.Module, block *hclsyntax.Block) (taken []deferral.Node) {
	var all []deferral.Node
	takesAll := block.Type == "ephemeral" || block.Type == "action"
	_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
		argument, ok := node.(*hclsyntax.Attribute)
		if !ok {
			return nil
		}
		opens := s.opensFile(module, argument.Expr)
		for _, traversal := range argument.Expr.Variables() {
			ref, _ := config.ReferenceOf(traversal)
			targets := deferral.Targets(module, ref)
			if all = append(all, targets...); opens {
				taken, takesAll = append(taken, targets...), takesAll || len(targets) == 0 && traversal.RootName() != "path"
			}
		}
		return nil
	})
	if takesAll {
		return all
	}
	return taken
}

// WhyFileWaits is nil unless a call's depends_on may be what puts off a file function outside any resource: in an argument of the call, a local or the like.
func (s *Source) WhyFileWaits(call *config.Call) *report.Statement {
	opens := call.Block != nil && len(s.takenByDelayed(call.Parent, call.Block)) > 0
	call.Module().Walk(func(module *config.Module) {
		for _, file := range module.Files {
			opens = opens || slices.ContainsFunc(file.Syntax().Blocks, func(block *hclsyntax.Block) bool {
				return block.Type != "resource" && block.Type != "data" && len(s.takenByDelayed(module, block)) > 0
			})
		}
	})
	if !opens {
		return nil
	}
	return &report.Statement{Kind: report.WouldReadFileEarly, Subject: call.Path()}
}

// opensFile passes over a call whose file is there in every checkout, and opens no other.
func (s *Source) opensFile(module *config.Module, expr hclsyntax.Expression) (opens bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && (strings.Contains(call.Name, "file") || strings.HasPrefix(call.Name, "provider::local::")) {
			opens = opens || call.Name != "templatefile" || len(call.Args) == 0 || !s.isPlainTemplate(module, call.Args[0])
		}
		return nil
	})
	return opens
}

// isPlainTemplate is true for the constant name of a file that calls no file function.
func (s *Source) isPlainTemplate(module *config.Module, name hclsyntax.Expression) bool {
	scopes := s.scopesOf(module)
	if len(scopes) == 0 || s.Config.Tree == nil || slices.ContainsFunc(name.Variables(), func(used hcl.Traversal) bool { return used.RootName() != "path" }) {
		return false
	}
	content, err := s.Config.Tree.ReadFile(planmodel.TextOf(s.Planned.In(scopes[0], &config.Expr{Syntax: name}).Data))
	return err == nil && !fileFunction.Match(content)
}
