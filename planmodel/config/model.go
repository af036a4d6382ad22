// Package config is one model of a configuration, filled from a plan's JSON or from HCL source.
package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// IsAsPlanned is false for source that no plan was made of: a patch, another revision, or source alone.
func (c *Config) IsAsPlanned() bool { return c.unpatched == nil && !c.sourceOnly }

// Module is one place in the tree of module calls. Two calls of one source give two Modules.
type Module struct {
	// Path is the module's address without keys, and is empty for the root.
	Path string
	// Caller is nil for the root.
	Caller    *Call
	Resources map[planmodel.ResourceName]*Resource
	Calls     map[string]*Call
	Variables map[string]*Variable
	Outputs   map[string]*Output
	// Locals and Providers are empty without source. Providers are listed by their Name.
	Locals    map[string]*Expr
	Providers map[string]*Provider

	// HasSource is false when the module is known from the plan's JSON alone.
	HasSource bool
	// Dir is the module's folder, relative to the root module's, with forward slashes.
	Dir string
	// Downloaded is true inside a module that `terraform init` fetched.
	Downloaded bool
	// OnDisk is true when the folder holds the planned source, so that the templates in it can be trusted.
	OnDisk bool
	// Removed holds the address that each removed block names, from this module on and without keys.
	Removed []string
	// Files are the module's source files.
	Files []*File
	// Unmodelled is set when the module has a block that may alter any of its values.
	Unmodelled *Unmodelled

	// providerSources holds the source address of each of required_providers that states one.
	providerSources map[string]string
}

// SortedResources returns the module's resource and data blocks in order of address.
func (m *Module) SortedResources() []*Resource {
	return slices.SortedFunc(maps.Values(m.Resources), func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.Name.Mode, b.Name.Mode), cmp.Compare(a.Name.Type, b.Name.Type), cmp.Compare(a.Name.Name, b.Name.Name))
	})
}

// Declaration is where something is declared. It is zero without source.
type Declaration struct {
	Range hcl.Range
	// Block is nil unless the declaration is one block of native syntax, which a patch can edit.
	Block *hclsyntax.Block
	// Unmodelled is set when the declaration has a setting that may alter its values.
	Unmodelled *Unmodelled
}

// Resource is a resource or data block.
type Resource struct {
	Declaration
	Repetition
	Module    *Module
	Name      planmodel.ResourceName
	Body      *Body
	DependsOn []Reference
	// Provider is a key of Config.Providers.
	Provider string
	// Provisioners are the types of its provisioner blocks, such as local-exec.
	Provisioners []string

	// The rest is known from source only.
	HasConditions bool
	// CreateBeforeDestroy is where the block itself turns that setting on, or nil.
	CreateBeforeDestroy *Expr
	// TriggersActions is true with an action_trigger. Like a provisioner, an action can do anything.
	TriggersActions bool
	// ProviderKey picks an instance of a provider that has for_each.
	ProviderKey *Expr
	// Enabled is OpenTofu's lifecycle argument. While it is false, the resource is null.
	Enabled *Expr
	// Indirect are the references of conditions, provisioners and Enabled.
	Indirect      []Reference
	IgnoreChanges []planmodel.Path
	IgnoreAll     bool
	Triggers      []*Expr

	// providerName is what the block's own module calls its provider, with any alias.
	providerName string
	// references is nil until they are asked for.
	references []Reference
}

// Address is the block's address, which has no keys.
func (r *Resource) Address() string { return planmodel.Within(r.Module.Path, r.Name.String()) }

// Ignores is true when ignore_changes covers the whole of an attribute.
func (r *Resource) Ignores(name string) bool { return r.IgnoresAt(planmodel.Path{Named(name)}) }

// IgnoresAt is true when ignore_changes names a path, or something that holds it.
func (r *Resource) IgnoresAt(path planmodel.Path) bool {
	return r.IgnoreAll || slices.ContainsFunc(r.IgnoreChanges, func(ignored planmodel.Path) bool {
		return len(ignored) <= len(path) && slices.Equal(ignored, path[:len(ignored)])
	})
}

// References returns what the block refers to, apart from depends_on.
func (r *Resource) References() []Reference {
	if r.references == nil {
		r.references = slices.Concat(r.Repetition.References(), r.Body.References(), r.Indirect)
		for _, trigger := range r.Triggers {
			r.references = append(r.references, trigger.References...)
		}
	}
	return slices.Clone(r.references)
}

// Repetition holds the count or for_each of a block. At most one is set.
type Repetition struct {
	Count, ForEach *Expr
}

// References returns what count or for_each refers to.
func (r Repetition) References() []Reference { return cmp.Or(r.Count, r.ForEach).ReferencesIfAny() }

// Repeats is true for a block with count or for_each.
func (r Repetition) Repeats() bool { return r.Count != nil || r.ForEach != nil }

// Call is a module block.
type Call struct {
	Declaration
	Repetition
	Parent    *Module
	Name      string
	Source    string
	Arguments map[string]*Expr
	DependsOn []Reference
	// Enabled is OpenTofu's lifecycle argument, which only the source shows. While it is false, the module is null.
	Enabled *Expr
	// ProviderKeys has an entry for each provider that the source passes, under its name in the child.
	// The entry picks an instance of a provider that has for_each, and is nil for any other.
	ProviderKeys map[string]*Expr

	config *Config
	// passedProviders holds the parent's name for each of those.
	passedProviders map[string]string
	// planned is the child's JSON, which is decoded when the child is first visited.
	planned planmodel.SharedJSON
	child   *Module
}

