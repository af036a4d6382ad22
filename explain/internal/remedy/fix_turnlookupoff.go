package remedy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	turnLookupOff      report.Kind = "turn_lookup_off.advice"
	inputLeavesItOn    report.Kind = "turn_lookup_off.stays_on"
	inputChangesACount report.Kind = "turn_lookup_off.changes_count"
)

func init() { register(remedy{rank: rankGeneral + 4, forWait: offerTurnLookupOff}) }

// offerTurnLookupOff is for a module that looks the account, the region or the like up only if no input gives it.
// The same lookup is made beside the call, where nothing defers it. Each empty input that the lookup's count
// depends on is an option, and the trial shows which one turns it off and leaves every value as it is.
func offerTurnLookupOff(f *fixer, w *wait) (options []*option) {
	read, call := w.read, w.call
	if w.tie != callDependsOn || !isAmbient(read) || read.Count == nil || len(read.Body.Names()) > 0 || !mayMoveBeside(read, call) {
		return nil
	}
	if !f.needsOf(read).isFree() {
		return nil
	}
	block, err := f.editable(call.Parent, call.Declaration, call.Path())
	instances := f.instancesOf(read)
	if err != nil || len(instances) == 0 || len(f.copiesOfCall(call)) > 1 || checkHasSource(call) != nil {
		return nil
	}
	provider, isNameable := f.providerArgument(read, call)
	results := f.resultsUsed(read, call)
	if !isNameable || len(results) != 1 {
		return nil
	}
	predicted := f.Predictor.Future.Attribute(instances[0], results[0]).Data
	if text, isKnown := planmodel.Text(predicted); !isKnown || text == "" {
		return nil
	}
	for _, input := range emptyInputsBehind(read, call) {
		do := aboutCall(turnLookupOff, call)
		do.Location, do.Attribute, do.Other = report.At(call.Range), input, read.Name.Type
		options = append(options, &option{
			do: do, check: func(t *trial) error { return t.checkTurnedOff(read, call, input) },
			edit: func(change *patch.Change) error {
				change.AddArgument(block, input, f.lookupBeside(change, read, call, provider)+"."+results[0], predicted)
				return f.checkNotInTests(read)
			},
		})
	}
	return options
}

// mayMoveBeside is true when a lookup is within a call, and nothing would defer it beside that call.
func mayMoveBeside(read *config.Resource, call *config.Call) bool {
	for outer := call.Parent.Caller; outer != nil; outer = outer.Parent.Caller {
		if len(outer.DependsOn) > 0 {
			return false
		}
	}
	return strings.HasPrefix(read.Module.Path+".", call.Path()+".")
}

// providerArgument returns what a lookup beside a call needs to have the provider of one within it. That is "" for the default one.
func (f *fixer) providerArgument(read *config.Resource, call *config.Call) (name string, isKnown bool) {
	isDefault := read.Block != nil && read.Block.Body.Attributes["provider"] == nil
	for inner := read.Module.Caller; inner != call.Parent.Caller; inner = inner.Parent.Caller {
		isDefault = isDefault && len(inner.ProviderKeys) == 0
		if slices.ContainsFunc(slices.Collect(maps.Values(inner.ProviderKeys)), func(key *config.Expr) bool { return key != nil }) {
			return "", false
		}
	}
	if isDefault {
		return "", true
	}
	return read.Provider, call.Parent.Caller == nil && call.Parent.Providers[read.Provider] != nil && !f.effort.isPlanMadeUp
}

// resultsUsed lists the results of a lookup that reach a block or an output of a called module.
func (f *fixer) resultsUsed(read *config.Resource, call *config.Call) (results []string) {
	planned, seen := f.Predictor.Planned, map[*eval.Origin]bool{}
	collect := func(value eval.Value) {
		value.Origin.Walk(seen, func(origin *eval.Origin) bool {
			if origin.Kind == eval.Attribute && origin.Instance.Block() == read.Address() && len(origin.Path) > 0 {
				results = append(results, origin.Path[0].Name)
			}
			return true
		})
	}
	call.Module().Walk(func(module *config.Module) {
		for _, resource := range module.SortedResources() {
			for _, instance := range f.instancesOf(resource) {
				for _, name := range resource.Body.Names() {
					collect(planned.Argument(instance, name))
				}
			}
		}
	})
	for _, module := range f.moduleInstancesOf(read, call) {
		for _, name := range slices.Sorted(maps.Keys(call.Module().Outputs)) {
			output, _ := planned.Output(planned.ScopeOf(module), name)
			collect(output)
		}
	}
	return patch.Distinct(results)
}

