package forge

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var gitLab = platform{
	name:         "GitLab",
	commentLimit: 1_000_000,
	blobPath:     "-/blob",

	publicServer: "https://gitlab.com",
	apiVariable:  "CI_API_V4_URL",
	siteVariable: "CI_SERVER_URL",
	apiOf:        func(server *url.URL) *url.URL { return withPath(server, server.Path+"/api/v4") },
	serverOf:     func(api *url.URL) *url.URL { return withPath(api, strings.TrimSuffix(api.Path, "/api/v4")) },

	noRepo:          "no project: pass --repo GROUP/NAME or set CI_MERGE_REQUEST_PROJECT_ID",
	noRequest:       "no merge request: pass --request, or run in a merge request pipeline, which sets CI_MERGE_REQUEST_IID",
	noToken:         `no token: set GITLAB_TOKEN to an access token with the "api" scope (CI_JOB_TOKEN cannot post comments)`,
	badToken:        "check that GITLAB_TOKEN holds a valid access token for this server (CI_JOB_TOKEN cannot post comments)",
	needsPermission: `GITLAB_TOKEN needs the "api" scope and at least the Reporter role in the project`,

	connect: connectGitLab,
}

var (
	projectIDPattern   = regexp.MustCompile(`^\d+$`)
	projectPathPattern = regexp.MustCompile(`^[\w-][\w.-]*(/\.*[\w-][\w.-]*)+$`)
)

func (t *Target) detectGitLab(opts Options, getenv func(string) string) error {
	repoIsPath := projectPathPattern.MatchString(opts.Repo)
	if opts.Repo != "" && !repoIsPath && !projectIDPattern.MatchString(opts.Repo) {
		return errors.New("--repo must be GROUP/NAME or a project's numeric ID")
	}
	t.platform = &gitLab
	t.locateServer(opts, getenv)

	requestProject := getenv("CI_MERGE_REQUEST_PROJECT_ID")
	t.repo = cmp.Or(opts.Repo, requestProject, getenv("CI_PROJECT_ID"), getenv("CI_PROJECT_PATH"))
	t.linkRepo = cmp.Or(getenv("CI_PROJECT_PATH"), getenv("CI_MERGE_REQUEST_PROJECT_PATH"))
	if repoIsPath {
		t.linkRepo = opts.Repo
	}
	t.commit = cmp.Or(opts.Commit, getenv("CI_COMMIT_SHA"))

	t.request = opts.Request
	if iid, err := strconv.Atoi(getenv("CI_MERGE_REQUEST_IID")); err == nil {
		t.request = cmp.Or(opts.Request, iid)
	}
	if token := strings.TrimSpace(getenv("GITLAB_TOKEN")); token != getenv("CI_JOB_TOKEN") {
		t.token = token
	}
	// A fork's request that a maintainer runs in the parent project does get the parent's variables.
	pipelineProject := cmp.Or(getenv("CI_PROJECT_ID"), getenv("CI_MERGE_REQUEST_SOURCE_PROJECT_ID"))
	t.readOnly = requestProject != "" && pipelineProject != "" && pipelineProject != requestProject
	return nil
}
