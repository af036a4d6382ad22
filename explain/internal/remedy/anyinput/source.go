// Package anyinput says what holds of a configuration for any values of its variables, and in any workspace.
// A patch goes into every environment, so it is judged by this, and not by what one plan happens to show.
package anyinput

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Source answers for one configuration.
type Source struct {
	*world.Worlds
	// IsMadeUp is true for lint, whose values are stand-ins: they have no sensitive marks, and that two are equal shows nothing.
	IsMadeUp  bool
	isPatched bool
	mentions  map[expression]*Mentions
	off       memo.Map[*config.Resource, bool]
	reads     memo.Map[*config.Resource, *read]
	results   memo.Map[*config.Module, map[planmodel.ResourceName][]string]
	// delaying holds all that something takes which must not happen while planning.
	delaying memo.Value[map[deferral.Node]bool]
	order    *Order
}

// New makes a Source.
func New(worlds *world.Worlds, isMadeUp bool) *Source {
	return &Source{Worlds: worlds, IsMadeUp: isMadeUp, mentions: map[expression]*Mentions{}}
}

// Patched returns the Source of the same configuration with some edits made.
func (s *Source) Patched(worlds *world.Worlds) *Source {
	return &Source{Worlds: worlds, IsMadeUp: s.IsMadeUp, isPatched: true, mentions: map[expression]*Mentions{}}
}

type expression struct {
	module *config.Module
	*config.Expr
}

// Mentions sums up all that some expressions refer to, at any distance and in every branch.
type Mentions struct {
	// Varies is true if the value may differ between environments.
	Varies bool
	// TakesInput is true if it rests on a root variable, the workspace, a file or a lookup, even through a resource.
	TakesInput bool
	// MayBeSensitive is true if the value may carry a sensitive mark, which a provider's schema can give any attribute.
	MayBeSensitive bool
	// isSecret is true if the source or the plan does mark it, or if nothing could show that an attribute has no mark.
	isSecret, readsFile bool
	// stale holds, by the address of a resource block, an attribute of it that a plan can show with its old value.
	stale map[string]Use
}

// Use is an attribute of a resource block.
type Use struct {
	*config.Resource
	Attribute string
}

// IsConstant is true when the source alone gives the value. A file may be one that only some checkouts have.
func (m *Mentions) IsConstant() bool { return !m.Varies && !m.readsFile }

func (m *Mentions) markIf(isMarked bool) {
	m.MayBeSensitive, m.isSecret = m.MayBeSensitive || isMarked, m.isSecret || isMarked
}

func (m *Mentions) add(other *Mentions) {
	m.markIf(other.isSecret)
	m.TakesInput = m.TakesInput || other.TakesInput || other.readsFile
	m.Varies, m.MayBeSensitive, m.readsFile = m.Varies || other.Varies, m.MayBeSensitive || other.MayBeSensitive, m.readsFile || other.readsFile
	if m.stale == nil && other.stale != nil {
		m.stale = map[string]Use{}
	}
	maps.Copy(m.stale, other.stale)
}

// MentionsOf takes expressions of one module. Those that are nil are passed over.
func (s *Source) MentionsOf(module *config.Module, exprs ...*config.Expr) *Mentions {
	all := &Mentions{}
	for _, expr := range exprs {
		key := expression{module, expr}
		if expr != nil && s.mentions[key] == nil {
			// The first answer ends a cycle.
			s.mentions[key] = &Mentions{Varies: true}
			s.mentions[key] = s.mentionsIn(module, expr)
		}
		if expr != nil {
			all.add(s.mentions[key])
		}
	}
	return all
}

func (s *Source) mentionsIn(module *config.Module, expr *config.Expr) *Mentions {
	found := &Mentions{Varies: expr.Syntax == nil}
	if expr.Syntax != nil {
		_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				found.readsFile = found.readsFile || strings.Contains(call.Name, "file")
				found.Varies = found.Varies || strings.HasSuffix(call.Name, "timestamp") || call.Name == "abspath" || strings.Contains(call.Name, "::")
				found.markIf(strings.HasSuffix(call.Name, "sensitive"))
			}
			return nil
		})
	}
	for ref, attribute := range uses(module, expr) {
		switch ref.Kind {
		case config.ToLocal:
			found.add(s.MentionsOf(module, module.Locals[ref.Name]))
		case config.ToVariable:
			found.add(s.ofVariable(module, ref.Name))
		case config.ToModule:
			found.add(s.ofOutputs(module.Calls[ref.Name], attribute))
		case config.ToResource:
			found.add(s.ofResource(module.Resources[ref.Resource], attribute))
		default:
			varies := strings.HasSuffix(ref.Name, ".workspace") || ref.Name == "path.cwd"
			found.add(&Mentions{Varies: varies, TakesInput: varies})
		}
	}
	return found
}

func (s *Source) ofVariable(module *config.Module, name string) *Mentions {
	declared, call := module.Variables[name], module.Caller
	found := &Mentions{Varies: call == nil, TakesInput: call == nil}
	found.markIf(declared != nil && declared.Sensitive)
	if call == nil || call.Arguments[name] == nil {
		return found
	}
	found.add(s.MentionsOf(call.Parent, call.Arguments[name]))
	if slices.ContainsFunc(call.Arguments[name].References, usesKey) {
		found.add(s.MentionsOf(call.Parent, call.Count, call.ForEach))
	}
	return found
}

func usesKey(ref config.Reference) bool {
	return ref.Kind == config.Context && (strings.HasPrefix(ref.Name, "each.") || ref.Name == "count.index")
}

