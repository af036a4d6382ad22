package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
)

var inActions = map[string]string{"GITHUB_ACTIONS": "true"}

func (r sarifResult) place() string {
	where := r.Locations[0].Physical
	return fmt.Sprintf("%s:%d", where.Artifact.URI, where.Region.StartLine)
}

// enterSubfolder puts a case's source at envs/prod of a repository without commits, and goes to the top.
func (c recorded) enterSubfolder(t *testing.T) {
	t.Chdir(t.TempDir())
	check(os.Mkdir(".git", 0o755))
	c.copySource(filepath.Join("envs", "prod"))
}

func TestEverySARIFResultIsInAFileOfTheRepository(t *testing.T) {
	for _, c := range recordedCases() {
		t.Run(c.name, func(t *testing.T) {
			c.enterSubfolder(t)
			write(t, "README.md", nil)
			for _, flags := range [][]string{nil, {"--source", "envs/prod"}} {
				for _, result := range sarifResults(t, c.plan, flags...) {
					where := result.Locations[0].Physical
					if _, err := os.Stat(where.Artifact.URI); err != nil || where.Region.StartLine < 1 {
						t.Errorf("with %q, %s is at %s", flags, result.RuleID, result.place())
					}
				}
			}
		})
	}
}

func TestMarksGoToTheEdit(t *testing.T) {
	c := recordedCase("edit-outside-the-module")
	t.Chdir(c.repository(t))
	if place := sarifResults(t, c.plan)[0].place(); place != "boot.sh.tftpl:2" {
		t.Errorf("the result is at %s", place)
	}
	wantIn(t, runWith(inActions, c.plan).stderr, "::notice file=boot.sh.tftpl,line=2,title=tfexplain%3A module.web.aws_instance.this::")
}

func TestMarksInADownloadedModuleGoToItsCall(t *testing.T) {
	c := recordedCase("edit-outside-the-module")
	c.enterCopy(t)
	const local, remote = `"./web"`, `"acme/web/aws"`
	check(os.MkdirAll(".terraform/modules", 0o755))
	check(os.Rename("web", ".terraform/modules/web"))
	write(t, ".terraform/modules/modules.json", []byte(`{"Modules":[{"Key":"web","Dir":".terraform/modules/web"}]}`))
	write(t, "main.tf", bytes.Replace(append([]byte("\n\n"), must(os.ReadFile("main.tf"))...), []byte(local), []byte(remote), 1))
	if place := sarifResults(t, bytes.Replace(c.plan, []byte(local), []byte(remote), 1))[0].place(); place != "main.tf:3" {
		t.Errorf("the result is at %s", place)
	}
}

func TestCodeQualityReport(t *testing.T) {
	c := recordedCase("ignore-changes-misses")
	c.enterSubfolder(t)
	var issues []struct {
		Description string `json:"description"`
		Check       string `json:"check_name"`
		Fingerprint string `json:"fingerprint"`
		Severity    string `json:"severity"`
		Location    struct {
			Path  string         `json:"path"`
			Lines map[string]int `json:"lines"`
		} `json:"location"`
	}
	check(json.Unmarshal([]byte(output(t, c.plan, "--source", "envs/prod", "--format", "gitlab")), &issues))
	if len(issues) != 2 || issues[0].Fingerprint == issues[1].Fingerprint {
		t.Fatalf("%+v", issues)
	}
	note := issues[1]
	if note.Check != "ignore_changes_misses" || note.Severity != "major" || note.Location.Path != "envs/prod/main.tf" || note.Location.Lines["begin"] != 5 {
		t.Errorf("%+v", note)
	}
	wantIn(t, note.Description, c.Findings[0].Address, "ignore_changes")
	if clean := output(t, recordedCase("no-changes").plan, "--format", "gitlab"); clean != "[]\n" {
		t.Errorf("a clean plan gives %q", clean)
	}
}

func TestAnnotationsLeaveStandardOutputAlone(t *testing.T) {
	c := recordedCase("two-roots")
	c.enterSubfolder(t)
	for _, args := range [][]string{{}, {"--format", "json"}, {"--format", "sarif"}, {"comment", "--dry-run", "--forge", "gitlab"}} {
		args = append(args, "--source", "envs/prod")
		done := runWith(inActions, c.plan, args...)
		if plain := output(t, c.plan, args...); done.stdout != plain {
			t.Errorf("%q prints something else in Actions:\n%s", args, udiff.Unified("plain", "actions", plain, done.stdout))
		}
		wantIn(t, done.stderr, "::warning file=envs/prod/main.tf,line=")
		if quiet := runWith(inActions, c.plan, append(args, "--no-annotations")...); quiet.stderr != "" {
			t.Errorf("%q with --no-annotations: %s", args, quiet.stderr)
		}
	}
}

