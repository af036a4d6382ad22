package stored

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfexplain/planmodel"
)

// Holds is true when a configured value is known to be the stored one.
func (f Form) Holds(stored, configured cty.Value) bool { return f.Compare(stored, configured) == Same }

// Compare says whether the provider would plan a change for a configured value, given the stored one.
func (f Form) Compare(stored, configured cty.Value) Relation {
	switch {
	case !stored.IsKnown() || !configured.IsKnown():
		return Undecided
	case stored.IsNull() || configured.IsNull():
		return f.compareUnset(stored, configured)
	case planmodel.IsMapping(stored) && planmodel.IsMapping(configured):
		return f.compareMembers(stored, configured)
	case planmodel.IsSequence(stored) && planmodel.IsSequence(configured):
		return f.compareElements(planmodel.Elements(stored), planmodel.Elements(configured))
	case !stored.Type().IsPrimitiveType() || !configured.Type().IsPrimitiveType():
		return differentIf(f.isDynamic())
	case stored.Type() != configured.Type():
		converted, err := convert.Convert(configured, stored.Type())
		if f.isDynamic() || !f.isListed || err != nil {
			return differentIf(f.isDynamic())
		}
		return f.Compare(stored, converted)
	case stored.RawEquals(configured):
		return Same
	}
	return f.compareText(planmodel.TextOf(stored), planmodel.TextOf(configured))
}

func differentIf(isSure bool) Relation {
	if isSure {
		return Different
	}
	return Undecided
}

// compareUnset compares two values of which one at least is null.
func (f Form) compareUnset(stored, configured cty.Value) Relation {
	switch {
	case stored.IsNull() && configured.IsNull():
		return Same
	case f.storage.ZeroForUnset && f.isArgument() && planmodel.IsZero(stored) && planmodel.IsEmpty(configured):
		return Same
	case f.isDynamic():
		return Different
	}
	// An argument that is not set may have a default.
	return differentIf(f.storage.Verbatim && (stored.IsNull() && !planmodel.IsEmpty(configured) || !f.isArgument()))
}

// CompareNames compares two maps or objects by which null members they have, since such a member is there all the same.
func (f Form) CompareNames(stored, configured cty.Value) Relation {
	if !f.storage.Verbatim {
		return Same
	}
	hasOwnNull := func(one, other map[string]cty.Value) bool {
		for name, member := range one {
			if _, ok := other[name]; !ok && member.IsNull() {
				return true
			}
		}
		return false
	}
	old, coming := planmodel.Members(stored), planmodel.Members(configured)
	if hasOwnNull(old, coming) || hasOwnNull(coming, old) {
		// Older releases drop it from a map of strings.
		return differentIf(f.isDynamic())
	}
	return Same
}

func (f Form) compareMembers(stored, configured cty.Value) Relation {
	relation := f.CompareNames(stored, configured)
	for _, name := range planmodel.MemberNames(stored, configured) {
		relation = max(relation, f.Member(name).Compare(planmodel.Member(stored, name), planmodel.Member(configured, name)))
	}
	return relation
}

func (f Form) compareElements(stored, configured []cty.Value) Relation {
	inOrder := Different
	if len(stored) == len(configured) {
		inOrder = Same
		for index := range stored {
			inOrder = max(inOrder, f.Element(index).Compare(stored[index], configured[index]))
		}
	}
	if inOrder == Same || f.storage.Verbatim && !f.isSet() {
		return inOrder
	}
	// It may be a set, and a service may add elements of its own. Only an element that is surely new decides.
	element := f.Element(0)
	for _, coming := range configured {
		if !slices.ContainsFunc(stored, func(old cty.Value) bool { return element.Compare(old, coming) != Different }) {
			return Different
		}
	}
	if f.isSet() && coverEachOther(stored, configured, element.Holds) {
		return Same
	}
	return Undecided
}

// coverEachOther is true when each element of either list has its like in the other.
func coverEachOther(first, second []cty.Value, alike func(first, second cty.Value) bool) bool {
	isCovered := make([]bool, len(second))
	for _, one := range first {
		found := false
		for index, other := range second {
			if alike(one, other) {
				found, isCovered[index] = true, true
			}
		}
		if !found {
			return false
		}
	}
	return !slices.Contains(isCovered, false)
}

var notInWords = regexp.MustCompile(`[^\pL\pN]+`)

// MayBeAnotherForm is true for two values that a provider could take for one: they have the same words
// in another case, order or layout, or one is a name and the other a path or an ARN that holds it.
func MayBeAnotherForm(deployed, planned cty.Value) bool {
	wordsOf := func(value cty.Value) []string {
		words := strings.Fields(notInWords.ReplaceAllString(strings.ToLower(planmodel.Canonical(value)), " "))
		return slices.Sorted(slices.Values(words))
	}
	holds := func(path, name string) bool {
		return name != "" && !strings.ContainsAny(path, " \n") && (strings.HasSuffix(path, "/"+name) || strings.HasSuffix(path, ":"+name) || strings.HasPrefix(path, name+":"))
	}
	old, coming := planmodel.TextOf(deployed), planmodel.TextOf(planned)
	return slices.Equal(wordsOf(deployed), wordsOf(planned)) || holds(old, coming) || holds(coming, old)
}
