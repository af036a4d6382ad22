package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// wantRoots checks the roots of the first finding, each as "ADDRESS KIND" with a "?" before an inferred one.
func (w *workingCopy) wantRoots(want ...string) {
	w.t.Helper()
	var report struct {
		Findings []struct {
			Roots []struct {
				Address  string `json:"address"`
				Kind     string `json:"kind"`
				Inferred bool   `json:"inferred"`
			} `json:"root_causes"`
		} `json:"findings"`
	}
	check(json.Unmarshal([]byte(w.run("--format", "json").stdout), &report))
	var got []string
	for _, root := range report.Findings[0].Roots {
		got = append(got, map[bool]string{true: "?"}[root.Inferred]+root.Address+" "+root.Kind)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("the roots are %q, want %q", got, want)
	}
}

func (w *workingCopy) wantUnsaid(text string) {
	w.t.Helper()
	if said := strings.Join(strings.Fields(w.run().stdout), " "); strings.Contains(said, text) {
		w.t.Errorf("the report says %q: %s", text, said)
	}
}

func TestRenamedFoldersAndFilesAreFollowed(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	check(os.Mkdir("infra", 0o755))
	w.replace("main.tf", "./web", "../site")
	w.replace("main.tf", template, "start.tpl")
	for from, to := range map[string]string{"main.tf": "infra/main.tf", "provider.tf": "infra/provider.tf", template: "infra/start.tpl", "web": "site"} {
		check(os.Rename(from, to))
	}
	w.commit()
	w.replace("infra/start.tpl", "yum", "dnf")
	edited := w.commit()
	w.commit()
	w.commit()

	check(os.Mkdir("live", 0o755))
	w.git("mv", "infra", "live/prod")
	w.git("mv", "site", "live/prod/web")
	w.git("mv", "live/prod/start.tpl", "live/prod/"+template)
	w.replace("live/prod/main.tf", "../site", "./web")
	w.replace("live/prod/main.tf", "start.tpl", template)
	source := []string{"--source", "live/prod"}
	w.wantEdits(source, "boot.sh.tftpl:2 committed "+edited)
	w.commit()
	w.wantEdits(source, "boot.sh.tftpl:2 committed "+edited)
}

func TestAFolderThatIsListedHasEachFileUnderOneName(t *testing.T) {
	w := enterApplied(t, "stray-file-in-a-hash")
	w.git("add", ".")
	w.git("mv", "app/main.py", "app/old.py")
	w.commit()
	w.git("mv", "app/old.py", "app/main.py")
	w.edit("app/debug.log")
	added := w.commit()
	// The hash leaves the names out, so only the new file changes it.
	w.wantEdits(nil, "app/debug.log:1 committed "+added)
}

func TestACommitThatOnlyMovesALineDidNotEditIt(t *testing.T) {
	w := enterApplied(t, "one-edit-many-updates")
	w.commit()
	w.replace("main.tf", `"a"`, `lower("B")`)
	edited := w.commit()
	w.git("checkout", "-b", "request")
	w.edit("main.tf")
	w.commit()
	w.wantEdits(nil, "main.tf:3 merged "+edited)
}

func TestACommitThatOnlyImportsTheSourceDidNotEditIt(t *testing.T) {
	w := enterApplied(t, "one-edit-many-updates")
	w.git("commit", "--allow-empty", "-m", "Start")
	w.edit("main.tf")
	w.commit()
	w.wantEdits(nil)
}

func TestTheBranchThatIsDeployedIsNamed(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.edit(template)
	w.commit()
	for branch, tool := range map[string]string{"hotfix": "yum", "experiment": "apk"} {
		w.git("checkout", "-b", branch, "main")
		w.replace(template, "dnf", tool)
		w.commit()
	}
	w.git("checkout", "main")
	w.wantRoots("module.web.aws_instance.this planned_change")
	w.wantEdits(nil)
	w.wantSaid(nil, "as the branch hotfix has it", "merge it and plan again")
	w.wantUnsaid("experiment")

	// In a shallow clone, the branch that a request has left only seems to be ahead of it.
	origin := must(os.Getwd())
	w.git("checkout", "-b", "request", "hotfix")
	w.edit(template)
	w.commit()
	w.commit()
	t.Chdir(t.TempDir())
	w.git("clone", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(origin), ".")
	w.wantSaid(nil, "--unshallow")
	w.wantUnsaid("hotfix")
}

