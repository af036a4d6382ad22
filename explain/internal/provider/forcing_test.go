package provider_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tfexplain/explain/internal/provider"
	"tfexplain/fixtures"
	"tfexplain/planmodel"
)

func TestForcesReplacement(t *testing.T) {
	for _, test := range []struct {
		resourceType string
		path         []string
		want         bool
	}{
		{"aws_instance", []string{"ami"}, true},
		{"aws_instance", []string{"instance_type"}, false},
		{"aws_instance", []string{"user_data"}, false},
		{"aws_instance", []string{"root_block_device", "kms_key_id"}, true},
		{"aws_instance", []string{"root_block_device", "volume_size"}, false},
		{"google_compute_instance", []string{"boot_disk"}, true},
		{"google_compute_instance", []string{"boot_disk", "auto_delete"}, false},
		{"azurerm_linux_virtual_machine", []string{"custom_data"}, true},
		{"null_resource", []string{"triggers", "any.key"}, true},
		{"null_resource", []string{"triggers_too"}, false},
		{"terraform_data", []string{"triggers_replace"}, true},
		{"kubernetes_persistent_volume_claim_v1", []string{"metadata", "namespace"}, true},
		{"kubernetes_persistent_volume_claim_v1", []string{"metadata", "labels"}, false},
		{"kubernetes_persistent_volume_claim_v1", []string{"spec", "storage_class_name"}, true},
		{"helm_release", []string{"namespace"}, true},
		{"helm_release", []string{"values"}, false},
		{"postgresql_database", []string{"encoding"}, true},
		{"github_actions_secret", []string{"plaintext_value"}, false},
		{"hcloud_server", []string{"user_data"}, true},
		{"unheard_of", []string{"name"}, false},
	} {
		if got := provider.ForcesReplacement(test.resourceType, test.path...); got != test.want {
			t.Errorf("%s %v: got %v", test.resourceType, test.path, got)
		}
	}
}

// The tables come from made-up states. Plans that Terraform made of real ones must bear them out.
func TestMeasurementsAgreeWithRecordedPlans(t *testing.T) {
	names, _ := filepath.Glob(fixtures.Path("cases", "*", "plan.json"))
	forced, spared := 0, 0
	for _, name := range names {
		for _, instance := range changesIn(t, name) {
			resourceType := instance.Resource.Type
			for _, path := range instance.Change.ReplacePaths {
				isConditional := slices.ContainsFunc(provider.ForcingRules(resourceType), func(rule provider.ForcingRule) bool { return rule.Path == path[0].Name })
				if isConditional || !provider.KnowsForcing(resourceType) || instance.Planned().At(path).IsKnown() {
					continue
				}
				forced++
				if !provider.ForcesReplacement(resourceType, namesIn(path)...) {
					t.Errorf("%s: an unknown %s replaces %s", name, path, instance.Address())
				}
			}
			for _, attribute := range instance.Planned().Names() {
				// What is null in the state is not configured, and only the provider makes it unknown.
				if !instance.Updated() || instance.Planned().Get(attribute).IsKnown() || planmodel.IsEmpty(instance.Deployed().Get(attribute)) {
					continue
				}
				spared++
				if provider.ForcesReplacement(resourceType, attribute) {
					t.Errorf("%s: an unknown %s does not replace %s", name, attribute, instance.Address())
				}
			}
		}
	}
	if forced == 0 || spared == 0 {
		t.Errorf("the plans show %d arguments that force and %d that do not", forced, spared)
	}
}

func changesIn(t *testing.T, name string) (changes []*planmodel.Instance) {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for document := range planmodel.Read(file) {
		if document.Err != nil {
			t.Fatal(document.Err)
		}
		changes = append(changes, document.Plan.Changes...)
	}
	return slices.DeleteFunc(changes, func(instance *planmodel.Instance) bool { return !instance.Updated() && !instance.Replaced() })
}

func namesIn(path planmodel.Path) (names []string) {
	for _, key := range path {
		if key.Kind == planmodel.NameKey {
			names = append(names, key.Name)
		}
	}
	return names
}
