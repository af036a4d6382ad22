package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"tfexplain/explain"
	_ "tfexplain/fixtures/seeded"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// node is a JSON value whose members keep their order.
type node struct {
	name     string
	scalar   jsontext.Value
	kind     jsontext.Kind
	children []*node
}

func parse(text []byte) *node { return parseNext(jsontext.NewDecoder(bytes.NewReader(text))) }

func parseNext(dec *jsontext.Decoder) *node {
	n := &node{kind: dec.PeekKind()}
	if n.kind != '{' && n.kind != '[' {
		n.scalar = must(dec.ReadValue()).Clone()
		return n
	}
	for must(dec.ReadToken()); dec.PeekKind() != '}' && dec.PeekKind() != ']'; {
		name := ""
		if n.kind == '{' {
			name = must(dec.ReadToken()).String()
		}
		child := parseNext(dec)
		child.name, n.children = name, append(n.children, child)
	}
	must(dec.ReadToken())
	return n
}

func (n *node) bytes() []byte {
	if n.scalar != nil {
		return n.scalar
	}
	var members [][]byte
	for _, child := range n.children {
		if members = append(members, child.bytes()); n.kind == '{' {
			members[len(members)-1] = slices.Concat(must(json.Marshal(child.name)), []byte(":"), members[len(members)-1])
		}
	}
	return slices.Concat([]byte{byte(n.kind)}, bytes.Join(members, []byte(",")), []byte{byte(n.kind) + 2})
}

// walk visits each node with the names of the members that lead to it.
func (n *node) walk(path []string, visit func(*node, []string)) {
	visit(n, path)
	for _, child := range n.children {
		child.walk(append(slices.Clip(path), child.name), visit)
	}
}

func (n *node) at(path ...string) (found *node) {
	n.walk(nil, func(candidate *node, way []string) {
		if slices.Equal(way, path) {
			found = candidate
		}
	})
	return found
}

func (n *node) become(text string) {
	name := n.name
	*n = *parse([]byte(text))
	n.name = name
}

var allCases = sync.OnceValue(recordedCases)

func drawCase(t *rapid.T) recorded {
	c := allCases()[rapid.IntRange(0, len(allCases())-1).Draw(t, "case")]
	t.Log(c.name)
	return c
}

func drawRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func TestOrderOfKeysAndResourcesDoesNotMatter(t *testing.T) {
	unordered := []string{"resource_changes", "resource_drift", "resources", "child_modules", "relevant_attributes", "checks"}
	rapid.Check(t, func(t *rapid.T) {
		c, random := drawCase(t), drawRandom(t)
		flags := append(c.levels()[rapid.IntRange(0, 2).Draw(t, "level")], "--format", rapid.SampledFrom([]string{"json", "text"}).Draw(t, "format"))
		plan := parse(c.plan)
		plan.walk(nil, func(n *node, path []string) {
			if n.kind == '{' || slices.Contains(unordered, n.name) && !isValue(path) {
				random.Shuffle(len(n.children), func(i, j int) { n.children[i], n.children[j] = n.children[j], n.children[i] })
			}
		})
		if got, want := output(t, plan.bytes(), flags...), output(t, c.plan, flags...); got != want {
			t.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestAnUnrelatedResourceChangesNothing(t *testing.T) {
	changes := []string{
		`{"actions":["no-op"],"before":{"id":"x"},"after":{"id":"x"}}`,
		`{"actions":["create"],"after":{},"after_unknown":{"id":true}}`,
		`{"actions":["update"],"before":{"id":"x","size":1},"after":{"id":"x","size":2}}`,
		`{"actions":["forget"],"before":{"id":"x"}}`,
	}
	rapid.Check(t, func(t *rapid.T) {
		c := drawCase(t)
		plan := parse(c.plan)
		address := rapid.StringMatching(`(module\.elsewhere\.)?(aws_ebs_volume|null_resource)\.[a-z]{3}_other(\[[0-9]\])?`).Draw(t, "address")
		if list := plan.at("resource_changes"); list != nil {
			added := fmt.Sprintf(`{"address":%q,"change":%s}`, address, rapid.SampledFrom(changes).Draw(t, "change"))
			list.children = append(list.children, parse([]byte(added)))
		}
		flags := append(c.levels()[rapid.IntRange(0, 1).Draw(t, "level")], "--format", "json")
		if got, want := output(t, plan.bytes(), flags...), output(t, c.plan, flags...); got != want {
			t.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

// TestMoreEvidenceNeverContradictsLess takes away source files and sections of the plan at random.
func TestMoreEvidenceNeverContradictsLess(t *testing.T) {
	temp := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		c, random := drawCase(t), drawRandom(t)
		source := must(os.MkdirTemp(temp, "src"))
		c.copySource(source)
		check(filepath.WalkDir(source, func(name string, entry os.DirEntry, _ error) error {
			isRootSource := filepath.Dir(name) == source && regexp.MustCompile(`\.(tf|tofu|json)$`).MatchString(name)
			if name != source && !isRootSource && (entry.IsDir() || !strings.HasSuffix(name, ".tf")) && random.IntN(3) == 0 {
				return os.RemoveAll(name)
			}
			return nil
		}))
		plan := parse(c.plan)
		plan.children = slices.DeleteFunc(plan.children, func(n *node) bool { return n.name == "relevant_attributes" && random.IntN(2) == 0 })
		flags := [][]string{nil, {"--source", source}, {"--plan-file", c.path("plan.tfplan")}}[rapid.IntRange(0, 2).Draw(t, "level")]
		weaker := findingsOf(t, plan.bytes(), flags...)
		for _, full := range findingsOf(t, c.plan, c.levels()[2]...) {
			// Less evidence may leave a rename unpaired.
			at := slices.IndexFunc(weaker, func(weak finding) bool { return weak.Address == full.Address })
			if at >= 0 && contradicts(weaker[at], full) != "" {
				t.Fatalf("%s: %s", full.Address, contradicts(weaker[at], full))
			}
		}
	})
}

func contradicts(weak, full finding) string {
	allowed := []string{"unknown", full.Verdict, map[string]string{"needless": "likely_needless", "cosmetic": "real"}[full.Verdict]}
	if !slices.Contains(allowed, weak.Verdict) {
		return weak.Verdict + " becomes " + full.Verdict
	}
	for _, stated := range slices.Concat(weak.Reads, weak.Roots) {
		// More evidence can tell what sort of change of its own a resource has: a cosmetic one, say, or one that nobody made.
		isSharpened := stated == cause{Address: full.Address, Kind: "planned_change"} && len(full.Reads) == 0
		if !stated.Inferred && stated.Kind != "untraced" && !isSharpened && !slices.Contains(slices.Concat(full.Reads, full.Roots), stated) {
			return fmt.Sprint(stated, " is no cause")
		}
	}
	return ""
}

func isValue(path []string) bool {
	holders := []string{"before", "after", "constant_value", "default", "value"}
	state := slices.Index(path, "resources")
	return slices.ContainsFunc(path, func(name string) bool { return slices.Contains(holders, name) }) || state >= 0 && slices.Contains(path[state:], "values")
}

func TestAMarkerInAnyValueIsNeverPrinted(outer *testing.T) {
	const marker = "quince-lantern-8"
	encodings := []func([]byte) string{func(text []byte) string { return string(text) }, base64.StdEncoding.EncodeToString, hex.EncodeToString}
	commands := [][]string{nil, {"--format", "json"}, {"--format", "markdown"}, {"--format", "sarif"}, {"comment", "--dry-run"}}
	rapid.Check(outer, func(t *rapid.T) {
		c, random := drawCase(t), drawRandom(t)
		plan, share := parse(c.plan), rapid.IntRange(1, 8).Draw(t, "one value in")
		plan.walk(nil, func(n *node, path []string) {
			if n.kind == '"' && isValue(path) && random.IntN(share) == 0 {
				n.become(fmt.Sprintf("%q", encodings[random.IntN(2)]([]byte("#!/bin/sh\n"+marker+"\n"))))
			}
		})
		// The source is used as far as it still matches.
		outer.Chdir(c.path("src"))
		all := slices.Clone(commands)
		for _, f := range c.Findings {
			all = append(all, []string{"why", f.Address})
		}
		for _, command := range all {
			done := run(plan.bytes(), command...)
			for _, printed := range decodings(done.stdout + done.stderr) {
				if strings.Contains(printed, marker) || strings.Contains(printed, encodings[2]([]byte(marker))) || done.status != 0 {
					t.Fatalf("%q exits %d and prints:\n%s", command, done.status, printed)
				}
			}
		}
	})
}

// decodings returns text, and what each run of base64 in it holds.
func decodings(text string) []string {
	all := []string{text}
	for _, run := range regexp.MustCompile(`[A-Za-z0-9+/]{16,}=*`).FindAllString(text, -1) {
		// A run that only looks like base64 or gzip gives as much as can be read of it.
		decoded, _ := base64.StdEncoding.DecodeString(run)
		if unzipped, err := gzip.NewReader(bytes.NewReader(decoded)); err == nil {
			decoded, _ = io.ReadAll(unzipped)
		}
		all = append(all, string(decoded))
	}
	return all
}

func TestRecordedSecretsAreNeverPrinted(t *testing.T) {
	for _, c := range allCases() {
		for _, secret := range c.Secrets {
			for _, flags := range c.levels() {
				for _, format := range []string{"text", "markdown", "json", "sarif"} {
					if printed := strings.Join(decodings(output(t, c.plan, append(flags, "--format", format)...)), "\n"); strings.Contains(printed, secret) {
						t.Errorf("%s prints %s in %s", c.name, secret, format)
					}
				}
			}
		}
	}
}

// The renderers cannot leak what the report does not hold.
func TestTheReportItselfHoldsNoSecret(t *testing.T) {
	for _, c := range allCases() {
		for document := range planmodel.Read(bytes.NewReader(c.plan)) {
			check(errors.Join(document.Err, document.Plan.Attach(must(planmodel.OpenSavedPlan(c.path("plan.tfplan"))))))
			explained := must(explain.Explain(t.Context(), explain.Evidence{Plan: document.Plan, Source: config.Search{Dirs: []string{c.path("src")}}}, explain.Options{}))
			held := strings.Join(decodings(string(must(json.Marshal(explained)))), "\n")
			for _, secret := range c.Secrets {
				if strings.Contains(held, secret) {
					t.Errorf("the report of %s holds %s", c.name, secret)
				}
			}
		}
	}
}

var longName = regexp.MustCompile(`\w{24}`)

func TestTheReportFitsTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, width := drawCase(t), rapid.IntRange(70, 140).Draw(t, "width")
		flags := append(c.levels()[rapid.IntRange(0, 2).Draw(t, "level")], "--verbose="+strconv.FormatBool(rapid.Bool().Draw(t, "verbose")))
		done := runWith(map[string]string{"COLUMNS": strconv.Itoa(width)}, c.plan, flags...)
		for line := range strings.SplitSeq(done.stdout, "\n") {
			// A command must stay whole to be pasted, and a name to be searched for.
			isWhole := strings.Contains(line, " apply -target=") || longName.MatchString(line)
			if done.status != 0 || utf8.RuneCountInString(line) > width && !isWhole {
				t.Fatalf("exit %d, or this is wider than %d:\n%s", done.status, width, line)
			}
		}
	})
}

func TestTheTableFitsWithoutBreakingAName(t *testing.T) {
	for width := 40; width <= 90; width++ {
		done := runWith(map[string]string{"COLUMNS": strconv.Itoa(width)}, recordedCase("aws-moves-and-documents").plan, "--verbose")
		table := strings.Split(done.stdout, "\n\n")[1]
		wantIn(t, table, "RESOURCE", "aws_iam_role_policy_attachment.")
		for line := range strings.SplitSeq(table, "\n") {
			if len(line) > width {
				t.Errorf("this is wider than %d:\n%s", width, line)
			}
		}
	}
}

func TestEveryCaseIsReportedInEveryFormAndLength(t *testing.T) {
	for _, c := range recordedCases() {
		for _, flags := range [][]string{{"--verbose"}, {"--format=markdown"}, {"--format=markdown", "--verbose"}, {"--format=sarif"}} {
			if done := run(c.plan, append(flags, c.levels()[2]...)...); done.status != 0 {
				t.Errorf("%s %v: exit %d: %.300s", c.name, flags, done.status, done.stderr)
			}
		}
	}
}

var damages = []string{`null`, `true`, `0`, `-1`, `1e999`, `""`, `"x"`, `[]`, `{}`, `[null]`, `[[]]`, `{"references":["module.x.y","local.a","data.a.b"]}`}

// TestDamageGivesAnAnswerOrAnError fails by a panic, too.
func TestDamageGivesAnAnswerOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, random := drawCase(t), drawRandom(t)
		for range 4 {
			plan := parse(c.plan)
			var nodes []*node
			depth := 1 + random.IntN(9)
			plan.walk(nil, func(n *node, path []string) {
				if len(path) > 0 && len(path) <= depth && path[0] != "planned_values" {
					nodes = append(nodes, n)
				}
			})
			for range 1 + random.IntN(4) {
				if victim := nodes[random.IntN(len(nodes))]; random.IntN(3) > 0 {
					victim.become(damages[random.IntN(len(damages))])
				} else {
					victim.name += "_gone"
				}
			}
			commands := [][]string{{"--show-values"}, {"fix"}, {"--format", "sarif"}, {"--format", "markdown"}}
			for _, f := range c.Findings {
				commands = append(commands, []string{"why", f.Address + "." + slices.Concat(f.Attributes, []string{"id"})[0], "--show-values"})
			}
			done := run(plan.bytes(), append(commands[random.IntN(len(commands))], c.levels()[random.IntN(3)]...)...)
			if done.status > 1 || done.status == 1 && !strings.HasPrefix(done.stderr, "tfexplain: ") {
				t.Fatalf("exit %d: %s", done.status, done.stderr)
			}
		}
	})
}
