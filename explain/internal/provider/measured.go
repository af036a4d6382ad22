package provider

import (
	"embed"
	"strings"
	"sync"
)

// The files are written by `go run ./fixtures/forcing`, one for each provider. Each starts with what its columns mean.
//
//go:embed data/forcing/*.tsv data/computed/*.tsv
var measuredFiles embed.FS

// measuredByFile holds the rows of each file that has been read, by type.
var measuredByFile sync.Map

// measuredRow returns the columns after the type, or "" for a type that is not measured.
func measuredRow(folder, resourceType string) string {
	file := "data/" + folder + "/" + nameOf(resourceType) + ".tsv"
	if rows, ok := measuredByFile.Load(file); ok {
		return rows.(map[string]string)[resourceType]
	}
	// A provider that has no file has no rows.
	content, _ := measuredFiles.ReadFile(file)
	rows := map[string]string{}
	for line := range strings.Lines(string(content)) {
		name, row, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows[name] = row
	}
	measuredByFile.Store(file, rows)
	return rows[resourceType]
}

// Computed names the attributes that a replacement is known to leave unknown until apply, unless they are set.
// An argument that has a default is not among them.
func Computed(resourceType string) []string {
	return append(strings.Fields(measuredRow("computed", resourceType)), "id")
}
