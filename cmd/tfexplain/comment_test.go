package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfexplain/fixtures"
	"tfexplain/fixtures/forgetest"
	"tfexplain/fixtures/synth"
)

// No test may reach a real forge, whatever address the command falls back on.
func init() {
	http.DefaultTransport.(*http.Transport).Proxy = func(request *http.Request) (*url.URL, error) {
		if request.URL.Hostname() != "127.0.0.1" {
			panic("a test sent a request to " + request.URL.Host)
		}
		return nil, nil
	}
}

// comment runs the command as a CI job would, and checks its exit status and that the token stays unprinted.
func comment(t *testing.T, server *forgetest.Server, status int, plan []byte, args ...string) result {
	t.Helper()
	done := runWith(server.Env, plan, slices.Concat([]string{"comment"}, server.Flags(), args)...)
	if done.status != status || strings.Contains(done.stdout+done.stderr, forgetest.Token) {
		t.Fatalf("exit %d, want %d: %s", done.status, status, done.stderr)
	}
	return done
}

func onlyComment(t *testing.T, server *forgetest.Server) string {
	t.Helper()
	if count := len(server.Comments()); count != 1 {
		t.Fatalf("%d comments, want 1", count)
	}
	return server.Comments()[0].Body
}

func TestOneCommentFollowsThePlan(t *testing.T) {
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		clean, needless := recordedCase("no-changes"), recordedCase("two-roots")
		if comment(t, server, 0, clean.plan); len(server.Comments()) > 0 {
			t.Fatal("a clean plan got a comment")
		}
		comment(t, server, 0, needless.plan)
		wantIn(t, onlyComment(t, server), "1 replacement, verdict unknown")

		for range 2 {
			comment(t, server, 2, needless.plan, append(needless.levels()[1], "--fail-on", "needless")...)
		}
		wantIn(t, onlyComment(t, server), "1 replacement, needless")
		if updates := server.Calls(forgetest.Update); updates != 1 {
			t.Errorf("%d updates, want 1", updates)
		}

		comment(t, server, 1, []byte("{"))
		wantIn(t, onlyComment(t, server), "1 replacement, needless")
		comment(t, server, 0, bytes.Replace(clean.plan, []byte(`"errored":false`), []byte(`"errored":true`), 1))
		if body := onlyComment(t, server); strings.Contains(body, "resolved") {
			t.Errorf("an errored plan resolves the comment:\n%s", body)
		}
		for cause, unreadable := range unreadableForms() {
			comment(t, server, 1, slices.Concat(clean.plan, []byte("\n"), unreadable))
			if body := onlyComment(t, server); strings.Contains(body, "resolved") {
				t.Errorf("a plan that is unreadable for %q resolves the comment", cause)
			}
		}
		comment(t, server, 0, clean.plan)
		wantIn(t, onlyComment(t, server), "resolved")
	})
}

func TestCommentSurvivesALostReplyARateLimitAndAServerError(t *testing.T) {
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		now := map[string]string{"Retry-After": "0"}
		server.Fail(forgetest.List, forgetest.Fault{Status: http.StatusTooManyRequests, Header: now})
		server.Fail(forgetest.Create, forgetest.Fault{Status: http.StatusBadGateway, Header: now, Applied: true})
		comment(t, server, 0, recordedCase("two-roots").plan)
		wantIn(t, onlyComment(t, server), "aws_launch_configuration.app")
	})
}

func TestCommentLinksToTheCommitAndPostsNoSource(t *testing.T) {
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		c, repository := recordedCase("secrets-in-script"), t.TempDir()
		source := filepath.Join(repository, "envs", "prod")
		check(errors.Join(os.Mkdir(filepath.Join(repository, ".git"), 0o755), fixtures.CopyAged(source, c.path("src"))))
		comment(t, server, 0, c.plan, "--source", source)
		body := onlyComment(t, server)
		link := map[string]string{
			"github":    "/acme/infra/blob/COMMIT/envs/prod/main.tf#L30)",
			"gitlab":    "/acme/infra/-/blob/COMMIT/envs/prod/main.tf#L30)",
			"gitea":     "/acme/infra/src/commit/COMMIT/envs/prod/main.tf#L30)",
			"bitbucket": "/acme/infra/src/COMMIT/envs/prod/main.tf#lines-30)",
			"azure":     "/acme/_git/infra?path=/envs/prod/main.tf&version=GCCOMMIT&line=30&",
		}[server.Kind]
		wantIn(t, body, server.URL+strings.Replace(link, "COMMIT", forgetest.Commit, 1), "`tfexplain fix`")
		if server.Kind == "bitbucket" && strings.Contains(body, "<") {
			t.Errorf("Bitbucket would show HTML as text:\n%s", body)
		}
		for _, secret := range c.Secrets {
			if strings.Contains(body, secret) {
				t.Errorf("%s is posted", secret)
			}
		}
	})
}

