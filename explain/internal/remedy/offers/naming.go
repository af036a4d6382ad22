package offers

import (
	"path"
	"regexp"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Advice names places in the source, and no calls or instances. So it is the same
// for all the calls of a module, and a report prints it once.

// about names the block of the instance at an address.
func (o *Offerer) about(kind report.Kind, address string) report.Statement {
	instance := o.Plan.Find(address)
	if instance == nil {
		instances := o.Plan.InstancesOf(address)
		if len(instances) == 0 {
			return report.Statement{Kind: kind, Subject: address}
		}
		instance = instances[0]
	}
	if resource := o.Config.ResourceOf(instance); resource != nil {
		return aboutBlock(kind, resource)
	}
	return report.Statement{Kind: kind, Subject: instance.Block()}
}

func aboutBlock(kind report.Kind, resource *config.Resource) report.Statement {
	if resource.Module.HasSource {
		return report.Statement{Kind: kind, Subject: resource.Name.String(), Location: report.At(resource.Range)}
	}
	if source := moduleSourceOf(resource.Module); source != "" {
		return report.Statement{Kind: kind, Subject: resource.Name.String() + " (" + source + ")"}
	}
	return report.Statement{Kind: kind, Subject: resource.Address()}
}

// plainSource matches a folder or a registry's address. A URL may hold a token.
var plainSource = regexp.MustCompile(`^[\w./-]+$`)

// moduleSourceOf returns where a called module comes from, or "" if that may not be told.
func moduleSourceOf(module *config.Module) string {
	call := module.Caller
	switch {
	case call == nil || !plainSource.MatchString(call.Source):
		return ""
	case !isLocal(call) || call.Parent.Caller == nil:
		return call.Source
	}
	if outer := moduleSourceOf(call.Parent); outer != "" {
		return path.Join(outer, call.Source)
	}
	return ""
}
