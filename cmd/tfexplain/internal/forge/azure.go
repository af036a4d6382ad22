package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A server refuses a version that is newer than itself. This one is that of Azure DevOps Server 2019.
const azureAPIVersion = "?api-version=5.0"

// azureThread treats the first comment of each of the request's discussions as a comment on the request.
type azureThread struct {
	client                      restClient
	organization, discussionsAt string
}

type azureDiscussion struct {
	ID        int64
	IsDeleted bool
	Comments  []azureComment
}

type azureComment struct {
	ID        int64
	IsDeleted bool
	Content   string
	Author    struct{ ID string }
}

type azureText struct {
	Content string `json:"content"`
	Type    string `json:"commentType,omitempty"`
}

func connectAzure(t *Target) (thread, error) {
	authorization := "Bearer " + t.token
	if t.personalToken {
		authorization = basicAuthorization(":" + t.token)
	}
	client := newRESTClient(t, authorization)
	// Without this, a bad token is redirected to a sign-in page.
	client.header.Set("X-TFS-FedAuthRedirect", "Suppress")
	project, repo, _ := strings.Cut(t.repo, "/")
	return &azureThread{
		client:       client,
		organization: t.apiURL.String(),
		discussionsAt: fmt.Sprintf("%s/%s/_apis/git/repositories/%s/pullRequests/%d/threads",
			t.apiURL, url.PathEscape(project), url.PathEscape(repo), t.request),
	}, nil
}

func (a *azureThread) self(ctx context.Context) (string, error) {
	var connection struct{ AuthenticatedUser struct{ ID string } }
	err := a.client.call(ctx, http.MethodGet, a.organization+"/_apis/connectionData", nil, &connection)
	return connection.AuthenticatedUser.ID, err
}

// list gets everything in one reply.
func (a *azureThread) list(ctx context.Context, _ int) ([]postedComment, int, error) {
	var listing struct{ Value []azureDiscussion }
	err := a.client.call(ctx, http.MethodGet, a.discussionsAt+azureAPIVersion, nil, &listing)
	var comments []postedComment
	for _, discussion := range listing.Value {
		if discussion.IsDeleted || len(discussion.Comments) == 0 || discussion.Comments[0].IsDeleted {
			continue
		}
		first := discussion.Comments[0]
		comments = append(comments, postedComment{id: commentID{discussion.ID, first.ID}, author: first.Author.ID, body: first.Content})
	}
	return comments, 0, checkReply(err, listing.Value != nil)
}

// create gives the discussion no status. An active one would block the merge under a policy
// that comments be resolved, and a closed one would be folded away.
func (a *azureThread) create(ctx context.Context, body string) error {
	var stored azureDiscussion
	discussion := map[string][]azureText{"comments": {{Content: body, Type: "text"}}}
	err := a.client.call(ctx, http.MethodPost, a.discussionsAt+azureAPIVersion, discussion, &stored)
	return checkReply(err, stored.ID != 0)
}

func (a *azureThread) update(ctx context.Context, id commentID, body string) error {
	var stored azureComment
	err := a.client.call(ctx, http.MethodPatch, a.commentAt(id), azureText{Content: body}, &stored)
	return checkReply(err, stored.ID != 0)
}

func (a *azureThread) remove(ctx context.Context, id commentID) error {
	return a.client.call(ctx, http.MethodDelete, a.commentAt(id), nil, nil)
}

func (a *azureThread) commentAt(id commentID) string {
	return fmt.Sprintf("%s/%d/comments/%d%s", a.discussionsAt, id.discussion, id.comment, azureAPIVersion)
}
