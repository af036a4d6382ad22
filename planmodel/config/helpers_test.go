package config_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"tfexplain/fixtures"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// must is for set-up, which has no reason to fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeSource takes main.tf, followed by any other files in txtar form, and returns their folder.
func writeSource(t *testing.T, source string) string {
	t.Helper()
	dir, archive := t.TempDir(), txtar.Parse([]byte(source))
	archive.Files = append(archive.Files, txtar.File{Name: "main.tf", Data: archive.Comment})
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func loadSource(t *testing.T, source string) (*config.Config, error) {
	t.Helper()
	cfg, err := config.LoadSource(must(config.OpenTree(writeSource(t, source))), ".", nil)
	if err != nil {
		return nil, err
	}
	return cfg, cfg.LoadCalls()
}

func readPlan(text []byte) *planmodel.Plan {
	document := slices.Collect(planmodel.Read(bytes.NewReader(text)))[0]
	return must(document.Plan, document.Err)
}

func recordedPlan(name string) *planmodel.Plan {
	return readPlan(must(os.ReadFile(fixtures.Path("cases", name, "plan.json"))))
}

// resourcesOf lists every resource by its address.
func resourcesOf(cfg *config.Config) map[string]*config.Resource {
	resources := map[string]*config.Resource{}
	cfg.Root.Walk(func(module *config.Module) {
		for _, resource := range module.Resources {
			resources[resource.Address()] = resource
		}
	})
	return resources
}
