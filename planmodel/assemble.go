package planmodel

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// This file puts what either reader has found into the plan's tree of modules.

// changeEntry is an element of resource_changes or resource_drift.
type changeEntry struct {
	Address         string              `json:"address"`
	PreviousAddress string              `json:"previous_address"`
	Deposed         string              `json:"deposed"`
	Reason          tfjson.ActionReason `json:"action_reason"`
	Change          changeBody          `json:"change"`
}

type changeBody struct {
	Actions         tfjson.Actions `json:"actions"`
	ReplacePaths    []Path         `json:"replace_paths"`
	Importing       *struct{}      `json:"importing"`
	Before          jsontext.Value `json:"before"`
	After           jsontext.Value `json:"after"`
	Unknown         jsontext.Value `json:"after_unknown"`
	BeforeSensitive jsontext.Value `json:"before_sensitive"`
	AfterSensitive  jsontext.Value `json:"after_sensitive"`
}

// stateEntry is a resource of prior_state.
type stateEntry struct {
	Mode      tfjson.ResourceMode `json:"mode"`
	Type      string              `json:"type"`
	Name      string              `json:"name"`
	Key       Key                 `json:"index"`
	Tainted   bool                `json:"tainted"`
	Deposed   string              `json:"deposed_key"`
	DependsOn jsontext.Value      `json:"depends_on"`
	Values    jsontext.Value      `json:"values"`
	Sensitive jsontext.Value      `json:"sensitive_values"`
}

func (p *Plan) addChange(entry *changeEntry, change *Change, isDrift bool) error {
	address := entry.Address
	instance, err := p.instanceAt(address)
	switch {
	case isDrift && address == "":
	// Terraform 0.15.4 to 1.0.0 can leave the address out, and then it is not sure what drifted.
	case err != nil:
		return err
	case len(change.Actions) == 0 && isDrift:
	case len(change.Actions) == 0:
		p.WithoutActions = append(p.WithoutActions, address)
	case entry.Deposed != "":
		if !isDrift && !change.Actions.NoOp() {
			instance.Deposed = append(instance.Deposed, change)
		}
	case isDrift:
		instance.Drift = change
	case instance.Change != nil && !instance.Resource.IsData() && !instance.Change.Actions.NoOp() && !change.Actions.NoOp() && !slices.Equal(instance.Change.Actions, change.Actions):
		return fmt.Errorf("%q has two different changes", address)
	case !instance.Changes():
		instance.Change = change
		if instance.Changes() {
			instance.address = address
		}
		if entry.PreviousAddress != "" && entry.PreviousAddress != address {
			instance.MovedFrom, p.Moved = entry.PreviousAddress, append(p.Moved, instance)
		}
	}
	return nil
}

// newChange gives one that does nothing, as most in a large plan do, the same values on both sides.
func (p *Plan) newChange(entry *changeEntry) *Change {
	body := &entry.Change
	after := p.layouts.newValues(body.After, body.Unknown, body.AfterSensitive)
	change := &Change{Actions: body.Actions, Reason: entry.Reason, Importing: body.Importing != nil, Before: after, After: after}
	if !change.Actions.NoOp() {
		change.Before = p.layouts.newValues(body.Before, nil, body.BeforeSensitive)
	}
	for _, path := range body.ReplacePaths {
		// An element of a set is named by its whole value, which is no key, and the path ends there.
		if end := slices.Index(path, Key{}); end >= 0 {
			path = path[:end]
		}
		if len(path) > 0 && path[0].Kind == NameKey {
			change.ReplacePaths = append(change.ReplacePaths, path)
		}
	}
	return change
}

func (p *Plan) addRelevant(resource string, path Path) {
	p.RelevantAttributes = append(p.RelevantAttributes, RelevantAttribute{resource, append(path, Key{})[0].Name})
}

func (p *Plan) instanceAt(address string) (*Instance, error) {
	calls, name, key, err := SplitInstance(address)
	if err != nil {
		return nil, err
	}
	module, err := p.descend(calls)
	if err != nil {
		return nil, err
	}
	return module.ensureInstance(name, key), nil
}

// addState places resources by their fields, since Terraform 0.12 leaves the module and key out of their addresses.
func (p *Plan) addState(moduleAddress string, entries []*stateEntry) error {
	module, err := p.ensureModule(moduleAddress)
	if err != nil {
		return fmt.Errorf("in prior_state: %w", err)
	}
	for _, entry := range entries {
		if entry.Deposed != "" || entry.Type == "" {
			continue
		}
		instance := module.ensureInstance(ResourceName{entry.Mode, entry.Type, entry.Name}, entry.Key)
		instance.tainted, instance.dependsOn = entry.Tainted, entry.DependsOn
		instance.state = p.layouts.newValues(entry.Values, nil, entry.Sensitive)
	}
	return nil
}
