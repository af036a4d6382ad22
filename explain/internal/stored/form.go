// Package stored is the one owner of equality. It says whether two values are the same to the
// provider that stores them in one attribute of one resource type.
//
// The default is exact: null is not zero or "", 1 is not "1", order matters, and a name such as
// "policy" means nothing. Each exception is a row in package provider. Where values differ in a way
// that a provider might overlook and no row says, the answer is Undecided.
package stored

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
)

// Relation is what is known of two values. Of the relations of their parts, the greatest holds for the whole.
type Relation int

// The relations.
const (
	Same Relation = iota
	Undecided
	Different
)

// Form is how the value at one path of a resource or data source is stored.
type Form struct {
	resourceType string
	path         planmodel.Path
	// deployed gives the other attributes, on which the form of a document may depend.
	deployed *planmodel.Values
	// blamed are the paths for which the provider plans a replacement, so that it overlooks nothing there.
	blamed  []planmodel.Path
	storage provider.Storage
	// isListed is true when the provider is known, and so is known to convert values to fixed types.
	isListed bool
	rows     []provider.StoredForm
}

// Of returns the form of the value at a path.
func Of(instance *planmodel.Instance, path planmodel.Path) Form {
	form := Form{resourceType: instance.Resource.Type, path: path, deployed: instance.Deployed()}
	form.storage, form.isListed = provider.StorageOf(form.resourceType)
	form.rows = provider.FormsOf(form.resourceType)
	if instance.Change != nil {
		form.blamed = instance.Change.ReplacePaths
	}
	return form
}

func (f Form) below(key planmodel.Key) Form {
	f.path = append(slices.Clip(f.path), key)
	return f
}

// Member is the form of an argument of a block, or of a key of a map.
func (f Form) Member(name string) Form {
	return f.below(planmodel.Key{Kind: planmodel.NameKey, Name: name})
}

// Element is the form of an element of a list or set.
func (f Form) Element(index int) Form {
	return f.below(planmodel.Key{Kind: planmodel.IndexKey, Index: index})
}

// Route spells a path as the provider tables do: names between slashes, without indexes.
func Route(path planmodel.Path) string {
	var names []string
	for _, key := range path {
		if key.Kind == planmodel.NameKey {
			names = append(names, key.Name)
		}
	}
	return strings.Join(names, "/")
}

func (f Form) has(form provider.Form, path planmodel.Path) bool {
	return slices.ContainsFunc(f.rows, func(row provider.StoredForm) bool {
		return row.Form == form && slices.Contains(row.Paths, Route(path))
	})
}

func (f Form) isDynamic() bool { return f.has(provider.Dynamic, f.path[:1]) }

func (f Form) isSet() bool { return f.has(provider.Set, f.path) }

// IsBlamed is true when the plan names this very path as one that forces the replacement.
func (f Form) IsBlamed() bool {
	return slices.ContainsFunc(f.blamed, func(path planmodel.Path) bool { return slices.Equal(path, f.path) })
}

// isArgument tells an argument of the resource or of a nested block from a key of a map or an element of a list.
func (f Form) isArgument() bool {
	last := len(f.path) - 1
	return last == 0 || f.path[last].Kind == planmodel.NameKey && f.path[last-1].Kind == planmodel.IndexKey
}

// Script returns the boot-script attribute that the form is of, if it is of one.
func (f Form) Script() (bootscript.Attribute, bool) { return bootscript.At(f.resourceType, f.path) }

// IsVerbatim is true when any difference in a text is a difference to the provider too.
func (f Form) IsVerbatim() bool {
	_, isScript := f.Script()
	return f.storage.Verbatim || isScript && bootscript.Listed(f.resourceType)
}

// AtRoute follows a route as the provider tables write it, and takes the first of each list of blocks on the way.
func AtRoute(attribute func(name string) cty.Value, route string) cty.Value {
	names := strings.Split(route, "/")
	value := attribute(names[0])
	for _, name := range names[1:] {
		if blocks := planmodel.Elements(value); len(blocks) > 0 {
			value = blocks[0]
		}
		value = planmodel.Member(value, name)
	}
	return value
}
