package planmodel_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfexplain/fixtures"
	"tfexplain/planmodel"
)

func readChanges(changes ...string) planmodel.Document {
	return slices.Collect(planmodel.Read(strings.NewReader(`{"format_version":"1.2","resource_changes":[` + strings.Join(changes, ",") + "]}")))[0]
}

func TestWhatAChangeDoes(t *testing.T) {
	for _, c := range []struct{ change, beside, want string }{
		{`"actions":["no-op"]`, "", ""},
		{`"actions":["create"]`, "", "changes created pending"},
		{`"actions":["update"]`, "", "changes pending updated"},
		{`"actions":["delete"]`, "", "changes pending removed"},
		{`"actions":["forget"]`, "", "changes pending removed"},
		{`"actions":["delete"]`, `"deposed":"1a",`, "pending"},
		{`"actions":["create","delete"]`, "", "changes pending replaced"},
		{`"actions":["forget","create"]`, "", "changes pending replaced"},
		{`"actions":["delete","create"]`, `"action_reason":"replace_because_tainted",`, "changes pending replaced tainted"},
		{`"actions":["delete","create"]`, `"action_reason":"replace_by_request",`, "changes pending replaced requested"},
		{`"actions":["delete","create"]`, `"action_reason":"replace_by_triggers",`, "changes pending replaced triggered"},
		{`"actions":["read"],"after":{}`, `"action_reason":"read_because_dependency_pending",`, "changes deferred pending"},
		{`"actions":["read"],"after":{},"after_unknown":{"id":true}`, "", "changes deferred pending"},
		{`"actions":["read"],"after":{},"after_unknown":{"id":true}`, `"action_reason":"read_because_check_nested",`, "changes pending"},
		// Terraform 0.13 lists a read that is done.
		{`"actions":["read"],"after":{"id":"a"},"after_unknown":{}`, "", "changes pending"},
	} {
		i := readChanges(fmt.Sprintf(`{"address":"a_b.c",%s"change":{%s}}`, c.beside, c.change)).Plan.Find("a_b.c")
		holds := map[string]bool{
			"changes": i.Changes(), "created": i.Created(), "deferred": i.Deferred(), "pending": i.Pending(), "removed": i.Removed(),
			"replaced": i.Replaced(), "requested": i.Requested(), "tainted": i.Tainted(), "triggered": i.Triggered(), "updated": i.Updated(),
		}
		maps.DeleteFunc(holds, func(_ string, isSo bool) bool { return !isSo })
		if got := strings.Join(slices.Sorted(maps.Keys(holds)), " "); got != c.want {
			t.Errorf("%s%s: got %q, want %q", c.beside, c.change, got, c.want)
		}
	}
}

func TestInstancesAreFoundAndOrderedWhateverTheOrderOfTheJSON(t *testing.T) {
	ordered := []string{"a_b.c", "a_b.c[2]", "a_b.c[10]", `a_b.c["2"]`, "a_b.d", "module.m[2].a_b.c", "module.m[10].a_b.c"}
	for start := range ordered {
		var changes, got []string
		for _, address := range slices.Backward(slices.Concat(ordered[start:], ordered[:start])) {
			changes = append(changes, fmt.Sprintf(`{"address":%q,"change":{"actions":["delete"]}}`, address))
		}
		plan := readChanges(changes...).Plan
		for _, instance := range plan.Changes {
			if plan.Find(instance.Address()) == instance {
				got = append(got, instance.Address())
			}
		}
		if !slices.Equal(got, ordered) || plan.Find("a_b.c[3]") != nil || plan.Find("module.m[2].a_b.c[2]") != nil {
			t.Errorf("got %q", got)
		}
	}
}

func TestMarksAreKeptByAttribute(t *testing.T) {
	for marks, want := range map[string]string{
		`{"a":true}`: "[a]", `{"a":{},"b":[false,{"c":true}]}`: "[b]", "true": "[a b true]", "false": "[]", `{"a":{"true":false},"true":[]}`: "[]",
	} {
		after := readChanges(`{"address":"a_b.c","change":{"actions":["create"],"after":{"a":1,"b":2,"true":3},"after_sensitive":` + marks + "}}").Plan.Changes[0].Planned()
		if got := fmt.Sprint(after.NamesThat(after.Sensitive)); got != want || after.HasSensitive() != (want != "[]") {
			t.Errorf("%s: got %s, want %s", marks, got, want)
		}
	}
}

func TestASavedPlanMustBeTheOneThatWasShown(t *testing.T) {
	saved := must(planmodel.OpenSavedPlan(fixtures.Path("cases", smallCase, "plan.tfplan")))
	for _, c := range []struct {
		old, edited, difference string
		isOrigin                bool
	}{
		{"", "", "", true},
		{`"timestamp"`, `"other"`, "", false},
		{`"address":"data.template_file.boot"`, `"address":"data.template_file.other"`, "", false},
		{`"terraform_version":"1.15.`, `"terraform_version":"1.14.`, "made by version", false},
		{`"timestamp":"2`, `"timestamp":"1`, "made at", false},
		{"deploy", "other", `its state has "aws_s3_bucket.deploy"`, false},
		{`"id":"i-`, `"id":"i-0`, `"aws_instance.app" is another object`, false},
		{`"platform"`, `"elsewhere"`, `it plans another "tags"`, false},
	} {
		document := slices.Collect(planmodel.Read(strings.NewReader(strings.ReplaceAll(string(recordedJSON(smallCase)), c.old, c.edited))))[0]
		isOrigin, err := saved.IsOriginOf(document.Plan), document.Plan.Attach(saved)
		if isOrigin != c.isOrigin || (err == nil) != (c.difference == "") || !strings.Contains(fmt.Sprint(err), c.difference) {
			t.Errorf("with %s, it is the origin: %t; attaching gives %v", c.edited, isOrigin, err)
		}
	}
}
