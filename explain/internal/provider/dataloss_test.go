package provider

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfexplain/planmodel"
)

func attributesOf(t *testing.T, document string) func(string) cty.Value {
	t.Helper()
	var object ctyjson.SimpleJSONValue
	if err := object.UnmarshalJSON([]byte(document)); err != nil {
		t.Fatal(err)
	}
	return func(name string) cty.Value { return planmodel.Member(object.Value, name) }
}

func TestLosesData(t *testing.T) {
	disk := func(bootIndex int, isDeleted bool) string {
		return fmt.Sprintf(`{"destination_type": "volume", "boot_index": %d, "delete_on_termination": %t}`, bootIndex, isDeleted)
	}
	for _, test := range []struct {
		resourceType, deployed string
		want                   bool
	}{
		{"aws_cloudwatch_log_group", `{}`, true},
		{"aws_cloudwatch_log_group", `{"skip_destroy": false}`, true},
		{"aws_cloudwatch_log_group", `{"skip_destroy": true}`, false},
		{"aws_instance", `{"ebs_block_device": null}`, false},
		{"aws_instance", `{"ebs_block_device": [], "root_block_device": [{"delete_on_termination": true}]}`, false},
		{"aws_instance", `{"ebs_block_device": [{"delete_on_termination": false}]}`, false},
		{"aws_instance", `{"ebs_block_device": [{"delete_on_termination": false}, {"delete_on_termination": true}]}`, true},
		{"aws_launch_configuration", `{"ebs_block_device": [{"delete_on_termination": true}]}`, false},
		{"aws_rds_global_cluster", `{}`, false},
		{"azurerm_virtual_machine", `{"delete_data_disks_on_termination": true, "storage_data_disk": [{"lun": 0}]}`, true},
		{"azurerm_virtual_machine", `{"delete_data_disks_on_termination": true, "storage_data_disk": []}`, false},
		{"azurerm_virtual_machine", `{"delete_data_disks_on_termination": false, "storage_data_disk": [{"lun": 0}]}`, false},
		{"google_storage_bucket", `{"deletion_policy": "DELETE"}`, true},
		{"google_storage_bucket", `{"deletion_policy": "PREVENT"}`, true},
		{"google_firestore_database", `{"deletion_policy": "ABANDON"}`, false},
		{"google_compute_instance_group_manager", `{"stateful_disk": [{"delete_rule": "ON_PERMANENT_INSTANCE_DELETION"}]}`, true},
		{"google_compute_instance_group_manager", `{"stateful_disk": [{"delete_rule": "ON_PERMANENT_INSTANCE_DELETION"}], "deletion_policy": "ABANDON"}`, false},
		{"google_bigquery_table", `{"type": "TABLE"}`, true},
		{"google_bigquery_table", `{"type": "VIEW"}`, false},
		{"google_logging_project_bucket_config", `{"bucket_id": "_Default"}`, false},
		{"kubernetes_persistent_volume_v1", `{"spec": [{"persistent_volume_reclaim_policy": "Retain"}]}`, false},
		{"kubernetes_persistent_volume_v1", `{"spec": [{"persistent_volume_reclaim_policy": "Delete"}]}`, true},
		{"kubernetes_manifest", `{"manifest": {"kind": "Namespace"}}`, true},
		{"kubectl_manifest", `{"kind": "Namespace", "apply_only": true}`, false},
		{"openstack_compute_instance_v2", `{"block_device": [` + disk(0, true) + `, ` + disk(-1, false) + `]}`, false},
		{"openstack_compute_instance_v2", `{"block_device": [` + disk(0, false) + `, ` + disk(-1, true) + `]}`, true},
		{"github_repository", `{"archive_on_destroy": true}`, false},
		{"github_repository", `{"archive_on_destroy": false}`, true},
		{"postgresql_database", `{}`, true},
		{"unheard_of", `{}`, false},
	} {
		if got := LosesData(test.resourceType, attributesOf(t, test.deployed)); got != test.want {
			t.Errorf("%s %s: got %v", test.resourceType, test.deployed, got)
		}
	}
}

func TestCoversDataLoss(t *testing.T) {
	for resourceType, want := range map[string]bool{
		"aws_s3_bucket": true, "aws_iam_role": true, "terraform_data": true, "random_anything": true,
		"postgresql_role": true, "kubernetes_secret_v1": true, "hcloud_volume": false,
		"azurerm_eventhub_namespace_authorization_rule": true, // It has no forcing row.
		"aws_newer_than_the_schema":                     false,
		"aws_cloudformation_stack":                      false,
		"helm_release":                                  false,
		"unheard_of":                                    false,
	} {
		if got := CoversDataLoss(resourceType); got != want {
			t.Errorf("%s: got %v", resourceType, got)
		}
	}
}

// Measuring a newer provider brings types that nobody has gone through.
func TestSurveysAreOfTheMeasuredVersions(t *testing.T) {
	files, _ := measuredFiles.ReadDir("data/forcing")
	for _, file := range files {
		content, _ := measuredFiles.ReadFile("data/forcing/" + file.Name())
		rows := surveys(strings.TrimSuffix(file.Name(), ".tsv") + "_")
		if len(rows) != 1 || !strings.Contains(string(content), rows[0].Version+", measured") {
			t.Errorf("%s has the surveys %v: go through its new types, then update surveys.json", file.Name(), rows)
		}
	}
}

func TestEveryGoogleTypeCanBeProtected(t *testing.T) {
	prevents := func(row Protection) bool { return row.Attribute == "deletion_policy" && row.When == "PREVENT" }
	if !slices.ContainsFunc(Protections("google_pubsub_topic"), prevents) || slices.ContainsFunc(Protections("aws_sns_topic"), prevents) {
		t.Error("deletion_policy must protect Google's types, and no others")
	}
}

func TestSwapsOnUpdate(t *testing.T) {
	for planned, want := range map[string]bool{
		`{"blue_green_update": [{"enabled": true}]}`:  true,
		`{"blue_green_update": [{"enabled": false}]}`: false,
		`{"blue_green_update": []}`:                   false,
		`{}`:                                          false,
	} {
		if got := SwapsOnUpdate("aws_db_instance", attributesOf(t, planned)); got != want {
			t.Errorf("%s: got %v", planned, got)
		}
	}
	if !SwapsOnUpdate("aws_db_instance", func(string) cty.Value { return cty.DynamicVal }) {
		t.Error("a setting that is unknown may be on")
	}
}
