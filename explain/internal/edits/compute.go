package edits

import (
	"encoding/base64"
	"io/fs"
	"os"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/archive"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// fromSource computes a data source again from the variant's source, where that can be done. All else holds what it did at the last apply.
func (v *variant) fromSource(_ *eval.Evaluator, instance *planmodel.Instance, name string) (eval.Value, bool) {
	computed, isComputed := v.compute(instance, name)
	switch recorded := world.Recorded(v.finder.plan, instance, name); {
	case !isComputed:
	case computed.Data.IsWhollyKnown():
		return eval.Known(computed.Data, eval.Remarks{}, computed, eval.Value{Origin: computedHere}), true
	case len(provider.Archives(instance.Resource.Type)) > 0:
		return computed, true
	case !recorded.Data.IsKnown():
		return eval.Known(cty.DynamicVal, eval.Remarks{}, recorded, computed), true
	}
	return computed, false
}

// computedHere is an ingredient of each result that comes from the variant's source, and not from the state.
var computedHere = &eval.Origin{}

// isComputed takes the origin of a data source's attribute.
func isComputed(read *eval.Origin) bool {
	return slices.ContainsFunc(read.From, func(whole *eval.Origin) bool {
		return whole == computedHere || slices.Contains(whole.From, computedHere)
	})
}

// compute is false for what only a provider can give.
func (v *variant) compute(read *planmodel.Instance, name string) (eval.Value, bool) {
	if !read.Resource.IsData() || v.evaluator().Resource(read) == nil {
		return eval.Value{}, false
	}
	if digest, ok := v.archived(read, name); ok {
		return digest, true
	}
	if content, ok := v.readFromDisk(read, name); ok {
		return content, true
	}
	return world.Recompute(v.evaluator(), read, name)
}

// readFromDisk works out a result of a data source that reads a file, if that file is in Git.
func (v *variant) readFromDisk(read *planmodel.Instance, name string) (eval.Value, bool) {
	readers := provider.FileReaders(read.Resource.Type)
	if len(readers) == 0 || readers[0].Results[name] == "" {
		return eval.Value{}, false
	}
	argument := v.evaluator().Argument(read, readers[0].Path)
	file := v.finder.config.Tree.Relative(planmodel.TextOf(argument.Data))
	content, err := v.ReadFile(file)
	if err != nil || !v.finder.isTracked(file) {
		return eval.Value{}, false
	}
	text := string(content)
	if form := readers[0].Results[name]; form == provider.InBase64 {
		text = base64.StdEncoding.EncodeToString(content)
	} else if digest := funcs.Digests[form]; digest != nil {
		text = digest(content)
	}
	return eval.Known(cty.StringVal(text), eval.Remarks{Sensitive: readers[0].Sensitive}, argument, fileInput(file)), true
}

// packed is what an archive holds in one variant. Its contentID is empty if that is not known.
type packed struct {
	*archive.Archive
	variant     *variant
	contentID   string
	ingredients []eval.Value
}

// archived works out an archive's digest. It is false for any other attribute or data source.
func (v *variant) archived(read *planmodel.Instance, name string) (eval.Value, bool) {
	rows := provider.Archives(read.Resource.Type)
	if len(rows) == 0 || rows[0].Digests[name] == "" {
		return eval.Value{}, false
	}
	made, data := v.pack(read, rows[0]), cty.DynamicVal
	switch {
	case made.contentID == "":
	case !read.Deferred() && made.contentID == v.finder.plannedSource(false).pack(read, rows[0]).contentID:
		data = read.Planned().Get(name)
	case v.name == asCommitted || v.isFresh || v.finder.zips[made.contentID] != nil:
		// Zipping is slow, and what is only partly undone was never deployed.
		data = cty.StringVal(funcs.Digests[rows[0].Digests[name]](v.finder.zips.Once(made.contentID, made.Zip)))
	}
	return eval.Known(data, eval.Remarks{}, made.ingredients...), true
}

func (v *variant) pack(read *planmodel.Instance, row provider.Archive) *packed {
	return v.archives.Once(read, func() *packed {
		made, arguments := &packed{variant: v}, map[string]cty.Value{}
		for _, name := range v.evaluator().Resource(read).Body.Names() {
			if argument := v.evaluator().Argument(read, name); name != row.Output {
				arguments[name], made.ingredients = argument.Data, append(made.ingredients, argument)
			}
		}
		if all := cty.ObjectVal(arguments); all.IsWhollyKnown() {
			if gathered, err := archive.Gather(row, all, made); err == nil {
				made.Archive, made.contentID = gathered, gathered.ContentID()
			}
		}
		return made
	})
}

// Read gives a file that is gone the usual mode.
func (p *packed) Read(name string) ([]byte, fs.FileMode, error) {
	tree, mode := p.variant.finder.config.Tree, fs.FileMode(0o644)
	name = tree.Relative(name)
	resolved, _ := tree.Resolve(p.variant.plannedName(name))
	if info, err := os.Stat(resolved); err == nil {
		mode = info.Mode()
	}
	p.ingredients = append(p.ingredients, fileInput(name))
	content, err := p.variant.ReadFile(name)
	return content, mode, err
}

// Walk makes the folder an ingredient too.
func (p *packed) Walk(dir string, isLeftOut func(string) bool, visit func(string) error) error {
	dir = p.variant.finder.config.Tree.Relative(dir)
	p.ingredients = append(p.ingredients, fileInput(dir))
	return p.variant.globExcept(dir, "**", isLeftOut, visit)
}

// fileInput is an ingredient that stands for a file or folder.
func fileInput(name string) eval.Value {
	return eval.Value{Origin: &eval.Origin{Kind: eval.File, Name: name}}
}
