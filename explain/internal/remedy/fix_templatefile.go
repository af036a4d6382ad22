package remedy

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const useTemplatefile report.Kind = "use_templatefile.advice"

func init() { register(remedy{rank: rankGeneral, forWait: offerTemplatefile}) }

// offerTemplatefile applies only where the function is sure to mean the same. Otherwise a local does as well.
func offerTemplatefile(f *fixer, w *wait) []*option {
	read := w.read
	if source, _ := provider.PureSourceOf(read.Name.Type); w.tie != ownReference || source.Renderer != provider.RendersTemplate {
		return nil
	}
	block, err := f.editable(read.Module, read.Declaration, read.Address())
	if err != nil || !f.hasPlainShape(block) || f.checkFree(read) != nil || f.checkNotInTests(read) != nil {
		return nil
	}
	instances := f.allInstancesOf(read)
	if len(instances) == 0 || slices.ContainsFunc(instances, func(instance *planmodel.Instance) bool { return !f.rendersAlike(instance) }) ||
		slices.ContainsFunc(f.source.Uses(read.Module, read.Name.String()), func(use patch.Use) bool { return use.Attribute() != "rendered" }) {
		return nil
	}
	// A stale value that the data source takes from further up would be as stale in the function.
	if slices.ContainsFunc(f.copiesOf(read), func(other *config.Resource) bool { return len(f.needsOf(other).staleUses) > 0 }) {
		return nil
	}
	return []*option{{do: aboutBlock(useTemplatefile, read), edit: func(change *patch.Change) error {
		f.turnIntoLocal(change, read)
		return f.moveDependsOn(change, read)
	}}}
}

// hasPlainShape is true for `template = file(...)` and `vars = ...`, with nothing between them and no more than a depends_on beside them.
func (f *fixer) hasPlainShape(block *hclsyntax.Block) bool {
	template, variables := block.Body.Attributes["template"], block.Body.Attributes["vars"]
	if template == nil || variables == nil || len(block.Body.Blocks) > 0 {
		return false
	}
	for name := range block.Body.Attributes {
		if name != "template" && name != "vars" && name != "depends_on" {
			return false
		}
	}
	call, ok := template.Expr.(*hclsyntax.FunctionCallExpr)
	return ok && call.Name == "file" && len(call.Args) == 1 && template.SrcRange.End.Byte <= variables.SrcRange.Start.Byte &&
		strings.Join(strings.Fields(f.source.Text(between(call, variables))), "") == ")vars="
}

func between(file *hclsyntax.FunctionCallExpr, variables *hclsyntax.Attribute) hcl.Range {
	return hcl.Range{Filename: variables.SrcRange.Filename, Start: file.Args[0].Range().End, End: variables.Expr.Range().Start}
}

// portableFunctions do the same to strings in the provider, which has Terraform 0.12's functions, as in Terraform today.
// templatefile() is not among them, since Terraform's own refuses to nest.
var portableFunctions = []string{
	"base64decode", "base64encode", "chomp", "format", "indent", "join", "jsondecode", "jsonencode", "length", "lower", "replace", "split", "trimspace", "upper",
}

// rendersAlike matters because templatefile() keeps the types and the sensitivity that the provider drops,
// has other functions, and wants every variable that any branch names.
func (f *fixer) rendersAlike(read *planmodel.Instance) bool {
	variables := f.Predictor.Future.Argument(read, "vars")
	text, isKnown := f.templateOf(read)
	if !isKnown || !planmodel.IsMapping(variables.Data) || variables.Remarks().Sensitive || read.Planned().HasSensitive() {
		return false
	}
	given := planmodel.Members(variables.Data)
	for name, variable := range given {
		if variable.Type() != cty.String || variable.IsNull() || !hclsyntax.ValidIdentifier(name) {
			return false
		}
	}
	named, isPortable := f.inspectTemplate(text)
	return isPortable && !slices.ContainsFunc(named, func(name string) bool { return given[name] == cty.NilVal })
}

type templateFacts struct {
	variables  []string
	isPortable bool
}

// inspectTemplate returns the variables that a template names, and whether it calls portable functions only.
func (f *fixer) inspectTemplate(text string) (variables []string, isPortable bool) {
	found := f.kept.inspectTemplate.Once(text, func() (found templateFacts) {
		if config.CheckParsable([]byte(text), hclsyntax.LexTemplate) != nil {
			return found
		}
		template, diags := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			return found
		}
		found.isPortable = true
		_ = hclsyntax.VisitAll(template, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && !slices.Contains(portableFunctions, call.Name) {
				found.isPortable = false
			}
			return nil
		})
		for _, traversal := range template.Variables() {
			found.variables = append(found.variables, traversal.RootName())
		}
		return found
	})
	return found.variables, found.isPortable
}

// turnIntoLocal edits in place, so that comments stay.
func (f *fixer) turnIntoLocal(change *patch.Change, read *config.Resource) {
	block := read.Block
	template, variables := block.Body.Attributes["template"], block.Body.Attributes["vars"]
	call := template.Expr.(*hclsyntax.FunctionCallExpr)
	name := f.source.LocalName(read.Module, read.Name.Name, read.Name.String())
	change.Replace(hcl.RangeBetween(block.TypeRange, block.LabelRanges[1]), "locals")
	change.Replace(template.NameRange, name)
	change.Replace(call.NameRange, "templatefile")
	change.Replace(between(call, variables), ", ")
	change.Insert(variables.SrcRange.Filename, variables.SrcRange.End.Byte, ")")
	for _, use := range f.source.Uses(read.Module, read.Name.String()) {
		change.Replace(use.UpTo(1), "local."+name)
	}
}
