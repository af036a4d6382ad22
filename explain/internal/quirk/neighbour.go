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
	for _, aliasType := range alias.Types {
		for _, name := range alias.Names {
			for _, of := range []planmodel.ResourceType{planmodel.Managed(aliasType), {Mode: tfjson.DataResourceMode, Type: aliasType}} {
				for _, candidate := range d.Plan.Having(of, name, planmodel.TextOf(d.planned)) {
					if values := candidate.Planned(); planmodel.Identical(values.Get(name), d.planned) {
						targets = append(targets, planmodel.TextOf(values.Get(alias.Target)))
					}
				}
			}
		}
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
		for _, neighbourType := range neighbour.Types {
			for _, attribute := range neighbour.Attributes {
				for _, candidate := range d.Plan.Having(planmodel.Managed(neighbourType), attribute, name) {
					if planmodel.TextOf(candidate.Deployed().Get(attribute)) == name {
						found = append(found, candidate)
					}
				}
			}
		}
	}
	return found
}
