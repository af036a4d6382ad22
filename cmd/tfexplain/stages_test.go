package main

import (
	"slices"
	"testing"

	"tfexplain/fixtures"
	"tfexplain/fixtures/lab"

	"github.com/go-json-experiment/json"
)

type stagedReport struct {
	Findings []struct {
		Address     string  `json:"address"`
		Reads       []cause `json:"deferred_reads"`
		AfterStages string  `json:"after_stages"`
	} `json:"findings"`
	Stages []struct {
		Command string `json:"command"`
	} `json:"stages"`
}

func stagesOf(t *testing.T, c recorded, level evidenceLevel) (report stagedReport, commands []string) {
	check(json.Unmarshal([]byte(output(t, c.plan, append(c.levels()[level], "--format", "json")...)), &report))
	for _, stage := range report.Stages {
		commands = append(commands, stage.Command)
	}
	return report, commands
}

func TestStagesHelpTheCasesThatTheyShould(t *testing.T) {
	for _, c := range recordedCases() {
		wanted := must(lab.ReadScenario(fixtures.Path("cases", c.name))).Staged
		if wanted != "yes" && wanted != "never" {
			continue
		}
		report, commands := stagesOf(t, c, withSavedPlan)
		if (len(commands) > 0) != (wanted == "yes") {
			t.Errorf("%s is staged: %s, and has %q", c.name, wanted, commands)
		}
		for _, f := range report.Findings {
			if wanted == "yes" && len(f.Reads) > 0 && f.AfterStages == "" {
				t.Errorf("%s: the stages do nothing for %s", c.name, f.Address)
			}
		}
	}
}

func TestTheTargetsOfEachTrap(t *testing.T) {
	for name, want := range map[string][]string{
		"staged-in-two-steps":       {"terraform apply -target=terraform_data.network", "terraform apply -target=terraform_data.role"},
		"staged-keeps-a-trigger":    {"terraform apply -target=terraform_data.reload"},
		"staged-with-a-moved-block": {"terraform apply -target=terraform_data.audit_log -target=terraform_data.log -target=terraform_data.network"},
	} {
		if _, got := stagesOf(t, recordedCase(name), withSavedPlan); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if _, got := stagesOf(t, recordedCase(name), withJSONAlone); got != nil {
			t.Errorf("%s: the JSON shows no trigger, and gives %q", name, got)
		}
	}
}

func TestAtlantisGetsItsOwnCommands(t *testing.T) {
	c := recordedCase("staged-keeps-a-trigger")
	env := map[string]string{"ATLANTIS_TERRAFORM_VERSION": "1.9.0", "REPO_REL_DIR": "envs/prod", "WORKSPACE": "eu"}
	wantIn(t, runWith(env, c.plan, append(c.levels()[withSavedPlan], "--format", "markdown")...).stdout,
		"```sh\natlantis plan -d envs/prod -w eu -- -target=terraform_data.reload\natlantis apply -d envs/prod -w eu\natlantis plan -d envs/prod -w eu\n")
}
