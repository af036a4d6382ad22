package provider

import (
	"encoding/json"
	"testing"
)

func TestNamingOf(t *testing.T) {
	for _, test := range []struct {
		resourceType, attribute string
		combination             bool
		second                  Second
	}{
		{"aws_s3_bucket", "bucket", false, Refused},
		{"aws_cloudwatch_log_group", "name", false, Refused},
		{"aws_sqs_queue", "name", false, Returned},
		{"aws_security_group_rule", "security_group_id", true, Refused},
		{"aws_iam_role_policy_attachment", "policy_arn", true, Returned},
		{"kubernetes_secret_v1", "metadata/name", false, Refused},
		{"aws_instance", "", false, ""},
	} {
		got, _ := NamingOf(test.resourceType)
		if got.Attribute != test.attribute || got.Combination != test.combination || got.Second != test.second {
			t.Errorf("%s: got %+v", test.resourceType, got)
		}
	}
}

// Only a type's first row is looked up in these tables, so a second would be passed over.
func TestNoTypeHasTwoRows(t *testing.T) {
	var rows []struct{ Types []string }
	for _, file := range []string{"naming.json", "harm.json", "effects.json", "lookups.json"} {
		content, _ := dataFiles.ReadFile("data/" + file)
		if err := json.Unmarshal(content, &rows); err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for _, row := range rows {
			for _, name := range row.Types {
				if seen[name] {
					t.Errorf("%s has %s twice", file, name)
				}
				seen[name] = true
			}
		}
	}
}
