package offers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	useOwnAttributeAdvice   report.Kind = "use_own_attribute.advice"
	passValueInAdvice       report.Kind = "use_own_attribute.pass_in"
	useKnownAttributeAdvice report.Kind = "use_own_attribute.known"

	readBackIsConditional  report.Kind = "use_own_attribute.conditional"
	mayFindAnother         report.Kind = "use_own_attribute.may_find_another"
	usedAsAWhole           report.Kind = "use_own_attribute.used_whole"
	noEqualAttribute       report.Kind = "use_own_attribute.no_equal"
	changedBySomethingElse report.Kind = "use_own_attribute.changed_later"
)

// useKnownAttribute is for a needless change that no deferred read is behind.
func useKnownAttribute(o *Offerer, finding *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if root.Kind != report.PlannedChange || !finding.Verdict.IsNeedless() || len(finding.Reads) > 0 || root.Block == finding.Instance.Block() {
		return nil
	}
	return []*Offer{{do: o.about(useKnownAttributeAdvice, root.Address)}}
}

// useOwnAttribute replaces a lookup by the attributes of the resource beside it that it reads back.
// Once the lookup is gone, nothing can defer it, whatever the tie.
func useOwnAttribute(o *Offerer, w *wait) []*Offer {
	read := w.read
	if provider.IsPure(read.Name.Type) || provider.IsAmbient(read.Name.Type) || read.Module.Downloaded {
		return nil
	}
	pairs := o.readBacksOf(read)
	if len(pairs) == 0 || !areBeside(pairs) {
		return nil
	}
	resource := o.Config.ResourceOf(pairs[0].managed)
	exprs, err := o.ownExpressions(read, pairs)
	if err != nil {
		return unsafe(err)
	}
	do := aboutBlock(useOwnAttributeAdvice, read)
	do.Other = resource.Name.String()
	return []*Offer{{
		do:   do,
		edit: func(change *patch.Change) error { return o.useOwnAttributes(change, read, resource, exprs) },
	}}
}

// passValueIn is for a lookup of what another module manages. Which inputs the module should get is its author's choice.
func passValueIn(o *Offerer, w *wait) []*Offer {
	read := w.read
	if o.Source.IsFree(read) || read.Module.Downloaded {
		return nil
	}
	pairs := o.readBacksOf(read)
	if len(pairs) == 0 || areBeside(pairs) {
		return nil
	}
	if _, err := o.ownExpressions(read, pairs); err != nil {
		return nil
	}
	do := aboutBlock(passValueInAdvice, read)
	do.Other = pairs[0].managed.Resource.String()
	return []*Offer{{do: do}}
}

// areBeside is true when each lookup is in the same instance of a module as what it reads back.
func areBeside(pairs []readBack) bool {
	return !slices.ContainsFunc(pairs, func(pair readBack) bool { return pair.managed.Module != pair.read.Module })
}

// findsItWithAnyInputs is true when each of a lookup's arguments is taken from the resource, is written
// as the resource's own is, or is as constant as that.
func (o *Offerer) findsItWithAnyInputs(read, resource *config.Resource) bool {
	for name, expr := range read.Body.Attributes {
		own := resource.Body.Attributes[name]
		ref, isPlain := expr.Syntax.(*hclsyntax.ScopeTraversalExpr)
		switch {
		case isPlain && strings.HasPrefix(o.Text.Text(ref.Range()), resource.Name.String()+"."):
		case own == nil:
			return false
		case o.Text.Text(own.Syntax.Range()) != o.Text.Text(expr.Syntax.Range()) && (o.Source.IsMadeUp || o.Source.MentionsOf(read.Module, o.throughID(read.Module, name, own), expr).Varies):
			return false
		}
	}
	return len(read.Body.Blocks) == 0
}

func (o *Offerer) useOwnAttributes(change *patch.Change, read, resource *config.Resource, exprs map[string]string) error {
	block, err := o.Text.Editable(read.Module, read.Declaration, read.Address())
	switch {
	case err != nil:
		return err
	case read.Repeats() || read.HasConditions || read.Enabled != nil || resource.Enabled != nil || slices.ContainsFunc(o.copiesOf(read), o.isOnlyElsewhere):
		return patch.RefuseFor(readBackIsConditional, read.Address())
	case o.Source.Delays(read):
		return patch.RefuseFor(report.WouldReadFileEarly, read.Address())
	case resource.Provider != read.Provider || !o.findsItWithAnyInputs(read, resource):
		return patch.Refuse(report.Statement{Kind: mayFindAnother, Subject: read.Address(), Other: resource.Name.String()})
	}
	if err := o.Callers.CheckNotInTests(o.copiesOf(read)); err != nil {
		return err
	}
	for _, use := range o.Text.Uses(read.Module, read.Name.String()) {
		expr := exprs[use.Attribute()]
		// A for expression's symbol may hide the resource's type.
		if expr == "" || regexp.MustCompile(`\bfor\s+(\w+\s*,\s*)?`+resource.Name.Type+`\b`).MatchString(o.Text.Text(use.Block.Range())) {
			return patch.Refuse(report.Statement{Kind: usedAsAWhole, Subject: read.Address(), Location: report.At(use.Range)})
		}
		if isPureBlock(use.Block) {
			expr = change.ThroughLocal(read.Module, use.Block, resource.Name.Name+"_"+use.Attribute(), expr)
		}
		change.Replace(use.UpTo(1), expr)
	}
	others := slices.DeleteFunc(slices.Clone(read.DependsOn), func(ref config.Reference) bool { return ref.Resource == resource.Name })
	if !o.Source.ReadsPassOrderOn() {
		others = append(others, config.Reference{Kind: config.ToResource, Resource: resource.Name})
	}
	change.Remove(block.Range())
	_, err = o.handOn(change, read, others, patch.Wait{})
	return err
}

// throughID goes from an argument that takes another resource's id to that resource's argument of the same name, where the id only repeats it.
func (o *Offerer) throughID(module *config.Module, name string, expr *config.Expr) *config.Expr {
	if _, isPlain := expr.Syntax.(*hclsyntax.ScopeTraversalExpr); !isPlain || len(expr.References) != 1 {
		return expr
	}
	ref := expr.References[0]
	named := module.Resources[ref.Resource]
	if named == nil || named.Name.IsData() || named.Body.Attributes[name] == nil || len(ref.Rest) != 1 ||
		slices.ContainsFunc(o.Plan.InstancesOf(named.Address()), func(instance *planmodel.Instance) bool {
			return !planmodel.Identical(instance.Planned().Get(ref.Rest[0].Name), instance.Planned().Get(name))
		}) {
		return expr
	}
	return named.Body.Attributes[name]
}
