package offers

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/planmodel"
)

// passage is source text that may end up in a script: a whole file, a heredoc or a quoted string.
type passage struct {
	file       string
	start, end int
	isFile     bool
	isQuoted   bool
}

// passagesOf collects the files and strings behind an argument. Its error tells of one that must not be edited.
func (o *Offerer) passagesOf(instance *planmodel.Instance, name string) (passages []passage, err error) {
	seen := map[*eval.Origin]bool{}
	var addFiles func(*planmodel.Instance, string)
	addFiles = func(owner *planmodel.Instance, argument string) {
		o.Planned.Argument(owner, argument).Origin.Walk(seen, func(origin *eval.Origin) bool {
			switch {
			case origin.Kind == eval.File:
				if content, readErr := o.Text.Read(origin.Name); content != nil && readErr == nil && o.Text.CheckWritable(origin.Name) == nil {
					passages = append(passages, passage{file: origin.Name, end: len(content), isFile: true})
				}
			case origin.Kind == eval.Attribute && origin.Instance.Resource.IsData() && o.Config.ResourceOf(origin.Instance) != nil:
				for _, argument := range o.Config.ResourceOf(origin.Instance).Body.Names() {
					addFiles(origin.Instance, argument)
				}
			}
			return true
		})
	}
	addFiles(instance, name)
	resource := o.Config.ResourceOf(instance)
	if err = o.Text.Open(resource.Module); err == nil && resource.Body.Attributes[name] != nil {
		passages = append(passages, o.stringsIn(resource.Body.Attributes[name].Syntax)...)
	}
	o.Rule.Graph.Walk(deferral.Targets(resource.Module, resource.Body.ReferencesOf(name)...), func(node deferral.Node) bool {
		// A variable's value is written in the calling module.
		if caller := node.Module.Caller; caller != nil {
			_ = o.Text.Open(caller.Parent)
		}
		_ = o.Text.Open(node.Module)
		for _, expr := range node.Expressions() {
			passages = append(passages, o.stringsIn(expr.Syntax)...)
		}
		return len(node.Expressions()) > 0
	})
	return patch.Distinct(passages), err
}

// stringsIn returns the heredocs and multi-line quoted strings of an expression in an opened module.
func (o *Offerer) stringsIn(expr hclsyntax.Expression) (passages []passage) {
	if expr == nil || !o.Text.IsOpen(expr.Range().Filename) || strings.HasSuffix(expr.Range().Filename, ".json") {
		return nil
	}
	covered := 0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		where := node.Range()
		if _, ok := node.(*hclsyntax.TemplateExpr); !ok || where.Start.Byte < covered {
			return nil
		}
		text := o.Text.Text(where)
		if strings.HasPrefix(text, "<<") {
			start, end := o.Text.HeredocBody(where)
			passages = append(passages, passage{file: where.Filename, start: start, end: end})
		} else if strings.HasPrefix(text, `"`) && strings.Contains(text, `\n`) {
			passages = append(passages, passage{file: where.Filename, start: where.Start.Byte + 1, end: where.End.Byte - 1, isQuoted: true})
		}
		covered = where.End.Byte
		return nil
	})
	return passages
}
