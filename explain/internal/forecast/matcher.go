package forecast

import (
	"cmp"
	"fmt"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// Matcher finds a lookup's targets: the resources, managed by this configuration, that it looks at.
type Matcher struct {
	*evidence
	arguments *arguments

	// targets are kept by what they are found by, which many lookups may have in common.
	targets memo.Map[string, []*planmodel.Instance]
}

// condition is an attribute, and the text that it must have.
type condition struct{ name, text string }

// Targets returns the resource that a lookup found last time, and those that match each of its plain arguments.
// They are in order of address. The caller must not change the list.
func (m *Matcher) Targets(read *planmodel.Instance) []*planmodel.Instance {
	targets, _ := m.keyedTargets(read)
	return targets
}

// keyedTargets also returns a key, which is the same for lookups that find their targets in the same way.
func (m *Matcher) keyedTargets(read *planmodel.Instance) (targets []*planmodel.Instance, key string) {
	managed, identity, arguments := planmodel.Managed(read.Resource.Type), lastIdentity(read), m.plainArguments(read)
	key = fmt.Sprintf("%s %q %q", managed.Type, identity, arguments)
	return m.targets.Once(key, func() []*planmodel.Instance {
		targets := slices.Concat(m.havingAny(managed, identity), m.havingAll(managed, arguments))
		slices.SortFunc(targets, planmodel.CompareInstances)
		return slices.Compact(targets)
	}), key
}

// lastIdentity returns the results that tell which thing a lookup found last time.
func lastIdentity(read *planmodel.Instance) (identity []condition) {
	dataType, previous := read.Resource.Type, read.PreviousRead()
	for _, name := range previous.Names() {
		// What confirms the answer stands for the content, which another resource may have too.
		if provider.Identifies.Fits(dataType, name) && name != provider.LookupOf(dataType).ConfirmedBy {
			identity = append(identity, condition{name, planmodel.TextOf(previous.Get(name))})
		}
	}
	return identity
}

// plainArguments returns a lookup's known texts, for the attributes that resources of its type have.
func (m *Matcher) plainArguments(read *planmodel.Instance) (plain []condition) {
	all := m.Plan.OfType(planmodel.Managed(read.Resource.Type))
	if len(all) == 0 {
		return nil
	}
	for _, name := range m.arguments.namesSet(read) {
		if text := planmodel.TextOf(m.arguments.get(read, name).Data); text != "" && (all[0].Planned().Has(name) || all[0].Deployed().Has(name)) {
			plain = append(plain, condition{name, text})
		}
	}
	return plain
}

func (m *Matcher) havingAny(of planmodel.ResourceType, conditions []condition) (found []*planmodel.Instance) {
	for _, c := range conditions {
		found = append(found, m.Plan.Having(of, c.name, c.text)...)
	}
	return found
}

// havingAll starts from the condition that the fewest resources meet. With no conditions, it finds none.
func (m *Matcher) havingAll(of planmodel.ResourceType, conditions []condition) []*planmodel.Instance {
	var fewest []*planmodel.Instance
	for n, c := range conditions {
		if meeting := m.Plan.Having(of, c.name, c.text); n == 0 || len(meeting) < len(fewest) {
			fewest = meeting
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(other *planmodel.Instance) bool {
		return slices.ContainsFunc(conditions, func(c condition) bool { return !slices.Contains(other.TextsOf(c.name), c.text) })
	})
}

// sureTargets leaves out the targets that may only have the same name, in another account, region or project.
func (m *Matcher) sureTargets(read *planmodel.Instance) []*planmodel.Instance {
	return slices.DeleteFunc(slices.Clone(m.Targets(read)), func(target *planmodel.Instance) bool { return !m.inSamePlace(read, target) })
}

func (m *Matcher) inSamePlace(read, target *planmodel.Instance) bool {
	previous := read.PreviousRead()
	for _, name := range previous.Names() {
		text := planmodel.TextOf(previous.Get(name))
		if text != "" && provider.IdentifiesEverywhere.Fits(read.Resource.Type, name) && text == planmodel.TextOf(target.Deployed().Get(name)) {
			return true
		}
	}
	own, isOwnKnown := m.Future.ProviderOf(read)
	other, isOtherKnown := m.Future.ProviderOf(target)
	if !isOwnKnown || !isOtherKnown || own != other {
		return false
	}
	for _, name := range provider.PlaceAttributes() {
		given := planmodel.TextOf(m.arguments.get(read, name).Data)
		if given == "" && !m.IsConfigured(target, name) {
			continue
		}
		place := cmp.Or(given, planmodel.TextOf(previous.Get(name)))
		if place == "" || !slices.Contains(target.TextsOf(name), place) {
			return false
		}
	}
	return true
}

// ReadsBack is true when a lookup names a target by the target's own attributes. One that
// selects by tags or filters is meant to find another resource when those move.
func (m *Matcher) ReadsBack(read, target *planmodel.Instance) bool {
	findsNewest := provider.LookupOf(read.Resource.Type).Kind == provider.Unpredictable || world.AsksForNewest(read, read.Planned().Get)
	if findsNewest || m.searches(read) || !m.inSamePlace(read, target) {
		return false
	}
	return !slices.ContainsFunc(m.arguments.namesSet(read), func(name string) bool {
		return !target.Planned().Has(name) || !stored.Of(target, world.PathTo(name)).Holds(target.Planned().Get(name), m.arguments.get(read, name).Data)
	})
}

// searches is true for a lookup that selects by tags or filters.
func (m *Matcher) searches(read *planmodel.Instance) bool {
	return slices.ContainsFunc(m.arguments.namesSet(read), func(name string) bool {
		return provider.Filters.Fits(read.Resource.Type, name) || provider.SelectsByTags.Fits(read.Resource.Type, name)
	})
}

// OwnAttribute names the attribute of a managed resource that a lookup of it returns as name.
func OwnAttribute(dataType, name string) string {
	if own, ok := provider.LookupOf(dataType).SameAs[name]; ok {
		return own
	}
	return name
}
