package planmodel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	// Targets, Excludes and Replaces are the addresses that -target, -exclude and -replace named.
	// Replaces lacks one that the plan replaces anyway, because it is tainted or by replace_triggered_by.
	Targets, Excludes, Replaces []string
	Mode                        PlanMode

	tfplan              message
	version, timestamp  string
	refreshed, previous stateFile
	archive             *zip.Reader
}

// PlanMode is what a plan was asked to do.
type PlanMode uint64

// The modes, by their numbers in the file. Before Terraform 0.15 each plan passes for normal.
const (
	NormalMode PlanMode = iota
	DestroyMode
	RefreshOnlyMode
)

// State returns the refreshed state that the plan starts from, as the text of a state file.
func (s *SavedPlan) State() ([]byte, error) { return fs.ReadFile(s.archive, "tfstate") }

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
		for document := range Read(io.LimitReader(file, MaxSavedPlanBytes)) {
			if errors.Is(document.Err, ErrEncrypted) || errors.Is(document.Err, ErrRemotePlan) {
				return nil, document.Err
			}
		}
		return nil, fmt.Errorf("%s is not a saved plan: --plan-file takes the file that `terraform plan -out` wrote", name)
	}
	// The file is kept, since another plan may take its place. It is far smaller than what it expands to.
	packed, err := io.ReadAll(io.LimitReader(file, MaxSavedPlanBytes+1))
	if err != nil {
		return nil, err
	}
	saved, err := readSavedPlan(packed)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved plan %s: %w", name, err)
	}
	saved.Path, err = filepath.Abs(name)
	return saved, err
}

var errSavedPlanTooLarge = fmt.Errorf("it expands to more than the limit of %d MiB; give the output of `terraform show -json` alone", MaxSavedPlanBytes>>20)

func readSavedPlan(packed []byte) (*SavedPlan, error) {
	if len(packed) > MaxSavedPlanBytes {
		return nil, errSavedPlanTooLarge
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	// The zip reader fails an entry that outgrows its stated size.
	var total uint64
	for _, entry := range archive.File {
		total += min(entry.UncompressedSize64, MaxSavedPlanBytes+1)
		if total > MaxSavedPlanBytes {
			return nil, errSavedPlanTooLarge
		}
	}
	saved := &SavedPlan{Source: map[string]map[string][]byte{}, archive: archive}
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
	saved.readHeader()
	return saved, nil
}

func (s *SavedPlan) readHeader() {
	const ownRegistry = "registry.opentofu."
	s.version, s.timestamp = s.tfplan.text(planVersion), s.tfplan.text(planTimestamp)
	s.Workspace, s.Mode = s.tfplan.get(planBackend).text(backendWorkspace), PlanMode(s.tfplan.number(planMode))
	s.ByOpenTofu = bytes.Contains(s.LockFile, []byte(`provider "`+ownRegistry))
	for _, resource := range s.refreshed.Resources {
		s.ByOpenTofu = s.ByOpenTofu || strings.Contains(resource.Provider, ownRegistry)
	}
	for field, content := range s.tfplan.fields() {
		switch field {
		case planTargets:
			s.Targets = append(s.Targets, string(content))
		case planExcludes:
			s.Excludes = append(s.Excludes, string(content))
		case planChanges:
			s.ByOpenTofu = s.ByOpenTofu || bytes.Contains(content.get(instanceProvider), []byte(ownRegistry))
			// The file has a field for these too, which no version fills.
			if reasonsByNumber[content.number(instanceReason)] == tfjson.ActionReasonReplaceByRequest {
				s.Replaces = append(s.Replaces, addressOf(content))
			}
		}
	}
	// From 1.8 on, Terraform calls each plan complete, unless it has targets or an error. OpenTofu never does.
	s.ByOpenTofu = s.ByOpenTofu || Version(s.version).AtLeast(1, 8, 0) && !s.tfplan.flag(planComplete) && len(s.Targets) == 0 && !s.tfplan.flag(planErrored)
	for _, addresses := range [][]string{s.Targets, s.Excludes, s.Replaces} {
		slices.Sort(addresses)
	}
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

// Attach adds a saved plan's evidence to the plan, unless the plan's JSON came from another one.
func (p *Plan) Attach(saved *SavedPlan) error {
	if p.Saved == saved {
		return nil
	}
	if reason := saved.differenceFrom(p); reason != "" {
		return NotOwnSavedPlan(reason)
	}
	p.adopt(saved)
	return nil
}

func (p *Plan) adopt(saved *SavedPlan) {
	// The JSON tells of an error only from Terraform 1.6 on.
	p.Saved, p.Errored = saved, p.Errored || saved.tfplan.flag(planErrored)
	saved.previous.each(p, func(name ResourceName, instance *Instance, stored stateInstance) {
		if instance == nil {
			return
		}
		instance.DeployedBy = stored.Provider
		if name.IsData() {
			values, sensitive := stored.asPlanned()
			instance.previous = p.layouts.newValues(values, nil, sensitive)
		}
	})
}

// Detach takes the saved plan's evidence away again.
func (p *Plan) Detach() {
	p.Saved = nil
	p.Root.Walk(func(instance *Instance) { instance.previous, instance.DeployedBy = nil, "" })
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
