package planmodel

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"
	"time"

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
	// spare is the room of the last values in the state that were not kept.
	spare     [2]jsontext.Value
	comparing sync.WaitGroup
}

func (d *planDecoder) decode() error {
	defer d.comparing.Wait()
	dec, plan := d.dec, d.plan
	return jsonscan.Members(dec, func(member []byte) error {
		name := string(member)
		d.members[name] = true
		switch name {
		case "format_version":
			return jsonscan.Decode(dec, &d.formatVersion)
		case "terraform_version":
			return jsonscan.Decode(dec, &plan.Version)
		case "timestamp":
			if dec.PeekKind() == '"' {
				return d.timestamp()
			}
		case "errored":
			return jsonscan.Decode(dec, &plan.Errored)
		case "complete":
			plan.Incomplete = dec.PeekKind() == 'f'
			return jsonscan.Decode(dec, new(bool))
		case "variables":
			return d.variables()
		case "resource_changes", "resource_drift":
			return d.resourceChanges(name == "resource_drift")
		case "prior_state":
			return d.within("values", func() error { return d.within("root_module", d.stateModule) })
		case "planned_values", "values":
			return d.skipInPieces()
		case "configuration":
			return jsonscan.Decode(dec, &plan.Configuration)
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
	err := jsonscan.Decode(d.dec, &d.plan.Timestamp)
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
	var variables map[string]struct {
		Value jsontext.Value `json:"value"`
	}
	err := jsonscan.Decode(d.dec, &variables)
	for name, variable := range variables {
		if variable.Value != nil {
			d.plan.Variables[name] = DecodeValue(variable.Value)
		}
	}
	return err
}

func (d *planDecoder) relevantAttributes() error {
	type entry struct {
		Resource  string `json:"resource"`
		Attribute Path   `json:"attribute"`
	}
	return jsonscan.Each(d.dec, func(relevant *entry) error {
		d.plan.addRelevant(relevant.Resource, relevant.Attribute)
		return nil
	})
}

func (d *planDecoder) checks() error {
	type entry struct {
		Address tfjson.CheckStaticAddress `json:"address"`
	}
	return jsonscan.Each(d.dec, func(check *entry) error {
		if check.Address.Mode == tfjson.DataResourceMode {
			d.plan.DataWithConditions[check.Address.ToDisplay] = true
		}
		return nil
	})
}

// UnmarshalJSON reads an instance key or a step of a path.
func (k *Key) UnmarshalJSON(raw []byte) error {
	*k = keyOf(raw)
	return nil
}

// keyOf gives no key for anything but a string or an integer.
func keyOf(raw jsontext.Value) Key {
	if raw.Kind() == '"' {
		return Key{Kind: NameKey, Name: string(jsonscan.Unquote(raw))}
	}
	if index, err := strconv.Atoi(string(raw)); err == nil {
		return Key{Kind: IndexKey, Index: index}
	}
	return Key{}
}

func (d *planDecoder) resourceChanges(isDrift bool) error {
	var changes []*Change
	defer func() { d.compareAhead(changes) }()
	var entry changeEntry
	return jsonscan.Elements(d.dec, func() error {
		// The values reuse their room.
		last := entry.Change
		entry = changeEntry{Change: changeBody{
			Before: last.Before[:0], After: last.After[:0], Unknown: last.Unknown[:0], BeforeSensitive: last.BeforeSensitive[:0], AfterSensitive: last.AfterSensitive[:0],
		}}
		if err := jsonscan.Decode(d.dec, &entry); err != nil {
			return err
		}
		change := d.plan.newChange(&entry)
		if !change.Actions.NoOp() {
			changes = append(changes, change)
		}
		if err := d.plan.addChange(&entry, change, isDrift); err != nil {
			return fmt.Errorf("at %q: %w", d.dec.StackPointer(), err)
		}
		return nil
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

func (d *planDecoder) stateModule() error {
	var address string
	var entries []*stateEntry
	err := jsonscan.Members(d.dec, func(name []byte) error {
		switch string(name) {
		case "address":
			return jsonscan.Decode(d.dec, &address)
		case "child_modules":
			return jsonscan.Elements(d.dec, d.stateModule)
		case "resources":
			return jsonscan.Elements(d.dec, func() error {
				entry := &stateEntry{Values: d.spare[0][:0], Sensitive: d.spare[1][:0]}
				err := jsonscan.Decode(d.dec, entry)
				// A managed resource's values are in its change already.
				if d.spare = [2]jsontext.Value{}; entry.Mode != tfjson.DataResourceMode {
					d.spare, entry.Values, entry.Sensitive = [2]jsontext.Value{entry.Values, entry.Sensitive}, nil, nil
				}
				entries = append(entries, entry)
				return err
			})
		}
		return jsonscan.Skip(d.dec)
	})
	if err != nil {
		return err
	}
	return d.plan.addState(address, entries)
}
