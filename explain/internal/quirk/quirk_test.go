package quirk

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// scene is a plan that replaces one resource. Its values are JSON objects, and planned holds only what changes.
type scene struct {
	resourceType, deployed, planned string
	// applied is the state before the refresh, where that differs.
	applied string
	// more are further members of the change.
	more                         string
	neighbourType, neighbourJSON string
	history                      Editing
}

func resourceChange(resourceType, name, actions, before, after, more string) string {
	return fmt.Sprintf(`{"address":"%[1]s.%[2]s","mode":"managed","type":%[1]q,"name":%[2]q,"change":{"actions":%s,"before":%s,"after":%s%s}}`,
		resourceType, name, actions, before, after, more)
}

func overlay(t *testing.T, base, over string) string {
	var merged, changes map[string]jsontext.Value
	if json.Unmarshal([]byte(base), &merged) != nil || json.Unmarshal([]byte(over), &changes) != nil {
		t.Fatalf("%s or %s is no object", base, over)
	}
	maps.Copy(merged, changes)
	text, _ := json.Marshal(merged)
	return string(text)
}

func read(t *testing.T, changes, drift string) (*planmodel.Plan, *planmodel.Instance) {
	text := fmt.Sprintf(`{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{},"configuration":{},"resource_changes":[%s],"resource_drift":[%s]}`, changes, drift)
	for document := range planmodel.Read(strings.NewReader(text)) {
		if document.Err != nil {
			t.Fatal(document.Err)
		}
		return document.Plan, document.Plan.Changes[0]
	}
	panic("the text holds a plan")
}

// reasons returns the reason for each changed value, with "?" after one that is inferred and "-" for none.
func (s scene) reasons(t *testing.T) string {
	changes, drift := resourceChange(s.resourceType, "this", `["delete","create"]`, s.deployed, overlay(t, s.deployed, s.planned), s.more), ""
	if s.neighbourType != "" {
		changes += "," + resourceChange(s.neighbourType, "near", `["no-op"]`, s.neighbourJSON, s.neighbourJSON, "")
	}
	if s.applied != "" {
		drift = resourceChange(s.resourceType, "this", `["update"]`, s.applied, s.deployed, "")
	}
	plan, instance := read(t, changes, drift)
	var reasons []string
	for _, name := range instance.Planned().Names() {
		for _, path := range stored.PlannedChanges(instance, planmodel.Path{config.Named(name)}) {
			match := Find(Change{Plan: plan, Instance: instance, Path: path, IsConfigured: name != "unset", Editing: func() Editing { return s.history }})
			switch {
			case match == nil:
				reasons = append(reasons, "-")
			case match.Inferred:
				reasons = append(reasons, string(match.Reason)+"?")
			default:
				reasons = append(reasons, string(match.Reason))
			}
		}
	}
	return strings.Join(reasons, " ")
}

// example shows a row at work, and is its test. Each member holds attributes of the row's first type.
type example struct {
	// Planned and Edited hold only what is not as Deployed. The row must apply to the one, and no row to the other.
	Deployed jsontext.Value `json:"deployed"`
	Planned  jsontext.Value `json:"planned"`
	Edited   jsontext.Value `json:"edited"`
	// Neighbour holds attributes of the neighbour's first type.
	Neighbour jsontext.Value `json:"neighbour"`
}

func TestEachRowAppliesToItsExampleAndNotToAnEdit(t *testing.T) {
	for n, row := range provider.Quirks() {
		t.Run(fmt.Sprint(n+1, " ", row.Types[0], row.Paths), func(t *testing.T) {
			if meanings[row.Reason].root == "" {
				t.Fatalf("%q is no reason", row.Reason)
			}
			var example example
			if err := json.Unmarshal(row.Example, &example, json.RejectUnknownMembers(true)); err != nil {
				t.Fatal(err)
			}
			s := scene{resourceType: strings.Replace(row.Types[0], "*", "thing", 1), deployed: string(example.Deployed), planned: string(example.Planned)}
			if len(row.Paths) == 0 {
				_, instance := read(t, resourceChange(s.resourceType, "this", `["create"]`, "null", overlay(t, s.deployed, s.planned), ""),
					resourceChange(s.resourceType, "this", `["delete"]`, s.deployed, "null", ""))
				if match := Vanished(instance); match == nil || match.Reason != row.Reason {
					t.Fatalf("got %v", match)
				}
				return
			}
			if row.Relation == provider.Reordered {
				s.more = fmt.Sprintf(`,"replace_paths":[[%q]]`, row.Paths[0])
			}
			if row.Neighbour != nil {
				if got := s.reasons(t); got != "-" {
					t.Errorf("without the neighbour, got %s", got)
				}
				s.neighbourType, s.neighbourJSON = row.Neighbour.Types[0], string(example.Neighbour)
			}
			reason := string(row.Reason)
			wanted := map[provider.Strength][3]string{
				provider.Proved:   {CannotTell: reason, Unedited: reason, Edited: "-"},
				provider.Likely:   {CannotTell: reason + "?", Unedited: reason + "?", Edited: "-"},
				provider.Possible: {CannotTell: "-", Unedited: reason + "?", Edited: "-"},
			}[row.Strength]
			switch {
			case row.Reason == provider.UndoesNeighbour:
				wanted[Edited] = wanted[Unedited]
			case row.Reason == provider.NotImported && row.Strength == provider.Proved:
				wanted = [3]string{CannotTell: reason + "?", Unedited: reason + "?", Edited: "-"}
			}
			for history, want := range wanted {
				s.history = Editing(history)
				if got, _, _ := strings.Cut(s.reasons(t), " "); got != want {
					t.Errorf("with history %d, got %q and want %q", history, got, want)
				}
			}
			if s.history, s.planned = CannotTell, string(example.Edited); s.planned != "" && s.reasons(t) != "-" {
				t.Errorf("an edit is taken for %s", s.reasons(t))
			}
		})
	}
}

