package main

import (
	"bytes"
	"context"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"tfexplain/cmd/tfexplain/internal/cli"
	"tfexplain/fixtures"
	"tfexplain/fixtures/lab"
	"tfexplain/fixtures/synth"
)

// update makes the tests write their golden files, and not compare with them.
var update = os.Getenv("UPDATE_GOLDEN") != ""

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tfexplain": main, "terraform": showRecordedPlan, "tofu": showRecordedPlan})
}

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// check is for set-up, which has no reason to fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type result struct {
	status         int
	stdout, stderr string
}

// runWith runs the command in this process, in the current folder.
func runWith(env map[string]string, stdin []byte, args ...string) result {
	var stdout, stderr strings.Builder
	status := cli.Run(context.Background(), append([]string{}, args...), cli.Environment{
		Stdin: bytes.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return env[name] }, Version: "test",
	})
	return result{status, stdout.String(), stderr.String()}
}

func run(stdin []byte, args ...string) result { return runWith(nil, stdin, args...) }

// output runs a command that must succeed.
func output(t failer, stdin []byte, args ...string) string {
	t.Helper()
	done := run(stdin, args...)
	if done.status != 0 {
		t.Fatalf("tfexplain %s: exit %d: %s", strings.Join(args, " "), done.status, done.stderr)
	}
	return done.stdout
}

type cause struct {
	Address  string `json:"address"`
	Kind     string `json:"kind"`
	Inferred bool   `json:"inferred"`
}

type finding struct {
	Address    string   `json:"address"`
	Action     string   `json:"action"`
	Attributes []string `json:"attributes"`
	Verdict    string   `json:"verdict"`
	Evidence   string   `json:"evidence"`
	Reads      []cause  `json:"deferred_reads"`
	Roots      []cause  `json:"root_causes"`
	Notes      []struct {
		Code string `json:"code"`
	} `json:"notes"`
	Patch struct {
		Available bool `json:"available"`
	} `json:"patch"`
}

func findingsOf(t failer, stdin []byte, args ...string) []finding {
	t.Helper()
	var report struct {
		Findings []finding `json:"findings"`
	}
	if err := json.Unmarshal([]byte(output(t, stdin, append(args, "--format", "json")...)), &report); err != nil {
		t.Fatalf("the report is not JSON: %v", err)
	}
	return report.Findings
}

// recorded is one folder of fixtures/cases.
type recorded struct {
	name     string
	plan     []byte
	Findings []lab.Finding `json:"findings"`
	Secrets  []string      `json:"secrets"`
	Fixable  bool          `json:"fixable"`
}

func recordedCase(name string) recorded {
	c := recorded{name: name}
	c.plan = must(os.ReadFile(c.path("plan.json")))
	check(json.Unmarshal(must(os.ReadFile(c.path("expected.json"))), &c))
	return c
}

func recordedCases() (cases []recorded) {
	for _, entry := range must(os.ReadDir(fixtures.Path("cases"))) {
		cases = append(cases, recordedCase(entry.Name()))
	}
	return cases
}

func (c recorded) path(name string) string { return fixtures.Path("cases", c.name, name) }

// levels holds the flags for each level of evidence, weakest first.
func (c recorded) levels() [3][]string {
	return [3][]string{nil, {"--source", c.path("src")}, {"--source", c.path("src"), "--plan-file", c.path("plan.tfplan")}}
}

// enterCopy makes a copy of the case's source the current folder.
func (c recorded) enterCopy(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(c.path("src"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

// enter makes a made-up stack the current folder, and returns its plan.
func enter(t *testing.T, stack *synth.Stack) []byte {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "stack")
	if err := stack.Save(dir); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	return must(os.ReadFile("plan.json"))
}

func write(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(name, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

func copies(resources int, shape synth.Shape) []byte {
	var plan bytes.Buffer
	check(synth.Copies(&plan, resources, shape))
	return plan.Bytes()
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}

// showRecordedPlan stands in for `terraform show -json`: it prints the plan.json beside the saved plan.
func showRecordedPlan() {
	log.SetFlags(0)
	log.Println("ran", filepath.Base(os.Args[0]))
	file, err := os.Open(filepath.Join(filepath.Dir(os.Args[len(os.Args)-1]), "plan.json"))
	if err != nil {
		log.Fatal("Error: Failed to load plugin schemas")
	}
	must(io.Copy(os.Stdout, file))
}
