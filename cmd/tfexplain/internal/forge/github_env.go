package forge

import (
	"net/url"
	"regexp"
	"strings"
)

var gitHub = platform{
	kind:         "github",
	name:         "GitHub",
	commentLimit: 65535,

	publicServer: "https://github.com",
	apiPath:      "/api/v3",
	hosted:       regexp.MustCompile(`^github\.com$|\.ghe\.com$`),
	fileLink:     linkByPath("blob", "L"),

	noRepo:          "no repository: pass --repo OWNER/NAME or set GITHUB_REPOSITORY",
	noRequest:       "pass --request, or run on a pull_request event (GITHUB_EVENT_PATH and GITHUB_REF name none)",
	noToken:         "no token: set GITHUB_TOKEN or GH_TOKEN",
	badToken:        "check that GITHUB_TOKEN or GH_TOKEN holds a valid token for this server",
	needsPermission: `the token needs the "pull-requests: write" permission`,

	detect:  (*Target).detectGitHub,
	connect: connectGitHub,
}

func (t *Target) detectGitHub(opts Options, env variables) error {
	t.locateServer(opts, env, "GITHUB_API_URL", "GITHUB_SERVER_URL")
	if t.apiURL != nil {
		t.graphqlURL = gitHubGraphQLOf(t.apiURL, env("GITHUB_GRAPHQL_URL"))
	}
	t.token = env.token("GITHUB_TOKEN", "GH_TOKEN")
	return t.detectActionsJob(opts, env)
}

// gitHubGraphQLOf trusts the advertised URL only on the API's server, which a flag may have changed.
func gitHubGraphQLOf(api *url.URL, advertised string) *url.URL {
	if u, err := url.Parse(advertised); err == nil && sameOrigin(u, api) {
		return withPath(api, u.Path)
	}
	return withPath(api, strings.TrimSuffix(api.Path, "/v3")+"/graphql")
}
