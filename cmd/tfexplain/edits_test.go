package main

import (
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"tfexplain/fixtures"
)

// workingCopy is the current folder, in which a test builds a history for a recorded plan.
type workingCopy struct {
	t *testing.T
	recorded
	variables map[string]string
}

// enterApplied starts a repository that holds a case's source as it was applied, and has no commit yet.
func enterApplied(t *testing.T, name string) *workingCopy {
	t.Helper()
	skipWithoutGit(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(must(filepath.EvalSymlinks(t.TempDir())))
	w := &workingCopy{t: t, recorded: recordedCase(name), variables: map[string]string{}}
	w.git("init", "-b", "main")
	for file, content := range w.appliedSource() {
		w.write(file, content)
	}
	return w
}

func (w *workingCopy) git(args ...string) string {
	w.t.Helper()
	output, err := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %s: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (w *workingCopy) commit() string {
	w.git("add", "--all")
	w.git("commit", "--allow-empty", "-m", "Change")
	return w.git("rev-parse", "HEAD")
}

func (w *workingCopy) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(name), 0o755))
	write(w.t, name, []byte(content))
}

func (w *workingCopy) replace(name, old, replacement string) {
	w.t.Helper()
	content := string(must(os.ReadFile(name)))
	if !strings.Contains(content, old) {
		w.t.Fatalf("%s does not hold %q", name, old)
	}
	w.write(name, strings.ReplaceAll(content, old, replacement))
}

// edit gives files the content that they had in the plan.
func (w *workingCopy) edit(names ...string) {
	for _, name := range names {
		w.write(name, string(must(os.ReadFile(w.path("src/"+name)))))
	}
}

func (w *workingCopy) run(args ...string) result {
	check(fixtures.Age("."))
	return runWith(w.variables, w.plan, args...)
}

