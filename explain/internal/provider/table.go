// Package provider holds all that tfexplain knows of particular resource types, as data.
//
// Each table is a JSON array in the data folder, and a Go file of the same name that describes its
// columns and looks rows up. Every row says in "known" how it is known: a recorded case, a file of
// the provider's source, or a public report. A table lists only what is known, so a missing row
// costs an "unknown" verdict and never a false one.
package provider

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

//go:embed data/*.json
var dataFiles embed.FS

// Row is embedded in the row type of each table.
type Row struct {
	// Known says how the row is known.
	Known string `json:"known"`
}

// TypeRow takes its place in a table whose rows are found by resource type.
type TypeRow struct {
	Row
	// Types are types of resources or data sources. "aws_*" stands for all of one provider.
	Types []string `json:"types"`
}

func (r TypeRow) types() []string { return r.Types }

// loaders has a function for each data file that reads it, so that a test can read them all.
var loaders = map[string]func(){}

// table returns a function that gives the rows of a data file, which is read on first use.
func table[R any](file string) func() []R {
	rows := sync.OnceValue(func() []R {
		content, err := dataFiles.ReadFile("data/" + file)
		var rows []R
		if err == nil {
			err = json.Unmarshal(content, &rows, json.RejectUnknownMembers(true))
		}
		if err != nil {
			// The files are part of the program, and a test reads each of them.
			panic(fmt.Errorf("provider table %s: %w", file, err))
		}
		return rows
	})
	loaders[file] = func() { rows() }
	return rows
}

// tableBy is a table whose rows are found by key.
func tableBy[R any](file string, keys func(R) []string) func(key string) []R {
	return indexed(table[R](file), keys)
}

// tableByType finds the rows that name a type, followed by those for its whole provider.
func tableByType[R interface{ types() []string }](file string) func(resourceType string) []R {
	return tableBy(file, R.types)
}

func indexed[R any](rows func() []R, keys func(R) []string) func(key string) []R {
	index := sync.OnceValue(func() map[string][]R {
		index := map[string][]R{}
		for _, row := range rows() {
			for _, key := range keys(row) {
				index[key] = append(index[key], row)
			}
		}
		for key := range index {
			if key != allTypesLike(key) {
				index[key] = slices.Concat(index[key], index[allTypesLike(key)])
			}
		}
		return index
	})
	return func(key string) []R {
		if rows, ok := index()[key]; ok {
			return rows
		}
		return index()[allTypesLike(key)]
	}
}

// nameOf is the word that the types of a resource's provider start with.
func nameOf(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}

func allTypesLike(resourceType string) string { return nameOf(resourceType) + "_*" }

func first[R any](rows []R) (row R, ok bool) {
	return firstThat(rows, func(R) bool { return true })
}

func firstThat[R any](rows []R, fits func(R) bool) (row R, ok bool) {
	if at := slices.IndexFunc(rows, fits); at >= 0 {
		return rows[at], true
	}
	return row, false
}
