package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
)

type bitbucketThread struct {
	client          restClient
	api, commentsAt string
	personalToken   bool
}

type bitbucketAccount struct{ UUID, Type string }

type bitbucketComment struct {
	ID      int64
	Deleted bool
	Content struct{ Raw string }
	User    bitbucketAccount
}

func connectBitbucket(t *Target) (thread, error) {
	authorization := "Bearer " + t.token
	if t.personalToken {
		authorization = basicAuthorization(t.token)
	}
	return &bitbucketThread{
		client:        newRESTClient(t, authorization),
		api:           t.apiURL.String(),
		commentsAt:    fmt.Sprintf("%s/repositories/%s/pullrequests/%d/comments", t.apiURL, t.repo, t.request),
		personalToken: t.personalToken,
	}, nil
}

func (b *bitbucketThread) self(ctx context.Context) (string, error) {
	var account bitbucketAccount
	err := b.client.call(ctx, http.MethodGet, b.api+"/user", nil, &account)
	// An access token is refused here with either status. It is valid, since it has just listed the comments.
	if !b.personalToken && (hasStatus(err, http.StatusForbidden) || hasStatus(err, http.StatusUnauthorized)) {
		return "", errNamelessBot
	}
	return account.UUID, err
}

func (b *bitbucketThread) list(ctx context.Context, page int) ([]postedComment, int, error) {
	var listing struct {
		Values []bitbucketComment
		Next   string
	}
	err := b.client.call(ctx, http.MethodGet, fmt.Sprintf("%s?pagelen=%d&page=%d", b.commentsAt, pageSize, page), nil, &listing)
	var comments []postedComment
	for _, c := range listing.Values {
		if !c.Deleted {
			comments = append(comments, postedComment{id: commentID{comment: c.ID}, author: c.User.UUID, body: c.Content.Raw, byBot: c.User.Type == "app_user"})
		}
	}
	next, linkErr := pageOfLink(listing.Next)
	return comments, next, cmp.Or(checkReply(err, listing.Values != nil), linkErr)
}

func (b *bitbucketThread) create(ctx context.Context, body string) error {
	return b.store(ctx, http.MethodPost, b.commentsAt, body)
}

func (b *bitbucketThread) update(ctx context.Context, id commentID, body string) error {
	return b.store(ctx, http.MethodPut, b.commentAt(id), body)
}

func (b *bitbucketThread) store(ctx context.Context, method, url, body string) error {
	var stored bitbucketComment
	err := b.client.call(ctx, method, url, map[string]map[string]string{"content": {"raw": body}}, &stored)
	return checkReply(err, stored.ID != 0)
}

func (b *bitbucketThread) remove(ctx context.Context, id commentID) error {
	return b.client.call(ctx, http.MethodDelete, b.commentAt(id), nil, nil)
}

func (b *bitbucketThread) commentAt(id commentID) string {
	return fmt.Sprintf("%s/%d", b.commentsAt, id.comment)
}
