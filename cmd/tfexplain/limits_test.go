package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfexplain/fixtures/synth"
	"tfexplain/planmodel"
)

// besideASoundServer explains a server whose script is the given expression, and checks that another is still explained.
func besideASoundServer(t *testing.T, stack *synth.Stack, script string, files map[string]string) finding {
	t.Helper()
	stack.Server("odd", stack.Local("script", fmt.Sprintf(`"${%s}${%s}"`, synth.Seed, script)))
	stack.Server("sound", synth.Seed)
	plan := enter(t, stack)
	for name, content := range files {
		write(t, name, []byte(content))
	}
	found := findingsOf(t, plan)
	if found[1].Verdict != "needless" {
		t.Errorf("the sound server is %s: %s", found[1].Verdict, found[1].Evidence)
	}
	return found[0]
}

func TestOneValuePastALimitIsUnknown(t *testing.T) {
	doubling := func(stack *synth.Stack, form string) (value string) {
		value = `"0123456789"`
		for n := range 60 {
			value = stack.Local(fmt.Sprint("double", n), strings.ReplaceAll(form, "X", value))
		}
		return "jsonencode(" + value + ")"
	}
	files := map[string]string{
		"self.tpl": `${templatefile("self.tpl", {})}`, "large.tpl": strings.Repeat("x", planmodel.MaxSourceFileBytes+1),
		"fork.tpl": `%{if n < 40}${templatefile("fork.tpl", {n = n + 1})}${templatefile("fork.tpl", {n = n + 1})}%{endif}`,
		"deep.tpl": "${" + strings.Repeat("(", 6000) + "1" + strings.Repeat(")", 6000) + "}",
	}
	for name, test := range map[string]struct {
		script func(*synth.Stack) string
		says   string
	}{
		"text that doubles":   {func(s *synth.Stack) string { return doubling(s, `"${X}${X}"`) }, "limit of 2040000 steps"},
		"a list that doubles": {func(s *synth.Stack) string { return doubling(s, `[X, X]`) }, "limit of 64 MiB"},
		"nested loops":        {constant(`length([for a in range(999) : [for b in range(999) : [for c in range(999) : a + b + c]]])`), "limit of 2040000 steps"},
		"a product":           {constant(`length(setproduct(range(999), range(999), range(999)))`), "limit of 64 MiB"},
		"padding":             {constant(`format("%999999999s", "x")`), "limit of 64 MiB"},
		"indentation":         {constant(`indent(999999999, "a\nb")`), "limit of 64 MiB"},
		"a huge number":       {constant(`tonumber("1e99999999")`), "limit of 4096 bits"},
		"a limit inside try":  {constant(`try(format("%999999999s", "x"), "")`), "limit of 64 MiB"},
		"a template's depth":  {constant(`templatefile("self.tpl", {})`), "limit of 64"},
		"a template's size":   {constant(`templatefile("large.tpl", {})`), "limit of 8 MiB"},
		"a template's nests":  {constant(`templatefile("deep.tpl", {})`), "limit of 5000"},
		"templates that fork": {constant(`templatefile("fork.tpl", { n = 0 })`), "limit of 2040000 steps"},
		"a cycle":             {func(s *synth.Stack) string { return s.Local("a", s.Local("b", "local.a")) }, "cycle"},
		"a dangling local":    {constant("local.absent"), ""},
		"a dangling module":   {constant("module.absent.script"), "not declared"},
		"a dangling resource": {constant("aws_eip.absent.id"), "no values"},
	} {
		t.Run(name, func(t *testing.T) {
			stack := synth.NewStack()
			// Only OpenTofu lets templates call each other.
			stack.ByOpenTofu = true
			if got := besideASoundServer(t, stack, test.script(stack), files); got.Verdict != "unknown" || !strings.Contains(got.Evidence, test.says) {
				t.Errorf("%s: %s", got.Verdict, got.Evidence)
			}
		})
	}
}

func constant(script string) func(*synth.Stack) string {
	return func(*synth.Stack) string { return script }
}

