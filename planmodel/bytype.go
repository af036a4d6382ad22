package planmodel

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// ResourceType is a type together with its mode, since a resource and a data source often have the same.
type ResourceType struct {
	Mode tfjson.ResourceMode
	Type string
}

// Managed is a type of managed resources.
func Managed(resourceType string) ResourceType {
	return ResourceType{tfjson.ManagedResourceMode, resourceType}
}

type attributeOfType struct {
	ResourceType
	name string
}

func (p *Plan) byType() map[ResourceType][]*Instance {
	if p.types == nil {
		p.types, p.byText = map[ResourceType][]*Instance{}, map[attributeOfType]map[string][]*Instance{}
		for _, block := range slices.Sorted(maps.Keys(p.Blocks())) {
			instances := p.blocks[block]
			of := ResourceType{instances[0].Resource.Mode, instances[0].Resource.Type}
			p.types[of] = append(p.types[of], instances...)
		}
	}
	return p.types
}

// ManagedTypes returns the types of the managed resources, in order.
func (p *Plan) ManagedTypes() (types []string) {
	for of := range p.byType() {
		if of.Mode == tfjson.ManagedResourceMode {
			types = append(types, of.Type)
		}
	}
	slices.Sort(types)
	return types
}

// OfType returns the instances of a type, block by block. The caller must not change the list.
func (p *Plan) OfType(of ResourceType) []*Instance { return p.byType()[of] }

// Having returns those of them whose attribute has the text, now or after the plan. None has "".
func (p *Plan) Having(of ResourceType, attribute, text string) []*Instance {
	instances, key := p.OfType(of), attributeOfType{of, attribute}
	if p.byText[key] == nil {
		found := map[string][]*Instance{}
		for _, instance := range instances {
			for _, held := range slices.Compact(instance.TextsOf(attribute)) {
				found[held] = append(found[held], instance)
			}
		}
		delete(found, "")
		p.byText[key] = found
	}
	return p.byText[key][text]
}

// TextsOf returns an attribute as it is deployed and as it is planned. What is no known text is "".
func (i *Instance) TextsOf(attribute string) []string {
	return []string{TextOf(i.Deployed().Get(attribute)), TextOf(i.Planned().Get(attribute))}
}
