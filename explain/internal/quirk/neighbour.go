package quirk

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
)

// neighbours returns the addresses of the resources that alter this one, or nil if they do not account for the change.
func (d difference) neighbours(row provider.Quirk) (addresses []string) {
	elements := []cty.Value{cty.NilVal}
	if row.Relation == provider.Fewer {
		elements = d.leftOver()
	}
	for _, element := range elements {
		var found []*planmodel.Instance
		for _, name := range row.Neighbour.Names {
			value := d.earlier.Get(name)
			if row.Relation == provider.Fewer && row.Neighbour.Adds == nil {
				value = planmodel.Member(element, name)
			}
			found = append(found, d.referringTo(row.Neighbour, planmodel.TextOf(value))...)
		}
		found = slices.DeleteFunc(found, func(neighbour *planmodel.Instance) bool {
			differs := func(name string) bool {
				return !planmodel.Identical(d.earlier.Get(name), neighbour.Deployed().Get(name))
			}
			return row.Neighbour.Adds != nil && (neighbour.Removed() || slices.ContainsFunc(row.Neighbour.Shares, differs) || !adds(neighbour, element, row.Neighbour.Adds))
		})
		if len(found) == 0 {
			return nil
		}
		addresses = append(addresses, slices.MinFunc(found, planmodel.CompareInstances).Address())
	}
	return slices.Compact(addresses)
}

// adds is true when an element is what a neighbour has made. A member named "" stands for an element that is one value.
func adds(neighbour *planmodel.Instance, element cty.Value, attributes map[string]string) bool {
	for member, attribute := range attributes {
		value, own := element, neighbour.Deployed().Get(attribute)
		if member != "" {
			value = planmodel.Member(element, member)
		}
		if !planmodel.Identical(value, own) && (!planmodel.IsZero(value) || !planmodel.IsZero(own)) {
			return false
		}
	}
	return true
}

// aliasTarget returns what the planned value stands for, if an alias in the plan says.
func (d difference) aliasTarget(alias *provider.Alias) (string, bool) {
	if alias == nil {
		return "", false
	}
	var targets []string
	for _, found := range d.holders(alias.Types, alias.Names, planmodel.TextOf(d.planned), (*planmodel.Instance).Planned) {
		targets = append(targets, planmodel.TextOf(found.Planned().Get(alias.Target)))
	}
	// Each region and account may have an alias of that name. One that is new or moved has no target yet.
	if deployed := planmodel.TextOf(d.deployed); slices.Contains(targets, deployed) {
		return deployed, true
	}
	return "", len(targets) > 0
}

// referringTo returns the deployed neighbours of which an attribute holds a name, or what follows a slash in it.
func (d difference) referringTo(neighbour *provider.Neighbour, name string) (found []*planmodel.Instance) {
	for hasMore := true; hasMore; _, name, hasMore = strings.Cut(name, "/") {
		found = append(found, d.holders(neighbour.Types, neighbour.Attributes, name, (*planmodel.Instance).Deployed)...)
	}
	return slices.DeleteFunc(found, func(instance *planmodel.Instance) bool { return instance.Resource.IsData() })
}

// holders returns the resources and data sources of some types that have a text in one of some attributes, on one side of the plan.
func (d difference) holders(types, attributes []string, text string, side func(*planmodel.Instance) *planmodel.Values) (found []*planmodel.Instance) {
	for _, name := range types {
		for _, attribute := range attributes {
			eitherSide := slices.Concat(
				d.Plan.Having(planmodel.Managed(name), attribute, text),
				d.Plan.Having(planmodel.ResourceType{Mode: tfjson.DataResourceMode, Type: name}, attribute, text),
			)
			found = append(found, slices.DeleteFunc(eitherSide, func(instance *planmodel.Instance) bool {
				return planmodel.TextOf(side(instance).Get(attribute)) != text
			})...)
		}
	}
	return found
}
