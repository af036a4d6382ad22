package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// protectionsOf returns the settings under which the apply will fail to delete an object.
func protectionsOf(traced *Traced) (obstacles []report.Statement) {
	for _, protection := range provider.Protections(traced.Instance.Resource.Type) {
		if planmodel.TextOf(traced.Object.Before.Get(protection.Attribute)) == protection.When {
			obstacles = append(obstacles, report.Statement{Kind: report.IsProtected, Attribute: protection.Attribute})
		}
	}
	return obstacles
}

// clashes finds the new objects that meet an old one of the same name.
type clashes struct {
	*forecast.Forecast
	// claims holds the instances that are created, by their type and the first part of their name.
	claims       memo.Value[map[[2]string][]*planmodel.Instance]
	createsFirst memo.Value[map[deferral.Node]*config.Resource]
	goneFirst    memo.Value[map[string][]string]
}

// clashOf says what happens if another object asks for the name of one that is deleted, while that is still there.
func (c *clashes) clashOf(traced *Traced) []report.Statement {
	old := traced.Instance
	naming, isNamed := provider.NamingOf(old.Resource.Type)
	if !isNamed || traced.Object != old.Change {
		return nil
	}
	for _, claimant := range c.claimsTo(old.Resource.Type, stored.AtRoute(old.Deployed().Get, naming.Attribute)) {
		isSure := claimant == old && old.Change.Actions.CreateBeforeDestroy()
		if claimant == old && !isSure || !c.asksForNameOf(claimant, old, naming) {
			continue
		}
		clash := report.Statement{Kind: report.NameMayBeTaken, Other: claimant.Address()}
		if claimant == traced.CreatedAs {
			clash.Other = ""
		}
		if isSure {
			clash = report.Statement{Kind: report.NameIsTaken, Because: c.whyCreatesFirst(old), Names: c.goneBefore(old)}
		}
		if naming.Second == provider.Returned {
			clash.Kind = map[bool]report.Kind{true: report.NameIsAdopted, false: report.NameMayBeAdopted}[isSure]
		}
		return []report.Statement{clash}
	}
	return nil
}

// coming returns an instance's attributes as planned, and the unknown arguments among them as predicted.
func (c *clashes) coming(instance *planmodel.Instance) func(name string) cty.Value {
	return func(name string) cty.Value {
		planned := instance.Planned().Get(name)
		if planned.IsWhollyKnown() || !c.IsConfigured(instance, name) {
			return planned
		}
		return c.Future.Argument(instance, name).Data
	}
}

func (c *clashes) claimsTo(resourceType string, name cty.Value) []*planmodel.Instance {
	return c.claims.Once(func() map[[2]string][]*planmodel.Instance {
		claims := map[[2]string][]*planmodel.Instance{}
		for _, instance := range c.Plan.Changes {
			if naming, ok := provider.NamingOf(instance.Resource.Type); ok && (instance.Created() || instance.Replaced()) {
				if name := planmodel.TextOf(stored.AtRoute(c.coming(instance), naming.Attribute)); name != "" {
					key := [2]string{instance.Resource.Type, name}
					claims[key] = append(claims[key], instance)
				}
			}
		}
		return claims
	})[[2]string{resourceType, planmodel.TextOf(name)}]
}

// asksForNameOf compares the rest of a name. A place that the provider fills in stays, and a rule is refused for any one range that is there.
func (c *clashes) asksForNameOf(claimant, old *planmodel.Instance, naming provider.Naming) bool {
	return !slices.ContainsFunc(naming.Within, func(route string) bool {
		name, _, _ := strings.Cut(route, "/")
		deployed, coming := stored.AtRoute(old.Deployed().Get, route), stored.AtRoute(c.coming(claimant), route)
		if !coming.IsKnown() && !c.IsConfigured(claimant, name) || coming.IsKnown() && planmodel.IsZero(coming) && planmodel.IsZero(deployed) {
			return false
		}
		return !c.isDeployedValue(claimant, name) || !planmodel.Identical(deployed, coming) && !slices.ContainsFunc(planmodel.Elements(coming), func(element cty.Value) bool {
			return slices.ContainsFunc(planmodel.Elements(deployed), func(other cty.Value) bool { return planmodel.Identical(element, other) })
		})
	}) && c.isDeployedValue(claimant, strings.Split(naming.Attribute, "/")[0])
}

// isDeployedValue is false for a prediction that holds only if some needless change is not made. This apply makes it,
// and a new object may then have a new id.
func (c *clashes) isDeployedValue(instance *planmodel.Instance, name string) bool {
	if !instance.Planned().Unknown(name) {
		return true
	}
	inherited := c.Plan.Find(c.Future.Argument(instance, name).Remarks().Inherited)
	return inherited == nil || moves.IsKnownByName(inherited)
}

// whyCreatesFirst names the block that sets create_before_destroy. Terraform spreads that to all that the block depends on.
func (c *clashes) whyCreatesFirst(instance *planmodel.Instance) *report.Statement {
	resource := c.Planned.Resource(instance)
	if resource == nil {
		return &report.Statement{Kind: report.CreatesFirst}
	}
	setter := c.createsFirst.Once(func() map[deferral.Node]*config.Resource {
		setters := map[deferral.Node]*config.Resource{}
		c.Config.Root.Walk(func(module *config.Module) {
			for _, setter := range module.SortedResources() {
				if setter.CreateBeforeDestroy == nil {
					continue
				}
				c.Rule.Graph.Walk([]deferral.Node{deferral.NodeOf(setter)}, func(node deferral.Node) bool {
					isNew := setters[node] == nil
					setters[node] = cmp.Or(setters[node], setter)
					return isNew
				})
				setters[deferral.NodeOf(setter)] = setter
			}
		})
		return setters
	})[deferral.NodeOf(resource)]
	switch setter {
	case nil:
		return &report.Statement{Kind: report.CreatesFirst}
	case resource:
		return &report.Statement{Kind: report.CreatesFirst, Location: report.At(setter.CreateBeforeDestroy.Range)}
	}
	return &report.Statement{Kind: report.InheritsCreateFirst, Subject: setter.Address(), Location: report.At(setter.CreateBeforeDestroy.Range)}
}

// goneBefore returns what depends on an instance, and is deleted before the instance's new object is created.
func (c *clashes) goneBefore(instance *planmodel.Instance) []string {
	return c.goneFirst.Once(func() map[string][]string {
		gone := map[string][]string{}
		for _, user := range c.Plan.Changes {
			if user.Replaced() && user.Change.Actions.DestroyBeforeCreate() {
				for _, block := range user.StateDependencies() {
					gone[block] = append(gone[block], user.Address())
				}
			}
		}
		return gone
	})[instance.Block()]
}
