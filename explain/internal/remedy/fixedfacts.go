package remedy

import (
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// looksUpFixedFacts is true for a lookup, by id, of something managed here, of which only facts are used that last
// as long as it does. It needs no wait: until the thing is made, its id is unknown, and that defers the read.
func (f *fixer) looksUpFixedFacts(read *config.Resource) bool {
	takesOnlyID := read.Body.Has("id") && !slices.ContainsFunc(read.Body.Names(), func(name string) bool {
		return name != "id" && !slices.Contains(provider.PlaceAttributes(), name)
	})
	if !takesOnlyID || !read.Module.HasSource || read.HasConditions {
		return false
	}
	for _, instance := range f.instancesOf(read) {
		if !f.takesOwnID(instance) {
			return false
		}
	}
	return !slices.ContainsFunc(referencesTo(read), func(ref config.Reference) bool {
		rest := ref.Rest
		if read.Repeats() && len(rest) > 0 {
			rest = rest[1:]
		}
		return len(rest) == 0 || !isFixed(read.Name.Type, rest[0].Name)
	})
}

// isFixed is true for an attribute that no update in place can change.
func isFixed(resourceType, attribute string) bool {
	return provider.ForcesReplacement(resourceType, attribute) || isIdentity(resourceType, attribute)
}

// isIdentity is true for a computed attribute, such as an id, that a resource keeps whatever is done to it.
func isIdentity(resourceType, attribute string) bool {
	return provider.Keeps(resourceType, attribute, func(string) bool { return true })
}

// takesOwnID is true when a lookup is given the id attribute of the very resource that it finds.
func (f *fixer) takesOwnID(read *planmodel.Instance) (takes bool) {
	f.Predictor.Planned.Argument(read, "id").Origin.Walk(map[*eval.Origin]bool{}, func(origin *eval.Origin) bool {
		takes = takes || origin.Kind == eval.Attribute && len(origin.Path) > 0 && origin.Path[0].Name == "id" && f.Predictor.IsSureTarget(read, origin.Instance)
		return !takes
	})
	return takes
}

// referencesTo returns each mention of a data source in its module, which may be a downloaded one. They are in order of what they take from it.
func referencesTo(read *config.Resource) []config.Reference {
	var all []config.Reference
	module := read.Module
	for _, resource := range module.Resources {
		all = append(all, resource.References()...)
	}
	for _, local := range module.Locals {
		all = append(all, local.ReferencesIfAny()...)
	}
	for _, output := range module.Outputs {
		all = slices.Concat(all, output.Value.ReferencesIfAny(), output.Conditions)
	}
	for _, call := range module.Calls {
		all = append(all, call.References()...)
		for _, argument := range call.Arguments {
			all = append(all, argument.References...)
		}
	}
	all = slices.DeleteFunc(all, func(ref config.Reference) bool { return ref.Kind != config.ToResource || ref.Resource != read.Name })
	slices.SortFunc(all, func(a, b config.Reference) int { return slices.CompareFunc(a.Rest, b.Rest, planmodel.Key.Compare) })
	return all
}
