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

func movesOf(c *toy.Case) *moves.Moves {
	worlds := world.New(c.Plan, c.Config())
	found := moves.FindRenames(worlds, history{})
	return moves.New(forecast.AtApply(worlds, found.Proved()), found)
}

// spell gives a moved block, and how many repetitions give keys that it rests on.
func spell(block moves.Block) string {
	text := toy.Words(block.From, "->", block.To)
	if len(block.Keyed) > 0 {
		text += fmt.Sprintf(" (%d keyed)", len(block.Keyed))
	}
	return text
}

func TestTheWidestMovedBlockThatMovesNothingWrongly(t *testing.T) {
	const (
		app  = "\n-- app/main.tf --\nvariable name { default = \"a\" }\n"
		logs = `resource aws_s3_bucket logs { bucket = "${var.name}-logs" }` + "\n"
		data = `resource aws_s3_bucket data { bucket = "${var.name}-data" }` + "\n"
	)
	blocks := func(c *toy.Case) (all []string) {
		found := movesOf(c)
		for _, instance := range c.Plan.Changes {
			if move := found.Renamed(instance); move != nil && move.From == instance {
				block := found.BlockFor(move)
				if all = append(all, spell(block)); block.Target.Block == nil {
					c.T.Errorf("%s has no declaration to stand beside", block.To)
				}
			}
		}
		return slices.Compact(all)
	}
	toy.Table{
		{"a resource", `resource aws_s3_bucket «old¦new» { bucket = "logs" }`, "old -> new"},
		{"all of its instances at once", `resource aws_s3_bucket «old¦new» { count = 2; bucket = "logs${count.index}" }`, "old -> new"},
		{"each alone where one is not wanted", `resource aws_s3_bucket «old¦new» { count = «2¦1»; bucket = "logs${count.index}" }`, "old[0] -> new[0] (1 keyed)"},
		{"each alone where they change places", `resource aws_s3_bucket «old¦new» { count = 3; bucket = ["a", «"b", "c"¦"c", "b"»][count.index] }`,
			"old[0] -> new[0] (1 keyed); old[1] -> new[2] (1 keyed); old[2] -> new[1] (1 keyed)"},
		{"each alone where the old block is still there", `
			resource aws_s3_bucket old { count = «1¦0»; bucket = "logs" }
			«¦resource aws_s3_bucket new { count = 1; bucket = "logs" }»`, "old[0] -> new[0] (2 keyed)"},
		{"each alone where the new block has an object", `
			«resource aws_s3_bucket old { for_each = toset(["a"]); bucket = each.key }¦»
			resource aws_s3_bucket new { for_each = toset([«¦"a", »"b"]); bucket = each.key; tags = { n = «1¦2» } }`, `old["a"] -> new["a"] (1 keyed)`},
		{"the first index is there in any environment", `resource aws_s3_bucket logs { bucket = "logs"; «¦count = 1» }`, "logs -> logs[0]"},
		{"also with an argument from elsewhere", `locals { name = "logs" }` + "\n" + `resource aws_s3_bucket logs { bucket = local.name; «¦count = 1» }`, "logs -> logs[0]"},
		{"unless the index tells the instances apart", `resource aws_s3_bucket logs { «bucket = "logs0"¦count = 1; bucket = "logs${count.index}"» }`, "logs -> logs[0] (1 keyed)"},
		{"a later one may not be", `resource aws_s3_bucket logs { «bucket = "logs1"¦count = 2; bucket = "logs${count.index}"» }`, "logs -> logs[1] (1 keyed)"},
		{"nor a key", `resource aws_s3_bucket logs { bucket = "logs"; «¦for_each = toset(["a"])» }`, `logs -> logs["a"] (1 keyed)`},
		{"from an index to none", `resource aws_s3_bucket logs { bucket = "logs"; «count = 1¦» }`, "logs[0] -> logs (1 keyed)"},

		{"a module", `module «old¦new» { source = "./app" }` + app + logs + data, "old -> new"},
		{"with all of its instances", `module «old¦new» { source = "./app"; count = 2; name = count.index }` + app + logs, "old -> new"},
		{"one instance of it", `module app { source = "./app"; for_each = toset(["«a¦b»"]) }` + app + logs + data, `app["a"] -> app["b"] (2 keyed)`},
		{"one that gains count", `module app { source = "./app"; «¦count = 1» }` + app + logs + data, "app -> app[0]"},
		{"not one that loses a resource", `module «old¦new» { source = "./app" }` + app + logs + "«" + data + "¦»", "old.logs -> new.logs"},
		{"not one that is still called", `
			module old { source = "./«app¦empty»" }
			«¦module new { source = "./app" }»` + app + logs + "-- empty/main.tf --\n", "old.logs -> new.logs"},
		{"not an instance that is still there", `
			module app { source = "./app"; for_each = toset(["a"«¦, "b"»]); name = «"x"¦each.key == "a" ? "" : "x"» }` + app + `
			resource aws_s3_bucket logs { count = var.name == "" ? 0 : 1; bucket = var.name }`, `app["a"].logs[0] -> app["b"].logs[0] (4 keyed)`},
		{"into a module", `«resource aws_s3_bucket logs { bucket = "a-logs" }¦module app { source = "./app" }»` + app + logs, "logs -> app.logs"},
		{"out of one", `«module app { source = "./app" }¦resource aws_s3_bucket logs { bucket = "a-logs" }»` + app + logs, "app.logs -> logs"},

		{"within a module, from the root", `module app { source = "./app" }` + app + `resource aws_s3_bucket «old¦new» { bucket = var.name }`, "app.old -> app.new"},
		{"for each call alone", `module a { source = "./app" }` + "\n" + `module b { source = "./app"; name = "b" }` + app + `resource aws_s3_bucket «old¦new» { bucket = var.name }`,
			"a.old -> a.new; b.old -> b.new"},
		{"within a downloaded one too", `module app { source = "registry/app" }` + "\n-- registry/app/main.tf --\n" + `resource aws_s3_bucket «old¦new» { bucket = "a" }`,
			"app.old -> app.new"},
		{"with a key", `module app { source = "./app" }` + app + `resource aws_s3_bucket logs { bucket = "a"; for_each = toset(["«a¦b»"]) }`,
			`app.logs["a"] -> app.logs["b"] (2 keyed)`},
		{"each resource alone where an instance of the module is not wanted", `module «old¦new» { source = "./app"; count = «2¦1»; name = count.index }` + app + logs,
			"old[0].logs -> new[0].logs (1 keyed)"},
		{"all instances of a resource, where the old call is still there with none", `
			module old { source = "./app"; count = «1¦0» }
			«¦module new { source = "./app"; count = 1 }»` + app + `resource aws_s3_bucket logs { count = 2; bucket = "logs${count.index}" }`,
			"old[0].logs -> new[0].logs (2 keyed)"},
	}.Check(t, blocks)
}

