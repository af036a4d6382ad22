//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"tfexplain/fixtures"
	"tfexplain/fixtures/lab"
)

// replanning is a case's folder as its user has it after a plan, with the stand-in for Terraform.
type replanning struct {
	*testing.T
	scenario *lab.Scenario
	// outside is a folder of the user's beside the source, and temp is TMPDIR.
	outside, temp, sightings string
}

func enterReplanCase(t *testing.T, name string) replanning {
	r := replanning{t, must(lab.ReadScenario(replanCase(name))), t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "sightings")}
	t.Chdir(t.TempDir())
	for file, text := range r.scenario.Source(lab.New) {
		check(os.MkdirAll(filepath.Dir(file), 0o755))
		write(t, file, []byte(text))
	}
	write(t, "plan.tfplan", must(os.ReadFile(filepath.Join(replanCase(name), "plan.tfplan"))))
	check(fixtures.Age("."))
	t.Setenv("TMPDIR", r.temp)
	t.Setenv("SIGHTINGS", r.sightings)
	t.Setenv("RECORDINGS", filepath.Join(replanCase(name), "new"))
	t.Cleanup(func() {
		if left := must(os.ReadDir(r.temp)); len(left) > 0 {
			t.Errorf("%s is left behind", left[0].Name())
		}
	})
	return r
}

type replannedFinding struct {
	Address   string `json:"address"`
	Verdict   string `json:"verdict"`
	Evidence  string `json:"evidence"`
	Replanned string `json:"replanned"`
}

// findings runs the command with --replan, and also returns what it says on standard error.
func (r replanning) findings() (map[string]replannedFinding, string) {
	r.Helper()
	done := runWith(map[string]string{"TF_DATA_DIR": os.Getenv("TF_DATA_DIR")}, nil, "plan.tfplan", "--replan", "--format", "json")
	var report struct {
		Findings []replannedFinding `json:"findings"`
	}
	if err := json.Unmarshal([]byte(done.stdout), &report); err != nil || done.status != 0 {
		r.Fatalf("exit %d, %v: %s", done.status, err, done.stderr)
	}
	byAddress := map[string]replannedFinding{}
	for _, finding := range report.Findings {
		byAddress[finding.Address] = finding
	}
	return byAddress, done.stderr
}

func (r replanning) seen() (all []sighting) {
	noted, _ := os.ReadFile(r.sightings)
	for line := range bytes.Lines(noted) {
		all = append(all, sighting{})
		check(json.Unmarshal(line, &all[len(all)-1]))
	}
	return all
}

func TestReplanGivesTheLabelledOutcomesAndVerdicts(t *testing.T) {
	evidence := map[string]string{
		"terraform_data.direct[0]":   "it is gone from a new plan that reads data.external.direct[0] now.",
		"terraform_data.direct[1]":   "it stays in a new plan, in which data.external.direct[1] answers anew",
		"terraform_data.follower[1]": "takes the new id of terraform_data.direct[1]",
		"terraform_data.provisioned": "waits for terraform_data.provisioner, which runs a provisioner",
		"terraform_data.json_fails":  "could not read data.external.json_fails early",
		"terraform_data.vpc":         "That overrules what tfexplain predicts",
		"terraform_data.etag":        "the update of aws_s3_object.script may change its etag",
	}
	for _, entry := range must(os.ReadDir(replanCases)) {
		t.Run(entry.Name(), func(t *testing.T) {
			r := enterReplanCase(t, entry.Name())
			findings, _ := r.findings()
			for _, want := range r.scenario.Replans {
				got := findings[want.Address]
				if got.Replanned != strings.TrimPrefix(want.Outcomes[0], "none") || got.Verdict != want.Verdicts[0] {
					t.Errorf("%s is %q and %q, want %s and %s: %s", want.Address, got.Replanned, got.Verdict, want.Outcomes, want.Verdicts, got.Evidence)
				}
				wantIn(t, got.Evidence, evidence[want.Address])
			}
		})
	}
}

