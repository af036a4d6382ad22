package quirk

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
)

func byRow(d difference) *Match { return d.firstRow(d.editing) }

// firstRow applies the first row of the provider table whose conditions hold.
func (d difference) firstRow(editing func() Editing) *Match {
	for _, row := range provider.QuirksOf(d.Instance.Resource.Type) {
		if !covers(row, stored.Route(d.Path)) || !d.valuesFit(row) || !d.othersFit(row) || !d.isRelated(row) {
			continue
		}
		match := matchOf(row)
		if row.Neighbour != nil {
			match.Names = d.neighbours(row)
			if match.Names == nil {
				continue
			}
		}
		target, isNamed := d.aliasTarget(row.Alias)
		if isNamed && target != planmodel.TextOf(d.deployed) {
			continue
		}
		// That the two values are one thing says nothing of an import.
		if row.Reason == provider.NotImported && d.Instance.Change.Importing || row.Reason != provider.NotImported && (row.Strength == provider.Proved || isNamed) {
			return match
		}
		if answer := editing(); answer == Unedited || row.Strength != provider.Possible || answer == Adopted && row.Reason == provider.NotImported {
			match.Inferred = !WasAppliedSo(d.Instance, d.Path)
			return match
		}
	}
	return nil
}

func matchOf(row provider.Quirk) *Match {
	match := &Match{Reason: row.Reason, Settings: row.Settings, isFromRow: true}
	if row.Instead != "" {
		match.Names = []string{row.Instead}
	}
	return match
}

func covers(row provider.Quirk, route string) bool {
	return slices.ContainsFunc(row.Paths, func(path string) bool {
		prefix, isOpen := strings.CutSuffix(path, "*")
		return path == route || isOpen && strings.HasPrefix(route, prefix)
	})
}

func (d difference) valuesFit(row provider.Quirk) bool {
	deployed, ok := d.captures(row.Deployed, d.deployed)
	if !ok {
		return false
	}
	planned, ok := d.captures(row.Planned, d.planned)
	return ok && (len(deployed) == 0 || len(planned) == 0 || slices.Equal(deployed, planned))
}

func (d difference) othersFit(row provider.Quirk) bool {
	allFit := func(patterns map[string]string, values *planmodel.Values) bool {
		for route, pattern := range patterns {
			if _, ok := d.captures(pattern, stored.AtRoute(values.Get, route)); !ok {
				return false
			}
		}
		return true
	}
	return allFit(row.With, d.earlier) && allFit(row.WithPlanned, d.Instance.Planned())
}

var placeholder = regexp.MustCompile(`\{[a-z][a-z0-9_]*\}`)

// expressions keeps the compiled patterns, since each instance of a block asks for the same ones.
var expressions sync.Map

func compiled(pattern string) *regexp.Regexp {
	known, ok := expressions.Load(pattern)
	if !ok {
		known, _ = regexp.Compile(pattern)
		expressions.Store(pattern, known)
	}
	return known.(*regexp.Regexp)
}

// captures matches a value against a pattern, and returns what its groups take.
func (d difference) captures(pattern string, value cty.Value) (groups []string, ok bool) {
	if pattern == "" {
		return nil, true
	}
	// A value that is filled in can make a pattern too large, which then matches nothing.
	expression := compiled(placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		return regexp.QuoteMeta(planmodel.TextOf(d.earlier.Get(strings.Trim(name, "{}"))))
	}))
	if expression == nil {
		return nil, false
	}
	for _, text := range textsOf(value) {
		found := expression.FindStringSubmatch(text)
		if found == nil {
			return nil, false
		}
		groups = append(groups, found[1:]...)
	}
	return groups, true
}

func textsOf(value cty.Value) (texts []string) {
	switch {
	case !value.IsKnown() || planmodel.IsEmpty(value):
		return []string{""}
	case planmodel.IsMapping(value):
		return []string{planmodel.Canonical(value)}
	case planmodel.IsSequence(value):
		for _, element := range planmodel.Elements(value) {
			texts = append(texts, textsOf(element)...)
		}
		return texts
	}
	return []string{planmodel.TextOf(value)}
}

func (d difference) isRelated(row provider.Quirk) bool {
	switch row.Relation {
	case provider.StoredSo:
		return d.form().Holds(d.deployed, d.planned)
	case provider.SameButForCase:
		return isSameButForCase(d.deployed, d.planned)
	case provider.Reordered:
		return stored.Reordered(d.deployed, d.planned)
	case provider.Fewer:
		return len(d.leftOver()) > 0
	case provider.Smaller:
		return d.planned.Type() == cty.Number && d.deployed.Type() == cty.Number && d.planned.LessThan(d.deployed).True()
	case provider.EqualsOther:
		planned := d.planned
		if last := len(d.Path) - 1; d.Path[last].Kind == planmodel.IndexKey {
			// A list of one member is reported by that member.
			planned = d.Instance.Planned().At(d.Path[:last])
		}
		return planmodel.Identical(stored.AtRoute(d.earlier.Get, row.Other), planned)
	case provider.SpansOther:
		window, life := d.Instance.Planned().Get(row.Settings[0]), d.Instance.Planned().Get(row.Other)
		return window.Type() == cty.Number && life.Type() == cty.Number && !window.IsNull() && !life.IsNull() && window.GreaterThanOrEqualTo(life).RawEquals(cty.True)
	case provider.Padded:
		defaults := map[string]cty.Value{}
		for name, value := range row.Defaults {
			defaults[name] = planmodel.DecodeValue(value)
		}
		return d.form().IsPadded(planmodel.TextOf(d.deployed), planmodel.TextOf(d.planned), defaults)
	}
	return row.Relation == ""
}

// leftOver returns the deployed elements that are not planned, provided that each planned one is deployed.
func (d difference) leftOver() []cty.Value {
	element := d.form().Element(0)
	left, _ := stored.Unpaired(planmodel.Elements(d.deployed), planmodel.Elements(d.planned), func(deployed, planned cty.Value) bool {
		return planned.IsKnown() && element.CompareKnown(deployed, planned) == stored.Same
	})
	return left
}