func TestWhatHoldsForAnyProvider(t *testing.T) {
	const blamed, imported = `,"replace_paths":[["a"],["unset"]]`, `,"importing":{"id":"x"}`
	for name, test := range map[string]struct {
		scene
		want string
	}{
		"an edit":                          {scene{deployed: `{"a":"x"}`, planned: `{"a":"y"}`, more: blamed}, "-"},
		"an edit of letter case":           {scene{deployed: `{"a":"x"}`, planned: `{"a":"X"}`, more: blamed}, "-"},
		"an outside change":                {scene{applied: `{"a":"y"}`, deployed: `{"a":"x"}`, planned: `{"a":"y"}`, more: blamed}, "-"},
		"a setting removed by hand":        {scene{applied: `{"a":"y"}`, deployed: `{"a":""}`, planned: `{"a":"y"}`}, "-"},
		"a value that is not read back":    {scene{applied: `{"a":"y"}`, deployed: `{"a":""}`, planned: `{"a":"y"}`, more: blamed}, "not_read_back?"},
		"case that the refresh changed":    {scene{applied: `{"a":"X"}`, deployed: `{"a":"x"}`, planned: `{"a":"X"}`, more: blamed}, "letter_case"},
		"an order that it changed":         {scene{applied: `{"a":[1,2]}`, deployed: `{"a":[2,1]}`, planned: `{"a":[1,2]}`}, "other_order?"},
		"a value that an import left out":  {scene{deployed: `{"a":null}`, planned: `{"a":"y"}`, more: imported}, "not_imported"},
		"a value that it read":             {scene{deployed: `{"a":"x"}`, planned: `{"a":"y"}`, more: imported}, "import_differs"},
		"a default that the state lacks":   {scene{deployed: `{"unset":null}`, planned: `{"unset":"y"}`, more: blamed}, "new_default?"},
		"a default for a removed argument": {scene{deployed: `{"unset":"x"}`, planned: `{"unset":"y"}`, more: blamed}, "-"},
	} {
		test.resourceType = "acme_vm"
		if got := test.reasons(t); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnAliasInThePlanSettlesWhatItStandsFor(t *testing.T) {
	const key = "arn:aws:kms:eu-west-1:1:key/"
	for target, want := range map[string]string{"k": "alias_resolved", "other": "-"} {
		s := scene{
			resourceType: "aws_ebs_volume", deployed: `{"kms_key_id":"` + key + `k"}`, planned: `{"kms_key_id":"alias/disks"}`,
			neighbourType: "aws_kms_alias", neighbourJSON: `{"name":"alias/disks","target_key_arn":"` + key + target + `"}`,
		}
		if got := s.reasons(t); got != want {
			t.Errorf("an alias of %s: got %q, want %q", target, got, want)
		}
	}
}

func TestEachBlockOfASetMustBeExplained(t *testing.T) {
	const key = "arn:aws:kms:eu-west-1:1:key/"
	disks := func(key string, size int) string {
		return fmt.Sprintf(`{"ebs_block_device":[{"kms_key_id":%[1]q,"volume_size":%d},{"kms_key_id":%[1]q,"volume_size":9}]}`, key, size)
	}
	for planned, want := range map[string]string{disks("k", 1): "name_for_arn", disks("k", 2): "-", disks("l", 1): "-"} {
		if got := (scene{resourceType: "aws_instance", deployed: disks(key+"k", 1), planned: planned}).reasons(t); got != want {
			t.Errorf("%s: got %q, want %q", planned, got, want)
		}
	}
}
