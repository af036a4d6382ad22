package offers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// storedFormEdit changes one name in a resource's block, after which the configuration gives what is deployed.
type storedFormEdit struct {
	// locate returns the name's place in the block, and is false if the block is not written as the edit expects.
	locate func(*hclsyntax.Block) (hcl.Range, bool)
	text   string
	// settled is the path that must then hold the deployed value.
	settled planmodel.Path
}

// quirkPatches are the reasons for which an edit can leave the next plan clean.
var quirkPatches = map[provider.Reason]func(*Offerer, *trace.Step) *storedFormEdit{
	provider.NameForARN:    referToARN,
	provider.WrongArgument: renameArgument,
}

// withStoredFormEdit returns the advice for a mismatch together with its edit, if it has one.
func (o *Offerer) withStoredFormEdit(offer Offer, finding *rules.Finding, step *trace.Step) []*Offer {
	resource, editFor := o.Config.ResourceOf(step.Instance), quirkPatches[step.Quirk.Reason]
	isOnlyCause := finding.Instance == step.Instance && len(finding.Roots) == 1 && len(finding.Paths) == 1 && len(finding.Reads) == 0 &&
		len(stored.PlannedChanges(finding.Instance, finding.Paths[0])) == 1
	if resource == nil || editFor == nil || step.Quirk.Inferred || !isOnlyCause {
		return nil
	}
	edit := editFor(o, step)
	if edit == nil {
		return nil
	}
	offer.edit = func(change *patch.Change) error {
		block, err := o.Text.Editable(resource.Module, resource.Declaration, resource.Address())
		if err != nil {
			return err
		}
		where, ok := edit.locate(block)
		if !ok {
			return ErrNoKnownEdit
		}
		change.Replace(where, edit.text)
		return nil
	}
	// The general check refuses any new value, and here a new value is the point.
	offer.intent = verify.Edit{IsExempt: true, Ends: []*planmodel.Instance{step.Instance}, Check: func(patched *world.Worlds) error {
		for _, instance := range o.allInstancesOf(resource) {
			if !stored.Of(instance, edit.settled).Holds(instance.Deployed().At(edit.settled), patched.Planned.ArgumentAt(instance, edit.settled).Data) {
				return patch.Refuse(report.Statement{Kind: report.WouldChangeValue, Subject: instance.Address(), Attribute: edit.settled[0].Name})
			}
		}
		return nil
	}}
	return []*Offer{&offer}
}

// referToARN turns a direct reference to a resource's id or name into one to its arn.
func referToARN(_ *Offerer, step *trace.Step) *storedFormEdit {
	path := step.Quirk.Path
	return &storedFormEdit{text: ".arn", settled: path, locate: func(block *hclsyntax.Block) (hcl.Range, bool) {
		attribute := attributeAt(block.Body, path)
		if attribute == nil {
			return hcl.Range{}, false
		}
		reference, ok := attribute.Expr.(*hclsyntax.ScopeTraversalExpr)
		if !ok || len(reference.Traversal) < 3 || slices.Contains([]string{"var", "local", "each", "module"}, reference.Traversal.RootName()) {
			return hcl.Range{}, false
		}
		last, ok := reference.Traversal[len(reference.Traversal)-1].(hcl.TraverseAttr)
		return last.SrcRange, ok
	}}
}

// renameArgument moves a value to the argument under which the state already has it.
func renameArgument(o *Offerer, step *trace.Step) *storedFormEdit {
	from, to := step.Quirk.Path, world.PathTo(step.Quirk.Names[0])
	if len(from) > 1 || !planmodel.Identical(step.Instance.Deployed().At(to), step.Instance.Planned().At(from)) {
		return nil
	}
	// Another environment may give a variable what the old argument takes, and the new one does not.
	if resource := o.Config.ResourceOf(step.Instance); slices.ContainsFunc(resource.Body.ReferencesOf(from[0].Name), func(ref config.Reference) bool { return ref.Kind != config.ToResource }) &&
		o.Source.MentionsOf(resource.Module, resource.Body.Attributes[from[0].Name]).Varies {
		return nil
	}
	return &storedFormEdit{text: to[0].Name, settled: to, locate: func(block *hclsyntax.Block) (hcl.Range, bool) {
		attribute := attributeAt(block.Body, from)
		if attribute == nil || attributeAt(block.Body, to) != nil {
			return hcl.Range{}, false
		}
		return attribute.NameRange, true
	}}
}

// attributeAt follows a path through nested blocks, of which there must be just one of each name.
func attributeAt(body *hclsyntax.Body, path planmodel.Path) *hclsyntax.Attribute {
	if len(path) == 1 {
		return body.Attributes[path[0].Name]
	}
	blocks := slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != path[0].Name })
	if len(blocks) != 1 || len(path) < 3 {
		return nil
	}
	return attributeAt(blocks[0].Body, path[2:])
}
