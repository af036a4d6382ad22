package edits

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// This file is about the meta-arguments that give nothing a value: ignore_changes, depends_on and provisioners.

// OfIgnoring returns the edit since which ignore_changes no longer hides the change of an attribute.
// Deployed is the revision that gives the attribute's deployed value, or nil.
func (f *Finder) OfIgnoring(instance *planmodel.Instance, path planmodel.Path, deployed *history.Commit) []Edit {
	resource := f.planned.Resource(instance)
	if resource == nil || !resource.Module.HasSource || !f.HasHistory() {
		return nil
	}
	s := f.newSearch(instance, f.reachOf(resource, "lifecycle"), func(v *variant) eval.Value {
		old := v.evaluator().Resource(instance)
		return constant(old != nil && !resource.IgnoresAt(path) && (old.IgnoresAt(path) ||
			slices.ContainsFunc(changedParts(instance, path, instance.Deployed()), func(part planmodel.Path) bool { return old.IgnoresAt(part) && !resource.IgnoresAt(part) })))
	})
	commits := f.recent()
	if at := slices.Index(commits, deployed); at >= 0 {
		commits = commits[:at+1]
	} else if deployed != nil {
		commits = append(commits, deployed)
	}
	for _, commit := range commits {
		r := f.revisionOf(commit)
		if wasIgnored, ok := s.evaluateIn(r); ok && wasIgnored.True() {
			hunks, _ := r.blame(s.suspectsIn(r).hunks, false, func(v *variant) bool { return s.evaluate(v).Data.True() })
			return s.editsOf(r, hunks, true)
		}
	}
	return nil
}

// OfWait returns the line that makes a read wait for something, if the deployed revision has no such wait.
// The reference is in the depends_on of the call or, if that is nil, in the data source's own block.
// Shown is the revision that the change which it waits for shows to be deployed. It may be nil.
func (f *Finder) OfWait(read *planmodel.Instance, call *config.Call, ref config.Reference, shown *history.Commit) []Edit {
	resource := f.planned.Resource(read)
	if resource == nil || ref.Range.Filename == "" || !f.HasHistory() {
		return nil
	}
	module, name := resource.Module, resource.Name.String()
	if call != nil {
		module, name = call.Parent, "module."+call.Name
	}
	if !isOwn(module) || !module.OnDisk || !f.isTracked(ref.Range.Filename) {
		return nil
	}
	deployed := cmp.Or(f.given, shown, f.unmergedSince(module))
	r := f.revisionOf(cmp.Or(deployed, f.repository.Head.FirstParent(), f.repository.Head))
	diff, line := r.module(module.Dir, module.Files), report.At(ref.Range)
	if diff.unreadable != nil || !r.canBeTried(suspects{isBroken: diff.isBroken}) || !r.differsAt(line) {
		return nil
	}
	// A new block may be an old one under another name or in another module, if some block of its kind has gone.
	if diff.presence[name] != nil && (diff.hasLost(name) || r.module(f.config.Root.Dir, f.config.Root.Files).hasLost(name)) ||
		diff.presence[name] == nil && waitsFor(r.whole(false).evaluator().Config.ModuleAt(module.Path), resource, call, ref) {
		return nil
	}
	s := &search{Finder: f, reach: f.reachOf(resource, "")}
	edits := []Edit{{Edit: s.editAt(line, false)}}
	if deployed == nil {
		// The last commit may have been applied already.
		return asInferred(edits)
	}
	return edits
}

// unmergedSince returns the revision after which a module's edits are uncommitted or in a request, or nil.
func (f *Finder) unmergedSince(module *config.Module) *history.Commit {
	head := f.repository.Head
	if diff := f.revisionOf(head).module(module.Dir, module.Files); len(diff.hunks)+len(diff.presence) > 0 {
		return cmp.Or(f.repository.Base(), head)
	}
	return f.repository.Base()
}

// hasLost is true when a definition is gone whose name differs from the given one at most in its last word.
func (d *moduleDiff) hasLost(name string) bool {
	kind := name[:strings.LastIndex(name, ".")+1]
	return slices.ContainsFunc(sortedNames(d.presence), func(other string) bool { return d.presence[other].isGone && strings.HasPrefix(other, kind) })
}

// waitsFor is true, too, for an old module that cannot tell.
func waitsFor(old *config.Module, resource *config.Resource, call *config.Call, ref config.Reference) bool {
	var refs []config.Reference
	switch {
	case old != nil && call != nil && old.Calls[call.Name] != nil:
		refs = old.Calls[call.Name].DependsOn
	case old != nil && call == nil && old.Resources[resource.Name] != nil:
		refs = slices.Concat(old.Resources[resource.Name].DependsOn, old.Resources[resource.Name].References())
	default:
		return true
	}
	return slices.ContainsFunc(refs, func(other config.Reference) bool { return other.Subject() == ref.Subject() })
}

