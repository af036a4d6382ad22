package forge

import (
	"context"
	"net/url"
)

// platform is everything that differs between the forges.
type platform struct {
	name         string
	commentLimit int    // bytes
	blobPath     string // between the repository and the commit in a file's URL

	publicServer string
	apiVariable  string
	siteVariable string
	apiOf        func(server *url.URL) *url.URL
	serverOf     func(api *url.URL) *url.URL

	noRepo, noRequest, noToken string
	badToken, needsPermission  string

	connect func(*Target) (thread, error)
}

// thread is the comments of one pull or merge request. Its methods never
// retry, and report a failed request as a *requestError.
type thread interface {
	// self returns the token's account, in the form of postedComment.author.
	self(ctx context.Context) (string, error)
	// list returns one page, oldest first, and the next page's number or 0.
	list(ctx context.Context, page int) ([]postedComment, int, error)
	create(ctx context.Context, body string) error
	update(ctx context.Context, id int64, body string) error
	remove(ctx context.Context, id int64) error
}

type postedComment struct {
	id     int64
	author string
	body   string
}

const (
	pageSize  = 100 // the most that either forge allows
	userAgent = "tfexplain"
)
