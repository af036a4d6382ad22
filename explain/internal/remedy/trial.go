package remedy

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/predict"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// trial is the source with some edits made, planned again by the same rule and evaluation as the report.
type trial struct {
	// Config is the patched source, and Replan predicts what a plan of it knows.
	Config *config.Config
	Replan *predict.Predictor

	fixer      *fixer
	candidates []*candidate
	holds      map[*candidate]bool
	faults     []fault
	// losses holds the order that each edit which loosens it gives up.
	losses map[*candidate][]loss
	terms  map[*candidate]*terms

	kept          keptByTrial
	rule          *deferral.Rule
	before, after *order
	// edits holds the candidates by the blocks that they edit. everywhere are those whose effect may reach any block.
	edits      map[*hclsyntax.Block][]*candidate
	everywhere []*candidate
	touched    map[deferral.Node]bool
	// seenOrigins holds the origins of the new values that have been looked through for files.
	seenOrigins map[*eval.Origin]bool
}

// try makes a trial of some edits. With none, it has no Config and no Replan.
func (f *fixer) try(candidates []*candidate) *trial {
	t := &trial{
		fixer: f, candidates: candidates, holds: map[*candidate]bool{}, losses: map[*candidate][]loss{},
		edits: map[*hclsyntax.Block][]*candidate{}, touched: map[deferral.Node]bool{}, seenOrigins: map[*eval.Origin]bool{},
	}
	if len(candidates) == 0 {
		return t
	}
	t.indexEdits()
	files := t.draft()
	if len(t.faults) > 0 {
		return t
	}
	if err := t.load(files); err != nil {
		t.faults = []fault{{err: err, among: candidates}}
		return t
	}
	for _, c := range candidates {
		t.runOwnChecks(c)
	}
	f.Config.Root.Walk(t.checkModule)
	return t
}

func (t *trial) indexEdits() {
	for _, c := range t.candidates {
		t.holds[c] = true
		blocks, reachesBeyond := c.change.Blocks()
		switch {
		case c.options[0].isSelfChecked:
		case reachesBeyond:
			t.everywhere = append(t.everywhere, c)
		default:
			for _, block := range blocks {
				t.edits[block] = append(t.edits[block], c)
			}
		}
	}
}

func (t *trial) changes() (changes []*patch.Change) {
	for _, c := range t.candidates {
		changes = append(changes, c.change)
	}
	return changes
}

// draft returns the edited files, and notes the edits that overlap.
func (t *trial) draft() map[string][]byte {
	owners := map[*patch.Change]*candidate{}
	for _, c := range t.candidates {
		owners[c.change] = c
	}
	files, overlaps := t.fixer.source.Draft(t.changes())
	for _, overlap := range overlaps {
		t.faults = append(t.faults, fault{err: refuse(report.EditsOverlap, overlap.File), among: []*candidate{owners[overlap.First], owners[overlap.Second]}})
	}
	return files
}

func (t *trial) load(files map[string][]byte) (err error) {
	f := t.fixer
	if t.Config, err = f.Config.Patched(files); err != nil {
		return patch.Refuse(report.Statement{Kind: report.PatchDoesNotLoad, Detail: err.Error()})
	}
	t.Replan = predict.Replanned(f.Plan, t.Config)
	t.rule = deferral.NewRule(f.Plan, t.Config, func(instance *planmodel.Instance) bool { return !t.Replan.Outcome(instance).Vanishes })
	t.before, t.after = f.order(), f.newOrder(t.rule)
	if t.rule.Graph.HasCycle() {
		return refuse(report.MakesACycle, "")
	}
	return nil
}

func (t *trial) runOwnChecks(c *candidate) {
	for _, o := range c.options {
		if o.check == nil {
			continue
		}
		if err := o.check(t); err != nil {
			t.faults = append(t.faults, fault{err: err, among: []*candidate{c}})
			return
		}
	}
}

// checkModule checks each block that an edit may reach.
func (t *trial) checkModule(module *config.Module) {
	for _, resource := range module.SortedResources() {
		node := deferral.NodeOf(resource)
		if len(t.everywhere) == 0 && !t.isTouched(node) || t.fixer.isUnused(resource) {
			continue
		}
		if err := t.checkResource(resource); err != nil {
			t.faults = append(t.faults, fault{err: err, at: &node})
		}
	}
	if _, isEdited := t.editedFolders()[module.Dir]; isEdited && module.Caller != nil && !module.HasSource {
		t.faults = append(t.faults, fault{err: refuse(report.CallerCannotBeChecked, module.Path), among: t.editedFolders()[module.Dir]})
	}
}

func (t *trial) checkResource(resource *config.Resource) error {
	module := t.Config.ModuleAt(resource.Module.Path)
	if module == nil || module.HasSource != resource.Module.HasSource {
		return refuse(report.CallerCannotBeChecked, resource.Module.Path)
	}
	patched := module.Resources[resource.Name]
	if patched == nil {
		return nil
	}
	if err := t.checkOrder(resource, patched); err != nil {
		return err
	}
	return t.checkValues(resource)
}

// editedFolders returns the candidates by the folders whose files they edit.
func (t *trial) editedFolders() map[string][]*candidate {
	return t.kept.editedFolders.Once(func() map[string][]*candidate {
		folders := map[string][]*candidate{}
		for _, c := range t.candidates {
			for _, file := range c.change.Files() {
				folders[path.Dir(file)] = append(folders[path.Dir(file)], c)
			}
		}
		return folders
	})
}

// editsAt returns the edits of the source that a node stands for. A module's call counts for all that is in it.
func (t *trial) editsAt(node deferral.Node) (found []*candidate) {
	if resource := node.Resource(); resource != nil {
		return t.edits[resource.Block]
	}
	if call := node.Module.Caller; call != nil {
		found = t.edits[call.Block]
	}
	for _, expr := range node.Expressions() {
		found = slices.Concat(found, t.edits[t.fixer.source.BlockAt(expr.Range)])
	}
	return found
}

// isTouched is true for a node that is edited, or downstream of one that is.
func (t *trial) isTouched(node deferral.Node) bool {
	touched, ok := t.touched[node]
	if !ok {
		t.touched[node] = false
		touched = len(t.editsAt(node)) > 0 || slices.ContainsFunc(t.before.Before(node), t.isTouched)
		t.touched[node] = touched
	}
	return touched
}

// exists is false for a data source that the patch turns off through its count.
func (t *trial) exists(instance *planmodel.Instance) bool {
	future := t.Replan.Future
	resource := future.Resource(instance)
	return resource == nil || resource.Count == nil || !resource.Name.IsData() ||
		planmodel.TextOf(future.In(future.ScopeOf(instance.Module), resource.Count).Data) != "0"
}

// defers is true when a plan of the patched source would still put a read off for something that it waits for.
func (t *trial) defers(read *planmodel.Instance) bool {
	return t.Config.ResourceOf(read) != nil && t.exists(read) && len(t.rule.Reasons(read)) > 0
}
