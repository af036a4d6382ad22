package patch

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Source gives the remedies the text that they edit, and says what may be edited.
type Source struct {
	config *config.Config
	files  map[string][]byte
	// blocks holds the top-level blocks of each open file, in order.
	blocks map[string]hclsyntax.Blocks
	// opened holds the outcome of opening each folder, and uses the uses in it by what they name.
	opened memo.Map[string, error]
	uses   map[string]map[string][]Use
	useAt  map[hcl.Range]Use
	// names holds the names given out so far, by folder and purpose. taken holds them by folder and name.
	names map[[2]string]string
	taken map[[2]string]bool
}

// NewSource reads nothing until it is asked.
func NewSource(cfg *config.Config) *Source {
	return &Source{
		config: cfg, files: map[string][]byte{}, blocks: map[string]hclsyntax.Blocks{},
		uses: map[string]map[string][]Use{}, useAt: map[hcl.Range]Use{},
		names: map[[2]string]string{}, taken: map[[2]string]bool{},
	}
}

// Open readies a module for editing, or says why it must not be edited.
func (s *Source) Open(module *config.Module) error {
	switch {
	case s.config.Tree == nil:
		return Refuse(report.Statement{Kind: report.NoSourceToPatch})
	case module.Downloaded:
		return RefuseFor(report.IsDownloaded, module.Path)
	case !module.HasSource || !module.OnDisk:
		return RefuseFor(report.NotOnDisk, module.Path)
	case module.Unmodelled != nil:
		return RefuseFor(report.NotUnderstood, module.Path)
	}
	return s.opened.Once(module.Dir, func() error { return s.load(module) })
}

func (s *Source) load(module *config.Module) error {
	s.uses[module.Dir] = map[string][]Use{}
	for _, file := range module.Files {
		content, err := s.config.Tree.ReadFile(file.Name)
		if err != nil || !bytes.Equal(content, file.Content) {
			return RefuseFor(report.FileNotAsPlanned, file.Name)
		}
		s.files[file.Name], s.blocks[file.Name] = content, file.Syntax().Blocks
		s.collectUses(module.Dir, file)
	}
	return nil
}

// Editable opens a module, and returns the one block that declares something in it. Name is for the refusal.
func (s *Source) Editable(module *config.Module, declaration config.Declaration, name string) (*hclsyntax.Block, error) {
	if err := s.Open(module); err != nil {
		return nil, err
	}
	if declaration.Block == nil {
		return nil, RefuseFor(report.JSONOrOverride, name)
	}
	if declaration.Unmodelled != nil {
		return nil, RefuseFor(report.NotUnderstood, name)
	}
	return declaration.Block, nil
}

// Read returns a file's content, or nil if there is no such file yet.
func (s *Source) Read(name string) ([]byte, error) {
	if content, ok := s.files[name]; ok {
		return content, nil
	}
	content, err := s.config.Tree.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Refuse(report.Statement{Kind: report.CannotEdit, Subject: name, Detail: err.Error()})
	}
	s.files[name] = content
	return content, nil
}

// IsOpen is true for a source file of an open module.
func (s *Source) IsOpen(name string) bool { return s.blocks[name] != nil }

// CheckWritable refuses a file that a link leads to, since others may share it, and one that a tool manages.
func (s *Source) CheckWritable(name string) error {
	tree, target := s.config.Tree, name
	if s.files[name] == nil {
		target = path.Dir(name)
	}
	resolved, err := tree.Resolve(target)
	switch {
	case err != nil:
		return Refuse(report.Statement{Kind: report.CannotEdit, Subject: name, Detail: err.Error()})
	case resolved != tree.Absolute(target) || s.files[name] == nil && tree.IsLink(name):
		return RefuseFor(report.BehindLink, name)
	case strings.Contains("/"+name, "/.terraform/") || strings.Contains(tree.Absolute(name), ".terragrunt-cache"):
		return RefuseFor(report.IsACopy, name)
	}
	return nil
}

// Text returns a piece of an open file.
func (s *Source) Text(where hcl.Range) string {
	return string(where.SliceBytes(s.files[where.Filename]))
}

// BlockAt returns the top-level block of an open file that holds a range, or nil.
func (s *Source) BlockAt(where hcl.Range) *hclsyntax.Block {
	if blocks := s.blocksBetween(where.Filename, where.Start.Byte, where.End.Byte); len(blocks) > 0 {
		return blocks[0]
	}
	return nil
}

func (s *Source) blocksBetween(file string, start, end int) hclsyntax.Blocks {
	blocks := s.blocks[file]
	first := sort.Search(len(blocks), func(n int) bool { return blocks[n].Range().End.Byte > start })
	past := sort.Search(len(blocks), func(n int) bool { return blocks[n].Range().Start.Byte >= end })
	return blocks[first:max(first, past)]
}

var notInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// FreeName returns a name for something new of some sort in a module's folder. One purpose always gets the same name.
func (s *Source) FreeName(module *config.Module, sort, wanted, purpose string, exists func(name string) bool) string {
	key := [2]string{module.Dir, sort + " " + purpose}
	if s.names[key] == "" {
		wanted = strings.TrimSuffix(notInName.ReplaceAllString(wanted, "_"), "_")
		name := wanted
		for n := 2; exists(name) || s.taken[[2]string{module.Dir, sort + " " + name}]; n++ {
			name = wanted + "_" + strconv.Itoa(n)
		}
		s.names[key], s.taken[[2]string{module.Dir, sort + " " + name}] = name, true
	}
	return s.names[key]
}
