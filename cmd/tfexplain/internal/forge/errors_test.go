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

	"tfexplain/fixtures/forgetest"
)

func TestForbiddenNamesThePermission(t *testing.T) {
	for _, op := range []forgetest.Op{forgetest.List, forgetest.Create, forgetest.Update} {
		t.Run(string(op), func(t *testing.T) {
			onEveryForge(t, func(t *testing.T, j job) {
				if op == forgetest.Update {
					j.Add(j.Self, j.target.Body("old"))
				}
				j.Fail(op, forgetest.Forbidden())
				permission := map[string]string{
					"github": "pull-requests: write", "gitlab": `"api" scope`, "azure": "Contribute to pull requests",
					"bitbucket": `"pullrequest" scope`, "gitea": "write:issue",
				}[j.Kind]
				if err := j.postFails(permission); !errors.Is(err, ErrForbidden) || j.target.Excuses(err) {
					t.Errorf("%v is not ErrForbidden, or is excused", err)
				}
				j.wantCalls(op, 1)
			})
		})
	}
}

func TestForkIsForbiddenByDesign(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		j.FromFork(t)
		j = newJob(t, j.Server)
		if err := j.postFails(); !errors.Is(err, ErrForbidden) || !j.target.Excuses(err) {
			t.Errorf("%v is not excused as a fork's", err)
		}
	})
}

func TestWrongSettingsAreNotRetried(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		j.target = j.detect(Options{Request: 8})
		_ = j.postFails("404", "request 8")
		j.wantWaits()

		j.Env[j.TokenVariable] = "expired"
		j = newJob(t, j.Server)
		_ = j.postFails("401", j.TokenVariable, "holds a valid")
		j.wantWaits()
	})
}

func TestServerTextIsMadePrintable(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		message := "bad\r\n::error::x \x1b[31m\u2028\u202e##[group] ##vso[task.x] " + strings.Repeat(forgetest.Token, 500)
		j.Fail(forgetest.Create, forgetest.Fault{Status: 422, Message: message})
		text := j.postFails("422", "bad ::error::x", "***").Error()
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) ||
			strings.Contains(text, "##[") || strings.Contains(text, "##vso[") || strings.Contains(text, forgetest.Token[:4]) || len(text) > 400 {
			t.Errorf("error = %q", text)
		}
	})
}

func TestRedirects(t *testing.T) {
	redirect := func(status int, location string) forgetest.Fault {
		return forgetest.Fault{Status: status, Header: header{"Location": location}}
	}
	onEveryForge(t, func(t *testing.T, j job) {
		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			t.Error("followed a redirect to another server")
		}))
		defer other.Close()
		j.Fail(forgetest.List, redirect(307, other.URL+"/?echo="+forgetest.Token))
		_ = j.postFails("another server")

		j.Fail(forgetest.Create, redirect(301, "?moved"))
		_ = j.postFails("turns POST into GET")
		j.wantWaits()

		j.Fail(forgetest.Create, redirect(307, "?api-version=5.0&moved"))
		j.post(Comment{Markdown: "report"}, Created)
		j.wantBodies(j.target.Body("report"))
	})
}

func TestUntrustedCertificateIsNotRetried(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	onEveryForge(t, func(t *testing.T, j job) {
		j.target = j.detect(Options{APIURL: server.URL})
		_ = j.postFails("certificate")
		j.wantWaits()
	})
}

func TestReplyPastTheLimitIsRefusedAtOnce(t *testing.T) {
	padding := strings.Repeat(" ", maxReplyBytes)
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Add(j.Self, j.target.Body("old"))
		for op, status := range map[forgetest.Op]int{forgetest.List: http.StatusOK, forgetest.Update: http.StatusBadGateway} {
			j.Fail(op, forgetest.Fault{Status: status, Body: padding + "{}"})
			_ = j.postFails("larger than the limit of 64 MiB")
		}
		j.wantWaits()
	})
}
