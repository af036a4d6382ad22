package forge

import (
	"cmp"
	"regexp"
	"strings"
)

var bitbucket = platform{
	kind:         "bitbucket",
	name:         "Bitbucket",
	commentLimit: 32_767, // Cloud states no limit, and this is that of Data Center
	showsHTML:    true,

	publicServer:  "https://bitbucket.org",
	apiPath:       "/2.0",
	hosted:        regexp.MustCompile(`^bitbucket\.org$`),
	hostedAPIPath: "/2.0",
	fileLink:      linkByPath("src", "lines-"),

	noRepo:          "no repository: pass --repo WORKSPACE/NAME or set BITBUCKET_REPO_FULL_NAME",
	noRequest:       "pass --request, or run in a pull-requests pipeline, which sets BITBUCKET_PR_ID",
	noToken:         "no token: set BITBUCKET_TOKEN to a repository access token, or to EMAIL:API_TOKEN",
	badToken:        "check that BITBUCKET_TOKEN holds a valid access token, or EMAIL:API_TOKEN",
	needsPermission: `BITBUCKET_TOKEN needs the "pullrequest" scope, and a person's token must also read the user`,

	detect:  (*Target).detectBitbucket,
	connect: connectBitbucket,
}

func (t *Target) detectBitbucket(opts Options, env variables) error {
	t.locateServer(opts, env, "", "")
	t.request = cmp.Or(opts.Request, env.number("BITBUCKET_PR_ID"))
	t.commit = cmp.Or(opts.Commit, env("BITBUCKET_COMMIT"))
	t.token = env.token("BITBUCKET_TOKEN")
	t.personalToken = strings.Contains(t.token, ":")
	return t.setRepo(opts.Repo, "BITBUCKET_REPO_FULL_NAME", env("BITBUCKET_REPO_FULL_NAME"), ownerAndName, "WORKSPACE/NAME")
}
