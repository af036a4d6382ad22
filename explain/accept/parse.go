package accept

import (
	"cmp"
	"fmt"
	"maps"
	"math"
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
	position := func(diagnostic *hcl.Diagnostic) int {
		// A misspelt argument is also a missing one, and its own line says more.
		if strings.HasPrefix(diagnostic.Summary, "Missing required") {
			return math.MaxInt
		}
		return diagnostic.Subject.Start.Byte
	}
	first := slices.MinFunc(diagnostics, func(a, b *hcl.Diagnostic) int { return cmp.Compare(position(a), position(b)) })
	return mistake(*first.Subject, "%s", first.Detail)
}

// parse adds the entries of one file.
func (l *List) parse(name string, content []byte) error {
	if len(content) > maxFileBytes {
		return fmt.Errorf("%s: it is larger than the limit of %d KiB", name, maxFileBytes>>10)
	}
	// PowerShell saves UTF-16. The decoder replaces what is not valid, and does not fail.
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err := checkPlain(name, content); err != nil {
		return err
	}
	file, diagnostics := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	if err := firstMistake(diagnostics); err != nil {
		return err
	}
	body, diagnostics := file.Body.Content(fileSchema)
	if err := firstMistake(diagnostics); err != nil {
		return err
	}
	parsers := map[string]func(*hcl.Block) error{"accept": l.parseEntry, "resource_types": l.parseTypes}
	for _, block := range body.Blocks {
		if err := parsers[block.Type](block); err != nil {
			return err
		}
	}
	return nil
}

// argumentsOf returns a block's arguments in the order of their lines.
func argumentsOf(block *hcl.Block, schema *hcl.BodySchema) ([]*hcl.Attribute, error) {
	body, diagnostics := block.Body.Content(schema)
	byLine := func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte }
	return slices.SortedFunc(maps.Values(body.Attributes), byLine), firstMistake(diagnostics)
}

func (l *List) parseTypes(block *hcl.Block) error {
	arguments, err := argumentsOf(block, typesSchema)
	if err != nil {
		return err
	}
	for _, argument := range arguments {
		list, diagnostics := hcl.ExprList(argument.Expr)
		if diagnostics.HasErrors() || slices.ContainsFunc(list, func(item hcl.Expression) bool { return textOf(item) == "" || strings.Contains(textOf(item), ".") }) {
			return mistake(argument.Range, "%s must be a list of resource types in double quotes, in which * stands for any text", argument.Name)
		}
		for _, item := range list {
			l.types = append(l.types, typeEntry{newPattern(textOf(item)), argument.Name == "hold_data"})
		}
	}
	return nil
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

func (l *List) parseEntry(block *hcl.Block) error {
	arguments, err := argumentsOf(block, entrySchema)
	if err != nil {
		return err
	}
	e := entry{Acceptance: report.Acceptance{Location: report.At(block.DefRange)}}
	for _, argument := range arguments {
		values := []hcl.Expression{argument.Expr}
		if list, diagnostics := hcl.ExprList(argument.Expr); argument.Name == "cause" && !diagnostics.HasErrors() && len(list) > 0 {
			values = list
		}
		for _, expression := range values {
			if err := e.set(argument.Name, textOf(expression)); err != nil {
				return mistake(expression.Range(), "%v", err)
			}
		}
	}
	l.entries = append(l.entries, e)
	return nil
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
