package config

import (
	"cmp"
	"maps"
	"slices"
)

// Trouble is a way in which source can be passed over.
type Trouble uint8

// The troubles. Where the disk differs from a saved plan, the saved plan's copy is used, without template files.
const (
	FolderUnused Trouble = iota
	FolderDiffers
	ModuleUnused
	ModuleDiffers
	// ModuleMalformed is for the plan's own JSON of a module.
	ModuleMalformed
)

// Warning tells of source that was passed over.
type Warning struct {
	Trouble Trouble
	// Where is a folder, a file or a module's path, and Cause the message of an error.
	Where, Cause string
}

func (c *Config) warn(trouble Trouble, where string, cause error) {
	c.warnings[Warning{trouble, where, cause.Error()}] = true
}

// Warnings returns those so far, since modules load on demand.
func (c *Config) Warnings() []Warning {
	return slices.SortedFunc(maps.Keys(c.warnings), func(a, b Warning) int {
		return cmp.Or(cmp.Compare(a.Trouble, b.Trouble), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Cause, b.Cause))
	})
}
