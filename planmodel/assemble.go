package planmodel

import (
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// assembler puts the entries that the decoder has read into the plan's tree of modules.
type assembler struct {
	plan *Plan
	// words and actions hold one copy of each, which also makes them quick to compare.
	words   map[string]string
	actions []tfjson.Actions
}

// changeEntry is an element of resource_changes or resource_drift.
type changeEntry struct {
	// member and index say where it stands in the JSON.
	member           string
	index            int
	address, deposed string
	previousAddress  string
	change           *Change
	// These are JSON.
	before, after, unknown, beforeSensitive, afterSensitive []byte
}

const driftMember = "resource_drift"

type stateEntry struct {
	name             ResourceName
	key              Key
	tainted, deposed bool
	values           *Values
	dependsOn        []byte
}

func (a *assembler) addChange(entry *changeEntry) error {
	address, change, isDrift := entry.address, entry.change, entry.member == driftMember
	a.fillIn(entry)
	instance, err := a.instanceAt(address)
	switch {
	case isDrift && address == "":
	// Terraform 0.15.4 to 1.0.0 can leave the address out, and then it is not sure what drifted.
	case err != nil:
		return fmt.Errorf(`at "/%s/%d": %w`, entry.member, entry.index, err)
	case len(change.Actions) == 0 && isDrift:
	case len(change.Actions) == 0:
		a.plan.WithoutActions = append(a.plan.WithoutActions, address)
	case entry.deposed != "":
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
		if entry.previousAddress != "" && entry.previousAddress != address {
			instance.MovedFrom, a.plan.Moved = entry.previousAddress, append(a.plan.Moved, instance)
		}
	}
	return nil
}

// fillIn gives a change its values. One that does nothing, as most in a large plan do, has the same on both sides.
func (a *assembler) fillIn(entry *changeEntry) {
	change := entry.change
	change.Actions = a.sameActions(change.Actions)
	change.After = a.plan.layouts.newValues(entry.after, entry.unknown, entry.afterSensitive)
	change.Before = change.After
	if !change.Actions.NoOp() {
		change.Before = a.plan.layouts.newValues(entry.before, nil, entry.beforeSensitive)
	}
}

func (a *assembler) sameActions(actions tfjson.Actions) tfjson.Actions {
	// Terraform has about ten lists of actions.
	const maxKept = 32
	if at := slices.IndexFunc(a.actions, func(kept tfjson.Actions) bool { return slices.Equal(kept, actions) }); at >= 0 {
		return a.actions[at]
	}
	if len(a.actions) < maxKept {
		a.actions = append(a.actions, actions)
	}
	return actions
}

func (a *assembler) sameWord(word string) string {
	if kept, ok := a.words[word]; ok {
		return kept
	}
	a.words[word] = word
	return word
}

func (a *assembler) sameName(name ResourceName) ResourceName {
	return ResourceName{Mode: tfjson.ResourceMode(a.sameWord(string(name.Mode))), Type: a.sameWord(name.Type), Name: a.sameWord(name.Name)}
}

func (a *assembler) instanceAt(address string) (*Instance, error) {
	steps, err := SplitAddress(address)
	if err != nil {
		return nil, err
	}
	calls, steps := CutModules(steps)
	name, key, rest, ok := CutResource(steps)
	if !ok || len(rest) > 0 {
		return nil, fmt.Errorf("%q is not a resource's address", address)
	}
	module, err := a.plan.descend(calls)
	if err != nil {
		return nil, err
	}
	return module.ensureInstance(a.sameName(name), key), nil
}

// addState places resources by their fields, since Terraform 0.12 leaves the module and key out of their addresses.
func (a *assembler) addState(moduleAddress string, entries []stateEntry) error {
	module, err := a.plan.ensureModule(moduleAddress)
	if err != nil {
		return fmt.Errorf("in prior_state: %w", err)
	}
	for _, entry := range entries {
		instance := module.ensureInstance(a.sameName(entry.name), entry.key)
		instance.tainted, instance.state, instance.dependsOn = entry.tainted, entry.values, entry.dependsOn
	}
	return nil
}
