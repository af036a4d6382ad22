package replan

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// rewrite edits the source of a copy. Unlike a patch, it need not be pretty, and it goes
// into downloaded modules, override files and JSON syntax. Calls of one source share its edits.
type rewrite struct {
	sources map[string]*config.File
	edits   map[string][]edit
	// added holds the blocks of a new file in each folder.
	added map[string][]string
}

type edit struct {
	start, end int
	text       string
}

// unknownValue is an expression of any type that no plan knows.
const unknownValue = "jsondecode(timestamp())"

// confined starts a rewrite with what every copy needs: no backend, a state that
// is not encrypted, and no data source that writes to a path outside the copy.
func confined(plan *planmodel.Plan, cfg *config.Config) *rewrite {
	r := &rewrite{sources: map[string]*config.File{}, edits: map[string][]edit{}, added: map[string][]string{}}
	redirected := map[hcl.Range]bool{}
	cfg.Root.Walk(func(module *config.Module) {
		for _, file := range module.Files {
			r.sources[file.Name] = file
		}
		for _, resource := range module.Resources {
			source, _ := provider.PureSourceOf(resource.Name.Type)
			target := resource.Body.Attributes[source.Writes]
			if target != nil && resource.Name.IsData() && !redirected[target.Range] && mayWriteOutside(plan.InstancesOf(resource.Address()), source.Writes) {
				redirected[target.Range] = true
				r.prefix(target.Syntax, "${path.cwd}/")
			}
		}
	})
	for _, block := range blocksOf(cfg.Root, "terraform") {
		r.remove(block, "backend", "cloud", "state_store", "encryption")
	}
	return r
}

func mayWriteOutside(reads []*planmodel.Instance, argument string) bool {
	return slices.ContainsFunc(reads, func(read *planmodel.Instance) bool {
		name := planmodel.TextOf(read.Planned().Get(argument))
		return name == "" || filepath.IsAbs(name) || path.IsAbs(filepath.ToSlash(name))
	})
}

