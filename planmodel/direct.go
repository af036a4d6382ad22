package planmodel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
	"google.golang.org/protobuf/encoding/protowire"
)

// ErrNeedsShow is wrapped by each reason why a saved plan must go through `terraform show -json`.
var ErrNeedsShow = errors.New("this saved plan cannot be read directly")

// NeedsShow wraps such a reason.
func NeedsShow(reason error) error { return fmt.Errorf("%w, since %w", ErrNeedsShow, reason) }

// recordedReleases are those whose plans in fixtures/cases give the same report through both readers.
var recordedReleases = []string{"Terraform 0.12", "Terraform 0.13", "Terraform 1.3", "Terraform 1.5", "Terraform 1.15", "OpenTofu 1.11"}

var errUnknownContent = errors.New("it holds a field or a value that is not known")

// The values of planfile.proto's enumerations, as the JSON spells them.
var (
	actionsByNumber = map[uint64]tfjson.Actions{
		0: {tfjson.ActionNoop}, 1: {tfjson.ActionCreate}, 2: {tfjson.ActionRead}, 3: {tfjson.ActionUpdate}, 5: {tfjson.ActionDelete},
		6: {tfjson.ActionDelete, tfjson.ActionCreate}, 7: {tfjson.ActionCreate, tfjson.ActionDelete}, 8: {tfjson.ActionForget},
	}
	reasonsByNumber = map[uint64]tfjson.ActionReason{
		0: "", 1: "replace_because_tainted", 2: "replace_by_request", 3: "replace_because_cannot_update",
		4: "delete_because_no_resource_config", 5: "delete_because_wrong_repetition", 6: "delete_because_count_index",
		7: "delete_because_each_key", 8: "delete_because_no_module", 9: "replace_by_triggers", 10: "read_because_config_unknown",
		11: "read_because_dependency_pending", 12: "delete_because_no_move_target", 13: "read_because_check_nested",
		14: "delete_because_enabled_false",
	}
)

// release names the tool and its minor version. Their versions overlap.
func (s *SavedPlan) release() string {
	minor := s.version[:max(0, strings.LastIndex(s.version, "."))]
	if s.ByOpenTofu {
		return "OpenTofu " + minor
	}
	return "Terraform " + minor
}

// directReader fills a plan from a saved one, with what `terraform show -json` would print.
type directReader struct {
	plan   *Plan
	saved  *SavedPlan
	values transcoder
	// isLegacy is true before Terraform 0.15, which spells an address in parts and shows no replace_paths.
	isLegacy bool
}

// Plan reads the plan itself, without Terraform, and attaches the saved plan to it. Each error wraps ErrNeedsShow.
func (s *SavedPlan) Plan() (*Plan, error) {
	if !slices.Contains(recordedReleases, s.release()) || strings.Contains(s.version, "-") {
		return nil, NeedsShow(fmt.Errorf("it is from version %.40q, and only plans of %s are", s.version, strings.Join(recordedReleases, ", ")))
	}
	plan := newPlan()
	plan.Version, plan.Timestamp, plan.IsDirect = Version(s.version), s.timestamp, true
	plan.Incomplete = strings.HasPrefix(s.release(), "Terraform") && plan.Version.AtLeast(1, 8, 0) && !s.tfplan.flag(planComplete)
	r := &directReader{
		plan: plan, saved: s, isLegacy: !plan.Version.AtLeast(0, 15, 0),
		values: transcoder{saved: s, numbers: map[ResourceType]map[string]bool{}, doubted: map[string]bool{}},
	}
	if err := cmp.Or(r.readState(), r.readPlan()); err != nil {
		return nil, NeedsShow(err)
	}
	plan.finish()
	for _, instance := range plan.Changes {
		// The two can render differently, as in jsonencode(), and so would mislead a verdict.
		if len(r.values.doubted) > 0 && slices.ContainsFunc(instance.StateDependencies(), func(block string) bool { return r.values.doubted[block] }) {
			return nil, NeedsShow(fmt.Errorf("%s depends on a value that may be a number or a string", instance.Address()))
		}
	}
	plan.adopt(s)
	return plan, nil
}

func (r *directReader) readState() error {
	for _, resource := range r.saved.refreshed.Resources {
		var entries []*stateEntry
		for _, stored := range resource.Instances {
			entry := &stateEntry{
				Mode: resource.Mode, Type: resource.Type, Name: resource.Name, Key: stored.Key,
				Tainted: stored.Status == "tainted", Deposed: stored.Deposed, DependsOn: stored.Dependencies,
			}
			if entry.Mode == tfjson.DataResourceMode {
				entry.Values, entry.Sensitive = stored.asPlanned()
			}
			entries = append(entries, entry)
		}
		if err := r.plan.addState(resource.Module, entries); err != nil {
			return err
		}
	}
	return nil
}

