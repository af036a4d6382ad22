package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
	"tfexplain/planmodel"
)

func TestAPlanAsPeopleSaveItGivesTheSameReport(t *testing.T) {
	c := recordedCase("awkward-keys")
	plan, pretty := strings.TrimSpace(string(c.plan)), jsontext.Value(bytes.Clone(c.plan))
	if err := pretty.Indent(); err != nil {
		t.Fatal(err)
	}
	windows := strings.ReplaceAll(string(pretty), "\n", "\r\n") + "\r\n"
	forms := map[string]string{
		"pretty":       string(pretty),
		"CRLF":         windows,
		"BOM":          "\ufeff" + plan,
		"UTF-16LE":     must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
		"UTF-16BE":     must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plan)),
		"wrapper":      "[command]/opt/terraform-bin show -json plan\n" + plan + "\n::debug::stdout: " + plan + "%0A\n::debug::exitcode: 0\n",
		"debug log":    "2026-01-05T10:02:11Z " + plan + "\n2026-01-05T10:02:11Z ##[debug]stdout: " + plan + "\n##[debug]Set output stdout = " + plan + "\n",
		"both forms":   "  # " + c.Findings[0].Address + " must be replaced\n  # nginx.conf will be destroyed\n" + plan + "\n",
		"events first": `{"@level":"info","type":"change_summary"}` + "\n" + plan,
		"Terragrunt":   "10:02:11.003 INFO   Using {cache} for unit\n10:02:11.410 STDOUT [app] terraform: " + plan + "\n10:02:11.500 INFO   Done\n",
		"JSON log":     `{"level":"info","msg":"running"}` + "\n" + plan + "\n" + `{"level":"info","msg":"done"}` + "\n",
	}
	flags := append(c.levels()[1], "--format", "json")
	want := output(t, c.plan, flags...)
	for name, form := range forms {
		if got := run([]byte(form), flags...); got.stdout != want {
			t.Errorf("%s gives another report: %s", name, got.stderr)
		}
	}
}

func TestConcatenatedPlansGetASectionEach(t *testing.T) {
	first, second := recordedCase("two-roots").plan, recordedCase("trailing-whitespace").plan
	wantIn(t, output(t, slices.Concat(bytes.TrimSpace(first), second)), "2 plans. 2 replacements", "== standard input, plan 1\n", "== standard input, plan 2\n")

	named := slices.Concat([]byte("STDOUT [db] terraform: "), first, []byte("\nSTDOUT [web] terraform: "), second)
	wantIn(t, output(t, named), "== db\n", "== web\n")

	broken := run(slices.Concat(first[:len(first)/2], []byte("\n"), second))
	if broken.status != 1 {
		t.Errorf("exit %d after a truncated plan", broken.status)
	}
	wantIn(t, broken.stdout, "1 plan could not be read", "aws_instance.app")
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err = errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	var stderr strings.Builder
	command := exec.Command("tfexplain")
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(copies(300, synth.ForEach)), writer, &stderr
	// It may end by the signal, as other filters do.
	_ = command.Run()
	if command.ProcessState == nil || command.ProcessState.ExitCode() > 0 || stderr.Len() > 0 {
		t.Errorf("%v: %s", command.ProcessState, stderr.String())
	}
}

// unreadableForms maps what the error must say to a plan in a form that calls for it.
func unreadableForms() map[string][]byte {
	c := recordedCase("two-roots")
	pretty := jsontext.Value(bytes.Clone(c.plan))
	check(pretty.Indent())
	var zipped bytes.Buffer
	compressor := gzip.NewWriter(&zipped)
	must(compressor.Write(c.plan))
	check(compressor.Close())
	return map[string][]byte{
		"gzip":                  zipped.Bytes(),
		"colour codes":          regexp.MustCompile(`"\w+"|[{}]`).ReplaceAll(pretty, []byte("\x1b[34;1m$0\x1b[0m")),
		"a log's timestamp":     regexp.MustCompile(`(?m)^`).ReplaceAll(pretty, []byte("2026-01-05T10:02:11.0030000Z ")),
		"UTF-16":                must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(c.plan)),
		"truncated":             c.plan[:10],
		"start is missing":      c.plan[len(c.plan)-100:],
		"enclosed":              []byte(`{"level":"stdout","msg":` + strconv.Quote(string(c.plan)) + "}"),
		"human-readable":        []byte("  # aws_instance.app must be replaced"),
		"event stream":          []byte(`{"@level":"info","type":"planned_change"}`),
		"saved plan":            must(os.ReadFile(c.path("plan.tfplan"))),
		"HCP Terraform":         []byte(remotePlan),
		"from `terraform show`": []byte("Error: Failed to read the given file as a state or plan file"),
	}
}

