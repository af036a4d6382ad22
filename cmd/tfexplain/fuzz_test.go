package main

import (
	"os"
	"strings"
	"testing"

	"tfexplain/fixtures/synth"
)

// Each target fails by a panic or a hang too.

func wantAnswerOrError(t *testing.T, done result) {
	if done.status > 1 || done.status == 1 && !strings.HasPrefix(done.stderr, "tfexplain: ") || strings.Contains(done.stdout+done.stderr, "\x1b") {
		t.Errorf("exit %d: %q %q", done.status, done.stdout, done.stderr)
	}
}

func FuzzPlan(f *testing.F) {
	dir := f.TempDir()
	check(synth.Diamonds(1).Save(dir))
	f.Add(must(os.ReadFile(dir + "/plan.json")))
	f.Add([]byte("log {line}\n" + `{"format_version":"1.0","resource_changes":[{"address":"module.a[\"k\"].b.c[0]","change":{"actions":["delete","create"],` +
		`"before":{"user_data":"YQ==","m":[{"a":1}]},"after":{"m":[{}]},"after_unknown":{"m":[{"a":true}]},"replace_paths":[["m",0,"a"],["user_data"]]}}]}`))
	f.Fuzz(func(t *testing.T, plan []byte) { wantAnswerOrError(t, run(plan, "--show-values")) })
}

func FuzzSavedPlan(f *testing.F) {
	c := recordedCase("ordering-depends-on")
	f.Add(must(os.ReadFile(c.path("plan.tfplan"))))
	f.Fuzz(func(t *testing.T, saved []byte) {
		name := t.TempDir() + "/plan"
		write(t, name, saved)
		wantAnswerOrError(t, run(c.plan, "--plan-file", name))
	})
}

func FuzzSource(f *testing.F) {
	f.Add(`locals { script = "${data.template_file.seed.rendered}%{for a in [1]}${try(a.b, local.x[0])}%{endfor}" }`, false)
	f.Add("locals {\n  script = <<-EOT\n  ${join(\"\", [for k, v in { a = data.template_file.seed } : v.rendered if k != \"\"])} \n  EOT\n}\n", false)
	f.Add(`{"locals":[{"script":"${data.template_file.seed.rendered}","//":[{"a":null}]}],"variable":{"a":{"type":"list(string)"}}}`, true)
	f.Fuzz(func(t *testing.T, source string, isJSON bool) {
		stack := synth.NewStack()
		stack.Server("app", "local.script")
		stack.File = map[bool]string{false: "locals.tf", true: "locals.tf.json"}[isJSON]
		stack.Write(source)
		dir := t.TempDir()
		check(stack.Save(dir))
		wantAnswerOrError(t, run(nil, dir+"/plan.json", "--show-values"))
	})
}
