// Package patch holds the mechanics of editing source: where text is, how an edit keeps a file's layout,
// and how the result is printed or written. What to edit, and whether that is safe, is up to package remedy.
package patch

import (
	"maps"
	"slices"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Patch is a checked change to the source. Unlike a report, it holds the source's text.
type Patch struct {
	report.PatchSummary
	Files []File

	tree *config.Tree
}

// File is one file of a patch. Before is nil for a new one.
type File struct {
	// Name is relative to the root module's folder.
	Name          string
	Before, After []byte
}

// Patch makes a patch of changes whose draft had no overlaps. A file that was formatted stays so.
func (s *Source) Patch(changes []*Change) *Patch {
	files, _ := s.Apply(changes)
	patch := &Patch{tree: s.config.Tree}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		patch.Files = append(patch.Files, File{name, s.files[name], keepFormatted(name, s.files[name], files[name])})
	}
	return patch
}

// Refusal is an error that says why an edit is not made.
type Refusal struct{ report.Statement }

func (r *Refusal) Error() string { return string(r.Kind) }

// Refuse makes an error of a reason.
func Refuse(reason report.Statement) error { return &Refusal{reason} }

// Distinct keeps the first of each item, in order.
func Distinct[T comparable](items []T) (kept []T) {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// RefuseFor is Refuse for a kind of refusal about one subject.
func RefuseFor(kind report.Kind, subject string) error {
	return Refuse(report.Statement{Kind: kind, Subject: subject})
}
