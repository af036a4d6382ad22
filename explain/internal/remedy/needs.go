package remedy

import (
	"maps"
	"regexp"
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// needs says which of its waits a data source cannot do without: in this plan, on a first apply, or after some later edit.
// A wait is needed unless something shows that it is not.
type needs struct {
	read *config.Resource
	// looksUp is true when it asks the outside world, and readsDisk when it opens local files itself.
	looksUp, readsDisk bool
	// suppliers are the resources that set its provider up, or may write a file that its arguments read.
	suppliers resourceSet
	// staleUses holds, by the address of a resource block, an attribute of it that the arguments use, and that
	// a plan can show with its old value. Only the wait keeps that up to date.
	staleUses map[string]string
}

func (f *fixer) needsOf(read *config.Resource) *needs {
	return f.kept.needsOf.Once(read, func() *needs {
		source, isPure := provider.PureSourceOf(read.Name.Type)
		suppliers := f.writersOfArguments(read)
		if !isPure {
			maps.Copy(suppliers, f.behindProvider(read))
		}
		return &needs{
			read: read, suppliers: suppliers, staleUses: byBlock(f.unseenUsesOf(read)),
			looksUp:   !isPure && !isAmbient(read) && !f.looksUpFixedFacts(read),
			readsDisk: isPure && (slices.ContainsFunc(source.Impure, read.Body.Has) || source.Renderer == provider.RendersTemplate && f.templateReadsFiles(read)),
		}
	})
}

// needsOf goes by the arguments that the patched source gives a data source.
func (t *trial) needsOf(read *config.Resource) *needs {
	patched := *t.fixer.needsOf(read)
	// No edit brings in a stale use, and some take one out.
	if len(patched.staleUses) > 0 {
		patched.staleUses = byBlock(t.Replan.UnseenUses(t.fixer.instancesOf(read)...))
	}
	return &patched
}

// unseenUsesOf returns the attributes in a data source's arguments that a plan can show with their old values.
func (f *fixer) unseenUsesOf(read *config.Resource) []*eval.Origin {
	return f.kept.unseenUsesOf.Once(read, func() []*eval.Origin { return f.Predictor.UnseenUses(f.instancesOf(read)...) })
}

func byBlock(uses []*eval.Origin) map[string]string {
	attributes := map[string]string{}
	for _, use := range uses {
		attributes[use.Instance.Block()] = use.Path[0].Name
	}
	return attributes
}

func isPure(read *config.Resource) bool {
	_, ok := provider.PureSourceOf(read.Name.Type)
	return ok && read.Name.IsData()
}

func isAmbient(read *config.Resource) bool {
	return read.Name.IsData() && provider.LookupOf(read.Name.Type).Kind == provider.Ambient
}

func (n *needs) isFree() bool {
	return !n.looksUp && !n.readsDisk && len(n.suppliers)+len(n.staleUses) == 0
}

// whyWait is nil when the data source may be read before any change to a resource.
func (n *needs) whyWait(resource *config.Resource) error {
	effect, _ := provider.EffectOf(resource.Name.Type)
	why := report.Statement{Kind: report.MayReadTooEarly, Subject: n.read.Address(), Other: resource.Address()}
	switch attribute := n.staleUses[resource.Address()]; {
	case attribute != "":
		why.Kind, why.Attribute = report.WouldMissChange, attribute
	case n.suppliers[resource.Address()] != nil:
	case n.looksUp && (deploys(resource) || provider.MayAlter(n.read.Name.Type, resource.Name.Type)):
	case n.readsDisk && (runsCommands(resource) || effect.Writes != ""):
	default:
		return nil
	}
	return patch.Refuse(why)
}

// whyWaitForAny returns the first reason to go on waiting for one of some resources.
func (n *needs) whyWaitForAny(resources resourceSet) error {
	for _, resource := range resources.sorted() {
		if err := n.whyWait(resource); err != nil {
			return err
		}
	}
	return nil
}

// runsCommands is true for a resource that runs something of its author's. Without source, that is known only of provisioners.
func runsCommands(resource *config.Resource) bool {
	return len(resource.Provisioners) > 0 || resource.TriggersActions
}

// deploys is true for a resource that can make or change anything.
func deploys(resource *config.Resource) bool {
	effect, _ := provider.EffectOf(resource.Name.Type)
	return effect.Deploys || runsCommands(resource)
}

// fileFunction matches a call of file(), templatefile(), filemd5() and the like.
var fileFunction = regexp.MustCompile(`file\w*\s*\(`)

// templateReadsFiles is true unless the text of each instance's template shows that it includes no file.
func (f *fixer) templateReadsFiles(read *config.Resource) bool {
	return slices.ContainsFunc(f.instancesOf(read), func(instance *planmodel.Instance) bool {
		text, isKnown := f.templateOf(instance)
		return !isKnown || fileFunction.MatchString(text)
	})
}

func (f *fixer) templateOf(read *planmodel.Instance) (text string, isKnown bool) {
	text, isKnown = planmodel.Text(read.Planned().Get("template"))
	if isKnown {
		return text, true
	}
	return planmodel.Text(f.Predictor.Future.Argument(read, "template").Data)
}

// checkFree says why a data source may not stop waiting for what its own depends_on and references name, in any call of its module.
func (f *fixer) checkFree(read *config.Resource) error {
	for _, other := range f.copiesOf(read) {
		needs := f.needsOf(other)
		if needs.isFree() || f.isUnused(other) {
			continue
		}
		if err := needs.whyWaitForAny(f.ownAwaited(other)); err != nil {
			return err
		}
	}
	return nil
}

// ownAwaited returns all that a data source waits for by its own depends_on and references.
func (f *fixer) ownAwaited(read *config.Resource) resourceSet {
	return f.order().allAt(deferral.Targets(read.Module, slices.Concat(read.DependsOn, f.directTies(read))...))
}

// among returns those of some resources that the data source must wait for.
func (n *needs) among(resources resourceSet) resourceSet {
	needed := resourceSet{}
	for address, resource := range resources {
		if n.whyWait(resource) != nil {
			needed[address] = resource
		}
	}
	return needed
}
