package forecast_test

import (
	"testing"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/world"
	"tfexplain/fixtures/toy"
)

var relations = map[forecast.Relation]string{
	forecast.Same: "same", forecast.LikelySame: "likely same", forecast.OnlyInForm: "only in form", forecast.Undecided: "undecided", forecast.Different: "different",
}

// outlook compares what forces the replacement of the resource named "it". Where that is undecided, it says why.
func outlook(c *toy.Case) []string {
	for _, instance := range c.Plan.Changes {
		if instance.Resource.Name != "it" || !instance.Replaced() {
			continue
		}
		comparison := forecast.AtApply(world.New(c.Plan, c.Config()), nil).Replacement(instance)
		if comparison.Relation == forecast.Undecided {
			return []string{"undecided: " + string(comparison.Grounds.Kind)}
		}
		return []string{relations[comparison.Relation]}
	}
	return []string{"not replaced"}
}

func it(expr string) string {
	return "\nresource terraform_data it { triggers_replace = " + expr + " }\n"
}

const (
	network = `resource terraform_data network { input = "«a¦b»" }` + "\n"
	wait    = "depends_on = [terraform_data.network]"
	// anchor is a deployed object, which shows that the provider still works where it did.
	anchor = "resource aws_sns_topic anchor {}\n"
)

func TestALookupAnswersAsBeforeOnlyOnEvidence(t *testing.T) {
	subnet := func(arguments string) string {
		return anchor + `data aws_subnet read { _has = { availability_zone = "a", available_ip_address_count = 7 }; ` + arguments + " }"
	}
	zone := it("data.aws_subnet.read.availability_zone")
	image := func(arguments string) string {
		return network + anchor + `data aws_ami read { name_regex = "app"; ` + wait + "; " + arguments + " }" + it("data.aws_ami.read.id")
	}
	parameter := func(name string) string {
		return network + anchor + `data aws_ssm_parameter read { name = "` + name + `"; _has = { value = "v" }; ` + wait + " }" + it("data.aws_ssm_parameter.read.value")
	}
	toy.Table{
		{"a stable one with the same arguments", network + subnet(`id = "subnet-1"; `+wait) + zone, "likely same"},
		{"not with other arguments", network + subnet(`id = "subnet-«1¦2»"; `+wait) + zone, "undecided: lookup_edited"},
		{"nor with one fewer", network + subnet(`id = "subnet-1"; «vpc_id = "vpc-1"¦»; `+wait) + zone, "undecided: lookup_edited"},
		{"only the saved plan shows its last arguments", `_plan { evidence = "source" }` + "\n" + network + subnet(`id = "subnet-1"; `+wait) + zone, "undecided: last_answer_not_in_json"},
		{"not a result that changes by itself", network + subnet(`id = "subnet-1"; `+wait) + it("data.aws_subnet.read.available_ip_address_count"), "undecided: may_answer_anew"},
		{"a pinned image", image(""), "likely same"},
		{"not the newest", image("most_recent = true"), "undecided: may_answer_anew"},
		{"not a program", network + `data external read { _has = { result = "x" }; ` + wait + " }" + it("data.external.read.result"), "undecided: may_answer_anew"},
		{"not a parameter that anything may write", parameter("/app"), "undecided: looks_at_unmanaged"},
		{"but one version of it", parameter("/app:3"), "likely same"},
		{"not a type that no table knows", network + `data acme_box read { _has = { size = 1 }; ` + wait + " }" + it("data.acme_box.read.size"), "undecided: looks_at_unmanaged"},
	}.Check(t, outlook)
}

func TestEachAwaitedChangeMustBeKnownToLeaveTheAnswerAlone(t *testing.T) {
	after := func(dataType, arguments, resourceType, change string) string {
		return anchor + `resource ` + resourceType + ` awaited { ` + change + ` }
			data ` + dataType + ` read { ` + arguments + `; _has = { ids = "a" }; depends_on = [` + resourceType + `.awaited] }` + it("data."+dataType+".read.ids")
	}
	const byTier, retagged = `tags = { Tier = "web" }`, `tags = { Team = "«a¦b»" }`
	toy.Table{
		{"a tag that it does not select by", after("aws_subnets", byTier, "aws_subnet", retagged), "likely same"},
		{"one that it does", after("aws_subnets", byTier, "aws_subnet", `tags = { Tier = "«db¦web»" }`), "undecided: which_changes"},
		{"one that its filter names", after("aws_subnets", `filter { name = "tag:Team" }`, "aws_subnet", retagged), "undecided: which_changes"},
		{"a filter on any tag", after("aws_subnets", `filter { name = "tag-value" }`, "aws_subnet", retagged), "undecided: which_changes"},
		{"more than tags", after("aws_subnets", byTier, "aws_subnet", `map_public_ip_on_launch = «false¦true»`), "undecided: which_changes"},
		{"a type that is known to be of no concern", after("aws_subnets", byTier, "aws_iam_policy", `policy = "«a¦b»"`), "likely same"},
		{"a type that no table knows may do anything", after("aws_subnets", byTier, "acme_box", `size = «1¦2»`), "undecided: which_changes"},
		{"so may a stack, even for its tags", after("aws_subnets", byTier, "aws_cloudformation_stack", retagged), "undecided: which_changes"},
		{"and a provisioner", after("aws_subnets", byTier, "terraform_data", `triggers_replace = «1¦2»; provisioner local-exec { command = "make" }`), "undecided: which_runs_program"},
		{"which an update does not run", after("aws_subnets", byTier, "terraform_data", `input = «1¦2»; provisioner local-exec { command = "make" }`), "likely same"},
		{"a VPC brings a default security group", after("aws_security_groups", byTier, "aws_vpc", `cidr_block = "«a¦b»"`), "undecided: which_changes"},
		{"a rule changes what a filter finds", after("aws_security_groups", `filter { name = "ip-permission.to-port" }`, "aws_security_group_rule", `to_port = «80¦443»`), "undecided: which_changes"},
		{"a change that it sees counts though nothing orders them", `«¦resource aws_subnet new {}»` + "\n" + after("aws_subnets", byTier, "aws_iam_policy", `policy = "«a¦b»"`), "undecided: which_changes"},
		{"so does drift", `resource aws_subnet other { tags = { Tier = "db" }; _drift = { tags = { Tier = "web" } } }` + "\n" + after("aws_subnets", byTier, "aws_iam_policy", `policy = "«a¦b»"`),
			"undecided: which_drifted"},
	}.Check(t, outlook)
}