func TestWhatAMovedBlockCovers(t *testing.T) {
	const app = "\n-- app/main.tf --\nresource aws_s3_bucket logs { bucket = \"logs\" }\n"
	toy.Table{
		{"each instance of a resource", `resource aws_s3_bucket «old¦new» { count = 2; bucket = "logs${count.index}" }`, "old[0]; old[1]"},
		{"one that moves alone", `resource aws_s3_bucket «old¦new» { count = «2¦1»; bucket = "logs${count.index}" }`, "old[0]"},
		{"each resource of a module", `module «old¦new» { source = "./app" }` + app + `resource random_uuid token {}`, "old.logs; old.token"},
		{"a data source at the new address is not in the way", `module «old¦new» { source = "./app" }` + app + `
			resource random_uuid token {}
			data template_file text { template = aws_s3_bucket.logs.id }`, "old.logs; old.token"},
	}.Check(t, func(c *toy.Case) (all []string) {
		for _, instance := range c.Plan.Changes {
			// Older releases give a read a value from before.
			if instance.Resource.IsData() {
				instance.Change.Before = instance.Change.After
			}
		}
		found := movesOf(c)
		first := c.Plan.Changes[slices.IndexFunc(c.Plan.Changes, moves.IsDestroyed)]
		for _, old := range found.BlockFor(found.Renamed(first)).Covers {
			all = append(all, toy.Short(old.Address()))
		}
		return all
	})
}
