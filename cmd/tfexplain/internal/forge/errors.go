package forge

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

// ErrForbidden means that the token may not comment. A rate limit is not
// ErrForbidden, even when the server reports it as a 403.
var ErrForbidden = errors.New("permission denied")

// errNamelessBot means that the token belongs to a bot account, which it may not ask about.
var errNamelessBot = errors.New("the token's account cannot be looked up")

const maxServerText = 300 // characters

// requestError is one failed request. Its message comes from the server, so it
// leaves this package only through Target.explain.
type requestError struct {
	status  int // 0 when no usable reply came
	header  http.Header
	message string
	cause   error
}

// errUnusableReply is a success that lacks what was asked for, as a proxy's or a login page's does.
// It counts as a lost reply, since the server may or may not have acted.
var errUnusableReply = &requestError{message: "the server reported success, but its reply is empty or is not the API's"}

// failureOf turns a client's error into a *requestError. Nil stays nil.
func failureOf(err error) error {
	if refusal, ok := errors.AsType[*requestError](err); ok {
		return refusal
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return &requestError{message: err.Error(), cause: err}
	}
	if err != nil {
		return errUnusableReply
	}
	return nil
}

// checkReply is failureOf for a request whose reply must hold something.
func checkReply(err error, holdsIt bool) error {
	if err == nil && !holdsIt {
		return errUnusableReply
	}
	return failureOf(err)
}

func (e *requestError) Error() string { return e.message }

func (e *requestError) rateLimited() bool {
	if e.status == http.StatusForbidden {
		return e.header.Get("Retry-After") != "" || e.header.Get("X-RateLimit-Remaining") == "0" ||
			strings.Contains(strings.ToLower(e.message), "rate limit")
	}
	return e.status == http.StatusTooManyRequests
}

// inconclusive reports whether the server may or may not have acted: its reply
// was lost, was cut short, or is a gateway's or its own failure.
func (e *requestError) inconclusive() bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](e.cause)
	if untrusted || errors.Is(e.cause, errRedirectRefused) || errors.Is(e.cause, errReplyTooLarge) {
		return false
	}
	return e.status == 0 || e.status == http.StatusRequestTimeout || e.status >= 500
}

// explain says what failed and what to do about it. The result does not wrap
// the client's error, whose text may hold the token.
func (t *Target) explain(action string, e *requestError) error {
	what := printable(e.message, t.token)
	if e.status >= 400 {
		what = strings.TrimSuffix(fmt.Sprintf("%s answered %d: %s", t.platform.name, e.status, what), ": ")
	}
	switch {
	case e.rateLimited():
		return fmt.Errorf("%s: rate limited (%s)", action, what)
	case e.status == http.StatusForbidden && t.readOnly:
		return fmt.Errorf("%s: %w: %s, which jobs for forks and Dependabot are not given (%s)", action, ErrForbidden, t.platform.needsPermission, what)
	case e.status == http.StatusForbidden:
		return fmt.Errorf("%s: %w: %s (%s)", action, ErrForbidden, t.platform.needsPermission, what)
	case e.status == http.StatusUnauthorized:
		return fmt.Errorf("%s: %s (%s)", action, t.platform.badToken, what)
	case e.status == http.StatusNotFound:
		return fmt.Errorf("%s: check that request %d of %q exists at %s and that the token can see it (%s)", action, t.request, t.repo, t.apiURL, what)
	}
	return fmt.Errorf("%s: %s", action, what)
}

// printable makes a server's text fit for a CI log: one short line without the token.
func printable(text, token string) string {
	words := strings.FieldsFunc(withoutToken(text, token), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	// The runners of GitHub and Azure obey these commands anywhere in a line.
	text = strings.NewReplacer("##[", "## [", "##vso[", "## vso[").Replace(strings.Join(words, " "))
	if runes := []rune(text); len(runes) > maxServerText {
		return string(runes[:maxServerText]) + "..."
	}
	return text
}

// withoutToken also hides the forms that the token takes in Basic authorization.
func withoutToken(text, token string) string {
	secret := token[strings.LastIndex(token, ":")+1:]
	for _, form := range []string{basicAuthorization(token), basicAuthorization(":" + token), cmp.Or(secret, token)} {
		text = strings.ReplaceAll(text, strings.TrimPrefix(form, "Basic "), "***")
	}
	return text
}

func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*requestError](err)
	return ok && failure.status == status && !failure.rateLimited()
}
