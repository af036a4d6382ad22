package forecast

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// hiddenBlocks is the name under which arguments stand for the dynamic blocks that plan JSON leaves out.
const hiddenBlocks = "dynamic"

// arguments predicts the arguments with which data sources will be read.
type arguments struct {
	*evidence
	files *files

	byRead memo.ByInstance[map[string]eval.Value]
	// notAsPlanned holds the blocks whose source contradicts the plan.
	notAsPlanned map[string]bool
}

// of returns the arguments that a data source's block sets.
func (a *arguments) of(read *planmodel.Instance) map[string]eval.Value {
	if known := *a.byRead.Of(read); known != nil {
		return known
	}
	resource, values := a.Future.Resource(read), map[string]eval.Value{}
	for _, name := range resource.Body.Names() {
		values[name] = a.files.unlessRewritten(read, a.reconcile(read, read.Planned().Get(name), a.Future.Argument(read, name)))
	}
	if !resource.Module.HasSource {
		values[hiddenBlocks] = doubt(&report.Statement{Kind: report.SourceMissing, Subject: read.Address(), Wants: report.Source})
	}
	*a.byRead.Of(read) = values
	return values
}

// all returns them as one object.
func (a *arguments) all(read *planmodel.Instance) eval.Value { return eval.Object(a.of(read)) }

// areKnown is true when every argument is wholly known.
func (a *arguments) areKnown(read *planmodel.Instance) bool {
	return !a.anyIs(read, func(argument eval.Value) bool { return !argument.Data.IsWhollyKnown() })
}

func (a *arguments) anyIs(read *planmodel.Instance, passes func(eval.Value) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(a.of(read))), passes)
}

// sharpen gives an argument a better prediction than its expression does.
func (a *arguments) sharpen(read *planmodel.Instance, name string, value eval.Value) {
	sharper := maps.Clone(a.of(read))
	sharper[name] = value
	*a.byRead.Of(read) = sharper
}

// get is null for an argument that is not set.
func (a *arguments) get(read *planmodel.Instance, name string) eval.Value {
	if argument, ok := a.of(read)[name]; ok {
		return argument
	}
	return unset
}

// namesSet lists the arguments that are neither null nor empty.
func (a *arguments) namesSet(read *planmodel.Instance) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.of(read))), func(name string) bool {
		value := a.of(read)[name].Data
		return value.IsWhollyKnown() && planmodel.IsEmpty(value)
	})
}

// reconcile combines what the plan shows of an argument with what its expression gives.
// The plan's value stands wherever it is known and cannot be stale.
func (a *arguments) reconcile(instance *planmodel.Instance, planned cty.Value, configured eval.Value) eval.Value {
	remarks := configured.Remarks()
	isExact := configured.Data.IsWhollyKnown() && remarks.Inexact == nil && !remarks.OwnGzip
	switch {
	case a.afterPatch && patchOutranksPlan(planned, configured):
		return configured
	case isExact && !agreesAsTyped(configured.Data, planned):
		a.notAsPlanned[instance.Block()] = true
		return doubt(&report.Statement{Kind: report.ArgumentsNotAsPlanned, Subject: instance.Block()})
	case planned.IsWhollyKnown() && !remarks.Stale && remarks.HiddenLocal == nil:
		a.files.confirmed[configured.Origin] = true
		return eval.Known(planned, eval.Remarks{}, configured)
	case planmodel.IsMapping(planned) && planmodel.IsMapping(configured.Data):
		members := map[string]eval.Value{}
		for _, name := range planmodel.MemberNames(configured.Data) {
			members[name] = a.reconcile(instance, planmodel.Member(planned, name), configured.Part(config.Named(name)))
		}
		return eval.Object(members)
	case pairsUp(planned, configured.Data):
		var elements []eval.Value
		for index, element := range planmodel.Elements(planned) {
			elements = append(elements, a.reconcile(instance, element, configured.Part(indexKey(index))))
		}
		return eval.Tuple(elements)
	}
	return configured
}

func indexKey(index int) planmodel.Key { return planmodel.Key{Kind: planmodel.IndexKey, Index: index} }

