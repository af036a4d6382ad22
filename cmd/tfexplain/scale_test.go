package main

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tfexplain/fixtures/synth"
)

// explainHosts returns the findings of a shape, and the bytes allocated for them, which unlike time are the same on any machine.
func explainHosts(t *testing.T, shape string, hosts int) ([]finding, uint64) {
	t.Chdir(t.TempDir())
	check(synth.Hosts(".", shape, hosts))
	return explainCounting(t)
}

func explainCounting(t *testing.T) ([]finding, uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	found := findingsOf(t, must(os.ReadFile(synth.PlanName)))
	runtime.ReadMemStats(&after)
	return found, after.TotalAlloc - before.TotalAlloc
}

func TestTenTimesTheHostsAreAllDecidedForTenTimesTheWork(t *testing.T) {
	for _, shape := range synth.HostShapes() {
		t.Run(shape, func(t *testing.T) {
			hosts, maxGrowth := 1000, uint64(12)
			if shape == "peers" {
				// Each script is ten times as long, too.
				hosts, maxGrowth = 400, 120
			}
			_, small := explainHosts(t, shape, hosts/10)
			found, large := explainHosts(t, shape, hosts)
			if len(found) != hosts || large > maxGrowth*small {
				t.Errorf("%d findings, for %d times the allocation", len(found), large/small)
			}
			for _, f := range found {
				if f.Verdict != "needless" {
					t.Fatalf("%s is %s: %s", f.Address, f.Verdict, f.Evidence)
				}
			}
		})
	}
}

func TestTenTimesTheInstancesOfACaseGetItsVerdictsForTenTimesTheWork(t *testing.T) {
	for about, name := range map[string]string{
		"renames":                       "rename-reaches-consumer",
		"lookups of the same resources": "read-back-content-changes",
		"lookups by id":                 "subnet-read-back",
		"a mismatch":                    "kms-id-for-arn",
		"a wait for removed resources":  "depends-on-a-module",
	} {
		t.Run(about, func(t *testing.T) {
			explain := func(count int) (verdicts map[string]int, allocated uint64) {
				t.Chdir(t.TempDir())
				check(synth.Instances(".", name, count))
				found, allocated := explainCounting(t)
				verdicts = map[string]int{}
				for _, f := range found {
					verdicts[f.Verdict]++
				}
				return verdicts, allocated
			}
			few, small := explain(30)
			many, large := explain(300)
			if len(few) == 0 || !maps.EqualFunc(few, many, func(few, many int) bool { return many == 10*few }) || large > 11*small {
				t.Errorf("%v and then %v, for %d times the allocation", few, many, large/small)
			}
		})
	}
}

// costly is an empty string that takes steps in proportion to rounds. It uses its seed, so that no two share the work.
func costly(rounds int, seed string) string {
	return fmt.Sprintf(`substr(join("", [for a in range(%d) : length([for b in range(999) : b if %s == a])]), 0, 0)`, rounds, seed)
}

func TestEqualInstancesPastALimitFareAlike(t *testing.T) {
	sketch := synth.Sketch{
		Source: fmt.Sprintf(`
resource "terraform_data" "vm" {
  count            = 200
  triggers_replace = "${data.template_file.boot.rendered}${%s}"
}
resource "terraform_data" "with_less_to_do" {
  triggers_replace = "${data.template_file.boot.rendered}${%s}"
}
data "template_file" "boot" {
  template = "start"
}`, costly(999, "count.index"), costly(20, "1")),
		Changes: map[string]string{"data.template_file.boot": `{"actions":["read"],"after":{"template":"start"},"after_unknown":{"rendered":true}}`},
	}
	const replaced = `{"actions":["delete","create"],"before":{"triggers_replace":"start"},"after":{},` +
		`"after_unknown":{"triggers_replace":true},"replace_paths":[["triggers_replace"]]}`
	sketch.Changes["terraform_data.with_less_to_do"] = replaced
	for n := range 200 {
		sketch.Changes[fmt.Sprintf("terraform_data.vm[%d]", n)] = replaced
	}
	t.Chdir(t.TempDir())
	check(sketch.Save("."))
	found := findingsOf(t, must(os.ReadFile(synth.PlanName)))
	for _, f := range found[:200] {
		if f.Verdict != "unknown" || !strings.Contains(f.Evidence, "limit of 4020000 steps") {
			t.Fatalf("%s is %s: %s", f.Address, f.Verdict, f.Evidence)
		}
	}
	if last := found[200]; last.Verdict != "needless" {
		t.Errorf("%s, which comes after them, is %s: %s", last.Address, last.Verdict, last.Evidence)
	}
}

func TestManyCostlyExpressionsLeaveOrdinaryOnesDecided(t *testing.T) {
	stack := synth.NewStack()
	for n := range 12 {
		name := fmt.Sprintf("costly%02d", n)
		stack.Server(name, stack.Local(name, fmt.Sprintf(`"${%s}${%s}"`, synth.Seed, costly(999, fmt.Sprint(n)))))
	}
	stack.Server("ordinary", synth.Seed)
	found := findingsOf(t, enter(t, stack))
	wantIn(t, found[11].Evidence, "more than 5 times")
	if found[12].Verdict != "needless" {
		t.Errorf("the ordinary server is %s: %s", found[12].Verdict, found[12].Evidence)
	}
}

func TestAChangeThatIsLostOnTheWayIsNeverAnEstablishedCause(t *testing.T) {
	const count = 80
	for about, length := range map[string]string{
		"one for each value": "length(terraform_data.lost[count.index].input)",
		"all in each value":  "length(distinct(terraform_data.lost[*].input))",
	} {
		t.Run(about, func(t *testing.T) {
			const updated = `{"actions":["update"],"before":{"input":"a"},"after":{"input":"b"}}`
			sketch := synth.Sketch{
				Source: fmt.Sprintf(`
resource "terraform_data" "lost" {
  count = %[1]d
  input = "b"
}
resource "terraform_data" "kept" {
  input = "b"
}
resource "terraform_data" "vm" {
  count            = %[1]d
  triggers_replace = "${%[2]s} ${terraform_data.kept.input}"
}`, count, length),
				Changes: map[string]string{"terraform_data.kept": updated},
			}
			for n := range count {
				sketch.Changes[fmt.Sprintf("terraform_data.lost[%d]", n)] = updated
				sketch.Changes[fmt.Sprintf("terraform_data.vm[%d]", n)] = `{"actions":["delete","create"],` +
					`"before":{"triggers_replace":"1 a"},"after":{"triggers_replace":"1 b"},"replace_paths":[["triggers_replace"]]}`
			}
			t.Chdir(t.TempDir())
			check(sketch.Save("."))
			plan := must(os.ReadFile(synth.PlanName))
			wantIn(t, output(t, plan), "(inferred")
			found := findingsOf(t, plan)
			if len(found) != count {
				t.Fatalf("%d findings", len(found))
			}
			isKept := func(root cause) bool { return root.Address == "terraform_data.kept" }
			isFalse := func(root cause) bool { return !isKept(root) && !root.Inferred }
			for _, f := range found {
				if f.Verdict != "real" || !slices.ContainsFunc(f.Roots, isKept) || slices.ContainsFunc(f.Roots, isFalse) {
					t.Fatalf("%s is %s, from %v", f.Address, f.Verdict, f.Roots)
				}
			}
		})
	}
}
