package forge

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/google/go-github/v93/github"
)

// gitHubEvent holds the parts of the webhook payloads that can name a pull request.
type gitHubEvent struct {
	Number      int                 `json:"number"`
	PullRequest *github.PullRequest `json:"pull_request"`
	Issue       *github.Issue       `json:"issue"`
	WorkflowRun *github.WorkflowRun `json:"workflow_run"`
}

func readGitHubEvent(path string) (gitHubEvent, error) {
	var event gitHubEvent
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

func (e gitHubEvent) pullNumber() int {
	switch {
	case e.PullRequest.GetNumber() != 0:
		return e.PullRequest.GetNumber()
	case e.Issue != nil && e.Issue.IsPullRequest():
		return e.Issue.GetNumber()
	case e.WorkflowRun != nil && len(e.WorkflowRun.PullRequests) == 1:
		return e.WorkflowRun.PullRequests[0].GetNumber()
	}
	return e.Number
}

func (e gitHubEvent) fromForkOrDependabot() bool {
	if e.PullRequest.GetUser().GetLogin() == "dependabot[bot]" {
		return true
	}
	// The head's "fork" field would also be true for a request within a forked repository.
	head, base := e.PullRequest.GetHead().GetRepo(), e.PullRequest.GetBase().GetRepo()
	if base == nil {
		return head.GetFork()
	}
	return !strings.EqualFold(head.GetFullName(), base.GetFullName())
}
