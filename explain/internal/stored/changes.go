package stored

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// Changes returns the paths at which the known parts of after surely differ from before. Both
// come from a plan or a state, so their types and the order of their sets are already the provider's.
func (f Form) Changes(before, after cty.Value) []planmodel.Path {
	paths, _ := f.AllChanges(before, after)
	return paths
}

// CompareKnown compares the known parts of two such values.
func (f Form) CompareKnown(before, after cty.Value) Relation {
	var found differences
	f.collect(&found, before, after)
	return found.relation
}

// AllChanges is Changes, and also says whether some part may or may not differ, even beside one that surely does.
func (f Form) AllChanges(before, after cty.Value) (paths []planmodel.Path, hasUndecidedPart bool) {
	var found differences
	f.collect(&found, before, after)
	return found.paths, found.hasUndecided
}

// PlannedChanges returns the paths, at or below one, at which an instance's planned values surely differ from the deployed ones.
func PlannedChanges(instance *planmodel.Instance, path planmodel.Path) []planmodel.Path {
	return Of(instance, path).Changes(instance.Deployed().At(path), instance.Planned().At(path))
}

type differences struct {
	relation     Relation
	paths        []planmodel.Path
	hasUndecided bool
}

func (d *differences) add(path planmodel.Path, relation Relation) {
	d.relation = max(d.relation, relation)
	d.hasUndecided = d.hasUndecided || relation == Undecided
	if relation == Different {
		d.paths = append(d.paths, path)
	}
}

// collect names an element of a sequence only if it is the only one, since an index means nothing in a set.
func (f Form) collect(found *differences, before, after cty.Value) {
	switch {
	case !after.IsKnown() || before.IsNull() && after.IsNull():
	case before.IsNull() && planmodel.IsZero(after):
		found.add(f.path, f.nullAgainst(after))
	case after.IsNull() && planmodel.IsZero(before):
		found.add(f.path, f.nullAgainst(before))
	case (planmodel.IsMapping(before) || before.IsNull()) && (planmodel.IsMapping(after) || after.IsNull()):
		f.collectMembers(found, before, after)
	case count(before) == 1 && count(after) == 1:
		f.Element(0).collect(found, planmodel.Elements(before)[0], planmodel.Elements(after)[0])
	case !after.IsWhollyKnown():
		// Unknown elements of a set have no place in its order, and may yet turn out equal to others.
		if count(after) < count(before) || !planmodel.Agrees(after, before) {
			found.add(f.path, Different)
		}
	case planmodel.IsSequence(before) && planmodel.IsSequence(after):
		found.add(f.path, f.compareKnownElements(planmodel.Elements(before), planmodel.Elements(after)))
	case planmodel.Identical(before, after):
	case before.Type() != cty.String || after.Type() != cty.String || f.IsBlamed():
		found.add(f.path, Different)
	default:
		// A replacement shows each argument as it is configured, even one whose difference the provider overlooks.
		if relation, _ := f.compareByRow(planmodel.TextOf(before), planmodel.TextOf(after)); relation != Same {
			found.add(f.path, Different)
		}
	}
}

// count is the number of elements of a sequence, and 0 for anything else.
func count(value cty.Value) int {
	if !planmodel.IsSequence(value) {
		return 0
	}
	return value.LengthInt()
}

// nullAgainst compares null with "", 0, false or an empty collection.
func (f Form) nullAgainst(zero cty.Value) Relation {
	switch {
	case f.isDynamic() || f.IsBlamed():
		return Different
	case !f.isArgument() && zero.Type().IsPrimitiveType():
		return differentIf(f.isListed)
	case f.storage.ZeroForUnset:
		return Same
	}
	return Undecided
}

func (f Form) collectMembers(found *differences, before, after cty.Value) {
	for _, name := range planmodel.MemberNames(before, after) {
		f.Member(name).collect(found, planmodel.Member(before, name), planmodel.Member(after, name))
	}
	// A null member that only one side has is a change that no member shows.
	found.add(f.path, f.CompareNames(before, after))
}

func (f Form) compareKnownElements(before, after []cty.Value) Relation {
	if len(before) != len(after) {
		return Different
	}
	relation := Same
	for index := range before {
		relation = max(relation, f.Element(index).CompareKnown(before[index], after[index]))
	}
	// How its blocks leave things unset can change the order of a set.
	isSame := func(old, planned cty.Value) bool { return f.Element(0).CompareKnown(old, planned) == Same }
	if relation != Same && f.isSet() && !f.IsBlamed() && PairUp(before, after, isSame) {
		return Same
	}
	return relation
}

// PairUp is true when each element of one list fits an element of its own in the other, and none is left over.
func PairUp(before, after []cty.Value, fits func(before, after cty.Value) bool) bool {
	left, ok := Unpaired(before, after, fits)
	return ok && len(left) == 0
}

// Unpaired gives each element of after one of before that it fits, and returns the rest of before. It is false if one finds none.
func Unpaired(before, after []cty.Value, fits func(before, after cty.Value) bool) ([]cty.Value, bool) {
	left := slices.Clone(before)
	for _, element := range after {
		at := slices.IndexFunc(left, func(candidate cty.Value) bool { return fits(candidate, element) })
		if at < 0 {
			return nil, false
		}
		left = slices.Delete(left, at, at+1)
	}
	return left, true
}

// Reordered is true for two lists that have the same elements, in another order.
func Reordered(before, after cty.Value) bool {
	old, planned := planmodel.Elements(before), planmodel.Elements(after)
	return len(old) > 1 && after.IsWhollyKnown() && !planmodel.Identical(before, after) && planmodel.Identical(sorted(old), sorted(planned))
}

// onlyOrderDiffers is Reordered for the answer of a lookup, which may hold its lists in maps or in text.
func onlyOrderDiffers(before, after cty.Value) bool {
	switch {
	case planmodel.Identical(before, after):
		return false
	case planmodel.IsMapping(before) && planmodel.IsMapping(after):
		return !slices.ContainsFunc(planmodel.MemberNames(before, after), func(name string) bool {
			old, coming := planmodel.Member(before, name), planmodel.Member(after, name)
			return !planmodel.Identical(old, coming) && !onlyOrderDiffers(old, coming)
		})
	case before.Type() == cty.String && after.Type() == cty.String:
		return Reordered(listedIn(planmodel.TextOf(before)), listedIn(planmodel.TextOf(after)))
	}
	return Reordered(before, after)
}

// listedIn returns the words that a text lists in JSON, with commas or one to a line. It is empty for any other text, such as a script.
func listedIn(text string) cty.Value {
	var words []cty.Value
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",\n[]", r) }) {
		word = strings.TrimSpace(word)
		if strings.ContainsAny(word, " \t") && !strings.HasSuffix(word, ":") {
			return cty.EmptyTupleVal
		} else if word != "" {
			words = append(words, cty.StringVal(word))
		}
	}
	return cty.TupleVal(words)
}

// IsAnswerReordered is true for a data source of which some result has the members that it had last time, in another order.
func IsAnswerReordered(read *planmodel.Instance) bool {
	return slices.ContainsFunc(read.PreviousRead().Names(), func(name string) bool {
		return onlyOrderDiffers(read.PreviousRead().Get(name), read.Planned().Get(name))
	})
}
