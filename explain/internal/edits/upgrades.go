package edits

import (
	"bytes"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// Upgrade is a change of version, up or down. Address is that of a module call, or "provider.NAME".
type Upgrade struct{ Address, From, To string }

// release is what a call downloads: a package, a folder in it, and a registry's version or a Git ref.
type release struct{ address, folder, version string }

var sourceParts = regexp.MustCompile(`^(.*?[^:/])(?://([^?]*))?(?:\?(.*))?$`)

func releaseOf(call *config.Call) release {
	parts := sourceParts.FindStringSubmatch(call.Source)
	if parts == nil {
		return release{}
	}
	query, _ := url.ParseQuery(parts[3])
	if call.Block != nil && !query.Has("ref") {
		return release{parts[1], parts[2], quotedText(call.Block.Body.Attributes["version"])}
	}
	return release{parts[1], parts[2], query.Get("ref")}
}

var exactVersion = regexp.MustCompile(`^=?\s*(v?\d+\.\d+\.\d+\S*|[0-9a-f]{7,})$`)

// arePinned is false when `terraform init` may have brought in other code without any edit.
func arePinned(calls []*config.Call) bool {
	return !slices.ContainsFunc(calls, func(call *config.Call) bool { return !exactVersion.MatchString(releaseOf(call).version) })
}

// Download returns a made-up folder with the code that a call named in the variant, or "". Terraform
// clones a Git repository to download a module, as most registries have it do, so the old tag is often on the disk.
func (v *variant) Download(call *config.Call, planned *config.Module) string {
	f, old, now := v.finder, releaseOf(call), releaseOf(planned.Caller)
	// A branch or a range may have stood for any commit.
	exact := exactVersion.FindStringSubmatch(old.version)
	if old == now || old.address != now.address || exact == nil {
		return ""
	}
	// Of several calls of one source, only one gets a clone.
	calls := planned.Caller.Parent.Calls
	for _, name := range only(sortedNames(calls), func(name string) bool { return releaseOf(calls[name]).address == old.address }) {
		top, err := f.config.Tree.Resolve(strings.TrimSuffix(calls[name].Module().Dir, "/"+releaseOf(calls[name]).folder))
		if err != nil || !f.config.IsDownloaded(top) || f.repository.OpenOther(top) == nil {
			continue
		}
		for _, tag := range []string{exact[1], "v" + exact[1]} {
			if commit, err := f.repository.OpenOther(top).Resolve(tag); err == nil {
				dir := f.config.Tree.Relative(top) + "@" + commit.ID
				f.oldDownloads[dir] = commit
				return path.Join(dir, old.folder)
			}
		}
	}
	return ""
}

// callAt returns the call of a downloaded module whose source or version a hunk changes, with that module as it was.
func (s *search) callAt(r *revision, h *hunk) (call *config.Call, old *config.Module) {
	for _, call := range s.reach.downloads {
		changes := r.module(call.Parent.Dir, call.Parent.Files).hunks
		if (h.argument == "source" || h.argument == "version") && slices.Contains(changes[part{"module." + call.Name, h.argument}], h) {
			return call, r.whole(false).evaluator().Config.ModuleAt(call.Path())
		}
	}
	return nil, nil
}

// upgradeAt is nil for any other hunk, and for a call that now names another module altogether.
func (s *search) upgradeAt(r *revision, h *hunk) *Upgrade {
	call, old := s.callAt(r, h)
	if old == nil {
		return nil
	}
	then, now := releaseOf(old.Caller), releaseOf(call)
	if then.address != now.address || then.version == now.version || then.version == "" || now.version == "" {
		return nil
	}
	return &Upgrade{call.Path(), then.version, now.version}
}

// noteUpgrades keeps the newest change of a downloaded module's code as a guess, unless the old code has been evaluated.
func (s *search) noteUpgrades(r *revision, hunks []*hunk, isKnown bool) {
	if len(s.upgrades) > 0 {
		return
	}
	s.upgrades = asInferred(s.editsOf(r, only(hunks, func(h *hunk) bool {
		call, old := s.callAt(r, h)
		return old != nil && (old.Dir == call.Module().Dir || !isKnown)
	}), false))
}

const lockFile = ".terraform.lock.hcl"

// ProviderUpgrade returns the line that has just given an instance's provider another version, or nothing. That is in
// the lock file or, where Git does not hold one, in required_providers. What the old version did cannot be evaluated.
func (f *Finder) ProviderUpgrade(instance *planmodel.Instance) []Edit {
	resource := f.planned.Resource(instance)
	if resource == nil || !f.HasHistory() {
		return nil
	}
	name, _, _ := strings.Cut(providerName(resource), ".")
	return f.providerUpgrades.Once(name, func() []Edit {
		if f.isTracked(lockFile) {
			return f.versionEdit(name, lockFile, `provider "[^"]*/NAME" \{`)
		}
		var all []Edit
		for _, file := range f.config.Root.Files {
			all = append(all, f.versionEdit(name, file.Name, `(?s:required_providers\b.*?)\sNAME\s*=\s*\{`)...)
		}
		return all
	})
}

// versionEdit compares the version in the braces that an opening, with NAME for the provider's, leads into.
func (f *Finder) versionEdit(provider, file, opening string) []Edit {
	pattern := regexp.MustCompile(strings.Replace(opening, "NAME", regexp.QuoteMeta(provider), 1) + `[^}#]*?\bversion\s*=\s*"([^"]+)"`)
	planned, _ := f.readPlanned(file)
	at := pattern.FindSubmatchIndex(planned)
	if at == nil {
		return nil
	}
	to, line := string(planned[at[2]:at[3]]), report.Location{File: file, Line: 1 + bytes.Count(planned[:at[2]], []byte("\n"))}
	versionIn := func(commit *history.Commit) string {
		entry, _ := f.revisionOf(commit).find(file)
		content, _ := entry.Read()
		return string(pattern.Expand(nil, []byte("$1"), content, pattern.FindSubmatchIndex(content)))
	}
	for _, commit := range f.recent() {
		if from := versionIn(commit); from != to && from != "" {
			s := &search{Finder: f, reach: &reach{}}
			edit := s.editThat(line, func(commit *history.Commit) bool { return versionIn(commit) == to })
			return asInferred([]Edit{{edit, &Upgrade{"provider." + provider, from, to}}})
		}
	}
	return nil
}
