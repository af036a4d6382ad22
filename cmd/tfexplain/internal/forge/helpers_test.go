package forge

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"tfexplain/fixtures/forgetest"
)

type env map[string]string

// fakeClock records the waits in place of sleeping.
type fakeClock struct {
	waits []time.Duration
}

func (c *fakeClock) sleep(_ context.Context, d time.Duration) error {
	c.waits = append(c.waits, d)
	return nil
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// detect returns a target that cannot sleep or leave this machine.
func detect(t *testing.T, opts Options, vars env) *Target {
	t.Helper()
	target, err := Detect(opts, func(name string) string { return vars[name] })
	if err != nil {
		t.Fatal(err)
	}
	target.sleep = (&fakeClock{}).sleep
	target.transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Hostname() != "127.0.0.1" {
			t.Errorf("request to %s", r.URL)
			return nil, errors.New("not a test server")
		}
		return http.DefaultTransport.RoundTrip(r)
	})
	return target
}

// job is a CI job and its forge.
type job struct {
	*forgetest.Server
	t      *testing.T
	target *Target
	clock  *fakeClock
}

func newJob(t *testing.T, s *forgetest.Server) job {
	t.Helper()
	j := job{Server: s, t: t, clock: &fakeClock{}}
	j.target = j.detect(Options{})
	return j
}

func (j job) detect(opts Options) *Target {
	j.t.Helper()
	if j.Flags() != nil {
		opts.ServerURL = j.URL
	}
	target := detect(j.t, opts, j.Env)
	target.sleep = j.clock.sleep
	return target
}

func onEveryForge(t *testing.T, test func(*testing.T, job)) {
	t.Helper()
	forgetest.OnEveryForge(t, func(t *testing.T, s *forgetest.Server) { test(t, newJob(t, s)) })
}

func (j job) post(c Comment, want Outcome) {
	j.t.Helper()
	if got, err := j.target.Post(j.t.Context(), c); err != nil || got != want {
		j.t.Fatalf("Post = %q, %v; want %q", got, err, want)
	}
}

func (j job) postFails(wantTexts ...string) error {
	j.t.Helper()
	_, err := j.target.Post(j.t.Context(), Comment{Markdown: "report"})
	wantError(j.t, err, wantTexts...)
	return err
}

func (j job) wantBodies(want ...string) {
	j.t.Helper()
	var got []string
	for _, c := range j.Comments() {
		got = append(got, c.Body)
	}
	if !slices.Equal(got, want) {
		j.t.Errorf("comments = %q, want %q", got, want)
	}
}

func (j job) wantCalls(op forgetest.Op, want int) {
	j.t.Helper()
	if got := j.Calls(op); got != want {
		j.t.Errorf("%d %s requests, want %d", got, op, want)
	}
}

func (j job) wantWaits(want ...time.Duration) {
	j.t.Helper()
	if got := j.clock.waits; !slices.Equal(got, want) {
		j.t.Errorf("waited %v, want %v", got, want)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("error %q lacks %q", err, text)
		}
	}
	if strings.Contains(err.Error(), forgetest.Token) {
		t.Errorf("error %q shows the token", err)
	}
}
