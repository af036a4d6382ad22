package verify

import (
	"context"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Model verifies by the same deferral rule, evaluation and judge as the report.
type Model struct {
	// Ahead and Source are of the configuration as it was planned.
	Ahead  *forecast.Forecast
	Source *anyinput.Source
	Text   *patch.Source
	// Judge gives the verdicts that follow from the forecast of a patched plan. It is nil for lint, whose values are stand-ins.
	Judge func(*forecast.Forecast) *judge.Judge
}

// patched is the configuration with some edits made.
type patched struct {
	*Model
	*Trial
	all   []*Edit
	next  *forecast.Forecast
	after *anyinput.Source
	// inBlock holds the edits by the blocks that they change. Those that may reach any block are everywhere.
	inBlock    map[*hclsyntax.Block][]*Edit
	everywhere []*Edit

	touched map[deferral.Node]bool
	nearby  memo.Map[deferral.Node, []*Edit]
	lost    memo.Map[[2]*anyinput.Waits, []anyinput.Wait]
	givenUp memo.Map[*Edit, anyinput.Waits]
}

// Verify checks each block that an edit may reach.
func (m *Model) Verify(_ context.Context, edits []*Edit) *Trial {
	p := &patched{
		Model: m, Trial: &Trial{Losses: map[*Edit][]Loss{}}, all: edits,
		inBlock: map[*hclsyntax.Block][]*Edit{}, touched: map[deferral.Node]bool{},
	}
	if p.load(); len(p.Faults) > 0 {
		return p.Trial
	}
	for _, edit := range edits {
		blocks, reachesBeyond := edit.Blocks()
		switch {
		case len(edit.Renames) > 0:
		case reachesBeyond:
			p.everywhere = append(p.everywhere, edit)
		default:
			for _, block := range blocks {
				p.inBlock[block] = append(p.inBlock[block], edit)
			}
		}
	}
	m.Source.Config.Root.Walk(p.checkModule)
	if len(p.Faults) == 0 {
		p.Outcome = p.outcomes()
	}
	return p.Trial
}

func (p *patched) fault(err error, suspects ...*Edit) {
	if err != nil {
		p.Faults = append(p.Faults, Fault{err, suspects})
	}
}

// Changes returns the changes of some edits.
func Changes(edits []*Edit) (changes []*patch.Change) {
	for _, edit := range edits {
		changes = append(changes, edit.Change)
	}
	return changes
}

func (p *patched) load() {
	changes, renamed := Changes(p.all), forecast.Renamed{}
	files, overlaps := p.Text.Apply(changes)
	for _, overlap := range overlaps {
		p.fault(patch.RefuseFor(report.EditsOverlap, overlap.File), p.all[slices.Index(changes, overlap.First)], p.all[slices.Index(changes, overlap.Second)])
	}
	if len(p.Faults) > 0 {
		return
	}
	cfg, err := p.Source.Config.Patched(files)
	if err != nil {
		p.fault(patch.Refuse(report.Statement{Kind: report.PatchDoesNotLoad, Detail: err.Error()}))
		return
	}
	for _, edit := range p.all {
		for _, move := range edit.Renames {
			renamed[move.To] = forecast.Rename{From: move.From, Assumed: move.Assumed}
		}
	}
	worlds := world.New(p.Source.Plan, cfg)
	p.next, p.after = forecast.NextPlan(worlds, renamed), p.Source.Patched(worlds)
	if worlds.Rule.Graph.HasCycle() {
		p.fault(patch.RefuseFor(report.MakesACycle, ""))
	}
}

func (p *patched) checkModule(module *config.Module) {
	after := p.after.Config.ModuleAt(module.Path)
	if after == nil || after.HasSource != module.HasSource || !module.HasSource && module.Caller != nil && p.isEdited(module.Dir) {
		p.fault(patch.RefuseFor(report.CallerCannotBeChecked, module.Path))
		return
	}
	if !module.HasSource && p.isTouched(deferral.Start(module)) {
		p.fault(patch.RefuseFor(report.OrderCannotBeChecked, module.Path), p.editsNear(deferral.Start(module))...)
	}
	for _, resource := range module.SortedResources() {
		node, edited := deferral.NodeOf(resource), after.Resources[resource.Name]
		if edited == nil || len(p.everywhere) == 0 && !p.isTouched(node) || p.Source.IsOff(resource) {
			continue
		}
		err := p.checkOrder(resource, edited)
		if err == nil {
			err = p.checkValues(resource)
		}
		if err != nil {
			p.fault(err, slices.Concat(p.editsNear(node), p.everywhere)...)
		}
	}
}

func (p *patched) isEdited(dir string) bool {
	return slices.ContainsFunc(p.all, func(edit *Edit) bool {
		return slices.ContainsFunc(edit.Files(), func(file string) bool { return path.Dir(file) == dir })
	})
}

// editsAt returns the edits of the source that a node stands for. A module's call counts for all that is in it.
func (p *patched) editsAt(node deferral.Node) (found []*Edit) {
	if resource := node.Resource(); resource != nil {
		return p.inBlock[resource.Block]
	}
	if call := node.Module.Caller; call != nil {
		found = p.inBlock[call.Block]
	}
	for _, expr := range node.Expressions() {
		found = slices.Concat(found, p.inBlock[p.Text.BlockAt(expr.Range)])
	}
	return found
}

// editsNear returns the edits at a node, and between it and the nearest resources. A fault further up shows there first.
func (p *patched) editsNear(node deferral.Node) []*Edit {
	return p.nearby.Once(node, func() []*Edit {
		edits := slices.Clone(p.editsAt(node))
		for _, earlier := range p.Source.Rule.Graph.Before(node) {
			if (!earlier.IsManaged() || p.Source.IsOff(earlier.Resource())) && p.isTouched(earlier) {
				edits = append(edits, p.editsNear(earlier)...)
			}
		}
		return patch.Distinct(edits)
	})
}

// isTouched is true for a node that is edited, or downstream of one that is.
func (p *patched) isTouched(node deferral.Node) bool {
	touched, ok := p.touched[node]
	if !ok {
		p.touched[node] = false
		touched = len(p.editsAt(node)) > 0 || slices.ContainsFunc(p.Source.Rule.Graph.Before(node), p.isTouched)
		p.touched[node] = touched
	}
	return touched
}
