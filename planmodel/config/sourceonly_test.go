package config_test

import (
	"fmt"
	"strings"
	"testing"

	"tfexplain/planmodel/config"
)

func TestAModuleThatIsNotThereIsNamedAndLeftOut(t *testing.T) {
	for _, c := range []struct{ name, source, files, cause string }{
		{"a missing folder", "./a", "", "does not exist"},
		{"a folder without source", "./a", "-- a/README --\n", "no Terraform files"},
		{"a file", "./a", "-- a --\n", "not a readable folder"},
		{"outside the tree", "../elsewhere", "", "outside"},
		{"not installed", "example/network/aws", "", "not installed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg, err := loadSource(t, fmt.Sprintf("resource \"null_resource\" \"x\" {}\nmodule \"a\" { source = %q }\n%s", c.source, c.files))
			if err != nil {
				t.Fatal(err)
			}
			if len(cfg.Root.Resources) != 1 || cfg.ModuleAt("module.a").HasSource {
				t.Errorf("the root is %+v", cfg.Root)
			}
			if got := cfg.Warnings(); len(got) != 1 || got[0].Trouble != config.ModuleUnused || got[0].Where != "module.a" || !strings.Contains(got[0].Cause, c.cause) {
				t.Errorf("the warnings are %+v", got)
			}
		})
	}
}

// layers is that many modules, each of which calls the next so many times.
func layers(count, calls int) string {
	var source strings.Builder
	source.WriteString("module \"first\" { source = \"./m0\" }\n")
	for n := range count {
		fmt.Fprintf(&source, "-- m%d/main.tf --\n", n)
		for call := range calls {
			fmt.Fprintf(&source, "module \"c%d\" { source = \"../m%d\" }\n", call, n+1)
		}
	}
	return source.String() + fmt.Sprintf("-- m%d/main.tf --\n", count)
}

func TestSourceThatCannotBeUsedIsRefused(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"a syntax error in a module", call("") + "-- a/main.tf --\nresource {", "main.tf:1: the source of module.a cannot be used: a/main.tf:1: "},
		{"a cycle", call("") + "-- a/main.tf --\nmodule \"back\" { source = \"../\" }", "calls itself"},
		{"billions of calls", layers(31, 2), "limit of 20000 module calls"},
		{"too deep", layers(101, 1), "deeper than the limit of 100"},
	} {
		if _, err := loadSource(t, c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestEachCallOfAFolderIsLoaded(t *testing.T) {
	withSource := 0
	must(loadSource(t, layers(4, 2))).Root.Walk(func(module *config.Module) {
		if module.HasSource {
			withSource++
		}
	})
	if want := 1 + 1 + 2 + 4 + 8 + 16; withSource != want {
		t.Errorf("%d modules have source, want %d", withSource, want)
	}
}
