package verify_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/replan"
	"tfexplain/fixtures/toy"
)

// These stand in the place of a source: Terraform reports an error, or the run is interrupted.
const fails, stops = "fails", "stops"

// replans holds rows of a source with its edits, and of what Terraform then plans with the patch and without it.
// Either is a source too, and by default the same one.
type replans []struct{ name, source, with, without, want string }

func (rows replans) check(t *testing.T, describe func(*toy.Case, *planner) []string) {
	t.Helper()
	for _, row := range rows {
		toy.Table{{row.name, row.source, row.want}}.Check(t, func(c *toy.Case) []string {
			return describe(c, &planner{t: c.T, with: cmp.Or(row.with, row.source), without: cmp.Or(row.without, row.source)})
		})
	}
}

type planner struct {
	t             *testing.T
	with, without string
	runs          int
}

func (p *planner) plan(_ context.Context, copied replan.Copy) (*replan.Result, error) {
	p.runs++
	source := p.without
	if copied.Files["main.tf"] != nil {
		source = p.with
	}
	switch source {
	case fails:
		return &replan.Result{Failures: []replan.Failure{{Reason: "it has no credentials"}}}, nil
	case stops:
		return nil, context.Canceled
	}
	return &replan.Result{Plan: toy.Plan(p.t, source).Plan}, nil
}

func (p *planner) verifier(model *verify.Model) *verify.Terraform {
	return &verify.Terraform{Model: model, Copies: &replan.Copies{Forecast: model.Ahead, Planner: p.plan}}
}

func spellTrial(terraform *verify.Terraform, result *verify.Trial) string {
	switch {
	case len(result.Faults) > 0:
		refusal, _ := errors.AsType[*patch.Refusal](result.Faults[0].Err)
		return toy.Words(string(refusal.Kind), refusal.Subject)
	case result.Plan != nil:
		return "confirmed"
	case terraform.Err != nil:
		return "stopped"
	case terraform.Warning != nil:
		return "warned"
	}
	return "unconfirmed"
}

// eachInTurn tries each edit alone, and spells its trial and how often Terraform has planned in all.
func eachInTurn(c *toy.Case, p *planner) (all []string) {
	model := modelOf(c)
	terraform := p.verifier(model)
	for _, edit := range editsOf(c, model) {
		all = append(all, spellTrial(terraform, terraform.Verify(c.T.Context(), []*verify.Edit{edit})))
	}
	return append(all, fmt.Sprint("plans: ", p.runs))
}

func web(arguments string) string { return network + "resource acme_box web { " + arguments + " }\n" }

func TestAPatchMayAddNoChangeToThePlan(t *testing.T) {
	const passes, adds = "confirmed; plans: 1", "patch_adds_change web; plans: 2"
	var (
		edit     = patched(unrelated)
		kept     = web("size = 1")
		updated  = web("size = «1¦2»")
		replaced = web("triggers_replace = «1¦2»")
		deleted  = network + "«resource acme_box web {}¦»"
	)
	replans{
		{"the same plan", kept + edit, "", "", passes},
		{"an update", kept + edit, updated, "", adds},
		{"a replacement", kept + edit, replaced, "", adds},
		{"a new object", network + edit, network + "«¦resource acme_box web {}»", "", adds},
		{"a read is no change", network + edit, network + "data acme_box web { " + wait + " }", "", passes},
		{"an update that was planned", updated + edit, "", "", passes},
		{"at another address", updated + edit, network + "resource acme_box «web¦api» { size = «1¦2» }\n«¦moved { from = acme_box.web; to = acme_box.api }»", "", passes},
		{"an update of one more argument", updated + edit, web("size = «1¦2»; zone = «1¦2»"), "", adds},
		{"a replacement for an update", web(`id = "a"; size = «1¦2»`) + edit, web(`id = "a"; size = «1¦2»; _is = "requested"`), "", adds},
		{"nothing for an update", updated + edit, kept, "", passes},
		{"an update for a replacement", replaced + edit, updated, "", passes},
		{"a deletion for a replacement", replaced + edit, deleted, "", adds},
		{"a deletion that was planned", deleted + edit, "", "", passes},
		{"an update that a copy has without the patch too", kept + edit, updated, updated, "confirmed; plans: 2"},
		{"a replacement where that copy has an update", kept + edit, replaced, updated, adds},
	}.check(t, eachInTurn)
}

