package main

import (
	"fmt"
	"strings"
	"testing"
)

// replacing is a plan in which one attribute of one resource forces a replacement. The values are JSON.
func replacing(resourceType, attribute, deployed, planned string) []byte {
	return fmt.Appendf(nil, `{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{},
		"resource_changes":[{"address":"%[1]s.this","mode":"managed","type":%[1]q,"name":"this",
			"change":{"actions":["delete","create"],"before":{%[2]q:%[3]s},"after":{%[2]q:%[4]s},"replace_paths":[[%[2]q]]}}],
		"configuration":{"root_module":{"resources":[{"address":"%[1]s.this","mode":"managed","type":%[1]q,"name":"this","expressions":{%[2]q:{}}}]}}}`,
		resourceType, attribute, deployed, planned)
}

func TestAKnownDifferenceIsNotAlwaysAnEdit(t *testing.T) {
	const lf, crlf = `"#!/bin/sh\nrun\n"`, `"#!/bin/sh\r\nrun\r\n"`
	for name, test := range map[string]struct {
		plan                  []byte
		verdict, root, advice string
	}{
		"one file in two checkouts": {
			replacing("aws_lambda_layer_version", "filename", `"/home/ci/infra/a.zip"`, `"/Users/dev/infra/a.zip"`), "real", "environment", "path.module",
		},
		"another file":             {replacing("aws_lambda_layer_version", "filename", `"/home/ci/a.zip"`, `"/home/ci/b.zip"`), "real", "planned_change", ""},
		"another order":            {replacing("acme_cluster", "zones", `["a","b"]`, `["b","a"]`), "unknown", "mismatch", "deployed order"},
		"an order that is kept":    {replacing("random_shuffle", "input", `["a","b"]`, `["b","a"]`), "real", "planned_change", ""},
		"empty against null":       {replacing("azurerm_public_ip", "ip_tags", `{}`, `null`), "unknown", "mismatch", "exactly as it is deployed"},
		"a link against a name":    {replacing("google_compute_firewall", "network", `"projects/p/global/networks/a"`, `"a"`), "unknown", "mismatch", ""},
		"CRLF for cloud-init":      {replacing("aws_lightsail_instance", "user_data", lf, crlf), "cosmetic", "line_endings", ""},
		"CRLF for Google's runner": {replacing("google_compute_instance", "metadata_startup_script", lf, crlf), "real", "line_endings", ".gitattributes"},
		"the repair of that":       {replacing("google_compute_instance", "metadata_startup_script", crlf, lf), "real", "planned_change", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			found := findingsOf(t, test.plan)[0]
			if found.Verdict != test.verdict || len(found.Roots) != 1 || found.Roots[0].Kind != test.root {
				t.Errorf("got %s from %v, want %s from %s", found.Verdict, found.Roots, test.verdict, test.root)
			}
			report := output(t, test.plan, "--format", "json")
			if wantIn(t, report, test.advice); test.root != "planned_change" && strings.Contains(report, "accept_change") {
				t.Error("it advises approving")
			}
		})
	}
}

func TestAMismatchGetsAdviceAndNoPatch(t *testing.T) {
	for _, name := range []string{"kms-id-for-arn", "group-ids-in-security-groups", "quirk-lookalikes-edited", "provider-upgrade", "imported-password"} {
		t.Run(name, func(t *testing.T) {
			c := recordedCase(name)
			c.enterCopy(t)
			if diff := output(t, c.plan, "fix"); diff != "" {
				t.Errorf("want no patch, got:\n%s", diff)
			}
		})
	}
}
