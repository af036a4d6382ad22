// Package forge keeps one comment up to date on a pull or merge request of GitHub, GitLab,
// Azure DevOps, Bitbucket Cloud, Gitea or Forgejo. It knows nothing about what the comment says.
package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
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
	// personalToken is true for one that Azure DevOps or Bitbucket takes as a password.
	personalToken bool
	// readOnly is true where the forge withholds write access on purpose, as from forks and Dependabot.
	readOnly bool
	// requestOptional is true for an event that may or may not belong to a request.
	requestOptional bool
	inAtlantis      bool
	// badSetting is an unusable CI variable. Only Post minds, so a dry run still works.
	badSetting error

	serverURL *url.URL
	linkRepo  string // the repository that holds the commit: on GitLab it may be a fork
	commit    string

	marker      string
	summaryPath string

	sleep     func(context.Context, time.Duration) error
	transport http.RoundTripper
}

var (
	commitPattern = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)
	ownerAndName  = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)

	errNoRequest = errors.New("no request to comment on")
)

// Detect works out the target from the options and the CI's variables, without
// touching the network. Whatever is missing is left for Post to report.
func Detect(opts Options, getenv func(string) string) (*Target, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	env := variables(getenv)
	t := &Target{
		summaryPath: env("GITHUB_STEP_SUMMARY"),
		inAtlantis:  env.anySet("ATLANTIS_TERRAFORM_VERSION"),
		sleep:       sleep,
		transport:   http.DefaultTransport,
	}
	if i := slices.Index(Kinds(), cmp.Or(opts.Forge, env.forge())); i >= 0 {
		t.platform = platforms[i]
		if err := t.platform.detect(t, opts, env); err != nil {
			return nil, err
		}
	}
	t.marker = markerFor(opts.Key, t.ShowsHTML())
	return t, nil
}

// Excuses reports whether the job should go on after this failure of Post.
func (t *Target) Excuses(failure error) bool {
	switch {
	case t.inAtlantis:
		// A failing step would discard the plan, and Atlantis posts the step's output itself.
		return true
	case errors.Is(failure, errNoRequest):
		return t.requestOptional
	}
	return t.readOnly && errors.Is(failure, ErrForbidden)
}

func (o Options) validate() error {
	switch {
	case o.Forge != "" && !slices.Contains(Kinds(), o.Forge):
		return fmt.Errorf("--forge must be one of %s, not %q", strings.Join(Kinds(), ", "), o.Forge)
	case o.Request < 0:
		return fmt.Errorf("--request must be a positive number, not %d", o.Request)
	case o.Commit != "" && !commitPattern.MatchString(o.Commit):
		return errors.New("--commit must be a commit's hexadecimal SHA")
	}
	_, apiErr := parseBaseURL("--api-url", o.APIURL)
	_, serverErr := parseBaseURL("--server-url", o.ServerURL)
	return cmp.Or(apiErr, serverErr)
}

// setRepo takes the repository from the option, or else from a CI variable. Both must have the given form.
func (t *Target) setRepo(option, variable, value string, pattern *regexp.Regexp, form string) error {
	t.repo = cmp.Or(option, value)
	switch {
	case t.repo == "" || pattern.MatchString(t.repo):
	case option != "":
		return errors.New("--repo must be " + form)
	default:
		t.repo, t.badSetting = "", errors.New(variable+" must be "+form)
	}
	t.linkRepo = t.repo
	return nil
}

// checkComplete names every setting that posting needs and does not have.
func (t *Target) checkComplete() error {
	if t.platform == nil {
		return errors.New("no CI variable names the forge: pass --forge, --repo and --request, or use --dry-run")
	}
	if t.badSetting != nil {
		return t.badSetting
	}
	var missing []error
	if t.apiURL == nil {
		missing = append(missing, errors.New(t.platform.noServer))
	}
	if t.repo == "" {
		missing = append(missing, errors.New(t.platform.noRepo))
	}
	if t.request <= 0 {
		missing = append(missing, fmt.Errorf("%w: %s", errNoRequest, t.platform.noRequest))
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
