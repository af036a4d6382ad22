package planmodel

import (
	"bytes"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/planmodel/jsonscan"
)

// planDecoder indexes one JSON object in a single pass. A plan holds each untouched resource
// four times over, and only one copy is kept.
type planDecoder struct {
	dec  *jsontext.Decoder
	plan *Plan
	// members are the top-level names met so far, which tell a plan from other JSON.
	members       map[string]bool
	formatVersion string
	// enclosesPlan is true when a member holds a whole plan, as JSON or as a string.
	enclosesPlan bool
	assembler    assembler
	comparing    sync.WaitGroup
	// entry is reused for each change, for the room that its text has.
	entry changeEntry
	// Reused for each resource of the state, since whether to keep them is known only at its end.
	values, sensitive []byte
}

func newPlanDecoder(r io.Reader) *planDecoder {
	plan := newPlan()
	return &planDecoder{dec: jsonscan.NewDecoder(r), plan: plan, members: map[string]bool{}, assembler: assembler{plan: plan, words: map[string]string{}}}
}

func (d *planDecoder) decode() error {
	defer d.comparing.Wait()
	dec, plan := d.dec, d.plan
	return jsonscan.Members(dec, func(member []byte) error {
		name := string(member)
		d.members[name] = true
		switch name {
		case "format_version":
			return jsonscan.String(dec, &d.formatVersion)
		case "terraform_version":
			return jsonscan.String(dec, &plan.Version)
		case "timestamp":
			if dec.PeekKind() == '"' {
				return d.timestamp()
			}
		case "errored":
			return jsonscan.Bool(dec, &plan.Errored)
		case "complete":
			complete := true
			defer func() { plan.Incomplete = !complete }()
			return jsonscan.Bool(dec, &complete)
		case "variables":
			return d.variables()
		case "resource_changes", driftMember:
			return d.resourceChanges(name)
		case "prior_state":
			return d.within("values", func() error { return d.within("root_module", d.stateModule) })
		case "planned_values", "values":
			return d.skipInPieces()
		case "configuration":
			return d.configuration()
		case "relevant_attributes":
			return d.relevantAttributes()
		case "checks":
			return d.checks()
		}
		raw, err := dec.ReadValue()
		d.enclosesPlan = d.enclosesPlan || bytes.Contains(raw, []byte(`"format_version`)) && bytes.Contains(raw, []byte(`"planned_values`))
		return err
	})
}

// timestamp restores Terraform's own form, since PowerShell rewrites the times in JSON that passes through it.
func (d *planDecoder) timestamp() error {
	err := jsonscan.String(d.dec, &d.plan.Timestamp)
	if made, parseErr := time.Parse(time.RFC3339, d.plan.Timestamp); parseErr == nil {
		d.plan.Timestamp = made.UTC().Format(time.RFC3339)
	}
	return err
}

// within decodes one member of the next object and skips the others.
func (d *planDecoder) within(member string, decode func() error) error {
	return jsonscan.Members(d.dec, func(name []byte) error {
		if string(name) == member {
			return decode()
		}
		return jsonscan.Skip(d.dec)
	})
}

// skipInPieces skips a tree of modules a resource at a time, which is fast and buffers little.
func (d *planDecoder) skipInPieces() error {
	if d.dec.PeekKind() != '{' {
		return jsonscan.Skip(d.dec)
	}
	return jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "root_module":
			return d.skipInPieces()
		case "child_modules":
			return jsonscan.Elements(d.dec, d.skipInPieces)
		case "resources":
			return jsonscan.Elements(d.dec, func() error { return jsonscan.Skip(d.dec) })
		}
		return jsonscan.Skip(d.dec)
	})
}

func (d *planDecoder) variables() error {
	return jsonscan.Members(d.dec, func(member []byte) error {
		name := string(member)
		return d.within("value", func() error {
			raw, err := d.dec.ReadValue()
			d.plan.Variables[name] = DecodeValue(raw)
			return err
		})
	})
}

func (d *planDecoder) relevantAttributes() error {
	return jsonscan.Elements(d.dec, func() error {
		var entry RelevantAttribute
		err := jsonscan.Members(d.dec, func(name []byte) error {
			switch string(name) {
			case "resource":
				return jsonscan.String(d.dec, &entry.Resource)
			case "attribute":
				path, err := d.path()
				if len(path) > 0 {
					entry.Attribute = path[0].Name
				}
				return err
			}
			return jsonscan.Skip(d.dec)
		})
		d.plan.RelevantAttributes = append(d.plan.RelevantAttributes, entry)
		return err
	})
}

func (d *planDecoder) checks() error {
	return jsonscan.Elements(d.dec, func() error {
		return d.within("address", func() error {
			var address tfjson.CheckStaticAddress
			err := json.UnmarshalDecode(d.dec, &address)
			if address.Mode == tfjson.DataResourceMode {
				d.plan.DataWithConditions[address.ToDisplay] = true
			}
			return err
		})
	})
}

// keyOf reads an instance key or a step of a path. Anything but a string or an integer gives no key.
func keyOf(raw jsontext.Value) Key {
	if raw.Kind() == '"' {
		return Key{Kind: NameKey, Name: string(jsonscan.Unquote(raw))}
	}
	if index, err := strconv.Atoi(string(raw)); err == nil {
		return Key{Kind: IndexKey, Index: index}
	}
	return Key{}
}

