package accept

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfexplain/explain/codes"
	"tfexplain/explain/report"
)

const maxFileBytes = 256 << 10

var (
	fileSchema  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "accept"}, {Type: "resource_types"}}}
	typesSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "hold_data"}, {Name: "hold_no_data"}}}
	entrySchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
		{Name: "address", Required: true}, {Name: "cause", Required: true}, {Name: "reason", Required: true}, {Name: "until"},
	}}
)

func mistake(where hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", where.Filename, where.Start.Line, fmt.Sprintf(format, args...))
}

// firstMistake returns nil if there is none. The parser's own order is not always that of the lines.
func firstMistake(diagnostics hcl.Diagnostics) error {
	if !diagnostics.HasErrors() {
		return nil
	}
	first := slices.MinFunc(diagnostics, func(a, b *hcl.Diagnostic) int {
		// A misspelt argument is also a missing one, and its own line says more.
		if aMissing, bMissing := strings.HasPrefix(a.Summary, "Missing required"), strings.HasPrefix(b.Summary, "Missing required"); aMissing != bMissing {
			if aMissing {
				return 1
			}
			return -1
		}
		return a.Subject.Start.Byte - b.Subject.Start.Byte
	})
	return mistake(*first.Subject, "%s", first.Detail)
}

func parse(name string, content []byte) (entries []entry, types []typeEntry, err error) {
	if len(content) > maxFileBytes {
		return nil, nil, fmt.Errorf("%s: it is larger than the limit of %d KiB", name, maxFileBytes>>10)
	}
	// PowerShell saves UTF-16. The decoder replaces what is not valid, and does not fail.
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err := checkPlain(name, content); err != nil {
		return nil, nil, err
	}
	file, diagnostics := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	if err := firstMistake(diagnostics); err != nil {
		return nil, nil, err
	}
	body, diagnostics := file.Body.Content(fileSchema)
	if err := firstMistake(diagnostics); err != nil {
		return nil, nil, err
	}
	for _, block := range body.Blocks {
		if block.Type == "accept" {
			e, entryErr := parseEntry(block)
			entries, err = append(entries, e), cmp.Or(err, entryErr)
		} else {
			more, typesErr := parseTypes(block)
			types, err = append(types, more...), cmp.Or(err, typesErr)
		}
	}
	return entries, types, err
}

func parseTypes(block *hcl.Block) (types []typeEntry, err error) {
	body, diagnostics := block.Body.Content(typesSchema)
	if err := firstMistake(diagnostics); err != nil {
		return nil, err
	}
	for _, schema := range typesSchema.Attributes {
		argument := body.Attributes[schema.Name]
		if argument == nil {
			continue
		}
		list, diagnostics := hcl.ExprList(argument.Expr)
		if diagnostics.HasErrors() || slices.ContainsFunc(list, func(item hcl.Expression) bool { return textOf(item) == "" || strings.Contains(textOf(item), ".") }) {
			return nil, mistake(argument.Range, "%s must be a list of resource types in double quotes, in which * stands for any text", argument.Name)
		}
		for _, item := range list {
			types = append(types, typeEntry{newPattern(textOf(item)), argument.Name == "hold_data"})
		}
	}
	return types, nil
}

// checkPlain refuses expressions, with which a request's file could keep the parser busy without end.
func checkPlain(name string, content []byte) error {
	const maxDepth = 4
	tokens, diagnostics := hclsyntax.LexConfig(content, name, hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack:
			depth = max(depth-1, 0)
		case hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenComma, hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenEOF,
			hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenQuotedNewline,
			hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc, hclsyntax.TokenStringLit:
		default:
			depth = maxDepth + 1
		}
		if depth > maxDepth {
			return mistake(token.Range, "a value must be plain text in double quotes, or a list of such texts")
		}
	}
	return firstMistake(diagnostics)
}

func parseEntry(block *hcl.Block) (entry, error) {
	e := entry{Acceptance: report.Acceptance{Location: report.At(block.DefRange)}}
	body, diagnostics := block.Body.Content(entrySchema)
	if err := firstMistake(diagnostics); err != nil {
		return e, err
	}
	for _, schema := range entrySchema.Attributes {
		argument := body.Attributes[schema.Name]
		if argument == nil {
			continue
		}
		values := []hcl.Expression{argument.Expr}
		if list, diagnostics := hcl.ExprList(argument.Expr); argument.Name == "cause" && !diagnostics.HasErrors() && len(list) > 0 {
			values = list
		}
		for _, expression := range values {
			if err := e.set(argument.Name, textOf(expression)); err != nil {
				return e, mistake(expression.Range(), "%v", err)
			}
		}
	}
	return e, nil
}

// textOf returns "" for anything but a string.
func textOf(expression hcl.Expression) string {
	value, diagnostics := expression.Value(nil)
	if diagnostics.HasErrors() || value.Type() != cty.String {
		return ""
	}
	return strings.TrimSpace(value.AsString())
}

func (e *entry) set(argument, text string) error {
	isAddress := strings.ContainsAny(text, ".*")
	words := append([]string{deferredCause, destroyCause}, codes.Of(codes.Causes)...)
	switch {
	case text == "":
		return fmt.Errorf("%s must be text in double quotes, and not empty", argument)
	case argument == "reason":
		e.Reason = text
	case argument == "until":
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return fmt.Errorf("until must be a date in the form YYYY-MM-DD, not %q", text)
		}
		e.Until = text
	case argument == "address" && isAddress:
		e.address = newPattern(text)
	case argument == "address":
		return fmt.Errorf("%q is not a resource's address; use * for any text, as in \"module.app.*\"", text)
	case isAddress:
		e.addresses = append(e.addresses, newPattern(text))
	case slices.Contains(words, text):
		e.words = append(e.words, text)
	default:
		return fmt.Errorf("the cause %q is neither an address nor one of %s", text, strings.Join(words, ", "))
	}
	return nil
}

func newPattern(text string) pattern {
	return pattern{text, regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") + "$")}
}
