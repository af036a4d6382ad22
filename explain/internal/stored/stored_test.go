package stored

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
	"tfexplain/planmodel"
)

// formOf takes "TYPE.ATTRIBUTE", which may go on with names and indexes.
func formOf(where string) Form {
	steps := strings.Split(where, ".")
	var path planmodel.Path
	for _, step := range steps[1:] {
		key := planmodel.Key{Kind: planmodel.NameKey, Name: step}
		if index, err := strconv.Atoi(step); err == nil {
			key = planmodel.Key{Kind: planmodel.IndexKey, Index: index}
		}
		path = append(path, key)
	}
	return Of(&planmodel.Instance{Resource: planmodel.ResourceName{Type: steps[0]}}, path)
}

func value(json string) cty.Value { return planmodel.DecodeValue([]byte(json)) }

var relationNames = []string{"Same", "Undecided", "Different"}

func TestAConfiguredValueAgainstTheStoredOne(t *testing.T) {
	text := strconv.Quote
	for _, test := range []struct {
		rule, where, stored, configured string
		want                            Relation
	}{
		{"null is not zero", "terraform_data.input", `{"a":null}`, `{"a":0}`, Different},
		{"null is not absent", "terraform_data.input", `{"a":null}`, `{}`, Different},
		{"null is not empty", "null_resource.triggers", `{}`, `{"a":""}`, Different},
		{"a dynamic attribute converts nothing", "terraform_data.input", `1`, `"1"`, Different},
		{"a typed one does", "null_resource.triggers", `{"a":"1"}`, `{"a":1}`, Same},
		{"an unset argument may have a default", "random_string.special", `true`, `null`, Undecided},

		{"an unlisted provider may be dynamic", "acme_vm.port", `80`, `"80"`, Undecided},
		{"or tell null from empty", "acme_vm.name", `""`, `null`, Undecided},
		{"a name means nothing", "acme_vm.policy", text(`{"a": 1}`), text(`{"a":1}`), Undecided},
		{"nor does a key's", "terraform_data.input.policy", text(`{"a": 1}`), text(`{"a":1}`), Different},
		{"nor a tag's", "aws_iam_policy.tags.policy", text(`{"a": 1}`), text(`{"a":1}`), Undecided},

		{"the older SDK stores zero for unset", "aws_instance.root_block_device", `[{"iops":0,"tags":{}}]`, `[{}]`, Same},
		{"but keeps a map's empty member", "aws_instance.tags", `{}`, `{"a":""}`, Undecided},
		{"and may plan a change to false", "aws_instance.monitoring", `null`, `false`, Undecided},

		{"order matters", "random_shuffle.input", `["a","b"]`, `["b","a"]`, Different},
		{"or may", "acme_vm.disks", `["a","b"]`, `["b","a"]`, Undecided},
		{"but not in a set", "aws_instance.vpc_security_group_ids", `["a","b"]`, `["b","a","b"]`, Same},
		{"a new element is new anyway", "acme_vm.disks", `["a","b"]`, `["a","c"]`, Different},

		{"two ids differ", "aws_instance.subnet_id", `"subnet-0123abcd"`, `"subnet-4567abcd"`, Different},
		{"a name may stand for an id", "aws_instance.subnet_id", `"subnet-0123abcd"`, `"private"`, Undecided},
		{"a digest stands for its script", "digitalocean_droplet.user_data", `"86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"`, `"a"`, Same},
		{"and for no other", "digitalocean_droplet.user_data", `"86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"`, `"b"`, Different},
		{"an Azure region", "azurerm_subnet.location", `"westeurope"`, `"West Europe"`, Same},
		{"a Google link", "google_compute_firewall.network", `"https://x/v1/projects/p/networks/n"`, `"projects/p/networks/n"`, Same},
		{"or name", "google_compute_firewall.network", `"projects/p/networks/n"`, `"n"`, Same},
		{"but not another project's", "google_compute_firewall.network", `"projects/p/networks/n"`, `"projects/q/networks/n"`, Undecided},

		{"a policy's order and lists of one", "aws_iam_policy.policy",
			text(`{"Statement":[{"Sid":"","Action":["b","a"],"Resource":"*","Principal":{"AWS":"arn:aws:iam::123456789012:root"}}]}`),
			text(`{"Statement":{"Action":["a","b"],"Resource":["*"],"Principal":{"AWS":["123456789012"]}}}`), Same},
		{"another action", "aws_iam_policy.policy", text(`{"Statement":{"Action":"a"}}`), text(`{"Statement":{"Action":["a","b"]}}`), Different},
		{"a principal that AWS may rewrite", "aws_iam_policy.policy",
			text(`{"Statement":{"Principal":{"AWS":"a"}}}`), text(`{"Statement":{"Principal":{"AWS":"b"}}}`), Undecided},

		{"what ECS fills in", "aws_ecs_task_definition.container_definitions",
			text(`[{"essential":true,"mountPoints":[],"environment":[{"name":"a"},{"name":"b"}],"portMappings":[{"containerPort":80,"protocol":"tcp"}]}]`),
			text(`[{"environment":[{"name":"b"},{"name":"a"}],"portMappings":[{"containerPort":80}]}]`), Same},
		{"another image", "aws_ecs_task_definition.container_definitions", text(`[{"image":"a:1"}]`), text(`[{"image":"a:2"}]`), Different},
		{"a command's order", "aws_ecs_task_definition.container_definitions", text(`[{"command":["a","b"]}]`), text(`[{"command":["b","a"]}]`), Undecided},
		{"a host port outside awsvpc", "aws_ecs_task_definition.container_definitions",
			text(`[{"portMappings":[{"containerPort":80,"hostPort":80}]}]`), text(`[{"portMappings":[{"containerPort":80}]}]`), Undecided},
	} {
		if got := formOf(test.where).Compare(value(test.stored), value(test.configured)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.rule, relationNames[got], relationNames[test.want])
		}
	}
}

