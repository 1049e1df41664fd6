package compat

import (
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

// skills compares two servers' skills. A host finds a skill's files in its entry, so
// no change to them breaks one, though a user may be asked to approve it again.
func (r *report) skills(before, after []*manifest.Skill) {
	now := map[string]*manifest.Skill{}
	for _, s := range after {
		now[s.URI] = s
	}
	for _, a := range before {
		r.subject = "skill " + a.URI
		b := now[a.URI]
		if delete(now, a.URI); b == nil {
			r.addf(true, "removed")
			continue
		}
		r.wording("description", a.Description != b.Description)
		r.contract(a.Feature, b.Feature)
		r.flag("made on demand", a.Files == nil, b.Files == nil, false)
		if a.Files != nil && b.Files != nil {
			r.skillFiles(a.Files, b.Files)
		} else {
			r.wording("front matter", !sameJSON(a.FrontMatter, b.FrontMatter))
		}
	}
	for _, s := range after {
		if now[s.URI] != nil {
			r.subject = "skill " + s.URI
			r.addf(false, "added")
		}
	}
}

func (r *report) skillFiles(before, after []manifest.SkillFile) {
	digests := map[string]string{}
	for _, f := range after {
		digests[f.Path] = f.Digest
	}
	for _, f := range before {
		if digest, kept := digests[f.Path]; kept {
			r.wording("file "+f.Path, digest != f.Digest)
		} else {
			r.addf(false, "file %s removed", f.Path)
		}
		delete(digests, f.Path)
	}
	for _, f := range after {
		if _, added := digests[f.Path]; added {
			r.addf(false, "file %s added", f.Path)
		}
	}
}

// resourcesAfter returns the new server's resources, with those of the old one that
// have become files of its skills, and so can still be read.
func resourcesAfter(before, after *manifest.Manifest) []*manifest.Feature {
	was := map[string]bool{}
	for _, f := range before.Resources {
		was[f.URI] = true
	}
	all := slices.Clone(after.Resources)
	for _, s := range after.Skills {
		for _, f := range s.Files {
			if was[f.URI] && f.Resource != nil {
				all, was[f.URI] = append(all, f.Resource), false
			}
		}
	}
	return all
}