func TestForbiddenCommentStillReachesTheLog(t *testing.T) {
	plan := recordedCase("two-roots").plan
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		server.Fail(forgetest.Create, forgetest.Forbidden())
		done := comment(t, server, 1, plan)
		wantIn(t, done.stdout, "aws_launch_configuration.app")
		wantIn(t, done.stderr, "permission denied", " needs the ")
	})
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		server.FromFork(t)
		summary := filepath.Join(t.TempDir(), "summary.md")
		server.Env["GITHUB_STEP_SUMMARY"] = summary
		wantIn(t, comment(t, server, 0, plan).stdout, "aws_launch_configuration.app")
		wantIn(t, string(must(os.ReadFile(summary))), "### tfexplain: 1 replacement")
	})
}

func TestOversizeCommentLosesDetailBeforeFindings(t *testing.T) {
	fleet := func(t *testing.T, servers, length int) []byte {
		stack := synth.NewStack()
		for n := range servers {
			stack.Server(fmt.Sprintf("node%d_%s", n, strings.Repeat("x", length)), synth.Seed)
		}
		return enter(t, stack)
	}
	forgetest.OnEveryForge(t, func(t *testing.T, server *forgetest.Server) {
		// The rows of this many servers fit, and their explanations do not.
		fitting, length := 40, server.MaxBody()/60
		comment(t, server, 0, fleet(t, fitting, length), "--verbose")
		body := onlyComment(t, server)
		wantIn(t, body, "Left out to fit the size limit: ")
		if rows := strings.Count(body, "| **needless** |"); rows != fitting || markdownFault(body) != "" {
			t.Errorf("%d rows of %d; %s", rows, fitting, markdownFault(body))
		}

		comment(t, server, 0, fleet(t, 2*fitting, length))
		body = onlyComment(t, server)
		missing := 2*fitting - strings.Count(body, "| **needless** |")
		wantIn(t, body, fmt.Sprintf("%d replacements, all needless", 2*fitting), fmt.Sprintf("%d rows with %d findings", missing, missing))
		if fault := markdownFault(body); fault != "" {
			t.Error(fault)
		}
	})
}

func TestDryRunNeedsNoServer(t *testing.T) {
	wantIn(t, output(t, recordedCase("two-roots").plan, "comment", "--dry-run", "--key", "prod"), "<!-- tfexplain key:", "### tfexplain for `prod`: 1 replacement")
}

func TestRunsThatMayHaveNoRequestDoNotFailForIt(t *testing.T) {
	plan, event := recordedCase("two-roots").plan, filepath.Join(t.TempDir(), "event.json")
	write(t, event, []byte(`{"workflow_run":{"pull_requests":[]}}`))
	server := forgetest.NewGitHub(t)
	server.Env["GITHUB_EVENT_PATH"], server.Env["GITHUB_EVENT_NAME"] = event, "push"
	comment(t, server, 1, plan)

	server.Env["GITHUB_EVENT_NAME"] = "workflow_run"
	wantIn(t, comment(t, server, 0, plan).stdout, "aws_launch_configuration.app")
	comment(t, server, 2, plan, "--fail-on", "any")

	server.Env["GITHUB_EVENT_NAME"] = "merge_group"
	server.Env["GITHUB_REF"] = fmt.Sprintf("refs/heads/gh-readonly-queue/main/pr-%d-%s", forgetest.Request, forgetest.Commit)
	comment(t, server, 0, plan)
	wantIn(t, onlyComment(t, server), "aws_launch_configuration.app")
}