// Path is the called module's path.
func (c *Call) Path() string { return planmodel.Within(c.Parent.Path, "module."+c.Name) }

// Module loads the called module on first use.
func (c *Call) Module() *Module {
	if c.child == nil {
		c.child = c.config.loadChild(c)
	}
	return c.child
}

// key is the module's name in manifests and saved plans.
func (m *Module) key() string {
	if m.Caller == nil {
		return ""
	}
	return planmodel.Within(m.Caller.Parent.key(), m.Caller.Name)
}

func (m *Module) isTooDeep() bool { return strings.Count(m.Path, "module.") > planmodel.MaxModuleDepth }

func (c *Call) isLocal() bool {
	source := strings.ReplaceAll(c.Source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// Variable is a variable block.
type Variable struct {
	Declaration
	// Default is cty.NilVal when there is none.
	Default cty.Value
	// Sensitive is true for a variable whose value is a secret: it is declared sensitive or ephemeral.
	Sensitive bool

	// The rest is known from source only.
	Constraint
	DeclaredSensitive bool
	Ephemeral         bool
	NonNullable       bool
	Validations       []Reference
}

// Constraint is the type to which a variable or an output converts its value.
type Constraint struct {
	// Type is cty.DynamicPseudoType or cty.NilType when any value will do.
	Type cty.Type
	// TypeDefaults fills in the attributes that are declared with optional(). It may be nil.
	TypeDefaults *typeexpr.Defaults
}

// Converts is false when any value will do.
func (c Constraint) Converts() bool { return c.Type != cty.NilType && c.Type != cty.DynamicPseudoType }

// Output is an output block.
type Output struct {
	Declaration
	Value     *Expr
	DependsOn []Reference
	Sensitive bool

	// The rest is known from source only.
	Constraint
	// Conditions are the references of preconditions.
	Conditions []Reference
}

// Body holds the arguments of a block. Plan JSON leaves out dynamic blocks.
type Body struct {
	Attributes map[string]*Expr
	Blocks     map[string][]*Block
}

// Block is a nested block. ForEach is set for a dynamic one.
type Block struct {
	Body     *Body
	Range    hcl.Range
	Label    string
	ForEach  *Expr
	Iterator string
}

func newBody() *Body {
	return &Body{Attributes: map[string]*Expr{}, Blocks: map[string][]*Block{}}
}

// Names returns the names of the attributes and block types, in order.
func (b *Body) Names() []string {
	names := slices.AppendSeq(make([]string, 0, len(b.Attributes)+len(b.Blocks)), maps.Keys(b.Attributes))
	names = slices.AppendSeq(names, maps.Keys(b.Blocks))
	slices.Sort(names)
	return slices.Compact(names)
}

// Has is true when the body sets an attribute or has a block of that name.
func (b *Body) Has(name string) bool { return b.Attributes[name] != nil || len(b.Blocks[name]) > 0 }

// RangeOf returns where an attribute is set, or where the first block of that name starts.
func (b *Body) RangeOf(name string) hcl.Range {
	if expr := b.Attributes[name]; expr != nil {
		return expr.Range
	}
	if blocks := b.Blocks[name]; len(blocks) > 0 {
		return blocks[0].Range
	}
	return hcl.Range{}
}

// ReferencesOf returns what an attribute, or the blocks of that name, refer to.
func (b *Body) ReferencesOf(name string) []Reference {
	if expr := b.Attributes[name]; expr != nil {
		return expr.References
	}
	var refs []Reference
	for _, block := range b.Blocks[name] {
		refs = append(append(refs, block.ForEach.ReferencesIfAny()...), block.Body.References()...)
	}
	return refs
}

// References returns what the whole body refers to.
func (b *Body) References() []Reference {
	var refs []Reference
	for _, name := range b.Names() {
		refs = append(refs, b.ReferencesOf(name)...)
	}
	return refs
}

// Expressions returns the body's expressions, those of nested blocks too.
func (b *Body) Expressions() (exprs []*Expr) {
	for _, name := range b.Names() {
		if expr := b.Attributes[name]; expr != nil {
			exprs = append(exprs, expr)
		}
		for _, block := range b.Blocks[name] {
			exprs = append(exprs, block.Body.Expressions()...)
		}
	}
	return exprs
}

// Expr is an expression. From plan JSON it has only references, or a constant.
type Expr struct {
	Syntax hclsyntax.Expression
	// Constant is cty.NilVal unless the plan's JSON gives one.
	Constant   cty.Value
	References []Reference
	Range      hcl.Range
}

// ReferencesIfAny returns the references of an expression that may be nil.
func (e *Expr) ReferencesIfAny() []Reference {
	if e == nil {
		return nil
	}
	return e.References
}

// File is a source file.
type File struct {
	// Name is relative to the root module's folder, with forward slashes.
	Name    string
	Content []byte
	body    *hclsyntax.Body
}

// Syntax returns the file's parsed content.
func (f *File) Syntax() *hclsyntax.Body { return f.body }

// IsJSON is true for a file in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Name, ".json") }
