package moves

import (
	"slices"
	"strconv"

	"tfexplain/planmodel"
)

// Shift is a block that is keyed by position, and whose members have moved along the list that drives it. Terraform tells
// instances apart by index, so it turns each object into its neighbour.
type Shift struct {
	// Moves are in order of their new index.
	Moves []*Move

	from, to map[*planmodel.Instance]*Move
}

// Leaving returns the move of the object that is deployed at an instance's address, or nil if it does not move.
func (s *Shift) Leaving(instance *planmodel.Instance) *Move { return s.from[instance] }

// Arriving returns the move of the object that the configuration now asks for at an instance's address, or nil.
func (s *Shift) Arriving(instance *planmodel.Instance) *Move { return s.to[instance] }

// Shifted returns the shift that an instance takes part in, or nil.
func (m *Moves) Shifted(instance *planmodel.Instance) *Shift {
	if !instance.Resource.IsManaged() || !isIndexed(instance) {
		return nil
	}
	shift := m.shifts.Once(instance.Block(), func() *Shift { return m.findShift(m.plan.InstancesOf(instance.Block())) })
	if shift == nil || shift.from[instance] == nil && shift.to[instance] == nil {
		return nil
	}
	return shift
}

// isPosition is true for an index, and for a key that spells one, as where for_each is keyed by the place in a list.
func isPosition(step planmodel.Step) bool {
	_, err := strconv.ParseUint(step.Key.Name, 10, 16)
	return step.Key.Kind == planmodel.IndexKey || err == nil
}

func isIndexed(instance *planmodel.Instance) bool {
	isFound := isPosition(planmodel.Step{Key: instance.Key})
	for module := instance.Module; !isFound && module.Parent != nil; module = module.Parent {
		isFound = isPosition(module.Step)
	}
	return isFound
}

// differInIndexOnly is true for two instances of a block whose keys are the same, but for those that are positions.
func differInIndexOnly(a, b *planmodel.Instance) bool {
	return a != b && slices.EqualFunc(addressOf(a), addressOf(b), func(first, second planmodel.Step) bool {
		return first == second || first.Key.Kind == second.Key.Kind && isPosition(first) && isPosition(second)
	})
}

func (m *Moves) findShift(instances []*planmodel.Instance) *Shift {
	var leaving, arriving []*planmodel.Instance
	for _, instance := range instances {
		if m.Renamed(instance) != nil {
			continue
		}
		if isChanged := (instance.Replaced() || instance.Updated()) && m.isSurelyAnother(instance); isChanged || IsDestroyed(instance) {
			leaving = append(leaving, instance)
			if isChanged {
				arriving = append(arriving, instance)
			}
		} else if instance.Created() && instance.Drift == nil {
			arriving = append(arriving, instance)
		}
	}
	shift := &Shift{from: map[*planmodel.Instance]*Move{}, to: map[*planmodel.Instance]*Move{}}
	index, claims := indexOf(leaving), map[*planmodel.Instance]int{}
	for _, coming := range arriving {
		if move := m.arrivalAt(coming, index); move != nil {
			shift.Moves = append(shift.Moves, move)
			claims[move.From]++
		}
	}
	shift.Moves = slices.DeleteFunc(shift.Moves, func(move *Move) bool { return claims[move.From] > 1 })
	for _, move := range shift.Moves {
		shift.from[move.From], shift.to[move.To] = move, move
	}
	if len(shift.Moves) == 0 {
		return nil
	}
	return shift
}

// isSurelyAnother is true when the configuration asks for something else than the object at the instance's own address.
func (m *Moves) isSurelyAnother(instance *planmodel.Instance) bool {
	like := compare(instance, instance, m.future)
	return like.differs || like.isEdited
}

// arrivalAt finds the one object, at another index, that is what the configuration asks for at an instance's address.
func (m *Moves) arrivalAt(coming *planmodel.Instance, index *lookalikes) *Move {
	var moves []*Move
	for _, old := range index.of(coming, m.future.Resource(coming)) {
		if !differInIndexOnly(old, coming) {
			continue
		}
		if like := compare(old, coming, m.future); !like.differs && len(like.same) > 0 && (like.hasSameName || !like.isEdited) {
			like.dropped = slices.DeleteFunc(like.dropped, func(name string) bool { return isOverlooked(old, coming, name) })
			moves = append(moves, &Move{From: old, To: coming, Doubt: doubtOf(m.future, old, coming, like), Assumed: like.assumed})
		}
	}
	if len(moves) != 1 {
		return nil
	}
	return moves[0]
}

// isOverlooked is true when the provider has been shown the same unset attribute at the new index, and did not blame it.
func isOverlooked(old, coming *planmodel.Instance, name string) bool {
	isBlamed := func(path planmodel.Path) bool { return path[0].Name == name }
	return len(coming.Change.ReplacePaths) > 0 && !slices.ContainsFunc(coming.Change.ReplacePaths, isBlamed) &&
		planmodel.Identical(old.Deployed().Get(name), coming.Deployed().Get(name))
}
