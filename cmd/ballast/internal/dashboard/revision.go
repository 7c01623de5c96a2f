package dashboard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// hues is how many colours base.css has for revisions.
const hues = 6

// revision is how a page names and colours a revision.
type revision struct {
	Number     int64
	Hash       string
	Version    string
	Experiment string
	// Images are those of its last release, if the status still has that.
	Images []string
	// Role is stable, new, experiment or nothing.
	Role string
	// Failed says that it was aborted or rolled back, and that another has taken its place. spec.traffic may not name it.
	Failed bool
	// Hue is the class that colours it.
	Hue string
}

// nameRevisions returns all that a status mentions, by hash, with the latest number of each.
func nameRevisions(status *v1alpha1.RolloutStatus) map[string]revision {
	revisions := map[string]revision{}
	var taken [hues]bool
	failed := failedRevisions(status.Releases)
	add := func(rev revision) {
		if _, known := revisions[rev.Hash]; known {
			return
		}
		switch {
		case rev.Experiment != "":
			rev.Role = "experiment"
		case rev.Hash == status.StableRS:
			rev.Role = "stable"
		case rev.Hash == status.CurrentPodHash:
			rev.Role = "new"
		default:
			rev.Failed = failed[rev.Hash]
		}
		// The hue follows the number, so that it stays when roles change, unless another revision has it.
		hue := uint64(rev.Number) % hues
		for tries := 0; taken[hue] && tries < hues; tries++ {
			hue = (hue + 1) % hues
		}
		taken[hue], rev.Hue = true, "hue"+strconv.FormatUint(hue, 10)
		revisions[rev.Hash] = rev
	}
	for _, live := range status.Traffic {
		add(revision{Number: live.Revision, Hash: live.PodTemplateHash, Version: live.Version, Experiment: live.Experiment})
	}
	for _, past := range slices.Backward(status.History) {
		for _, weight := range past.Weights {
			add(revision{Number: weight.Revision, Hash: weight.PodTemplateHash})
		}
	}
	for _, release := range slices.Backward(status.Releases) {
		add(revision{Number: release.Revision, Hash: release.PodTemplateHash})
		if rev := revisions[release.PodTemplateHash]; rev.Images == nil {
			rev.Version, rev.Images = cmp.Or(rev.Version, release.Version), release.Images
			revisions[rev.Hash] = rev
		}
	}
	return revisions
}

// failedRevisions has, by hash, those whose last release was aborted, or that a rollback has left since.
func failedRevisions(releases []v1alpha1.Release) map[string]bool {
	failed, stable := map[string]bool{}, ""
	for _, release := range releases {
		if release.Outcome == v1alpha1.RolledBack {
			failed[stable] = true
		}
		if release.Outcome == v1alpha1.RolledBack || release.Outcome == v1alpha1.Promoted {
			stable = release.PodTemplateHash
		}
		failed[release.PodTemplateHash] = release.Outcome == v1alpha1.Aborted
	}
	return failed
}

// numbered returns the revision as an old entry knows it. An undo gives it a new number, and the entry keeps the old one.
func (r revision) numbered(number int64) revision {
	r.Number = number
	return r
}

// Name always has the number, since two revisions can have one version: "rev 3 · v1".
func (r revision) Name() string {
	if r.Number <= 0 || r.Version == "" || r.Experiment != "" {
		return r.ShortName()
	}
	return r.ShortName() + " · " + r.Version
}

// ShortName is the start of Name, for where there is little room.
func (r revision) ShortName() string {
	if r.Number <= 0 || r.Experiment != "" {
		return cmp.Or(r.Experiment, r.Hash)
	}
	return "rev " + strconv.FormatInt(r.Number, 10)
}

// described is the name with the images.
func (r revision) described() string {
	if len(r.Images) == 0 {
		return r.Name()
	}
	return r.Name() + " (" + strings.Join(r.Images, ", ") + ")"
}

var roleHues = map[string]string{"stable": "calm", "new": "hue2", "experiment": "hue5"}

// RoleHue is for the fleet, where colour should pick out the releases and leave the rest calm.
func (r revision) RoleHue() string {
	return cmp.Or(roleHues[r.Role], "hue3")
}
