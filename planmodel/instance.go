package planmodel

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
)

// Instance is all that a plan says about one instance of a resource or data source.
type Instance struct {
	Module   *Module
	Resource ResourceName
	Key      Key
	// Change is nil for a data source that was read at plan time, and for what the plan left out.
	Change *Change
	// Drift is what changed outside Terraform, if anything.
	Drift *Change
	// Deposed holds what the plan does to each leftover object of a failed replacement.
	Deposed []*Change
	// MovedFrom is the address that the state has it under, if this plan moves it.
	MovedFrom string
	// DeployedBy is the provider configuration that the state names, such as `module.a.provider["host/owner/name"].alias`.
	// Only a saved plan shows it.
	DeployedBy string

	number    int
	address   string
	tainted   bool
	state     *Values
	previous  *Values
	dependsOn []byte
}

// Change is a planned or drifted change. Before and After are nil where there is no object.
type Change struct {
	Actions      tfjson.Actions
	Reason       tfjson.ActionReason
	ReplacePaths []Path
	// Importing is true when the plan imports the object. Its id is not kept, since that may be a password.
	Importing bool
	Before    *Values
	After     *Values
}

// Path leads to a part of a resource. Its first step is an attribute's name.
type Path []Key

// String gives the path as it would follow a resource's address.
func (p Path) String() string {
	var text strings.Builder
	for n, key := range p {
		switch {
		case n == 0:
			text.WriteString(key.Name)
		case key.Kind == NameKey && p[n-1].Kind == IndexKey:
			text.WriteString("." + key.Name)
		default:
			text.WriteString(key.String())
		}
	}
	return text.String()
}

// Address is the instance's address as Terraform prints it.
func (i *Instance) Address() string {
	if i.address == "" {
		i.address = Within(i.Module.Address, i.Resource.String()+i.Key.String())
	}
	return i.address
}

// Number tells the instance from the others of its plan. The numbers count up from one.
func (i *Instance) Number() int { return i.number }

// Block is the address of the block that declares the instance. It has no keys.
func (i *Instance) Block() string { return Within(i.Module.Path, i.Resource.String()) }

// CompareInstances orders instances by address, with indexes in numeric order.
func CompareInstances(a, b *Instance) int {
	return cmp.Or(
		compareModules(a.Module, b.Module),
		cmp.Compare(a.Resource.Mode, b.Resource.Mode),
		cmp.Compare(a.Resource.Type, b.Resource.Type),
		cmp.Compare(a.Resource.Name, b.Resource.Name),
		a.Key.Compare(b.Key),
	)
}

func compareModules(a, b *Module) int {
	if a == b {
		return 0
	}
	if a.Path != b.Path {
		return cmp.Compare(a.Path, b.Path)
	}
	return cmp.Or(compareModules(a.Parent, b.Parent), a.Step.Key.Compare(b.Step.Key))
}

func (i *Instance) does(action tfjson.Action) bool {
	return i.Change != nil && slices.Contains(i.Change.Actions, action)
}

// Pending is true for any action but no-op.
func (i *Instance) Pending() bool { return len(i.Deposed) > 0 || i.Changes() }

// Changes is Pending without deposed objects, whose deletion defers no read.
func (i *Instance) Changes() bool {
	return i.Change != nil && len(i.Change.Actions) > 0 && !i.Change.Actions.NoOp()
}

func (i *Instance) leaves() bool { return i.does(tfjson.ActionDelete) || i.does(tfjson.ActionForget) }

// Replaced is true when a new object takes the place of the old one, which is deleted or forgotten.
func (i *Instance) Replaced() bool { return i.does(tfjson.ActionCreate) && i.leaves() }

// Created is true when there is no old object.
func (i *Instance) Created() bool { return i.does(tfjson.ActionCreate) && !i.leaves() }

// Removed is true when there is no new object.
func (i *Instance) Removed() bool { return i.leaves() && !i.does(tfjson.ActionCreate) }

// Updated is true for a change in place.
func (i *Instance) Updated() bool { return i.does(tfjson.ActionUpdate) }

// Deferred is true for a data source that is not read until apply. Terraform 0.13 also lists
// completed reads, and a data source in a check block is read twice.
func (i *Instance) Deferred() bool {
	if !i.does(tfjson.ActionRead) || i.Change.Reason == tfjson.ActionReasonReadBecauseCheckNested {
		return false
	}
	return i.Change.Reason != "" || i.Change.After == nil || bytes.Contains(i.Change.After.unknownMirror(), []byte("true"))
}

// Tainted is true when the deployed object is marked as damaged, so that no plan keeps it.
func (i *Instance) Tainted() bool {
	return i.leaves() && (i.tainted || i.Change.Reason == tfjson.ActionReasonReplaceBecauseTainted)
}

// Requested is true when -replace names the instance.
func (i *Instance) Requested() bool {
	return i.Replaced() && i.Change.Reason == tfjson.ActionReasonReplaceByRequest
}

// Triggered is true when replace_triggered_by replaces the instance.
func (i *Instance) Triggered() bool {
	return i.Replaced() && i.Change.Reason == tfjson.ActionReasonReplaceByTriggers
}

// Planned returns the values that expressions saw during planning, or nil.
func (i *Instance) Planned() *Values {
	if i.Change != nil && i.Change.After != nil {
		return i.Change.After
	}
	return i.state
}

// Deployed returns the object as it is now, or nil.
func (i *Instance) Deployed() *Values {
	if i.Change == nil {
		return nil
	}
	return i.Change.Before
}

// PreviousRead returns a data source's arguments and result from the last run, or nil.
func (i *Instance) PreviousRead() *Values {
	if i.previous == nil && i.does(tfjson.ActionRead) {
		return i.Change.Before
	}
	return i.previous
}

// StateDependencies returns the blocks that the state records as upstream of the instance, at any distance.
func (i *Instance) StateDependencies() []string {
	var blocks []string
	if json.Unmarshal(i.dependsOn, &blocks) != nil {
		return nil
	}
	// Terraform 0.12 and 0.13 keep keys in some of them.
	for n, block := range blocks {
		if steps, err := SplitAddress(block); err == nil {
			blocks[n] = ""
			for _, step := range steps {
				blocks[n] = Within(blocks[n], step.Name)
			}
		}
	}
	return blocks
}
