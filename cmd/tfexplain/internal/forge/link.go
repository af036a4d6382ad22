package forge

import (
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// Commit returns the commit that links lead to, or "".
func (t *Target) Commit() string { return t.commit }

// Link returns the URL of a line at that commit, or of the whole
// file for line 0. repoPath is relative to the repository's root. The result is
// safe in a Markdown link, and empty when there is nothing to link to.
func (t *Target) Link(repoPath string, line int) string {
	file := path.Clean(filepath.ToSlash(repoPath))
	if t.serverURL == nil || t.linkRepo == "" || t.commit == "" || file == "." || !fs.ValidPath(file) {
		return ""
	}
	repository := withPath(t.serverURL, "").String() + escapePath(path.Join("/", t.serverURL.Path, t.linkRepo))
	return repository + t.platform.fileLink(t.commit, file, line)
}

// linkByPath is the fileLink of a forge whose URLs end in VIEW/COMMIT/FILE#ANCHOR.
func linkByPath(view, anchor string) func(commit, file string, line int) string {
	return func(commit, file string, line int) string {
		link := escapePath(path.Join("/", view, commit, file))
		if line > 0 {
			link += "#" + anchor + strconv.Itoa(line)
		}
		return link
	}
}

// escapePath is stricter than url.PathEscape, which keeps characters such as @, & and $ that forges interpret.
func escapePath(p string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(p))
}
