package render

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isUnsafe is true for what moves a terminal's cursor, breaks a line or turns the direction of text.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && (r == utf8.RuneError || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// CI runners obey ##[...] and ##vso[...] anywhere in a line of the log, and :: at its start.
var logCommands = strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`)

// Plain makes text from a plan safe as a part of one line, in a terminal or a CI log.
func Plain(text string) string {
	if strings.ContainsFunc(text, isUnsafe) || strings.Contains(text, "##") {
		text = logCommands.Replace(escapeRunes(text, isUnsafe))
	}
	if rest, ok := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "::"); ok {
		return `\u003a:` + rest
	}
	return text
}

// PlainLines is Plain for text whose tabs and line breaks are meant.
func PlainLines(text string) string {
	return escapeRunes(text, func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) })
}

func escapeRunes(text string, escape func(rune) bool) string {
	var out strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case !escape(r):
			out.WriteRune(r)
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

var backticks = regexp.MustCompile("`+")

// fenceFor returns a run of backticks that the text cannot close.
func fenceFor(text string, shortest int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

// code puts text in a Markdown code span, where no forge looks for mentions, links or HTML.
func code(text string) string {
	text = Plain(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := fenceFor(text, 1)
	return fence + " " + text + " " + fence
}

// Parsers disagree on a backslash before an escaped pipe, so that pipe is spelled as HCL would.
var cellEscaper = strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`)

var (
	word      = regexp.MustCompile("`[a-z -]+`|(?:\"(?:[^\"\\\\]|\\\\.)*\"|\\S)+")
	plainWord = regexp.MustCompile("^\\(?[A-Za-z0-9]+(?:['-][A-Za-z0-9]+)*\\)?$|^`[a-z -]+`$|^=$")
)

// prose turns a sentence into Markdown. Whatever is not a plain word goes in a code span.
func prose(sentence string) string {
	return word.ReplaceAllStringFunc(Plain(sentence), func(text string) string {
		stem := strings.TrimRight(text, ".,:;")
		if plainWord.MatchString(stem) {
			return text
		}
		if stem == "" {
			stem = text
		}
		return code(stem) + text[len(stem):]
	})
}

// codeWord matches what, in a wording's own words, is code: a command in backticks, a flag, a file or an identifier.
var codeWord = regexp.MustCompile("`[^`]+`|\\B--?[a-z][a-z-]*|\\B\\.[a-z][\\w.]*\\w|[\\w.]*(?:_[\\w.]*\\w|\\(\\))(?:\\(\\))?")

func codeWords(words string) string {
	return codeWord.ReplaceAllStringFunc(words, func(word string) string { return "`" + strings.Trim(word, "`") + "`" })
}
