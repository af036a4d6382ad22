package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Rekeying is how a shifted block goes from count to for_each, and keeps its objects.
type Rekeying struct {
	// Module declares the block whose count is the length of List. It is the resource's, or a module call's above it.
	Module *config.Module
	List   hclsyntax.Expression
	// Member is the attribute of each element that gives its key. It is empty for a list of strings.
	Member string
	// Blocks move each object that is still wanted from its index to its key.
	Blocks []Block
}

// Rekey returns nil unless the count is the length of a list whose members can be keys.
func (m *Moves) Rekey(shift *Shift) *Rekeying {
	first := shift.Moves[0]
	old, coming := addressOf(first.From), addressOf(first.To)
	level := 0
	for old[level] == coming[level] {
		level++
	}
	rekeying, keys := m.listAt(first.To, len(coming)-1-level)
	if rekeying == nil {
		return nil
	}
	for _, instance := range m.plan.InstancesOf(first.To.Block()) {
		own, index := addressOf(instance), -1
		if move := shift.Leaving(instance); move != nil {
			if index = addressOf(move.To)[level].Key.Index; !slices.Equal(addressOf(move.To)[:level], own[:level]) {
				return nil
			}
		} else if shift.Arriving(instance) == nil && instance.Deployed() != nil && !IsDestroyed(instance) && (instance.Updated() || !m.isSurelyAnother(instance)) {
			index = own[level].Key.Index
		}
		if index < 0 || index >= len(keys) || !slices.Equal(own[:level], old[:level]) {
			continue
		}
		to := slices.Clone(own[:level+1])
		to[level].Key = config.Named(keys[index])
		rekeying.Blocks = append(rekeying.Blocks, Block{From: own[:level+1].String(), To: to.String()})
	}
	rekeying.Blocks = slices.CompactFunc(rekeying.Blocks, func(a, b Block) bool { return a.From == b.From && a.To == b.To })
	// The objects of one module instance may have gone different ways.
	if len(slices.CompactFunc(slices.Clone(rekeying.Blocks), func(a, b Block) bool { return a.From == b.From })) < len(rekeying.Blocks) {
		return nil
	}
	return rekeying
}

// listAt evaluates the list behind the count of an instance's block, or of the call that is some levels above it.
func (m *Moves) listAt(instance *planmodel.Instance, levelsUp int) (*Rekeying, []string) {
	module, repetition := instance.Module, m.future.Resource(instance).Repetition
	for range levelsUp {
		repetition = m.future.ScopeOf(module).Module.Caller.Repetition
		module = module.Parent
	}
	if repetition.Count == nil {
		return nil, nil
	}
	length, ok := repetition.Count.Syntax.(*hclsyntax.FunctionCallExpr)
	if !ok || length.Name != "length" || len(length.Args) != 1 {
		return nil, nil
	}
	scope := m.future.ScopeOf(module)
	list := m.future.In(scope, &config.Expr{Syntax: length.Args[0], Range: length.Args[0].Range()})
	elements := planmodel.Elements(list.Data)
	if len(elements) == 0 || list.Remarks().Sensitive {
		return nil, nil
	}
	for _, member := range []string{"", "name", "id", "key"} {
		if keys, ok := keysFrom(elements, member); ok && !holdsSecret(instance, keys) {
			return &Rekeying{Module: scope.Module, List: length.Args[0], Member: member}, keys
		}
	}
	return nil, nil
}

// keysFrom is false unless each element, or the given member of each, is a string of its own.
func keysFrom(elements []cty.Value, member string) (keys []string, ok bool) {
	seen := map[string]bool{}
	for _, element := range elements {
		if member != "" {
			element = planmodel.Member(element, member)
		}
		key, isText := planmodel.Text(element)
		if !isText || element.Type() != cty.String || seen[key] {
			return nil, false
		}
		seen[key], keys = true, append(keys, key)
	}
	return keys, true
}

// holdsSecret is true when one of some keys is in an attribute that the provider marks as sensitive.
func holdsSecret(instance *planmodel.Instance, keys []string) bool {
	planned := instance.Planned()
	return slices.ContainsFunc(planned.Names(), func(name string) bool {
		return planned.Sensitive(name) && slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(planmodel.Canonical(planned.Get(name)), key) })
	})
}
