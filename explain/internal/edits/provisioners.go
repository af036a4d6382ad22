package edits

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// SameProvisioners is true when a recent revision gives the old instance's block the provisioners that the new one has,
// and each variable and local that they name has the same value for both.
func (f *Finder) SameProvisioners(old, coming *planmodel.Instance) bool {
	now := f.planned.Resource(coming)
	if !now.Module.HasSource || !f.HasHistory() {
		return false
	}
	for r := range f.candidates(f.reachOfPresence(old), noInputs, true) {
		then := r.whole(false)
		if then.hasInstance(old).Data.RawEquals(cty.True) {
			evaluator := then.evaluator()
			text, isShown := provisionersOf(evaluator, old)
			planned, isPlanned := provisionersOf(f.planned, coming)
			return isShown && isPlanned && text == planned
		}
	}
	return false
}

// provisionersOf spells an instance's provisioners and connection, with the values that they take from the source.
func provisionersOf(evaluator *eval.Evaluator, instance *planmodel.Instance) (string, bool) {
	resource := evaluator.Resource(instance)
	if resource.Block == nil {
		return "", false
	}
	file := resource.Module.Files[slices.IndexFunc(resource.Module.Files, func(file *config.File) bool { return file.Name == resource.Range.Filename })]
	var text strings.Builder
	isKnown := true
	for _, block := range resource.Block.Body.Blocks {
		if block.Type != "provisioner" && block.Type != "connection" {
			continue
		}
		for line := range strings.Lines(string(block.Range().SliceBytes(file.Content))) {
			text.WriteString(withoutLayout(line))
		}
		for _, ref := range resource.Indirect {
			if ref.Kind != config.ToResource && ref.Name != "self" && block.Range().Overlaps(ref.Range) {
				named, _ := hclsyntax.ParseExpression(ref.Range.SliceBytes(file.Content), "", hcl.InitialPos)
				value := evaluator.Expr(instance, expressionOf(named)).Data
				isKnown = isKnown && value.IsWhollyKnown()
				text.WriteString(planmodel.Canonical(value))
			}
		}
	}
	return text.String(), isKnown
}
