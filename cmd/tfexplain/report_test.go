package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
)

// harms is the part of the JSON report that is about more than replacements.
type harms struct {
	Findings []struct {
		Address   string   `json:"address"`
		CreatedAs string   `json:"created_as"`
		Obstacles []string `json:"obstacles"`
	} `json:"findings"`
	Destroys []struct {
		Address  string `json:"address"`
		Reason   string `json:"reason"`
		Evidence string `json:"evidence"`
		Notes    []struct {
			Code string `json:"code"`
		} `json:"notes"`
	} `json:"destroys"`
	Failures []struct {
		Address   string  `json:"address"`
		Attribute string  `json:"attribute"`
		Reads     []cause `json:"deferred_reads"`
		Roots     []cause `json:"root_causes"`
	} `json:"failures"`
}

func harmsOf(t *testing.T, plan []byte, flags ...string) (found harms) {
	check(json.Unmarshal([]byte(output(t, plan, append(flags, "--format", "json")...)), &found))
	return found
}

func TestWhatIsNotClearlyARenameIsADestroyWithItsCandidates(t *testing.T) {
	c := recordedCase("renames-and-lookalikes")
	found := harmsOf(t, c.plan, c.levels()[2]...)
	var renames, destroys []string
	for _, finding := range found.Findings {
		renames = append(renames, finding.CreatedAs)
	}
	for _, destroy := range found.Destroys {
		candidates := regexp.MustCompile(`looks like (.*?), which`).FindStringSubmatch(destroy.Evidence + "looks like nothing, which")
		destroys = append(destroys, destroy.Address+" "+destroy.Reason+" "+candidates[1])
	}
	wantDestroys := []string{
		"null_resource.small delete_because_no_resource_config nothing",
		"random_id.first delete_because_no_resource_config random_id.left and random_id.right",
		"random_id.second delete_because_no_resource_config random_id.left and random_id.right",
		`random_password.user["leaver"] delete_because_each_key random_password.user["joiner"]`,
		"random_pet.name delete_because_no_resource_config module.naming.random_pet.name",
		`terraform_data.disk["logs"] delete_because_each_key terraform_data.disk["journal"]`,
		`terraform_data.queue[0] delete_because_wrong_repetition terraform_data.queue["in"]`,
		`terraform_data.queue[1] delete_because_wrong_repetition terraform_data.queue["out"]`,
	}
	if len(renames) > 0 || !slices.Equal(destroys, wantDestroys) {
		t.Errorf("renames: %q\ndestroys: %q", renames, destroys)
	}
}

func TestTheTableStartsWithWhatCanHurt(t *testing.T) {
	c := recordedCase("protected-and-named")
	text := output(t, c.plan, c.levels()[2]...)
	order := regexp.MustCompile(`(?s)^4 replacements.* 1 other resource is destroyed\. Data would be lost in 2 resources\. The apply will fail on 2` +
		`.*\n  aws_dynamodb_table\.orders .*loses data, see warning\n  aws_kms_key\.old .*destroyed, loses data\n  aws_iam_role\.worker .*\n  aws_instance\.worker ` +
		`[^\n]*\n  Also 1 routine change \(real\): terraform_data\.deploy\.\n`)
	if !order.MatchString(text) {
		t.Errorf("the order is wrong:\n%s", text)
	}
}

func TestAnApplyThatWillFailIsForetold(t *testing.T) {
	obstacles := map[string]string{}
	for _, name := range []string{"protected-and-named", "module-gains-count"} {
		for _, finding := range harmsOf(t, recordedCase(name).plan).Findings {
			obstacles[finding.Address] = strings.Join(finding.Obstacles, " ")
		}
	}
	wantIn(t, obstacles["aws_dynamodb_table.orders"], "will fail", "deletion_protection_enabled")
	wantIn(t, obstacles["aws_iam_role.worker"], "will fail", "create_before_destroy")
	wantIn(t, obstacles["module.store.aws_dynamodb_table.orders"], "may fail", "the new object")
	if text := obstacles["aws_dynamodb_table.orders"] + obstacles["aws_instance.worker"]; strings.Contains(text, "still has") {
		t.Errorf("a name that is freed first is called taken: %s", text)
	}
}

