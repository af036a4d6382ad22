package forge

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode"

	"tfexplain/cmd/tfexplain/internal/forge/forgetest"
)

func TestForbiddenNamesThePermission(t *testing.T) {
	for _, op := range []forgetest.Op{forgetest.List, forgetest.Create, forgetest.Update} {
		t.Run(string(op), func(t *testing.T) {
			onBothForges(t, func(t *testing.T, j job) {
				if op == forgetest.Update {
					j.Add(j.Self, j.target.Body("old"))
				}
				j.Fail(op, forgetest.Forbidden())
				permission := map[string]string{"GitHub": "pull-requests: write", "GitLab": `"api" scope`}[j.target.platform.name]
				if err := j.postFails(permission); !errors.Is(err, ErrForbidden) {
					t.Errorf("%v is not ErrForbidden", err)
				}
				j.wantCalls(op, 1)
			})
		})
	}
}

func TestForkIsForbiddenByDesign(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		j.FromFork(t)
		j = newJob(t, j.Server)
		if err := j.postFails(); !errors.Is(err, ErrForbidden) || !j.target.ReadOnlyByDesign() {
			t.Errorf("error %v, ReadOnlyByDesign %t", err, j.target.ReadOnlyByDesign())
		}
	})
}

func TestWrongSettingsAreNotRetried(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		j.target = detect(t, Options{Request: 8}, j.Env)
		_ = j.postFails("404", "request 8")
		j.wantWaits()

		j.Env["GITHUB_TOKEN"], j.Env["GITLAB_TOKEN"] = "expired", "expired"
		j = newJob(t, j.Server)
		_ = j.postFails("401", "_TOKEN holds a valid")
		j.wantWaits()
	})
}

func TestServerTextIsMadePrintable(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		message := "bad\r\n::error::x \x1b[31m\u2028\u202e##[group] " + strings.Repeat(forgetest.Token, 500)
		j.Fail(forgetest.Create, forgetest.Fault{Status: 422, Message: message})
		text := j.postFails("422", "bad ::error::x", "***").Error()
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) ||
			strings.Contains(text, "##[") || strings.Contains(text, forgetest.Token[:4]) || len(text) > 400 {
			t.Errorf("error = %q", text)
		}
	})
}

func TestRedirects(t *testing.T) {
	redirect := func(status int, location string) forgetest.Fault {
		return forgetest.Fault{Status: status, Header: header{"Location": location}}
	}
	onBothForges(t, func(t *testing.T, j job) {
		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			t.Error("followed a redirect to another server")
		}))
		defer other.Close()
		j.Fail(forgetest.List, redirect(307, other.URL+"/?echo="+forgetest.Token))
		_ = j.postFails("another server")

		j.Fail(forgetest.Create, redirect(301, "?moved"))
		_ = j.postFails("turns POST into GET")
		j.wantWaits()

		j.Fail(forgetest.Create, redirect(307, "?moved"))
		j.post(Comment{Markdown: "report"}, Created)
		j.wantBodies(j.target.Body("report"))
	})
}

func TestUntrustedCertificateIsNotRetried(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	onBothForges(t, func(t *testing.T, j job) {
		j.target = detect(t, Options{APIURL: server.URL}, j.Env)
		_ = j.postFails("certificate")
		j.wantWaits()
	})
}