func TestAnnotationsKeepAPlansTextAsText(t *testing.T) {
	c := recordedCase("awkward-keys")
	t.Chdir(t.TempDir())
	check(os.Mkdir(".git", 0o755))
	c.copySource("a,b:c%0A")
	lines := strings.Split(strings.TrimSpace(runWith(inActions, c.plan, "--source", "a,b:c%0A").stderr), "\n")
	for _, line := range lines {
		properties, _, _ := strings.Cut(strings.TrimPrefix(line, "::warning "), "::")
		if !strings.HasPrefix(properties, "file=a%2Cb%3Ac%250A/") || strings.Count(properties, ",") != 2 || strings.Contains(line, "##[") {
			t.Errorf("%s", line)
		}
	}
}

func TestAnnotationsStopAtWhatGitHubKeeps(t *testing.T) {
	stack := synth.NewStack()
	for n := range 14 {
		stack.Server(fmt.Sprintf("node%d", n), synth.Seed)
	}
	lines := strings.Split(runWith(inActions, enter(t, stack)).stderr, "\n")
	if warnings := slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "::warning ") }); len(warnings) != 10 {
		t.Errorf("%d warnings", len(warnings))
	}
}

// enterRepository makes the current folder a repository with the case's source as applied and as planned.
func (c recorded) enterRepository(t *testing.T) *workingCopy {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(c.repository(t))
	return &workingCopy{t: t, recorded: c}
}

// linksOf returns where the comment's links lead, each as FILE#LINE.
func linksOf(t *testing.T, plan []byte, commit string, args ...string) (links []string) {
	t.Helper()
	body := output(t, plan, append([]string{"comment", "--dry-run", "--verbose", "--forge", "github", "--repo", "acme/infra", "--commit", commit}, args...)...)
	for _, match := range regexp.MustCompile(`/blob/\w+/([^)]*)`).FindAllStringSubmatch(body, -1) {
		links = append(links, match[1])
	}
	slices.Sort(links)
	return slices.Compact(links)
}

func TestLinksFromAMergedTreeLeadToTheLinesOfTheLinkedCommit(t *testing.T) {
	w := recordedCase("edit-outside-the-module").enterRepository(t)
	plan, request := w.plan, w.git("rev-parse", "HEAD")
	w.git("checkout", "--detach", "HEAD~")
	for _, name := range append(must(filepath.Glob("*.tf")), must(filepath.Glob("web/*.tf"))...) {
		write(t, name, append([]byte("# One.\n# Two.\n# Three.\n"), must(os.ReadFile(name))...))
	}
	target := w.commit()
	w.git("checkout", request)
	check(fixtures.Age("."))
	want := linksOf(t, plan, request)

	w.git("merge", "--no-edit", target)
	check(fixtures.Age("."))
	if got := linksOf(t, plan, request[:12]); !slices.Equal(got, want) || len(want) < 2 {
		t.Errorf("the links are %q, want %q", got, want)
	}
	if inMerge := linksOf(t, plan, w.git("rev-parse", "HEAD")); slices.Equal(inMerge, want) || len(inMerge) != len(want) {
		t.Errorf("the links to the merge are %q, and to the request %q", inMerge, want)
	}
	// The target lacks the edited line.
	if got := linksOf(t, plan, target); slices.Contains(got, "boot.sh.tftpl#L2") || !slices.Contains(want, "boot.sh.tftpl#L2") {
		t.Errorf("the links to the target are %q, and to the request %q", got, want)
	}
}

func TestAnnotationsFromATrialMergeGoToTheLinesOfTheRequest(t *testing.T) {
	c := recordedCase("ignore-changes-misses")
	w := c.enterRepository(t)
	w.git("commit", "--allow-empty", "--message=Request")
	request, source := w.git("rev-parse", "HEAD"), must(os.ReadFile("main.tf"))
	lines := regexp.MustCompile(`file=main.tf,line=\d+`)
	want, inRequest := lines.FindAllString(runWith(inActions, c.plan).stderr, -1), sarifResults(t, c.plan)[0].place()

	w.git("checkout", "--detach", "HEAD~")
	write(t, "main.tf", append([]byte("# One.\n# Two.\n"), source...))
	w.git("commit", "--all", "--message=Target")
	w.git("merge", "--no-edit", request)
	job := map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_REF": "refs/pull/7/merge", "GITHUB_SHA": w.git("rev-parse", "HEAD")}
	if got := lines.FindAllString(runWith(job, c.plan).stderr, -1); !slices.Equal(got, want) || len(want) == 0 {
		t.Errorf("the annotations are at %q, want %q", got, want)
	}
	// Code scanning takes the lines of the merge, and moves them itself.
	if place := sarifResults(t, c.plan)[0].place(); place == inRequest {
		t.Errorf("the result stays at %s", place)
	}
}

