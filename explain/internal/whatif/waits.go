package whatif

import (
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// wait is one way in which a harmless change to other resources leaves a value unknown. A hazard's chain ends at one.
type wait struct {
	says report.Statement
	// blocks are the resources whose changes count. named sums them up as the source does, where a module stands for many.
	blocks, named []string
	hasTags       bool
}

func (f *finder) waitsAt(step *trace.Step) []wait {
	return f.waits.Once(step, func() []wait {
		switch {
		case step.Read != nil:
			return f.waitsOfRead(step)
		case step.Source != nil && f.isNeedlesslyHeldBack(step.Source, step.SourcePath):
			block := []string{step.Source.Block()}
			says := report.Statement{Kind: report.EchoesAfterApply, Subject: block[0], Attribute: step.SourcePath[0].Name, Location: report.At(step.Range)}
			return []wait{{says: says, blocks: block, named: block}}
		}
		return nil
	})
}

func (f *finder) waitsOfRead(step *trace.Step) (waits []wait) {
	inevitable := f.alwaysNewArguments(step.Read)
	// The tracer gives a step for each reason, in their order.
	for n, cause := range slices.DeleteFunc(slices.Clone(step.Causes), func(cause trace.Link) bool { return !cause.Waits }) {
		reason, home := step.Reasons[n], step.Read.Module.Path
		for _, call := range []*config.Call{reason.Call, reason.Whole} {
			if call != nil {
				home = call.Parent.Path
			}
		}
		named := planmodel.Within(home, reason.Ref.Subject())
		w := wait{says: statementOf(cause.Step), named: []string{named}}
		for _, instance := range f.blocksAt(reason.Changes) {
			switch {
			case instance.Resource != unseen && !inevitable[instance.Block()]:
				w.blocks = append(w.blocks, instance.Block())
				w.hasTags = w.hasTags || slices.ContainsFunc(f.selector.Planned.Resource(instance).Body.Names(), provider.IsTags)
			case instance.Resource == unseen && len(reason.Ref.Rest) == 0 && strings.HasPrefix(instance.Module.Path+".", named+"."):
				// Only a wait for a whole module is sure to be for all that is in it.
				w.blocks = append(w.blocks, instance.Module.Path)
			}
		}
		// A local, a variable or a data source has no changes of its own, and a block may have no instances.
		if (reason.Ref.Kind != config.ToModule || len(reason.Ref.Rest) > 0) && !slices.Contains(w.blocks, named) {
			w.named = w.blocks
		}
		if len(w.blocks) > 0 {
			waits = append(waits, w)
		}
	}
	return waits
}

// blocksAt returns one instance of each block that has changes.
func (f *finder) blocksAt(changes *deferral.Upstream) []*planmodel.Instance {
	return f.awaited.Once(changes, func() []*planmodel.Instance {
		return slices.CompactFunc(changes.All(), func(a, b *planmodel.Instance) bool { return a.Resource == b.Resource && a.Module.Path == b.Module.Path })
	})
}

// alwaysNewArguments returns the resources that cannot change and leave a read's arguments alone: they have
// one instance, each change replaces it, and the read takes something from it that only the provider computes.
func (f *finder) alwaysNewArguments(read *planmodel.Instance) map[string]bool {
	blocks, seen, planned := map[string]bool{}, map[*eval.Origin]bool{}, f.selector.Planned
	for _, name := range planned.Resource(read).Body.Names() {
		planned.Argument(read, name).Origin.Walk(seen, func(origin *eval.Origin) bool {
			if used := origin.Instance; origin.Kind == eval.Attribute && len(origin.Path) > 0 && used.Resource.IsManaged() {
				isAlone := len(f.instances[planned.Resource(used)]) == 1
				if isAlone && provider.OnlyReplaces(used.Resource.Type) && !f.selector.IsConfigured(used, origin.Path[0].Name) {
					blocks[used.Block()] = true
				}
			}
			return !origin.Uncertain
		})
	}
	return blocks
}

// isNeedlesslyHeldBack is true for an attribute that repeats a resource's input once any change is applied, where
// a change can leave the used part alone: it may be to another part, or to an argument that has a source of its own.
func (f *finder) isNeedlesslyHeldBack(instance *planmodel.Instance, path planmodel.Path) bool {
	resource := f.selector.Planned.Resource(instance)
	// With a provisioner, the author may well mean the value to wait until that has run.
	if !provider.RepeatsInput.Fits(resource.Name.Type, path[0].Name) || !resource.Body.Has("input") || len(resource.Provisioners) > 0 {
		return false
	}
	inInput := map[string]bool{}
	for _, ref := range resource.Body.ReferencesOf("input") {
		inInput[ref.Subject()] = true
	}
	return len(path) > 1 || slices.ContainsFunc(resource.Body.Names(), func(name string) bool {
		refs := resource.Body.ReferencesOf(name)
		return name != "input" && (len(refs) == 0 || slices.ContainsFunc(refs, func(ref config.Reference) bool { return !inInput[ref.Subject()] }))
	})
}
