package moves

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Equal arguments do not show that two objects are one. This file holds the evidence that does.

// dropUnproved takes out the pairs that lack evidence, given the others. It is true if that, or a new doubt, changed any.
func (r *Renames) dropUnproved(worlds *world.Worlds, history History) (hasChanged bool) {
	if len(r.pairs) == 0 {
		return false
	}
	p := &proof{Renames: r, Forecast: forecast.AtApply(worlds, r.Proved()), history: history}
	var dropped []*Move
	for _, instance := range worlds.Plan.Changes {
		move := r.pairs[instance]
		switch {
		case move == nil || move.From != instance:
		case !p.isOneObject(move):
			dropped = append(dropped, move)
		case move.Doubt == nil:
			like := p.likenessOf(move.From, move.To)
			move.Doubt, move.Assumed = doubtOf(p.Future, move.From, move.To, like), like.assumed
			move.MayVary = !like.hasSameName && p.mayVary(move)
			move.IsNameless = !like.hasSameName && p.wholeModuleOf(move) != isNamed
			hasChanged = hasChanged || move.Doubt != nil
		}
	}
	for _, move := range dropped {
		delete(r.pairs, move.From)
		delete(r.pairs, move.To)
	}
	return hasChanged || len(dropped) > 0
}

// proof weighs the pairs of one round.
type proof struct {
	*Renames
	*forecast.Forecast
	history History

	likenesses memo.Map[*planmodel.Instance, likeness]
	wholes     memo.Map[[2]*planmodel.Module, wholeness]
	users      memo.Value[map[*planmodel.Instance][]*planmodel.Instance]
	hasInputs  memo.Value[bool]
	abandoned  memo.Value[map[string]bool]
}

func (p *proof) likenessOf(old, coming *planmodel.Instance) likeness {
	return p.likenesses.Once(coming, func() likeness { return compare(old, coming, p.Future) })
}

func (p *proof) isOneObject(move *Move) bool {
	like, resource := p.likenessOf(move.From, move.To), p.Future.Resource(move.To)
	switch {
	case like.differs, len(resource.Provisioners) > 0 && !p.history.SameProvisioners(move.From, move.To):
		return false
	case like.hasSameName:
		return true
	case like.isEdited || !p.areUsersUnchanged(move):
		return false
	}
	return p.wholeModuleOf(move) != isNotWhole || onlyGainsKeys(move) || p.isUnchanged(move.From, move.To) && p.isStillUsed(move)
}

// mayVary is for an object with no name. Without the old source, a name in its module speaks for it.
func (p *proof) mayVary(move *Move) bool {
	if keeps, isShown := p.history.KeepsInputs(move.From, move.To); keeps || !isShown && p.wholeModuleOf(move) == isNamed {
		return false
	}
	return p.hasInputs.Once(func() bool {
		hasInputs := len(p.Config.Root.Variables) > 0
		p.Config.Root.Walk(func(module *config.Module) {
			hasInputs = hasInputs || slices.ContainsFunc(module.Files, func(file *config.File) bool { return bytes.Contains(file.Content, []byte(".workspace")) })
		})
		return hasInputs
	})
}

// isUnchanged is true when the configuration asks for the deployed object. Without source, only the known values can say otherwise.
func (p *proof) isUnchanged(old, coming *planmodel.Instance) bool {
	like := p.likenessOf(old, coming)
	return !like.differs && !like.isEdited && (len(like.undecided) == 0 || !p.Future.Resource(coming).Module.HasSource)
}

// deployedAs returns the instance whose object a user has now, or nil for a new one.
func (p *proof) deployedAs(user *planmodel.Instance) *planmodel.Instance {
	if move := p.pairs[user]; move != nil {
		return move.From
	}
	if user.Created() {
		return nil
	}
	return user
}

// areUsersUnchanged is true when nothing that used the old object is given up, and all that would use it is as deployed.
func (p *proof) areUsersUnchanged(move *Move) bool {
	return !p.usedByAbandoned()[move.From.Block()] && !slices.ContainsFunc(p.usersOf(move.To), func(user *planmodel.Instance) bool {
		old := p.deployedAs(user)
		return old == nil || p.likenessOf(old, user).differs || p.likenessOf(old, user).isEdited
	})
}

