package main

import (
	"bytes"
	"context"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"

	"tfexplain/cmd/tfexplain/internal/cli"
	"tfexplain/fixtures"
	"tfexplain/fixtures/lab"
	"tfexplain/fixtures/synth"
)

// update makes the tests write their golden files, and not compare with them.
var update = os.Getenv("UPDATE_GOLDEN") != ""

func TestMain(m *testing.M) {
	testscript.Main(withCaseCopies{m}, map[string]func(){"tfexplain": main, "terraform": showRecordedPlan, "tofu": showRecordedPlan})
}

// caseCopies is the folder that holds this run's copies of the recorded cases.
var caseCopies string

// withCaseCopies gives the tests that folder for as long as they run.
type withCaseCopies struct{ *testing.M }

func (m withCaseCopies) Run() int {
	caseCopies = must(os.MkdirTemp("", "tfexplain-cases-"))
	defer func() { check(os.RemoveAll(caseCopies)) }()
	return m.M.Run()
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

type causingEdit struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Inferred bool   `json:"inferred"`
}

// coded is a note or a fix.
type coded struct {
	Code string `json:"code"`
	// Rest holds the other members, as a JSON object.
	Rest jsontext.Value `json:",embed"`
}

type finding struct {
	Address    string        `json:"address"`
	Action     string        `json:"action"`
	Attributes []string      `json:"attributes"`
	Verdict    string        `json:"verdict"`
	Evidence   string        `json:"evidence"`
	Reads      []cause       `json:"deferred_reads"`
	Roots      []cause       `json:"root_causes"`
	Edits      []causingEdit `json:"edits"`
	Notes      []coded       `json:"notes"`
	Obstacles  []string      `json:"obstacles"`
	Fixes      []coded       `json:"fixes"`
	Patch      struct {
		Available bool `json:"available"`
	} `json:"patch"`
}

type jsonReport struct {
	Findings       []finding `json:"findings"`
	UnknownUpdates []finding `json:"unknown_updates"`
}

func jsonReportOf(t failer, stdin []byte, args ...string) jsonReport {
	t.Helper()
	var report jsonReport
	if err := json.Unmarshal([]byte(output(t, stdin, slices.Concat(args, []string{"--format", "json"})...)), &report); err != nil {
		t.Fatalf("the report is not JSON: %v", err)
	}
	return report
}

func findingsOf(t failer, stdin []byte, args ...string) []finding {
	t.Helper()
	return jsonReportOf(t, stdin, args...).Findings
}

// recorded is one folder of fixtures/cases.
type recorded struct {
	name string
	plan []byte
	lab.Expectation
}

func recordedCase(name string) recorded {
	c := recorded{name: name, plan: must(os.ReadFile(fixtures.Path("cases", name, "plan.json")))}
	check(json.Unmarshal(must(os.ReadFile(fixtures.Path("cases", name, "expected.json"))), &c.Expectation))
	return c
}

func recordedCases() (cases []recorded) {
	for _, entry := range must(os.ReadDir(fixtures.Path("cases"))) {
		cases = append(cases, recordedCase(entry.Name()))
	}
	return cases
}

// copiedCases holds, by case name, the function that makes the case's copy once.
var copiedCases sync.Map

// path names a file in a copy of the case that the tests share, and must not change.
// Unlike the original, the copy is older than its plan and lies outside any Git repository.
func (c recorded) path(name string) string {
	dir := filepath.Join(caseCopies, c.name)
	copyOnce, _ := copiedCases.LoadOrStore(c.name, sync.OnceFunc(func() { check(fixtures.CopyAged(dir, fixtures.Path("cases", c.name))) }))
	copyOnce.(func())()
	return filepath.Join(dir, name)
}

// levels holds the flags for each level of evidence short of Git history, weakest first.
func (c recorded) levels() [3][]string {
	return [3][]string{nil, {"--source", c.path("src")}, {"--source", c.path("src"), "--plan-file", c.path("plan.tfplan")}}
}

// copySource copies the case's source into a folder, with file times from before the plan.
func (c recorded) copySource(dir string) {
	check(fixtures.CopyAged(dir, fixtures.Path("cases", c.name, "src")))
}

// enterCopy makes a copy of the case's source the current folder.
func (c recorded) enterCopy(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	c.copySource(dir)
	t.Chdir(dir)
}

// appliedSource returns the text of the case's source files as they were before its edits.
func (c recorded) appliedSource() map[string]string {
	files := must(lab.ReadScenario(fixtures.Path("cases", c.name))).Source(lab.Old)
	maps.DeleteFunc(files, func(name, _ string) bool {
		_, err := os.Stat(fixtures.Path("cases", c.name, "src", name))
		return err != nil
	})
	return files
}

// repository returns a new Git repository whose commits are the source as applied and as planned.
func (c recorded) repository(t *testing.T) string {
	t.Helper()
	skipWithoutGit(t)
	dir := t.TempDir()
	check(lab.CommitHistory(t.Context(), dir, c.appliedSource(), fixtures.Path("cases", c.name, "src")))
	return dir
}

func skipWithoutGit(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
}

// enter makes a made-up stack the current folder, and returns its plan.
func enter(t *testing.T, stack *synth.Stack) []byte {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "stack")
	if err := stack.Save(dir); err != nil {
		t.Fatal(err)
	}
	check(fixtures.Age(dir))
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
	if os.Args[1] == "plan" {
		planAsRecorded()
		return
	}
	log.Println("ran", filepath.Base(os.Args[0]))
	file, err := os.Open(filepath.Join(filepath.Dir(os.Args[len(os.Args)-1]), "plan.json"))
	if err != nil {
		log.Fatal("Error: Failed to load plugin schemas")
	}
	must(io.Copy(os.Stdout, file))
}
