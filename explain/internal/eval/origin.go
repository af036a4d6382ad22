package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/planmodel"
)

// Kind is what an Origin stands for.
type Kind uint8

// The kinds of origin.
const (
	// Joined only gathers the origins of a value's ingredients.
	Joined Kind = iota
	// Mentioned gathers what an expression refers to, when the expression itself is not available.
	Mentioned
	Attribute
	Local
	Variable
	Output
	EachValue
	// Impure is a call of timestamp(), uuid() or bcrypt(), whose result is unknown, or of plantimestamp(), whose result is known.
	Impure
	// Hidden is a local that the plan's JSON names and does not define.
	Hidden
	// File is a file that was read or looked for. For fileset() it is the folder, and comes from the files in it.
	File
	// Place is path.cwd, abspath() or pathexpand(), which depend on where Terraform runs.
	Place
)

// Origin says where a value came from. Origins form an acyclic graph that ends at resources.
type Origin struct {
	Kind Kind
	// Scope, Name and Range are set for what has a name in the configuration.
	Scope *Scope
	Name  string
	Range hcl.Range
	// Instance and Path are set for an Attribute. Path is empty when the attribute is not known.
	Instance *planmodel.Instance
	Path     planmodel.Path
	From     []*Origin
	// Unknown is true when Terraform does not know the value either. It is false for one that is only doubted.
	Unknown bool
	// Uncertain is true when the value need not depend on what is in From.
	Uncertain bool
	// MayBeRefined is true when the only uncertainty is that Terraform may know the value in spite of an unknown ingredient.
	MayBeRefined bool
	Remarks
}

// Label is a named origin's address, such as module.app.local.script.
func (o *Origin) Label() string { return planmodel.Within(o.Scope.Address, o.Name) }

// from completes an origin with its ingredients.
func (o Origin) from(ingredients ...*Origin) *Origin {
	o.From = nil
	seen := map[*Origin]bool{nil: true}
	for _, ingredient := range ingredients {
		if seen[ingredient] {
			continue
		}
		seen[ingredient], o.From = true, append(o.From, ingredient)
		o.Unknown = o.Unknown || ingredient.Unknown
		o.add(&ingredient.Remarks)
	}
	return &o
}

// join returns the origin of what is made from several. It adds nothing to the graph for a single one.
func join(origins ...*Origin) *Origin {
	var only *Origin
	for _, origin := range origins {
		if origin != nil && only != nil && origin != only {
			return Origin{}.from(origins...)
		}
		only = cmp.Or(only, origin)
	}
	return only
}

// asKnown is the origin of a known value that was made from one that is not, such as its length.
func asKnown(origin *Origin) *Origin {
	if origin == nil || !origin.Unknown && origin.Doubt == nil {
		return origin
	}
	known := Origin{}.from(origin)
	known.Unknown, known.Doubt, known.Stale = false, nil, false
	return known
}

// Walk visits an origin and all that it came from, once each. Visit returns false to go no further down.
func (o *Origin) Walk(seen map[*Origin]bool, visit func(*Origin) bool) {
	if o == nil || seen[o] {
		return
	}
	seen[o] = true
	if visit(o) {
		for _, ingredient := range o.From {
			ingredient.Walk(seen, visit)
		}
	}
}
