package config

import (
	"errors"
	"os"
	"strings"
	"time"

	"tfexplain/planmodel/history"
)

// ErrNoRepository says that there is no history to read.
var ErrNoRepository = errors.New("the source is not in a Git repository")

// History opens the repository that holds the source, on first use.
func (c *Config) History() (*history.Repository, error) {
	switch {
	case c.unpatched != nil:
		return c.unpatched.History()
	case c.sourceOnly || c.Tree == nil || c.Tree.Repository == "":
		return nil, ErrNoRepository
	case c.repository == nil && c.repositoryErr == nil:
		c.repository, c.repositoryErr = history.Open(c.Tree.Repository, c.search.Getenv)
	}
	return c.repository, c.repositoryErr
}

// Close ends the processes that read the history. A later question starts them again.
func (c *Config) Close() {
	if c.repository != nil {
		c.repository.Close()
	}
}

// clockSlack allows for a plan's timestamp being in whole seconds, and a file system's in pairs of them.
const clockSlack = 2 * time.Second

// MayHaveChanged is true for a file that was written after the plan was made. A CI job's clean checkout of
// the run's own commit is newer than a plan from an earlier job, and is what was planned all the same.
func (c *Config) MayHaveChanged(name string) bool {
	made, err := time.Parse(time.RFC3339, c.plan.Timestamp)
	if err != nil {
		made = c.search.PlanWritten
	}
	if c.sourceOnly || c.Tree == nil || made.IsZero() {
		return false
	}
	resolved, err := c.Tree.Resolve(name)
	if err != nil {
		return false
	}
	info, err := os.Stat(resolved)
	return err == nil && info.ModTime().After(made.Add(clockSlack)) && !c.isFromRunCommit(name)
}

func (c *Config) isFromRunCommit(name string) bool {
	if !history.InCI(c.search.Getenv) {
		return false
	}
	repository, err := c.History()
	if err != nil || !repository.IsRunCommit() {
		return false
	}
	// What the job has downloaded or generated follows from its commit.
	if c.IsDownloaded(name) {
		return true
	}
	path, _ := c.Tree.InRepository(name)
	if entry, err := repository.Head.Find(path); err == nil && entry.IsFolder() {
		return c.hasAllOf(name, entry)
	}
	content, err := c.Tree.ReadFile(name)
	return err == nil && repository.Head.Holds(path, content)
}

// hasAllOf is true when nothing has been taken out of a folder. What has been added is asked about by its own name.
func (c *Config) hasAllOf(dir string, committed history.Entry) bool {
	entries, err := committed.List()
	for name := range entries {
		if exists, _ := c.Tree.Exists(dir + "/" + name); !exists {
			return false
		}
	}
	return err == nil
}

// IsDownloaded is true for a file that `terraform init` or Terragrunt has put in place.
func (c *Config) IsDownloaded(name string) bool {
	absolute := c.Tree.Absolute(name)
	return strings.HasPrefix(absolute, c.Tree.Absolute(c.downloadsDir())) || strings.Contains(absolute, terragruntCache)
}
