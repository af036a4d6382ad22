package forge

import (
	"context"
	"regexp"
)

// platform is everything that differs between the forges.
type platform struct {
	kind         string // the value of --forge
	name         string
	commentLimit int // bytes
	// showsHTML is true where HTML in a comment is printed as text.
	showsHTML bool

	// publicServer is empty for a forge that has no address which serves everyone.
	publicServer string
	// apiPath follows the website's address. A host that matches hosted has its API at api.HOST and hostedAPIPath instead.
	apiPath, hostedAPIPath string
	hosted                 *regexp.Regexp
	// fileLink returns the part of a file's URL that follows the repository. Line 0 means the whole file.
	fileLink func(commit, file string, line int) string

	// Each of these says what to do about one missing or refused setting.
	noServer, noRepo, noRequest, noToken string
	badToken, needsPermission            string

	detect  func(*Target, Options, variables) error
	connect func(*Target) (thread, error)
}

var platforms = []*platform{&gitHub, &gitLab, &azure, &bitbucket, &gitea}

// Kinds returns the values that Options.Forge may have.
func Kinds() []string {
	kinds := make([]string, len(platforms))
	for i, p := range platforms {
		kinds[i] = p.kind
	}
	return kinds
}

// thread is the comments of one pull or merge request. Its methods never
// retry, and report a failed request as a *requestError.
type thread interface {
	// self returns the token's account, in the form of postedComment.author, or "" if the server names none, or errNamelessBot.
	self(ctx context.Context) (string, error)
	// list returns one page, oldest first, and the next page's number or 0.
	list(ctx context.Context, page int) ([]postedComment, int, error)
	create(ctx context.Context, body string) error
	update(ctx context.Context, id commentID, body string) error
	remove(ctx context.Context, id commentID) error
}

// commentID has a discussion only on Azure DevOps, which numbers comments within each.
type commentID struct {
	discussion, comment int64
}

type postedComment struct {
	id     commentID
	author string
	body   string
	// byBot is set only by a forge whose bots cannot ask for their own account.
	byBot bool
}

const (
	pageSize  = 100 // the most that the forges allow
	userAgent = "tfexplain"
)