func TestAnErroredPlanNamesTheReadBehindAnUnknownCount(t *testing.T) {
	source := t.TempDir()
	check(fixtures.CopyAged(source, filepath.Join("testdata", "errored")))
	plan := must(os.ReadFile(filepath.Join(source, "plan.json")))
	var failed []string
	for _, failure := range harmsOf(t, plan, "--source", source).Failures {
		failed = append(failed, failure.Address+" "+failure.Attribute)
		if len(failure.Reads) != 1 || failure.Reads[0] != (cause{Address: "data.template_file.zones"}) || failure.Roots[0].Address != "terraform_data.settings" {
			t.Errorf("%s: reads %v, roots %v", failure.Address, failure.Reads, failure.Roots)
		}
	}
	// The map of terraform_data.fixed has an unknown value and known keys.
	if want := []string{"terraform_data.subnet count", "module.zone for_each"}; !slices.Equal(failed, want) {
		t.Errorf("got %q, want %q", failed, want)
	}
	for _, failure := range harmsOf(t, plan).Failures {
		if !failure.Reads[0].Inferred {
			t.Errorf("the JSON alone does not establish why %s was not planned", failure.Address)
		}
	}
}

func TestManyCallsOfAModuleAreToldOnce(t *testing.T) {
	text := output(t, copies(2000, synth.Calls))
	if lines := strings.Count(text, "\n"); lines > 24 || strings.Count(text, "Fix (") != 1 {
		t.Errorf("%d lines:\n%.3000s", lines, text)
	}
}

func TestAPictureIsDrawnOnlyForSeveralChains(t *testing.T) {
	for name, want := range map[string]bool{"needless-chain": true, "drift-through-module": false} {
		c := recordedCase(name)
		if markdown := output(t, c.plan, append(c.levels()[2], "--format", "markdown")...); strings.Contains(markdown, "```mermaid") != want {
			t.Errorf("%s:\n%s", name, markdown)
		}
	}
}

func TestTextFromAPlanStaysTextInAPicture(t *testing.T) {
	const label = `"(?:[A-Za-z0-9 .]|#\d+;|<br>)*"`
	line := regexp.MustCompile(`^(?:flowchart LR|  cause\(\[` + label + `\]\)|  cause -->(?:\|` + label + `\|)? via\d+\[` + label + `\]|  resource\d+\(` + label + `\)|  via\d+ --> resource\d+)$`)
	c := recordedCase("needless-chain")
	rapid.Check(t, func(t *rapid.T) {
		hostile := must(json.Marshal("HOSTILE" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(hostilePieces), 1, 4).Draw(t, "pieces"), "")))
		quoted := must(json.Marshal("terraform_data.client[" + string(hostile) + "]"))
		plan := strings.ReplaceAll(string(c.plan), `"address":"terraform_data.client","mode":"managed","type":"terraform_data","name":"client","provider_name"`,
			`"address":`+string(quoted)+`,"mode":"managed","type":"terraform_data","name":"client","index":`+string(hostile)+`,"provider_name"`)
		_, picture, _ := strings.Cut(output(t, []byte(plan), "--format", "markdown"), "```mermaid\n")
		picture, _, _ = strings.Cut(picture, "\n```\n")
		if !strings.Contains(picture, "HOSTILE") {
			t.Fatalf("the key is not in the picture:\n%s", picture)
		}
		for text := range strings.SplitSeq(picture, "\n") {
			if !line.MatchString(text) || strings.Contains(text, "#36;") {
				t.Fatalf("this line can be more than text: %s", text)
			}
		}
	})
}
