package config_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"tfexplain/fixtures/synth"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

func TestASavedPlansSourceStandsInForItsJSON(t *testing.T) {
	for _, c := range []struct{ added, value, refusal string }{
		{added: "variable \"v\" {\ntype = set(string)\ndefault = [2, 1, 2]\n}", value: `["1","2"]`},
		{added: "variable \"v\" {\ntype = object({ a = optional(number, 0.1) })\ndefault = {}\n}", value: `{"a":0.1}`},
		{added: "variable \"v\" {\ntype = object({ a = optional(number, 1) })\ndefault = null\n}", value: "null"},
		{added: `variable "v" { default = [for n in [1] : n] }`, refusal: "the default of var.v"},
		{added: `module "m" { source = var.source }`, refusal: "the source of module.m"},
		{added: "resource {", refusal: "added.tf:1"},
	} {
		entries, name := must(synth.RecordedSavedPlan("etag-tags-only")), filepath.Join(t.TempDir(), "plan")
		entries["tfconfig/m-/added.tf"] = []byte(c.added)
		if err := entries.Save(name); err != nil {
			t.Fatal(err)
		}
		plan := must(must(planmodel.OpenSavedPlan(name)).Plan())
		switch _, err := config.Load(plan, config.Search{}); {
		case c.refusal != "" && (!errors.Is(err, planmodel.ErrNeedsShow) || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s: got %v, want %q", c.added, err, c.refusal)
		case c.refusal == "" && (err != nil || planmodel.Canonical(plan.Variables["v"]) != c.value):
			t.Errorf("%s: got %#v (%v), want %s", c.added, plan.Variables["v"], err, c.value)
		}
	}
}
