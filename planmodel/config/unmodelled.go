package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Unmodelled is a block or setting whose effect tfexplain does not know, such as one from a later Terraform.
// It may alter any value of the declaration that holds it, so nothing is claimed of those.
type Unmodelled struct {
	Name  string
	Range hcl.Range
}

// The blocks and settings that are modelled, or known to leave every value alone, by where they stand.
// The arguments of a resource are its provider's, and those of a module call are checked against the plan.
var (
	knownInModule = []string{
		"resource", "data", "ephemeral", "module", "variable", "output", "locals", "provider", "terraform",
		"moved", "import", "removed", "check", "action", "language",
	}
	knownInTerraform = []string{"required_version", "required_providers", "provider_meta", "backend", "cloud", "state_store", "encryption"}
	knownInVariable  = []string{"type", "default", "nullable", "sensitive", "ephemeral", "description", "validation", "deprecated", "const"}
	knownInOutput    = []string{"value", "type", "sensitive", "ephemeral", "description", "depends_on", "precondition", "deprecated"}
	knownInLifecycle = []string{
		"enabled", "ignore_changes", "replace_triggered_by", "precondition", "postcondition", "action_trigger",
		"create_before_destroy", "prevent_destroy", "destroy",
	}
	knownInCallLifecycle = []string{"enabled"}
)

// unmodelledIn returns the first setting or block of a body that is not among the known ones, or nil.
func unmodelledIn(body *Body, known []string) *Unmodelled {
	for _, name := range body.Names() {
		if !slices.Contains(known, name) {
			return &Unmodelled{name, body.RangeOf(name)}
		}
	}
	return nil
}

// unmodelledInFiles is unmodelledIn for the top level of a module, and for its terraform blocks.
func unmodelledInFiles(files []*File) *Unmodelled {
	for _, file := range files {
		if settings := slices.Sorted(maps.Keys(file.body.Attributes)); len(settings) > 0 {
			return &Unmodelled{settings[0], file.body.Attributes[settings[0]].SrcRange}
		}
		for _, block := range file.body.Blocks {
			if found := unmodelledInBlock(block); found != nil {
				return found
			}
		}
	}
	return nil
}

func unmodelledInBlock(block *hclsyntax.Block) *Unmodelled {
	switch {
	case !slices.Contains(knownInModule, block.Type):
		return &Unmodelled{block.Type, block.TypeRange}
	case block.Type == "terraform":
		return unmodelledIn(sourceBody(block.Body, nil), knownInTerraform)
	}
	return nil
}
