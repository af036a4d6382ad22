package replan

import (
	"slices"
	"strings"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// whyNotToday names what the apply does before a deferred read, and that may make one result another than it is today.
// It is nil if nothing may.
func (c *Copies) whyNotToday(read *planmodel.Instance, result string) *report.Statement {
	remarks := c.Future.Attribute(read, result).Remarks()
	doubt := remarks.Doubt
	if remarks.Stale {
		return doubt
	}
	if world.OnlyComputes(read) && (doubt == nil || doubt.Kind != report.NotOnlyItsArguments) {
		return nil
	}
	if why := c.WhyAltered(read, result); why != nil || doubt == nil {
		return why
	}
	// The tables answer for a lookup that asks what it asked last time. What follows is for those that the model cannot predict.
	alters := func(relation report.Kind, change *planmodel.Instance) *report.Statement {
		return &report.Statement{Kind: report.WhichChanges, Because: &report.Statement{Kind: relation, Subject: read.Address(), Other: change.Address()}}
	}
	readers := provider.FileReaders(read.Resource.Type)
	if change := c.rival(read); change != nil && readers == nil {
		return alters(report.MayLookAt, change)
	}
	if !mayUseDisk(read) {
		return nil
	}
	if change := c.awaitedWriter(read); change != nil {
		return alters(report.LookupWaitsFor, change)
	}
	if change := c.changeNamedTo(read); change != nil {
		return alters(report.MayLookAt, change)
	}
	source, _ := provider.PureSourceOf(read.Resource.Type)
	arguments := source.Impure
	if readers != nil {
		arguments = []string{readers[0].Path}
	}
	for _, argument := range arguments {
		if c.Config.Tree == nil || !c.IsConfigured(read, argument) {
			continue
		}
		// A name that is not known is empty, which stands for every file.
		file := &eval.Origin{Kind: eval.File, Name: c.Config.Tree.Relative(planmodel.TextOf(read.Planned().Get(argument)))}
		if why := c.WhyRewritten(read, eval.Value{Origin: file}); why != nil && why.Subject != read.Address() {
			return why
		}
	}
	return nil
}

// mayUseDisk is false for a lookup that is known to ask a service.
func mayUseDisk(read *planmodel.Instance) bool {
	dataType := read.Resource.Type
	return provider.FileReaders(dataType) != nil || !provider.IsAmbient(dataType) && len(provider.LookupOf(dataType).Sees) == 0
}

// rival is a change to a resource of the type that a lookup asks for, and that it may find in place of today's.
func (c *Copies) rival(read *planmodel.Instance) *planmodel.Instance {
	for _, other := range c.Plan.OfType(planmodel.Managed(read.Resource.Type)) {
		if other.Changes() && !slices.Contains(c.Targets(read), other) {
			return other
		}
	}
	return nil
}

// awaitedWriter is something that a read waits for, and that may write files: a resource, or a program that is deferred too.
func (c *Copies) awaitedWriter(read *planmodel.Instance) *planmodel.Instance {
	// The tables take it that nothing alters a pure source, though an archive is one.
	if provider.IsPure(read.Resource.Type) {
		for _, change := range c.Rule.Awaited(read).All() {
			if effect, isListed := provider.EffectOf(change.Resource.Type); !isListed || effect.Deploys || effect.Writes != "" {
				return change
			}
		}
	}
	resource := c.Config.ResourceOf(read)
	var targets []string
	for _, ref := range resource.DependsOn {
		targets = append(targets, planmodel.Within(resource.Module.Path, ref.Subject())+".")
	}
	for call := resource.Module.Caller; call != nil; call = call.Parent.Caller {
		for _, ref := range call.DependsOn {
			targets = append(targets, planmodel.Within(call.Parent.Path, ref.Subject())+".")
		}
	}
	for _, other := range c.Plan.Changes {
		isTarget := func(target string) bool { return strings.HasPrefix(other.Block()+".", target) }
		if other.Deferred() && provider.LookupOf(other.Resource.Type).Kind == provider.Unpredictable && slices.ContainsFunc(targets, isTarget) {
			return other
		}
	}
	return nil
}

// changeNamedTo is a changing resource whose name or id a program is given. It may ask for anything of that, tags too.
func (c *Copies) changeNamedTo(read *planmodel.Instance) (change *planmodel.Instance) {
	seen := map[*eval.Origin]bool{}
	for _, name := range c.Config.ResourceOf(read).Body.Names() {
		c.Planned.Argument(read, name).Origin.Walk(seen, func(origin *eval.Origin) bool {
			if other := origin.Instance; origin.Kind == eval.Attribute && other.Resource.IsManaged() && other.Changes() && provider.MayAlter(read.Resource.Type, other.Resource.Type) {
				change = other
			}
			return origin.Kind != eval.Attribute
		})
	}
	return change
}
