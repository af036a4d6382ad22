package planmodel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

const zipSignature = "PK\x03\x04"

// SavedPlan is the file that `terraform plan -out` writes.
type SavedPlan struct {
	// Path is where the file lies.
	Path string
	// LockFile is the dependency lock file as it was planned with, if there was one.
	LockFile []byte
	// Workspace is the value of terraform.workspace.
	Workspace string
	// Source holds the configuration as planned: files by name, by module key ("" or "a.b").
	Source map[string]map[string][]byte
	// ModuleManifest lists each module's folder, in the format of .terraform/modules/modules.json.
	ModuleManifest []byte
	// ByOpenTofu tells which program can show the plan.
	ByOpenTofu bool

	tfplan              message
	version, timestamp  string
	refreshed, previous stateFile
}

type stateFile struct {
	Resources []struct {
		Module    string              `json:"module"`
		Mode      tfjson.ResourceMode `json:"mode"`
		Type      string              `json:"type"`
		Name      string              `json:"name"`
		Provider  string              `json:"provider"`
		Instances []stateInstance     `json:"instances"`
	} `json:"resources"`
}

type stateInstance struct {
	Key        jsontext.Value   `json:"index_key"`
	Deposed    string           `json:"deposed"`
	Attributes jsontext.Value   `json:"attributes"`
	Sensitive  []jsontext.Value `json:"sensitive_attributes"`
	// Provider is set here where the provider has for_each, and else on the resource.
	Provider string `json:"provider"`
}

// IsSavedPlan is true when a file starts like a saved plan.
func IsSavedPlan(file io.ReaderAt) bool {
	start := make([]byte, len(zipSignature))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == zipSignature
}

// OpenSavedPlan reads a saved plan. It needs no Terraform binary.
func OpenSavedPlan(name string) (*SavedPlan, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !IsSavedPlan(file) {
		for document := range Read(io.LimitReader(file, maxSavedPlanBytes)) {
			if errors.Is(document.Err, ErrEncrypted) || errors.Is(document.Err, ErrRemotePlan) {
				return nil, document.Err
			}
		}
		return nil, fmt.Errorf("%s is not a saved plan: --plan-file takes the file that `terraform plan -out` wrote", name)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	saved, err := readSavedPlan(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved plan %s: %w", name, err)
	}
	saved.Path, err = filepath.Abs(name)
	return saved, err
}

func readSavedPlan(file io.ReaderAt, size int64) (*SavedPlan, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	// The zip reader fails an entry that outgrows its stated size.
	var total uint64
	for _, entry := range archive.File {
		total += min(entry.UncompressedSize64, maxSavedPlanBytes+1)
		if total > maxSavedPlanBytes {
			return nil, fmt.Errorf("it expands to more than the limit of %d GiB", maxSavedPlanBytes>>30)
		}
	}
	saved := &SavedPlan{Source: map[string]map[string][]byte{}}
	for _, entry := range archive.File {
		if err := saved.readEntry(entry); err != nil {
			return nil, fmt.Errorf("%q: %w", entry.Name, err)
		}
	}
	if saved.tfplan == nil {
		return nil, fmt.Errorf("this zip file has no tfplan entry: %w", fs.ErrNotExist)
	}
	if saved.tfplan.get(damagedField) != nil {
		return nil, errors.New("its tfplan entry is damaged")
	}
	saved.version, saved.timestamp = saved.tfplan.text(planVersion), saved.tfplan.text(planTimestamp)
	saved.Workspace = saved.tfplan.get(planBackend).text(backendWorkspace)
	saved.ByOpenTofu = bytes.Contains(saved.tfplan, []byte(".opentofu."))
	return saved, nil
}

func (s *SavedPlan) readEntry(entry *zip.File) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	folder, name := path.Split(entry.Name)
	module, isSource := strings.CutPrefix(strings.TrimSuffix(folder, "/"), "tfconfig/m-")
	switch {
	case entry.Name == "tfplan":
		s.tfplan, err = io.ReadAll(content)
	case entry.Name == "tfstate":
		err = readState(content, &s.refreshed)
	case entry.Name == "tfstate-prev":
		err = readState(content, &s.previous)
	case entry.Name == ".terraform.lock.hcl":
		s.LockFile, err = io.ReadAll(content)
	case entry.Name == "tfconfig/modules.json":
		s.ModuleManifest, err = io.ReadAll(content)
	case isSource && entry.UncompressedSize64 > MaxSourceFileBytes:
		err = fmt.Errorf("larger than the limit of %d MiB for a source file", MaxSourceFileBytes>>20)
	case isSource:
		if s.Source[module] == nil {
			s.Source[module] = map[string][]byte{}
		}
		s.Source[module][name], err = io.ReadAll(content)
	}
	return err
}

