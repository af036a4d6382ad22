package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// NewGitHub starts a GitHub Enterprise Server whose token is that of Actions.
func NewGitHub(t testing.TB) *Server {
	t.Helper()
	s := start(t, "github-actions[bot]", dialect{
		authorized: func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+Token },
		encode: func(c Comment) json.RawMessage {
			return fmt.Appendf(nil, `{"id":%d,"body":%s,"user":{"login":%s}}`, c.ID, toJSON(c.Body), toJSON(c.Author))
		},
		store:       strings.TrimSpace,
		maxBody:     65536,
		tooLong:     http.StatusUnprocessableEntity,
		defaultPage: 30,
	})
	s.APIURL = s.URL + "/api/v3"
	s.Env = map[string]string{
		"GITHUB_ACTIONS":      "true",
		"GITHUB_SERVER_URL":   s.URL,
		"GITHUB_API_URL":      s.APIURL,
		"GITHUB_GRAPHQL_URL":  s.URL + "/api/graphql",
		"GITHUB_REPOSITORY":   Repo,
		"GITHUB_EVENT_NAME":   "pull_request",
		"GITHUB_EVENT_PATH":   writeEvent(t, Repo),
		"GITHUB_SHA":          Commit,
		"GITHUB_STEP_SUMMARY": filepath.Join(t.TempDir(), "summary.md"),
		"GITHUB_TOKEN":        Token,
		// Empty, to mask the real one when the tests themselves run in Actions.
		"GITHUB_WORKSPACE": "",
	}

	issues := "/api/v3/repos/" + Repo + "/issues"
	comments := fmt.Sprintf("%s/%d/comments", issues, Request)
	s.handle("GET "+comments, List, s.list)
	s.handle("POST "+comments, Create, s.create)
	s.handle("PATCH "+issues+"/comments/{id}", Update, s.update)
	s.handle("DELETE "+issues+"/comments/{id}", Delete, s.delete)
	s.handle("GET /api/v3/user", User, func(w http.ResponseWriter, _ *http.Request) {
		if strings.HasSuffix(s.Self, "[bot]") {
			refuse(w, http.StatusForbidden, Forbidden().Message)
			return
		}
		reply(w, http.StatusOK, toJSON(map[string]string{"login": s.Self}))
	})
	s.handle("POST /api/graphql", Viewer, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, fmt.Appendf(nil, `{"data":{"viewer":{"login":%s}}}`, toJSON(cmp.Or(s.ViewerLogin, s.Self))))
	})
	return s
}

// FromFork changes Env to that of a fork's job. On GitHub the next create and
// the next update are forbidden. On GitLab the job has no token.
func (s *Server) FromFork(t testing.TB) {
	t.Helper()
	if s.Env["GITLAB_CI"] != "" {
		s.Env["CI_PROJECT_ID"], s.Env["CI_PROJECT_PATH"], s.Env["GITLAB_TOKEN"] = "99", forkRepo, ""
		return
	}
	s.Env["GITHUB_EVENT_PATH"] = writeEvent(t, forkRepo)
	s.Fail(Create, Forbidden())
	s.Fail(Update, Forbidden())
}

const forkRepo = "contributor/infra"

func writeEvent(t testing.TB, headRepo string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	event := fmt.Appendf(nil, `{"pull_request":{"number":%d,"head":{"repo":{"full_name":%q}},"base":{"repo":{"full_name":%q}}}}`,
		Request, headRepo, Repo)
	if err := os.WriteFile(path, event, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
