package world

import (
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// This file reads a planned change together with its block.

// PathTo is the path of a whole attribute.
func PathTo(name string) planmodel.Path { return planmodel.Path{config.Named(name)} }

// IsWithin is true when a path is another, or leads into it.
func IsWithin(path, outer planmodel.Path) bool {
	return len(outer) <= len(path) && slices.Equal(path[:len(outer)], outer)
}

// IsConfigured is true when the configuration gives an attribute its value.
func (w *Worlds) IsConfigured(instance *planmodel.Instance, name string) bool {
	resource := w.Planned.Resource(instance)
	return resource != nil && resource.Body.Has(name) && !w.Planned.Argument(instance, name).Data.IsNull()
}

// Forcing returns the paths that force a replacement. For a plan that does
// not say, they are the configured attributes that change or become unknown.
func (w *Worlds) Forcing(instance *planmodel.Instance) (paths []planmodel.Path) {
	if len(instance.Change.ReplacePaths) > 0 || instance.Tainted() || instance.Requested() || instance.Triggered() {
		return instance.Change.ReplacePaths
	}
	resource := w.Planned.Resource(instance)
	for _, name := range ChangedNames(instance) {
		if resource == nil || !resource.Body.Has(name) || resource.Ignores(name) {
			continue
		}
		path, planned := PathTo(name), instance.Planned().Get(name)
		isSet := func(unknown planmodel.Path) bool { return !w.Planned.ArgumentAt(instance, unknown).IsUnset() }
		if len(stored.PlannedChanges(instance, path)) > 0 || slices.ContainsFunc(planmodel.UnknownPaths(path, planned), isSet) {
			paths = append(paths, path)
		}
	}
	return paths
}

// IsIgnored is true for a part of an attribute that ignore_changes names. The plan of a replacement
// shows such a part as it is configured, though it had no share in the decision.
func (w *Worlds) IsIgnored(instance *planmodel.Instance, path planmodel.Path) bool {
	resource := w.Planned.Resource(instance)
	return resource != nil && instance.Replaced() && slices.ContainsFunc(resource.IgnoreChanges, func(ignored planmodel.Path) bool {
		return len(ignored) > 1 && IsWithin(path, ignored)
	})
}

// MayBeIgnored is true where only the source could tell IsIgnored: the plan blames something that holds
// the part, and another part of that is unknown, which would be reason enough.
func (w *Worlds) MayBeIgnored(instance *planmodel.Instance, path planmodel.Path) bool {
	resource := w.Planned.Resource(instance)
	return resource != nil && !resource.Module.HasSource && instance.Replaced() &&
		slices.ContainsFunc(instance.Change.ReplacePaths, func(forcing planmodel.Path) bool {
			return len(forcing) < len(path) && IsWithin(path, forcing) && !instance.Planned().At(forcing).IsWhollyKnown()
		})
}

// MayBeBlocks is true for an attribute that a dynamic block, which plan JSON leaves out, could set.
func MayBeBlocks(instance *planmodel.Instance, name string) bool {
	isBlocks := func(values *planmodel.Values) bool {
		return slices.ContainsFunc(planmodel.Elements(values.Get(name)), planmodel.IsMapping)
	}
	return isBlocks(instance.Deployed()) || isBlocks(instance.Planned())
}

// ChangedNames lists the attributes that the plan changes or makes unknown.
func ChangedNames(instance *planmodel.Instance) []string {
	return DifferingNames(instance, instance.Deployed(), instance.Planned())
}

// DifferingNames lists the attributes in which two states of an instance differ, as its provider compares them.
func DifferingNames(instance *planmodel.Instance, before, after *planmodel.Values) []string {
	return slices.DeleteFunc(slices.Clone(planmodel.Differences(before, after)), func(name string) bool {
		return !after.Unknown(name) && stored.Of(instance, PathTo(name)).CompareKnown(before.Get(name), after.Get(name)) == stored.Same
	})
}

// UnknownSources returns the attributes from which an instance's arguments take their unknown values: those of deferred
// reads and of other resources. IsImpure is true if a function such as timestamp() gives one. Origins in seen are passed over.
func (w *Worlds) UnknownSources(instance *planmodel.Instance, seen map[*eval.Origin]bool) (sources []*eval.Origin, isImpure bool) {
	resource := w.Planned.Resource(instance)
	if resource == nil {
		return nil, false
	}
	for _, name := range resource.Body.Names() {
		if instance.Planned().Unknown(name) {
			sources = append(sources, UnknownIngredients(w.Planned.ArgumentIfKept(instance, name).Origin, seen)...)
		}
	}
	attributes := slices.DeleteFunc(sources, func(source *eval.Origin) bool { return source.Kind == eval.Impure })
	return attributes, len(attributes) < len(sources)
}

// UnknownIngredients returns the attributes and the impure functions that make a value unknown.
func UnknownIngredients(origin *eval.Origin, seen map[*eval.Origin]bool) (ingredients []*eval.Origin) {
	origin.Walk(seen, func(origin *eval.Origin) bool {
		isEnd := origin.Kind == eval.Attribute || origin.Kind == eval.Impure
		if origin.Unknown && isEnd {
			ingredients = append(ingredients, origin)
		}
		return origin.Unknown && !isEnd
	})
	return ingredients
}
