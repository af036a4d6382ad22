package moves

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// likeness is how a deployed object compares with what the configuration asks for at another address.
type likeness struct {
	// differs is true when an argument is surely not what is deployed.
	differs bool
	// same are the arguments that match, and undecided those that may not.
	same, undecided []string
	// dropped are the attributes that the object has and the configuration leaves unset.
	dropped []string
	// isEdited is true when something differs that an update changes in place. Only a unique name then shows that it is the same thing.
	isEdited bool
	// hasSameName is true when both have a name that no two objects can have.
	hasSameName bool
	assumed     *eval.Lookups
}

// compare takes the values that the plan leaves unknown from an evaluator.
func compare(old, coming *planmodel.Instance, evaluator *eval.Evaluator) (like likeness) {
	resource := evaluator.Resource(coming)
	if resource == nil {
		return likeness{differs: true}
	}
	for _, name := range coming.Planned().Names() {
		deployed, planned := old.Deployed().Get(name), coming.Planned().Get(name)
		form := stored.Of(old, planmodel.Path{config.Named(name)})
		switch isSet := resource.Body.Has(name); {
		case planmodel.IsEmpty(planned) && !provider.IsTags(name):
			if !planmodel.IsZero(deployed) && !isFilledIn(old, name) {
				like.dropped = append(like.dropped, name)
			}
		case !isSet && (coming.Updated() || !planned.IsKnown()):
			// The provider computes it, or has kept it from the object that is now at that address.
		case form.CompareKnown(deployed, withUnsetAs(deployed, planned)) == stored.Different:
			if like.addDifference(old, name); like.differs {
				return likeness{differs: true}
			}
		case !isSet || planmodel.IsEmpty(planned):
		case planned.IsWhollyKnown():
			like.same = append(like.same, name)
		default:
			like.addUnknownParts(old, coming, name, evaluator)
		}
	}
	like.hasSameName = haveSameName(old, coming) || like.keepsName(coming, evaluator) || like.spellsID(old)
	return like
}

// addDifference passes over what the object lacks and an update can add, since a provider may not read that back.
func (l *likeness) addDifference(old *planmodel.Instance, name string) {
	switch resourceType := old.Resource.Type; {
	case provider.IsTags(name):
		l.isEdited = true
	case provider.MayForceReplacement(resourceType, name):
		l.differs = true
	case !planmodel.IsEmpty(old.Deployed().Get(name)):
		// Some values force a replacement where others do not, as a smaller size does.
		l.isEdited, l.undecided = true, append(l.undecided, name)
	}
}

// keepsName is for a unique name of which the plan leaves a part unknown. It is true when
// the name matches, and its place either does too or is left to the provider.
func (l *likeness) keepsName(coming *planmodel.Instance, evaluator *eval.Evaluator) bool {
	naming, ok := provider.NamingOf(coming.Resource.Type)
	configured := func(name string) cty.Value { return evaluator.Argument(coming, name).Data }
	if !ok || planmodel.IsEmpty(stored.AtRoute(configured, naming.Attribute)) {
		return false
	}
	return !slices.ContainsFunc(append([]string{naming.Attribute}, naming.Within...), func(route string) bool {
		name, _, _ := strings.Cut(route, "/")
		return !evaluator.Argument(coming, name).Data.IsNull() && !slices.Contains(l.same, name) && !planmodel.IsEmpty(coming.Planned().Get(name))
	})
}