// pairsUp is true for two sequences whose elements can be taken side by side. Those of a set may be in another order.
func pairsUp(planned, configured cty.Value) bool {
	return planmodel.IsSequence(planned) && planmodel.IsSequence(configured) && !configured.Type().IsSetType() &&
		slices.EqualFunc(planmodel.Elements(configured), planmodel.Elements(planned), agreesAsTyped)
}

// agreesAsTyped allows for a checkout that has other line endings than the one that was planned.
func agreesAsTyped(configured, planned cty.Value) bool {
	squeezed := func(value cty.Value) cty.Value {
		// The callback returns no error.
		value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
			if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
				part = cty.StringVal(bootscript.Squeeze(bootscript.ToLF(strings.TrimPrefix(part.AsString(), "\ufeff"))))
			}
			return part, nil
		})
		return value
	}
	return planmodel.Agrees(configured, planned) || planmodel.Agrees(squeezed(configured), squeezed(planned))
}

// firstChanged names the first argument that is not known to be that of an earlier read. It is "" if all are.
func (a *arguments) firstChanged(read *planmodel.Instance, earlier *planmodel.Values, defaults provider.Defaults) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(a.of(read))), earlier.Names()) {
		now := withDefaults(name, a.get(read, name).Data, defaults)
		if parts := provider.LookupOf(read.Resource.Type).SplitInto[name]; parts != nil && planmodel.TextOf(now) == joined(earlier, parts) {
			continue
		}
		if provider.IsEnvelope(name) && asksTheSame(earlier.Get(name), read.Planned().Get(name), now) {
			continue
		}
		isResult := now.IsNull() && !planmodel.IsEmpty(read.Planned().Get(name))
		if !isResult && !isSameArgument(stored.Of(read, world.PathTo(name)), withDefaults(name, earlier.Get(name), defaults), now) {
			return name
		}
	}
	return ""
}

func joined(values *planmodel.Values, names []string) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, planmodel.TextOf(values.Get(name)))
	}
	return strings.Join(texts, ":")
}

func isSameArgument(form stored.Form, earlier, now cty.Value) bool {
	isUnset := now.IsWhollyKnown() && planmodel.IsEmpty(earlier) && (now.IsNull() || planmodel.IsSequence(now) && now.LengthInt() == 0)
	return isUnset || form.Holds(earlier, now)
}

// withDefaults fills in what is unset at a route, and in the blocks below it.
func withDefaults(route string, value cty.Value, defaults provider.Defaults) cty.Value {
	if fallback, ok := defaults[route]; ok && value.IsKnown() && planmodel.IsEmpty(value) {
		return planmodel.DecodeValue(fallback)
	}
	blocks := planmodel.Elements(value)
	if len(defaults) == 0 || !slices.ContainsFunc(blocks, planmodel.IsMapping) {
		return value
	}
	for index, block := range blocks {
		if !planmodel.IsMapping(block) {
			continue
		}
		members := map[string]cty.Value{}
		maps.Copy(members, planmodel.Members(block))
		for other := range defaults {
			if name, isInside := strings.CutPrefix(other, route+"/"); isInside {
				members[name] = withDefaults(other, planmodel.Member(block, name), defaults)
			}
		}
		blocks[index] = cty.ObjectVal(members)
	}
	return cty.TupleVal(blocks)
}

// asksTheSame is for a block that holds both arguments and results. Its results are unknown in the plan, or maps that the read fills in.
func asksTheSame(earlier, planned, now cty.Value) bool {
	before, shown, given := planmodel.Elements(earlier), planmodel.Elements(planned), planmodel.Elements(now)
	return len(before) == 1 && len(shown) == 1 && len(given) == 1 && !slices.ContainsFunc(planmodel.MemberNames(before[0]), func(name string) bool {
		old, coming := planmodel.Member(before[0], name), planmodel.Member(given[0], name)
		if coming.IsNull() {
			coming = planmodel.Member(shown[0], name)
			return coming.IsKnown() && !planmodel.Identical(old, coming) && (!coming.IsNull() || !planmodel.IsEmpty(old) && !planmodel.IsMapping(old))
		}
		return !planmodel.Identical(old, coming)
	})
}
