package terragrunt_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"tfexplain/explain/internal/terragrunt"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const above = `
-- .git/HEAD --
-- live/terragrunt.hcl --
inputs = { a = "parent", b = "parent" }
-- live/root.hcl --
locals { name = "app" }
terraform { source = "${get_parent_terragrunt_dir()}/../modules//${local.name}" }
-- live/prod/terragrunt.hcl --
`

func TestWhatAUnitRuns(t *testing.T) {
	for _, x := range []struct{ about, file, want string }{
		{"its own folder", ``, "."},
		{"a folder", `terraform { source = "../../modules//app" }`, "../../modules/app"},
		{"from the repository's top", `terraform { source = "${get_repo_root()}/modules/app" }`, "../../modules/app"},
		{"beside a parent's file", `terraform { source = "${dirname(find_in_parent_folders("root.hcl"))}/app" }`, "../app"},
		{"a download", `terraform { source = "git::ssh://host/modules.git//app?ref=v1" }`, ""},
		{"a source that only Terragrunt knows", `terraform { source = run_cmd("where") }`, ""},
		{"the source of an included file", `include "root" { path = find_in_parent_folders("root.hcl") }`, "../../modules/app"},
		{"inputs from locals and functions", "locals { n = 1 }\n" + `inputs = merge({ a = local.n + 1 }, { b = upper("b") })`, ". a=2 b=B"},
		{"its inputs over those included", "include { path = find_in_parent_folders() }\n" + `inputs = { b = "own" }`, ". a=parent b=own"},
		{"a dependency's output", `inputs = { a = dependency.vpc.outputs.id, b = get_env("B"), c = true }`, ". a=? b=? c=true"},
		{"inputs whose names are not known", "include { path = find_in_parent_folders() }\n" + `inputs = read_terragrunt_config("x").inputs`, ". and more"},
		{"an include that is not there", "include { path = find_in_parent_folders(\"gone.hcl\") }\n" + `inputs = { a = 1 }`, ". a=1 and more"},
	} {
		dir := t.TempDir()
		if err := txtar.Write(txtar.Parse([]byte(above+x.file)), dir); err != nil {
			t.Fatal(err)
		}
		tree, err := config.OpenTree(filepath.Join(dir, "live", "prod"))
		if err != nil {
			t.Fatal(err)
		}
		unit, err := terragrunt.Read(tree)
		if err != nil {
			t.Fatalf("%s: %v", x.about, err)
		}
		got := unit.Source
		for _, name := range slices.Sorted(maps.Keys(unit.Inputs)) {
			text, isKnown := planmodel.Text(unit.Inputs[name])
			if !isKnown {
				text = "?"
			}
			got += fmt.Sprintf(" %s=%s", name, text)
		}
		if unit.IsPartial {
			got += " and more"
		}
		if got != x.want {
			t.Errorf("%s: got %q, want %q", x.about, got, x.want)
		}
	}
}
