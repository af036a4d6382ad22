package moves

import (
	"cmp"
	"slices"
	"strings"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a moved block for the root module.
type Block struct {
	From, To string
	// Target is the declaration that To starts with.
	Target config.Declaration
	// Keyed are the blocks whose count or for_each gives a key that the move rests on.
	Keyed []Repeated
	// Covers are the old instances that it moves.
	Covers []*planmodel.Instance
}

// Repeated is a count or for_each, and the module that it is written in.
type Repeated struct {
	Module *config.Module
	config.Repetition
}

// Text is the block as source.
func (b Block) Text() string {
	return "moved {\n  from = " + b.From + "\n  to   = " + b.To + "\n}\n"
}

// address is the steps to an instance, or to a module above it. A step's name is "module.NAME" or a resource's.
type address []planmodel.Step

func addressOf(instance *planmodel.Instance) address {
	steps := address{{Name: instance.Resource.String(), Key: instance.Key}}
	for module := instance.Module; module.Parent != nil; module = module.Parent {
		steps = slices.Insert(steps, 0, planmodel.Step{Name: "module." + module.Step.Name, Key: module.Step.Key})
	}
	return steps
}

func (a address) String() string {
	parts := make([]string, len(a))
	for n, step := range a {
		parts[n] = step.Name + step.Key.String()
	}
	return strings.Join(parts, ".")
}

// withoutLastKey names the whole block that the last step is an instance of.
func (a address) withoutLastKey() address {
	whole := slices.Clone(a)
	whole[len(whole)-1].Key = planmodel.Key{}
	return whole
}

// BlockFor returns the widest moved block that carries a rename out and moves nothing else wrongly:
// one for a whole module or resource where that serves, and else one for the instance.
func (m *Moves) BlockFor(move *Move) Block {
	from, to := addressOf(move.From), addressOf(move.To)
	shared := 0
	for shared+1 < min(len(from), len(to)) && from[len(from)-1-shared] == to[len(to)-1-shared] {
		shared++
	}
	for ; shared >= 0; shared-- {
		oldPart, newPart := from[:len(from)-shared], to[:len(to)-shared]
		keepsKey := oldPart[len(oldPart)-1].Key == newPart[len(newPart)-1].Key
		if whole := (wideMove{oldPart.withoutLastKey(), newPart.withoutLastKey(), true}); keepsKey && m.serves(whole) {
			return m.placed(whole)
		}
		if one := (wideMove{oldPart, newPart, false}); !keepsKey && shared > 0 && m.serves(one) {
			return m.placed(one)
		}
	}
	return m.placed(wideMove{from, to, false})
}

// wideMove moves all that is at or below one address to another.
type wideMove struct {
	from, to address
	// anyKey is true when the addresses name whole blocks, whose instances keep their keys.
	anyKey bool
}

// serves is true when a move takes each object that it covers to its own new address, and Terraform would accept it.
func (m *Moves) serves(wide wideMove) bool {
	return m.serving.Once(wide.from.String()+"\x00"+wide.to.String(), func() bool {
		return !m.isDeclared(wide.from, wide.anyKey) && m.takesEachHome(wide) &&
			!slices.ContainsFunc(m.instancesAt(wide.to, wide.anyKey), func(instance *planmodel.Instance) bool { return instance.Deployed() != nil })
	})
}

func (m *Moves) takesEachHome(wide wideMove) bool {
	for _, old := range m.instancesAt(wide.from, wide.anyKey) {
		own := addressOf(old)
		home := slices.Concat(wide.to, own[len(wide.from):])
		if wide.anyKey {
			home[len(wide.to)-1].Key = own[len(wide.from)-1].Key
		}
		if move := m.Renamed(old); move == nil || move.From != old || !slices.Equal(addressOf(move.To), home) {
			return false
		}
	}
	return true
}

// instancesAt lists the managed instances that the plan changes at or below an address.
func (m *Moves) instancesAt(at address, anyKey bool) []*planmodel.Instance {
	if m.below == nil {
		m.below = map[string][]*planmodel.Instance{}
		for _, instance := range m.plan.Changes {
			own := addressOf(instance)
			for depth := 1; depth <= len(own) && instance.Resource.IsManaged(); depth++ {
				for _, key := range []string{own[:depth].String(), own[:depth].withoutLastKey().String() + "[*]"} {
					m.below[key] = append(m.below[key], instance)
				}
			}
		}
	}
	if anyKey {
		return m.below[at.String()+"[*]"]
	}
	return m.below[at.String()]
}

// isDeclared is true when the configuration may still have what an address names. Terraform refuses to move from there.
func (m *Moves) isDeclared(at address, anyKey bool) bool {
	scope := m.future.ScopeOf(m.plan.Root)
	for n, step := range at {
		name, isCall := strings.CutPrefix(step.Name, "module.")
		if !isCall {
			declared, _ := declarationOf(scope.Module, step.Name)
			return declared != nil
		}
		call := scope.Module.Calls[name]
		if call == nil {
			return false
		}
		if (n < len(at)-1 || !anyKey) && !m.future.CallMayHave(scope, call, step.Key) {
			return false
		}
		scope = scope.Child(planmodel.Step{Name: name, Key: step.Key})
	}
	return true
}

func declarationOf(module *config.Module, stepName string) (*config.Declaration, config.Repetition) {
	if name, isCall := strings.CutPrefix(stepName, "module."); isCall && module.Calls[name] != nil {
		return &module.Calls[name].Declaration, module.Calls[name].Repetition
	}
	if _, name, _, _ := planmodel.SplitInstance(stepName); module.Resources[name] != nil {
		return &module.Resources[name].Declaration, module.Resources[name].Repetition
	}
	return nil, config.Repetition{}
}

// placed puts a move into the root module. Within another, it would also move what other calls have, of which nothing is shown.
func (m *Moves) placed(wide wideMove) Block {
	module, from, to := m.future.Config.Root, wide.from, wide.to
	hasKey := func(step planmodel.Step) bool { return step.Key.Kind != planmodel.NoKey }
	block := Block{From: from.String(), To: to.String(), Covers: m.instancesAt(wide.from, wide.anyKey)}
	if target, _ := declarationOf(module, to[0].Name); target != nil {
		block.Target = *target
	}
	if slices.ContainsFunc(slices.Concat(from, to), hasKey) {
		block.Keyed = slices.Concat(repeatedAlong(module, from, nil), repeatedAlong(module, to, from))
	}
	return block
}

// repeatedAlong returns each count and for_each that gives one side of a move a key, as far as the source still declares that side.
func repeatedAlong(module *config.Module, side, from address) (all []Repeated) {
	for n, step := range side {
		declared, repetition := declarationOf(module, step.Name)
		if declared == nil {
			break
		}
		// Where a block has only gained a count whose instances are all alike, the first is there whenever any is.
		isFirst := step.Key == planmodel.Key{Kind: planmodel.IndexKey} && n < len(from) && from[n] == planmodel.Step{Name: step.Name} && !usesIndex(declared)
		if step.Key.Kind != planmodel.NoKey && !isFirst {
			all = append(all, Repeated{module, repetition})
		}
		module = cmp.Or(calledModule(module, step.Name), module)
	}
	return all
}

func usesIndex(declared *config.Declaration) (uses bool) {
	if declared.Block == nil {
		return true
	}
	_ = hclsyntax.VisitAll(declared.Block, func(node hclsyntax.Node) hcl.Diagnostics {
		named, ok := node.(*hclsyntax.ScopeTraversalExpr)
		uses = uses || ok && named.Traversal.RootName() == "count"
		return nil
	})
	return uses
}

func calledModule(module *config.Module, stepName string) *config.Module {
	if call := module.Calls[strings.TrimPrefix(stepName, "module.")]; call != nil {
		return call.Module()
	}
	return nil
}
