package report

import "path"

// Places ties a report's locations to the files that a team keeps in its repository.
type Places struct {
	// RepositoryDir is the root module's folder within its repository, or "" if it is not known to be in one.
	RepositoryDir string
	// Downloaded maps the folder of each downloaded module to the call, in the user's own files, that brings it in.
	Downloaded map[string]Location
	// Unit is the Terragrunt unit's folder within its repository, or "".
	Unit string
	// Relocate finds where a line that Terragrunt put into the root module comes from. It is nil without Terragrunt.
	Relocate func(Location) Location `json:"-"`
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
	if p.Relocate == nil || !location.IsKnown() {
		return location
	}
	return p.Relocate(location)
}

// InRepository returns a location with its file named from the repository's top. The file is "" if it is not hosted.
func (p Places) InRepository(location Location) Location {
	location = p.Original(location)
	if p.Hosted != nil {
		return Location{File: p.Hosted(location.File), Line: location.Line}
	}
	return Location{File: path.Join(p.RepositoryDir, location.File), Line: location.Line}
}

// Own returns a location in the user's own files: the given one, or the call of the downloaded module that it is in.
func (p Places) Own(location Location) Location {
	for dir := path.Dir(location.File); len(p.Downloaded) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if call, ok := p.Downloaded[dir]; ok {
			return p.Original(call)
		}
	}
	return p.Original(location)
}
