package edits

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfexplain/planmodel/config"
)

func TestWhichFileVarFileNamed(t *testing.T) {
	for name, c := range map[string]struct {
		agreeing map[string][]string
		want     string
	}{
		"it gives two, and a secret is left": {map[string][]string{"prod": {"env", "size"}, "empty": nil}, "prod"},
		"another repeats a part of it":       {map[string][]string{"prod": {"env", "image"}, "dev": {"image"}}, "prod"},
		"one value may be equal by chance":   {map[string][]string{"dev": {"image"}}, ""},
		"each of two gives a part":           {map[string][]string{"prod": {"env"}, "dev": {"image", "size"}}, ""},
		"two are alike":                      {map[string][]string{"prod": {"env", "size"}, "dev": {"env", "size"}}, ""},
		"it gives nothing":                   {map[string][]string{"empty": nil}, ""},
	} {
		if got := namedFile(c.agreeing); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatACallDownloads(t *testing.T) {
	for source, c := range map[string]struct {
		want     release
		isPinned bool
	}{
		"git::https://example.invalid/a.git?ref=v1.2.3":               {release{"git::https://example.invalid/a.git", "", "v1.2.3"}, true},
		"git::file:///srv/a//modules/b?depth=1&ref=0123abc":           {release{"git::file:///srv/a", "modules/b", "0123abc"}, true},
		"git@example.invalid:a/b.git//c?ref=main":                     {release{"git@example.invalid:a/b.git", "c", "main"}, false},
		"git::https://example.invalid/a.git?sshkey=secret&ref=v1.2.3": {release{"git::https://example.invalid/a.git", "", "v1.2.3"}, true},
		"example/web/aws//modules/b":                                  {release{"example/web/aws", "modules/b", ""}, false},
	} {
		call := &config.Call{Source: source}
		if got, isPinned := releaseOf(call), arePinned([]*config.Call{call}); got != c.want || isPinned != c.isPinned {
			t.Errorf("%s: got %+v (pinned: %v)", source, got, isPinned)
		}
	}
}

func TestWhatDiffersBetweenTwoSources(t *testing.T) {
	const block = "resource \"t\" \"a\" {\n  x = 1\n  y = 1\n}\n"
	const heredoc = "locals {\n  text = <<E\n{\n}\nE\n}\n"
	type files map[string]string
	for name, c := range map[string]struct {
		old, planned files
		want         string
	}{
		"a block moves to another file": {files{"a.tf": block}, files{"b.tf": "# Moved\n" + block}, ""},
		"its arguments are reordered":   {files{"a.tf": block}, files{"a.tf": "resource \"t\" \"a\" {\n  y = 1\n  # Why\n  x = 2\n}\n"}, "t.a/x a.tf:4"},
		"an argument is removed":        {files{"a.tf": block}, files{"a.tf": strings.Replace(block, "  x = 1\n", "", 1)}, "t.a/x a.tf:2"},
		"a heredoc ends like a block":   {files{"a.tf": heredoc + block}, files{"a.tf": heredoc + strings.Replace(block, "y = 1", "y = 2", 1)}, "t.a/y a.tf:9"},
		"an override is deleted":        {files{"a_override.tf": "resource \"t\" \"a\" {\n  y = 2\n}\n"}, files{}, "t.a/y a_override.tf:1"},
		"a block is deleted":            {files{"a.tf": heredoc + block}, files{"a.tf": heredoc}, "t.a gone a.tf:6"},
		"a moved block renames it": {
			files{"a.tf": block + "output \"o\" {\n  value = t.a.id\n}\n"},
			files{"a.tf": strings.Replace(block, `"a"`, `"b"`, 1) + "output \"o\" {\n  value = t.b.id\n}\nmoved {\n  from = t.a\n  to = t.b\n}\n"}, "",
		},
	} {
		r := (&Finder{}).revisionOf(nil)
		read := func(side files) (sourceSet, map[string][]byte) {
			set, contents := sourceSet{map[string]definition{}, map[string]string{}}, map[string][]byte{}
			for file, text := range side {
				if contents[file] = []byte(text); !r.finder.addFile(set, file, text) {
					t.Fatalf("%s: %s cannot be parsed", name, file)
				}
			}
			return set, contents
		}
		old, oldFiles := read(c.old)
		planned, plannedFiles := read(c.planned)
		diff := &moduleDiff{hunks: map[part][]*hunk{}, presence: map[string]*hunk{}}
		r.compareDefinitions(diff, old.renamedAs(planned), planned.definitions, newPlaces(oldFiles, plannedFiles))
		var got []string
		for _, d := range diff.definitions {
			for _, h := range diff.hunksIn(part{d.name, ""}) {
				what := map[bool]string{false: "/" + h.argument, true: " gone"}[h.isGone]
				got = append(got, fmt.Sprintf("%s%s %s:%d", d.name, what, h.File, h.Line))
			}
		}
		if slices.Sort(got); strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