func readState(content io.Reader, into *stateFile) error {
	// The decoder's message could quote a value.
	if json.UnmarshalRead(content, into, jsontext.AllowInvalidUTF8(true)) != nil {
		return errors.New("the state in it is damaged")
	}
	return nil
}

// each visits the current objects of a state with their instance in the plan, which may be nil.
func (f *stateFile) each(plan *Plan, visit func(ResourceName, *Instance, stateInstance)) {
	for _, resource := range f.Resources {
		steps, _ := SplitAddress(resource.Module)
		calls, _ := CutModules(steps)
		module, name := plan.ModuleAt(calls), ResourceName{resource.Mode, resource.Type, resource.Name}
		for _, stored := range resource.Instances {
			if stored.Deposed == "" {
				stored.Provider = cmp.Or(stored.Provider, resource.Provider)
				visit(name, module.Instance(name, keyOf(stored.Key)), stored)
			}
		}
	}
}

// Attach adds a saved plan's evidence to the plan, unless the plan's JSON came from another one.
func (p *Plan) Attach(saved *SavedPlan) error {
	if reason := saved.differenceFrom(p); reason != "" {
		return NotOwnSavedPlan(reason)
	}
	p.Saved = saved
	saved.previous.each(p, func(name ResourceName, instance *Instance, stored stateInstance) {
		if instance == nil {
			return
		}
		instance.DeployedBy = stored.Provider
		if !name.IsData() {
			return
		}
		var sensitive []byte
		if len(stored.Sensitive) > 0 {
			sensitive = []byte("true")
		}
		instance.previous = p.layouts.newValues(stored.Attributes, nil, sensitive)
	})
	return nil
}

// Detach takes the saved plan's evidence away again.
func (p *Plan) Detach() {
	p.Saved = nil
	p.Root.walk(func(instance *Instance) { instance.previous, instance.DeployedBy = nil, "" })
}

// ErrNotOwnSavedPlan is wrapped by every error of NotOwnSavedPlan.
var ErrNotOwnSavedPlan = errors.New("the saved plan is not the one that this JSON came from")

// NotOwnSavedPlan is the error for a saved plan that the JSON did not come from.
func NotOwnSavedPlan(reason string) error {
	return fmt.Errorf("%w: %s. Run `terraform show -json` on the file that --plan-file names", ErrNotOwnSavedPlan, reason)
}

func (s *SavedPlan) differenceFrom(plan *Plan) string {
	switch {
	case plan.Version != "" && s.version != string(plan.Version):
		return fmt.Sprintf("it was made by version %q, and the JSON by %q", s.version, plan.Version)
	case plan.Timestamp != "" && s.timestamp != "" && s.timestamp != plan.Timestamp:
		return fmt.Sprintf("it was made at %q, and the JSON at %q", s.timestamp, plan.Timestamp)
	}
	reason := ""
	s.refreshed.each(plan, func(name ResourceName, instance *Instance, stored stateInstance) {
		switch {
		case reason != "" || !name.IsManaged():
		case instance == nil:
			reason = fmt.Sprintf("its state has %q, and the JSON does not", name)
		case instance.Pending() && instance.Deployed() != nil:
			if !Identical(plan.layouts.newValues(stored.Attributes, nil, nil).Get("id"), instance.Deployed().Get("id")) {
				reason = fmt.Sprintf("%q is another object in it", instance.Address())
			}
		}
	})
	if reason != "" {
		return reason
	}
	return s.missingChange(plan)
}

// missingChange tells apart two plans of one state. A saved plan holds each planned string verbatim.
func (s *SavedPlan) missingChange(plan *Plan) string {
	const sampled = 100
	for _, instance := range plan.Changes[:min(sampled, len(plan.Changes))] {
		if instance.Planned() == nil {
			continue
		}
		for _, name := range Differences(instance.Deployed(), instance.Planned()) {
			if !s.holdsStrings(instance.Planned().Get(name)) {
				return fmt.Sprintf("it plans another %q for %q", name, instance.Address())
			}
		}
	}
	return ""
}

func (s *SavedPlan) holdsStrings(value cty.Value) bool {
	const sampled = 20
	seen := 0
	for _, part := range cty.DeepValues(value) {
		if text, ok := Text(part); ok && part.Type() == cty.String {
			if !bytes.Contains(s.tfplan, []byte(text)) {
				return false
			}
			seen++
			if seen == sampled {
				break
			}
		}
	}
	return true
}
