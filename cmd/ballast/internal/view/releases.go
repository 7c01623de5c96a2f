package view

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Release is an entry of status.releases in words.
type Release struct {
	v1alpha1.Release
	// ShortImages are those that tell it from the others, without their registry.
	ShortImages []string
	// Took is how long it lasted, or has so far.
	Took time.Duration
	// Notes say who ended it, who started it, and its change cause, as far as there is something to say.
	Notes []string
}

// Releases returns them oldest first.
func Releases(status *v1alpha1.RolloutStatus, now time.Time) []Release {
	inAll := func(image string) bool {
		return !slices.ContainsFunc(status.Releases, func(r v1alpha1.Release) bool { return !slices.Contains(r.Images, image) })
	}
	var releases []Release
	for _, entry := range status.Releases {
		release, end := Release{Release: entry, Notes: notes(entry)}, now
		if entry.EndedAt != nil {
			end = entry.EndedAt.Time
		}
		release.Took = max(0, end.Sub(entry.StartedAt.Time))
		telling := slices.DeleteFunc(slices.Clone(entry.Images), inAll)
		if len(telling) == 0 {
			telling = entry.Images
		}
		for _, image := range telling {
			release.ShortImages = append(release.ShortImages, ShortImage(image))
		}
		releases = append(releases, release)
	}
	return releases
}

// ShortImage makes shop@sha256:0123456789ab of registry.example.org/sales/shop@sha256:0123456789abcdef…
func ShortImage(image string) string {
	const digestShown = len("sha256:") + 12
	name, digest, _ := strings.Cut(path.Base(image), "@")
	return join("@", name, digest[:min(len(digest), digestShown)])
}

func notes(release v1alpha1.Release) (notes []string) {
	// That the steps promote, and that a person replaces, goes without saying.
	if ended := release.Ended; ended.User+ended.Reason != "" || release.Outcome == v1alpha1.Aborted && ended.By != "" {
		notes = append(notes, By(ended))
	}
	if started := By(release.Started); started != "" && release.Outcome != v1alpha1.RolledBack {
		notes = append(notes, "started "+started)
	}
	if passed := By(release.PassedFreeze); passed != "" {
		notes = append(notes, "let through a Freeze "+passed)
	}
	if release.ChangeCause != "" {
		notes = append(notes, "change: "+release.ChangeCause)
	}
	return notes
}