func TestAFailedCommentDoesNotStopAtlantis(t *testing.T) {
	server, plan := forgetest.NewGitHub(t), recordedCase("two-roots").plan
	server.Env["ATLANTIS_TERRAFORM_VERSION"], server.Env["GITHUB_TOKEN"] = "1.15.5", "expired"
	done := comment(t, server, 0, plan)
	wantIn(t, done.stdout, "aws_launch_configuration.app")
	wantIn(t, done.stderr, "no comment was posted", "401")
	comment(t, server, 2, plan, "--fail-on", "any")
}

// recipe decodes the first YAML under a heading of the manual.
func recipe[T any](heading string) (decoded T) {
	page := strings.ReplaceAll(string(must(os.ReadFile(fixtures.Path("..", "docs", "pull-requests.md")))), "\r", "")
	_, section, _ := strings.Cut(page, "# "+heading+"\n")
	check(yaml.Unmarshal([]byte(strings.TrimPrefix(strings.Split(section, "```")[1], "yaml")), &decoded))
	return decoded
}

// runScript runs a job's script in the current folder, where the plan is made already.
func runScript(t *testing.T, variables map[string]string, script ...string) string {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	job := exec.Command("bash", "-ec", "terraform() { :; }\n"+strings.Join(script, "\n"))
	job.Env = []string{"PATH=" + os.Getenv("PATH")}
	for name, value := range variables {
		job.Env = append(job.Env, name+"="+value)
	}
	printed, err := job.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return string(printed)
}

func (c recorded) enterPlanned(t *testing.T) {
	c.enterCopy(t)
	write(t, "plan.json", c.plan)
	write(t, "plan.tfplan", must(os.ReadFile(c.path("plan.tfplan"))))
}

func TestGitLabRecipeGivesTheWidgetBothReports(t *testing.T) {
	jobs := recipe[map[string]struct {
		Rules     []struct{ If string }
		Script    []string
		Artifacts struct{ Reports map[string]string }
	}]("GitLab CI")
	server, reports := forgetest.NewGitLab(t), map[string]string{}
	for _, job := range jobs {
		recordedCase("two-roots").enterPlanned(t)
		runScript(t, server.Env, job.Script...)
		reports[job.Rules[0].If] = string(must(os.ReadFile(job.Artifacts.Reports["codequality"])))
	}
	wantIn(t, reports[`$CI_PIPELINE_SOURCE == "merge_request_event"`], `"check_name"`)
	wantIn(t, reports["$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"], "[]")
	wantIn(t, onlyComment(t, server), "1 replacement, needless")
}

func TestGiteaRecipeRunsOnADefaultRunner(t *testing.T) {
	job := recipe[struct {
		Jobs map[string]struct {
			RunsOn string `yaml:"runs-on"`
			Steps  []struct{ Run string }
		}
	}]("Gitea and Forgejo Actions").Jobs["plan"]
	wantIn(t, job.RunsOn, "ubuntu-")
	server := forgetest.NewGitea(t)
	recordedCase("two-roots").enterPlanned(t)
	runScript(t, server.Env, job.Steps[len(job.Steps)-1].Run)
	wantIn(t, onlyComment(t, server), "1 replacement, needless")
}

func TestActionReplansOnlyWhenAsked(t *testing.T) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	check(yaml.Unmarshal(must(os.ReadFile(fixtures.Path("..", "action.yml"))), &action))
	step, temp := action.Runs.Steps[1], t.TempDir()
	check(os.Mkdir(filepath.Join(temp, "tfexplain"), 0o755))
	check(os.WriteFile(filepath.Join(temp, "tfexplain", "tfexplain"), []byte("#!/bin/sh\necho \"$@\"\n"), 0o755))
	for replan, want := range map[string]string{"": " --replan=false ", "true": " --replan=true "} {
		replan = cmp.Or(replan, action.Inputs["replan"].Default)
		inputs, variables := map[string]string{"${{ inputs.plan }}": "plan", "${{ inputs.replan }}": replan}, map[string]string{"RUNNER_TEMP": temp}
		for name, expression := range step.Env {
			variables[name] = inputs[expression]
		}
		wantIn(t, runScript(t, variables, step.Run), want)
	}
}
