package offers

import (
	"regexp"
	"slices"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/remedy/anyinput"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// readBack is a lookup, and the managed resource that it reads back.
type readBack struct{ read, managed *planmodel.Instance }

// readBacksOf pairs each instance of a lookup with the one resource that it names by that resource's own attributes.
// It is empty unless that is the same block for all.
func (o *Offerer) readBacksOf(read *config.Resource) (pairs []readBack) {
	for _, instance := range o.allInstancesOf(read) {
		targets := o.Targets(instance)
		if len(targets) != 1 || targets[0].Key.Kind != planmodel.NoKey || targets[0].Removed() || o.Config.ResourceOf(targets[0]) == nil ||
			len(pairs) > 0 && targets[0].Resource != pairs[0].managed.Resource || !o.ReadsBack(instance, targets[0]) {
			return nil
		}
		pairs = append(pairs, readBack{instance, targets[0]})
	}
	return pairs
}

// ownExpressions returns, for each result of a lookup that its module uses, what gives it from the resource itself.
func (o *Offerer) ownExpressions(read *config.Resource, pairs []readBack) (map[string]string, error) {
	exprs := map[string]string{}
	for _, result := range o.Source.ResultsUsed(read) {
		if result == "" {
			continue
		}
		for _, pair := range pairs {
			if err := o.checkNothingAlters(pair, result); err != nil {
				return nil, err
			}
			expr, ok := o.ownExpression(pair, result)
			if earlier := exprs[result]; !ok || earlier != "" && earlier != expr {
				return nil, patch.Refuse(report.Statement{Kind: noEqualAttribute, Subject: pair.managed.Block(), Attribute: result, Other: read.Address()})
			}
			exprs[result] = expr
		}
	}
	return exprs, nil
}

func (o *Offerer) ownExpression(pair readBack, result string) (expr string, ok bool) {
	managed, resourceType := pair.managed, pair.managed.Resource.Type
	name, resource := forecast.OwnAttribute(resourceType, result), o.Config.ResourceOf(managed)
	expr = managed.Resource.String() + "." + name
	checksum, hasChecksum := provider.ChecksumOf(resourceType, provider.LookupOf(resourceType).ConfirmedBy)
	switch {
	case hasChecksum && name == checksum.Text && o.IsConfigured(managed, checksum.File):
		if !o.readsItsFileAlready(managed, checksum) {
			return "", false
		}
		expr = "file(" + managed.Resource.String() + "." + checksum.File + ")"
	case hasChecksum && name == checksum.Attribute && o.Source.MayChangeUnseen(resource, name):
		hash, isConfirmed, _ := o.hashOf(managed, name)
		return hash, isConfirmed
	case !managed.Planned().Has(name) || planmodel.IsEmpty(managed.Planned().Get(name)) || o.Source.MayChangeUnseen(resource, name) || o.mayBeNull(resource, name):
		return "", false
	}
	// The lookup drops a sensitive mark that the resource passes on, and that would make an output or a for_each fail.
	isUnmarked := o.Source.IsMadeUp && !anyinput.IsIdentity(resourceType, name) && !provider.ForcesReplacement(resourceType, name)
	mayBeSensitive := managed.Planned().Sensitive(name) || isUnmarked || o.Source.MentionsOf(resource.Module, resource.Body.Attributes[name]).MayBeSensitive
	if mayBeSensitive && !pair.read.Planned().Sensitive(result) {
		return "", false
	}
	previous := pair.read.PreviousRead()
	return expr, previous == nil || planmodel.Identical(previous.Get(result), o.evaluate(managed, expr)) ||
		planmodel.Identical(previous.Get(result), managed.Deployed().Get(name))
}

// givesText matches the functions that never return null.
var givesText = regexp.MustCompile(`^(?:templatefile|file|format|join|\w+encode)$`)

// mayBeNull is true for an argument that some input may leave unset, and that the provider does not then fill in.
func (o *Offerer) mayBeNull(resource *config.Resource, name string) bool {
	expr := resource.Body.Attributes[name]
	if expr == nil || slices.Contains(provider.Computed(resource.Name.Type), name) {
		return false
	}
	_, isText := expr.Syntax.(*hclsyntax.TemplateExpr)
	call, isCall := expr.Syntax.(*hclsyntax.FunctionCallExpr)
	_, isPlain := expr.Syntax.(*hclsyntax.ScopeTraversalExpr)
	takesIdentity := isPlain && slices.ContainsFunc(expr.References, func(ref config.Reference) bool {
		return ref.Resource.IsManaged() && len(ref.Rest) == 1 && provider.Identifies.Fits(ref.Resource.Type, ref.Rest[0].Name)
	})
	return !isText && !takesIdentity && (!isCall || !givesText.MatchString(call.Name)) && o.Source.MentionsOf(resource.Module, expr).Varies
}

// checkNothingAlters refuses where the lookup may be there to see what something else does to the resource, as when
// a provisioner fills in a placeholder. The resource's own attribute would not show that on a first apply.
func (o *Offerer) checkNothingAlters(pair readBack, result string) error {
	read, resource := o.Config.ResourceOf(pair.read), o.Config.ResourceOf(pair.managed)
	name := forecast.OwnAttribute(read.Name.Type, result)
	if anyinput.IsIdentity(resource.Name.Type, name) {
		return nil
	}
	why := report.Statement{Kind: changedBySomethingElse, Subject: resource.Address(), Attribute: name}
	drift := pair.managed.Drift
	if len(resource.Provisioners) > 0 || resource.TriggersActions || resource.Ignores(name) || drift != nil && !planmodel.Identical(drift.Before.Get(name), drift.After.Get(name)) {
		return patch.Refuse(why)
	}
	// What only a replacement changes is safe, unless it is a file. Of anything else, a wait is its author's word that the target may alter it.
	effect, _ := provider.EffectOf(resource.Name.Type)
	order, isFixed := o.Source.Order(), provider.ForcesReplacement(resource.Name.Type, name) && effect.Writes == ""
	earlier := order.All([]deferral.Edge{{Node: deferral.NodeOf(resource)}})
	for _, other := range order.All(order.Before(deferral.NodeOf(read))).Sorted() {
		if !earlier.Covers(other) && !isFixed {
			why.Other = other.Address()
			return patch.Refuse(why)
		}
	}
	return nil
}
