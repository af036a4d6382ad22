package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// declared is a top-level block, after any overrides.
type declared struct {
	Declaration
	blockType string
	labels    []string
	body      *hclsyntax.Body
}

// collectBlocks applies override files, and gives each local a block of its own.
func collectBlocks(files []*File) []*declared {
	var all []*declared
	byName := map[string]*declared{}
	for _, file := range overridesLast(files) {
		for _, block := range flatten(file.body.Blocks) {
			name := block.Type + "." + strings.Join(block.Labels, ".")
			if block.Type == "provider" {
				name = providerName(name, aliasIn(block.Body))
			}
			if base := byName[name]; base != nil && file.isOverride() {
				base.body, base.Block = override(base.body, block.Body), nil
				continue
			}
			entry := &declared{Declaration{Range: block.TypeRange}, block.Type, block.Labels, block.Body}
			if !file.IsJSON() {
				entry.Block = block
			}
			all, byName[name] = append(all, entry), entry
		}
	}
	return all
}

func overridesLast(files []*File) []*File {
	overrides := slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return !file.isOverride() })
	return append(slices.DeleteFunc(slices.Clone(files), (*File).isOverride), overrides...)
}

func flatten(blocks hclsyntax.Blocks) (flat hclsyntax.Blocks) {
	for _, block := range blocks {
		switch block.Type {
		case "check":
			flat = append(flat, block.Body.Blocks...)
		case "locals":
			for name, attr := range block.Body.Attributes {
				body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{"value": attr}}
				flat = append(flat, &hclsyntax.Block{Type: "local", Labels: []string{name}, Body: body})
			}
		default:
			flat = append(flat, block)
		}
	}
	return flat
}

// generatedType is the type of the blocks that a block stands for.
func generatedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// override replaces arguments one by one, and nested blocks a type at a time. Lifecycle blocks merge.
func override(base, over *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: slices.Clone(over.Blocks)}
	for name, attr := range base.Attributes {
		if !slices.ContainsFunc(over.Blocks, func(b *hclsyntax.Block) bool { return generatedType(b) == name }) {
			merged.Attributes[name] = attr
		}
	}
	maps.Copy(merged.Attributes, over.Attributes)
	for _, block := range base.Blocks {
		at := slices.IndexFunc(over.Blocks, func(b *hclsyntax.Block) bool { return generatedType(b) == generatedType(block) })
		switch {
		case at < 0 && over.Attributes[generatedType(block)] == nil:
			merged.Blocks = append(merged.Blocks, block)
		case at >= 0 && block.Type == "lifecycle":
			merged.Blocks[at] = &hclsyntax.Block{Type: "lifecycle", Body: override(block.Body, over.Blocks[at].Body)}
		}
	}
	return merged
}
