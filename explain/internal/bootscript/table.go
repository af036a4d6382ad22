// Package bootscript knows which attributes hold boot scripts, how each is stored, and how two scripts compare.
package bootscript

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Attribute is a place where a resource holds a boot script.
type Attribute struct {
	provider.BootScript
	// steps lead to the script. "*" stands for each key of a map. Nested blocks need no step for their index.
	steps []string
	// Hash is how the provider may store the script. It is nil where it stores what it was given.
	Hash Hash
}

var byType = sync.OnceValue(func() map[string][]Attribute {
	attributes := map[string][]Attribute{}
	for _, row := range provider.BootScripts() {
		for _, resourceType := range row.Types {
			for _, path := range row.Paths {
				attributes[resourceType] = append(attributes[resourceType], Attribute{row, strings.Split(path, "/"), hashes[row.Digest]})
			}
		}
	}
	return attributes
})

// Of returns the attributes in which a resource type holds boot scripts.
func Of(resourceType string) []Attribute {
	if !Listed(resourceType) {
		resourceType = provider.AnyType
	}
	return byType()[resourceType]
}

// Listed is true for a resource type whose stored form is known.
func Listed(resourceType string) bool { return byType()[resourceType] != nil }

// Name is the top-level attribute.
func (a Attribute) Name() string { return a.steps[0] }

// At returns the script attribute that a path leads to.
func At(resourceType string, path planmodel.Path) (Attribute, bool) {
	for _, attribute := range Of(resourceType) {
		if attribute.isAt(path) {
			return attribute, true
		}
	}
	return Attribute{}, false
}

func (a Attribute) isAt(path planmodel.Path) bool {
	steps := a.steps
	for _, key := range path {
		if key.Kind != planmodel.NameKey {
			continue
		}
		if len(steps) == 0 || steps[0] != "*" && steps[0] != key.Name {
			return false
		}
		steps = steps[1:]
	}
	return len(steps) == 0
}

// atFixedPaths has one attribute for each path without a "*" at which any type holds a script.
var atFixedPaths = sync.OnceValue(func() (found []*Attribute) {
	for _, attributes := range byType() {
		for _, attribute := range attributes {
			if !slices.Contains(attribute.steps, "*") && !slices.ContainsFunc(found, func(other *Attribute) bool { return slices.Equal(other.steps, attribute.steps) }) {
				found = append(found, &attribute)
			}
		}
	}
	return found
})

// Label names a path in a report. The keys of a map are data, so only those that name a script are given.
func Label(path planmodel.Path) string {
	if len(path) > 1 && slices.ContainsFunc(atFixedPaths(), func(attribute *Attribute) bool { return attribute.isAt(path) }) {
		return path.String()
	}
	if len(path) > 2 && path[1].Kind == planmodel.IndexKey && path[2].Kind == planmodel.NameKey && provider.IsEnvelope(path[0].Name) {
		return path[0].Name + "." + path[2].Name
	}
	return path[0].Name
}

// Changed returns the paths of the scripts that a change alters or leaves unknown.
// A map that is unknown as a whole counts only if it holds a script now.
func Changed(instance *planmodel.Instance) (paths []planmodel.Path) {
	before, after := instance.Deployed(), instance.Planned()
	for _, attribute := range Of(instance.Resource.Type) {
		name := attribute.Name()
		if before.Has(name) || after.Has(name) {
			paths = changedBelow(paths, planmodel.Path{config.Named(name)}, attribute.steps[1:], before.Get(name), after.Get(name))
		}
	}
	return paths
}

func changedBelow(found []planmodel.Path, path planmodel.Path, steps []string, before, after cty.Value) []planmodel.Path {
	descend := func(key planmodel.Key, rest []string) {
		step := planmodel.Path{key}
		found = changedBelow(found, slices.Concat(path, step), rest, planmodel.At(before, step), planmodel.At(after, step))
	}
	switch {
	case len(steps) == 0:
		// To a machine, no script and an empty one are the same.
		if !planmodel.Identical(before, after) && (!planmodel.IsEmpty(before) || !planmodel.IsEmpty(after)) {
			found = append(found, path)
		}
	case !after.IsKnown() && !holds(before, steps):
	case planmodel.IsSequence(before) || planmodel.IsSequence(after):
		for index := range max(len(planmodel.Elements(before)), len(planmodel.Elements(after))) {
			descend(planmodel.Key{Kind: planmodel.IndexKey, Index: index}, steps)
		}
	case steps[0] == "*":
		for _, name := range planmodel.MemberNames(before, after) {
			descend(config.Named(name), steps[1:])
		}
	default:
		descend(config.Named(steps[0]), steps[1:])
	}
	return found
}

func holds(value cty.Value, steps []string) bool {
	switch {
	case len(steps) == 0 || steps[0] == "*":
		return !planmodel.IsEmpty(value)
	case planmodel.IsSequence(value):
		return slices.ContainsFunc(planmodel.Elements(value), func(element cty.Value) bool { return holds(element, steps) })
	}
	return holds(planmodel.Member(value, steps[0]), steps[1:])
}
