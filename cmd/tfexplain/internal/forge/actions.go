package forge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The refs of a pull request's own run, and of its run in a merge queue.
var pullRefPattern = regexp.MustCompile(`^refs/(?:pull/(\d+)/(?:merge|head)|heads/gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+)$`)

// detectActionsJob reads what GitHub Actions tells a job. The runners of Gitea and Forgejo tell it the same way.
func (t *Target) detectActionsJob(opts Options, env variables) error {
	if err := t.setRepo(opts.Repo, "GITHUB_REPOSITORY", env("GITHUB_REPOSITORY"), ownerAndName, "OWNER/NAME"); err != nil {
		return err
	}
	event, err := readActionsEvent(env("GITHUB_EVENT_PATH"))
	if err != nil {
		return err
	}
	eventName := env("GITHUB_EVENT_NAME")
	t.request = cmp.Or(opts.Request, event.pullNumber(), pullNumberOfRef(env("GITHUB_REF")))
	t.requestOptional = eventName == "workflow_run" || eventName == "merge_group"
	// pull_request_target exists to give these requests a token that can write.
	t.readOnly = event.fromForkOrDependabot() && eventName != "pull_request_target"
	t.commit = cmp.Or(opts.Commit, checkedOutCommit(env("GITHUB_WORKSPACE")), env("GITHUB_SHA"))
	return nil
}

func pullNumberOfRef(ref string) (number int) {
	if match := pullRefPattern.FindStringSubmatch(ref); match != nil {
		number, _ = strconv.Atoi(match[1] + match[2])
	}
	return number
}

// checkedOutCommit asks git, because a workflow may check out another commit than GITHUB_SHA.
func checkedOutCommit(workspace string) string {
	if workspace == "" {
		return ""
	}
	// Where git fails, it prints nothing.
	out, _ := exec.Command("git", "--git-dir", filepath.Join(workspace, ".git"), "rev-parse", "--verify", "HEAD").Output()
	return strings.TrimSpace(string(out))
}

// actionsEvent holds the parts of the webhook payloads that can name a pull request.
type actionsEvent struct {
	Number      int
	PullRequest struct {
		Number     int
		User       struct{ Login string }
		Head, Base struct{ Repo *eventRepository }
	} `json:"pull_request"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	WorkflowRun struct {
		PullRequests []struct{ Number int } `json:"pull_requests"`
	} `json:"workflow_run"`
}

type eventRepository struct {
	FullName string `json:"full_name"`
	Fork     bool
}

func readActionsEvent(path string) (actionsEvent, error) {
	var event actionsEvent
	if path == "" {
		return event, nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return event, fmt.Errorf("reading the event at GITHUB_EVENT_PATH: %w", err)
	}
	return event, nil
}

func (e actionsEvent) pullNumber() int {
	switch {
	case e.PullRequest.Number != 0:
		return e.PullRequest.Number
	case e.Issue.PullRequest != nil:
		return e.Issue.Number
	case len(e.WorkflowRun.PullRequests) == 1:
		return e.WorkflowRun.PullRequests[0].Number
	}
	return e.Number
}

func (e actionsEvent) fromForkOrDependabot() bool {
	head, base := e.PullRequest.Head.Repo, e.PullRequest.Base.Repo
	switch {
	case e.PullRequest.User.Login == "dependabot[bot]":
		return true
	case base == nil:
		return head != nil && head.Fork
	}
	// A deleted fork leaves no head. The head's "fork" field would also be true for a request within a fork.
	return head == nil || !strings.EqualFold(head.FullName, base.FullName)
}
