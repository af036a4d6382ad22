// Package forge keeps one comment up to date on a GitHub pull request or a
// GitLab merge request. It knows nothing about what the comment says.
package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
)

// Options override what the CI's variables say. Zero values override nothing.
// The token is not among them, because other processes can read a command line.
type Options struct {
	Forge, APIURL, ServerURL, Repo string
	Request                        int
	Commit, Key                    string
}

// Target is the place where a comment goes, as far as it is known.
type Target struct {
	platform *platform // nil when the forge is unknown

	apiURL     *url.URL
	graphqlURL *url.URL
	repo       string
	request    int
	token      string
	readOnly   bool
	// badSetting is an unusable CI variable. Only Post minds, so a dry run still works.
	badSetting error

	serverURL *url.URL
	linkRepo  string // the repository that holds the commit: on GitLab it may be a fork
	commit    string

	marker      string
	summaryPath string

	clock     clock
	transport http.RoundTripper // nil for the default
}

var commitPattern = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)

// Detect works out the target from the options and the CI's variables, without
// touching the network. Whatever is missing is left for Post to report.
func Detect(opts Options, getenv func(string) string) (*Target, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	t := &Target{
		marker:      markerFor(opts.Key),
		summaryPath: getenv("GITHUB_STEP_SUMMARY"),
		clock:       systemClock{},
	}
	switch cmp.Or(opts.Forge, forgeFromEnv(getenv)) {
	case "github":
		if err := t.detectGitHub(opts, getenv); err != nil {
			return nil, err
		}
	case "gitlab":
		if err := t.detectGitLab(opts, getenv); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// ReadOnlyByDesign reports whether the forge withholds write access from this
// job on purpose, as it does for forks and Dependabot.
func (t *Target) ReadOnlyByDesign() bool { return t.readOnly }

func (o Options) validate() error {
	switch {
	case o.Forge != "" && o.Forge != "github" && o.Forge != "gitlab":
		return fmt.Errorf("--forge must be github or gitlab, not %q", o.Forge)
	case o.Request < 0:
		return fmt.Errorf("--request must be a positive number, not %d", o.Request)
	case o.Commit != "" && !commitPattern.MatchString(o.Commit):
		return errors.New("--commit must be a commit's hexadecimal SHA")
	}
	_, apiErr := parseBaseURL("--api-url", o.APIURL)
	_, serverErr := parseBaseURL("--server-url", o.ServerURL)
	return cmp.Or(apiErr, serverErr)
}

func forgeFromEnv(getenv func(string) string) string {
	// The runners' own flags come first: a job may set the other forge's variables for some other tool.
	switch {
	case getenv("GITHUB_ACTIONS") != "":
		return "github"
	case getenv("GITLAB_CI") != "":
		return "gitlab"
	case getenv("GITHUB_REPOSITORY") != "", getenv("GITHUB_API_URL") != "":
		return "github"
	case getenv("CI_API_V4_URL") != "", getenv("CI_MERGE_REQUEST_IID") != "":
		return "gitlab"
	}
	return ""
}

// checkComplete names every setting that posting needs and does not have.
func (t *Target) checkComplete() error {
	if t.platform == nil {
		return errors.New("no GitHub Actions or GitLab CI variables are set: pass --forge, --repo and --request, or use --dry-run")
	}
	if t.badSetting != nil {
		return t.badSetting
	}
	var missing []error
	if t.repo == "" {
		missing = append(missing, errors.New(t.platform.noRepo))
	}
	if t.request <= 0 {
		missing = append(missing, errors.New(t.platform.noRequest))
	}
	if t.token == "" {
		noToken := errors.New(t.platform.noToken)
		if t.readOnly {
			// A fork's job is given no secrets, which is the same refusal as a 403.
			noToken = fmt.Errorf("%w: %w", ErrForbidden, noToken)
		}
		missing = append(missing, noToken)
	}
	return errors.Join(missing...)
}
