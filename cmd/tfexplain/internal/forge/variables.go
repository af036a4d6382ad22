package forge

import (
	"slices"
	"strconv"
	"strings"
)

// variables looks up the CI job's environment.
type variables func(name string) string

// forge returns the kind of forge that the job belongs to, or "".
func (env variables) forge() string {
	// The runners' own flags come first: a job may set another forge's variables for some other tool.
	switch {
	case env.inGiteaActions(): // which sets GITHUB_ACTIONS too
		return "gitea"
	case env.anySet("GITHUB_ACTIONS"):
		return "github"
	case env.anySet("GITLAB_CI"):
		return "gitlab"
	case env.inAzureRepos():
		return "azure"
	case env.anySet("BITBUCKET_BUILD_NUMBER", "BITBUCKET_PR_ID"):
		return "bitbucket"
	case env.anySet("GITHUB_REPOSITORY", "GITHUB_API_URL"):
		return "github"
	case env.anySet("CI_API_V4_URL", "CI_MERGE_REQUEST_IID"):
		return "gitlab"
	}
	return ""
}

func (env variables) inGiteaActions() bool { return env.anySet("GITEA_ACTIONS", "FORGEJO_ACTIONS") }

// inAzureRepos is false in an Azure pipeline that builds a repository on another forge.
func (env variables) inAzureRepos() bool {
	provider := env("BUILD_REPOSITORY_PROVIDER")
	return env.anySet("TF_BUILD") && (provider == "" || provider == "TfsGit")
}

func (env variables) anySet(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return env(name) != "" })
}

// token returns the first of the variables that is set, without the newline that a stored secret often has.
func (env variables) token(names ...string) string {
	for _, name := range names {
		if token := strings.TrimSpace(env(name)); token != "" {
			return token
		}
	}
	return ""
}

// number returns 0 for a variable that holds none.
func (env variables) number(name string) int {
	number, _ := strconv.Atoi(env(name))
	return number
}