func TestWhyAndCommentReplanToo(t *testing.T) {
	enterReplanCase(t, "patch")
	const gone = "gone from a new plan"
	wantIn(t, strings.Join(strings.Fields(output(t, nil, "why", "module.app.terraform_data.this", "plan.tfplan", "--replan")), " "), gone)
	comment := []string{"comment", "plan.tfplan", "--dry-run", "--verbose", "--forge", "github", "--repo", "acme/infra"}
	wantIn(t, output(t, nil, append(comment, "--replan=true")...), gone)
	if text := output(t, nil, append(comment, "--replan=false")...); strings.Contains(text, gone) {
		t.Errorf("--replan=false has planned:\n%s", text)
	}
}

func TestWithoutTheFlagNothingIsPlannedAndTheReportOffersIt(t *testing.T) {
	const offer = "`--replan` may decide"
	r := enterReplanCase(t, "patch")
	t.Setenv("TFEXPLAIN_REPLAN", "true")
	wantIn(t, output(t, nil, "plan.tfplan"), offer)
	output(t, nil, "fix", "plan.tfplan")
	write(t, ".tfexplain.hcl", []byte("replan = true\n"))
	run(nil, "plan.tfplan")
	if len(r.seen()) > 0 {
		t.Error("a copy was planned")
	}
	// The awaited change may alter the first one's lookup, and the second has no unknown verdict.
	for _, name := range []string{"lookup-waits-for-an-eip", "ordering-depends-on"} {
		c := recordedCase(name)
		if text := output(t, c.plan, c.levels()[2]...); strings.Contains(text, offer) {
			t.Errorf("%s offers it:\n%s", name, text)
		}
	}
}

func TestACopyIsOnlyPlannedInPrivateAndWithoutItsBackend(t *testing.T) {
	r := enterReplanCase(t, "programs")
	for _, name := range []string{"TF_CLI_ARGS_plan", "TF_LOG_PATH", "TF_ENCRYPTION", "TF_DATA_DIR", "TF_WORKSPACE", "GITHUB_OUTPUT"} {
		t.Setenv(name, "the-users-own")
	}
	for _, secret := range []string{".git/config", "the-users-own/terraform.tfstate", ".terraform/terraform.tfstate"} {
		check(os.MkdirAll(filepath.Dir(secret), 0o755))
		write(t, secret, []byte("a token in "+secret))
	}
	_, said := r.findings()
	wantIn(t, said, "planning a copy")
	if len(r.seen()) == 0 {
		t.Fatal("nothing was planned")
	}
	for _, seen := range r.seen() {
		options, variables := strings.Join(seen.Args, " "), strings.Join(seen.Env, "\n")
		wantIn(t, options, "plan ", "-lock=false", "-refresh=false", "-input=false")
		wantIn(t, variables, "CHECKPOINT_DISABLE=1", "TF_WORKSPACE=default", "TF_DATA_DIR="+seen.home(), "TMPDIR="+seen.home())
		wantIn(t, seen.Files[seen.option("-var-file")], `"token":"made-up-secret"`)
		wantIn(t, seen.Files[seen.option("-state")], `"terraform_data"`)
		wantIn(t, seen.Files[filepath.Join(seen.Dir, "tools/main.tf")], `output_path = "${path.cwd}/${"/tmp/tfexplain-bundle.zip"}"`)
		switch {
		case seen.Mode != 0o700 || !strings.HasPrefix(seen.Dir, seen.home()):
			t.Errorf("it plans in %s, and the state's folder has mode %o", seen.Dir, seen.Mode)
		case strings.Contains(options+variables, "made-up-secret") || strings.Contains(variables, "the-users-own"):
			t.Errorf("it is given %s\n%s", options, variables)
		case strings.Contains(seen.Files[filepath.Join(seen.Dir, "provider.tf")], "backend"):
			t.Error("the copy has a backend")
		case strings.Contains(seen.Files[seen.option("-state")], `"external"`):
			t.Error("the state has data sources, which are in the way of a moved module")
		case strings.Contains(fmt.Sprint(seen.Files), "a token in"):
			t.Error("the copy has the files of Git or of init")
		}
	}
}

