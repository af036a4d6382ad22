package forge

import (
	"context"
	"log/slog"
	"strconv"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

type gitLabThread struct {
	client  *gitlab.Client
	project string
	iid     int64
}

func connectGitLab(t *Target) (thread, error) {
	client, err := gitlab.NewClient(t.token,
		gitlab.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gitlab.WithBaseURL(t.apiURL.String()),
		gitlab.WithHTTPClient(t.httpClient()),
		gitlab.WithUserAgent(userAgent),
		// The client would repeat a create blindly, and wait outside our bounds.
		gitlab.WithoutRetries(),
		gitlab.WithCustomLimiter(noPacing{}),
	)
	return &gitLabThread{client: client, project: t.repo, iid: int64(t.request)}, err
}

type noPacing struct{}

func (noPacing) Wait(context.Context) error { return nil }

func (g *gitLabThread) self(ctx context.Context) (string, error) {
	user, _, err := g.client.Users.CurrentUser(gitlab.WithContext(ctx))
	if err != nil || user == nil || user.ID == 0 {
		return "", failureOf(err)
	}
	return strconv.FormatInt(user.ID, 10), nil
}

func (g *gitLabThread) list(ctx context.Context, page int) ([]postedComment, int, error) {
	options := &gitlab.ListMergeRequestNotesOptions{
		ListOptions: gitlab.ListOptions{Page: int64(page), PerPage: pageSize},
		OrderBy:     new("created_at"),
		Sort:        new("asc"),
	}
	notes, reply, err := g.client.Notes.ListMergeRequestNotes(g.project, g.iid, options, gitlab.WithContext(ctx))
	if err := checkReply(err, notes != nil); err != nil {
		return nil, 0, err
	}
	var comments []postedComment
	for _, note := range notes {
		if note != nil && !note.System {
			comments = append(comments, postedComment{id: commentID{comment: note.ID}, author: strconv.FormatInt(note.Author.ID, 10), body: note.Body})
		}
	}
	if reply.NextPage != 0 {
		return comments, int(reply.NextPage), nil
	}
	next, err := pageOfLink(reply.NextLink)
	return comments, next, err
}

func (g *gitLabThread) create(ctx context.Context, body string) error {
	options := &gitlab.CreateMergeRequestNoteOptions{Body: &body}
	note, _, err := g.client.Notes.CreateMergeRequestNote(g.project, g.iid, options, gitlab.WithContext(ctx))
	return checkReply(err, note != nil && note.ID != 0)
}

func (g *gitLabThread) update(ctx context.Context, id commentID, body string) error {
	options := &gitlab.UpdateMergeRequestNoteOptions{Body: &body}
	note, _, err := g.client.Notes.UpdateMergeRequestNote(g.project, g.iid, id.comment, options, gitlab.WithContext(ctx))
	return checkReply(err, note != nil && note.ID != 0)
}

func (g *gitLabThread) remove(ctx context.Context, id commentID) error {
	_, err := g.client.Notes.DeleteMergeRequestNote(g.project, g.iid, id.comment, gitlab.WithContext(ctx))
	return failureOf(err)
}
