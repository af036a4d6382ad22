package render

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfexplain/explain/codes"
	"tfexplain/explain/report"
)

func TestAWordingIsFilledFromItsStatement(t *testing.T) {
	one := report.Statement{Subject: "a.b", Count: 1, Names: []string{"x"}}
	many := report.Statement{Subject: "a`b", Count: 3, Names: []string{"x", "y", "z"}, Location: report.Location{File: "main.tf", Line: 4}}
	for _, c := range []struct {
		style     style
		wording   string
		statement report.Statement
		want      string
	}{
		{terminal, "{subject} has {count read}", one, "a.b has 1 read"},
		{terminal, "{count read} {count?waits:wait}", many, "3 reads wait"},
		{terminal, "{names} {names?answers:answer}", many, "x, y and z answer"},
		{terminal.naming(1), "{names}", many, "x and 2 more"},
		{terminal, "it fails< at {location}>", one, "it fails"},
		{terminal, "it fails< at {location}>", many, "it fails at main.tf:4"},
		{markdown, "{subject} needs depends_on, uuid() or --source", many, "`` a`b `` needs `depends_on`, `uuid()` or `--source`"},
	} {
		if got, _ := c.style.fill(c.wording, c.statement); got != c.want {
			t.Errorf("%q gives %q, want %q", c.wording, got, c.want)
		}
	}
}

// declaredKinds reads the kinds of statement from the source: the constants, and the reasons for a quirk with their advice.
func declaredKinds(t *testing.T) (kinds []string) {
	declaration := regexp.MustCompile(`(?m)(?:[\s.]Kind|\sReason)\s*= "([\w.]+)"|^\tprovider\.\w+: +\{report\..*, "([\w.]+)", "([\w.]*)"`)
	source := os.DirFS("..")
	err := fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		for _, match := range declaration.FindAllSubmatch(content, -1) {
			kinds = append(kinds, strings.Fields(string(bytes.Join(match[1:], []byte(" "))))...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return kinds
}

func TestEachKindHasOneWordingWithKnownFields(t *testing.T) {
	worded := codes.Wordings()
	kinds := declaredKinds(t)
	for _, kind := range kinds {
		if worded[kind] == "" {
			t.Errorf("%s has no wording", kind)
		}
	}
	field := regexp.MustCompile(`\{(subject|other|attribute|location|because|detail|names(\?[^{}]*)?|(count|total)([ ?][^{}]*)?)\}`)
	for kind, wording := range worded {
		if !slices.Contains(kinds, kind) {
			t.Errorf("no constant has the kind %s", kind)
		}
		if strings.Contains(field.ReplaceAllString(wording, ""), "{") {
			t.Errorf("the wording of %s has an unknown field: %s", kind, wording)
		}
	}
}
