package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfexplain/fixtures"
	"tfexplain/planmodel/config"
)

// TestSourceMustMatchThePlan edits the source of recorded plans. An edit that the JSON shows must keep it from being used.
func TestSourceMustMatchThePlan(t *testing.T) {
	const (
		flat     = "etag-tags-only/main.tf"
		caller   = "nested-module-outputs/main.tf"
		nested   = "nested-module-outputs/platform/boot/main.tf"
		repeated = "one-edit-many-updates/net/main.tf"
		waiting  = "one-edit-many-updates/main.tf"
		keyed    = "provider-for-each/main.tf"
	)
	for _, c := range []struct{ file, old, edited, difference string }{
		{flat, `resource "aws_s3_bucket"`, "# A comment.\n\nresource \"aws_s3_bucket\"", ""},
		{flat, `"t3.micro"`, `"t3.${"micro"}"`, ""},
		{flat, "base64encode(", "trimspace(", ""},
		{flat, `resource "aws_s3_bucket"`, "locals { a = 1 }\nephemeral \"a_b\" \"c\" {}\nresource \"aws_s3_bucket\"", ""},
		{flat, `  ami `, "  lifecycle { ignore_changes = [ami] }\n  ami ", ""},
		{flat, `resource "aws_s3_bucket"`, "resource \"a_b\" \"c\" {}\nresource \"aws_s3_bucket\"", "the plan has no a_b.c"},
		{flat, `"aws_instance" "app"`, `"aws_instance" "web"`, "the plan has no aws_instance.web"},
		{flat, "t3.micro", "t3.large", "aws_instance.app.instance_type has another value"},
		{flat, `{ owner = "platform" }`, `{ owner = "web" }`, "aws_s3_object.playbook.tags has another value"},
		{flat, `  ami `, "  monitoring = true\n  ami ", "the plan does not set aws_instance.app.monitoring"},
		{flat, `  ami `, `  # ami `, "the source does not set aws_instance.app.ami"},
		{flat, "aws_s3_bucket.deploy.id", `"app-deploy"`, "aws_s3_object.playbook.bucket has other references"},
		{flat, "playbook.etag", "playbook.version_id", "data.template_file.boot.vars has other references"},
		{flat, "[aws_s3_object.playbook]", "[aws_s3_bucket.deploy]", "data.template_file.boot.depends_on has other references"},
		{caller, "module.platform.name", `"app"`, "module.compute.name has other references"},
		{caller, `name   = module.platform.name`, "", "the source has no module.compute.name"},
		{caller, `module "compute"`, "output \"a\" { value = 1 }\nmodule \"compute\"", "the plan has no output.a"},
		{nested, "text/x-shellscript", "text/plain", "data.cloudinit_config.this.part.content_type has another value"},
		{nested, "${aws_cloudwatch_log_group.boot.name}", "", "has other references"},
		{nested, "this.rendered", "this.id", "output.rendered has other references"},
		{nested, `output "rendered"`, `output "other"`, "the plan has no output.other"},
		{repeated, "= 6", "= 7", "aws_subnet.this.count has another value"},
		{repeated, "count      = 6", "", "aws_subnet.this is repeated in the plan only"},
		{waiting, "depends_on = [module.net]", "", "module.app.depends_on has other references"},
		{keyed, `{ stays = "us-east-1", moves = "us-west-2" }`, "var.sites", "module.site's count or for_each has other references"},
	} {
		t.Run(c.edited, func(t *testing.T) {
			recorded, name, _ := strings.Cut(c.file, "/")
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(fixtures.Path("cases", recorded, "src"))); err != nil {
				t.Fatal(err)
			}
			source := string(must(os.ReadFile(filepath.Join(dir, name))))
			if !strings.Contains(source, c.old) {
				t.Fatalf("%s lacks %q", c.file, c.old)
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Replace(source, c.old, c.edited, 1)), 0o644); err != nil {
				t.Fatal(err)
			}
			cfg, isAllUsed, causes := must(config.Load(recordedPlan(recorded), config.Search{Dirs: []string{dir}})), true, ""
			cfg.Root.Walk(func(module *config.Module) { isAllUsed = isAllUsed && module.HasSource })
			for _, warning := range cfg.Warnings() {
				causes += warning.Cause
			}
			if isAllUsed != (c.difference == "") || !strings.Contains(causes, c.difference) {
				t.Errorf("all source is used: %t; the warnings say %q, want %q", isAllUsed, causes, c.difference)
			}
		})
	}
}

func TestAVariableMustHaveThePlannedDefault(t *testing.T) {
	const plan = `{"format_version":"1.2","resource_changes":[],"configuration":{"root_module":{"variables":{"size":{"default":2}}}}}`
	for given, matches := range map[string]bool{"2": true, `"2"`: true, "1 + 1": true, "3": false} {
		dir := writeSource(t, "variable \"size\" { default = "+given+" }")
		if _, err := config.Load(readPlan([]byte(plan)), config.Search{Dirs: []string{dir}, Required: true}); (err == nil) != matches {
			t.Errorf("%s: %v", given, err)
		}
	}
}