func TestSourcePastALimitIsNotUsed(t *testing.T) {
	for says, locals := range map[string]string{
		"limit of 1000000 words": "[" + strings.Repeat("1,", 500_000) + "]",
		"limit of 5000":          strings.Repeat("(", 6000) + "1" + strings.Repeat(")", 6000),
	} {
		stack := synth.NewStack()
		stack.Server("app", synth.Seed)
		stack.Local("large", locals)
		wantIn(t, strings.Join(strings.Fields(output(t, enter(t, stack))), " "), "Warning: The source in the current folder is not used", says, "aws_sns_topic.alerts")
	}
}

func TestGzipPastTheLimitIsUnknown(t *testing.T) {
	var bomb bytes.Buffer
	writer := gzip.NewWriter(&bomb)
	must(writer.Write(make([]byte, 16<<20+1)))
	check(writer.Close())
	stack := synth.NewStack()
	stack.ServerWith("app", synth.Seed, base64.StdEncoding.EncodeToString(bomb.Bytes()))
	if got := findingsOf(t, enter(t, stack), "--show-values")[0]; got.Verdict != "unknown" || !strings.Contains(got.Evidence, "limit of 16 MiB") {
		t.Errorf("%s: %s", got.Verdict, got.Evidence)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range []string{"tfplan", "tfstate"} {
		must(writer.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	}
	check(writer.Close())
	write(t, "bomb.tfplan", archive.Bytes())
	write(t, "huge.json", nil)
	check(os.Truncate("huge.json", planmodel.MaxInputBytes+1))
	address := strings.Repeat("module.m.", planmodel.MaxModuleDepth+1) + "a.b"
	for says, done := range map[string]result{
		"limit of 2 GiB":        run(nil, "huge.json"),
		"limit of 160 MiB":      run(recordedCase("two-roots").plan, "--plan-file", "bomb.tfplan"),
		"limit of 10000 levels": run([]byte(`{"format_version":"1.2","variables":{"a":{"value":` + strings.Repeat("[", 20000))),
		"limit of 100":          run([]byte(`{"format_version":"1.2","resource_changes":[{"address":"` + address + `","change":{"actions":["create"]}}]}`)),
	} {
		if done.status != 1 || !strings.Contains(done.stderr, says) {
			t.Errorf("want %q; exit %d: %.200s", says, done.status, done.stderr)
		}
	}
}

func TestNothingOutsideTheSourceIsRead(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.txt")
	write(t, outside, []byte("from outside"))
	for _, read := range []string{`file(%q)`, `templatefile(%q, {})`, `filebase64(%q)`, `filemd5(%q)`, `try(file(%q), "")`} {
		for _, name := range []string{filepath.ToSlash(outside), "../beside.txt", "link.txt", ".git/config"} {
			stack := synth.NewStack()
			stack.Server("app", stack.Local("script", fmt.Sprintf(`"${%s}${%s}"`, synth.Seed, fmt.Sprintf(read, name))))
			plan := enter(t, stack)
			check(errors.Join(os.Symlink(outside, "link.txt"), os.Mkdir(".git", 0o755)))
			write(t, "../beside.txt", []byte("from outside"))
			write(t, ".git/config", []byte("from outside"))
			printed := output(t, plan, "--show-values")
			if wantIn(t, printed, "verdict unknown", "outside the repository"); strings.Contains(printed, "from outside") {
				t.Errorf("%s reads %s", read, name)
			}
		}
	}
}

func TestPathsThatRejoinDoNotMultiplyTheOutput(t *testing.T) {
	const layers = 60
	plan := enter(t, synth.Diamonds(layers))
	for _, command := range [][]string{nil, {"--format", "markdown"}, {"why", "aws_instance.app"}} {
		if lines := strings.Count(output(t, plan, command...), "\n"); lines > 10*layers {
			t.Errorf("%q prints %d lines", command, lines)
		}
	}
	if got := findingsOf(t, plan)[0]; got.Verdict != "needless" || len(got.Reads) != 2*layers || !got.Patch.Available {
		t.Errorf("%s through %d reads", got.Verdict, len(got.Reads))
	}
}

func TestALongChainStaysNarrow(t *testing.T) {
	printed := output(t, enter(t, synth.Chain(600)))
	wantIn(t, printed, "1 replacement, needless", "aws_sns_topic.alerts")
	for line := range strings.Lines(printed) {
		if len(line) > 200 {
			t.Fatalf("a line of %d bytes", len(line))
		}
	}
}
