package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/quirk"
	"tfexplain/planmodel"
)

// environment is for a value that differs because of where the plan is made.
func (t *Tracer) environment(owner *planmodel.Instance, leaves []planmodel.Path, answer edits.Answer, archive *planmodel.Instance) *quirk.Match {
	switch {
	case answer.Status == edits.FromEnvironment && len(answer.Untracked) > 0:
		return &quirk.Match{Reason: provider.UntrackedFile, Names: answer.Untracked, Inferred: answer.IsInferred}
	case answer.Status == edits.FromEnvironment:
		return &quirk.Match{Reason: provider.AbsolutePath}
	case archive != nil && answer.Status == edits.NeverChanged && packsModes(archive):
		return &quirk.Match{Reason: provider.FileModes, Names: []string{archive.Address()}, Inferred: true}
	case archive == nil && answer.Status == edits.NeverChanged && len(answer.Folders) > 0:
		return &quirk.Match{Reason: provider.LostFile, Names: answer.Folders, Inferred: true}
	case !slices.ContainsFunc(leaves, func(leaf planmodel.Path) bool { return !t.isInOtherCheckout(owner, leaf) }):
		return &quirk.Match{Reason: provider.AbsolutePath, Inferred: true}
	}
	return nil
}

// changedArchive returns an archive that a value is made from, unless that is known to be as it was.
func (t *Tracer) changedArchive(owner *planmodel.Instance, at planmodel.Path) (archive *planmodel.Instance) {
	for _, origin := range forecast.AttributesIn(t.Planned.Argument(owner, at[0].Name).At(at[1:])) {
		read := origin.Instance
		isArchive := read.Resource.IsData() && provider.Archives(read.Resource.Type) != nil && len(origin.Path) > 0
		if isArchive && !read.Deferred() && !planmodel.Identical(read.PreviousRead().At(origin.Path), read.Planned().At(origin.Path)) {
			archive = read
		}
	}
	return archive
}

// onlyGainsCRLF is true for a text of which each line now ends in CRLF, and which is otherwise as deployed.
func onlyGainsCRLF(owner *planmodel.Instance, leaf planmodel.Path) bool {
	deployed, planned := planmodel.TextOf(owner.Deployed().At(leaf)), planmodel.TextOf(owner.Planned().At(leaf))
	return strings.Contains(planned, "\r\n") && bootscript.ToCRLF(deployed) == planned
}

func packsModes(archive *planmodel.Instance) bool {
	return planmodel.IsEmpty(archive.Planned().Get(provider.Archives(archive.Resource.Type)[0].Mode))
}

// isInOtherCheckout is true for a text that differs only in the folders of absolute paths, if those may be the checkout's.
func (t *Tracer) isInOtherCheckout(owner *planmodel.Instance, leaf planmodel.Path) bool {
	deployed, planned := planmodel.TextOf(owner.Deployed().At(leaf)), planmodel.TextOf(owner.Planned().At(leaf))
	if resource := t.Planned.Resource(owner); resource == nil || !resource.Module.HasSource {
		return differsInFolder(deployed, planned, false)
	}
	usesFolder := false
	t.Planned.ArgumentAt(owner, leaf).Origin.Walk(map[*eval.Origin]bool{}, func(origin *eval.Origin) bool {
		usesFolder = usesFolder || origin.Kind == eval.Place
		// What a file holds does not depend on how its name is spelled.
		return origin.Kind != eval.Attribute && origin.Kind != eval.File
	})
	return usesFolder && differsInFolder(deployed, planned, true)
}

var (
	absolutePath = regexp.MustCompile(`(?:^|[\s"'=])(?:[A-Za-z]:)?[/\\][^\s"']+`)
	// workFolder is where people and CI systems commonly keep a checkout.
	workFolder = regexp.MustCompile(`^\W?(?:[A-Za-z]:)?[/\\](?:home|Users|builds|github|__w)[/\\]|[/\\]\.(?:terragrunt-cache|atlantis)[/\\]`)
)

// differsInFolder compares the absolute paths in two texts. Unless the source is known to use
// the checkout's folder, each pair must be one file in two of the usual places for a checkout.
func differsInFolder(deployed, planned string, usesFolder bool) bool {
	if !slices.Equal(absolutePath.Split(deployed, -1), absolutePath.Split(planned, -1)) {
		return false
	}
	old, coming := absolutePath.FindAllString(deployed, -1), absolutePath.FindAllString(planned, -1)
	return !slices.Equal(old, coming) && slices.EqualFunc(old, coming, func(old, coming string) bool {
		oldFolder, oldName := path.Split(strings.ReplaceAll(old, `\`, "/"))
		folder, name := path.Split(strings.ReplaceAll(coming, `\`, "/"))
		if usesFolder {
			// The checkout's own folder has no name in common. A path that only has another name was edited.
			return old == coming || oldFolder != folder
		}
		return old == coming || oldName == name && workFolder.MatchString(old) && workFolder.MatchString(coming)
	})
}
