package forge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
	maxReplyBytes  = 64 << 20
)

var (
	errRedirectRefused = errors.New("refused a redirect")
	errReplyTooLarge   = fmt.Errorf("the server's reply is larger than the limit of %d MiB", maxReplyBytes>>20)
)

func (t *Target) httpClient() *http.Client {
	return &http.Client{Transport: boundedTransport{t.transport}, Timeout: requestTimeout, CheckRedirect: checkRedirect}
}

// boundedTransport reads each reply whole, since the forges' clients would read without end, or hide why they stopped.
// It turns a refusal into a *requestError, so that all clients fail alike.
type boundedTransport struct{ next http.RoundTripper }

func (b boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := b.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1))
	isRedirect := reply.StatusCode < 400 && reply.Header.Get("Location") != ""
	switch {
	case len(body) > maxReplyBytes:
		return nil, errReplyTooLarge
	case err != nil:
		return nil, err
	case reply.StatusCode >= 300 && !isRedirect:
		return nil, &requestError{status: reply.StatusCode, header: reply.Header, message: refusalText(body)}
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}

// refusalText returns the message of an error. JSON in another form, as GitLab sends for a bad field, is given whole.
func refusalText(body []byte) string {
	var refusal struct {
		Message string
		Error   struct{ Message string }
		Errors  []struct{ Message string }
	}
	if json.Unmarshal(body, &refusal) != nil && json.Valid(body) {
		return string(body)
	}
	for _, detail := range refusal.Errors {
		refusal.Message += " " + detail.Message
	}
	return cmp.Or(refusal.Message, refusal.Error.Message)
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