// blocksOf returns the blocks that declare one thing: its own, and those of override files.
func blocksOf(module *config.Module, blockType string, labels ...string) (blocks hclsyntax.Blocks) {
	for _, file := range module.Files {
		for _, block := range file.Syntax().Blocks {
			if block.Type == blockType && slices.Equal(block.Labels, labels) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

// free has a plan make a read at once.
func (r *rewrite) free(resource *config.Resource, reasons []deferral.Reason) {
	for _, reason := range reasons {
		if call := cmp.Or(reason.Call, reason.Whole); call != nil {
			r.removeWaits(blocksOf(call.Parent, "module", call.Name))
		}
	}
	blocks := blocksOf(resource.Module, "data", resource.Name.Type, resource.Name.Name)
	r.removeWaits(blocks)
	for _, block := range blocks {
		for _, nested := range block.Body.Blocks {
			if nested.Type == "lifecycle" {
				r.remove(nested, "precondition", "postcondition")
			}
		}
	}
	// A reference to a resource defers the read, unless it goes through a local.
	for _, ref := range resource.References() {
		if ref.Kind != config.ToResource || !ref.Resource.IsManaged() {
			continue
		}
		// In JSON syntax, a range starts early by the length of the quote and the escapes before it.
		name, local := ref.Resource.String(), "tfexplain-"+ref.Resource.Type+"-"+ref.Resource.Name
		if at := bytes.Index(r.sources[ref.Range.Filename].Content[ref.Range.Start.Byte:], []byte(name)); at >= 0 {
			r.edit(ref.Range.Filename, ref.Range.Start.Byte+at, ref.Range.Start.Byte+at+len(name), "local."+local)
			r.add(resource.Module, fmt.Sprintf("locals {\n  %s = %s\n}\n", local, name))
		}
	}
}

func (r *rewrite) removeWaits(blocks hclsyntax.Blocks) {
	for _, block := range blocks {
		if list := block.Body.Attributes["depends_on"]; list != nil {
			r.replace(list.Expr.Range(), "[]")
		}
	}
}

// hold keeps a block's reads from being made, by making their arguments unknown.
func (r *rewrite) hold(resource *config.Resource) {
	for _, expr := range resource.Body.Expressions() {
		if r.sources[expr.Range.Filename].IsJSON() {
			// An object there may be a block, so only a text can be made unknown.
			r.prefix(firstLeaf(expr.Syntax), "${"+unknownValue+"}")
		} else {
			r.replace(expr.Syntax.Range(), unknownValue)
		}
	}
}

func firstLeaf(expr hclsyntax.Expression) hclsyntax.Expression {
	if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok && len(tuple.Exprs) > 0 {
		return firstLeaf(tuple.Exprs[0])
	}
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok && len(object.Items) > 0 {
		return firstLeaf(object.Items[0].ValueExpr)
	}
	return expr
}

// holdOnly keeps one read from being made, by an argument that sets it apart from those of its block that are spared.
// It is false if there is none.
func (r *rewrite) holdOnly(resource *config.Resource, read *planmodel.Instance, spared []*planmodel.Instance) bool {
	for _, name := range slices.Sorted(maps.Keys(resource.Body.Attributes)) {
		value, where := read.Planned().Get(name), resource.Body.Attributes[name].Syntax.Range()
		text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		isShared := func(other *planmodel.Instance) bool { return planmodel.Identical(value, other.Planned().Get(name)) }
		if err == nil && !r.sources[where.Filename].IsJSON() && !slices.ContainsFunc(spared, isShared) {
			held := hclwrite.TokensForValue(cty.StringVal(string(text))).Bytes()
			r.wrap(where, "[for given in [", fmt.Sprintf("\n] : jsonencode(given) == %s ? %s : given][0]", held, unknownValue))
			return true
		}
	}
	return false
}

// prefix puts a piece of a template in front of an expression's text.
func (r *rewrite) prefix(expr hclsyntax.Expression, template string) {
	where := expr.Range()
	if file := r.sources[where.Filename]; !file.IsJSON() {
		r.wrap(where, `"`+template+"${", `}"`)
	} else if file.Content[where.Start.Byte] == '"' {
		r.edit(file.Name, where.Start.Byte+1, where.Start.Byte+1, template)
	}
}

// wrap goes around the wraps that are there already.
func (r *rewrite) wrap(where hcl.Range, before, after string) {
	r.edits[where.Filename] = slices.Insert(r.edits[where.Filename], 0, edit{where.Start.Byte, where.Start.Byte, before})
	r.edit(where.Filename, where.End.Byte, where.End.Byte, after)
}

// remove takes the blocks of some types out of a block. In JSON syntax, their key becomes that of a comment.
func (r *rewrite) remove(parent *hclsyntax.Block, types ...string) {
	file := r.sources[parent.TypeRange.Filename]
	for _, blockType := range types {
		var places []hcl.Range
		if attribute := parent.Body.Attributes[blockType]; attribute != nil {
			places = append(places, attribute.SrcRange)
		}
		for _, block := range parent.Body.Blocks {
			if block.Type == blockType {
				places = append(places, block.Range())
			}
		}
		for _, where := range places {
			key := `"` + blockType + `"`
			if !file.IsJSON() {
				r.replace(where, "")
			} else if at := bytes.LastIndex(file.Content[:where.Start.Byte], []byte(key)); at >= 0 {
				r.edit(file.Name, at, at+len(key), `"//"`)
			}
		}
	}
}

// replace keeps the lines after a range where they are, so that an error's line is the user's.
func (r *rewrite) replace(where hcl.Range, text string) {
	lines := bytes.Count(where.SliceBytes(r.sources[where.Filename].Content), []byte("\n"))
	r.edit(where.Filename, where.Start.Byte, where.End.Byte, text+strings.Repeat("\n", lines))
}

func (r *rewrite) edit(file string, start, end int, text string) {
	r.edits[file] = append(r.edits[file], edit{start, end, text})
}

func (r *rewrite) add(module *config.Module, block string) {
	r.added[module.Dir] = append(r.added[module.Dir], block)
}

// files returns the new content of each file. At one place, insertions come first, and of edits that overlap, the widest is made.
func (r *rewrite) files() map[string][]byte {
	files := map[string][]byte{}
	for name, edits := range r.edits {
		slices.SortStableFunc(edits, func(a, b edit) int {
			return cmp.Or(a.start-b.start, min(a.end-a.start, 1)-min(b.end-b.start, 1), b.end-a.end)
		})
		original, done := r.sources[name].Content, 0
		for _, e := range edits {
			if e.start >= done {
				files[name], done = append(append(files[name], original[done:e.start]...), e.text...), e.end
			}
		}
		files[name] = append(files[name], original[done:]...)
	}
	for dir, blocks := range r.added {
		slices.Sort(blocks)
		files[path.Join(dir, "tfexplain-replan.tf")] = []byte(strings.Join(slices.Compact(blocks), "\n"))
	}
	return files
}