func TestABranchThatRollsBackIsNamedAndAStaleOneIsNot(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.commit()
	w.git("checkout", "-b", "stale")
	w.write("README.md", "")
	w.commit()
	w.git("checkout", "main")
	w.edit(template)
	edited := w.commit()
	w.wantEdits(nil, "boot.sh.tftpl:2 committed "+edited)
	w.wantUnsaid("stale")

	w.git("checkout", "-b", "rollback")
	w.git("revert", "--no-edit", "HEAD")
	w.git("checkout", "main")
	w.wantEdits(nil, "?boot.sh.tftpl:2 committed "+edited)
	w.wantSaid(nil, "the branch rollback has it")
}

func TestAFileOfVariablesCountsOnlyIfThePlanUsedIt(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	check(os.Remove(variables))
	w.replace(template, "workers 4", "workers 8")
	w.write("envs/dev.tfvars", "release = \"1.4\"\nowner = \"test\"\n")
	w.commit()
	w.edit("main.tf")
	w.replace("envs/dev.tfvars", "1.4", "1.5")
	w.wantEdits(nil)

	w.write("envs/dev.tfvars", "release = \"1.5\"\n")
	w.wantEdits(nil, "?envs/dev.tfvars:1 uncommitted")
	w.wantSaid(nil, "no file that the plan is shown to have read")
}

func TestADeletedOverrideIsAnEdit(t *testing.T) {
	for file, c := range map[string]struct{ content, want string }{
		"pin.auto.tfvars":  {"release = \"1.4\"\n", "pin.auto.tfvars:1 uncommitted"},
		"override.tf":      {"variable \"release\" {\n  default = \"1.4\"\n}\n", "override.tf:1 uncommitted"},
		"override.tf.json": {`{"variable": {"release": {"default": "1.4"}}}`, "override.tf.json:1 uncommitted"},
		"envs/prod.tfvars": {"release = \"1.4\"\n", "?envs/prod.tfvars:1 uncommitted"},
	} {
		t.Run(file, func(t *testing.T) {
			w := enterApplied(t, "edits-among-others")
			w.plan = editedJSON(w.plan, `{"default": "1.5"}`, "configuration", "root_module", "variables", "release")
			w.edit("main.tf")
			w.replace("main.tf", `variable "release" {}`, `variable "release" { default = "1.5" }`)
			w.write(variables, "owner = \"platform\"\n")
			w.write(file, c.content)
			w.commit()
			w.edit(template)
			check(os.Remove(file))
			want := []string{"boot.sh.tftpl:4 uncommitted", c.want}
			if strings.HasPrefix(c.want, "?") {
				want[0] = "?" + want[0]
			}
			w.wantEdits(nil, want...)
		})
	}
}

func TestADeletedIgnoreChangesIsAnEdit(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.commit()
	w.edit(template)
	w.replace("web/main.tf", "true\n", "true\n  lifecycle {\n    ignore_changes = [user_data]\n  }\n")
	hidden := w.commit()
	w.git("checkout", "-b", "request")
	w.edit("web/main.tf")
	tidied := w.commit()
	w.wantEdits(nil, "boot.sh.tftpl:2 merged "+hidden, "web/main.tf:8 request "+tidied)

	w = enterApplied(t, "edit-outside-the-module")
	w.replace("web/main.tf", "true\n", "true\n  lifecycle {\n    ignore_changes = [ami]\n  }\n")
	w.commit()
	w.edit(template, "web/main.tf")
	w.wantEdits(nil, "boot.sh.tftpl:2 uncommitted")
}

func TestTheSourceOfABuiltFileMayBeTheEdit(t *testing.T) {
	w := enterApplied(t, "stray-file-in-a-hash")
	w.edit("app/debug.log")
	w.write(".gitignore", "app\n")
	w.write("src/main.py", "# The app\nprint(1)\n")
	w.commit()
	w.write("README.md", "")
	w.commit()
	w.wantRoots("?null_resource.build environment")

	w.replace("src/main.py", "1", "2")
	edited := w.commit()
	w.wantRoots("?null_resource.build planned_change")
	w.wantEdits(nil, "?src/main.py:2 committed "+edited)
	w.wantSaid(nil, "If it is built from src/main.py")
}

