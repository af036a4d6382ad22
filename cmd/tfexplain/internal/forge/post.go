package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Comment is what the pull or merge request should say.
type Comment struct {
	Markdown string
	// Clean creates no comment, but still replaces an earlier one.
	Clean bool
}

// Outcome is what Post did. It means nothing beside an error.
type Outcome string

// The outcomes of Post.
const (
	Created       Outcome = "created"
	Updated       Outcome = "updated"
	Resolved      Outcome = "resolved"
	Unchanged     Outcome = "unchanged"
	NothingToPost Outcome = "nothing to post"
)

const maxPages = 1000 // ends a listing whose server always names a next page

// Post creates or updates the one comment that has this target's key and the
// token's account as its author.
func (t *Target) Post(ctx context.Context, c Comment) (Outcome, error) {
	if err := t.checkComplete(); err != nil {
		return "", err
	}
	if len(c.Markdown) > t.BodyLimit() {
		return "", fmt.Errorf("the comment has %d bytes and %s takes %d", len(c.Markdown), t.platform.name, t.BodyLimit())
	}
	thread, err := t.platform.connect(t)
	if err != nil {
		return "", fmt.Errorf("setting up the %s client: %w", t.platform.name, err)
	}
	return (&poster{Target: t, thread: thread}).post(ctx, c)
}

// poster holds the state of one Post.
type poster struct {
	*Target
	thread thread
	waited time.Duration
	// nameless is true for a Bitbucket access token. Bitbucket lets only its author edit a comment,
	// so there an edit that succeeds shows whose the comment is.
	nameless bool
}

func (p *poster) post(ctx context.Context, c Comment) (Outcome, error) {
	body := p.Body(c.Markdown)
	own, err := p.ownComments(ctx)
	if err != nil {
		return "", err
	}
	for _, earlier := range own {
		unchanged := sameText(earlier.body, body)
		if unchanged && !p.nameless {
			return Unchanged, nil
		}
		updated, err := p.update(ctx, earlier.id, body)
		switch {
		case err != nil:
			return "", err
		case !updated:
			continue
		case unchanged:
			return Unchanged, nil
		case c.Clean:
			return Resolved, nil
		}
		return Updated, nil
	}
	if c.Clean {
		return NothingToPost, nil
	}
	return Created, p.create(ctx, body)
}

// ownComments returns the comments with our marker and our author, oldest first.
// For a nameless bot it returns those of every bot.
func (p *poster) ownComments(ctx context.Context) ([]postedComment, error) {
	marked, err := p.markedComments(ctx)
	if err != nil || len(marked) == 0 {
		return nil, err
	}
	var self string
	err = p.retry(ctx, "finding the token's account", func() (err error) {
		self, err = p.thread.self(ctx)
		return err
	})
	p.nameless = errors.Is(err, errNamelessBot)
	switch {
	case p.nameless:
		return slices.DeleteFunc(marked, func(c postedComment) bool { return !c.byBot }), nil
	case err != nil:
		return nil, err
	case self == "":
		return nil, fmt.Errorf("%s did not name the token's account", p.platform.name)
	}
	return slices.DeleteFunc(marked, func(c postedComment) bool { return c.author != self }), nil
}

// ownCopies returns the comments of ours that have this body.
func (p *poster) ownCopies(ctx context.Context, body string) ([]postedComment, error) {
	own, err := p.ownComments(ctx)
	return slices.DeleteFunc(own, func(c postedComment) bool { return !sameText(c.body, body) }), err
}

func (p *poster) markedComments(ctx context.Context) ([]postedComment, error) {
	var marked []postedComment
	for page := 1; ; {
		var comments []postedComment
		var next int
		err := p.retry(ctx, "listing the comments", func() (err error) {
			comments, next, err = p.thread.list(ctx, page)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, c := range comments {
			// A comment shows up twice when the pages shift during the listing.
			seen := slices.ContainsFunc(marked, func(m postedComment) bool { return m.id == c.id })
			if !seen && hasMarker(c.body, p.marker) {
				marked = append(marked, c)
			}
		}
		if next == 0 {
			return marked, nil
		}
		if next <= page || next > maxPages {
			return nil, fmt.Errorf("listing the comments: the pages do not end (page %d leads to page %d)", page, next)
		}
		page = next
	}
}

// update returns false for a comment that was deleted since it was listed, or that proves to be another bot's.
func (p *poster) update(ctx context.Context, id commentID, body string) (updated bool, err error) {
	err = p.retry(ctx, "updating the comment", func() error {
		err := p.thread.update(ctx, id, body)
		if hasStatus(err, http.StatusNotFound) || p.nameless && hasStatus(err, http.StatusForbidden) {
			return nil
		}
		updated = err == nil
		return err
	})
	return updated, err
}

// create looks for the comment before it repeats a request that may have made it.
func (p *poster) create(ctx context.Context, body string) error {
	var inDoubt, repeated bool
	err := p.retry(ctx, "creating the comment", func() error {
		if inDoubt {
			if copies, err := p.ownCopies(ctx, body); err != nil || len(copies) > 0 {
				return err
			}
			repeated = true
		}
		err := p.thread.create(ctx, body)
		if failure, ok := errors.AsType[*requestError](err); ok && failure.inconclusive() {
			inDoubt = true
		}
		return err
	})
	if err != nil || !repeated {
		return err
	}
	// A slow server may have finished an earlier request after we looked.
	if err := p.removeCopies(ctx, body); err != nil {
		return fmt.Errorf("the comment was created, possibly twice: %w", err)
	}
	return nil
}

func (p *poster) removeCopies(ctx context.Context, body string) error {
	copies, err := p.ownCopies(ctx, body)
	if err != nil || len(copies) == 0 {
		return err
	}
	// The newest is the one that was just made, so its author is ours even for a nameless bot.
	self := copies[len(copies)-1].author
	copies = slices.DeleteFunc(copies, func(c postedComment) bool { return c.author != self })
	for _, c := range copies[1:] {
		err := p.retry(ctx, "deleting the copy", func() error {
			if err := p.thread.remove(ctx, c.id); !hasStatus(err, http.StatusNotFound) {
				return err
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
