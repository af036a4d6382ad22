package config

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"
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

// parseAll parses a module's files on all cores, and each only once, however many calls share the module.
// Its error is that of the first file that has one.
func (c *Config) parseAll(names []string, contents [][]byte) ([]*File, error) {
	// Each worker may hold several hundred megabytes for a file at the limit.
	const maxWorkers = 4
	var workers errgroup.Group
	workers.SetLimit(min(maxWorkers, runtime.GOMAXPROCS(0)))
	files, errs, tokens := make([]*File, len(names)), make([]error, len(names)), c.tokens
	for n, name := range names {
		if file := c.parsed[name]; file != nil && bytes.Equal(file.Content, contents[n]) {
			files[n] = file
			continue
		}
		tokens += min(countTokens(contents[n]), maxFileTokens)
		if tokens > maxTotalTokens {
			errs[n] = fmt.Errorf("with %s, the source has more than the limit of %d words and symbols", name, maxTotalTokens)
			break
		}
		workers.Go(func() error {
			files[n], errs[n] = parseFile(name, contents[n])
			return nil
		})
	}
	if err := cmp.Or(workers.Wait(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	c.tokens = tokens
	for _, file := range files {
		c.parsed[file.Name] = file
	}
	return files, nil
}

// parseFile reports only a place and a summary: a diagnostic's detail can quote source, which may be secret.
func parseFile(name string, content []byte) (*File, error) {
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
		file.body, _ = parsed.Body.(*hclsyntax.Body)
	}
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError && diag.Subject != nil {
			return nil, fmt.Errorf("%s:%d: %s", name, diag.Subject.Start.Line, diag.Summary)
		}
	}
	if file.body == nil {
		return nil, fmt.Errorf("%s cannot be parsed", name)
	}
	return file, nil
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
