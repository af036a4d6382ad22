package remedy

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// entry is one item in the depends_on of a module call, with what it does in every call of the module that holds it.
type entry struct {
	config.Reference
	// isPending is true when a change at or above it defers the module's reads in this plan.
	isPending bool
	// isIdle is true when it leads to no resource that has instances.
	isIdle bool
	// unordered are the resources that some resource of the module waits for only through it.
	unordered resourceSet
	// needed holds, for each data source that cannot do without it, the resources that it must wait for.
	needed map[*config.Resource]resourceSet
}

// isRedundant is true when the call's inputs give all the order that the entry does.
func (e *entry) isRedundant() bool {
	return len(e.unordered) == 0 && len(e.needed) == 0 && (e.isPending || !e.isIdle)
}

// copiesOfCall returns a module block as each call of the module that holds it has it.
func (f *fixer) copiesOfCall(call *config.Call) (copies []*config.Call) {
	for _, module := range f.modulesLike(call.Parent) {
		if other := module.Calls[call.Name]; other != nil && len(other.DependsOn) == len(call.DependsOn) {
			copies = append(copies, other)
		}
	}
	return copies
}

func (f *fixer) entriesOf(call *config.Call) []*entry {
	return f.kept.entriesOf.Once(placeOfCall(call), func() (entries []*entry) {
		for n, ref := range call.DependsOn {
			e := &entry{Reference: ref, isIdle: true, unordered: resourceSet{}, needed: map[*config.Resource]resourceSet{}}
			for _, other := range f.copiesOfCall(call) {
				f.examine(e, other, other.DependsOn[n])
			}
			entries = append(entries, e)
		}
		return entries
	})
}

func (f *fixer) examine(e *entry, call *config.Call, ref config.Reference) {
	order, targets := f.order(), deferral.Targets(call.Parent, ref)
	nearest := order.nearest(targets).resources
	e.isIdle = e.isIdle && len(nearest) == 0
	maps.Copy(e.unordered, f.unorderedByInputs(call, nearest))
	var upstream resourceSet
	for _, read := range f.readsGovernedBy(call) {
		instances := f.instancesOf(read)
		e.isPending = e.isPending || len(instances) > 0 && slices.ContainsFunc(f.Tracer.Rule.Reasons(instances[0]), func(reason deferral.Reason) bool {
			return reason.Call == call && reason.Ref.Subject() == ref.Subject()
		})
		if f.isUnused(read) || f.needsOf(read).isFree() {
			continue
		}
		if upstream == nil {
			upstream = order.allAt(targets)
		}
		if needed := f.needsOf(read).among(upstream); len(needed) > 0 {
			e.needed[read] = needed
		}
	}
}

// unorderedByInputs returns those of some resources for which a resource of a module would not wait without the call's depends_on.
func (f *fixer) unorderedByInputs(call *config.Call, wanted resourceSet) resourceSet {
	order, start, unordered := f.order(), deferral.Start(call.Module()), resourceSet{}
	// All in the module waits for what the call's count or for_each names.
	wanted = order.unreached(wanted, deferral.Targets(call.Parent, call.References()...), start)
	call.Module().Walk(func(module *config.Module) {
		for _, resource := range module.SortedResources() {
			if len(unordered) < len(wanted) && !resource.Name.IsData() && !f.isUnused(resource) {
				maps.Copy(unordered, order.unreached(wanted, order.Before(deferral.NodeOf(resource)), start))
			}
		}
	})
	return unordered
}

// readsGovernedBy returns the data sources to which a module call's depends_on applies.
func (f *fixer) readsGovernedBy(call *config.Call) []*config.Resource {
	return f.kept.readsGovernedBy.Once(func() map[*config.Call][]*config.Resource {
		governed := map[*config.Call][]*config.Resource{}
		f.Config.Root.Walk(func(module *config.Module) {
			for _, read := range module.SortedResources() {
				if !read.Name.IsData() {
					continue
				}
				for _, governing := range f.Tracer.Rule.GoverningCalls(read) {
					governed[governing] = append(governed[governing], read)
				}
			}
		})
		return governed
	})[call]
}

// whyWaitsNow says why a data source cannot do without an entry that defers it in this plan. It is nil if it can.
func (f *fixer) whyWaitsNow(w *wait) error {
	for _, e := range f.entriesOf(w.call) {
		for _, read := range f.copiesOf(w.read) {
			if e.isPending && len(e.needed[read]) > 0 {
				return f.needsOf(read).whyWaitForAny(e.needed[read])
			}
		}
	}
	return nil
}

// aboutCall names a module call, and the place of its depends_on.
func aboutCall(kind report.Kind, call *config.Call) report.Statement {
	if call.Block == nil || call.Block.Body.Attributes["depends_on"] == nil {
		return report.Statement{Kind: kind, Subject: call.Path(), Location: report.At(call.DependsOn[0].Range)}
	}
	return report.Statement{Kind: kind, Subject: "module." + call.Name, Location: report.At(call.Block.Body.Attributes["depends_on"].SrcRange)}
}

// rewriteEntries edits a call's depends_on. Each entry in the map gets that text, or goes if it is "".
func (f *fixer) rewriteEntries(change *patch.Change, call *config.Call, texts map[*entry]string) error {
	block, err := f.editable(call.Parent, call.Declaration, call.Path())
	if err != nil {
		return err
	}
	return change.RewriteEntries(block.Body.Attributes["depends_on"], func(item hclsyntax.Expression) string {
		for e, text := range texts {
			if e.Range == item.Range() {
				return text
			}
		}
		return f.source.Text(item.Range())
	})
}

// removing is the argument of rewriteEntries that removes some entries.
func removing(entries []*entry) map[*entry]string {
	texts := map[*entry]string{}
	for _, e := range entries {
		texts[e] = ""
	}
	return texts
}

// checkHasSource refuses for a module that is known from the plan's JSON alone, which hides locals and dynamic blocks.
func checkHasSource(call *config.Call) (err error) {
	call.Module().Walk(func(module *config.Module) {
		if !module.HasSource && err == nil {
			err = refuse(report.OrderCannotBeChecked, module.Path)
		}
	})
	return err
}

// orderHoldsForAnyCaller is true when what the inputs order does not rest on this plan's counts, or on what a variable leads to.
func (f *fixer) orderHoldsForAnyCaller(call *config.Call) bool {
	holds := !slices.ContainsFunc(call.DependsOn, func(ref config.Reference) bool {
		return ref.Kind != config.ToResource || f.isUnused(call.Parent.Resources[ref.Resource])
	})
	call.Module().Walk(func(module *config.Module) {
		holds = holds && !slices.ContainsFunc(module.SortedResources(), f.isUnused)
	})
	return holds
}

// hasPendingChange is true when the plan changes one of some resources.
func (f *fixer) hasPendingChange(resources resourceSet) bool {
	for address := range resources {
		if slices.ContainsFunc(f.Plan.InstancesOf(address), (*planmodel.Instance).Changes) {
			return true
		}
	}
	return false
}

func subjectsOf(entries []*entry) (subjects []string) {
	for _, e := range entries {
		subjects = append(subjects, e.Subject())
	}
	return patch.Distinct(subjects)
}

// isLocal is true for a call of a folder, as opposed to something that `terraform init` downloads.
func isLocal(call *config.Call) bool { return strings.HasPrefix(call.Source, ".") }
