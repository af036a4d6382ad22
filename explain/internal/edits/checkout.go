package edits

import (
	"bytes"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel/config"
)

// checkout is what the Finder has learnt of the files on disk, which every revision asks about again.
type checkout struct {
	disk               memo.Map[string, diskFile]
	paths              memo.Map[string, string]
	tracked, converted memo.Map[string, bool]
	hasConvertedFiles  bool
	// listed holds, for each folder that a variant has listed, the files that either side has there.
	listed map[string]map[string]bool
	// straysIn and linesOf are by the name of a file, or of a folder that was listed.
	straysIn memo.Map[string, []string]
	linesOf  memo.Map[string, literals]
	// parsed and settings are by name and content, and zips by an archive's contentID.
	parsed   memo.Map[string, *config.File]
	settings memo.Map[string, map[string]setting]
	zips     memo.Map[string, []byte]
}

func newCheckout() checkout { return checkout{listed: map[string]map[string]bool{}} }

type diskFile struct {
	content []byte
	err     error
}

func (f *Finder) readPlanned(name string) ([]byte, error) {
	file := f.disk.Once(name, func() diskFile {
		content, err := f.config.Tree.ReadFile(name)
		return diskFile{content, err}
	})
	return file.content, file.err
}

// pathOf returns a file's path in the repository. It is false for one that `terraform init` or Terragrunt put there.
func (f *Finder) pathOf(name string) (string, bool) {
	inRepository := f.paths.Once(name, func() string {
		if inRepository, ok := f.config.Tree.InRepository(name); ok && !f.config.IsDownloaded(name) {
			return inRepository
		}
		return ""
	})
	return inRepository, inRepository != ""
}

func (f *Finder) isTracked(name string) bool {
	inRepository, ok := f.pathOf(name)
	return ok && f.tracked.Once(name, func() bool { return f.repository.IsTracked(inRepository) })
}

// isStray is true for a file that lies in the checkout, and that a fresh one would lack.
func (f *Finder) isStray(name string) bool {
	_, ok := f.pathOf(name)
	return ok && !f.isTracked(name)
}

// isConverted is true when the checkout has turned a file's line endings into CRLF.
func (f *Finder) isConverted(name string, planned []byte) bool {
	return f.converted.Once(name, func() bool {
		inRepository, ok := f.pathOf(name)
		if endings := bytes.Count(planned, []byte("\r\n")); !ok || endings == 0 || endings != bytes.Count(planned, []byte("\n")) {
			return false
		}
		committed, err := f.repository.Head.ReadFile(inRepository)
		isConverted := err == nil && !bytes.Contains(committed, []byte("\r"))
		f.hasConvertedFiles = f.hasConvertedFiles || isConverted
		return isConverted
	})
}

// parse returns nil for a file that cannot be parsed.
func (f *Finder) parse(name string, content []byte) *config.File {
	return f.parsed.Once(name+"\x00"+string(content), func() *config.File {
		f.bytesParsed += len(content)
		if f.bytesParsed > maxBytesParsed {
			return nil
		}
		file, err := config.ParseFile(name, content)
		if err != nil {
			return nil
		}
		return file
	})
}
