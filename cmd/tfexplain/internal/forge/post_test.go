package forge

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"tfexplain/fixtures/forgetest"
)

func TestOneCommentFollowsTheRequest(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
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
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Add(j.Self, strings.ReplaceAll(j.target.Body("a\n b"), "\n", "\r\n"))
		j.post(Comment{Markdown: "a \n b\n\n"}, Unchanged)
		j.post(Comment{Markdown: "a\nb"}, Updated)
	})
}

func TestKeysKeepCommentsApart(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		var want []string
		for _, outcome := range []Outcome{Created, Updated} {
			want = nil
			for _, key := range []string{"", "prod", "prod-eu", "a --> b\n/close"} {
				j.target = j.detect(Options{Key: key})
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
			onEveryForge(t, func(t *testing.T, j job) {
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
				if j.Paged() {
					j.wantCalls(forgetest.List, 4)
				}
			})
		})
	}
}

func TestCopiedAndQuotedMarkersAreLeftAlone(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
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
	onEveryForge(t, func(_ *testing.T, j job) {
		old := j.Add(j.Self, j.target.Body("old"))
		j.Fail(forgetest.User, forgetest.Fault{Status: http.StatusOK})
		_ = j.postFails("did not name the token's account")
		j.wantBodies(old.Body)
	})
}

func TestCommentDeletedMeanwhileIsCreatedAgain(t *testing.T) {
	onEveryForge(t, func(_ *testing.T, j job) {
		j.Add(j.Self, j.target.Body("old"))
		gone := forgetest.Fault{Status: http.StatusNotFound}
		j.Fail(forgetest.Update, gone, gone)
		j.post(Comment{Markdown: "all clear", Clean: true}, NothingToPost)
		j.post(Comment{Markdown: "new"}, Created)
	})
}

func TestSizeLimit(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		j.target = j.detect(Options{Key: strings.Repeat("long key ", 1000)})
		largest := strings.Repeat("x", j.target.BodyLimit())
		_, err := j.target.Post(t.Context(), Comment{Markdown: largest + "x"})
		wantError(t, err, "bytes")
		j.wantCalls(forgetest.List, 0)
		j.post(Comment{Markdown: largest}, Created)
	})
}

func TestFlagsAloneSuffice(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		opts := Options{Forge: j.Kind, ServerURL: j.URL + "/", Repo: forgetest.Repo, Request: forgetest.Request}
		j.target = detect(t, opts, env{j.TokenVariable: forgetest.Token + "\n"})
		j.post(Comment{Markdown: "first"}, Created)
		j.post(Comment{Markdown: "second"}, Updated)
	})
}

func TestPagesThatNeverEnd(t *testing.T) {
	onEveryForge(t, func(t *testing.T, j job) {
		if !j.Paged() {
			t.Skip("this forge has no pages")
		}
		j.Fail(forgetest.List, j.EmptyListing(j.APIURL+"/x?page=1"))
		_ = j.postFails("pages do not end")
		j.wantBodies()
	})
}

func TestEmptySuccessIsNotBelieved(t *testing.T) {
	for name, empty := range map[string]forgetest.Fault{
		"no body":    {Status: http.StatusOK, Empty: true},
		"no comment": {Status: http.StatusOK, Body: "{}"},
		"a web page": {Status: http.StatusOK, Body: "<html>Sign in</html>"},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(_ *testing.T, j job) {
				always := slices.Repeat([]forgetest.Fault{empty}, maxAttempts)
				j.Fail(forgetest.Create, always...)
				_ = j.postFails("creating the comment", "reply is empty")
				j.wantBodies()

				old := j.Add(j.Self, j.target.Body("old"))
				for _, op := range []forgetest.Op{forgetest.List, forgetest.Update} {
					j.Fail(op, always...)
					_ = j.postFails("reply is empty")
					j.wantBodies(old.Body)
				}
			})
		})
	}
}

// Released versions have left these markers on open requests.
func TestEarlierVersionsCommentIsUpdated(t *testing.T) {
	for key, marker := range map[string]string{"": "<!-- tfexplain -->", "prod": "<!-- tfexplain key:6754af9632a2745e85c293e5 -->"} {
		for _, server := range []*forgetest.Server{forgetest.NewGitHub(t), forgetest.NewGitLab(t)} {
			j := newJob(t, server)
			j.target = j.detect(Options{Key: key})
			j.Add(j.Self, marker+"\n\n### tfexplain: 1 replacement, needless")
			j.post(Comment{Markdown: "new"}, Updated)
			j.wantBodies(marker + "\n\nnew")
		}
	}
}

