package forge

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
)

var errRedirectRefused = errors.New("refused a redirect")

func (t *Target) httpClient() *http.Client {
	return &http.Client{Transport: t.transport, Timeout: requestTimeout, CheckRedirect: checkRedirect}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch first := via[0]; {
	case !sameOrigin(next.URL, first.URL):
		// net/http would pass GitLab's PRIVATE-TOKEN header on to any host.
		return fmt.Errorf("%w to another server (pass --api-url if the API has moved)", errRedirectRefused)
	case next.Method != first.Method:
		// The GET would succeed, and pass for a comment that was never written.
		return fmt.Errorf("%w that turns %s into %s", errRedirectRefused, first.Method, next.Method)
	case len(via) > maxRedirects:
		return fmt.Errorf("%w after following %d", errRedirectRefused, maxRedirects)
	}
	return nil
}
