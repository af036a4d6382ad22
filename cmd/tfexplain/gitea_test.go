//go:build gitea && unix

package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// realGitea is the gitea on the PATH, serving on loopback from a temporary folder.
type realGitea struct {
	t        *testing.T
	dir, url string
}

const giteaSettings = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = error
`

func startGitea(t *testing.T) realGitea {
	// Gitea may run as another user, who cannot enter t.TempDir.
	dir := must(os.MkdirTemp("", "gitea"))
	t.Cleanup(func() { check(os.RemoveAll(dir)) })
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	check(listener.Close())
	g := realGitea{t: t, dir: dir, url: fmt.Sprintf("http://127.0.0.1:%d", port)}
	write(t, filepath.Join(dir, "app.ini"), fmt.Appendf(nil, giteaSettings, dir, port))
	if os.Geteuid() == 0 {
		check(os.Chown(dir, nobody, nobody))
		check(os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	}
	g.run("migrate")
	return g
}

// nobody is who Gitea runs as when the tests run as root, which it does not allow itself.
const nobody = 65534

func (g realGitea) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(g.t.Context(), "gitea", append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	command.Dir, command.Env = g.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.dir}
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

func (g realGitea) run(args ...string) string {
	g.t.Helper()
	printed, err := g.command(args...).CombinedOutput()
	if err != nil {
		g.t.Fatalf("gitea %s: %v: %s", args[0], err, printed)
	}
	return string(printed)
}

// addUser returns the new user's token.
func (g realGitea) addUser(name, scopes string) string {
	printed := g.run("admin", "user", "create", "--username", name, "--email", name+"@example.com", "--random-password",
		"--must-change-password=false", "--access-token", "--access-token-scopes", scopes)
	return regexp.MustCompile(`[0-9a-f]{40}`).FindString(printed)
}

func (g realGitea) serve() {
	server := g.command("web")
	check(server.Start())
	// The test's context has ended the server by then.
	g.t.Cleanup(func() { _ = server.Wait() })
	for range 300 {
		if reply, err := http.Get(g.url + "/api/healthz"); err == nil {
			check(reply.Body.Close())
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	g.t.Fatal("Gitea did not start")
}

func (g realGitea) request(token, method, url, body string) []byte {
	g.t.Helper()
	request := must(http.NewRequest(method, url, strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}}
	reply, err := http.DefaultClient.Do(request)
	check(err)
	defer reply.Body.Close()
	answer := must(io.ReadAll(reply.Body))
	if reply.StatusCode >= 300 {
		g.t.Fatalf("%s %s: %s: %.300s", method, url, reply.Status, answer)
	}
	return answer
}

// openRequest opens pull request 1 of acme/infra, which adds the case's source, and returns its commit.
func (g realGitea) openRequest(token string, c recorded) string {
	api := g.url + "/api/v1"
	g.request(token, "POST", api+"/user/repos", `{"name":"infra","auto_init":true,"default_branch":"main"}`)
	var files []string
	for name := range c.appliedSource() {
		content := base64.StdEncoding.EncodeToString(must(os.ReadFile(c.path("src/" + name))))
		files = append(files, fmt.Sprintf(`{"operation":"create","path":%q,"content":%q}`, name, content))
	}
	var created struct {
		Commit struct {
			SHA string `json:"sha"`
		} `json:"commit"`
	}
	check(json.Unmarshal(g.request(token, "POST", api+"/repos/acme/infra/contents", `{"new_branch":"change","files":[`+strings.Join(files, ",")+`]}`), &created))
	g.request(token, "POST", api+"/repos/acme/infra/pulls", `{"title":"Change","head":"change","base":"main"}`)
	return created.Commit.SHA
}

func TestOneCommentOnARealGitea(t *testing.T) {
	// Forgejo's tokens for one repository cannot have read:user.
	for _, scopes := range []string{"write:issue,read:user", "write:issue"} {
		t.Run(scopes, func(t *testing.T) { followThePlanOnGitea(t, scopes) })
	}
}

func followThePlanOnGitea(t *testing.T, scopes string) {
	g, c := startGitea(t), recordedCase("drift-through-module")
	owner, bot := g.addUser("acme", "all"), g.addUser("bot", scopes)
	g.serve()
	commit := g.openRequest(owner, c)
	comments := g.url + "/api/v1/repos/acme/infra/issues/1/comments"
	g.request(owner, "POST", comments, `{"body":"<!-- tfexplain -->\n\nA copy of the marker."}`)

	post := func(plan []byte, outcome string) string {
		t.Helper()
		done := runWith(map[string]string{"GITEA_TOKEN": bot}, plan,
			"comment", "--forge", "gitea", "--server-url", g.url, "--repo", "acme/infra", "--request", "1", "--commit", commit)
		wantIn(t, done.stderr, "comment: "+outcome)
		var listed []struct {
			Body string `json:"body"`
		}
		check(json.Unmarshal(g.request(owner, "GET", comments, ""), &listed))
		if len(listed) != 2 || !strings.HasSuffix(listed[0].Body, "A copy of the marker.") {
			t.Fatalf("%+v", listed)
		}
		return listed[1].Body
	}
	wantIn(t, post(c.plan, "created"), "unknown")

	t.Chdir(c.repository(t))
	body := post(c.plan, "updated")
	wantIn(t, body, "needless")
	post(c.plan, "unchanged")
	links := regexp.MustCompile(`\]\((http[^)#]+)#(L\d+)\)`).FindAllStringSubmatch(body, -1)
	if len(links) == 0 {
		t.Errorf("no link in:\n%s", body)
	}
	for _, link := range links {
		if !bytes.Contains(g.request(owner, "GET", link[1], ""), []byte(`"`+link[2]+`"`)) {
			t.Errorf("%s has no line %s", link[1], link[2])
		}
	}

	wantIn(t, post(recordedCase("no-changes").plan, "resolved"), "resolved")
	if left := g.request(owner, "GET", g.url+"/api/v1/repos/acme/infra/issues/1/reactions", ""); bytes.Contains(left, []byte("bot")) {
		t.Errorf("a reaction is left: %s", left)
	}
}
