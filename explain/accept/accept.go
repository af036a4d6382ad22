// Package accept applies a team's .tfexplain.hcl files, which list the findings that it has decided to live with.
package accept

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// FileName is the name of an accept file.
const FileName = ".tfexplain.hcl"

// The causes that an entry may name beside the kinds of root cause and addresses.
const (
	deferredCause = "deferred"
	destroyCause  = "destroy"
)

// List is the entries that apply to one root module.
type List struct {
	entries  []entry
	types    []typeEntry
	today    string
	warnings []report.Statement
}

type entry struct {
	report.Acceptance
	address pattern
	// words are the causes that are not addresses.
	words     []string
	addresses []pattern
}

// typeEntry says whether the resources of some types hold data.
type typeEntry struct {
	types     pattern
	holdsData bool
}

// HoldsData returns the team's word on a resource type. That it holds data outranks that it does not.
func (l *List) HoldsData(resourceType string) (holds, isSettled bool) {
	for _, e := range l.types {
		if e.types.matcher.MatchString(resourceType) {
			holds, isSettled = holds || e.holdsData, true
		}
	}
	return holds, isSettled
}

// pattern is an address in which * stands for any text.
type pattern struct {
	text    string
	matcher *regexp.Regexp
}

// Load reads the accept files of a folder and of those above it in its repository.
// Getenv gives the variables of a CI job. Entries run out by the date in UTC.
func Load(folder string, getenv func(string) string, now time.Time) (*List, error) {
	tree, err := config.OpenTree(folder)
	if err != nil {
		return nil, err
	}
	list := &List{today: now.UTC().Format(time.DateOnly)}
	for _, path := range candidateFiles(tree) {
		name := tree.Relative(path)
		content, err := tree.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if err := list.parse(name, content); err != nil {
			return nil, err
		}
		list.noteChange(tree, path, content, getenv)
	}
	return list, nil
}

// candidateFiles lists the nearest first.
func candidateFiles(tree *config.Tree) (paths []string) {
	for folder := cmp.Or(tree.Unit, tree.Dir); ; folder = filepath.Dir(folder) {
		paths = append(paths, filepath.Join(folder, FileName))
		if tree.Repository == "" || folder == tree.Repository || folder == filepath.Dir(folder) {
			return paths
		}
	}
}

// noteChange warns when a request changes the file, since it could then let its own findings through.
func (l *List) noteChange(tree *config.Tree, path string, content []byte, getenv func(string) string) {
	name, inRepository := tree.InRepository(path)
	if !inRepository {
		return
	}
	changed := false
	repository, err := history.Open(tree.Repository, getenv)
	if err == nil {
		defer repository.Close()
		changed, err = repository.ChangedInRequest(name, content)
	}
	switch {
	case err != nil && history.InCI(getenv):
		l.warnings = append(l.warnings, report.Statement{Kind: report.AcceptFileUnchecked, Subject: name})
	case err == nil && changed:
		l.warnings = append(l.warnings, report.Statement{Kind: report.AcceptFileChanged, Subject: name})
	}
}

// Mark sets Accepted on each finding that an entry covers, and adds the list's warnings to the report.
func (l *List) Mark(r *report.Report) {
	for _, finding := range slices.Concat(r.Findings, r.UnknownUpdates, r.Destroys) {
		finding.Accepted = l.find(finding)
	}
	r.Warnings = append(r.Warnings, l.warnings...)
}

func (l *List) find(finding *report.Finding) *report.Acceptance {
	var expired []entry
	for _, e := range l.entries {
		switch {
		case !e.covers(finding):
		case e.Until == "" || l.today <= e.Until:
			return &e.Acceptance
		default:
			expired = append(expired, e)
		}
	}
	for _, e := range expired {
		if !slices.ContainsFunc(l.warnings, func(warning report.Statement) bool { return warning.Location == e.Location }) {
			l.warnings = append(l.warnings, report.Statement{Kind: report.AcceptanceExpired, Subject: e.address.text, Other: e.Until, Location: e.Location})
		}
	}
	return nil
}

// covers asks for every root cause, so that a new cause does not pass under the cover of a known one.
func (e entry) covers(finding *report.Finding) bool {
	roots := finding.Roots
	switch {
	case !e.address.matches(finding.Address, finding.Block):
		return false
	case finding.Action == report.Destroy:
		if slices.Contains(e.words, destroyCause) {
			return true
		}
	case finding.HidesEdit:
		// The edit is a cause of its own, which an entry must name too.
		roots = append(slices.Clip(roots), report.Root{Address: finding.Address, Block: finding.Block, Kind: report.PlannedChange})
	case finding.IsOnlyDeferred && slices.Contains(e.words, deferredCause):
		return true
	}
	return len(roots) > 0 && !slices.ContainsFunc(roots, func(root report.Root) bool { return !e.names(root) })
}

func (e entry) names(root report.Root) bool {
	return slices.Contains(e.words, string(root.Kind)) ||
		slices.ContainsFunc(e.addresses, func(p pattern) bool { return p.matches(root.Address, root.Block) })
}

// matches lets a pattern without keys stand for every instance of a block.
func (p pattern) matches(address, block string) bool {
	return p.matcher.MatchString(address) || p.matcher.MatchString(block)
}
