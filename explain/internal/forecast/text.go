package forecast

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// visibleText compares two strings that the plan shows as different.
func (c *comparer) visibleText(instance *planmodel.Instance, path planmodel.Path, deployed, planned string) Comparison {
	form := stored.Of(instance, path)
	known := different(aboutPart(report.KnownToDiffer, path))
	if hash := form.Digest(deployed); hash != nil {
		known.Grounds.Kind = report.DigestDiffers
		if bootscript.IsDigest(planned) {
			script, ok := planmodel.Text(c.Planned.ArgumentAt(instance, path).Data)
			if !ok {
				known.Grounds.Kind = report.OnlyDigestDiffers
			}
			if !ok || hash(script) != planned {
				return known
			}
			planned = script
		}
		recovered, ok := c.behindDigest(instance, path, deployed, hash, planned)
		if !ok {
			known.Texts = &Texts{Path: path, Coming: &planned}
			return known
		}
		deployed = recovered
	}
	if deployed == planned || form.Kept(planned) == deployed {
		return undecided(aboutPart(report.StoredInAnotherForm, path))
	}
	known.Texts = &Texts{path, &deployed, &planned}
	difference, err := form.Difference(deployed, planned)
	switch {
	case err != nil:
		return undecided(&report.Statement{Kind: report.NotComparable, Attribute: label(path), Detail: err.Error()})
	case len(difference.Cosmetic) > 0:
		return inFormOnly(known.Texts, difference)
	case difference.Shape != nil:
		known.Grounds.Kind, known.Grounds.Because = report.ContentDiffers, difference.Shape
	}
	return known
}

// inFormOnly compares two texts that differ only in line endings, whitespace or encoding.
func inFormOnly(texts *Texts, difference stored.TextDifference) Comparison {
	grounds := &report.Statement{Kind: report.DiffersOnlyInForm, Attribute: label(texts.Path), Because: bootscript.Name(difference.Cosmetic)}
	if !difference.IsHarmless {
		grounds.Kind = report.FormMayMatter
		return Comparison{Relation: Different, Texts: texts, Grounds: grounds}
	}
	return Comparison{Relation: OnlyInForm, Cosmetic: difference.Cosmetic, Texts: texts, Grounds: grounds}
}

// movedScript is true when a script only moves between two attributes, such as user_data and user_data_base64.
func (c *comparer) movedScript(instance *planmodel.Instance, path planmodel.Path) (Comparison, bool) {
	from, to := c.movedBetween(instance, path)
	if from == nil || to == nil || c.Future.ArgumentAt(instance, to).Remarks().Assumed != nil {
		return Comparison{}, false
	}
	source, target := stored.Of(instance, from), stored.Of(instance, to)
	deployed, coming := planmodel.TextOf(instance.Deployed().At(from)), planmodel.TextOf(instance.Planned().At(to))
	if coming == "" || bootscript.IsDigest(coming) {
		coming = cmp.Or(planmodel.TextOf(c.Future.ArgumentAt(instance, to).Data), coming)
	}
	if hash := source.Digest(deployed); hash != nil {
		deployed, _ = bootscript.Unhash(deployed, hash, coming)
	} else if hash := target.Digest(coming); hash != nil {
		coming, _ = bootscript.Unhash(coming, hash, deployed)
	}
	difference, err := source.DifferenceTo(target, deployed, coming)
	if deployed == "" || coming == "" || err != nil || !difference.IsHarmless {
		return Comparison{}, false
	}
	if !slices.Contains(difference.Cosmetic, bootscript.Encoding) {
		difference.Cosmetic = append(difference.Cosmetic, bootscript.Encoding)
	}
	comparison := inFormOnly(&Texts{to, &deployed, &coming}, difference)
	comparison.Grounds.Other = label(from)
	return comparison, true
}

// movedBetween returns the script attribute that the plan empties and its twin that it fills, if path is one of them.
func (c *comparer) movedBetween(instance *planmodel.Instance, path planmodel.Path) (from, to planmodel.Path) {
	if _, isScript := bootscript.At(instance.Resource.Type, path); !isScript {
		return nil, nil
	}
	for _, changed := range bootscript.Changed(instance) {
		if strings.TrimSuffix(changed[0].Name, "_base64") != strings.TrimSuffix(path[0].Name, "_base64") {
			continue
		}
		isSet := !planmodel.IsEmpty(instance.Planned().At(changed)) && !c.Future.ArgumentAt(instance, changed).IsUnset()
		if wasSet := !planmodel.IsEmpty(instance.Deployed().At(changed)); wasSet && !isSet {
			from = changed
		} else if isSet && !wasSet {
			to = changed
		}
	}
	// Two keys of one map, such as a startup script and cloud-init's data, go to different programs.
	if len(from) != 1 || len(to) != 1 {
		return nil, nil
	}
	return from, to
}