func (r *directReader) readPlan() error {
	const format = 3
	tfplan := r.saved.tfplan
	if !tfplan.hasOnly(knownInPlan) || tfplan.number(planFormat) != format || r.saved.Mode > RefreshOnlyMode {
		return errUnknownContent
	}
	for field, content := range tfplan.fields() {
		var err error
		switch {
		case field == planChanges || field == planDrift:
			err = r.readChange(content, field == planDrift)
		case field == planVariables:
			var text []byte
			text, _, err = r.values.toJSON(content.get(variableValue), ResourceType{}, "")
			r.plan.Variables[content.text(variableName)] = DecodeValue(text)
		case field == planRelevant && !r.isLegacy:
			r.plan.addRelevant(content.text(relevantResource), pathOf(content.get(relevantPath)))
		case field == planChecks && isDataAddress(content.text(checkAddress)):
			r.plan.DataWithConditions[content.text(checkAddress)] = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *directReader) readChange(instance message, isDrift bool) (err error) {
	encoded := instance.get(instanceChange)
	actions, values := actionsByNumber[encoded.number(changeAction)], encoded.all(changeValues)
	reason, isKnown := reasonsByNumber[instance.number(instanceReason)]
	entry := &changeEntry{
		Address: addressOf(instance), Deposed: instance.text(instanceDeposed), PreviousAddress: instance.text(instancePrevious), Reason: reason,
		Change: changeBody{Actions: actions, BeforeSensitive: marksIn(encoded, changeBeforeSensitive), AfterSensitive: marksIn(encoded, changeAfterSensitive)},
	}
	modules, name, _, _ := SplitInstance(entry.Address)
	switch {
	case actions == nil || !isKnown || len(values) == 0 || !instance.hasOnly(knownInInstance) || !encoded.hasOnly(knownInChange):
		return errUnknownContent
	// The JSON leaves out a data source that is only dropped from the state, and drift that is only a move.
	case name.IsData() && actions.Delete(), isDrift && actions.NoOp() && r.saved.Mode != RefreshOnlyMode:
		return nil
	}
	block := name.String()
	for _, call := range slices.Backward(modules) {
		block = "module." + call.Name + "." + block
	}
	var beforeErr error
	if !actions.Create() && !actions.NoOp() {
		entry.Change.Before, _, beforeErr = r.values.toJSON(values[0], ResourceType{name.Mode, name.Type}, block)
	}
	if !actions.Delete() && !actions.Forget() {
		entry.Change.After, entry.Change.Unknown, err = r.values.toJSON(values[len(values)-1], ResourceType{name.Mode, name.Type}, block)
	}
	if encoded.get(changeImporting) != nil {
		entry.Change.Importing = &struct{}{}
	}
	for _, path := range instance.all(instanceReplacePaths) {
		if !r.isLegacy {
			entry.Change.ReplacePaths = append(entry.Change.ReplacePaths, pathOf(path))
		}
	}
	return cmp.Or(beforeErr, err, r.plan.addChange(entry, r.plan.newChange(entry), isDrift))
}

func addressOf(instance message) string {
	if address := instance.text(instanceAddress); address != "" {
		return address
	}
	name, key := ResourceName{tfjson.ManagedResourceMode, instance.text(legacyType), instance.text(legacyName)}, Key{}
	if instance.flag(legacyIsData) {
		name.Mode = tfjson.DataResourceMode
	}
	if instance.get(legacyNameKey) != nil {
		key = Key{Kind: NameKey, Name: instance.text(legacyNameKey)}
	} else if instance.get(legacyIndexKey) != nil {
		key = Key{Kind: IndexKey, Index: int(instance.number(legacyIndexKey))}
	}
	return Within(instance.text(legacyModule), name.String()+key.String())
}

// pathOf reads as many steps as are keys: an element of a set is named by its whole value.
func pathOf(encoded message) (path Path) {
	for _, step := range encoded.all(pathSteps) {
		key := Key{Kind: NameKey, Name: step.text(stepAttribute)}
		if element := step.get(stepElement); element != nil {
			// What cannot be read is no key.
			text, _, _ := new(transcoder).toJSON(element, ResourceType{}, "")
			key = keyOf(text)
		}
		if key.Kind == NoKey {
			break
		}
		path = append(path, key)
	}
	return path
}

// marksIn makes a mirror that marks each attribute of which any part is sensitive.
func marksIn(change message, field protowire.Number) []byte {
	marked := map[string]bool{}
	for _, encoded := range change.all(field) {
		path := pathOf(encoded)
		if len(path) == 0 {
			return []byte("true")
		}
		marked[path[0].Name] = true
	}
	// The only error is invalid UTF-8, which is replaced.
	mirror, _ := json.Marshal(marked, jsontext.AllowInvalidUTF8(true))
	return mirror
}
