package edits

import (
	"encoding/base64"
	"slices"

	"github.com/zclconf/go-cty/cty"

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
		return computed, false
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

// fileInput is an ingredient that stands for a file or folder.
func fileInput(name string) eval.Value {
	return eval.Value{Origin: &eval.Origin{Kind: eval.File, Name: name}}
}
