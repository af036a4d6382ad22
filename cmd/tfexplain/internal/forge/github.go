package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"
)

// gitHubThread also serves Gitea and Forgejo, which copy this part of the API.
type gitHubThread struct {
	client      *github.Client
	forge       string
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
	return &gitHubThread{client: client, forge: t.platform.name, graphqlURL: t.graphqlURL, owner: owner, repo: repo, number: t.request}, nil
}

func (g *gitHubThread) self(ctx context.Context) (string, error) {
	user, reply, err := g.client.Users.Get(ctx, "")
	err = gitHubError(reply, err)
	if isForbidden(err) && g.graphqlURL != nil {
		return g.appLogin(ctx)
	}
	if isForbidden(err) {
		user, err = g.userByReaction(ctx)
	}
	if err == nil && user.GetLogin() == "" {
		err = errUnnamedAccount(g.forge)
	}
	return strings.ToLower(user.GetLogin()), err
}

// userByReaction identifies a token that may not read /user, such as Forgejo's for one repository. The reply
// to a reaction names its author, and notifies nobody. That an edit succeeds would show nothing, since
// whoever can write to the repository may edit any comment.
func (g *gitHubThread) userByReaction(ctx context.Context) (*github.User, error) {
	const emoji = "eyes"
	reaction, reply, err := g.client.Reactions.CreateIssueReaction(ctx, g.owner, g.repo, g.number, emoji)
	// With status 200 the reaction was there before, and stays.
	if err != nil || reply.StatusCode != http.StatusCreated {
		return reaction.GetUser(), gitHubError(reply, err)
	}
	reactions := fmt.Sprintf("repos/%s/%s/issues/%d/reactions", g.owner, g.repo, g.number)
	request, err := g.client.NewRequest(ctx, http.MethodDelete, reactions, map[string]string{"content": emoji})
	if err != nil {
		return nil, err
	}
	return reaction.GetUser(), gitHubError(g.client.Do(request, nil))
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
		return "", gitHubError(reply, err)
	}
	if login := answer.Data.Viewer.Login; login != "" {
		// An app's comments always bear the suffix. Without it the name could be a person's.
		return strings.TrimSuffix(strings.ToLower(login), "[bot]") + "[bot]", nil
	}
	if len(answer.Errors) == 0 {
		return "", errUnnamedAccount(g.forge)
	}
	// GraphQL reports its failures under status 200.
	failure := newRequestError(reply.Response, answer.Errors[0].Message, nil)
	switch answer.Errors[0].Type {
	case "RATE_LIMITED":
		failure.status = http.StatusTooManyRequests
	case "FORBIDDEN":
		failure.status = http.StatusForbidden
	}
	return "", failure
}

func (g *gitHubThread) list(ctx context.Context, page int) ([]postedComment, int, error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: pageSize}}
	found, reply, err := g.client.Issues.ListComments(ctx, g.owner, g.repo, g.number, options)
	if err != nil {
		return nil, 0, gitHubError(reply, err)
	}
	comments := make([]postedComment, len(found))
	for i, c := range found {
		comments[i] = postedComment{id: commentID{comment: c.GetID()}, author: strings.ToLower(c.GetUser().GetLogin()), body: c.GetBody()}
	}
	return comments, reply.NextPage, expectInReply(found != nil)
}

func (g *gitHubThread) create(ctx context.Context, body string) error {
	stored, reply, err := g.client.Issues.CreateComment(ctx, g.owner, g.repo, g.number, github.IssueCommentRequest{Body: body})
	return cmp.Or(gitHubError(reply, err), expectInReply(stored.GetID() != 0))
}

func (g *gitHubThread) update(ctx context.Context, id commentID, body string) error {
	stored, reply, err := g.client.Issues.UpdateComment(ctx, g.owner, g.repo, id.comment, github.IssueCommentRequest{Body: body})
	return cmp.Or(gitHubError(reply, err), expectInReply(stored.GetID() != 0))
}

func (g *gitHubThread) remove(ctx context.Context, id commentID) error {
	return gitHubError(g.client.Issues.DeleteComment(ctx, g.owner, g.repo, id.comment))
}

func gitHubError(reply *github.Response, err error) error {
	if err == nil {
		return nil
	}
	if reply == nil {
		return newRequestError(nil, err.Error(), err)
	}
	message := err.Error()
	if reply.StatusCode < 300 {
		message = unusableReply
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		message = refusal.Message
		for _, detail := range refusal.Errors {
			message += " " + detail.Message
		}
	}
	failure := newRequestError(reply.Response, message, err)
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		failure.message = "secondary rate limit: " + limit.Message
	}
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		failure.message = limit.Message
	}
	return failure
}
