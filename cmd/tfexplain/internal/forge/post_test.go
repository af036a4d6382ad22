package forge

import (
	"net/http"
	"strings"
	"testing"

	"tfexplain/cmd/tfexplain/internal/forge/forgetest"
)

func TestOneCommentFollowsTheRequest(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		clean := Comment{Markdown: "all clear", Clean: true}
		j.post(clean, NothingToPost)
		j.wantBodies()
		for _, step := range []struct {
			comment Comment
			want    Outcome
		}{
			{Comment{Markdown: "first"}, Created},
			{Comment{Markdown: "second"}, Updated},
			{Comment{Markdown: "second"}, Unchanged},
			{clean, Resolved},
			{clean, Unchanged},
			{Comment{Markdown: "back again"}, Updated},
		} {
			j.post(step.comment, step.want)
			j.wantBodies(j.target.Body(step.comment.Markdown))
		}
		j.wantCalls(forgetest.Create, 1)
		j.wantCalls(forgetest.Update, 3)
	})
}

func TestServersWhitespaceIsNoChange(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		j.Add(j.Self, strings.ReplaceAll(j.target.Body("a\n b"), "\n", "\r\n"))
		j.post(Comment{Markdown: "a \n b\n\n"}, Unchanged)
		j.post(Comment{Markdown: "a\nb"}, Updated)
	})
}

func TestKeysKeepCommentsApart(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		var want []string
		for _, outcome := range []Outcome{Created, Updated} {
			want = nil
			for _, key := range []string{"", "prod", "prod-eu", "a --> b\n/close"} {
				j.target = detect(t, Options{Key: key}, j.Env)
				j.post(Comment{Markdown: string(outcome)}, outcome)
				want = append(want, j.target.Body(string(outcome)))
			}
		}
		j.wantBodies(want...)
	})
}

func TestCommentOnALaterPage(t *testing.T) {
	for name, linkHost := range map[string]string{"usual headers": "", "link to another host": "https://elsewhere.invalid"} {
		t.Run(name, func(t *testing.T) {
			onBothForges(t, func(t *testing.T, j job) {
				j.LinkHost = linkHost
				for i := range 350 {
					if i == 230 {
						j.Add(j.Self, j.target.Body("old"))
					}
					j.Add("reviewer", "looks good")
				}
				j.post(Comment{Markdown: "new"}, Updated)
				if got := j.Comments()[230].Body; got != j.target.Body("new") {
					t.Errorf("comment = %q", got)
				}
				j.wantCalls(forgetest.List, 4)
			})
		})
	}
}

func TestCopiedAndQuotedMarkersAreLeftAlone(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		old := j.target.Body("old")
		want := []string{j.Add("reviewer", old).Body}
		for _, quoted := range []string{"> " + old, "```\n" + old + "\n```", "    " + old, "It wrote:\n" + old, j.target.marker + " is the marker"} {
			want = append(want, j.Add(j.Self, quoted).Body)
		}
		j.post(Comment{Markdown: "all clear", Clean: true}, NothingToPost)
		j.post(Comment{Markdown: "first"}, Created)
		j.post(Comment{Markdown: "second"}, Updated)
		j.wantBodies(append(want, j.target.Body("second"))...)
	})
}

func TestGitHubIdentity(t *testing.T) {
	for _, tc := range []struct {
		name, self, viewer, namesake string
		viewerCalls                  int
	}{
		{"viewer with suffix", "github-actions[bot]", "github-actions[bot]", "github-actions", 1},
		{"viewer without suffix", "github-actions[bot]", "github-actions", "github-actions", 1},
		{"personal token", "Deployer", "", "deployer[bot]", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			j := newJob(t, forgetest.NewGitHub(t))
			j.Self, j.ViewerLogin = tc.self, tc.viewer
			old := j.target.Body("old")
			j.Add(tc.namesake, old)
			j.Add("other-app[bot]", old)
			j.Add(tc.self, old)
			j.post(Comment{Markdown: "new"}, Updated)
			j.wantBodies(old, old, j.target.Body("new"))
			j.wantCalls(forgetest.Viewer, tc.viewerCalls)
		})
	}
}

func TestUnknownIdentityWritesNothing(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		old := j.Add(j.Self, j.target.Body("old"))
		j.Fail(forgetest.User, forgetest.Fault{Status: http.StatusOK})
		_ = j.postFails("did not name the token's account")
		j.wantBodies(old.Body)
	})
}

func TestCommentDeletedMeanwhileIsCreatedAgain(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		j.Add(j.Self, j.target.Body("old"))
		gone := forgetest.Fault{Status: http.StatusNotFound}
		j.Fail(forgetest.Update, gone, gone)
		j.post(Comment{Markdown: "all clear", Clean: true}, NothingToPost)
		j.post(Comment{Markdown: "new"}, Created)
	})
}

func TestSizeLimit(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		j.target = detect(t, Options{Key: strings.Repeat("long key ", 1000)}, j.Env)
		largest := strings.Repeat("x", j.target.BodyLimit())
		_, err := j.target.Post(t.Context(), Comment{Markdown: largest + "x"})
		wantError(t, err, "bytes")
		j.wantCalls(forgetest.List, 0)
		j.post(Comment{Markdown: largest}, Created)
	})
}

func TestFlagsAloneSuffice(t *testing.T) {
	onBothForges(t, func(t *testing.T, j job) {
		opts := Options{Forge: strings.ToLower(j.target.platform.name), ServerURL: j.URL + "/", Repo: forgetest.Repo, Request: forgetest.Request}
		j.target = detect(t, opts, env{"GH_TOKEN": forgetest.Token + "\n", "GITLAB_TOKEN": forgetest.Token + "\n"})
		j.post(Comment{Markdown: "first"}, Created)
		j.post(Comment{Markdown: "second"}, Updated)
	})
}

func TestPagesThatNeverEnd(t *testing.T) {
	onBothForges(t, func(_ *testing.T, j job) {
		j.Fail(forgetest.List, forgetest.Fault{Status: http.StatusOK, Body: "[]", Header: map[string]string{"Link": `<` + j.APIURL + `/x?page=1>; rel="next"`}})
		_ = j.postFails("pages do not end")
		j.wantBodies()
	})
}