// spellsID is true when the provider knows the object by nothing but arguments that match, as it does a bucket's policy.
func (l *likeness) spellsID(old *planmodel.Instance) bool {
	id := planmodel.TextOf(old.Deployed().Get("id"))
	var texts []string
	for _, name := range l.same {
		if value := old.Deployed().Get(name); value.Type() == cty.String && planmodel.TextOf(value) != "" {
			texts = append(texts, value.AsString())
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	rest := id
	for _, text := range texts {
		rest = strings.Replace(rest, text, "", 1)
	}
	return len(l.undecided) == 0 && rest != id && strings.Trim(rest, "/:,|_") == ""
}

// isFilledIn is true when a deployed attribute has the value that it gets if nobody sets it.
func isFilledIn(old *planmodel.Instance, name string) bool {
	return slices.ContainsFunc(provider.Fillings(old.Resource.Type), func(row provider.Filled) bool {
		return row.Attribute == name && planmodel.Identical(old.Deployed().Get(name), planmodel.DecodeValue(row.Value))
	})
}

// addUnknownParts compares the parts of an argument that the plan leaves unknown.
func (l *likeness) addUnknownParts(old, coming *planmodel.Instance, name string, evaluator *eval.Evaluator) {
	relation, isSet := stored.Same, coming.Planned().Get(name).IsKnown()
	for _, path := range planmodel.UnknownPaths(planmodel.Path{config.Named(name)}, coming.Planned().Get(name)) {
		configured := evaluator.ArgumentAt(coming, path)
		if isBlocks := len(evaluator.Resource(coming).Body.Blocks[name]) > 0; configured.Data.IsKnown() && (configured.Data.IsNull() || isBlocks && planmodel.IsEmpty(configured.Data)) {
			continue
		}
		part := stored.Of(old, path).Compare(old.Deployed().At(path), configured.Data)
		// Side by side, the elements of a set may differ only in their order.
		if isInSequence := len(path) > 1; part == stored.Different && (isInSequence || configured.Remarks().Inexact != nil) {
			part = stored.Undecided
		}
		relation, isSet = max(relation, part), true
		l.assumed = l.assumed.With(configured.Remarks().Assumed)
	}
	switch {
	case relation == stored.Different:
		l.addDifference(old, name)
	case relation == stored.Undecided:
		l.undecided = append(l.undecided, name)
	case isSet:
		l.same = append(l.same, name)
	}
}

// withUnsetAs fills in what nested blocks leave unset from the deployed ones, since a provider gives those its defaults.
func withUnsetAs(deployed, planned cty.Value) cty.Value {
	old, blocks := planmodel.Elements(deployed), planmodel.Elements(planned)
	if len(old) != len(blocks) || len(blocks) == 0 || !planmodel.IsMapping(blocks[0]) {
		return planned
	}
	for n, block := range blocks {
		members := planmodel.Members(block)
		for name, member := range members {
			if member.IsNull() {
				members[name] = planmodel.Member(old[n], name)
			} else {
				members[name] = withUnsetAs(planmodel.Member(old[n], name), member)
			}
		}
		blocks[n] = cty.ObjectVal(members)
	}
	return cty.TupleVal(blocks)
}

// uniqueName spells the name that no other object of a type can have at the same time, with
// the place in which that holds. It is false for a type without one, and for an unknown name.
func uniqueName(resourceType string, attribute func(name string) cty.Value) (string, bool) {
	naming, ok := provider.NamingOf(resourceType)
	if !ok || planmodel.TextOf(stored.AtRoute(attribute, naming.Attribute)) == "" {
		return "", false
	}
	parts := []cty.Value{cty.StringVal(resourceType), stored.AtRoute(attribute, naming.Attribute)}
	for _, route := range naming.Within {
		part := stored.AtRoute(attribute, route)
		if part.IsKnown() && planmodel.IsZero(part) {
			part = planmodel.Null
		}
		parts = append(parts, part)
	}
	name := cty.TupleVal(parts)
	return planmodel.Canonical(name), name.IsWhollyKnown()
}

// haveSameName is true when one instance asks for the unique name that another's object has.
func haveSameName(old, coming *planmodel.Instance) bool {
	deployed, isNamed := uniqueName(old.Resource.Type, old.Deployed().Get)
	planned, isKnown := uniqueName(coming.Resource.Type, coming.Planned().Get)
	return isNamed && isKnown && deployed == planned
}

// maxRivals bounds the objects that one instance is compared with. Among more, none can stand out.
const maxRivals = 64

// lookalikes finds, among many deployed objects, the few that a planned instance could match.
type lookalikes struct {
	all    []*planmodel.Instance
	byText map[[2]string][]*planmodel.Instance
}

func indexOf(deployed []*planmodel.Instance) *lookalikes {
	index := &lookalikes{all: deployed}
	if len(deployed) <= maxRivals {
		return index
	}
	index.byText = map[[2]string][]*planmodel.Instance{}
	for _, instance := range deployed {
		for _, name := range instance.Deployed().Names() {
			key := [2]string{name, planmodel.Canonical(instance.Deployed().Get(name))}
			index.byText[key] = append(index.byText[key], instance)
		}
	}
	return index
}

// of narrows the objects down by the argument that the fewest of them share. It returns none if too many are left.
func (l *lookalikes) of(coming *planmodel.Instance, resource *config.Resource) []*planmodel.Instance {
	fewest := l.all
	if len(fewest) > maxRivals && resource != nil {
		for _, name := range slices.DeleteFunc(resource.Body.Names(), provider.IsTags) {
			value := coming.Planned().Get(name)
			if sharing := l.byText[[2]string{name, planmodel.Canonical(value)}]; len(sharing) > 0 && len(sharing) < len(fewest) && !planmodel.IsEmpty(value) {
				fewest = sharing
			}
		}
	}
	if len(fewest) > maxRivals {
		return nil
	}
	return fewest
}

// IsKnownByName is true when an object's id is its name, so that one which is made again has the same.
func IsKnownByName(instance *planmodel.Instance) bool {
	naming, ok := provider.NamingOf(instance.Resource.Type)
	return ok && planmodel.Identical(instance.Deployed().Get("id"), stored.AtRoute(instance.Deployed().Get, naming.Attribute))
}
