package patch

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/report"
)

// AddWait adds entries to a block's depends_on, which it may not have yet.
func (c *Change) AddWait(block *hclsyntax.Block, wait Wait) {
	c.additions = append(c.additions, addition{block: block, wait: wait})
}

// WaitOf returns a depends_on's text and comments, to give to another block. It leaves the entries to the caller.
func (s *Source) WaitOf(attribute *hclsyntax.Attribute) (wait Wait) {
	content := s.files[attribute.SrcRange.Filename]
	start, end, ownsLines := wholeLines(content, attribute.SrcRange)
	if ownsLines {
		start = withLeadComments(content, attribute.SrcRange.Start.Byte)
		wait.Original = bootscript.ToLF(string(content[start:end]))
	}
	wait.Comments = commentsIn(content[start:end])
	return wait
}

// RemoveWithComments deletes a depends_on whose comments have gone elsewhere with WaitOf.
func (c *Change) RemoveWithComments(attribute *hclsyntax.Attribute) {
	file := attribute.SrcRange.Filename
	content := c.source.files[file]
	start, end, ownsLines := wholeLines(content, attribute.SrcRange)
	if ownsLines {
		start = withLeadComments(content, attribute.SrcRange.Start.Byte)
	}
	c.edits = append(c.edits, removal(file, content, start, end, ""))
}

// RewriteEntries gives each entry of a depends_on the text that rewrite returns, and removes those for which that is "".
func (c *Change) RewriteEntries(attribute *hclsyntax.Attribute, rewrite func(entry hclsyntax.Expression) string) error {
	file, entries := attribute.SrcRange.Filename, entriesOf(attribute)
	content := c.source.files[file]
	lastKept := -1
	for n, entry := range entries {
		if rewrite(entry) != "" {
			lastKept = n
		}
	}
	if lastKept < 0 {
		c.Remove(attribute.SrcRange)
		return nil
	}
	for n, entry := range entries {
		if text := rewrite(entry); text != "" {
			if text != c.source.Text(entry.Range()) {
				c.Replace(entry.Range(), text)
			}
			continue
		}
		start, end, ownsLine := wholeLines(content, entry.Range())
		switch {
		case ownsLine:
		case n < lastKept:
			end = entries[n+1].Range().Start.Byte
		default:
			start = entries[n-1].Range().End.Byte
		}
		comments := commentsIn(content[start:end])
		if !ownsLine && len(comments) > 0 {
			return Refuse(report.Statement{Kind: report.CommentInTheWay, Location: report.At(entry.Range())})
		}
		c.edits = append(c.edits, edit{file: file, start: start, end: end, text: asLines(indentAt(content, entry.Range().Start.Byte), comments)})
	}
	return nil
}

func entriesOf(attribute *hclsyntax.Attribute) []hclsyntax.Expression {
	if list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	return nil
}

// with merges two waits for one block.
func (w Wait) with(other Wait) Wait {
	if len(w.Entries) == 0 {
		return other
	}
	if len(other.Entries) > 0 && w.Original != other.Original {
		w.Original = ""
	}
	w.Entries, w.Comments = Distinct(slices.Concat(w.Entries, other.Entries)), Distinct(slices.Concat(w.Comments, other.Comments))
	return w
}

// asAttribute writes a wait as a new depends_on.
func (w Wait) asAttribute(indent string) string {
	if w.Original != "" {
		return w.Original
	}
	return asLines(indent, append(slices.Clip(w.Comments), "depends_on = ["+strings.Join(w.Entries, ", ")+"]"))
}

// extendList adds to an existing depends_on, in its own layout.
func (s *Source) extendList(attribute *hclsyntax.Attribute, wait Wait) (edits []edit) {
	file := attribute.SrcRange.Filename
	content := s.files[file]
	insert := func(at int, text string) { edits = append(edits, edit{file: file, start: at, end: at, text: text}) }
	if start := attribute.SrcRange.Start.Byte; len(wait.Comments) > 0 && isBlank(content[lineStart(content, start):start]) {
		insert(lineStart(content, start), asLines(indentAt(content, start), wait.Comments))
	}
	entries, closing := entriesOf(attribute), attribute.SrcRange.End.Byte-1
	if len(entries) == 0 {
		insert(closing, strings.Join(wait.Entries, ", "))
		return edits
	}
	last := entries[len(entries)-1].Range()
	if !isBlank(content[lineStart(content, closing):closing]) {
		insert(last.End.Byte, ", "+strings.Join(wait.Entries, ", "))
		return edits
	}
	if !bytes.HasPrefix(bytes.TrimSpace(content[last.End.Byte:closing]), []byte(",")) {
		insert(last.End.Byte, ",")
	}
	indent := indentAt(content, last.Start.Byte)
	insert(lineStart(content, closing), indent+strings.Join(wait.Entries, ",\n"+indent)+",\n")
	return edits
}