// isStillUsed is true when a deployed object holds what only the old one could give, and the source now takes that from the new.
func (p *proof) isStillUsed(move *Move) bool {
	users := p.usersOf(move.To)
	return !slices.ContainsFunc(users, func(user *planmodel.Instance) bool { return !p.isUnchanged(p.deployedAs(user), user) }) &&
		slices.ContainsFunc(users, func(user *planmodel.Instance) bool {
			return slices.Contains(p.deployedAs(user).StateDependencies(), move.From.Block())
		})
}

// usedByAbandoned holds the blocks upstream of what the plan destroys for good.
func (p *proof) usedByAbandoned() map[string]bool {
	return p.abandoned.Once(func() map[string]bool {
		blocks := map[string]bool{}
		for _, instance := range p.Plan.Changes {
			if IsDestroyed(instance) && p.pairs[instance] == nil {
				for _, block := range instance.StateDependencies() {
					blocks[block] = true
				}
			}
		}
		return blocks
	})
}

// usersOf returns the resources that take an unknown value from an instance, directly or through data sources.
func (p *proof) usersOf(used *planmodel.Instance) []*planmodel.Instance {
	return p.users.Once(func() map[*planmodel.Instance][]*planmodel.Instance {
		users := map[*planmodel.Instance][]*planmodel.Instance{}
		for _, user := range p.Plan.Changes {
			if !user.Resource.IsManaged() {
				continue
			}
			seen := map[*eval.Origin]bool{}
			for queue, _ := p.UnknownSources(user, seen); len(queue) > 0; queue = queue[1:] {
				if source := queue[0].Instance; source.Resource.IsData() {
					behind, _ := p.UnknownSources(source, seen)
					queue = append(queue, behind...)
				} else if p.pairs[source] != nil {
					users[source] = append(users[source], user)
				}
			}
		}
		return users
	})[used]
}

// onlyGainsKeys is true when a block, or a call above it, has got count or for_each, and no key has changed.
func onlyGainsKeys(move *Move) bool {
	return slices.EqualFunc(addressOf(move.From), addressOf(move.To), func(old, coming planmodel.Step) bool {
		return old.Name == coming.Name && (old.Key == coming.Key || old.Key.Kind == planmodel.NoKey)
	})
}

// wholeness says whether a module has moved whole and unchanged, and whether a unique name in it shows that.
type wholeness uint8

const (
	isNotWhole wholeness = iota
	isAlike
	isNamed
)

// wholeModuleOf looks at the outermost module whose address has changed.
func (p *proof) wholeModuleOf(move *Move) wholeness {
	from, to := move.From.Module, move.To.Module
	for from.Step == to.Step && from.Parent != to.Parent && from.Parent.Parent != nil && to.Parent.Parent != nil {
		from, to = from.Parent, to.Parent
	}
	return p.wholes.Once([2]*planmodel.Module{from, to}, func() (found wholeness) {
		olds, comings := p.membersOf(from), p.membersOf(to)
		if from.Parent == nil || to.Parent == nil || len(olds) != len(comings) {
			return isNotWhole
		}
		// A module of nameless objects with another key or input is more likely another tenant's.
		if strings.Contains(keysOfModule(to), keysOfModule(from)) && p.showsEachInput(to, comings) {
			found = isAlike
		}
		for _, old := range olds {
			pair := p.pairs[old]
			if pair == nil || pair.From != old || strings.TrimPrefix(old.Address(), from.Address) != strings.TrimPrefix(pair.To.Address(), to.Address) {
				return isNotWhole
			}
			like := p.likenessOf(old, pair.To)
			if like.differs || like.isEdited {
				return isNotWhole
			}
			if like.hasSameName {
				found = isNamed
			}
		}
		return found
	})
}

