package provider

import (
	"embed"
	"strings"
)

// The files are written by `go run ./fixtures/forcing -computed`, one for each provider.
//
//go:embed data/computed/*.tsv
var computedFiles embed.FS

// Computed names the attributes that a replacement is known to leave unknown until apply, unless they are set.
// An argument that has a default is not among them.
var Computed = remembered(func(key string) []string {
	name, isWholeProvider := strings.CutSuffix(key, "_*")
	if isWholeProvider {
		return []string{"id"}
	}
	name, _, _ = strings.Cut(name, "_")
	content, _ := computedFiles.ReadFile("data/computed/" + name + ".tsv")
	_, rest, _ := strings.Cut(string(content), "\n"+key+"\t")
	row, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(row)
})
