package edits

import (
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// definition is a top-level block or one local. Source is compared a definition and an argument
// at a time, so that moving one, within its file or to another, is no edit.
type definition struct {
	// name is the one that an expression would use, such as "var.size" or "data.template_file.boot".
	name string
	// header is what stands before the opening brace.
	header string
	// arguments holds each attribute, and the nested blocks of each type.
	arguments map[string]excerpt
	file      string
	// Lines count from the start of the piece of the file that was parsed, which has linesAbove before it.
	firstLine, lastLine, linesAbove int
	// parsed is nil unless that piece holds nothing else.
	parsed *config.File
}

// isOverride is true for a definition that only adds to another of the same name.
func (d definition) isOverride() bool {
	return strings.HasSuffix("_"+strings.TrimSuffix(path.Base(d.file), path.Ext(d.file)), "_override")
}

// sourceSet is what some of a module's files hold.
type sourceSet struct {
	// definitions are by name and, for an override, by file.
	definitions map[string]definition
	// moved maps the old name in each moved block to the new one.
	moved map[string]string
}

// addFile parses a file a block at a time, since most blocks are the same in every revision. It is false if that fails.
func (f *Finder) addFile(set sourceSet, name, text string) bool {
	const endOfBlock = "\n}\n"
	for linesAbove := 0; text != ""; {
		piece := text
		// What ends like a block may be part of a heredoc, and then cannot be parsed alone.
		if end := strings.Index(text, endOfBlock); end >= 0 && f.parse(name, text[:end+len(endOfBlock)]) != nil {
			piece = text[:end+len(endOfBlock)]
		}
		file := f.parse(name, piece)
		if file == nil {
			return false
		}
		for _, d := range f.pieces.Once(fileText{name, piece}, func() []definition { return definitionsIn(file) }) {
			key := d.name
			if d.linesAbove = linesAbove; d.isOverride() {
				key += " in " + name
			}
			set.definitions[key] = d
		}
		for _, block := range file.Syntax().Blocks {
			if block.Type == "moved" {
				set.moved[addressIn(block.Body.Attributes["from"])] = addressIn(block.Body.Attributes["to"])
			}
		}
		text, linesAbove = text[len(piece):], linesAbove+strings.Count(piece, "\n")
	}
	return true
}

func definitionsIn(file *config.File) (all []definition) {
	add := func(name, header string, whole hcl.Range, body *hclsyntax.Body) {
		all = append(all, definition{
			name: name, header: header, arguments: argumentsIn(file, body), file: file.Name, firstLine: whole.Start.Line, lastLine: whole.End.Line,
		})
	}
	for _, block := range file.Syntax().Blocks {
		if block.Type == "locals" {
			for name, local := range block.Body.Attributes {
				add("local."+name, "locals", local.SrcRange, &hclsyntax.Body{Attributes: hclsyntax.Attributes{name: local}})
			}
		} else if name := nameOf(block); name != "" {
			add(name, string(block.DefRange().SliceBytes(file.Content)), block.Range(), block.Body)
		}
	}
	if len(all) == 1 {
		all[0].parsed = file
	}
	return all
}

func argumentsIn(file *config.File, body *hclsyntax.Body) map[string]excerpt {
	arguments := map[string]excerpt{}
	add := func(name string, where hcl.Range) {
		argument := arguments[name]
		argument.text, argument.isHCL = argument.text+string(where.SliceBytes(file.Content))+"\n", true
		for line := where.Start.Line; line <= where.End.Line; line++ {
			argument.lines = append(argument.lines, line)
		}
		arguments[name] = argument
	}
	for name, attribute := range body.Attributes {
		add(name, attribute.SrcRange)
	}
	for _, block := range body.Blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			add(block.Labels[0], block.Range())
		} else {
			add(block.Type, block.Range())
		}
	}
	return arguments
}

// nameOf is "" for a block that gives nothing a value.
func nameOf(block *hclsyntax.Block) string {
	labels := strings.Join(block.Labels, ".")
	switch block.Type {
	case "resource":
		return labels
	case "variable":
		return "var." + labels
	case "data", "ephemeral", "module", "output":
		return block.Type + "." + labels
	case "provider":
		return strings.TrimSuffix("provider."+labels+"."+quotedText(block.Body.Attributes["alias"]), ".")
	}
	return ""
}

// quotedText is "" for anything but a plain string.
func quotedText(attribute *hclsyntax.Attribute) string {
	if attribute != nil {
		if quoted, ok := attribute.Expr.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
			value, _ := quoted.Value(nil)
			return planmodel.TextOf(value)
		}
	}
	return ""
}

// addressIn is "" for anything but the name of a resource or a call in the same module.
func addressIn(attribute *hclsyntax.Attribute) string {
	if attribute != nil {
		traversal, _ := hcl.AbsTraversalForExpr(attribute.Expr)
		if steps := config.PathOf(traversal); len(steps) == 2 {
			return steps[0].Name + "." + steps[1].Name
		}
	}
	return ""
}

var referenceStart = regexp.MustCompile(`[\w.-]+`)

// renamedAs gives old definitions, and the references in them, the names that the planned moved blocks do.
func (old sourceSet) renamedAs(planned sourceSet) map[string]definition {
	renames := map[string]string{}
	for from, to := range planned.moved {
		if old.definitions[from].name != "" && planned.definitions[from].name == "" && old.definitions[to].name == "" && planned.definitions[to].name != "" {
			renames[from] = to
		}
	}
	if len(renames) == 0 {
		return old.definitions
	}
	rename := func(reference string) string {
		steps := strings.SplitN(reference, ".", 3)
		if name := strings.Join(steps[:min(2, len(steps))], "."); renames[name] != "" {
			return renames[name] + reference[len(name):]
		}
		return reference
	}
	renamed := map[string]definition{}
	for key, d := range old.definitions {
		arguments := map[string]excerpt{}
		for name, argument := range d.arguments {
			argument.text = referenceStart.ReplaceAllStringFunc(argument.text, rename)
			arguments[name] = argument
		}
		d.arguments, d.parsed = arguments, nil
		renamed[rename(key)] = d
	}
	return renamed
}