func TestWhenTerraformGivesNoPlan(t *testing.T) {
	two := network + patched(unrelated, `"b" => (("b"))`)
	replans{
		{"what the model refuses is not planned", network + patched(`"b" => "c"`), "", "", "would_change_value network; plans: 0"},
		{"a patch is planned only once", network + patched(unrelated, unrelated), "", "", "confirmed; confirmed; plans: 1"},
		{"a failure that only the patch has", two, fails, "", "patch_does_not_plan; patch_does_not_plan; plans: 3"},
		{"one without it too leaves the model's word, and ends the planning", two, fails, fails, "warned; warned; plans: 2"},
		{"so does an interruption", two, fails, stops, "stopped; stopped; plans: 2"},
	}.check(t, eachInTurn)
}

func TestOnlySixteenPatchesArePlanned(t *testing.T) {
	var each []string
	for n := range 17 {
		each = append(each, fmt.Sprintf(`"b" => "b" # %d`, n))
	}
	c := toy.Plan(t, network+patched(each...))
	model, p := modelOf(c), &planner{t: t, with: network, without: network}
	terraform := p.verifier(model)
	var got []string
	for n, edit := range editsOf(c, model) {
		if n == 15 {
			// To blame the last one takes a plan without it, which the limit must let through.
			p.with = fails
		}
		got = append(got, spellTrial(terraform, terraform.Verify(t.Context(), []*verify.Edit{edit})))
	}
	if want := append(slices.Repeat([]string{"confirmed"}, 15), "patch_does_not_plan", "too_many_faults"); !slices.Equal(got, want) {
		t.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

func TestAnOutcomeStandsOnlyIfTerraformBearsItOut(t *testing.T) {
	freed := func(source string) string { return strings.Replace(source, wait, "", 1) }
	var (
		template, lookup = boot + server(rendered), program + server(answer)
		script           = `resource aws_launch_configuration web { user_data = "#cloud-config«¦ »\n" }`
		renamed          = network + `resource aws_s3_bucket «old¦new» { bucket = "logs" }` + "\n"
		updated          = boot + "resource terraform_data server { input = " + rendered + "; " + wait + " }"
	)
	replans{
		{"a replacement is gone", template + patched(unwait), freed(template), "", "server gone; 0 of 1 left"},
		{"its read still waits", template + patched(unwait), "", "", "server stays; 1 of 1 left"},
		{"its read is made, and it stays", template + patched(unwait), freed(boot) + server("«1¦2»"), "", "server stays; 1 of 1 left"},
		{"the patch gets no credit for what the model says that it leaves", template + patched(unrelated), freed(template), "", "server stays; 0 of 1 left"},
		{"a cosmetic one is gone", script + patched(`g \n => g\n`), strings.Replace(script, "«¦ »", "", 1), "", "web gone; 0 of 1 left"},
		{"a rename is gone", renamed + patched(unrelated+" | moves"), renamed + "«¦moved { from = aws_s3_bucket.old; to = aws_s3_bucket.new }»", "", "old gone; 0 of 1 left"},
		{"an update destroys nothing", updated + patched(unwait), freed(updated), "", "server gone; 0 of 0 left"},
		{"an unknown one is only decided, since its read may have come too early", lookup + patched(loosened), freed(lookup), "", "server decided; 0 of 1 left"},
		{"also where the plan has no such read", lookup + patched(loosened), network + server(`"x"`), "", "server decided; 0 of 1 left"},
		{"not while its read waits", lookup + patched(loosened), "", "", "server stays; 1 of 1 left"},
		{"it is gone if Terraform has shown it to be needless", lookup + patched(loosened, unrelated+" | replanned"), freed(lookup), "", "server gone; 0 of 1 left"},
		{"the model's word stands if nothing can be planned", template + patched(unwait), fails, fails, "server gone"},
	}.check(t, func(c *toy.Case, p *planner) []string {
		model, findings, tried := findingsOf(c)
		result := p.verifier(model).Verify(c.T.Context(), tried)
		all := spellOutcomes(c, result, findings)
		if tally := result.AsPlanned(findings); tally != nil {
			all = append(all, fmt.Sprintf("%d of %d left", tally.Left, tally.Replacements))
		}
		return all
	})
}
