package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"tfexplain/fixtures/synth"
)

func TestAPlanAsPeopleSaveItGivesTheSameReport(t *testing.T) {
	c := recordedCase("awkward-keys")
	plan, pretty := strings.TrimSpace(string(c.plan)), jsontext.Value(bytes.Clone(c.plan))
	if err := pretty.Indent(); err != nil {
		t.Fatal(err)
	}
	windows := strings.ReplaceAll(string(pretty), "\n", "\r\n") + "\r\n"
	forms := map[string]string{
		"pretty":     string(pretty),
		"CRLF":       windows,
		"BOM":        "\ufeff" + plan,
		"UTF-16LE":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
		"UTF-16BE":   must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plan)),
		"wrapper":    "[command]/opt/terraform-bin show -json plan\n" + plan + "\n::debug::stdout: " + plan + "%0A\n::debug::exitcode: 0\n",
		"Terragrunt": "10:02:11.003 INFO   Using {cache} for unit\n10:02:11.410 STDOUT [app] terraform: " + plan + "\n10:02:11.500 INFO   Done\n",
		"JSON log":   `{"level":"info","msg":"running"}` + "\n" + plan + "\n" + `{"level":"info","msg":"done"}` + "\n",
	}
	flags := append(c.levels()[1], "--format", "json")
	want := output(t, c.plan, flags...)
	for name, form := range forms {
		if got := run([]byte(form), flags...); got.stdout != want {
			t.Errorf("%s gives another report: %s", name, got.stderr)
		}
	}
}

func TestConcatenatedPlansGetASectionEach(t *testing.T) {
	first, second := recordedCase("two-roots").plan, recordedCase("trailing-whitespace").plan
	wantIn(t, output(t, slices.Concat(bytes.TrimSpace(first), second)), "2 plans. 2 replacements", "== standard input, plan 1\n", "== standard input, plan 2\n")

	named := slices.Concat([]byte("STDOUT [db] terraform: "), first, []byte("\nSTDOUT [web] terraform: "), second)
	wantIn(t, output(t, named), "== db\n", "== web\n")

	broken := run(slices.Concat(first[:len(first)/2], []byte("\n"), second))
	if broken.status != 1 {
		t.Errorf("exit %d after a truncated plan", broken.status)
	}
	wantIn(t, broken.stdout, "1 plan could not be read", "aws_instance.app is replaced")
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err = errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	var stderr strings.Builder
	command := exec.Command("tfexplain")
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(copies(300, synth.ForEach)), writer, &stderr
	// It may end by the signal, as other filters do.
	_ = command.Run()
	if command.ProcessState == nil || command.ProcessState.ExitCode() > 0 || stderr.Len() > 0 {
		t.Errorf("%v: %s", command.ProcessState, stderr.String())
	}
}