// SameProvisioners is true when a recent revision gives the old instance's block the provisioners that the new one has,
// and each variable and local that they name has the same value for both.
func (f *Finder) SameProvisioners(old, coming *planmodel.Instance) bool {
	then := f.lastWith(old)
	if then == nil || !f.planned.Resource(coming).Module.HasSource {
		return false
	}
	text, isShown := provisionersOf(then, old)
	planned, isPlanned := provisionersOf(f.planned, coming)
	return isShown && isPlanned && text == planned
}

// lastWith returns the evaluator of a recent revision that has an instance, or nil.
func (f *Finder) lastWith(instance *planmodel.Instance) *eval.Evaluator {
	if !f.HasHistory() {
		return nil
	}
	for _, commit := range f.recent() {
		if then := f.revisionOf(commit).whole(false); then.hasInstance(instance).Data.RawEquals(cty.True) {
			return then.evaluator()
		}
	}
	return nil
}

// KeepsInputs is true when the old block and the new have the same expressions at any distance, so that equal
// values here speak for other environments. IsShown is false without the old source.
func (f *Finder) KeepsInputs(old, coming *planmodel.Instance) (keeps, isShown bool) {
	then := f.lastWith(old)
	if then == nil {
		return false, false
	}
	was, is := then.Resource(old), f.planned.Resource(coming)
	return !slices.ContainsFunc(slices.Concat([]string{""}, was.Body.Names(), is.Body.Names()), func(attribute string) bool {
		before, after := f.reachOf(was, attribute).spelled(), f.reachOf(is, attribute).spelled()
		// A block that only gains keys is judged by those.
		return !slices.Equal(before, after) && (attribute != "" || before != nil)
	}), true
}

// spelled returns the expressions that are reached, without their layout, and without those that only pass an input on.
func (r *reach) spelled() (all []string) {
	for _, expr := range r.expressions {
		var text strings.Builder
		_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				fmt.Fprint(&text, config.PathOf(node.Traversal))
			case *hclsyntax.RelativeTraversalExpr:
				fmt.Fprint(&text, config.PathOf(node.Traversal))
			case *hclsyntax.LiteralValueExpr:
				text.WriteString(planmodel.Canonical(node.Val))
			case *hclsyntax.ObjectConsKeyExpr:
				text.WriteString(hcl.ExprAsKeyword(node))
			case *hclsyntax.FunctionCallExpr:
				text.WriteString(node.Name)
			case *hclsyntax.BinaryOpExpr:
				fmt.Fprintf(&text, "%p", node.Op)
			}
			fmt.Fprintf(&text, " %T ", node)
			return nil
		})
		if named, ok := expr.Syntax.(*hclsyntax.ScopeTraversalExpr); !ok || len(named.Traversal) > 2 || named.Traversal.RootName() != "var" {
			all = append(all, text.String())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(all, r.rootVariables()...))))
}

var fileFunction = regexp.MustCompile(`file\w*\s*\(`)

// provisionersOf spells an instance's provisioners and connection, with the values that they take from the source.
// What they take from a file or from another block is not known for an earlier revision.
func provisionersOf(evaluator *eval.Evaluator, instance *planmodel.Instance) (text string, isKnown bool) {
	resource := evaluator.Resource(instance)
	at := slices.IndexFunc(resource.Module.Files, func(file *config.File) bool { return slices.Contains(file.Syntax().Blocks, resource.Block) })
	if at < 0 {
		return "", false
	}
	file, isKnown := resource.Module.Files[at], true
	for _, kind := range []string{"connection", "provisioner"} {
		for _, block := range only(resource.Block.Body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == kind }) {
			for line := range strings.Lines(string(block.Range().SliceBytes(file.Content))) {
				text += withoutLayout(line)
			}
			for _, ref := range resource.Indirect {
				if ref.Name != "self" && block.Range().Overlaps(ref.Range) {
					named, _ := hclsyntax.ParseExpression(ref.Range.SliceBytes(file.Content), "", hcl.InitialPos)
					value := evaluator.Expr(instance, &config.Expr{Syntax: named}).Data
					text, isKnown = text+planmodel.Canonical(value), isKnown && value.IsWhollyKnown() && ref.Kind != config.ToResource && ref.Kind != config.ToModule
				}
			}
		}
	}
	return text, isKnown && !fileFunction.MatchString(text)
}
