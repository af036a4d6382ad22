package forge

import "cmp"

var gitea = platform{
	kind:         "gitea",
	name:         "Gitea",
	commentLimit: 1_000_000, // it has no limit of its own

	apiPath:  "/api/v1",
	fileLink: linkByPath("src/commit", "L"),

	noServer:        "no server: pass --server-url",
	noRepo:          "no repository: pass --repo OWNER/NAME",
	noRequest:       "pass --request, or run on a pull_request event",
	noToken:         "no token: set GITEA_TOKEN or FORGEJO_TOKEN",
	badToken:        "check that GITEA_TOKEN or FORGEJO_TOKEN holds a valid token for this server",
	needsPermission: `the token needs the "write:issue" scope, and access to the repository`,

	detect:  (*Target).detectGitea,
	connect: connectGitHub,
}

func (t *Target) detectGitea(opts Options, env variables) error {
	ownToken := env.token("GITEA_TOKEN", "FORGEJO_TOKEN")
	if !env.inGiteaActions() {
		// Here any GITHUB_ variable is really GitHub's. Neither forge may get the other's token.
		env = func(string) string { return "" }
	}
	t.token = cmp.Or(ownToken, env.token("GITHUB_TOKEN"))
	t.locateServer(opts, env, "GITHUB_API_URL", "GITHUB_SERVER_URL")
	return t.detectActionsJob(opts, env)
}
