package config

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// MaxNesting bounds the brackets and operators that one expression piles up. HCL's parser recurses on each.
const MaxNesting = 5000

// The parser takes several hundred bytes of memory for each word and symbol.
const (
	maxFileTokens  = 1_000_000
	maxTotalTokens = 8_000_000
)

// countTokens counts words, symbols and line breaks. It takes those in strings and comments too, so it errs high.
func countTokens(content []byte) (count int) {
	inWord := false
	for _, char := range content {
		isLetter := char == '_' || char > '~' || '0' <= char && char <= '9' || 'a' <= char|0x20 && char|0x20 <= 'z'
		if isLetter && !inWord || !isLetter && char != ' ' {
			count++
		}
		inWord = isLetter
	}
	return count
}

// LimitError says which limit a text is past.
type LimitError struct {
	Limit int
	// Line is where the nesting gets too deep. It is zero for a text with too many words.
	Line int
}

func (e *LimitError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("line %d is nested deeper than the limit of %d", e.Line, e.Limit)
	}
	return fmt.Sprintf("it has more than the limit of %d words and symbols", e.Limit)
}

// mayBeTooDeep is false for most files, which have too few brackets and operators in all to be worth a closer look.
func mayBeTooDeep(content []byte) bool {
	nesting := bytes.Count(content, []byte("=="))
	for _, char := range []byte("([{!-+*/%?<>&|") {
		nesting += bytes.Count(content, []byte{char})
	}
	return nesting > MaxNesting
}

// CheckParsable refuses source or a template that would exhaust the parser's memory or stack.
func CheckParsable(content []byte, lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)) *LimitError {
	if countTokens(content) > maxFileTokens {
		return &LimitError{Limit: maxFileTokens}
	}
	if !mayBeTooDeep(content) {
		return nil
	}
	tokens, _ := lex(content, "", hcl.InitialPos)
	// outer holds the depth at each open bracket, to which a new item inside it falls back.
	depth, outer := 0, []int{0}
	for n, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if token.Type == hclsyntax.TokenTemplateControl {
				depth += directiveDepth(tokens[n+1:])
			}
			depth++
			outer = append(outer, depth)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if len(outer) > 1 {
				depth, outer = outer[len(outer)-1]-1, outer[:len(outer)-1]
			}
			if token.Type == hclsyntax.TokenCBrack {
				depth++
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			depth = outer[len(outer)-1]
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp,
			hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			depth++
		}
		if depth > MaxNesting {
			return &LimitError{Limit: MaxNesting, Line: token.Range.Start.Line}
		}
	}
	return nil
}

// directiveDepth is how a template directive changes the depth of the text after it.
func directiveDepth(tokens hclsyntax.Tokens) int {
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment {
			continue
		}
		switch string(token.Bytes) {
		case "if", "for":
			return 1
		case "endif", "endfor":
			return -1
		}
		break
	}
	return 0
}

// parse reads a file only once, however many calls share its module.
func (c *Config) parse(name string, content []byte) (*File, error) {
	if file := c.parsed[name]; file != nil && bytes.Equal(file.Content, content) {
		return file, nil
	}
	tokens := c.tokens + min(countTokens(content), maxFileTokens)
	if tokens > maxTotalTokens {
		return nil, fmt.Errorf("with %s, the source has more than the limit of %d words and symbols", name, maxTotalTokens)
	}
	file, err := ParseFile(name, content)
	if err == nil {
		c.parsed[name], c.tokens = file, tokens
	}
	return file, err
}

// ParseFile parses Terraform source, or a file of variables, within the limits on source.
func ParseFile(name string, content []byte) (*File, error) {
	file := &File{Name: name, Content: content}
	if !file.IsJSON() && mayBeTooDeep(content) && countTokens(content) <= maxFileTokens {
		if file.body = parseInPieces(name, content); file.body != nil {
			return file, nil
		}
	}
	if err := CheckParsable(content, hclsyntax.LexConfig); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var diags hcl.Diagnostics
	if file.IsJSON() {
		file.body, diags = parseJSONSyntax(name, content)
	} else {
		var parsed *hcl.File
		parsed, diags = hclsyntax.ParseConfig(content, name, hcl.InitialPos)
		file.body = parsed.Body.(*hclsyntax.Body)
	}
	if err := firstError(name, diags); err != nil {
		return nil, err
	}
	return file, nil
}

// firstError gives only a place and a summary: a diagnostic's detail can quote source, which may be secret.
func firstError(name string, diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError && diag.Subject != nil {
			return fmt.Errorf("%s:%d: %s", name, diag.Subject.Start.Line, diag.Summary)
		}
	}
	return nil
}

// parseInPieces spares a long file the scan for its nesting, by parsing it a block at a time. It returns nil unless
// each piece is too short to be too deep and is well-formed, which also shows that no comment or heredoc was cut.
func parseInPieces(name string, content []byte) *hclsyntax.Body {
	whole, start := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: hclsyntax.Blocks{}}, hcl.InitialPos
	for piece := range bytes.SplitAfterSeq(content, []byte("\n}\n")) {
		if mayBeTooDeep(piece) || start.Byte > 0 && bytes.HasPrefix(piece, []byte("\ufeff")) {
			return nil
		}
		parsed, diags := hclsyntax.ParseConfig(piece, name, start)
		body, _ := parsed.Body.(*hclsyntax.Body)
		if diags.HasErrors() || len(body.Attributes) > 0 {
			return nil
		}
		whole.Blocks, whole.EndRange = append(whole.Blocks, body.Blocks...), body.EndRange
		whole.SrcRange, start = hcl.RangeBetween(cmp.Or(whole.SrcRange, body.SrcRange), body.SrcRange), body.EndRange.End
	}
	return whole
}

// splitSourceName returns a source file's name without its extensions, or "" for any other file.
func splitSourceName(name string) (stem string, isTofu bool) {
	native := strings.TrimSuffix(name, ".json")
	extension := path.Ext(native)
	if extension != ".tf" && extension != ".tofu" || strings.HasPrefix(name, ".") {
		return "", false
	}
	return strings.TrimSuffix(native, extension), extension == ".tofu"
}

// selectSource picks the files that the tool would load. OpenTofu prefers x.tofu to x.tf.
func selectSource(names []string, byOpenTofu bool) []string {
	names = slices.Sorted(slices.Values(names))
	var selected []string
	for _, name := range names {
		stem, isTofu := splitSourceName(name)
		_, hasTwin := slices.BinarySearch(names, stem+".tofu"+strings.TrimPrefix(name, stem+".tf"))
		if stem != "" && (isTofu && byOpenTofu || !isTofu && (!byOpenTofu || !hasTwin)) {
			selected = append(selected, name)
		}
	}
	return selected
}

func (f *File) isOverride() bool {
	stem, _ := splitSourceName(path.Base(f.Name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}