// wantEdits checks the edits of the first finding, each as "FILE:LINE STAGE COMMIT" with a "?" before an inferred one.
func (w *workingCopy) wantEdits(args []string, want ...string) {
	w.t.Helper()
	var report struct {
		Findings []struct {
			Edits []struct {
				causingEdit
				Stage  string `json:"stage"`
				Commit string `json:"commit"`
			} `json:"edits"`
		} `json:"findings"`
	}
	done := w.run(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(done.stdout), &report); err != nil {
		w.t.Fatalf("exit %d: %s", done.status, done.stderr)
	}
	var got []string
	for _, edit := range report.Findings[0].Edits {
		text := strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", edit.File, edit.Line, edit.Stage, edit.Commit))
		if edit.Inferred {
			text = "?" + text
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("the edits are %q, want %q", got, want)
	}
}

// wantSaid checks the text report, however its lines are wrapped.
func (w *workingCopy) wantSaid(args []string, wanted ...string) {
	w.t.Helper()
	wantIn(w.t, strings.Join(strings.Fields(w.run(args...).stdout), " "), wanted...)
}

const (
	template  = "boot.sh.tftpl"
	variables = "terraform.tfvars"
)

func TestEditsSayHowFarTheyHaveCome(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.commit()
	w.edit(template, variables, "main.tf")
	w.wantEdits(nil, "boot.sh.tftpl:4 uncommitted", "terraform.tfvars:1 uncommitted")

	w.git("add", template)
	w.git("commit", "-m", "Merged and never applied")
	merged := w.git("rev-parse", "HEAD")
	w.git("stash")
	for n := range 3 {
		w.write("unrelated.tf", fmt.Sprintf("locals { unrelated = %d }\n", n))
		w.commit()
	}
	w.git("stash", "pop")
	w.wantEdits(nil, "boot.sh.tftpl:4 committed "+merged, "terraform.tfvars:1 uncommitted")

	w.git("checkout", "-b", "request")
	requested := w.commit()
	w.write("README.md", "")
	w.commit()
	w.wantEdits(nil, "boot.sh.tftpl:4 merged "+merged, "terraform.tfvars:1 request "+requested)

	w.git("checkout", "--detach", "main")
	w.git("merge", "--no-ff", "--no-edit", "request")
	w.git("branch", "-D", "main")
	w.variables = map[string]string{"GITHUB_REF": "refs/pull/1/merge", "GITHUB_SHA": w.git("rev-parse", "HEAD"), "GITHUB_BASE_REF": "main"}
	w.wantEdits(nil, "boot.sh.tftpl:4 merged "+merged, "terraform.tfvars:1 request "+requested)
}

func TestAnEditThatWasAppliedIsNotNamed(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.replace(template, "set -e", "set -x")
	first := w.commit()
	w.git("checkout", "-b", "request")
	w.replace(template, "set -x", "set -e")
	applied := w.commit()
	w.edit(template, variables, "main.tf")
	last := w.commit()
	exact := []string{"boot.sh.tftpl:4 request " + last, "terraform.tfvars:1 request " + last}
	w.wantEdits(nil, exact...)
	w.wantEdits([]string{"--base", applied}, exact...)

	w.wantEdits([]string{"--base", first}, "?boot.sh.tftpl:2 request "+applied, "?"+exact[0], "?"+exact[1])
	w.wantSaid([]string{"--base", first}, "does not give the deployed value")
	for _, base := range []string{"--output=written", "no-such-branch", "HEAD\nHEAD"} {
		if done := w.run("--base=" + base); done.status != 1 || !strings.Contains(done.stderr, "names no commit") {
			t.Errorf("--base %q: exit %d: %s", base, done.status, done.stderr)
		}
	}
}

func TestEditsInAFileThatVarFileNamed(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.write("envs/prod.tfvars", w.appliedSource()[variables])
	w.write("envs/staging.tfvars", "release = \"1.4\"\nowner = \"test\"\n")
	check(os.Remove(variables))
	w.commit()
	w.edit(template, "main.tf")
	w.replace("envs/staging.tfvars", "1.4", "1.5")
	w.write("envs/prod.tfvars", "owner = \"platform\"\n\nrelease = \"1.5\"\n")
	w.wantEdits(nil, "boot.sh.tftpl:4 uncommitted", "envs/prod.tfvars:3 uncommitted")
}

func TestAValueFromOutsideGivesAWeakerAnswer(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	check(os.Remove(variables))
	w.commit()
	w.edit(template, "main.tf")
	w.wantEdits(nil, "?boot.sh.tftpl:4 uncommitted")
	w.wantSaid(nil, "var.release", "set from outside the repository")

	w.edit(variables)
	w.wantSaid(nil, "terraform.tfvars is not in Git")
}

func TestEditsWithoutAWholeHistory(t *testing.T) {
	w := enterApplied(t, "one-edit-many-updates")
	w.commit()
	w.edit("main.tf")
	edited := w.commit()
	w.commit()
	w.wantEdits(nil, "main.tf:3 committed "+edited)

	origin := must(os.Getwd())
	t.Chdir(t.TempDir())
	w.git("clone", "--depth=1", "file://"+filepath.ToSlash(origin), ".")
	w.wantEdits(nil, "?main.tf:3")
	w.wantSaid(nil, "git fetch --unshallow")

	t.Setenv("PATH", t.TempDir())
	w.wantEdits(nil, "?main.tf:3")
	w.wantSaid(nil, "install git")

	check(os.RemoveAll(".git"))
	w.wantEdits(nil, "?main.tf:3")
	w.wantSaid(nil, "in a Git checkout")
}

func TestACheckoutsLineEndingsAreNoEdit(t *testing.T) {
	w := enterApplied(t, "one-edit-many-updates")
	w.commit()
	w.edit("main.tf")
	edited := w.commit()
	w.replace("main.tf", "\n", "\r\n")
	w.replace("net/main.tf", "\n", "\r\n")
	w.wantEdits(nil, "main.tf:3 committed "+edited)
}

func TestEditsOfARootModuleInASubfolder(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.write("live/prod/main.tf", w.appliedSource()["main.tf"])
	for _, name := range []string{template, variables, "provider.tf"} {
		check(os.Symlink("../../"+name, "live/prod/"+name))
	}
	w.commit()
	w.edit(template, variables)
	edited := w.commit()
	w.commit()
	w.commit()
	w.wantEdits([]string{"--source", "live/prod"}, "boot.sh.tftpl:4 committed "+edited, "terraform.tfvars:1 committed "+edited)
}

// download makes the case's module one that `terraform init` has put into a folder.
func (w *workingCopy) download(dataDir string) {
	const source = `"example/web/aws"`
	w.plan = bytes.ReplaceAll(w.plan, []byte(`"./web"`), []byte(source))
	w.replace("main.tf", `"./web"`, source+"\n  version   = \"1.0.0\"")
	w.write(".gitignore", ".terraform\n")
	w.write(dataDir+"/modules/web/main.tf", w.appliedSource()["web/main.tf"])
	w.write(dataDir+"/modules/modules.json", fmt.Sprintf(`{"Modules": [{"Key": "web", "Dir": %q}]}`, dataDir+"/modules/web"))
	check(os.RemoveAll("web"))
}

func TestEditsReachADownloadedModule(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.variables["TF_DATA_DIR"] = filepath.ToSlash(t.TempDir())
	w.download(w.variables["TF_DATA_DIR"])
	check(fixtures.Age(w.variables["TF_DATA_DIR"]))
	w.commit()
	w.edit(template)
	w.wantEdits(nil, "boot.sh.tftpl:2 uncommitted")
}

func TestEditsOfATerragruntUnit(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.write(".gitignore", ".terragrunt-cache\n")
	w.write("live/terragrunt.hcl", "inputs = {\n  owner   = \"platform\"\n  release = \"1.4\"\n}\n")
	check(os.Mkdir("app", 0o755))
	hash := sha1.Sum([]byte("file://" + filepath.ToSlash(must(filepath.Abs("app")))))
	cache := "live/.terragrunt-cache/unit/" + base64.RawURLEncoding.EncodeToString(hash[:])
	for _, name := range []string{"main.tf", "provider.tf", template} {
		check(os.Rename(name, "app/"+name))
		w.write(cache+"/"+name, string(must(os.ReadFile(w.path("src/"+name)))))
	}
	check(os.Remove(variables))
	w.commit()
	w.replace("live/terragrunt.hcl", "1.4", "1.5")
	w.replace("app/"+template, "workers 4", "workers 8")
	w.wantEdits([]string{"--source", cache}, "boot.sh.tftpl:4 uncommitted", "terragrunt.hcl:3 uncommitted")
}

func TestADigestsScriptIsShownFromTheHistory(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.commit()
	w.edit(template, variables, "main.tf")
	w.wantSaid([]string{"--show-values"}, "-start-app --workers 4", "+start-app --workers 8")
}

func TestEditsThatDoNotReachAFindingAreNeverNamed(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	random := rand.New(rand.NewPCG(1, 2))
	// The branch that these lines are in is not taken.
	noise := func() (lines string) {
		for range random.IntN(40) {
			lines += fmt.Sprintf("echo %d\n", random.IntN(30))
		}
		return lines
	}
	for range 5 {
		w.write(template, strings.Replace(w.appliedSource()[template], "tail", noise()+"tail", 1))
		w.write(variables, w.appliedSource()[variables])
		w.commit()
		w.edit(template, variables, "main.tf")
		w.replace(template, "less", noise()+"less")
		w.wantEdits(nil, "boot.sh.tftpl:4 uncommitted", "terraform.tfvars:1 uncommitted")
	}
}

func TestBrokenRevisionsArePassedOver(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.commit()
	for _, broken := range []string{
		"resource {{{", "\x00\xff", "locals { app = local.app }\nmodule \"self\" { source = \"./\" }\n" + w.appliedSource()["main.tf"],
		strings.Replace(w.appliedSource()["main.tf"], "${path.module}/boot.sh.tftpl", "../../.git/config", 1),
	} {
		w.write("main.tf", broken)
		w.write(template, broken)
		w.commit()
	}
	w.edit(template, variables, "main.tf")
	w.wantEdits(nil, "boot.sh.tftpl:4 uncommitted", "terraform.tfvars:1 uncommitted")
}

func TestAStrayFileIsNoEditButATrackedOneIs(t *testing.T) {
	w := enterApplied(t, "stray-file-in-a-hash")
	w.commit()
	w.edit("app/debug.log")
	w.wantEdits(nil)
	w.git("add", "app/debug.log")
	w.wantEdits(nil, "app/debug.log:1 uncommitted")
}

func TestAnOldEditIsNotBlamedForWhatChangedOutsideTheHistory(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	check(os.Remove(variables))
	w.edit(template, "main.tf")
	w.write("main.tf", strings.Replace(w.appliedSource()["main.tf"], "var.release", `"1.4"`, 1))
	w.replace(template, "workers 8", "workers 4")
	w.commit()
	w.edit(template, "main.tf")
	edited := w.commit()
	w.wantEdits(nil, "?boot.sh.tftpl:4 committed "+edited, "?main.tf:6 committed "+edited)
}

func TestEditsInANewFileOfVariablesAndAModulesSource(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.commit()
	w.edit(template, "main.tf")
	w.write("next.auto.tfvars", "owner   = \"platform\"\nrelease = \"1.5\"\n")
	w.git("add", ".")
	w.wantEdits(nil, "boot.sh.tftpl:4 uncommitted", "next.auto.tfvars:2 uncommitted")

	w = enterApplied(t, "edit-outside-the-module")
	w.edit(template)
	w.write("old/main.tf", strings.Replace(w.appliedSource()["web/main.tf"], "var.user_data", `replace(var.user_data, "dnf", "yum")`, 1))
	w.replace("main.tf", "./web", "./old")
	w.commit()
	w.edit("main.tf")
	check(os.RemoveAll("old"))
	w.wantEdits(nil, "main.tf:2 uncommitted")
}
