package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// doubtedIfUnmodelled doubts a value if a construct that this package does not know may alter it.
func (v Value) doubtedIfUnmodelled(construct *config.Unmodelled) Value {
	if construct == nil {
		return v
	}
	return doubted(&report.Statement{Kind: report.ConstructUnknown, Subject: construct.Name, Location: report.At(construct.Range)}, v.Origin)
}

// asSelector is the origin of a condition or a key, as it passes to the value that it picks.
// If the condition or key is only inexact, the wrong value may be picked, so that value is a guess.
func asSelector(selector *Origin) *Origin {
	if selector == nil || selector.Inexact == nil || selector.Guessed != nil {
		return selector
	}
	return Origin{Remarks: Remarks{Guessed: selector.Inexact}}.from(selector)
}

// doubtingGuesses doubts each part of a value that is only a guess, and keeps the others.
func (v Value) doubtingGuesses() Value {
	why := v.Remarks().Guessed
	if why == nil {
		return v
	}
	// If a guess had decided which parts there are, every part would be a guess. So if one is not, the others can be told apart.
	entries, _ := v.entries()
	if v.part != nil && slices.ContainsFunc(entries, func(e entry) bool { return e.value.Remarks().Guessed == nil }) {
		members, elements := map[string]Value{}, make([]Value, len(entries))
		for n, entry := range entries {
			elements[n] = entry.value.doubtingGuesses()
			members[planmodel.TextOf(entry.key.Data)] = elements[n]
		}
		if planmodel.IsMapping(v.Data) {
			return Object(members).dependingOn(Value{Origin: v.selectors}.caveats())
		}
		return Tuple(elements).dependingOn(Value{Origin: v.selectors}.caveats())
	}
	origin := Origin{}.from(v.Origin)
	origin.Doubt, origin.Guessed = why, nil
	return Value{Data: cty.DynamicVal, size: 1, Origin: origin}
}