const remotePlan = `{"remote_plan_format":1,"run_id":"run-1","hostname":"terraform.example.invalid"}`

func TestAnUnreadablePlanIsNamedAloneAndInAStream(t *testing.T) {
	clean := recordedCase("no-changes").plan
	for cause, form := range unreadableForms() {
		t.Run(cause, func(t *testing.T) {
			streams := [][]byte{form, slices.Concat(clean, []byte("\n"), form)}
			// Events may be those of the plan that follows them.
			if cause != "event stream" {
				streams = append(streams, slices.Concat(form, []byte("\n"), clean))
			}
			for n, stream := range streams {
				done := run(stream)
				if done.status != 1 || n > 0 && !strings.Contains(done.stdout, "1 plan could not be read") {
					t.Errorf("stream %d: exit %d: %s", n, done.status, done.stdout)
				}
				wantIn(t, done.stderr, cause)
			}
		})
	}
}

func TestAPlanCutAnywhereFailsItsStream(t *testing.T) {
	clean, plan := recordedCase("no-changes").plan, bytes.TrimSpace(recordedCase("trailing-whitespace").plan)
	rapid.Check(t, func(t *rapid.T) {
		cut := plan[:rapid.IntRange(2, len(plan)-1).Draw(t, "length")]
		for _, stream := range [][][]byte{{clean, cut}, {cut, clean}} {
			if done := run(bytes.Join(stream, []byte("\n"))); done.status != 1 {
				t.Fatalf("exit %d: %s", done.status, done.stdout)
			}
		}
	})
}

// Entries are placed in batches, while later ones are being read.
func TestTheFirstFaultOfALongPlanIsTheOneNamed(t *testing.T) {
	const length = 1500
	for _, bad := range []int{0, 511, 512, 1100, length - 1} {
		entries := make([]string, length)
		for n := range entries {
			entries[n] = fmt.Sprintf(`{"address":"null_resource.a[%d]","change":{"actions":["no-op"],"after":{"id":"x"}}}`, n)
		}
		entries[bad] = `{"address":"nowhere","change":{"actions":["no-op"]}}`
		for _, end := range []string{`]}`, `,{"address":"elsewhere"}]}`, `,{"addr`} {
			done := run([]byte(`{"format_version":"1.2","resource_changes":[` + strings.Join(entries, ",") + end))
			if want := fmt.Sprintf(`at "/resource_changes/%d": "nowhere" is not a resource's address`, bad); done.status != 1 || !strings.Contains(done.stderr, want) {
				t.Errorf("exit %d, want 1 and %s: %s", done.status, want, done.stderr)
			}
		}
	}
}

func TestAChangeWithoutActionsLosesOnlyItself(t *testing.T) {
	withOdd := func(name string) []byte {
		const list = `"resource_changes":[`
		return bytes.Replace(recordedCase(name).plan, []byte(list), []byte(list+`{"address":"null_resource.odd","change":{"actions":[]}},`), 1)
	}
	wantIn(t, output(t, withOdd("two-roots")), "aws_launch_configuration.app", "what it does to null_resource.odd")
	for name, status := range map[string]int{"two-roots": 2, "no-changes": 1} {
		if done := run(withOdd(name), "--fail-on", "any"); done.status != status {
			t.Errorf("%s: exit %d: %s", name, done.status, done.stderr)
		}
	}
}

func TestOnlyItsOwnSavedPlanIsAPlansOrigin(t *testing.T) {
	plans, saved := map[string]*planmodel.Plan{}, map[string]*planmodel.SavedPlan{}
	for _, c := range recordedCases() {
		saved[c.name] = must(planmodel.OpenSavedPlan(fixtures.Path("cases", c.name, "plan.tfplan")))
		for document := range planmodel.Read(bytes.NewReader(c.plan)) {
			plans[c.name] = document.Plan
		}
	}
	for name, plan := range plans {
		for other, candidate := range saved {
			if got, want := candidate.IsOriginOf(plan), other == name && plan.Timestamp != ""; got != want {
				t.Errorf("the saved plan of %s is the origin of %s: %t", other, name, got)
			}
		}
	}
}
