package forge

import (
	"cmp"
	"errors"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var gitHub = platform{
	name:         "GitHub",
	commentLimit: 65535,
	blobPath:     "blob",

	publicServer: "https://github.com",
	apiVariable:  "GITHUB_API_URL",
	siteVariable: "GITHUB_SERVER_URL",
	apiOf:        gitHubAPIOf,
	serverOf:     gitHubServerOf,

	noRepo:          "no repository: pass --repo OWNER/NAME or set GITHUB_REPOSITORY",
	noRequest:       "no pull request: pass --request, or run on a pull_request event (GITHUB_EVENT_PATH and GITHUB_REF name none)",
	noToken:         "no token: set GITHUB_TOKEN or GH_TOKEN",
	badToken:        "check that GITHUB_TOKEN or GH_TOKEN holds a valid token for this server",
	needsPermission: `the token needs the "pull-requests: write" permission`,

	connect: connectGitHub,
}

var (
	gitHubRepoPattern = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)
	pullRefPattern    = regexp.MustCompile(`^refs/pull/(\d+)/(?:merge|head)$`)
)

func (t *Target) detectGitHub(opts Options, getenv func(string) string) error {
	if opts.Repo != "" && !gitHubRepoPattern.MatchString(opts.Repo) {
		return errors.New("--repo must be OWNER/NAME")
	}
	event, err := readGitHubEvent(getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return err
	}
	t.platform = &gitHub
	t.locateServer(opts, getenv)
	if t.apiURL != nil {
		t.graphqlURL = gitHubGraphQLOf(t.apiURL, getenv("GITHUB_GRAPHQL_URL"))
	}
	t.repo = cmp.Or(opts.Repo, getenv("GITHUB_REPOSITORY"))
	if t.repo != "" && !gitHubRepoPattern.MatchString(t.repo) {
		t.repo, t.badSetting = "", errors.New("GITHUB_REPOSITORY must be OWNER/NAME")
	}
	t.linkRepo = t.repo
	t.request = cmp.Or(opts.Request, event.pullNumber(), pullNumberOfRef(getenv("GITHUB_REF")))
	t.token = cmp.Or(strings.TrimSpace(getenv("GITHUB_TOKEN")), strings.TrimSpace(getenv("GH_TOKEN")))
	// pull_request_target exists to give these requests a token that can write.
	t.readOnly = event.fromForkOrDependabot() && getenv("GITHUB_EVENT_NAME") != "pull_request_target"
	if t.commit = opts.Commit; t.commit == "" {
		t.commit = cmp.Or(checkedOutCommit(getenv("GITHUB_WORKSPACE")), getenv("GITHUB_SHA"))
	}
	return nil
}

func pullNumberOfRef(ref string) int {
	if match := pullRefPattern.FindStringSubmatch(ref); match != nil {
		if number, err := strconv.Atoi(match[1]); err == nil {
			return number
		}
	}
	return 0
}

// checkedOutCommit asks git, because a workflow may check out another commit than GITHUB_SHA.
func checkedOutCommit(workspace string) string {
	if workspace == "" {
		return ""
	}
	out, err := exec.Command("git", "--git-dir", filepath.Join(workspace, ".git"), "rev-parse", "--verify", "HEAD").Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// hostedByGitHub tells the servers whose API has a host of its own from Enterprise Server.
func hostedByGitHub(host string) bool {
	return host == "github.com" || strings.HasSuffix(host, ".ghe.com")
}

func gitHubAPIOf(server *url.URL) *url.URL {
	if hostedByGitHub(server.Host) {
		return &url.URL{Scheme: server.Scheme, Host: "api." + server.Host}
	}
	return withPath(server, server.Path+"/api/v3")
}

func gitHubServerOf(api *url.URL) *url.URL {
	if host, ok := strings.CutPrefix(api.Host, "api."); ok && hostedByGitHub(host) {
		return &url.URL{Scheme: api.Scheme, Host: host}
	}
	return withPath(api, strings.TrimSuffix(api.Path, "/api/v3"))
}

// gitHubGraphQLOf trusts the advertised URL only on the API's server, which a flag may have changed.
func gitHubGraphQLOf(api *url.URL, advertised string) *url.URL {
	if u, err := url.Parse(advertised); err == nil && sameOrigin(u, api) {
		return withPath(api, u.Path)
	}
	return withPath(api, strings.TrimSuffix(api.Path, "/v3")+"/graphql")
}
