package moves_test

import (
	"fmt"
	"slices"
	"testing"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/world"
	"tfexplain/fixtures/toy"
)

// The first of three names is dropped.
const names = `locals { names = [«"a", ¦»"b", "c"] }` + "\n"

func queues(arguments string) string {
	return "resource aws_sqs_queue q { count = length(local.names); " + arguments + " }\n"
}

const named = "name = local.names[count.index]"

func shiftsOf(c *toy.Case, found *moves.Moves) (all []*moves.Shift) {
	for _, instance := range c.Plan.Changes {
		shift := found.Shifted(instance)
		if shift != nil && shift.Leaving(instance) == nil && shift.Arriving(instance) == nil {
			c.T.Errorf("%s takes no part in its shift", instance.Address())
		}
		if shift != nil && !slices.Contains(all, shift) {
			all = append(all, shift)
		}
	}
	return all
}

func TestMembersThatMoveAlongAList(t *testing.T) {
	shifts := func(c *toy.Case) (all []string) {
		found := movesOf(c)
		for _, shift := range shiftsOf(c, found) {
			for _, move := range shift.Moves {
				all = append(all, describe(move))
				if found.Shifted(move.From) != shift || found.Shifted(move.To) != shift {
					c.T.Errorf("a side of %s does not lead to its shift", describe(move))
				}
			}
		}
		return all
	}
	const app = "-- app/main.tf --\nvariable name {}\nresource aws_sqs_queue q { name = var.name }\n"
	toy.Table{
		{"the first is dropped", names + queues(named), "q[1] -> q[0]; q[2] -> q[1]"},
		{"one is put in front", `locals { names = [«¦"a", »"b", "c"] }` + "\n" + queues(named), "q[0] -> q[1]; q[1] -> q[2]"},
		{"two change places", `locals { names = [«"a", "b"¦"b", "a"»] }` + "\n" + queues(named), "q[1] -> q[0]; q[0] -> q[1]"},
		{"one is edited", `locals { names = ["«a¦x»", "b"] }` + "\n" + queues(named), ""},
		{"one is edited beside a shift", `locals { names = [«"a", "b", "c"¦"b", "a", "x"»] }` + "\n" + queues(named), "q[1] -> q[0]; q[0] -> q[1]"},
		{"the last is dropped", `locals { names = ["a"«, "b"¦»] }` + "\n" + queues(named), ""},
		{"each is updated into its neighbour", names + `resource terraform_data q { count = length(local.names); input = local.names[count.index] }`, "q[1] -> q[0]; q[2] -> q[1]"},
		{"keys that are positions", names + `resource aws_sqs_queue q { for_each = { for n, name in local.names : n => name }; name = each.value }`, `q["1"] -> q["0"]; q["2"] -> q["1"]`},
		{"not keys that are names", `resource aws_sqs_queue q { for_each = { x = "«a¦b»", y = "«b¦a»" }; name = each.value }`, ""},
		{"calls of a module", names + `module app { source = "./app"; count = length(local.names); ` + named + " }\n" + app, "app[1].q -> app[0].q; app[2].q -> app[1].q"},
		{"not between two keyed calls", `module app { source = "./app"; for_each = { x = "«a¦b»", y = "«b¦a»" }; name = each.value }
-- app/main.tf --
			variable name {}
			resource aws_sqs_queue q { count = 1; name = var.name }`, ""},
		{"a name shows it in spite of other tags", names + queues(named+`; tags = { n = count.index }`), "q[1] -> q[0]; q[2] -> q[1]"},
		{"without a name, other tags do not", names + `resource aws_ebs_volume q { count = length(local.names); snapshot_id = local.names[count.index]; tags = { n = count.index } }`, ""},
		{"nothing but tags tells them apart", names + `resource aws_ebs_volume q { count = length(local.names); tags = { name = local.names[count.index] } }`, "q[1] -> q[0]; q[2] -> q[1]"},
		{"not where two objects would do", `locals { names = [«"a", "b", "b"¦"b", "x", "y"»] }` + "\n" + `resource aws_ebs_volume q { count = 3; snapshot_id = local.names[count.index] }`, ""},
		{"not where two want one object", `locals { names = [«"a", "b", "c"¦"x", "a", "a"»] }` + "\n" + `resource aws_ebs_volume q { count = 3; snapshot_id = local.names[count.index] }`, ""},
		{"an object that stays where it is goes nowhere", `locals { names = [«"a", "b"¦"b", "b"»] }` + "\n" + deferred + `
			resource aws_ebs_volume q { count = 2; snapshot_id = local.names[count.index]; kms_key_id = data.template_file.name.rendered }`, ""},
		{"not where nothing is known to match", deferred + `resource aws_ebs_volume q { count = «1¦2»; snapshot_id = «"a"¦count.index == 0 ? "b" : data.external.program.result» }`, ""},
		{"one that was deleted outside is made again where it was", `resource aws_ebs_volume q { count = 2; snapshot_id = [«"a", "b"¦"x", "a"»][count.index]; _drift = count.index == 1 ? null : {} }`, ""},
		{"a rename is no shift", `
			resource aws_sqs_queue q { count = «2¦1»; name = ["«a¦b»", "b"][count.index] }
			«¦resource aws_sqs_queue other { name = "b" }»`, ""},
		{"an argument that is no longer set leaves a doubt", names + queues(named+`; «fifo_queue = true¦»`),
			"q[1] -> q[0] may_differ_after_move fifo_queue; q[2] -> q[1] may_differ_after_move fifo_queue"},
		{"not one that the provider has passed over", names + `resource acme_box q { count = length(local.names); ` + named + `; «colour = "red"¦»; _forces = ["name"] }`,
			"q[1] -> q[0]; q[2] -> q[1]"},
		{"unless it saw another value there", names + `resource acme_box q { count = length(local.names); ` + named + `; «colour = "c${count.index}"¦»; _forces = ["name"] }`,
			"q[1] -> q[0] may_differ_after_move colour; q[2] -> q[1] may_differ_after_move colour"},
		{"or was not asked about a replacement", names + `resource acme_box q { count = length(local.names); ` + named + `; «colour = "red"¦» }`,
			"q[1] -> q[0] may_differ_after_move colour; q[2] -> q[1] may_differ_after_move colour"},
		{"other tags alone move nothing", `resource aws_sqs_queue q { count = 1; name = "a"; tags = { n = «1¦2» } }`, ""},
		{"not between a position and a name", `resource aws_sqs_queue q { for_each = { "0" = "«a¦b»", x = "«b¦a»" }; name = each.value }`, ""},
		{"not from an index to a key", `resource aws_ebs_volume q { «count = 1¦for_each = toset(["1"])»; snapshot_id = "a" }`, ""},
		{"a twin that goes does not move to one that stays", `resource aws_ebs_volume q { count = «2¦1»; snapshot_id = "a" }`, ""},
		{"a value that is known only at apply tells them apart", names + deferred + `
			resource aws_ebs_volume q { count = length(local.names); size = 10; snapshot_id = "${data.template_file.name.rendered}-${local.names[count.index]}" }`,
			"q[1] -> q[0]; q[2] -> q[1]"},
		{"nor to one that is only replaced on request", `resource aws_ebs_volume q { count = «2¦1»; snapshot_id = "a"; _is = "requested" }`, ""},
	}.Check(t, shifts)
}

