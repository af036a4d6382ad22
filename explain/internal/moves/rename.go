package moves

import (
	"maps"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// Renames pairs what a plan destroys with what it creates.
type Renames struct {
	// pairs holds each pair under both of its sides.
	pairs      map[*planmodel.Instance]*Move
	candidates map[*planmodel.Instance][]*planmodel.Instance
}

// Renamed returns the rename of which an instance is the destroyed or the created side, or nil.
func (r *Renames) Renamed(instance *planmodel.Instance) *Move { return r.pairs[instance] }

// Candidates returns the created instances that a destroyed one looks like, and is not shown to be.
func (r *Renames) Candidates(destroyed *planmodel.Instance) []*planmodel.Instance {
	return r.candidates[destroyed]
}

// Proved returns the renames of which a moved block is sure to keep the object.
func (r *Renames) Proved() forecast.Renamed {
	proved := forecast.Renamed{}
	for _, move := range r.pairs {
		if move.Doubt == nil {
			proved[move.To] = forecast.Rename{From: move.From, Assumed: move.Assumed}
		}
	}
	return proved
}

// History is what the pairing asks of the earlier source.
type History interface {
	// SameProvisioners is true when the deployed revision gives the old instance the provisioners that the new one has.
	SameProvisioners(old, coming *planmodel.Instance) bool
	// KeepsInputs is true when equal values here show the two blocks to be equal in any environment.
	KeepsInputs(old, coming *planmodel.Instance) (keeps, isShown bool)
}

// maxRounds bounds the depth of a chain of renamed resources that each take a value from the last.
const maxRounds = 24

// FindRenames first pairs what looks alike, and then keeps the pairs that are shown to be one object.
func FindRenames(worlds *world.Worlds, history History) *Renames {
	r := &Renames{pairs: map[*planmodel.Instance]*Move{}, candidates: map[*planmodel.Instance][]*planmodel.Instance{}}
	// Each pair makes the values that others take from it known, which may tell more apart in the next round.
	for round := 0; round < maxRounds && r.pairLookalikes(worlds); round++ {
	}
	// Each pair that goes takes the evidence for others with it.
	for round := 0; r.dropUnproved(worlds, history); round++ {
		if round == maxRounds {
			clear(r.pairs)
		}
	}
	return r
}

// unpaired lists the instances that the plan destroys and those that it creates, of the types that have both.
func (r *Renames) unpaired(plan *planmodel.Plan) (destroyed, created []*planmodel.Instance) {
	destroyedTypes := map[string]bool{}
	for _, instance := range plan.Changes {
		if IsDestroyed(instance) && r.pairs[instance] == nil {
			destroyed, destroyedTypes[instance.Resource.Type] = append(destroyed, instance), true
		}
	}
	for _, instance := range plan.Changes {
		// One with drift was deleted outside Terraform, and is created again at its own address.
		if instance.Created() && instance.Drift == nil && destroyedTypes[instance.Resource.Type] && r.pairs[instance] == nil {
			created = append(created, instance)
		}
	}
	return destroyed, created
}

// groupings are tried in turn. Of several objects that look alike, the one that has kept the most of its address wins.
func (r *Renames) groupings(plan *planmodel.Plan) []func(*planmodel.Instance) string {
	wentTo := map[*planmodel.Module]*planmodel.Module{}
	for _, instance := range plan.Changes {
		if move := r.pairs[instance]; move != nil && move.From == instance {
			wentTo[instance.Module] = move.To.Module
		}
	}
	local := func(i *planmodel.Instance) string { return i.Resource.String() + i.Key.String() }
	return []func(*planmodel.Instance) string{
		func(i *planmodel.Instance) string {
			if i.Removed() && wentTo[i.Module] != nil {
				return wentTo[i.Module].Address + "." + local(i)
			}
			return i.Address()
		},
		func(i *planmodel.Instance) string { return i.Module.Step.Name + "." + i.Resource.String() + keysOf(i) },
		func(i *planmodel.Instance) string { return i.Resource.String() + keysOf(i) },
		local,
		func(i *planmodel.Instance) string { return i.Module.Address + "." + i.Resource.Type + i.Key.String() },
		func(i *planmodel.Instance) string { return i.Module.Address + "." + i.Resource.String() },
		func(i *planmodel.Instance) string { return i.Resource.Type },
	}
}

func keysOf(instance *planmodel.Instance) string {
	return keysOfModule(instance.Module) + instance.Key.String()
}

func keysOfModule(module *planmodel.Module) (keys string) {
	for ; module.Parent != nil; module = module.Parent {
		keys = module.Step.Key.String() + keys
	}
	return keys
}

// pairLookalikes runs one round, and says whether it found a pair.
func (r *Renames) pairLookalikes(worlds *world.Worlds) bool {
	if _, created := r.unpaired(worlds.Plan); len(created) == 0 {
		return false
	}
	before, future := len(r.pairs), forecast.AtApply(worlds, r.Proved()).Future
	for _, keyOf := range r.groupings(worlds.Plan) {
		destroyed, created := r.unpaired(worlds.Plan)
		oldGroups, newGroups := groupBy(destroyed, keyOf), groupBy(created, keyOf)
		for _, key := range slices.Sorted(maps.Keys(newGroups)) {
			r.pairWithin(oldGroups[key], newGroups[key], future)
		}
	}
	return len(r.pairs) > before
}

func groupBy(instances []*planmodel.Instance, keyOf func(*planmodel.Instance) string) map[string][]*planmodel.Instance {
	groups := map[string][]*planmodel.Instance{}
	for _, instance := range instances {
		key := keyOf(instance)
		groups[key] = append(groups[key], instance)
	}
	return groups
}

// match is a created instance that nothing tells apart from a destroyed one.
type match struct {
	coming *planmodel.Instance
	likeness
}

// pairWithin pairs the instances of a group that match each other and nothing else in it.
func (r *Renames) pairWithin(destroyed, created []*planmodel.Instance, future *eval.Evaluator) {
	if len(destroyed) == 0 {
		return
	}
	index := indexOf(destroyed)
	matches, rivals := map[*planmodel.Instance][]match{}, map[*planmodel.Instance]int{}
	for _, coming := range created {
		for _, old := range index.of(coming, future.Resource(coming)) {
			if like := compare(old, coming, future); !like.differs && !isRuledOut(future, old, coming) {
				matches[old] = append(matches[old], match{coming, like})
				rivals[coming]++
			}
		}
	}
	for _, old := range destroyed {
		r.candidates[old] = nil
		for _, one := range matches[old] {
			if len(one.same) > 0 || len(matches[old]) == 1 && rivals[one.coming] == 1 && !one.isEdited {
				r.candidates[old] = append(r.candidates[old], one.coming)
			}
		}
		if found, ok := soleMatch(matches, old, rivals); ok {
			move := &Move{From: old, To: found.coming}
			r.pairs[old], r.pairs[found.coming] = move, move
		}
	}
}

// soleMatch returns the one match of a destroyed instance, if that matches no other. Where only what an update
// can change tells several apart, the one that needs none counts.
func soleMatch(matches map[*planmodel.Instance][]match, old *planmodel.Instance, rivals map[*planmodel.Instance]int) (match, bool) {
	all := matches[old]
	if len(all) == 1 && rivals[all[0].coming] == 1 {
		return all[0], !all[0].isEdited || all[0].hasSameName
	}
	exact := slices.DeleteFunc(slices.Clone(all), func(one match) bool { return one.isEdited })
	if len(exact) != 1 || rivals[exact[0].coming] > maxRivals {
		return match{}, false
	}
	for other, others := range matches {
		if other != old && slices.ContainsFunc(others, func(one match) bool { return one.coming == exact[0].coming && !one.isEdited }) {
			return match{}, false
		}
	}
	return exact[0], true
}
