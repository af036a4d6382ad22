package planmodel

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
)

// FileKind is what a file's content shows it to be.
type FileKind int

// The kinds of file.
const (
	OtherFile FileKind = iota
	// JSONFile starts as the output of `terraform show -json` does, which may be a state as well as a plan.
	JSONFile
	SavedFile
	// EncryptedFile is a saved plan or a state that OpenTofu has encrypted.
	EncryptedFile
	// RemoteFile names a run on HCP Terraform.
	RemoteFile
)

// KindOfFile reads little of a file. One that cannot be opened, or is not a regular file, is an OtherFile.
func KindOfFile(name string) FileKind {
	// Opening a pipe would wait for its writer, and reading it would take its content away.
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return OtherFile
	}
	file, err := os.Open(name)
	if err != nil {
		return OtherFile
	}
	defer file.Close()
	start := make([]byte, 512)
	size, _ := io.ReadFull(file, start)
	if bytes.HasPrefix(start, []byte(zipSignature)) {
		// A zip file that is cut short may be a plan, and whoever opens it must be told.
		if archive, err := zip.NewReader(file, info.Size()); bytes.Contains(start, []byte("tfplan")) || err == nil && changesEntry(archive) != nil {
			return SavedFile
		}
		return OtherFile
	}
	// Without its zero bytes, these words read the same in UTF-16.
	text := bytes.ReplaceAll(start[:size], []byte{0}, nil)
	switch {
	case bytes.Contains(text, []byte(`"format_version"`)):
		return JSONFile
	case bytes.Contains(text, []byte(`"remote_plan_format"`)):
		return RemoteFile
	case bytes.Contains(text, []byte(`"key_provider.`)) || bytes.Contains(text, []byte(`"encrypted_data"`)):
		return EncryptedFile
	}
	return OtherFile
}

func changesEntry(archive *zip.Reader) *zip.File {
	for _, entry := range archive.File {
		if entry.Name == "tfplan" {
			return entry
		}
	}
	return nil
}

// SavedPlanTime returns the timestamp of a saved plan without reading its states, or "" if it has none.
func SavedPlanTime(name string) string {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return ""
	}
	defer archive.Close()
	entry, saved := changesEntry(&archive.Reader), &SavedPlan{}
	if entry == nil || entry.UncompressedSize64 > MaxSavedPlanBytes || saved.readEntry(entry) != nil {
		return ""
	}
	return saved.tfplan.text(planTimestamp)
}

// IsOriginOf is true when the plan's JSON provably came from this file: the same version made both in the same
// second, from the same objects, with the same changes. Plans before 1.5 have no time, so two
// of them may differ in source that the JSON does not show.
func (s *SavedPlan) IsOriginOf(plan *Plan) bool {
	if plan.Timestamp == "" || s.timestamp != plan.Timestamp || !s.Fits(plan) {
		return false
	}
	addresses := map[string]bool{}
	for _, change := range s.tfplan.all(planChanges) {
		address := change.text(instanceAddress)
		addresses[address] = true
		// The JSON leaves out a data source that is only dropped from the state.
		if plan.Find(address) == nil && !isDataAddress(address) {
			return false
		}
	}
	for _, instance := range plan.Changes {
		if !addresses[instance.Address()] {
			return false
		}
	}
	return true
}

// Fits is true when nothing shows that the plan's JSON came from another file.
func (s *SavedPlan) Fits(plan *Plan) bool { return s.differenceFrom(plan) == "" }

func isDataAddress(address string) bool {
	_, name, _, _ := SplitInstance(address)
	return name.IsData()
}
