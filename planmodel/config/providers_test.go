package config_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfexplain/fixtures"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const twoRegions = `
provider "aws" { region = "us-east-1" }
provider "aws" {
  alias  = "eu"
  region = "eu-west-1"
}
`

func call(arguments string) string {
	return "module \"a\" {\n  source = \"./a\"\n  " + arguments + "\n}\n"
}

func requires(entries string) string {
	return "terraform {\n  required_providers {\n    " + entries + "\n  }\n}\n"
}

func TestProvidersAreResolvedFromSource(t *testing.T) {
	const (
		plain  = "resource \"aws_vpc\" \"x\" {}\n"
		inA    = "-- a/main.tf --\n"
		belowA = inA + "module \"b\" { source = \"../b\" }\n-- b/main.tf --\n"
	)
	with := func(provider string) string { return "resource \"aws_vpc\" \"x\" { provider = " + provider + " }\n" }
	for _, c := range []struct {
		name, source, key string
		hasBlock          bool
	}{
		{"by the type's prefix", twoRegions + plain, "aws", true},
		{"without a block", plain, "aws", false},
		{"an alias", twoRegions + with("aws.eu"), "aws.eu", true},
		{"an alias in quotes", twoRegions + with(`"aws.eu"`), "aws.eu", true},
		{"a constant key", twoRegions + with(`aws.eu["a"]`), "aws.eu", true},
		{"a computed key", twoRegions + with(`aws.eu[each.key]`), "aws.eu", true},
		{"JSON syntax", twoRegions + "-- x.tf.json --\n" + `{"resource":{"aws_vpc":{"x":{"provider":"aws.eu"}}}}`, "aws.eu", true},
		{"an override", twoRegions + plain + "-- override.tf --\n" + with("aws.eu"), "aws.eu", true},
		{"inherited", twoRegions + call("") + inA + plain, "aws", true},
		{"inherited without a block", call("") + inA + plain, "aws", false},
		{"inherited through a module that does not mention it", twoRegions + call("") + belowA + plain, "aws", true},
		{"inherited although none is passed", twoRegions + call("providers = {}") + inA + plain, "aws", true},
		{"passed", twoRegions + call("providers = { aws = aws.eu }") + inA + plain, "aws.eu", true},
		{"passed to an empty block", twoRegions + call("providers = { aws = aws.eu }") + inA + "provider \"aws\" {}\n" + plain, "aws.eu", true},
		{"passed as an alias", twoRegions + call("providers = { aws.peer = aws }") + inA + with("aws.peer"), "aws", true},
		{"passed beside the default", twoRegions + call("providers = { aws.peer = aws.eu }") + inA + plain, "aws", true},
		{"passed and then inherited", twoRegions + call("providers = { aws = aws.eu }") + belowA + plain, "aws.eu", true},
		{"an alias is not inherited", twoRegions + call("") + inA + with("aws.eu"), "module.a:aws.eu", false},
		{"the module's own block", twoRegions + call("") + inA + twoRegions + plain, "module.a:aws", true},
		{"another local name", twoRegions + call("") + inA + requires(`amazon = { source = "HashiCorp/aws" }`) + with("amazon"), "aws", true},
		{"another local name in the root", requires(`amazon = { source = "aws" }`) + "provider \"amazon\" {}\n" + call("") + inA + plain, "amazon", true},
		{"only a version", twoRegions + call("") + inA + requires(`aws = "~> 5.0"`) + plain, "aws", true},
		{"a namesake", twoRegions + call("") + inA + requires(`aws = { source = "example/aws" }`) + plain, "module.a:aws", false},
		{"a namesake in JSON syntax", twoRegions + call("") + inA + plain + "-- a/v.tf.json --\n" +
			`{"terraform":{"required_providers":{"aws":{"source":"example/aws"}}}}`, "module.a:aws", false},
		{"a namesake that is overridden", twoRegions + call("") + inA + requires(`aws = { source = "example/aws" }`) + plain +
			"-- a/a_override.tf --\n" + requires(`aws = { source = "hashicorp/aws" }`), "aws", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg := must(loadSource(t, c.source))
			resources := resourcesOf(cfg)
			if len(resources) != 1 {
				t.Fatalf("the resources are %v", resources)
			}
			for _, resource := range resources {
				provider := cfg.ProviderOf(resource)
				if resource.Provider != c.key || provider == nil || provider.Range.Empty() == c.hasBlock {
					t.Errorf("got %q, which is %+v", resource.Provider, provider)
				}
			}
		})
	}
}

// The state names the provider that Terraform really used, as in module.a.provider["host/owner/name"].alias.
func TestProvidersAreThoseThatTerraformUsed(t *testing.T) {
	inState, compared := regexp.MustCompile(`^(?:(.*)\.)?provider\["[^"]*/([^"]*)"\](\.\w+)?`), 0
	for _, entry := range must(os.ReadDir(fixtures.Path("cases"))) {
		name, plan := entry.Name(), recordedPlan(entry.Name())
		if err := plan.Attach(must(planmodel.OpenSavedPlan(fixtures.Path("cases", name, "plan.tfplan")))); err != nil {
			t.Fatal(name, err)
		}
		alone := resourcesOf(must(config.LoadSource(must(config.OpenTree(fixtures.Path("cases", name, "src"))), ".", nil)))
		for address, planned := range resourcesOf(must(config.Load(plan, config.Search{}))) {
			if alone[address] != nil && alone[address].Provider != planned.Provider {
				t.Errorf("%s: %s has %q in the plan, and %q in the source alone", name, address, planned.Provider, alone[address].Provider)
			}
			for _, instance := range plan.InstancesOf(address) {
				// An instance that changes may be changing its provider.
				if used := inState.FindStringSubmatch(instance.DeployedBy); used != nil && !instance.Pending() {
					compared++
					if want := strings.TrimPrefix(used[1]+":"+used[2]+used[3], ":"); planned.Provider != want {
						t.Errorf("%s: %s has %q, and Terraform used %q", name, address, planned.Provider, want)
					}
				}
			}
		}
	}
	if compared < 50 {
		t.Errorf("only %d instances were compared", compared)
	}
}

func TestConfigurationsAreCountedByTheirBlocks(t *testing.T) {
	for _, c := range []struct {
		recorded, address string
		want              []string
	}{
		{"nested-module-outputs", "module.compute.aws_launch_configuration.this", []string{"aws"}},
		{"provider-for-each", "aws_ssm_parameter.release", []string{"aws", "aws.by_region"}},
	} {
		cfg := must(config.Load(recordedPlan(c.recorded), config.Search{Dirs: []string{fixtures.Path("cases", c.recorded, "src")}, Required: true}))
		if got := slices.Sorted(slices.Values(cfg.ConfigurationsOf(resourcesOf(cfg)[c.address]))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.recorded, got, c.want)
		}
	}
}
