package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// matcher finds the first way in which source differs from what the plan's JSON says of it.
type matcher struct {
	version    planmodel.Version
	difference string
}

func (m *matcher) differ(format string, subject string) {
	// The smallest one is the same on every run, whatever the order of maps.
	if text := fmt.Sprintf(format, subject); m.difference == "" || text < m.difference {
		m.difference = text
	}
}

// pair visits what both sides declare, and reports what only one does.
func pair[K comparable, V comparable](m *matcher, source, planned map[K]V, name func(K) string, visit func(string, V, V)) {
	var absent V
	for key, declared := range source {
		if planned[key] == absent {
			m.differ("the plan has no %s", name(key))
		} else {
			visit(name(key), declared, planned[key])
		}
	}
	for key := range planned {
		if source[key] == absent {
			m.differ("the source has no %s", name(key))
		}
	}
}

func prefixed(prefix string) func(string) string {
	return func(name string) string { return prefix + name }
}

func stored(resources map[planmodel.ResourceName]*Resource) map[planmodel.ResourceName]*Resource {
	resources = maps.Clone(resources)
	maps.DeleteFunc(resources, func(name planmodel.ResourceName, _ *Resource) bool { return name.Mode == planmodel.EphemeralMode })
	return resources
}

func mismatch(source, planned *Module, version planmodel.Version) string {
	m := &matcher{version: version}
	pair(m, stored(source.Resources), stored(planned.Resources), planmodel.ResourceName.String, func(name string, s, p *Resource) {
		m.references(name+".depends_on", s.DependsOn, p.DependsOn)
		m.repetition(name, s.Repetition, p.Repetition)
		m.body(name, s.Body, p.Body)
	})
	pair(m, source.Calls, planned.Calls, prefixed("module."), func(name string, s, p *Call) {
		if version.AtLeast(0, 13, 1) {
			m.references(name+".depends_on", s.DependsOn, p.DependsOn)
		}
		m.repetition(name, s.Repetition, p.Repetition)
		pair(m, s.Arguments, p.Arguments, prefixed(name+"."), m.expr)
	})
	pair(m, source.Outputs, planned.Outputs, prefixed("output."), func(name string, s, p *Output) { m.expr(name, s.Value, p.Value) })
	for name, variable := range source.Variables {
		p := planned.Variables[name]
		if p != nil && variable.Default != cty.NilVal && p.Default != cty.NilVal && !planmodel.Agrees(variable.Default, p.Default) {
			m.differ("var.%s has another default", name)
		}
	}
	return m.difference
}

func (m *matcher) repetition(name string, source, planned Repetition) {
	// The JSON omits a count or for_each that is a function of constants.
	if !source.Repeats() && planned.Repeats() {
		m.differ("%s is repeated in the plan only", name)
	}
	m.references(name+"'s count or for_each", source.References(), planned.References())
	if source.Count != nil && planned.Count != nil {
		m.expr(name+".count", source.Count, planned.Count)
	}
}

func subjects(refs []Reference) map[string]bool {
	set := map[string]bool{}
	for _, ref := range refs {
		if ref.Kind != Context {
			set[ref.Subject()] = true
		}
	}
	return set
}

func (m *matcher) references(name string, source, planned []Reference) {
	if !maps.Equal(subjects(source), subjects(planned)) {
		m.differ("%s has other references", name)
	}
}

func (m *matcher) expr(name string, source, planned *Expr) {
	m.references(name, source.References, planned.References)
	// For JSON syntax, the plan gives a template's own text as its constant.
	if strings.HasSuffix(source.Range.Filename, ".json") || source.Syntax == nil {
		return
	}
	if m.version.AtLeast(1, 0, 1) {
		m.attributesUsed(name, source.References, planned.References)
	}
	value := literal(source)
	switch {
	case planned.Constant == cty.NilVal:
		if len(source.References) == 0 && value.IsWhollyKnown() && !value.IsNull() {
			m.differ("%s is a constant in the source only", name)
		}
	case value.IsWhollyKnown() && (!planmodel.Agrees(value, planned.Constant) || !planmodel.Agrees(planned.Constant, value)):
		m.differ("%s has another value", name)
	}
}

// attributesUsed checks that each attribute of a resource that the plan names is named by the source too.
func (m *matcher) attributesUsed(name string, source, planned []Reference) {
	used := map[string][]planmodel.Path{}
	for _, ref := range source {
		used[ref.Subject()] = append(used[ref.Subject()], ref.Rest)
	}
	for _, ref := range planned {
		starts := func(path planmodel.Path) bool { return len(path) > 0 && path[0] == ref.Rest[0] }
		if ref.Kind == ToResource && len(ref.Rest) > 0 && !slices.ContainsFunc(used[ref.Subject()], starts) {
			m.differ("%s has other references", name)
		}
	}
}

func (m *matcher) body(owner string, source, planned *Body) {
	for _, name := range planned.Names() {
		if !source.Has(name) {
			m.differ("the source does not set %s", owner+"."+name)
		}
	}
	for _, name := range source.Names() {
		full, expr := owner+"."+name, source.Attributes[name]
		fromJSON := expr != nil && strings.HasSuffix(expr.Range.Filename, ".json")
		switch {
		case expr != nil && planned.Attributes[name] != nil:
			m.expr(full, expr, planned.Attributes[name])
		case expr != nil && !fromJSON && !planned.Has(name):
			m.differ("the plan does not set %s", full)
		default:
			m.blocks(full, name, source, planned)
		}
	}
}

func (m *matcher) blocks(full, name string, source, planned *Body) {
	static := slices.DeleteFunc(slices.Clone(source.Blocks[name]), func(b *Block) bool { return b.ForEach != nil || b.Label != "" })
	if len(static) == len(planned.Blocks[name]) {
		for n, block := range static {
			m.body(full, block.Body, planned.Blocks[name][n].Body)
		}
	}
	mentioned := subjects(source.ReferencesOf(name))
	for subject := range subjects(planned.ReferencesOf(name)) {
		if !mentioned[subject] {
			m.differ("%s has other references", full)
		}
	}
}