// moduleInstancesOf returns the instances of a call that hold an instance of a lookup.
func (f *fixer) moduleInstancesOf(read *config.Resource, call *config.Call) (modules []*planmodel.Module) {
	for _, instance := range f.instancesOf(read) {
		module := instance.Module
		for module.Path != call.Path() {
			module = module.Parent
		}
		modules = append(modules, module)
	}
	return patch.Distinct(modules)
}

// emptyInputsBehind returns the inputs that a call leaves empty, and to which a lookup's count leads.
func emptyInputsBehind(read *config.Resource, call *config.Call) (inputs []string) {
	type name struct {
		module  *config.Module
		subject string
	}
	seen := map[name]bool{}
	var follow func(*config.Module, *config.Expr)
	follow = func(module *config.Module, expr *config.Expr) {
		for _, ref := range expr.ReferencesIfAny() {
			if seen[name{module, ref.Subject()}] {
				continue
			}
			seen[name{module, ref.Subject()}] = true
			switch {
			case ref.Kind == config.ToLocal:
				follow(module, module.Locals[ref.Name])
			case ref.Kind != config.ToVariable:
			case module.Caller != call:
				follow(module.Caller.Parent, module.Caller.Arguments[ref.Name])
			case call.Arguments[ref.Name] == nil && isEmptyText(module.Variables[ref.Name]):
				inputs = append(inputs, ref.Name)
			}
		}
	}
	follow(read.Module, read.Count)
	return inputs
}

// isEmptyText is true for a variable that takes a string, and is null or "" by default.
func isEmptyText(variable *config.Variable) bool {
	return variable != nil && variable.Default != cty.NilVal && (variable.Default.IsNull() || variable.Default.RawEquals(cty.StringVal(""))) &&
		(!variable.Converts() || variable.Type == cty.String)
}

// lookupBeside returns the address of a lookup like the given one, in the module that holds a call. It declares one if there is none.
func (f *fixer) lookupBeside(change *patch.Change, read *config.Resource, call *config.Call, provider string) string {
	module := call.Parent
	for _, other := range module.SortedResources() {
		if other.Name.IsData() && other.Name.Type == read.Name.Type && other.Block != nil && provider == "" &&
			len(other.Block.Body.Attributes)+len(other.Block.Body.Blocks) == 0 && f.source.BlockAt(other.Range) == other.Block {
			return other.Name.String()
		}
	}
	name := read.Name
	name.Name = f.source.FreeName(module, name.Type, name.Name, provider, func(wanted string) bool {
		return module.Resources[planmodel.ResourceName{Mode: name.Mode, Type: name.Type, Name: wanted}] != nil
	})
	body := "{}"
	if provider != "" {
		body = "{\n  provider = " + provider + "\n}"
	}
	// Each call that needs the lookup declares it before the first that does, so that it is written once.
	first := f.kept.firstNeeding.Once(declaredAt{module.Dir, name.String()}, func() *config.Call { return call })
	change.InsertBefore(first.Block, fmt.Sprintf("data %q %q %s\n", name.Type, name.Name, body))
	return name.String()
}

// checkTurnedOff makes sure that an input turns a lookup off, and gives no resource or module other instances.
func (t *trial) checkTurnedOff(read *config.Resource, call *config.Call, input string) error {
	if slices.ContainsFunc(t.fixer.instancesOf(read), t.exists) {
		return patch.Refuse(report.Statement{Kind: inputLeavesItOn, Attribute: input, Subject: read.Address()})
	}
	for _, module := range t.fixer.moduleInstancesOf(read, call) {
		if name := t.otherInstancesIn(module); name != "" {
			return patch.Refuse(report.Statement{Kind: inputChangesACount, Attribute: input, Subject: name})
		}
	}
	return nil
}

// otherInstancesIn names a block within a module instance whose count or for_each the patch changes, or returns "".
// A lookup that is turned off is no such block.
func (t *trial) otherInstancesIn(module *planmodel.Module) string {
	before, after := t.fixer.Predictor.Future, t.Replan.Future
	was, is := before.ScopeOf(module), after.ScopeOf(module)
	if was == nil {
		return ""
	}
	differs := func(old, patched config.Repetition) bool {
		if !old.Repeats() {
			return false
		}
		will, now := before.In(was, cmp.Or(old.Count, old.ForEach)).Data, after.In(is, cmp.Or(patched.Count, patched.ForEach)).Data
		return !will.RawEquals(now) && !planmodel.Identical(will, now)
	}
	for _, resource := range was.Module.SortedResources() {
		if !isAmbient(resource) && differs(resource.Repetition, is.Module.Resources[resource.Name].Repetition) {
			return resource.Address()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was.Module.Calls)) {
		if differs(was.Module.Calls[name].Repetition, is.Module.Calls[name].Repetition) {
			return was.Module.Calls[name].Path()
		}
		for _, child := range module.Children(name) {
			if other := t.otherInstancesIn(child); other != "" {
				return other
			}
		}
	}
	return ""
}
