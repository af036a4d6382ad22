package patch

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfexplain/explain/internal/bootscript"
)

// Overlap is two changes that edit the same text in different ways.
type Overlap struct {
	File          string
	First, Second *Change
}

// Apply returns the new content of each file that the changes alter. It is of no use if any of them overlap.
func (s *Source) Apply(changes []*Change) (files map[string][]byte, overlaps []Overlap) {
	byFile, owners := map[string][]edit{}, map[edit]*Change{}
	add := func(owner *Change, edits ...edit) {
		for _, e := range edits {
			if owners[e] == nil {
				owners[e], byFile[e.file] = owner, append(byFile[e.file], e)
			}
		}
	}
	addLocals(changes, add)
	s.addAdditions(changes, add)
	var toLF []string
	for _, change := range changes {
		add(change, change.edits...)
		toLF = append(toLF, change.toLF...)
	}
	files = map[string][]byte{}
	for _, name := range Distinct(slices.Concat(slices.Sorted(maps.Keys(byFile)), toLF)) {
		content := splice(s.files[name], byFile[name], func(first, second edit) {
			overlaps = append(overlaps, Overlap{name, owners[first], owners[second]})
		})
		if slices.Contains(toLF, name) {
			content = []byte(bootscript.ToLF(string(content)))
		}
		if !bytes.Equal(content, s.files[name]) {
			files[name] = content
		}
	}
	return files, overlaps
}

func splice(original []byte, edits []edit, overlap func(first, second edit)) (content []byte) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	usesCRLF := 2*bytes.Count(original, []byte("\r\n")) > bytes.Count(original, []byte("\n"))
	var last edit
	for _, e := range edits {
		// Two removals may both claim the blank line between them.
		if e.start < last.end && (e.end < last.end || !isBlank(original[e.start:last.end])) {
			overlap(last, e)
			continue
		}
		content = append(content, original[last.end:max(e.start, last.end)]...)
		text := e.text
		if e.isAppended && len(content) > 0 {
			text = e.lead + text
			if !bytes.HasSuffix(content, []byte("\n")) {
				text = "\n" + text
			}
		}
		if usesCRLF {
			text = bootscript.ToCRLF(text)
		}
		content, last = append(content, text...), e
	}
	return append(content, original[last.end:]...)
}

// keepFormatted formats edited Terraform source if it was formatted before.
func keepFormatted(name string, before, after []byte) []byte {
	body := bytes.TrimPrefix(before, []byte(ByteOrderMark))
	if extension := path.Ext(name); extension != ".tf" && extension != ".tofu" || !bytes.Equal(hclwrite.Format(body), body) {
		return after
	}
	body = bytes.TrimPrefix(after, []byte(ByteOrderMark))
	return slices.Concat(after[:len(after)-len(body)], hclwrite.Format(body))
}

// addLocals gives each place one locals block, and declares each name once in a folder.
func addLocals(changes []*Change, add func(*Change, ...edit)) {
	var locals []newLocal
	owners := map[newLocal]*Change{}
	for _, change := range changes {
		for _, local := range change.locals {
			locals, owners[local] = append(locals, local), change
		}
	}
	byPlace := func(a, b newLocal) int { return cmp.Or(cmp.Compare(a.file, b.file), a.offset-b.offset) }
	slices.SortStableFunc(locals, byPlace)
	declared := map[[2]string]bool{}
	lines := ""
	for n, local := range locals {
		if key := [2]string{path.Dir(local.file), local.name}; !declared[key] {
			declared[key] = true
			lines += "  " + local.name + " = " + local.expr + "\n"
		}
		if isLast := n == len(locals)-1 || byPlace(local, locals[n+1]) != 0; isLast && lines != "" {
			add(owners[local], edit{file: local.file, start: local.offset, end: local.offset, text: "locals {\n" + lines + "}\n\n"})
			lines = ""
		}
	}
}

// addAdditions merges all that one block gains.
func (s *Source) addAdditions(changes []*Change, add func(*Change, ...edit)) {
	type gain struct {
		owner     *Change
		arguments []addition
		wait      Wait
	}
	var blocks []*hclsyntax.Block
	gains := map[*hclsyntax.Block]*gain{}
	for _, change := range changes {
		for _, added := range change.additions {
			if gains[added.block] == nil {
				blocks, gains[added.block] = append(blocks, added.block), &gain{owner: change}
			}
			all := gains[added.block]
			all.wait = all.wait.with(added.wait)
			if added.argument != "" {
				all.arguments = append(all.arguments, added)
			}
		}
	}
	for _, block := range blocks {
		all, indent := gains[block], s.indentWithin(block)
		lines := asLines(indent, argumentLines(all.arguments))
		switch existing := block.Body.Attributes["depends_on"]; {
		case len(all.wait.Entries) == 0:
		case existing != nil:
			add(all.owner, s.extendList(existing, all.wait)...)
		default:
			lines += all.wait.asAttribute(indent)
		}
		if lines != "" {
			add(all.owner, s.insertLast(block, lines)...)
		}
	}
}

func argumentLines(arguments []addition) (lines []string) {
	items := map[string][]string{}
	for _, added := range arguments {
		items[added.argument] = append(items[added.argument], added.items...)
	}
	for _, added := range arguments {
		lines = append(lines, added.argument+" = "+cmp.Or(added.expr, "["+strings.Join(Distinct(items[added.argument]), ", ")+"]"))
	}
	return Distinct(lines)
}

func (s *Source) indentWithin(block *hclsyntax.Block) string {
	content := s.files[block.TypeRange.Filename]
	if attributes := sortedAttributes(block.Body); len(attributes) > 0 && block.OpenBraceRange.Start.Line != block.CloseBraceRange.Start.Line {
		return indentAt(content, attributes[0].SrcRange.Start.Byte)
	}
	return indentAt(content, block.TypeRange.Start.Byte) + "  "
}

// insertLast puts lines last in a block, after a blank one. A block of one line is opened up.
func (s *Source) insertLast(block *hclsyntax.Block, lines string) []edit {
	file, open, closing := block.TypeRange.Filename, block.OpenBraceRange, block.CloseBraceRange
	content := s.files[file]
	if open.Start.Line == closing.Start.Line {
		inner := content[open.End.Byte:closing.Start.Byte]
		lead, trail := len(inner)-len(bytes.TrimLeft(inner, " \t")), len(inner)-len(bytes.TrimRight(inner, " \t"))
		if isBlank(inner) {
			return []edit{{file: file, start: open.End.Byte, end: closing.Start.Byte, text: "\n" + lines}}
		}
		return []edit{
			{file: file, start: open.End.Byte, end: open.End.Byte + lead, text: "\n" + s.indentWithin(block)},
			{file: file, start: closing.Start.Byte - trail, end: closing.Start.Byte, text: "\n\n" + lines},
		}
	}
	at := lineStart(content, closing.Start.Byte)
	if !isBlank(content[at:closing.Start.Byte]) {
		at, lines = closing.Start.Byte, "\n"+lines
	} else if !isBlank(content[lineStart(content, at-1):at]) {
		lines = "\n" + lines
	}
	return []edit{{file: file, start: at, end: at, text: lines}}
}
