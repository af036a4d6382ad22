package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// locateServer sets the API's and the website's address. Either one implies the other.
// The variables are those in which the CI gives them, or "" if it has none.
func (t *Target) locateServer(opts Options, env variables, apiVariable, siteVariable string) {
	p := t.platform
	apiName, rawAPI := "--api-url", opts.APIURL
	// With --server-url the token may belong to another server than the CI's own.
	if opts.APIURL == "" && opts.ServerURL == "" {
		apiName, rawAPI = apiVariable, env(apiVariable)
	}
	rawServer := cmp.Or(opts.ServerURL, env(siteVariable))
	if rawAPI == "" && rawServer == "" {
		rawServer = p.publicServer
	}
	api, apiErr := parseBaseURL(apiName, rawAPI)
	server, serverErr := parseBaseURL(siteVariable, rawServer)
	t.apiURL, t.serverURL, t.badSetting = api, server, cmp.Or(apiErr, serverErr)
	switch {
	case t.badSetting != nil, api == nil && server == nil:
	case api == nil:
		t.apiURL = p.apiOf(server)
	case server == nil:
		t.serverURL = p.serverOf(api)
	}
}

func (p *platform) apiOf(server *url.URL) *url.URL {
	if p.hosted != nil && p.hosted.MatchString(server.Host) {
		return &url.URL{Scheme: server.Scheme, Host: "api." + server.Host, Path: p.hostedAPIPath}
	}
	return withPath(server, server.Path+p.apiPath)
}

func (p *platform) serverOf(api *url.URL) *url.URL {
	if host, ok := strings.CutPrefix(api.Host, "api."); ok && p.hosted != nil && p.hosted.MatchString(host) {
		return &url.URL{Scheme: api.Scheme, Host: host}
	}
	return withPath(api, strings.TrimSuffix(api.Path, p.apiPath))
}

// parseBaseURL returns nil for an empty string. Its error leaves the value out, as it may hold a password.
func parseBaseURL(setting, raw string) (*url.URL, error) {
	if raw == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimRight(raw, "/"))
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" ||
		u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, fmt.Errorf("%s must be an https:// or http:// URL without credentials, query or fragment", setting)
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: u.Path}, nil
}

func withPath(u *url.URL, path string) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// pageOfLink takes only the page number from a link to the next page, whose host may be any. No link gives 0.
func pageOfLink(next string) (int, error) {
	if next == "" {
		return 0, nil
	}
	if link, err := url.Parse(next); err == nil {
		if page, err := strconv.Atoi(link.Query().Get("page")); err == nil {
			return page, nil
		}
	}
	return 0, errors.New("listing the comments: the link to the next page has no page number")
}
