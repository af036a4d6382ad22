package render

import (
	"testing"

	"tfexplain/explain/report"
)

func TestACommandIsQuotedForItsShell(t *testing.T) {
	for _, test := range []struct {
		shell                 Shell
		program, target, want string
	}{
		{Shell{}, "terraform", "module.a.null_resource.b", "terraform apply -target=module.a.null_resource.b"},
		{Shell{}, "tofu", `module.a["x y"].null_resource.b`, `tofu apply '-target=module.a["x y"].null_resource.b'`},
		{Shell{}, "terragrunt", `module.a["it's $(x)"]`, `terragrunt apply '-target=module.a["it'\''s $(x)"]'`},
		{Shell{IsPowerShell: true}, "terraform", "module.a", "terraform apply '-target=module.a'"},
		{Shell{IsPowerShell: true}, "terraform", `module.a["it's’"]`, `terraform apply '-target=module.a["it''s’’"]'`},
		{Shell{Atlantis: []string{"-p", "web"}}, "tofu", "module.a[0]", "atlantis plan -p web -- '-target=module.a[0]'\natlantis apply -p web"},
	} {
		if got := test.shell.commands(&report.Report{Program: test.program}, []string{test.target}); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