func TestPersonalTokensGoAsPasswords(t *testing.T) {
	azure, bitbucket := forgetest.NewAzure(t), forgetest.NewBitbucket(t)
	azure.Env["SYSTEM_ACCESSTOKEN"], azure.Env["AZURE_DEVOPS_EXT_PAT"] = "", forgetest.PersonalToken
	bitbucket.Env["BITBUCKET_TOKEN"] = forgetest.Email + ":" + forgetest.PersonalToken
	for _, server := range []*forgetest.Server{azure, bitbucket} {
		j := newJob(t, server)
		j.post(Comment{Markdown: "first"}, Created)
		j.Fail(forgetest.Update, forgetest.Fault{Status: 400, Message: "bad " + forgetest.PersonalToken + " " + basicAuthorization(":"+j.target.token)})
		_ = j.postFails("bad *** Basic ***")
	}
}

func TestBitbucketAccessTokenFindsItsOwnComment(t *testing.T) {
	j := newJob(t, forgetest.NewBitbucket(t))
	j.Self = "ci[bot]"
	old, same := j.target.Body("old"), j.target.Body("first")
	j.Add("reviewer", old)
	j.Add("other[bot]", same)
	j.post(Comment{Markdown: "all clear", Clean: true}, NothingToPost)
	j.post(Comment{Markdown: "first"}, Created)
	j.post(Comment{Markdown: "first"}, Unchanged)
	j.post(Comment{Markdown: "second"}, Updated)
	j.wantBodies(old, same, j.target.Body("second"))
}

func TestGiteaTokenThatCannotReadTheUserFindsItsOwnComment(t *testing.T) {
	for _, hadReacted := range []bool{false, true} {
		j := newJob(t, forgetest.NewGitea(t))
		j.HasReacted = hadReacted
		j.Fail(forgetest.User, slices.Repeat([]forgetest.Fault{forgetest.Forbidden()}, 3)...)
		copied := j.Add("reviewer", j.target.Body("old")).Body
		j.post(Comment{Markdown: "first"}, Created)
		j.post(Comment{Markdown: "second"}, Updated)
		j.Fail(forgetest.React, forgetest.Forbidden())
		_ = j.postFails("finding the token's account", "write:issue")
		j.wantBodies(copied, j.target.Body("second"))
		if j.HasReacted != hadReacted {
			t.Errorf("a reaction before: %t, and after: %t", hadReacted, j.HasReacted)
		}
	}
}

func TestAzureSignInPageIsABadToken(t *testing.T) {
	j := newJob(t, forgetest.NewAzure(t))
	j.Fail(forgetest.List, forgetest.Fault{Status: http.StatusNonAuthoritativeInfo, Body: "<html>Sign in</html>"})
	_ = j.postFails("SYSTEM_ACCESSTOKEN", "sign-in page")
	j.wantWaits()
}

func TestCommentThatIsListedAsDeletedIsNotUpdated(t *testing.T) {
	const body = `"<!-- tfexplain -->\n\nold"`
	azure, bitbucket := forgetest.NewAzure(t), forgetest.NewBitbucket(t)
	azure.Fail(forgetest.List, forgetest.Fault{Status: http.StatusOK, Body: `{"value":[{"id":1,"comments":[]},
		{"id":2,"isDeleted":true,"comments":[{"id":1,"content":` + body + `}]}, {"id":3,"comments":[{"id":1,"isDeleted":true,"content":` + body + `}]}]}`})
	bitbucket.Fail(forgetest.List, forgetest.Fault{Status: http.StatusOK, Body: `{"values":[{"id":1,"deleted":true,"content":{"raw":"[//]: # (tfexplain)"}}]}`})
	for _, server := range []*forgetest.Server{azure, bitbucket} {
		j := newJob(t, server)
		j.post(Comment{Markdown: "new"}, Created)
		j.wantCalls(forgetest.User, 0)
	}
}
