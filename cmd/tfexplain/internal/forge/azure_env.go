package forge

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var azure = platform{
	kind:         "azure",
	name:         "Azure DevOps",
	commentLimit: 150_000,

	fileLink: azureFileLink,

	noServer:        "no server: pass --server-url with the organization's address, or set SYSTEM_COLLECTIONURI",
	noRepo:          "no repository: pass --repo PROJECT/NAME, or set SYSTEM_TEAMPROJECT and BUILD_REPOSITORY_NAME",
	noRequest:       "pass --request, or run as a branch policy's build, which sets SYSTEM_PULLREQUEST_PULLREQUESTID",
	noToken:         "no token: give the step SYSTEM_ACCESSTOKEN: $(System.AccessToken), or set AZURE_DEVOPS_EXT_PAT to a personal access token",
	badToken:        "check that SYSTEM_ACCESSTOKEN or AZURE_DEVOPS_EXT_PAT holds a valid token for this organization",
	needsPermission: `the token's account needs the "Contribute to pull requests" permission on the repository`,

	detect:  (*Target).detectAzure,
	connect: connectAzure,
}

// Names may hold spaces and letters of any script, but may not start with a dot.
var azureRepoPattern = regexp.MustCompile(`^[^./\\?#][^/\\?#]*/[^./\\?#][^/\\?#]*$`)

func (t *Target) detectAzure(opts Options, env variables) error {
	t.locateServer(opts, env, "", "SYSTEM_COLLECTIONURI")
	jobRepo := ""
	if project, name := env("SYSTEM_TEAMPROJECT"), env("BUILD_REPOSITORY_NAME"); project != "" && name != "" {
		jobRepo = project + "/" + name
	}
	if err := t.setRepo(opts.Repo, "SYSTEM_TEAMPROJECT/BUILD_REPOSITORY_NAME", jobRepo, azureRepoPattern, "PROJECT/NAME"); err != nil {
		return err
	}
	t.linkRepo = strings.Replace(t.repo, "/", "/_git/", 1)
	t.request = cmp.Or(opts.Request, env.number("SYSTEM_PULLREQUEST_PULLREQUESTID"))
	t.commit = cmp.Or(opts.Commit, env("BUILD_SOURCEVERSION"))
	t.token = env.token("AZURE_DEVOPS_EXT_PAT", "SYSTEM_ACCESSTOKEN")
	t.personalToken = env.token("AZURE_DEVOPS_EXT_PAT") != ""
	t.readOnly = strings.EqualFold(env("SYSTEM_PULLREQUEST_ISFORK"), "true")
	return nil
}

func azureFileLink(commit, file string, line int) string {
	link := "?path=/" + escapePath(file) + "&version=GC" + escapePath(commit)
	if line > 0 {
		link += fmt.Sprintf("&line=%d&lineEnd=%d&lineStartColumn=1&lineEndColumn=1", line, line+1)
	}
	return link
}