func TestALongListIsToldApartByItsRarestArgument(t *testing.T) {
	const roles = `resource aws_iam_role all { count = «70¦69»; name = "r${count.index«¦ + 1»}"; `
	toy.Table{
		{"each has a name", roles + "}", "69 moves"},
		{"an argument that is unset does not count", roles + `description = «count.index == 5 ? null : "App"¦null» }`, "69 moves"},
	}.Check(t, func(c *toy.Case) (all []string) {
		for _, shift := range shiftsOf(c, movesOf(c)) {
			all = append(all, fmt.Sprint(len(shift.Moves), " moves"))
		}
		return all
	})
}

func TestFromCountToForEach(t *testing.T) {
	rekeyed := func(c *toy.Case) (all []string) {
		found := movesOf(c)
		rekeying := found.Rekey(shiftsOf(c, found)[0])
		if rekeying == nil {
			return []string{"no keys"}
		}
		if rekeying.Member != "" {
			all = append(all, "by "+rekeying.Member)
		}
		for _, block := range rekeying.Blocks {
			all = append(all, spell(block))
		}
		return all
	}
	const notes = `resource terraform_data q { count = length(local.names); input = local.names[count.index] }`
	objects := func(list, arguments string) string { return "locals { names = [" + list + "] }\n" + queues(arguments) }
	toy.Table{
		{"each that is still wanted moves to its name", names + queues(named), `q[1] -> q["b"]; q[2] -> q["c"]`},
		{"also one that stays where it is", objects(`"a", «"b", ¦»"c"`, named), `q[0] -> q["a"]; q[2] -> q["c"]`},
		{"not one that is new", objects(`«¦"a", »"b"«¦, "c"»`, named), `q[0] -> q["b"]`},
		{"not one that becomes another", objects(`«"a", "b", "c"¦"b", "a", "x"»`, named), `q[0] -> q["a"]; q[1] -> q["b"]`},
		{"objects go by their name", objects(`«{ a = "1", name = "a" }, ¦»{ a = "2", name = "b" }`, named+".name"), `by name; q[1] -> q["b"]`},
		{"not by any other member, which may be a secret", objects(`«{ kind = "x", zone = "a" }, ¦»{ kind = "x", zone = "b" }, { kind = "x", zone = "c" }`, named+".zone"), "no keys"},
		{"a call moves once for all that is in it", names + `module app { source = "./app"; count = length(local.names); ` + named + ` }
-- app/main.tf --
			variable name {}
			resource aws_sqs_queue q { count = 2; name = "${var.name}${count.index}" }`, `app[1] -> app["b"]; app[2] -> app["c"]`},
		{"each call has its own list", `module app { source = "./app"; for_each = { x = [«"a", ¦»"b"], y = ["c"] }; names = each.value }
-- app/main.tf --
			variable names {}
			resource aws_sqs_queue q { count = length(var.names); name = var.names[count.index] }`, `app["x"].q[1] -> app["x"].q["b"]`},
		{"not where an object leaves for another call", `module app { source = "./app"; count = 2; names = [«["a", "b", "z"], ["x", "y"]¦["b", "v", "w"], ["x", "y", "z"]»][count.index] }
-- app/main.tf --
			variable names {}
			resource aws_sqs_queue q { count = length(var.names); name = var.names[count.index] }`, "no keys"},
		{"nor where the objects of one call go different ways", names + `module app { source = "./app"; count = length(local.names); ` + named + ` }
-- app/main.tf --
			variable name {}
			resource aws_ebs_volume q { count = 2; snapshot_id = count.index == 0 ? var.name : "base" }`, "no keys"},
		{"numbers are no keys", objects(`«1, ¦»2`, `name = "q${local.names[count.index]}"`), "no keys"},
		{"nor are secrets", objects(`«sensitive("a"), ¦»sensitive("b")`, named), "no keys"},
		{"nor names that come twice", objects(`«"a", ¦»"b", "c", "c"`, named), "no keys"},
		{"a count that is a number", names + `resource aws_sqs_queue q { count = «3¦2»; ` + named + ` }`, "no keys"},
		{"a count that is another function", names + `resource aws_sqs_queue q { count = try(length(local.names)); ` + named + ` }`, "no keys"},
		{"for_each already", names + `resource aws_sqs_queue q { for_each = { for n, name in local.names : n => name }; name = each.value }`, "no keys"},
		{"one that stays and is updated keeps its object", objects(`"a", «"b", ¦»"c"`, named+`; tags = { n = «1¦2» }`), `q[0] -> q["a"]; q[2] -> q["c"]`},
		{"not one that is updated into its neighbour", names + notes, `q[1] -> q["b"]; q[2] -> q["c"]`},
		{"not a new one, though an update could make it", `locals { names = [«¦"a", »"b"«¦, "c"»] }` + "\n" + notes, `q[0] -> q["b"]`},
		{"not a call whose objects all go", names + `module app { source = "./app"; count = length(local.names); ` + named + ` }
-- app/main.tf --
			variable name {}
			resource aws_sqs_queue q { count = var.name == "a" ? 2 : 1; name = "${var.name}${count.index}" }`, `app[1] -> app["b"]; app[2] -> app["c"]`},
		{"the length of a map", `locals { names = true ? { «a = 1, ¦»b = 2 } : {} }` + "\n" + queues(`name = [for name, _ in local.names : name][count.index]`), "no keys"},
		{"a member that nobody knows yet", deferred + objects(`«"a", ¦»"b", "c"«¦, "d", "e-${data.external.program.result}"»`, named), "no keys"},
		{"secrets of which the resource takes only a hash", objects(`«sensitive("x"), ¦»sensitive("y")`, "name = md5(local.names[count.index])"), "no keys"},
		{"names that the resource holds as a secret", names + queues(named+`; policy = sensitive(local.names[count.index])`), "no keys"},
		{"another secret does not matter", names + queues(named+`; policy = sensitive("xyz")`), `q[1] -> q["b"]; q[2] -> q["c"]`},
		{"not one that leaves for another call", `module app { source = "./app"; count = 2; names = [«["a", "b", "z"], ["x", "y"]¦["b"], ["x", "z"]»][count.index] }
-- app/main.tf --
			variable names {}
			resource aws_sqs_queue q { count = length(var.names); name = var.names[count.index] }`, "no keys"},
		{"a length with expanded arguments", names + `resource aws_sqs_queue q { count = length(local.names, []...); ` + named + ` }`, "no keys"},
	}.Check(t, rekeyed)
}

func TestALongListWhoseBlockIsNotInTheConfigurationHasNoShift(t *testing.T) {
	c := toy.Plan(t, `resource aws_iam_role all { count = «70¦69»; name = "r${count.index«¦ + 1»}" }`)
	cfg := c.Config()
	clear(cfg.Root.Resources)
	worlds := world.New(c.Plan, cfg)
	found := moves.FindRenames(worlds, history{})
	if shifts := shiftsOf(c, moves.New(forecast.AtApply(worlds, found.Proved()), found)); len(shifts) > 0 {
		t.Errorf("got a shift of %d moves, want none", len(shifts[0].Moves))
	}
}
