package config_test

import (
	"fmt"
	"strings"
	"testing"

	"tfexplain/planmodel/config"
)

// spellReferences puts a slash before each step that follows what is referred to.
func spellReferences(refs []config.Reference) string {
	var spelled []string
	for _, ref := range refs {
		text := ref.Subject()
		for _, step := range ref.Rest {
			text += "/" + strings.Trim(step.String(), `["]`)
		}
		spelled = append(spelled, text)
	}
	return strings.Join(spelled, ",")
}

func TestReferencesInSource(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{`x = a_b.d[0].tags["k"]`, "a_b.d/0/tags/k"},
		{"x = data.a_b.d.id", "data.a_b.d/id"},
		{"x = ephemeral.a_b.d.id", "ephemeral.a_b.d/id"},
		{"x = resource.a_b.d.id", "a_b.d/id"},
		{`x = module.m["k"].out`, "module.m/k/out"},
		{`x = "${var.a.b}-${local.c}"`, "var.a/b,local.c"},
		{"x = [each.value.id, count.index, path.module, terraform.workspace]", "each.value/id,count.index,path.module,terraform.workspace"},
		{"x = a_b.d[*].id", "a_b.d"},
		{"x = a_b.d[var.n].id", "a_b.d,var.n"},
		{"x = a_b.d[1.5].id", "a_b.d"},
		{"x = [for item in var.list : item.id]", "var.list"},
		{"x = bare", ""},
		{"dynamic \"x\" {\nfor_each = var.list\ncontent { id = x.value.id }\n}", "var.list"},
		{"dynamic \"x\" {\nfor_each = var.list\niterator = it\ncontent { id = [it.value, x.value] }\n}", "var.list,x.value"},
		{"count = var.n\ndepends_on = [a_b.d]", "var.n"},
		{"lifecycle { replace_triggered_by = [a_b.d.id] }", "a_b.d/id"},
		{"lifecycle {\nprecondition { condition = var.ok }\n}", "var.ok"},
		{"provisioner \"local-exec\" { command = var.run }", "var.run"},
		{"_ { count = var.escaped }", "var.escaped"},
	} {
		resource := resourcesOf(must(loadSource(t, "resource \"a_b\" \"c\" {\n"+c.body+"\n}\n")))["a_b.c"]
		if got := spellReferences(resource.References()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.body, got, c.want)
		}
	}
}

func TestDependsOnInEachSyntax(t *testing.T) {
	for _, source := range []string{
		`resource "a_b" "c" { depends_on = [a_b.d[0], module.m] }`,
		`resource "a_b" "c" { depends_on = ["a_b.d[0]", "module.m"] }`,
		"-- x.tf.json --\n" + `{"resource":{"a_b":{"c":{"depends_on":["a_b.d[0]","module.m"]}}}}`,
	} {
		if got := spellReferences(resourcesOf(must(loadSource(t, source)))["a_b.c"].DependsOn); got != "a_b.d/0,module.m" {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestReferencesInAPlan(t *testing.T) {
	const plan = `{"format_version":"1.2","configuration":{"root_module":{"resources":[{"mode":"managed","type":"a_b","name":"c","expressions":{"x":%s}}]}}}`
	for _, c := range []struct{ expression, want string }{
		{`{"references":["a_b.d[0].id","a_b.d[0]","a_b.d"]}`, "a_b.d/0/id"},
		{`{"references":["a_b.dd","a_b.d"]}`, "a_b.dd,a_b.d"},
		{`{"references":["var.a","var.a"]}`, "var.a,var.a"},
		{`{"references":["module.m[\"a.b\"].out","module.m[\"a.b\"]"]}`, "module.m/a.b/out"},
		{`{"constant_value":1,"references":["var.a"]}`, "var.a"},
		{`{"constant_value":{"references":["var.a"]}}`, ""},
		{`[{"size":{"references":["var.a"]}},{"size":{"references":["var.b"]}}]`, "var.a,var.b"},
		{`{"size":{"references":["var.single"]}}`, "var.single"},
		{`{"label":{"size":{"references":["var.mapped"]}}}`, "var.mapped"},
		{`{"references":{"references":["var.namesake"]}}`, "var.namesake"},
	} {
		cfg := must(config.Load(readPlan(fmt.Appendf(nil, plan, c.expression)), config.Search{}))
		if got := spellReferences(resourcesOf(cfg)["a_b.c"].References()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.expression, got, c.want)
		}
	}
}
