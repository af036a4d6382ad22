package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts    = 4               // of one request
	maxTotalWait   = 5 * time.Minute // over one Post
	firstBackoff   = time.Second
	rateLimitPause = time.Minute // what GitHub asks for when its headers name no time
)

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retry repeats a request until it succeeds or cannot. It repeats only a
// *requestError and never returns one, so nested calls do not multiply attempts.
func (p *poster) retry(ctx context.Context, action string, request func() error) error {
	for attempt := 1; ; attempt++ {
		err := request()
		failure, failed := errors.AsType[*requestError](err)
		switch {
		case !failed:
			return err
		case ctx.Err() != nil:
			return fmt.Errorf("%s: %w", action, ctx.Err())
		case !failure.rateLimited() && !failure.inconclusive():
			return p.explain(action, failure)
		case attempt == maxAttempts:
			return fmt.Errorf("%w; gave up after %d attempts", p.explain(action, failure), attempt)
		}
		wait := waitAfter(failure, attempt)
		if wait > maxTotalWait-p.waited {
			return fmt.Errorf("%w; waiting another %s would pass the limit of %s", p.explain(action, failure), wait, maxTotalWait)
		}
		p.waited += wait
		if err := p.sleep(ctx, wait); err != nil {
			return fmt.Errorf("%s: %w", action, err)
		}
	}
}

func waitAfter(failure *requestError, attempt int) time.Duration {
	// The headers' times are on the server's clock, which may differ from ours.
	now, err := http.ParseTime(failure.header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	retryAfter := failure.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(retryAfter); err == nil {
		return max(when.Sub(now), 0)
	}
	if !failure.rateLimited() {
		return firstBackoff << (attempt - 1)
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} { // GitHub's, GitLab's
		reset, err := strconv.ParseInt(failure.header.Get(prefix+"Reset"), 10, 64)
		if err == nil && failure.header.Get(prefix+"Remaining") == "0" {
			// The reset time is rounded down to a second.
			return max(time.Unix(reset+1, 0).Sub(now), firstBackoff)
		}
	}
	return rateLimitPause << (attempt - 1)
}