// ofOutputs follows the output that is named, or else all.
func (s *Source) ofOutputs(call *config.Call, name string) *Mentions {
	if call == nil || !call.Module().HasSource {
		return &Mentions{Varies: true, MayBeSensitive: true}
	}
	child, found := call.Module(), s.MentionsOf(call.Parent, call.Count, call.ForEach, call.Enabled)
	for _, other := range slices.Sorted(maps.Keys(child.Outputs)) {
		if other == name || child.Outputs[name] == nil {
			found.add(s.MentionsOf(child, child.Outputs[other].Value))
			found.markIf(child.Outputs[other].Sensitive)
		}
	}
	return found
}

// ofResource takes "" for a use of the whole resource.
func (s *Source) ofResource(resource *config.Resource, attribute string) *Mentions {
	found := &Mentions{Varies: true, MayBeSensitive: resource == nil || !provider.Identifies.Fits(resource.Name.Type, attribute)}
	found.TakesInput = resource == nil || resource.Name.IsData() && !provider.IsPure(resource.Name.Type) || s.OfArguments(resource).TakesInput
	found.markIf(resource != nil && s.isMarked(resource, attribute))
	switch {
	case resource == nil:
	case resource.Name.IsData():
		found.add(s.OfArguments(resource))
	case s.MayChangeUnseen(resource, attribute):
		found.stale = map[string]Use{resource.Address(): {resource, cmp.Or(attribute, "attributes")}}
	}
	return found
}

// isMarked goes by the attribute's own expression and by the plan. Without a plan, it trusts only an attribute
// that names the object, or the result of a data source that computes.
func (s *Source) isMarked(resource *config.Resource, attribute string) bool {
	resourceType, given := resource.Name.Type, resource.Body.Attributes[attribute]
	if provider.RepeatsInput.Fits(resourceType, attribute) {
		given = resource.Body.Attributes["input"]
	}
	if attribute == "" && s.OfArguments(resource).isSecret || s.MentionsOf(resource.Module, given).isSecret {
		return true
	}
	if instances := s.Plan.InstancesOf(resource.Address()); !s.IsMadeUp && len(instances) > 0 {
		return slices.ContainsFunc(instances, func(instance *planmodel.Instance) bool {
			return slices.ContainsFunc(slices.Concat(instance.Planned().Names(), instance.Deployed().Names()), func(name string) bool {
				return cmp.Or(attribute, name) == name && (instance.Planned().Sensitive(name) || instance.Deployed().Sensitive(name))
			})
		})
	}
	naming, _ := provider.NamingOf(resourceType)
	return !provider.Identifies.Fits(resourceType, attribute) && (attribute == "" || attribute != naming.Attribute) && !IsIdentity(resourceType, attribute) &&
		(resource.Name.IsManaged() || !provider.IsPure(resourceType) && !provider.IsAmbient(resourceType)) && !provider.RepeatsInput.Fits(resourceType, attribute)
}

// OfArguments takes all of a block, with its count or for_each.
func (s *Source) OfArguments(resource *config.Resource) *Mentions {
	return s.MentionsOf(resource.Module, append(allIn(resource.Body), resource.Count, resource.ForEach)...)
}

// MayChangeUnseen is true for an attribute that some update may change while its plan shows the old value,
// as an object's etag is. Only a read that is deferred by that update sees the new one.
func (s *Source) MayChangeUnseen(resource *config.Resource, attribute string) bool {
	isConfigured := resource.Body.Attributes[attribute] != nil && !resource.Ignores(attribute) &&
		!slices.ContainsFunc(s.Plan.InstancesOf(resource.Address()), func(instance *planmodel.Instance) bool {
			return !instance.Removed() && !s.IsConfigured(instance, attribute)
		})
	return !isConfigured && !provider.PlansHonestly(resource.Name.Type) && !IsIdentity(resource.Name.Type, attribute)
}

// IsIdentity is true for a computed attribute, such as an id, that a resource keeps whatever is done to it.
func IsIdentity(resourceType, attribute string) bool {
	return provider.Keeps(resourceType, attribute, func(string) bool { return true })
}

// IsOff is true for a block that has no instances in any environment. It neither needs a wait nor is worth one.
func (s *Source) IsOff(resource *config.Resource) bool {
	return s.off.Once(resource, func() bool {
		if len(s.Plan.InstancesOf(resource.Address())) > 0 {
			return false
		}
		isOff := s.isNothing(resource.Module, cmp.Or(resource.Count, resource.ForEach, resource.Enabled))
		for call := resource.Module.Caller; call != nil && !isOff; call = call.Parent.Caller {
			isOff = s.isNothing(call.Parent, cmp.Or(call.Count, call.ForEach, call.Enabled))
		}
		return isOff
	})
}

// isNothing is true for a count, for_each or enabled that the source alone brings to nothing, in each instance of its module.
func (s *Source) isNothing(module *config.Module, expr *config.Expr) bool {
	if expr == nil || !s.MentionsOf(module, expr).IsConstant() {
		return false
	}
	scopes := s.scopesOf(module)
	return len(scopes) > 0 && !slices.ContainsFunc(scopes, func(scope *eval.Scope) bool {
		value := s.Planned.In(scope, expr).Data
		return !value.IsKnown() || !planmodel.IsZero(value)
	})
}

// scopesOf returns the instances of a module, or none if they are not known.
func (s *Source) scopesOf(module *config.Module) (scopes []*eval.Scope) {
	call := module.Caller
	if call == nil {
		return []*eval.Scope{s.Planned.ScopeOf(s.Plan.Root)}
	}
	for _, parent := range s.scopesOf(call.Parent) {
		keys, isExact := s.Planned.CallKeys(parent, call)
		if !isExact {
			return nil
		}
		for _, key := range keys {
			scopes = append(scopes, parent.Child(planmodel.Step{Name: call.Name, Key: key}))
		}
	}
	return scopes
}
