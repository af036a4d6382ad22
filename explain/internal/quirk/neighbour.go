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
	altered := []func(name string) cty.Value{d.earlier.Get}
	if row.Relation == provider.Fewer {
		altered = nil
		for _, block := range d.leftOver() {
			altered = append(altered, func(name string) cty.Value { return planmodel.Member(block, name) })
		}
	}
	for _, attribute := range altered {
		var found []*planmodel.Instance
		for _, name := range row.Neighbour.Names {
			found = append(found, d.referringTo(row.Neighbour, planmodel.TextOf(attribute(name)))...)
		}
		if len(found) == 0 {
			return nil
		}
		addresses = append(addresses, slices.MinFunc(found, planmodel.CompareInstances).Address())
	}
	return addresses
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
