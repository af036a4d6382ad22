package report

import "path"

// Places ties a report's locations to the files that a team keeps in its repository.
type Places struct {
	// Home is the folder on disk that the plan belongs to: its Terragrunt unit, or else its root module.
	// It is empty if no source was read.
	Home string
	// Unit is the Terragrunt unit's folder within its repository, or "".
	Unit string
	// Relocated maps a file that Terragrunt put into the root module to where it comes from.
	// A line of 0 means that the file is a copy, whose lines are those of the original.
	Relocated map[string]Location
	// Anchors holds, by module path, a line to stand for what has no line of its own, such as a removed block:
	// the module's call. Under "" is the start of a file of the root module.
	Anchors map[string]Location
	// Hosted names a file from the repository's top, with symbolic links followed. It gives "" for one that a forge
	// does not show with the repository, such as a submodule's. It is nil outside a repository.
	Hosted func(file string) string `json:"-"`
	// InSubmodule is true when that holds for every file of the plan.
	InSubmodule bool
}

// Original returns where a line was written, which differs from where it was planned only under Terragrunt.
func (p Places) Original(location Location) Location {
	original, ok := p.Relocated[location.File]
	if !ok {
		return location
	}
	if original.Line == 0 {
		original.Line = location.Line
	}
	return original
}

// InRepository returns a location with its file named from the repository's top, given the root module's folder there.
// The file is "" if it is not hosted.
func (p Places) InRepository(repositoryDir string, location Location) Location {
	location = p.Original(location)
	if p.Hosted != nil {
		return Location{File: p.Hosted(location.File), Line: location.Line}
	}
	return Location{File: path.Join(repositoryDir, location.File), Line: location.Line}
}
