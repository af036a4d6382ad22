package main

import (
	"os"
	"strings"
	"testing"

	"tfexplain/fixtures"

	"golang.org/x/text/encoding/unicode"
)

func destroying(resourceType, more string) []byte {
	return []byte(`{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{},"configuration":{},"resource_changes":[` +
		`{"address":"` + resourceType + `.this","mode":"managed","type":"` + resourceType + `","name":"this"` + more +
		`,"change":{"actions":["delete"],"before":{"id":"x"},"after":null}}]}`)
}

func TestTheGateOnLostData(t *testing.T) {
	const settled = "resource_types {\n  hold_data    = [\"acme_vault\"]\n  hold_no_data = [\"acme_*_rule\"]\n}\n"
	for name, test := range map[string]struct {
		plan       []byte
		acceptFile string
		status     int
		says       string
	}{
		"a database":                      {plan: destroying("postgresql_database", ""), status: 2},
		"a type that holds none":          {plan: destroying("aws_iam_role", ""), status: 0},
		"a deposed volume":                {plan: destroying("aws_ebs_volume", `,"deposed":"0a1b2c3d"`), status: 2},
		"a type of another provider":      {plan: destroying("acme_vault", ""), status: 1, says: "acme_vault holds data"},
		"one that the team says has data": {plan: destroying("acme_vault", ""), acceptFile: settled, status: 2},
		"one that the team says has none": {plan: destroying("acme_mail_rule", ""), acceptFile: settled, status: 0},
		"a file saved as UTF-16": {
			plan: destroying("acme_mail_rule", ""), status: 0,
			acceptFile: must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(settled)),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(os.WriteFile(".tfexplain.hcl", []byte(test.acceptFile), 0o644))
			if done := run(test.plan, "--fail-on", "data_loss"); done.status != test.status || !strings.Contains(done.stderr, test.says) {
				t.Errorf("exit %d, want %d: %s", done.status, test.status, done.stderr)
			}
		})
	}
}

func TestTheGateOnAFailingApply(t *testing.T) {
	for name, want := range map[string]int{"name-taken-behind-a-lookup": 2, "inherited-create-first": 2, "protected-and-named": 2, "drift-through-module": 0} {
		c := recordedCase(name)
		done := run(c.plan, append(c.levels()[withSavedPlan], "--fail-on", "apply_fails")...)
		headline, _, _ := strings.Cut(done.stdout, "\n\n")
		if done.status != want || strings.Contains(strings.Join(strings.Fields(headline), " "), "The apply will fail") != (want == 2) {
			t.Errorf("%s: exit %d, want %d: %s", name, done.status, want, headline)
		}
	}
}

func TestAnAcceptedCauseDoesNotCoverAnEditBehindTheRead(t *testing.T) {
	c := recordedCase("drift-through-module")
	c.enterCopy(t)
	write(t, ".tfexplain.hcl", []byte("accept {\n  address = \"*\"\n  cause   = \"drift\"\n  reason  = \"The scanner retags it.\"\n}\n"))
	if done := run(c.plan, "--fail-on", "any"); done.status != 0 {
		t.Fatalf("drift alone exits %d: %s", done.status, done.stderr)
	}
	edited := strings.ReplaceAll(string(c.plan), "#!/bin/", "#!/usr/bin/")
	write(t, "boot.sh.tpl", []byte(strings.ReplaceAll(string(must(os.ReadFile("boot.sh.tpl"))), "#!/bin/", "#!/usr/bin/")))
	check(fixtures.Age("."))
	if done := run([]byte(edited), "--fail-on", "any"); done.status != 2 {
		t.Errorf("drift and an edit exit %d:\n%s", done.status, done.stdout)
	}
}

func TestWhatMacOSLeavesBesideAPlanIsNoPlan(t *testing.T) {
	c := recordedCase("etag-tags-only")
	c.enterCopy(t)
	write(t, "plan.json", c.plan)
	write(t, "._plan.json", []byte("\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X"))
	wantIn(t, output(t, nil, "."), "1 replacement")
}
