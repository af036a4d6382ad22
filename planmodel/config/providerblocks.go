package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
)

// Provider is a provider block.
type Provider struct {
	Declaration
	// ModulePath is the module that declares it.
	ModulePath string
	// Name includes the alias, if there is one: "tls" or "tls.backup".
	Name string
	Body *Body
	// ForEach makes several instances under OpenTofu. Only the source shows it.
	ForEach *Expr
}

// InSource returns one of Config.Providers as its module's source declares it, or unchanged if there is no such source.
func (c *Config) InSource(planned *Provider) *Provider {
	if planned == nil {
		return nil
	}
	if home := c.ModuleAt(planned.ModulePath); home != nil && home.Providers[planned.Name] != nil {
		return home.Providers[planned.Name]
	}
	return planned
}

func providerName(localName, alias string) string {
	if alias == "" {
		return localName
	}
	return localName + "." + alias
}

// aliasIn returns the alias of a provider block, or "".
func aliasIn(block *hclsyntax.Body) string {
	return planmodel.TextOf(literal(sourceExpr(block.Attributes["alias"], nil)))
}

func sourceProvider(module *Module, block *declared) *Provider {
	body := sourceBody(block.body, nil)
	body.take("alias")
	body.take("version")
	provider := &Provider{
		Declaration: block.Declaration, ModulePath: module.Path, Name: providerName(block.labels[0], aliasIn(block.body)),
		Body: body, ForEach: body.take("for_each"),
	}
	body.unescape()
	return provider
}

// providerAddressIn splits a provider's address such as tls.backup[k] into its name and its key, which may be nil.
func providerAddressIn(address hcl.Expression) (name string, key *Expr) {
	if indexed, ok := address.(*hclsyntax.IndexExpr); ok {
		address, key = indexed.Collection, &Expr{Syntax: indexed.Key, References: referencesIn(indexed.Key, nil), Range: indexed.Key.Range()}
	}
	if named, ok := address.(*hclsyntax.ScopeTraversalExpr); ok {
		last := len(named.Traversal) - 1
		if index, ok := named.Traversal[last].(hcl.TraverseIndex); ok {
			address = &hclsyntax.ScopeTraversalExpr{Traversal: named.Traversal[:last]}
			key = &Expr{Syntax: &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}, Range: index.SrcRange}
		}
	}
	return blockAddressIn(address), key
}

// readPassedProviders reads the providers argument of a module call, which may be nil.
func (c *Call) readPassedProviders(providers *Expr) {
	if providers == nil {
		return
	}
	c.ProviderKeys, c.passedProviders = map[string]*Expr{}, map[string]string{}
	pairs, _ := hcl.ExprMap(providers.Syntax)
	for _, pair := range pairs {
		name, _ := providerAddressIn(pair.Key)
		c.passedProviders[name], c.ProviderKeys[name] = providerAddressIn(pair.Value)
	}
}

// providerSourcesIn reads required_providers. An override file replaces its entries one by one.
func providerSourcesIn(files []*File) map[string]string {
	sources := map[string]string{}
	for _, file := range overridesLast(files) {
		for _, settings := range blocksOfType(file.body, "terraform") {
			for _, required := range blocksOfType(settings.Body, "required_providers") {
				for name, entry := range required.Body.Attributes {
					sources[name] = providerSourceIn(entry.Expr)
				}
			}
		}
	}
	return sources
}

func blocksOfType(body *hclsyntax.Body, blockType string) hclsyntax.Blocks {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

var defaultRegistry = regexp.MustCompile(`^registry\.(terraform\.io|opentofu\.org)/`)

// providerSourceIn gives all spellings of a source address one form. It is "" for an entry that states only a version.
func providerSourceIn(entry hclsyntax.Expression) string {
	pairs, _ := hcl.ExprMap(entry)
	for _, pair := range pairs {
		if literalText(pair.Key) != "source" {
			continue
		}
		source := defaultRegistry.ReplaceAllString(strings.ToLower(literalText(pair.Value)), "")
		if !strings.Contains(source, "/") {
			return "hashicorp/" + source
		}
		return source
	}
	return ""
}