// showsEachInput is true when some resource takes each input of a call, so that equal resources speak for equal inputs.
func (p *proof) showsEachInput(module *planmodel.Module, members []*planmodel.Instance) bool {
	called, unseen := p.Config.ModuleAt(module.Path), map[deferral.Node]bool{}
	for name := range called.Caller.Arguments {
		unseen[deferral.Targets(called, config.Reference{Kind: config.ToVariable, Name: name})[0]] = true
	}
	var nodes []deferral.Node
	for _, member := range members {
		if resource := p.Config.ResourceOf(member); resource != nil {
			nodes = append(nodes, deferral.NodeOf(resource))
		}
	}
	p.Rule.Graph.Walk(nodes, func(node deferral.Node) bool {
		delete(unseen, node)
		return strings.HasPrefix(node.Module.Path+".", module.Path+".")
	})
	return len(unseen) == 0
}

// membersOf returns the resources in and below one instance of a module.
func (p *proof) membersOf(module *planmodel.Module) (members []*planmodel.Instance) {
	module.Walk(func(instance *planmodel.Instance) {
		if instance.Resource.IsManaged() {
			members = append(members, instance)
		}
	})
	return members
}

// isRuledOut is true where a removed block gives the old object up, or another provider configuration serves the new one.
func isRuledOut(future *eval.Evaluator, old, coming *planmodel.Instance) bool {
	for module := old.Module; module != nil; module = module.Parent {
		scope := future.ScopeOf(module)
		if scope != nil && slices.ContainsFunc(scope.Module.Removed, func(removed string) bool {
			return strings.HasPrefix(old.Block()+".", planmodel.Within(module.Path, removed)+".")
		}) {
			return true
		}
	}
	isSame, isKnown := hasSameProvider(future, old, coming)
	return isKnown && !isSame
}

// stateProvider takes apart an address such as module.a.provider["host/owner/name"].alias["key"].
var stateProvider = regexp.MustCompile(`^(?:(.+)\.)?provider\["[^"]*"\](?:\.([^\[]+))?(\[.*)?$`)

// hasSameProvider compares the configuration that made the old object with the one that serves the new.
func hasSameProvider(future *eval.Evaluator, old, coming *planmodel.Instance) (isSame, isKnown bool) {
	resource := future.Resource(coming)
	serving, isShown := future.ProviderOf(coming)
	deployedBy := stateProvider.FindStringSubmatch(old.DeployedBy)
	if deployedBy == nil || !isShown {
		return true, isShown && len(future.Config.ConfigurationsOf(resource)) < 2 && serving.Key.Kind == planmodel.NoKey
	}
	module, alias, mayInherit := "", "", true
	if block := future.Config.ProviderOf(resource); block != nil {
		_, alias, _ = strings.Cut(block.Name, ".")
		// An entry with neither an alias nor a setting may be no block at all, but a module's note of what it inherits.
		module, mayInherit = block.ModulePath, alias == "" && len(future.Config.InSource(block).Body.Names()) == 0
	}
	return deployedBy[2] == alias && deployedBy[3] == serving.Key.String() && (deployedBy[1] == module || deployedBy[1] == "" && mayInherit), true
}

// doubtOf says why an object may be replaced even with a moved block.
func doubtOf(future *eval.Evaluator, old, coming *planmodel.Instance, like likeness) *report.Statement {
	mayForce := func(name string) bool {
		return provider.MayForceReplacement(old.Resource.Type, name)
	}
	doubt := &report.Statement{Kind: report.MayDifferAfterMove, Other: coming.Address()}
	_, knowsProvider := hasSameProvider(future, old, coming)
	switch dropped := slices.IndexFunc(like.dropped, mayForce); {
	case old.Tainted():
		doubt.Kind = report.IsTaintedWhereItIs
	case !future.Resource(coming).Module.HasSource:
		doubt.Kind, doubt.Wants = report.MoveNeedsSource, report.Source
	case len(like.undecided) > 0:
		doubt.Attribute = like.undecided[0]
	case dropped >= 0:
		doubt.Attribute = like.dropped[dropped]
	case !knowsProvider:
		doubt.Kind, doubt.Wants = report.MayHaveOtherProvider, report.SavedPlan
	default:
		return nil
	}
	return doubt
}
