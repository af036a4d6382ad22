package patch

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/planmodel/config"
)

// Change is a set of edits to the source as it was planned. Changes combine, and an edit that two of them make counts once.
// Text is given with LF line endings, and takes those of its file.
type Change struct {
	source *Source

	edits  []edit
	locals []newLocal
	// additions are the lines that go into existing blocks.
	additions []addition
	// toLF are the files that are converted whole, once the other edits are made.
	toLF []string
}

// edit replaces bytes of a file.
type edit struct {
	file       string
	start, end int
	text       string
	// isAppended text starts on a line of its own at the end of the file, after lead if the file is not empty.
	isAppended bool
	lead       string
}

// newLocal declares a local in front of a block.
type newLocal struct {
	file       string
	offset     int
	name, expr string
}

// addition is what a block gains: an argument, or entries in its depends_on.
type addition struct {
	block *hclsyntax.Block
	// argument is the name of a new argument, and expr its expression or items the entries of its list.
	argument, expr string
	items          []string
	wait           Wait
}

// Wait is a list of entries for a depends_on.
type Wait struct {
	Entries []string
	// Original is the attribute that the entries come from, with its comments, if it moves whole.
	Original string
	Comments []string
}

// NewChange starts an empty change.
func (s *Source) NewChange() *Change { return &Change{source: s} }

// Replace puts text in place of a range.
func (c *Change) Replace(where hcl.Range, text string) {
	c.edits = append(c.edits, edit{file: where.Filename, start: where.Start.Byte, end: where.End.Byte, text: text})
}

// Insert puts text at an offset.
func (c *Change) Insert(file string, offset int, text string) {
	c.edits = append(c.edits, edit{file: file, start: offset, end: offset, text: text})
}

// InsertBefore puts a top-level block in front of another and its comments.
func (c *Change) InsertBefore(block *hclsyntax.Block, text string) {
	file := block.TypeRange.Filename
	c.Insert(file, withLeadComments(c.source.files[file], block.TypeRange.Start.Byte), text+"\n")
}

// Append puts a top-level block at the end of a file, after a blank line. The file may be new.
func (c *Change) Append(file, text string) error { return c.appendAfter(file, "\n", text) }

func (c *Change) appendAfter(file, lead, text string) error {
	content, err := c.source.Read(file)
	c.edits = append(c.edits, edit{file: file, start: len(content), end: len(content), text: text, isAppended: true, lead: lead})
	return err
}

// Remove deletes an attribute or a block, with the lines that it has to itself. Its comments stay.
func (c *Change) Remove(where hcl.Range) {
	content := c.source.files[where.Filename]
	start, end, _ := wholeLines(content, where)
	kept := asLines(indentAt(content, where.Start.Byte), commentsIn(content[start:end]))
	c.edits = append(c.edits, removal(where.Filename, content, start, end, kept))
}

// SetArgument gives an argument of a block a new expression, or adds the argument.
func (c *Change) SetArgument(block *hclsyntax.Block, name, expr string) {
	if existing := block.Body.Attributes[name]; existing != nil {
		c.Replace(existing.Expr.Range(), expr)
	} else {
		c.additions = append(c.additions, addition{block: block, argument: name, expr: expr})
	}
}

// AddToList adds items to an argument that the block does not have yet, and that other changes may add to as well.
func (c *Change) AddToList(block *hclsyntax.Block, name string, items []string) {
	c.additions = append(c.additions, addition{block: block, argument: name, items: items})
}

// ThroughLocal declares a local for an expression in front of a block, and returns the reference to it.
func (c *Change) ThroughLocal(module *config.Module, before *hclsyntax.Block, wanted, expr string) string {
	name := c.source.FreeName(module, "local", wanted, expr, func(name string) bool { return module.Locals[name] != nil })
	file := before.TypeRange.Filename
	c.locals = append(c.locals, newLocal{file, withLeadComments(c.source.files[file], before.TypeRange.Start.Byte), name, expr})
	return "local." + name
}

var plainFileName = regexp.MustCompile(`^[\w.+-]+$`)

// ConvertToLF gives a whole file LF line endings, and has Git keep them so. It does nothing if the file has them.
func (c *Change) ConvertToLF(file string) {
	if !bytes.Contains(c.source.files[file], []byte("\r\n")) {
		return
	}
	c.toLF = append(c.toLF, file)
	attributes, line := path.Join(path.Dir(file), ".gitattributes"), "/"+path.Base(file)+" text eol=lf"
	content, err := c.source.Read(attributes)
	if err == nil && plainFileName.MatchString(path.Base(file)) && !slices.Contains(strings.Split(bootscript.ToLF(string(content)), "\n"), line) {
		// The file has just been read, so this cannot fail.
		_ = c.appendAfter(attributes, "", line+"\n")
	}
}

// IsEmpty is true for a change that edits nothing.
func (c *Change) IsEmpty() bool {
	return len(c.edits)+len(c.locals)+len(c.additions)+len(c.toLF) == 0
}

// Key is the same for changes that do the same.
func (c *Change) Key() string {
	parts := slices.Clone(c.toLF)
	for _, e := range c.edits {
		parts = append(parts, fmt.Sprint(e))
	}
	for _, added := range c.additions {
		parts = append(parts, fmt.Sprint(added.block.TypeRange, added.argument, added.expr, added.items, added.wait.Entries))
	}
	for _, local := range c.locals {
		parts = append(parts, fmt.Sprint(local))
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), "\n")
}

// Files lists the files that the change edits.
func (c *Change) Files() (files []string) {
	for _, e := range c.edits {
		files = append(files, e.file)
	}
	for _, added := range c.additions {
		files = append(files, added.block.TypeRange.Filename)
	}
	files = append(files, c.toLF...)
	slices.Sort(files)
	return slices.Compact(files)
}

// Blocks lists the existing top-level blocks that the change edits. Its effect may reach beyond
// them if it converts a whole file.
func (c *Change) Blocks() (blocks []*hclsyntax.Block, reachesBeyond bool) {
	for _, e := range c.edits {
		blocks = append(blocks, c.source.blocksBetween(e.file, e.start, e.end)...)
	}
	for _, added := range c.additions {
		at := added.block.TypeRange
		blocks = append(blocks, c.source.blocksBetween(at.Filename, at.Start.Byte, at.End.Byte)...)
	}
	return Distinct(blocks), len(c.toLF) > 0
}

// CheckWritable says why one of the change's files must not be written.
func (c *Change) CheckWritable() error {
	for _, file := range c.Files() {
		if err := c.source.CheckWritable(file); err != nil {
			return err
		}
	}
	return nil
}