// snapshot holds the content and the time of all in some folders.
func snapshot(dirs ...string) map[string]string {
	all := map[string]string{}
	for _, dir := range dirs {
		check(filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
			content, _ := os.ReadFile(name)
			all[name] = fmt.Sprint(must(entry.Info()).ModTime(), string(content))
			return err
		}))
	}
	return all
}

func TestWhatADataSourceWritesStaysInTheCopy(t *testing.T) {
	r := enterReplanCase(t, "patch")
	write(t, filepath.Join(r.outside, "notes"), []byte("the user's"))
	check(os.Symlink(r.outside, "folder"))
	check(os.Symlink(filepath.Join(r.outside, "notes"), "file"))
	check(os.Symlink(filepath.Join(r.outside, "missing"), "dangling"))
	check(os.Symlink(".", "loop"))
	check(os.Link(filepath.Join(r.outside, "notes"), "hard"))
	// A source file that is a link gets the copy's edits, and what it leads to does not.
	check(os.Rename("main.tf", "main.shared"))
	check(os.Symlink("main.shared", "main.tf"))
	// So does a module that lies behind a link.
	check(os.Rename("app", "shared"))
	check(os.Symlink("shared", "app"))
	before := snapshot(".", r.outside)
	t.Setenv("STAND_IN", "write new.zip app/release.json folder/new folder/notes file dangling loop/again hard ../beside")
	if findings, said := r.findings(); findings["module.app.terraform_data.this"].Replanned != "gone" {
		t.Errorf("it was not planned: %s", said)
	}
	if _, err := os.Stat("../beside"); err == nil || !maps.Equal(before, snapshot(".", r.outside)) {
		t.Error("the user's files have changed")
	}
	seen := r.seen()[0]
	for link, target := range seen.Links {
		if strings.HasPrefix(link, seen.Dir) && !strings.HasPrefix(target, seen.home()) {
			t.Errorf("%s leads out, to %s", link, target)
		}
	}
	wantIn(t, seen.Files[filepath.Join(seen.Links[filepath.Join(seen.Dir, "folder")], "notes")], "the user's")
}

func TestAProgramsNewAnswerIsNoEvidenceIfGitRan(t *testing.T) {
	r := enterReplanCase(t, "programs")
	t.Setenv("STAND_IN", "git")
	findings, _ := r.findings()
	if same, anew := findings["terraform_data.direct[0]"], findings["terraform_data.direct[1]"]; same.Verdict != "likely_needless" || anew.Verdict != "unknown" {
		t.Errorf("they are %s and %s", same.Verdict, anew.Verdict)
	}
}