func TestAReadBackIsHeldAgainstWhatIsManagedHere(t *testing.T) {
	object := func(change, returned string) string {
		return `resource aws_s3_object code { bucket = "b"; key = "k"; ` + change + `; _has = { etag = "1" } }
			data aws_s3_object read { bucket = aws_s3_object.code.bucket; key = "k"; _has = { etag = "` + returned + `", body = "a" } }` + it("data.aws_s3_object.read.body")
	}
	group := func(returned, result string) string {
		return network + `resource azurerm_resource_group main { name = "app"; location = "north"; tags = { team = "a" } }
			data azurerm_resource_group read { name = "app"; _has = { ` + returned + ` }; ` + wait + " }" + it("data.azurerm_resource_group.read."+result)
	}
	const retagged = `content = "a"; tags = { team = "«a¦b»" }`
	toy.Table{
		{"only its tags change", object(retagged, "1"), "likely same"},
		{"its content changes", object(`content = "«a¦b»"`, "1"), "undecided: which_changes"},
		{"it has another etag than the last read saw", object(retagged, "0"), "undecided: nothing_confirms"},
		{"a stable lookup that it bears out", group(`location = "north"`, "location"), "likely same"},
		{"one that it contradicts, since the last apply changed it after the read", group(`location = "south"`, "location"), "undecided: nothing_confirms"},
		{"tags that it bears out", group(`tags = { team = "a" }`, "tags"), "likely same"},
		{"tags that it contradicts", group(`tags = { team = "old" }`, "tags"), "undecided: nothing_confirms"},
	}.Check(t, outlook)
}

func TestAProviderMustBeShownToWorkWhereItDid(t *testing.T) {
	const (
		region  = `data aws_region read { _has = { name = "eu-west-1" }; ` + wait + " }"
		account = `data aws_caller_identity read { _has = { account_id = "111", arn = "arn" }; ` + wait + " }"
		tags    = `provider aws { default_tags { tags = { team = "a" } } }
			data aws_default_tags read { _has = { tags = { team = "a" } }; ` + wait + " }"
	)
	name, id := it("data.aws_region.read.name"), it("data.aws_caller_identity.read.account_id")
	role := func(account string) string {
		return `provider aws { assume_role { role_arn = "arn:aws:iam::` + account + `:role/ci" } }` + "\n"
	}
	topic := func(arguments string) string {
		return `resource aws_sns_topic alerts { display_name = "«a¦b»"; ` + arguments + " }\n"
	}
	toy.Table{
		{"the region that its block states", network + "provider aws { region = \"eu-west-1\" }\n" + region + name, "likely same"},
		{"not another", network + "provider aws { region = \"«eu-west-1¦us-east-1»\" }\n" + region + name, "undecided: provider_set_up_anew"},
		{"a block can confirm a value without the saved plan", "_plan { evidence = \"source\" }\n" + network + "provider aws { region = \"eu-west-1\" }\n" + region + name, "likely same"},
		{"but not refute it, since the environment has a say", "_plan { evidence = \"source\" }\n" + network + "provider aws { region = \"us-east-1\" }\n" + region + name,
			"undecided: last_answer_not_in_json"},
		{"the account of its role", network + role("111") + account + id, "likely same"},
		{"not that of another role", network + role("«111¦222»") + account + id, "undecided: provider_set_up_anew"},
		{"an account that it no longer states is not thereby unchanged", network + "«" + role("111") + "¦»" + account + id, "undecided: provider_set_up_anew"},
		{"unless the refresh finds what was made there", network + anchor + account + id, "likely same"},
		{"not what another provider made", network + "provider aws { alias = \"other\" }\nresource aws_sns_topic other { provider = aws.other }\n" + account + id, "undecided: provider_set_up_anew"},
		{"nor what is yet to be made", network + "«¦" + anchor + "»" + account + id, "undecided: provider_set_up_anew"},
		{"an ARN shows the account", network + topic(`_has = { arn = "arn:aws:sns:eu-west-1:111:alerts" }`) + account + id, "likely same"},
		{"or another", network + topic(`_has = { arn = "arn:aws:sns:eu-west-1:222:alerts" }`) + account + id, "undecided: provider_set_up_anew"},
		{"who is calling differs from run to run", network + anchor + account + it("data.aws_caller_identity.read.arn"), "undecided: may_answer_anew"},
		{"default tags as the block states them", network + topic(`tags = { app = "x" }; _plans = { tags_all = { app = "x", team = "a" } }`) + tags + it("data.aws_default_tags.read.tags"), "likely same"},
		{"not where the environment adds one", network + topic(`_plans = { tags_all = { team = "a"«¦, owner = "ci"» } }`) + tags + it("data.aws_default_tags.read.tags"),
			"undecided: provider_set_up_anew"},
	}.Check(t, outlook)
}