func TestWhatAPlanShowsAsChanged(t *testing.T) {
	for _, test := range []struct {
		rule, where, before, after string
		want                       Relation
		paths                      string
	}{
		{"null to zero", "terraform_data.input", `{"a":null,"b":1}`, `{"a":0,"b":1}`, Different, `[input["a"]]`},
		{"a new null member", "terraform_data.input", `{}`, `{"a":null}`, Different, `[input]`},
		{"one beside another change", "terraform_data.input", `{"b":"x"}`, `{"a":null,"b":"y"}`, Different, `[input["b"] input]`},
		{"a new empty tag", "aws_instance.tags", `{}`, `{"a":""}`, Different, `[tags["a"]]`},
		{"a replacement forgets the older SDK's zeros", "aws_instance.root_block_device", `[{"iops":0,"tags":{}}]`, `[{"iops":null}]`, Same, `[]`},
		{"which is not known of every provider", "acme_vm.disk", `[{"iops":0}]`, `[{"iops":null}]`, Undecided, `[]`},
		{"the only block is entered", "acme_vm.disk", `[{"size":1}]`, `[{"size":2}]`, Different, `[disk[0].size]`},
		{"one of several is not", "acme_vm.disk", `[{"size":1},{"size":2}]`, `[{"size":1},{"size":3}]`, Different, `[disk]`},
		{"a replacement shows a name for a link", "google_compute_firewall.network", `"projects/p/networks/n"`, `"n"`, Same, `[]`},
	} {
		form, before, after := formOf(test.where), value(test.before), value(test.after)
		if got, paths := form.CompareKnown(before, after), fmt.Sprint(form.Changes(before, after)); got != test.want || paths != test.paths {
			t.Errorf("%s: got %s at %s, want %s at %s", test.rule, relationNames[got], paths, relationNames[test.want], test.paths)
		}
	}
}

// values draws from so few leaves that near misses are common.
func values(depth int) *rapid.Generator[cty.Value] {
	leaves := rapid.Map(rapid.SampledFrom([]string{`null`, `0`, `1`, `"1"`, `""`, `"a"`, `false`, `[]`, `{}`}), value)
	if depth == 0 {
		return leaves
	}
	inner := values(depth - 1)
	return rapid.OneOf(leaves, rapid.Map(rapid.SliceOfN(inner, 1, 2), cty.TupleVal),
		rapid.Map(rapid.MapOfN(rapid.SampledFrom([]string{"a", "policy"}), inner, 1, 2), cty.ObjectVal))
}

func TestADynamicAttributeIsExactAndAlwaysDecided(t *testing.T) {
	form := formOf("terraform_data.input")
	rapid.Check(t, func(t *rapid.T) {
		a, b := values(2).Draw(t, "a"), values(2).Draw(t, "b")
		want := sameOrDifferent(a.RawEquals(b))
		if form.Compare(a, b) != want || form.CompareKnown(a, b) != want || (planmodel.Canonical(a) == planmodel.Canonical(b)) != (want == Same) {
			t.Fatalf("want %s", relationNames[want])
		}
	})
}

func TestEveryFormHoldsAValueEqualToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		form := formOf(rapid.SampledFrom([]string{"acme_vm.a", "null_resource.triggers", "aws_instance.security_groups", "aws_iam_policy.policy"}).Draw(t, "where"))
		if v := values(3).Draw(t, "value"); !form.Holds(v, v) || form.CompareKnown(v, v) != Same {
			t.Fatal("it differs from itself")
		}
	})
}

func TestOnlyTheOrderOfASetMeansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		elements := rapid.SliceOfNDistinct(rapid.Map(rapid.StringMatching(`[a-c]{2}`), cty.StringVal), 2, 5, cty.Value.AsString).Draw(t, "elements")
		shuffled := rapid.Permutation(elements).Draw(t, "shuffled")
		old, coming, isMoved := cty.TupleVal(elements), cty.TupleVal(shuffled), !slices.EqualFunc(elements, shuffled, cty.Value.RawEquals)
		if !formOf("aws_lb.subnets").Holds(old, coming) || formOf("acme_lb.subnets").Holds(old, coming) == isMoved || Reordered(old, coming) != isMoved {
			t.Fatal("the order was misjudged")
		}
	})
}
