package planmodel

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// relay runs tasks in the order in which they are added, on another core, while the next ones are being prepared.
type relay struct {
	filling batch
	// The rest is nil until a batch is full, which in a small plan is never.
	waiting, spent chan batch
	worker         *errgroup.Group
	failed         context.Context
}

// batch is some tasks, and the text that they work on.
type batch struct {
	tasks []func() error
	text  []byte
}

// hold copies text for the next task. The copy is overwritten once that has run.
func (r *relay) hold(text []byte) []byte {
	start := len(r.filling.text)
	r.filling.text = append(r.filling.text, text...)
	return r.filling.text[start:]
}

// add may return the error of an earlier task. No task runs after one has failed.
func (r *relay) add(task func() error) error {
	const batchTasks, batchBytes = 512, 128 << 10
	r.filling.tasks = append(r.filling.tasks, task)
	if len(r.filling.tasks) < batchTasks && len(r.filling.text) < batchBytes {
		return nil
	}
	if r.worker == nil {
		r.start()
	}
	select {
	case r.waiting <- r.filling:
	case <-r.failed.Done():
		return r.worker.Wait()
	}
	select {
	case r.filling = <-r.spent:
	default:
		// Room for the entry that fills it spares a copy.
		r.filling = batch{text: make([]byte, 0, batchBytes+batchBytes/8)}
	}
	return nil
}

func (r *relay) start() {
	// This many let the reading go on while the other core collects garbage.
	const maxWaiting = 16
	// Beside those, one batch is being filled and one is running, so each finds room once it is spent.
	r.waiting, r.spent = make(chan batch, maxWaiting), make(chan batch, maxWaiting+2)
	r.worker, r.failed = errgroup.WithContext(context.Background())
	r.worker.Go(func() error {
		for next := range r.waiting {
			if err := next.run(); err != nil {
				return err
			}
			r.spent <- batch{next.tasks[:0], next.text[:0]}
		}
		return nil
	})
}

// finish runs what is left, and returns the first error.
func (r *relay) finish() error {
	if r.worker != nil {
		close(r.waiting)
		if err := r.worker.Wait(); err != nil {
			return err
		}
	}
	return r.filling.run()
}

func (b batch) run() error {
	for _, task := range b.tasks {
		if err := task(); err != nil {
			return err
		}
	}
	return nil
}
