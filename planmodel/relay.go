package planmodel

import "golang.org/x/sync/errgroup"

// relay runs tasks in the order in which they are added, on another core, while the next ones are being prepared.
type relay struct {
	filling, running batch
	group            errgroup.Group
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

// add returns the error of an earlier task, if one has failed. No task runs after that one.
func (r *relay) add(task func() error) error {
	const batchTasks, batchBytes = 512, 256 << 10
	r.filling.tasks = append(r.filling.tasks, task)
	if len(r.filling.tasks) < batchTasks && len(r.filling.text) < batchBytes {
		return nil
	}
	if err := r.group.Wait(); err != nil {
		return err
	}
	r.running, r.filling = r.filling, batch{r.running.tasks[:0], r.running.text[:0]}
	r.group.Go(r.running.run)
	return nil
}

// finish runs what is left, and returns the first error.
func (r *relay) finish() error {
	if err := r.group.Wait(); err != nil {
		return err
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