// path reads as many steps as are keys: an element of a set is named by its whole value.
func (d *planDecoder) path() (Path, error) {
	var path Path
	ended := false
	err := jsonscan.Elements(d.dec, func() error {
		raw, err := d.dec.ReadValue()
		key := keyOf(raw)
		ended = ended || key.Kind == NoKey
		if !ended {
			path = append(path, key)
		}
		return err
	})
	return path, err
}

func (d *planDecoder) resourceChanges(member string) error {
	var changes []*Change
	defer func() { d.compareAhead(changes) }()
	index := 0
	return jsonscan.Elements(d.dec, func() error {
		entry := &d.entry
		*entry = changeEntry{
			member: member, index: index, change: &Change{}, before: entry.before[:0], after: entry.after[:0],
			unknown: entry.unknown[:0], beforeSensitive: entry.beforeSensitive[:0], afterSensitive: entry.afterSensitive[:0],
		}
		index++
		if err := d.resourceChange(entry); err != nil {
			return err
		}
		if !entry.change.Actions.NoOp() {
			changes = append(changes, entry.change)
		}
		return d.assembler.addChange(entry)
	})
}

// compareAhead works out on another core how the two sides of each change differ, while the state and the
// configuration are read. Every analysis starts from that. Reading never looks into values, so they need no lock.
func (d *planDecoder) compareAhead(changes []*Change) {
	d.comparing.Wait()
	d.comparing.Go(func() {
		for _, change := range changes {
			Differences(change.Before, change.After)
		}
	})
}

func (d *planDecoder) resourceChange(entry *changeEntry) error {
	return jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "address":
			return jsonscan.String(d.dec, &entry.address)
		case "previous_address":
			return jsonscan.String(d.dec, &entry.previousAddress)
		case "deposed":
			return jsonscan.String(d.dec, &entry.deposed)
		case "action_reason":
			return jsonscan.String(d.dec, &entry.change.Reason)
		case "change":
			return d.change(entry)
		}
		return jsonscan.Skip(d.dec)
	})
}

func (d *planDecoder) change(entry *changeEntry) error {
	change := entry.change
	return jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "actions":
			return jsonscan.Elements(d.dec, func() error {
				change.Actions = append(change.Actions, "")
				return jsonscan.String(d.dec, &change.Actions[len(change.Actions)-1])
			})
		case "importing":
			change.Importing = d.dec.PeekKind() == '{'
		case "before":
			return jsonscan.Raw(d.dec, &entry.before)
		case "after":
			return jsonscan.Raw(d.dec, &entry.after)
		case "after_unknown":
			return jsonscan.Raw(d.dec, &entry.unknown)
		case "before_sensitive":
			return jsonscan.Raw(d.dec, &entry.beforeSensitive)
		case "after_sensitive":
			return jsonscan.Raw(d.dec, &entry.afterSensitive)
		case "replace_paths":
			return jsonscan.Elements(d.dec, func() error {
				path, err := d.path()
				if len(path) > 0 && path[0].Kind == NameKey {
					change.ReplacePaths = append(change.ReplacePaths, path)
				}
				return err
			})
		}
		return jsonscan.Skip(d.dec)
	})
}

func (d *planDecoder) stateModule() error {
	var address string
	var entries []stateEntry
	err := jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "address":
			return jsonscan.String(d.dec, &address)
		case "child_modules":
			return jsonscan.Elements(d.dec, d.stateModule)
		case "resources":
			return jsonscan.Elements(d.dec, func() error {
				entry, err := d.stateResource()
				if !entry.deposed && entry.name.Type != "" {
					entries = append(entries, entry)
				}
				return err
			})
		}
		return jsonscan.Skip(d.dec)
	})
	if err != nil {
		return err
	}
	return d.assembler.addState(address, entries)
}

func (d *planDecoder) stateResource() (stateEntry, error) {
	var entry stateEntry
	d.values, d.sensitive = d.values[:0], d.sensitive[:0]
	err := jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "mode":
			return jsonscan.String(d.dec, &entry.name.Mode)
		case "type":
			return jsonscan.String(d.dec, &entry.name.Type)
		case "name":
			return jsonscan.String(d.dec, &entry.name.Name)
		case "index":
			raw, err := d.dec.ReadValue()
			entry.key = keyOf(raw)
			return err
		case "tainted":
			return jsonscan.Bool(d.dec, &entry.tainted)
		case "deposed_key":
			entry.deposed = d.dec.PeekKind() == '"'
		case "depends_on":
			return jsonscan.Raw(d.dec, &entry.dependsOn)
		case "values":
			return jsonscan.Raw(d.dec, &d.values)
		case "sensitive_values":
			return jsonscan.Raw(d.dec, &d.sensitive)
		}
		return jsonscan.Skip(d.dec)
	})
	// A managed resource's values are in its change already.
	if entry.name.IsData() {
		entry.values = d.plan.layouts.newValues(d.values, nil, d.sensitive)
	}
	return entry, err
}
