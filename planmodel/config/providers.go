package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// ProviderOf returns the provider block that a resource uses, or nil if it has none.
func (c *Config) ProviderOf(resource *Resource) *Provider {
	if provider := c.Providers[resource.Provider]; provider != nil {
		return provider
	}
	// Before Terraform 1.2 the key names the resource's own module, even when the provider is inherited.
	if _, name, ok := strings.Cut(resource.Provider, ":"); ok && len(c.providersNamed(name)) == 1 {
		return c.Providers[name]
	}
	return nil
}

func (c *Config) providersNamed(name string) (keys []string) {
	for key := range c.Providers {
		if key == name || strings.HasPrefix(key, name+".") || strings.HasSuffix(key, ":"+name) {
			keys = append(keys, key)
		}
	}
	return keys
}

// ConfigurationsOf lists the keys of all the configurations of the provider that a resource uses.
// The root module's default one is always among them, since it needs no block.
func (c *Config) ConfigurationsOf(resource *Resource) []string {
	name, _, _ := strings.Cut(resource.Provider[strings.LastIndex(resource.Provider, ":")+1:], ".")
	others := slices.DeleteFunc(c.providersNamed(name), func(key string) bool {
		// The plan's JSON also lists a provider under a module that only inherits it.
		listed := c.Providers[key]
		home := c.ModuleAt(listed.ModulePath)
		return key == name || home != nil && home.HasSource && home.Providers[listed.Name] == nil
	})
	return append(others, name)
}

// resolveProviders gives each resource of a module with source its provider, and lists that in Config.Providers.
// The plan's own answer stands where it names a provider of the root module. Any other may be one that is
// inherited: the JSON loses track of that in a module which does not mention the provider.
func (c *Config) resolveProviders(module *Module) {
	for name := range module.Providers {
		c.listProvider(module, name)
	}
	for _, resource := range module.Resources {
		if resource.Provider == "" || strings.Contains(resource.Provider, ":") {
			resource.Provider = c.listProvider(module.homeOfProvider(resource.providerName))
		}
	}
}

// listProvider returns the key that the plan's JSON would give a module's provider, which need have no block.
func (c *Config) listProvider(home *Module, name string) string {
	key := strings.TrimPrefix(home.Path+":"+name, ":")
	if c.Providers[key] == nil {
		c.Providers[key] = cmp.Or(home.Providers[name], &Provider{ModulePath: home.Path, Name: name, Body: newBody()})
	}
	return key
}

// homeOfProvider follows a provider up to the module that configures it, and returns its name there.
// A default provider is inherited by its source address, even through a call that passes others.
func (m *Module) homeOfProvider(name string) (*Module, string) {
	if passed := m.passedProvider(name); passed != "" {
		return m.Caller.Parent.homeOfProvider(passed)
	}
	if m.Providers[name] != nil || strings.Contains(name, ".") {
		return m, name
	}
	source := m.providerSource(name)
	for call := m.Caller; call != nil; call = call.Parent.Caller {
		outer := call.Parent
		for _, local := range append(slices.Sorted(maps.Keys(outer.providerSources)), path.Base(source)) {
			if outer.providerSource(local) == source && (outer.Caller == nil || outer.Providers[local] != nil || outer.passedProvider(local) != "") {
				return outer.homeOfProvider(local)
			}
		}
	}
	return m, name
}

// passedProvider returns the caller's name for a provider that the call passes in, or "".
func (m *Module) passedProvider(name string) string {
	if m.Caller == nil {
		return ""
	}
	return m.Caller.passedProviders[name]
}

func (m *Module) providerSource(localName string) string {
	return cmp.Or(m.providerSources[localName], "hashicorp/"+localName)
}