func TestTooManyEditsAreInferredAndTheReportSaysSo(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	// Each local gives one piece of the script's second line.
	source := func(pieces ...string) {
		w.edit("main.tf")
		locals, names := "locals {\n", ""
		for n, piece := range pieces {
			locals, names = locals+fmt.Sprintf("  p%d = %q\n\n", n, piece), names+fmt.Sprintf("local.p%d, ", n)
		}
		w.write("locals.tf", locals+"  tool = join(\"\", ["+names+"])\n}\n")
		w.replace("main.tf", `{ role = "web" }`, `{ role = "web", tool = local.tool }`)
		w.write(template, "#!/bin/sh\n${tool}\necho ${role}\n")
	}
	w.plan = editedJSON(w.plan, `{"references": ["path.module", "local.tool"]}`, "configuration", "root_module", "module_calls", "web", "expressions", "user_data")
	source("yum", " ", "in", "st", "all", " -y", " ng", "inx")
	w.commit()
	source("d", "nf i", "n", "sta", "ll ", "-y ", "n", "ginx")
	w.wantSaid(nil, "too many edits to try each combination")
	w.wantUnsaid("changes the user_data")
}

func TestEachKindOfIncompleteHistoryGetsItsOwnAdvice(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.git("config", "uploadpack.allowFilter", "true")
	w.commit()
	w.edit(template)
	w.commit()
	origin := must(os.Getwd())
	for _, filter := range []string{"blob:none", "tree:0"} {
		t.Chdir(t.TempDir())
		w.git("clone", "--filter="+filter, "file://"+filepath.ToSlash(origin), ".")
		w.wantSaid(nil, "clone without `--filter`")
		w.wantUnsaid("--unshallow")
	}

	w = enterApplied(t, "edit-outside-the-module")
	w.write(template, fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\n", sha256.Sum256([]byte(w.appliedSource()[template]))))
	w.commit()
	w.edit(template)
	w.wantSaid(nil, "Git LFS or git-crypt keeps boot.sh.tftpl")
	w.wantUnsaid("--unshallow")

	w.git("config", "core.repositoryformatversion", "1")
	w.git("config", "extensions.madeup", "true")
	w.wantSaid(nil, "git says:", "madeup")
}

// enterUpgraded starts from a deployed version 1.0.0 of a downloaded module, and goes to 2.0.0.
// The module's clone has the old version, with another expression in place of its variable.
func enterUpgraded(t *testing.T, oldExpression string, isTemplateDeployed bool) *workingCopy {
	w := enterApplied(t, "edit-outside-the-module")
	w.download(".terraform")
	const module = ".terraform/modules/web"
	w.replace(module+"/main.tf", "var.user_data", oldExpression)
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Release"}, {"tag", "v1.0.0"}} {
		w.git(append([]string{"-C", module}, args...)...)
	}
	w.replace(module+"/main.tf", oldExpression, "var.user_data")
	if isTemplateDeployed {
		w.edit(template)
	}
	w.commit()
	w.edit(template)
	w.replace("main.tf", "1.0.0", "2.0.0")
	return w
}

func TestAModulesUpgradeIsARoot(t *testing.T) {
	w := enterUpgraded(t, `replace(var.user_data, "dnf", "yum")`, true)
	w.wantRoots("module.web upgrade")
	w.wantEdits(nil, "main.tf:3 uncommitted")
	w.wantSaid(nil, "main.tf:3 takes module.web from 1.0.0 to 2.0.0", "go back to 1.0.0 at main.tf:3")
	w.wantUnsaid(".terraform/")

	check(os.RemoveAll(".terraform/modules/web/.git"))
	w.wantRoots("?module.web upgrade")
	w.wantEdits(nil, "?main.tf:3 uncommitted")
}

