package main

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"tfexplain/explain/codes"
)

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Locations    []struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

func sarifResults(t *testing.T, plan []byte, args ...string) []sarifResult {
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID   string            `json:"id"`
						Full map[string]string `json:"fullDescription"`
					} `json:"rules"`
				} `json:"driver"`
			} `json:"tool"`
			Results []sarifResult `json:"results"`
		} `json:"runs"`
	}
	check(json.Unmarshal([]byte(output(t, plan, append(args, "--format", "sarif")...)), &log))
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		// Code scanning takes at most 1,024 characters.
		if text := rule.Full["text"]; text == "" || len(text) > 1024 {
			t.Errorf("the full description of %s is %q", rule.ID, text)
		}
	}
	for _, result := range log.Runs[0].Results {
		if rule := log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID; rule != result.RuleID {
			t.Errorf("%s points at the rule %s", result.RuleID, rule)
		}
	}
	return log.Runs[0].Results
}

func TestSARIFFingerprintsOutliveMovedLines(t *testing.T) {
	c := recordedCase("ignore-changes-misses")
	c.enterCopy(t)
	before := sarifResults(t, c.plan)
	write(t, "main.tf", append([]byte("# One more line.\n"), must(os.ReadFile("main.tf"))...))
	after := sarifResults(t, c.plan)
	if len(after) != 2 || after[0].RuleID != "planned_change" || after[1].RuleID != "ignore_changes_misses" {
		t.Fatalf("%+v", after)
	}
	if where := after[0].Locations[0].Physical; where.Artifact.URI != "main.tf" || where.Region.StartLine != 6 {
		t.Errorf("%+v", where)
	}
	if !maps.Equal(before[0].Fingerprints, after[0].Fingerprints) || maps.Equal(after[0].Fingerprints, after[1].Fingerprints) {
		t.Errorf("before %+v, after %+v", before, after)
	}
	if hash, isSet := after[0].Fingerprints["primaryLocationLineHash"]; isSet {
		t.Errorf("upload-sarif would warn of the line hash %s", hash)
	}
}

func TestJSONHasNoNullsAndEachCodeHasAPage(t *testing.T) {
	named := regexp.MustCompile(`"(?:kind|code|verdict)": "(\w+)"`)
	for _, c := range allCases() {
		for _, flags := range c.levels() {
			report := output(t, c.plan, append(flags, "--format", "json")...)
			if strings.Contains(report, ": null") {
				t.Errorf("%s has a null", c.name)
			}
			for _, match := range named.FindAllStringSubmatch(report, -1) {
				if _, ok := codes.Find(match[1]); !ok {
					t.Errorf("%s has no page", match[1])
				}
			}
		}
	}
}

func TestEachPageHasABrokenAndAFixedExample(t *testing.T) {
	for _, page := range slices.DeleteFunc(slices.Clone(codes.All()), func(page codes.Page) bool { return page.Family == "verdicts" }) {
		wantIn(t, output(t, nil, "help", page.Code), "\nBroken", "\nFixed")
	}
}

func TestTheReadmesFirstCommandExplainsAPlan(t *testing.T) {
	t.Chdir("../..")
	_, command, _ := strings.Cut(string(must(os.ReadFile("README.md"))), "go run ./cmd/tfexplain ")
	command, _, _ = strings.Cut(command, "\n")
	wantIn(t, output(t, nil, strings.Fields(command)...), "1 replacement, needless.", "`tfexplain fix` prints a checked patch")
}
