package forge

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"tfexplain/fixtures/forgetest"
)

type header = map[string]string

func TestRateLimitsAreObeyed(t *testing.T) {
	const date = "Thu, 01 Jan 1970 01:00:00 GMT" // far from our own clock
	for _, tc := range []struct {
		name  string
		fault forgetest.Fault
		wait  time.Duration
	}{
		{"retry-after", forgetest.Fault{Status: 429, Header: header{"Retry-After": "7"}}, 7 * time.Second},
		{"retry-after on 403", forgetest.Fault{Status: 403, Header: header{"Retry-After": "7", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "9999"}}, 7 * time.Second},
		{"retry-after as a date", forgetest.Fault{Status: 429, Header: header{"Date": date, "Retry-After": "Thu, 01 Jan 1970 01:00:09 GMT"}}, 9 * time.Second},
		{"github reset", forgetest.Fault{Status: 403, Header: header{"Date": date, "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "3620"}}, 21 * time.Second},
		{"gitlab reset", forgetest.Fault{Status: 429, Header: header{"Date": date, "RateLimit-Limit": "1", "RateLimit-Remaining": "0", "RateLimit-Reset": "3620"}}, 21 * time.Second},
		{"reset with requests left", forgetest.Fault{Status: 403, Message: "You have exceeded a secondary rate limit", Header: header{"Date": date, "X-RateLimit-Remaining": "9", "X-RateLimit-Reset": "3620"}}, time.Minute},
		{"unusable header", forgetest.Fault{Status: 429, Header: header{"Retry-After": "-1"}}, time.Minute},
	} {
		t.Run(tc.name, func(t *testing.T) {
			onEveryForge(t, func(_ *testing.T, j job) {
				j.Fail(forgetest.Create, tc.fault)
				j.post(Comment{Markdown: "report"}, Created)
				j.wantWaits(tc.wait)
				j.wantBodies(j.target.Body("report"))
			})
		})
	}
}

func TestWaitingIsBounded(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		limited := forgetest.Fault{Status: 403, Header: header{"Retry-After": "200"}}
		j.Fail(forgetest.List, limited)
		j.Fail(forgetest.Create, limited)
		if err := j.postFails("rate limited", "3m20s"); errors.Is(err, ErrForbidden) {
			t.Error("a rate limit counts as a missing permission")
		}
		j.wantWaits(200 * time.Second)
	})
}

func TestGraphQLRateLimit(t *testing.T) {
	j := newJob(t, forgetest.NewGitHub(t))
	j.Add(j.Self, j.target.Body("old"))
	j.Fail(forgetest.Viewer, forgetest.Fault{Status: 200, Body: `{"errors":[{"type":"RATE_LIMITED"}]}`})
	j.post(Comment{Markdown: "new"}, Updated)
	j.wantWaits(time.Minute)
}

func TestServerErrorsAreRetried(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
		for _, op := range []forgetest.Op{forgetest.List, forgetest.User, forgetest.Create, forgetest.Update} {
			j.Fail(op, forgetest.Fault{Status: 502, Body: "<html>Bad Gateway</html>"})
		}
		j.post(Comment{Markdown: "first"}, Created)
		j.post(Comment{Markdown: "second"}, Updated)
		j.wantBodies(j.target.Body("second"))
		j.wantWaits(time.Second, time.Second, time.Second, time.Second)
	})
}

func TestAttemptsAreBounded(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Fail(forgetest.Create, slices.Repeat([]forgetest.Fault{{Status: 503, Message: "down"}}, 20)...)
		_ = j.postFails("creating the comment", "503", "down", "4 attempts")
		j.wantCalls(forgetest.Create, 4)
		j.wantWaits(time.Second, 2*time.Second, 4*time.Second)
	})
}

func TestLostReplyMakesNoSecondComment(t *testing.T) {
	for name, fault := range map[string]forgetest.Fault{
		"dropped":   forgetest.LostReply(),
		"gateway":   {Applied: true, Status: 504},
		"cut short": {Applied: true, Status: 201, Body: `{"id":`},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(_ *testing.T, j job) {
				j.Fail(forgetest.Create, fault)
				j.post(Comment{Markdown: "report"}, Created)
				j.wantBodies(j.target.Body("report"))
				j.wantCalls(forgetest.Create, 1)
			})
		})
	}
}

func TestLostReplyIsNotRepeatedUnchecked(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Fail(forgetest.Create, forgetest.LostReply())
		j.Fail(forgetest.User, slices.Repeat([]forgetest.Fault{{Status: 500}}, 20)...)
		_ = j.postFails("500")
		j.wantCalls(forgetest.Create, 1)
		j.wantCalls(forgetest.User, 4)
	})
}

func TestCreateThatLandsLateLeavesOneComment(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Fail(forgetest.Create, forgetest.Fault{Applied: true, Status: 504})
		empty := j.EmptyListing("")
		j.Fail(forgetest.List, empty, empty)
		j.post(Comment{Markdown: "report"}, Created)
		j.wantCalls(forgetest.Create, 2)
		j.wantBodies(j.target.Body("report"))
	})
}

func TestSilentServerAndCancellation(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		j.target.sleep = sleep
		j.target.transport = transportFunc(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		})
		// Time is simulated in here.
		synctest.Test(t, func(t *testing.T) {
			_, err := j.target.Post(t.Context(), Comment{})
			wantError(t, err, "deadline exceeded", "4 attempts")

			for _, patience := range []time.Duration{requestTimeout / 2, requestTimeout + firstBackoff/2} {
				ctx, cancel := context.WithCancel(t.Context())
				time.AfterFunc(patience, cancel)
				if _, err := j.target.Post(ctx, Comment{}); !errors.Is(err, context.Canceled) {
					t.Errorf("canceled after %s: %v", patience, err)
				}
			}
		})
	})
}
