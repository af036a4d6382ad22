package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// repetitionValue evaluates a count, for_each or enabled once for a module instance.
func (e *Evaluator) repetitionValue(s *Scope, expr *config.Expr) Value {
	return remember(&s.repetitions, expr, func() Value { return e.In(s, expr) })
}

func (f frame) eachValue() (Value, error) {
	if f.repetition.ForEach == nil {
		return doubted(needsSource), nil
	}
	forEach := f.repetition.ForEach
	collection := f.e.repetitionValue(f.scope, forEach)
	if planmodel.IsSequence(collection.Data) {
		return derive(dataOf(f.key)).Remarked(Remarks{Sensitive: collection.Remarks().Sensitive}), nil
	}
	value, err := collection.index(dataOf(f.key))
	if !collection.Data.IsKnown() {
		// Terraform knew the keys, so only some element can be at fault.
		value = doubted(collection.Remarks().Doubt, collection.Origin)
	}
	return value.passedThrough(Origin{Kind: EachValue, Scope: f.scope, Name: "each.value", Range: forEach.Range}), err
}

// context evaluates count, each, path and terraform.
func (f frame) context(name string) (Value, error) {
	switch name {
	case "count.index", "each.key", "each.value":
		if f.key.Kind == planmodel.NoKey {
			return doubted(needsSource), nil
		}
		if name == "each.value" {
			return f.eachValue()
		}
		return derive(dataOf(f.key)), nil
	case "path.module":
		return derive(cty.StringVal(f.scope.Module.Dir)), nil
	case "path.root":
		return derive(cty.StringVal(".")), nil
	case "path.cwd":
		// Under -chdir this is not the root module's folder, and no plan records it.
		return doubted(&report.Statement{Kind: report.WorkingFolderUnknown}, &Origin{Kind: Place, Scope: f.scope, Name: name}), nil
	case "terraform.workspace", "tofu.workspace":
		if saved := f.e.Plan.Saved; saved != nil && saved.Workspace != "" {
			return derive(cty.StringVal(saved.Workspace)), nil
		}
		return doubted(&report.Statement{Kind: report.WorkspaceUnknown, Wants: report.SavedPlan}), nil
	}
	return doubted(&report.Statement{Kind: report.NotInPlan, Subject: name}), nil
}

// CallKeys lists the instances of a module call. Where its count or for_each cannot be
// evaluated, they are those that hold resources, and exact is false.
func (e *Evaluator) CallKeys(s *Scope, call *config.Call) (keys []planmodel.Key, exact bool) {
	switch {
	case call.Count != nil:
		count, err := funcs.Convert(e.repetitionValue(s, call.Count).Data, cty.Number)
		if err != nil || config.IsHugeNumber(count) {
			break
		}
		if key, ok := config.KeyOf(count); ok && key.Index <= maxInstances {
			for index := range key.Index {
				keys = append(keys, planmodel.Key{Kind: planmodel.IndexKey, Index: index})
			}
			return keys, true
		}
	case call.ForEach != nil:
		collection := e.repetitionValue(s, call.ForEach).Data
		names := slices.Collect(maps.Keys(planmodel.Members(collection)))
		for _, element := range planmodel.Elements(collection) {
			names = append(names, planmodel.TextOf(element))
		}
		if planmodel.IsMapping(collection) || planmodel.IsSequence(collection) && collection.IsWhollyKnown() {
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				keys = append(keys, config.Named(name))
			}
			return keys, true
		}
	case call.Enabled != nil:
		switch planmodel.TextOf(e.repetitionValue(s, call.Enabled).Data) {
		case "true":
			return []planmodel.Key{{}}, true
		case "false":
			return nil, true
		}
	case s.Module.HasSource:
		return []planmodel.Key{{}}, true
	}
	for _, child := range s.instance.Children(call.Name) {
		keys = append(keys, child.Step.Key)
	}
	if len(keys) == 0 {
		keys = []planmodel.Key{{}}
	}
	return keys, false
}
