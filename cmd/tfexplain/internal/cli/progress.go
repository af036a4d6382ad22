package cli

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// progress keeps one line up to date on a terminal. It stays silent for quick work, and anywhere else.
// It draws from a goroutine of its own, so that a phase which reports nothing still shows that time passes.
type progress struct {
	status            atomic.Pointer[string]
	stopping, stopped chan struct{}
}

const (
	progressDelay    = 700 * time.Millisecond
	progressInterval = 150 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// startProgress must be followed by stop, before anything else is written.
func startProgress(stderr io.Writer) *progress {
	p := &progress{}
	if isTerminal(stderr) {
		p.stopping, p.stopped = make(chan struct{}), make(chan struct{})
		go p.draw(stderr)
	}
	return p
}

func (p *progress) draw(terminal io.Writer) {
	defer close(p.stopped)
	start, isVisible := time.Now(), false
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-p.stopping:
			if isVisible {
				fmt.Fprint(terminal, clearLine)
			}
			return
		case <-time.After(wait):
			if status := p.status.Load(); status != nil {
				isVisible = true
				fmt.Fprintf(terminal, "%s%s (%d s)", clearLine, *status, time.Since(start)/time.Second)
			}
		}
	}
}

func (p *progress) stop() {
	if p.stopping != nil {
		close(p.stopping)
		<-p.stopped
	}
}

func (p *progress) set(status string) { p.status.Store(&status) }

func (p *progress) tracing(done, total int) {
	switch {
	case p.stopping == nil:
	case done+1 < total:
		p.set(fmt.Sprintf("Tracing change %d of %d", done+1, total))
	default:
		p.set("Looking for edits and fixes")
	}
}

// countingReader says nothing until a MiB has come, since the command before a pipe may be using the terminal.
type countingReader struct {
	io.Reader
	progress *progress
	total    int
}

func (r *countingReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if r.total += n; r.total >= 1<<20 {
		r.progress.set(fmt.Sprintf("Reading the plan: %d MiB", r.total>>20))
	}
	return n, err
}
