// Package rules decides what a report is about.
package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// List is the part of a report that a finding goes into.
type List uint8

// The lists.
const (
	Findings List = iota
	UnknownUpdates
	Destroys
	Failures
)

// Traced is a change that the report explains, with its chain of causes.
type Traced struct {
	judge.Change
	*trace.Summary
	List  List
	Range hcl.Range
	// NearReads are the deferred reads whose results reach it, without those that they only wait for.
	NearReads []*trace.Step
	// IsOnlyDeferred is true when nothing but a deferred read sets it off.
	IsOnlyDeferred bool
	// CreatedAs is the other side of a rename.
	CreatedAs *planmodel.Instance
	// Object is the planned change itself, which for a deposed object is not its instance's. It is nil for a failure.
	Object *planmodel.Change
	// Node is what cannot be planned, for a failure.
	Node deferral.Node
	// Reason is Terraform's code for why it destroys an object, and Why says that, or what fails, in words.
	Reason string
	Why    *report.Statement
}

// Finding is the engine's view of a report.Finding: it still leads to the plan and its values.
type Finding struct {
	*Traced
	judge.Judgement
	Harm report.Harm
	// MayLoseData is true for a deleted object of which nothing says whether it holds data.
	MayLoseData bool
	Obstacles   []report.Statement
	Notes       []report.Note
}

// Attributes are the top-level names of the paths.
func (t *Traced) Attributes() (names []string) {
	for _, path := range t.Paths {
		names = append(names, path[0].Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasRoot is true when one of the roots is of the kind.
func (t *Traced) HasRoot(kind report.RootKind) bool {
	return slices.ContainsFunc(t.Roots, func(root report.Root) bool { return root.Kind == kind })
}

// IsScript is true when a boot script is among the attributes.
func (t *Traced) IsScript() bool {
	return slices.ContainsFunc(t.Paths, func(path planmodel.Path) bool { return holdsScript(t.Instance.Resource.Type, path[0].Name) })
}

func holdsScript(resourceType, attribute string) bool {
	return slices.ContainsFunc(bootscript.Of(resourceType), func(script bootscript.Attribute) bool { return script.Name() == attribute })
}

// deletesItsObject is false for an update, and for a replacement that only forgets the old object.
func (t *Traced) deletesItsObject() bool {
	return t.Object != nil && slices.Contains(t.Object.Actions, tfjson.ActionDelete)
}
