package offers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// entry is one item in the depends_on of a module call, with what it does in every call of the module that holds it.
type entry struct {
	config.Reference
	// isPending is true when a change at or above it defers the module's reads in this plan.
	isPending bool
	// unordered is what some resource of the module waits for only through it.
	unordered anyinput.Waits
	// needed holds, by the place of each data source that cannot do without it, why not.
	needed map[string]*report.Statement
}

// isRedundant is true when the call's inputs give all the order that the entry does.
func (e *entry) isRedundant() bool { return len(e.unordered)+len(e.needed) == 0 }

func (o *Offerer) entriesOf(call *config.Call) []*entry {
	return o.entries.Once(placeOfCall(call), func() (entries []*entry) {
		for n, ref := range call.DependsOn {
			e := &entry{Reference: ref, unordered: anyinput.Waits{}, needed: map[string]*report.Statement{}}
			for _, other := range o.copiesOfCall(call) {
				o.examine(e, other, other.DependsOn[n])
			}
			entries = append(entries, e)
		}
		return entries
	})
}

func (o *Offerer) examine(e *entry, call *config.Call, ref config.Reference) {
	order, edges := o.Source.Order(), deferral.EdgesTo(call.Parent, ref)
	maps.Copy(e.unordered, o.unorderedByInputs(call, *order.Nearest(edges)))
	upstream := order.All(edges)
	for _, read := range o.readsGovernedBy(call) {
		instances := o.Plan.InstancesOf(read.Address())
		e.isPending = e.isPending || len(instances) > 0 && slices.ContainsFunc(o.Rule.Reasons(instances[0]), func(reason deferral.Reason) bool {
			return reason.Call == call && reason.Ref.Subject() == ref.Subject()
		})
		if why := o.Source.WhyWaitForAny(read, upstream); why != nil && !o.Source.IsOff(read) {
			e.needed[placeOfResource(read)] = why
		}
	}
}

// unorderedByInputs returns those of some waits that a resource of a module would lose with the call's depends_on.
func (o *Offerer) unorderedByInputs(call *config.Call, wanted anyinput.Waits) anyinput.Waits {
	order, start, unordered := o.Source.Order(), deferral.Start(call.Module()), anyinput.Waits{}
	// All in the module waits for what the call's count or for_each names.
	wanted = order.Unreached(wanted, deferral.EdgesTo(call.Parent, call.References()...), start)
	call.Module().Walk(func(module *config.Module) {
		for _, resource := range module.SortedResources() {
			if len(unordered) < len(wanted) && !resource.Name.IsData() && !o.Source.IsOff(resource) {
				maps.Copy(unordered, order.Unreached(wanted, order.Before(deferral.NodeOf(resource)), start))
			}
		}
	})
	return unordered
}

// readsGovernedBy returns the data sources to which a module call's depends_on applies.
func (o *Offerer) readsGovernedBy(call *config.Call) []*config.Resource {
	return o.governed.Once(func() map[*config.Call][]*config.Resource {
		governed := map[*config.Call][]*config.Resource{}
		o.Config.Root.Walk(func(module *config.Module) {
			for _, read := range module.SortedResources() {
				if !read.Name.IsData() {
					continue
				}
				for _, governing := range o.Rule.GoverningCalls(read) {
					governed[governing] = append(governed[governing], read)
				}
			}
		})
		return governed
	})[call]
}

// whyNeeded says why a data source cannot do without a call's depends_on. It is nil if it can.
func (o *Offerer) whyNeeded(w *wait) (why *report.Statement) {
	for _, e := range o.entriesOf(w.call) {
		why = cmp.Or(why, e.needed[placeOfResource(w.read)])
	}
	return why
}

// aboutCall names a module call, and the place of its depends_on.
func aboutCall(kind report.Kind, call *config.Call) report.Statement {
	if call.Block == nil || call.Block.Body.Attributes["depends_on"] == nil {
		return report.Statement{Kind: kind, Subject: call.Path(), Location: report.At(call.DependsOn[0].Range)}
	}
	return report.Statement{Kind: kind, Subject: "module." + call.Name, Location: report.At(call.Block.Body.Attributes["depends_on"].SrcRange)}
}

// removeEntries takes some entries out of a call's depends_on.
func (o *Offerer) removeEntries(change *patch.Change, call *config.Call, entries []*entry) error {
	block, err := o.Text.Editable(call.Parent, call.Declaration, call.Path())
	if err != nil {
		return err
	}
	return cmp.Or(change.RewriteEntries(block.Body.Attributes["depends_on"], func(item hclsyntax.Expression) string {
		if slices.ContainsFunc(entries, func(e *entry) bool { return e.Range == item.Range() }) {
			return ""
		}
		return o.Text.Text(item.Range())
	}), checkHasSource(call))
}

// checkHasSource refuses for a module that is known from the plan's JSON alone, which hides locals and dynamic blocks.
func checkHasSource(call *config.Call) (err error) {
	call.Module().Walk(func(module *config.Module) {
		if !module.HasSource && err == nil {
			err = patch.RefuseFor(report.OrderCannotBeChecked, module.Path)
		}
	})
	return err
}

func subjectsOf(entries []*entry) (subjects []string) {
	for _, e := range entries {
		subjects = append(subjects, e.Subject())
	}
	return patch.Distinct(subjects)
}

// isLocal is true for a call of a folder, as opposed to something that `terraform init` downloads.
func isLocal(call *config.Call) bool { return strings.HasPrefix(call.Source, ".") }
