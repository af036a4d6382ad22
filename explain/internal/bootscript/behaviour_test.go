package bootscript

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/internal/provider"
	_ "tfexplain/fixtures/seeded"
)

var edit = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

func TestWhichEditsLeaveBehaviourAlone(t *testing.T) {
	const sh, config = "#!/bin/sh\n", "#cloud-config\n"
	mime := func(contentType, part string) string {
		return "Content-Type: multipart/mixed; boundary=\"B\"\nMIME-Version: 1.0\r\n\r\n--B\r\nContent-Type: " + contentType + "\r\n\r\n" + part + "\r\n--B--\r\n"
	}
	for _, test := range []struct {
		name, script string
		runner       provider.Runner
		alike        bool
	}{
		{"a space after a command", sh + "run«  ¦»\n", "", true},
		{"a space after the shebang", "#!/bin/sh« ¦»\nrun\n", "", true},
		{"a blank line between commands", sh + "a\n«\n¦»b\n", "", true},
		{"the last newline", sh + "a«\n¦»", "", true},
		{"a space after a comment with an apostrophe", sh + "# it's fine\na« ¦»\n", "", true},
		{"a space after a closed here-document", sh + "cat <<-'END'\n\tit's\n\tEND\na« ¦»\n", "", true},
		{"a space after nested quotes", sh + `a "$(b "it's")"« ¦»` + "\n", "", true},
		{"a space after a here-string", sh + "a <<<b« ¦»\n", "", true},
		{"a space after a backslash", sh + "a \\« ¦»\n b\n", "", false},
		{"a blank line after a backslash", sh + "a \\\n«\n¦» b\n", "", false},
		{"a space in a here-document", sh + "cat <<END\na« ¦»\nEND\n", "", false},
		{"a blank line in a here-document", sh + "cat <<END\n«\n¦»a\nEND\n", "", false},
		{"a space after its delimiter", sh + "cat <<END\na\nEND« ¦»\nb\n", "", false},
		{"a space in the second of two", sh + "a <<A <<B\nA\nb« ¦»\nB\n", "", false},
		{"a space in a string", sh + "a 'b« ¦»\nc'\n", "", false},
		{"a space in a string after an escaped quote", sh + "a \"\\\"b« ¦»\nc\"\n", "", false},
		{"a space in a string after $#", sh + "a $# 'b« ¦»\nc'\n", "", false},
		{"a space in data after exit", sh + "tail -1 $0\nexit\ndata« ¦»\n", "", false},
		{"a blank line before the shebang", "«\n¦»" + sh + "a\n", "", false},
		{"a BOM before the shebang", "«\ufeff¦»" + sh + "a\n", "", false},
		{"a space in Python", "#!/usr/bin/python3\na = '''« ¦»\n'''\n", "", false},
		{"a space in no known language", "a« ¦»\nb\n", "", false},

		{"CRLF, which cloud-init converts", "#!/bin/sh«\r¦»\na«\r¦»\n", "", true},
		{"CRLF in Python", "#!/usr/bin/python3«\r¦»\na«\r¦»\n", "", true},
		{"CRLF after a first LF, which it does not", sh + "a«\r¦»\n", "", false},
		{"CRLF in a script that is run as it is", "#!/bin/sh«\r¦»\na«\r¦»\n", provider.Shell, false},
		{"a space there", "a« ¦»\nb\n", provider.Shell, true},
		{"CRLF in PowerShell", "<powershell>«\r¦»\na 'b'«\r¦»\n</powershell>", "", true},
		{"CRLF in its here-string", "$a = @'«\r¦»\nb«\r¦»\nc«\r¦»\n'@", provider.PowerShell, false},
		{"a space after its backtick", "a `« ¦»\n-b", provider.PowerShell, false},

		{"YAML's layout", config + "a: b«  \n¦»\nc: [d]«\r¦»\n", "", true},
		{"CRLF in a block scalar", config + "a: |«\r¦»\n  b«\r¦»\n", "", true},
		{"a space in a block scalar", config + "a: |\n  b« ¦»\n", "", false},
		{"a blank line in a folded scalar", config + "a: >\n  b\n«\n¦»  c\n", "", false},
		{"a tab after a value", config + "a: b«\t¦»\n", "", false},
		{"a blank line before the header", "«\n¦»" + config + "a: b\n", "", false},
		{"JSON's layout", "{«\r¦»\n\"a\": 1« ¦»\n}", "", true},

		{"CRLF in a shell part", mime("text/x-shellscript", "#!/bin/sh«\r¦»\na«\r¦»\n"), "", true},
		{"a space in a YAML part", mime("text/cloud-config", "a: b« ¦»\n"), "", true},
		{"a space after a backslash in a part", mime("text/x-shellscript", sh+"a \\« ¦»\nb\n"), "", false},
	} {
		old, planned := edit.ReplaceAllString(test.script, "$1"), edit.ReplaceAllString(test.script, "$2")
		if BehaveAlike(old, planned, test.runner) != test.alike || BehaveAlike(planned, old, test.runner) != test.alike {
			t.Errorf("%s: want alike = %v", test.name, test.alike)
		}
	}
}

func TestOnlyAnEncodingThatIsUndoneIsHarmless(t *testing.T) {
	const script, windows = "#!/bin/sh\nrun\n", "<powershell>\nrun\n</powershell>"
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	zipped := func(text string) string { return encoded(string(funcs.Gzip([]byte(text)))) }
	for _, test := range []struct {
		name, resourceType, old, planned string
		alike                            bool
	}{
		{"base64 where it is optional", "aws_launch_configuration", script, encoded(script), true},
		{"gzip, which cloud-init undoes", "aws_launch_template", encoded(script), zipped(script), true},
		{"gzip on Windows", "aws_launch_template", encoded(windows), zipped(windows), false},
		{"base64 twice", "aws_launch_template", encoded(script), encoded(encoded(script)), false},
		{"base64 where text is expected", "digitalocean_droplet", script, encoded(script), false},
		{"UTF-16", "aws_launch_template", encoded("#!"), encoded("\xff\xfe#\x00!\x00"), false},
	} {
		attribute := Of(test.resourceType)[0]
		if BehaveAlike(attribute.Delivered(test.old), attribute.Delivered(test.planned), attribute.Runner) != test.alike {
			t.Errorf("%s: want alike = %v", test.name, test.alike)
		}
	}
}

// Each piece is a whole command. "·" marks where a space means nothing, and "!" where it does.
var shellPieces = []string{
	"a b·\n", "# it's·\n", "a \\!\n b·\n", "a 'b!\n!\nc'·\n", "a \"b!\n$(c 'd\"')!\n\"·\n", "cat <<E·\nit's!\n!\nE!\n",
	"a=$(cat <<'E'\n\"!\nE\n)·\n", "a $'\\'!\n'·\n", "a ${#b} \\' `c`·\n", "case a in·\nb) c;;·\nesac·\n", "·\n",
}

func TestASpaceIsHarmlessExactlyOutsideStringsAndHereDocuments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		marked := "#!/bin/bash·\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(shellPieces), 1, 8).Draw(t, "pieces"), "")
		marks := regexp.MustCompile(`[·!]\n`)
		at := rapid.SampledFrom(marks.FindAllStringIndex(marked, -1)).Draw(t, "mark")
		old := marks.ReplaceAllString(marked, "\n")
		spaced := marks.ReplaceAllString(marked[:at[0]]+" "+marked[at[0]:], "\n")
		if want := marked[at[0]] != '!'; BehaveAlike(old, spaced, "") != want {
			t.Fatalf("want alike = %v for %q", want, spaced)
		}
	})
}