// behindDigest recovers the deployed script from the ways in which it could have become the coming one.
func (c *comparer) behindDigest(instance *planmodel.Instance, path planmodel.Path, digest string, hash bootscript.Hash, coming string) (string, bool) {
	if deployed, ok := bootscript.Unhash(digest, hash, coming); ok {
		return deployed, true
	}
	for _, evaluator := range append([]*eval.Evaluator{c.LastApply}, c.OtherLineEndings...) {
		if deployed, ok := planmodel.Text(evaluator.ArgumentAt(instance, path).Data); ok && hash(deployed) == digest {
			return deployed, true
		}
	}
	return "", false
}

// predictedText compares a string that was worked out here.
func (c *comparer) predictedText(instance *planmodel.Instance, path planmodel.Path, deployed, coming string, remarks eval.Remarks) Comparison {
	texts := &Texts{Path: path, Coming: &coming}
	comparison := c.compareText(instance, texts, deployed, remarks)
	comparison.Texts = texts
	if comparison.Relation == Different && remarks.Edited != nil {
		comparison.Grounds = &report.Statement{Kind: report.AndEdited, Because: comparison.Grounds, Subject: remarks.Edited.Subject, Attribute: remarks.Edited.Attribute}
	}
	return comparison
}

func (c *comparer) compareText(instance *planmodel.Instance, texts *Texts, deployed string, remarks eval.Remarks) Comparison {
	path, coming := texts.Path, *texts.Coming
	form := stored.Of(instance, path)
	relation := form.Compare(cty.StringVal(deployed), cty.StringVal(coming))
	if hash := form.Digest(deployed); hash != nil && relation == stored.Same {
		deployed = coming
	} else if hash != nil {
		recovered, ok := c.behindDigest(instance, path, deployed, hash, coming)
		if !ok {
			return c.missesDigest(path, remarks)
		}
		deployed = recovered
	} else if deployed != coming && form.Kept(coming) == deployed && (c.afterPatch || stored.IsGarbled(deployed)) {
		// A plan compares before it decodes, so no patch is rid of that difference. And garbled gzip is no proof.
		return undecided(aboutPart(report.StoredInAnotherForm, path))
	}
	texts.Deployed = &deployed
	if remarks.OwnGzip && strings.Contains(coming, gzipInBase64) && c.Config.ByOpenTofu() && c.Plan.Version.AtLeast(1, 13, 0) {
		// That release is built with a Go that compresses differently.
		return undecided(aboutPart(report.GzipMayDiffer, path))
	}
	if relation == stored.Same {
		return same(label(path), remarks)
	}
	difference, err := form.Difference(deployed, coming)
	switch {
	case err != nil:
		return undecided(&report.Statement{Kind: report.NotComparable, Attribute: label(path), Detail: err.Error()})
	case difference.OnlyGzip && remarks.OwnGzip:
		return same(label(path), remarks)
	case remarks.Inexact != nil:
		return undecided(remarks.Inexact)
	case remarks.OwnGzip && stored.IsGarbled(deployed):
		return undecided(aboutPart(report.HoldsGzip, path))
	case relation == stored.Undecided:
		return undecided(aboutPart(report.MayBeStoredOtherwise, path))
	case len(difference.Cosmetic) > 0:
		return inFormOnly(texts, difference)
	}
	return differs(path, difference.Shape)
}

// missesDigest compares a predicted script that is not the one behind the deployed digest.
func (c *comparer) missesDigest(path planmodel.Path, remarks eval.Remarks) Comparison {
	switch {
	case remarks.Inexact != nil:
		return undecided(remarks.Inexact)
	case remarks.OwnGzip && c.Plan.Saved == nil:
		return undecided(&report.Statement{Kind: report.HoldsGzip, Attribute: label(path), Wants: report.SavedPlan})
	case remarks.OwnGzip:
		return undecided(aboutPart(report.HoldsGzip, path))
	}
	return differs(path, &report.Statement{Kind: report.MissesDigest})
}

// lacksFragment is true when a known line of an unknown string is nowhere in the deployed one.
func lacksFragment(instance *planmodel.Instance, path planmodel.Path, before cty.Value, coming eval.Value) bool {
	deployed := planmodel.TextOf(before)
	if len(coming.Fragments) == 0 || !stored.Of(instance, path).IsVerbatim() || bootscript.IsDigest(deployed) || stored.IsGarbled(deployed) || coming.Remarks().Inexact != nil {
		return false
	}
	layers, err := bootscript.Layers(deployed)
	if err != nil {
		return false
	}
	for _, fragment := range coming.Fragments {
		for line := range strings.Lines(fragment) {
			line = strings.Trim(line, " \t\r\n\ufeff")
			if !slices.ContainsFunc(layers, func(text string) bool { return strings.Contains(text, line) }) {
				return true
			}
		}
	}
	return false
}

// gzipInBase64 is how whatever base64gzip() returns begins.
const gzipInBase64 = "H4sI"
