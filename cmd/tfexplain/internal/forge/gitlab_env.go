package forge

import (
	"cmp"
	"errors"
	"regexp"
)

var gitLab = platform{
	kind:         "gitlab",
	name:         "GitLab",
	commentLimit: 1_000_000,

	publicServer: "https://gitlab.com",
	apiPath:      "/api/v4",
	fileLink:     linkByPath("-/blob", "L"),

	noRepo:          "no project: pass --repo GROUP/NAME or set CI_MERGE_REQUEST_PROJECT_ID",
	noRequest:       "pass --request, or run in a merge request pipeline, which sets CI_MERGE_REQUEST_IID",
	noToken:         `no token: set GITLAB_TOKEN to an access token with the "api" scope (CI_JOB_TOKEN cannot post comments)`,
	badToken:        "check that GITLAB_TOKEN holds a valid access token for this server (CI_JOB_TOKEN cannot post comments)",
	needsPermission: `GITLAB_TOKEN needs the "api" scope and at least the Reporter role in the project`,

	detect:  (*Target).detectGitLab,
	connect: connectGitLab,
}

var (
	projectIDPattern   = regexp.MustCompile(`^\d+$`)
	projectPathPattern = regexp.MustCompile(`^[\w-][\w.-]*(/\.*[\w-][\w.-]*)+$`)
)

func (t *Target) detectGitLab(opts Options, env variables) error {
	repoIsPath := projectPathPattern.MatchString(opts.Repo)
	if opts.Repo != "" && !repoIsPath && !projectIDPattern.MatchString(opts.Repo) {
		return errors.New("--repo must be GROUP/NAME or a project's numeric ID")
	}
	t.locateServer(opts, env, "CI_API_V4_URL", "CI_SERVER_URL")

	requestProject := env("CI_MERGE_REQUEST_PROJECT_ID")
	t.repo = cmp.Or(opts.Repo, requestProject, env("CI_PROJECT_ID"), env("CI_PROJECT_PATH"))
	t.linkRepo = cmp.Or(env("CI_PROJECT_PATH"), env("CI_MERGE_REQUEST_PROJECT_PATH"))
	if repoIsPath {
		t.linkRepo = opts.Repo
	}
	t.commit = cmp.Or(opts.Commit, env("CI_COMMIT_SHA"))

	t.request = cmp.Or(opts.Request, env.number("CI_MERGE_REQUEST_IID"))
	if token := env.token("GITLAB_TOKEN"); token != env("CI_JOB_TOKEN") {
		t.token = token
	}
	// A fork's request that a maintainer runs in the parent project does get the parent's variables.
	pipelineProject := cmp.Or(env("CI_PROJECT_ID"), env("CI_MERGE_REQUEST_SOURCE_PROJECT_ID"))
	t.readOnly = requestProject != "" && pipelineProject != "" && pipelineProject != requestProject
	return nil
}
