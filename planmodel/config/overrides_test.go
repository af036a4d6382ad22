package config_test

import (
	"fmt"
	"strings"
	"testing"

	"tfexplain/planmodel/config"
)

// outline lists what each argument and type of block refers to, and the settings that are kept apart from the body.
func outline(resource *config.Resource) string {
	var parts []string
	for _, name := range resource.Body.Names() {
		parts = append(parts, name+"="+spellReferences(resource.Body.ReferencesOf(name)))
	}
	if resource.Repeats() {
		parts = append(parts, "repeats="+spellReferences(resource.Repetition.References()))
	}
	if len(resource.IgnoreChanges) > 0 || resource.CreateBeforeDestroy != nil {
		parts = append(parts, fmt.Sprintf("ignores=%v first=%t", resource.IgnoreChanges, resource.CreateBeforeDestroy != nil))
	}
	return strings.Join(parts, " ")
}

func TestOverridesMergeAsInTerraform(t *testing.T) {
	block := func(lines ...string) string {
		return "resource \"a_b\" \"c\" {\n" + strings.Join(lines, "\n") + "\n}\n"
	}
	const (
		over    = "-- override.tf --\n"
		disk    = "disk { size = var.old }"
		dynamic = "dynamic \"disk\" {\nfor_each = var.disks\ncontent { size = disk.value }\n}"
	)
	for _, c := range []struct{ name, source, want string }{
		{"arguments one by one", block("x = var.old", "y = var.kept") + over + block("x = var.new", "z = var.added"), "x=var.new y=var.kept z=var.added"},
		{"blocks a type at a time", block(disk, disk, "nic { id = var.kept }") + over + block("disk { kind = var.new }"), "disk=var.new nic=var.kept"},
		{"a dynamic block over a plain one", block(disk) + over + block(dynamic), "disk=var.disks"},
		{"a plain block over a dynamic one", block(dynamic) + over + block("disk { size = var.new }"), "disk=var.new"},
		{"an argument over a block", block(disk) + over + block("disk = var.new"), "disk=var.new"},
		{"a block over an argument", block("disk = var.old") + over + block("disk { size = var.new }"), "disk=var.new"},
		{"count", block("count = var.old") + over + block("count = var.new"), "repeats=var.new"},
		{"lifecycle by its settings", block("lifecycle { ignore_changes = [x] }") + over + block("lifecycle { create_before_destroy = true }"), "ignores=[x] first=true"},
		{"a name that sorts first", block("x = var.old") + "-- a_override.tf --\n" + block("x = var.new"), "x=var.new"},
		{"the last of two", block("x = var.old") + "-- b_override.tf --\n" + block("x = var.last") + "-- a_override.tf --\n" + block("x = var.first"), "x=var.last"},
		{"JSON syntax", block("x = var.old") + "-- override.tf.json --\n" + `{"resource":{"a_b":{"c":{"x":"${var.new}"}}}}`, "x=var.new"},
		{"OpenTofu's twin", block("x = var.old") + over + block("x = var.tf") + "-- override.tofu --\n" + block("x = var.tofu"), "x=var.tofu"},
	} {
		resource := resourcesOf(must(loadSource(t, c.source)))["a_b.c"]
		if got := outline(resource); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		if resource.Block != nil {
			t.Errorf("%s: a patch could edit the block that is overridden", c.name)
		}
	}
}

func TestLocalsAndProvidersAreOverriddenByName(t *testing.T) {
	root := must(loadSource(t, twoRegions+"locals {\na = var.old\nb = var.kept\n}\n"+
		"-- override.tf --\nlocals { a = var.new }\nprovider \"aws\" {\nalias = \"eu\"\nregion = var.region\n}\n")).Root
	got := []string{
		spellReferences(root.Locals["a"].References), spellReferences(root.Locals["b"].References),
		spellReferences(root.Providers["aws"].Body.References()), spellReferences(root.Providers["aws.eu"].Body.References()),
	}
	if want := "var.new|var.kept||var.region"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
