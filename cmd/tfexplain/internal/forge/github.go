package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"
)

// gitHubThread also serves Gitea and Forgejo, which copy this part of the API.
type gitHubThread struct {
	client      *github.Client
	graphqlURL  *url.URL // nil on Gitea
	owner, repo string
	number      int
}

func connectGitHub(t *Target) (thread, error) {
	api := t.apiURL.String() + "/"
	client, err := github.NewClient(
		github.WithHTTPClient(t.httpClient()),
		// The client trusts the upload URL with the token too, and its default is GitHub's public one.
		github.WithURLs(&api, &api),
		github.WithAuthToken(t.token),
		github.WithUserAgent(userAgent),
		github.WithDisableRateLimitCheck(), // poster.retry does the waiting
	)
	if err != nil {
		return nil, err
	}
	owner, repo, _ := strings.Cut(t.repo, "/")
	return &gitHubThread{client: client, graphqlURL: t.graphqlURL, owner: owner, repo: repo, number: t.request}, nil
}

func (g *gitHubThread) self(ctx context.Context) (string, error) {
	user, _, err := g.client.Users.Get(ctx, "")
	if hasStatus(err, http.StatusForbidden) {
		if g.graphqlURL != nil {
			return g.appLogin(ctx)
		}
		user, err = g.userByReaction(ctx)
	}
	return strings.ToLower(user.GetLogin()), failureOf(err)
}

// userByReaction identifies a token that may not read /user, such as Forgejo's for one repository. The reply
// to a reaction names its author, and notifies nobody. That an edit succeeds would show nothing, since
// whoever can write to the repository may edit any comment.
func (g *gitHubThread) userByReaction(ctx context.Context) (*github.User, error) {
	const emoji = "eyes"
	reaction, reply, err := g.client.Reactions.CreateIssueReaction(ctx, g.owner, g.repo, g.number, emoji)
	// With status 200 the reaction was there before, and stays.
	if err != nil || reply.StatusCode != http.StatusCreated {
		return reaction.GetUser(), err
	}
	reactions := fmt.Sprintf("repos/%s/%s/issues/%d/reactions", g.owner, g.repo, g.number)
	request, err := g.client.NewRequest(ctx, http.MethodDelete, reactions, map[string]string{"content": emoji})
	if err == nil {
		_, err = g.client.Do(request, nil)
	}
	return reaction.GetUser(), err
}

// appLogin identifies an app's token, such as that of Actions, which may not read /user.
func (g *gitHubThread) appLogin(ctx context.Context) (string, error) {
	request, err := g.client.NewRequest(ctx, http.MethodPost, g.graphqlURL.String(), map[string]string{"query": "query { viewer { login } }"})
	if err != nil {
		return "", err
	}
	var answer struct {
		Data   struct{ Viewer struct{ Login string } }
		Errors []struct{ Type, Message string }
	}
	reply, err := g.client.Do(request, &answer)
	if err != nil {
		return "", failureOf(err)
	}
	if login := answer.Data.Viewer.Login; login != "" {
		// An app's comments always bear the suffix. Without it the name could be a person's.
		return strings.TrimSuffix(strings.ToLower(login), "[bot]") + "[bot]", nil
	}
	if len(answer.Errors) == 0 {
		return "", nil
	}
	// GraphQL reports its failures under status 200.
	statuses := map[string]int{"RATE_LIMITED": http.StatusTooManyRequests, "FORBIDDEN": http.StatusForbidden}
	return "", &requestError{status: statuses[answer.Errors[0].Type], header: reply.Header, message: answer.Errors[0].Message}
}

func (g *gitHubThread) list(ctx context.Context, page int) ([]postedComment, int, error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: pageSize}}
	found, reply, err := g.client.Issues.ListComments(ctx, g.owner, g.repo, g.number, options)
	if err := checkReply(err, found != nil); err != nil {
		return nil, 0, err
	}
	comments := make([]postedComment, len(found))
	for i, c := range found {
		comments[i] = postedComment{id: commentID{comment: c.GetID()}, author: strings.ToLower(c.GetUser().GetLogin()), body: c.GetBody()}
	}
	return comments, reply.NextPage, nil
}

func (g *gitHubThread) create(ctx context.Context, body string) error {
	stored, _, err := g.client.Issues.CreateComment(ctx, g.owner, g.repo, g.number, github.IssueCommentRequest{Body: body})
	return checkReply(err, stored.GetID() != 0)
}

func (g *gitHubThread) update(ctx context.Context, id commentID, body string) error {
	stored, _, err := g.client.Issues.UpdateComment(ctx, g.owner, g.repo, id.comment, github.IssueCommentRequest{Body: body})
	return checkReply(err, stored.GetID() != 0)
}

func (g *gitHubThread) remove(ctx context.Context, id commentID) error {
	_, err := g.client.Issues.DeleteComment(ctx, g.owner, g.repo, id.comment)
	return failureOf(err)
}