func TestWhatIsMissingIsNamedAndTheOrdinaryReportJudged(t *testing.T) {
	failWith := func(summary, more string) func(*testing.T) {
		return func(t *testing.T) {
			t.Setenv("STAND_IN", fmt.Sprintf(`fail {"diagnostic":{"severity":"error","summary":%q,"detail":"made-up-secret",%s}}`, summary, more))
		}
	}
	tests := map[string]func(*testing.T){
		"could not plan var.password (main.tf:1): the saved plan holds no value": failWith("No value for required variable", `"range":{"filename":"main.tf","start":{"line":1}}`),
		"could not plan: it needs the credentials":                               failWith("No valid credential sources found", `"address":"made-up-secret"`),
		"could not plan: it needs the initialised folder that made the plan, w":  failWith("Required plugins are not installed", `"address":""`),
		"could not plan terraform_data.server: Terraform gives an error":         failWith("made-up-secret is wrong", `"address":"terraform_data.server"`),
		"could not plan: Terraform gives an error":                               func(t *testing.T) { t.Setenv("STAND_IN", "fail panic: made-up-secret") },
		"could not plan: terraform is not installed":                             func(t *testing.T) { t.Setenv("PATH", "") },
		"could not plan: there is no place for a copy":                           func(t *testing.T) { t.Setenv("TMPDIR", "missing") },
		"could not plan module.app: the initialised folder does not hold":        func(*testing.T) { check(os.RemoveAll("app")) },
		"could not plan: it needs the initialised folder that made the plan. R":  func(*testing.T) { check(os.Remove("main.tf")) },
		"more than the limit of 2 GiB": func(t *testing.T) {
			write(t, "large", nil)
			check(os.Truncate("large", 3<<30))
		},
	}
	for want, breakIt := range tests {
		t.Run(want, func(t *testing.T) {
			enterReplanCase(t, "patch")
			breakIt(t)
			done := run(nil, "plan.tfplan", "--replan", "--format", "json", "--fail-on", "unknown")
			wantIn(t, done.stderr, want)
			if all := done.stdout + done.stderr; done.status != 2 || strings.Contains(all, "made-up-secret") || strings.Contains(all, `"replanned"`) {
				t.Errorf("exit %d:\n%s", done.status, all)
			}
		})
	}
	c := recordedCase("program-answers-anew")
	wantIn(t, output(t, c.plan, "--replan", "--source", c.path("src")), "it needs the saved plan", "unknown")
}

func TestASignalOrTheTimeoutEndsTheChildrenAndRemovesTheCopy(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, nil} {
		t.Run(fmt.Sprint(signal), func(t *testing.T) {
			r := enterReplanCase(t, "patch")
			pipe := filepath.Join(r.outside, "pipe")
			check(syscall.Mkfifo(pipe, 0o600))
			t.Setenv("STAND_IN", "hang "+pipe)
			var said strings.Builder
			command := exec.Command("tfexplain", "plan.tfplan", "--replan")
			want, status := "signal", 1
			if signal == nil {
				command.Args, want, status = append(command.Args, "--replan-timeout=2s"), "it took longer than 2s", 0
			}
			command.Stdout, command.Stderr = &said, &said
			check(command.Start())
			held := must(os.Open(pipe))
			defer held.Close()
			must(held.Read(make([]byte, 1)))
			if signal != nil {
				check(command.Process.Signal(signal))
			}
			_ = command.Wait()
			if rest := must(io.ReadAll(held)); len(rest) > 0 || command.ProcessState.ExitCode() != status {
				t.Errorf("exit %d; the child says %q", command.ProcessState.ExitCode(), rest)
			}
			wantIn(t, strings.Join(strings.Fields(said.String()), " "), want)
		})
	}
}

func TestFixOffersOnlyWhatAPlanOfThePatchBearsOut(t *testing.T) {
	const movedWait, asPlanned = "+  depends_on = [terraform_data.network]", "as planned by Terraform"
	planOf := func(name string) string { return "patched " + filepath.Join(replanCase(name), "plan.tfplan") }
	tests := []struct {
		standIn, want string
		isOffered     bool
	}{
		{"", "4 replacements to 3, " + asPlanned, true},
		{planOf("patch"), "a plan of the patched source still has it", false},
		{planOf("programs"), "a plan of the patched source adds a change to", false},
		{"patched nowhere", "with the patch, `--replan` could not plan", false},
		{"fail no credentials", "it needs the credentials", true},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			enterReplanCase(t, "patch")
			t.Setenv("STAND_IN", test.standIn)
			done := run(nil, "fix", "plan.tfplan", "--replan")
			said := strings.Join(strings.Fields(done.stderr), " ")
			wantIn(t, said, test.want)
			if strings.Contains(done.stdout, movedWait) != test.isOffered || strings.HasPrefix(test.standIn, "fail") && strings.Contains(said, asPlanned) {
				t.Errorf("the patch is:\n%s\n%s", done.stdout, said)
			}
			// That the module's finding is gone from a new plan does not make its order any less needed.
			if strings.Contains(done.stdout, "\"./app\"\n-") {
				t.Errorf("the patch gives some order up:\n%s", done.stdout)
			}
		})
	}
}
