package provider

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestEveryTableLoadsAndSaysHowEachRowIsKnown(t *testing.T) {
	files, err := dataFiles.ReadDir("data")
	if err != nil || len(files) != len(loaders) {
		t.Fatalf("there are %d data files for %d tables (%v)", len(files), len(loaders), err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			load, ok := loaders[file.Name()]
			if !ok {
				t.Fatal("no table reads this file")
			}
			// It panics on a field that the row type lacks.
			load()

			content, _ := dataFiles.ReadFile("data/" + file.Name())
			var rows []Row
			if err := json.Unmarshal(content, &rows); err != nil || len(rows) == 0 {
				t.Fatalf("%d rows, %v", len(rows), err)
			}
			for n, row := range rows {
				if row.Known == "" {
					t.Errorf("row %d does not say how it is known", n+1)
				}
			}
		})
	}
}

// Every table can give a verdict or a patch, so each row needs more than memory behind it.
func TestNoRowIsRecalled(t *testing.T) {
	for file := range loaders {
		content, _ := dataFiles.ReadFile("data/" + file)
		var rows []Row
		if err := json.Unmarshal(content, &rows); err != nil {
			t.Fatal(err)
		}
		for n, row := range rows {
			if strings.Contains(row.Known, "recall") {
				t.Errorf("%s, row %d is recalled: check it against the provider, or delete it", file, n+1)
			}
		}
	}
}