func TestAnUpgradeIsToldFromAnEditBesideIt(t *testing.T) {
	w := enterUpgraded(t, `"${var.user_data}"`, false)
	w.wantRoots("module.web.aws_instance.this planned_change")
	w.wantEdits(nil, "boot.sh.tftpl:2 uncommitted")

	// The old code gives the planned value too, so neither is the cause.
	w = enterUpgraded(t, `"${var.user_data}"`, true)
	w.wantRoots("module.web.aws_instance.this planned_change")
	w.wantEdits(nil)
}

func (w *workingCopy) lock(version string) {
	const entry = "provider \"registry.example.invalid/hashicorp/%s\" {\n  version = %q\n}\n"
	w.write(".terraform.lock.hcl", fmt.Sprintf(entry+entry, "tls", version, "aws", version))
}

func TestAProvidersUpgradeIsAnInferredRoot(t *testing.T) {
	w := enterApplied(t, "edit-outside-the-module")
	w.edit(template)
	w.lock("5.0.0")
	w.commit()
	w.lock("6.0.0")
	w.wantRoots("?provider.aws upgrade")
	w.wantSaid(nil, ".terraform.lock.hcl:5 takes provider.aws from 5.0.0 to 6.0.0")

	w.git("rm", "-f", ".terraform.lock.hcl")
	w.write("versions.tf", "terraform {\n  required_providers {\n    aws = {\n      source  = \"hashicorp/aws\"\n      version = \"~> 5.0\"\n    }\n  }\n}\n")
	w.commit()
	w.replace("versions.tf", "5.0", "6.0")
	w.wantSaid(nil, "versions.tf:5 takes provider.aws from ~> 5.0 to ~> 6.0")
}

func TestANewDefaultComesFromTheUpgrade(t *testing.T) {
	w := enterApplied(t, "edits-among-others")
	w.edit(template, variables, "main.tf")
	change := []string{"resource_changes", "0", "change"}
	w.plan = editedJSON(w.plan, `[["made_up"]]`, append(change, "replace_paths")...)
	w.plan = editedJSON(w.plan, `"on"`, append(change, "after", "made_up")...)
	w.lock("5.0.0")
	w.commit()
	w.wantRoots("?aws_launch_configuration.app mismatch")
	w.lock("6.0.0")
	w.wantRoots("?provider.aws upgrade")
	w.wantSaid(nil, "verdict unknown", "from 5.0.0 to 6.0.0", "keep_deployed_value")
}

func TestAChangeThatComesBackIsNoUpgrade(t *testing.T) {
	w := enterApplied(t, "provider-upgrade")
	w.lock("5.0.0")
	w.commit()
	w.lock("6.0.0")
	w.wantRoots("aws_instance.encoded mismatch")
	w.wantSaid(nil, "takes provider.aws from 5.0.0 to 6.0.0")
}

// editedJSON sets the member that a path leads to. An element of an array is named by its index.
func editedJSON(document []byte, value string, path ...string) []byte {
	if len(path) == 0 {
		return []byte(value)
	}
	if bytes.HasPrefix(document, []byte("[")) {
		var elements []jsontext.Value
		check(json.Unmarshal(document, &elements))
		at := must(strconv.Atoi(path[0]))
		elements[at] = editedJSON(elements[at], value, path[1:]...)
		return must(json.Marshal(elements))
	}
	var members map[string]jsontext.Value
	check(json.Unmarshal(document, &members))
	members[path[0]] = editedJSON(members[path[0]], value, path[1:]...)
	return must(json.Marshal(members, json.Deterministic(true)))
}

func TestALinkThatLeadsElsewhereNowShowsNothing(t *testing.T) {
	w := enterApplied(t, "google-script-edited")
	script := must(filepath.Glob("*.sh*"))[0]
	check(os.Rename(script, "old.sh"))
	w.write("new.sh", string(must(os.ReadFile(w.path("src/"+script)))))
	if os.Symlink("old.sh", script) != nil {
		t.Skip("it needs symbolic links")
	}
	w.commit()
	check(cmp.Or(os.Remove(script), os.Symlink("new.sh", script)))
	w.commit()
	w.wantUnsaid("no revision in the Git history gives")
	w.wantSaid(nil, "a symbolic link to it has changed")
}