func TestBitbucketsFreshCheckoutIsWhatAnEarlierStepPlanned(t *testing.T) {
	c := recordedCase("deferred-and-wrapper-edited")
	w := c.enterRepository(t)
	w.git("commit", "--allow-empty", "--message=Request")
	request := w.git("rev-parse", "HEAD")
	target := w.git("commit-tree", "-p", "HEAD~", "-m", "Target", "HEAD^{tree}")
	// The clone is newer than the plan.
	touch("main.tf")
	wantTrusted := func(want bool, commit, destination string) {
		t.Helper()
		done := runWith(map[string]string{"BITBUCKET_COMMIT": commit, "BITBUCKET_PR_DESTINATION_COMMIT": destination}, c.plan, "--format", "json")
		if got := strings.Contains(done.stdout, `"verdict": "real"`); got != want {
			t.Errorf("with the commits %q and %q, a verdict is given: %t", commit, destination, got)
		}
	}
	wantTrusted(true, request[:12], "")
	wantTrusted(false, request[:4], "")
	w.git("merge", "--no-edit", target)
	wantTrusted(true, request[:12], target[:12])
	wantTrusted(false, request[:12], "")
}

const anyCommit = "0123456789ab"

// wantAllAt checks the files that the comment links to, and those that the plan's and lint's results are in.
func wantAllAt(t *testing.T, plan []byte, source string, linked, marked []string) {
	t.Helper()
	check(fixtures.Age("."))
	var files []string
	for _, link := range linksOf(t, plan, anyCommit, "--source", source) {
		files = append(files, strings.Split(link, "#")[0])
	}
	if files = slices.Compact(files); !slices.Equal(files, linked) {
		t.Errorf("the links lead to %q, want %q", files, linked)
	}
	files = nil
	for _, result := range append(sarifResults(t, plan, "--source", source), sarifResults(t, nil, "lint", source)...) {
		files = append(files, result.Locations[0].Physical.Artifact.URI)
	}
	slices.Sort(files)
	if files = slices.Compact(files); !slices.Equal(files, marked) {
		t.Errorf("the results are in %q, want %q", files, marked)
	}
}

func TestLinksAndMarksFollowSymbolicLinks(t *testing.T) {
	c := recordedCase("drift-through-module")
	c.enterSubfolder(t)
	for _, name := range []string{"main.tf", "modules"} {
		check(os.Rename("envs/prod/"+name, name))
		if err := os.Symlink("../../"+name, "envs/prod/"+name); err != nil {
			t.Skip(err)
		}
	}
	wantAllAt(t, c.plan, "envs/prod", []string{"main.tf", "modules/group/main.tf"}, []string{"main.tf", "modules/group/main.tf"})
}

func TestLinksAndMarksStayOutOfSubmodules(t *testing.T) {
	c := recordedCase("drift-through-module")
	w := c.enterRepository(t)
	whole, modules := must(os.Getwd()), filepath.Join(t.TempDir(), "modules")
	check(os.Rename("modules", modules))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message=Modules"}} {
		w.git(append([]string{"-C", modules}, args...)...)
	}
	w.git("commit", "--all", "--message=Move the modules out")
	w.git("-c", "protocol.file.allow=always", "submodule", "add", modules, "modules")
	w.git("commit", "--message=Add the submodule")
	wantAllAt(t, c.plan, ".", []string{"main.tf"}, []string{"main.tf"})
	if place := sarifResults(t, c.plan)[0].place(); place != "main.tf:14" {
		t.Errorf("the result is at %s, and not at the module's call", place)
	}

	t.Chdir(t.TempDir())
	w.git("init")
	w.git("-c", "protocol.file.allow=always", "submodule", "add", whole, "infra")
	w.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
	wantAllAt(t, c.plan, "infra", nil, []string{".gitmodules"})
}
