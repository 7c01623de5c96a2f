package dashboard

import (
	"cmp"
	"slices"
	"strconv"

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
	// Role is stable, new, experiment or nothing.
	Role string
	// Hue is the class that colours it.
	Hue string
}

// nameRevisions returns all that a status mentions, by hash, with the latest number of each.
func nameRevisions(status *v1alpha1.RolloutStatus) map[string]revision {
	revisions := map[string]revision{}
	var taken [hues]bool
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
	}
	return revisions
}

// numbered returns the revision as an old entry knows it. An undo gives it a new number, and the entry keeps the old one.
func (r revision) numbered(number int64) revision {
	r.Number = number
	return r
}

// FullName always has the number, since the status forgets the version when the pods go.
func (r revision) FullName() string {
	if r.Number <= 0 || r.Version == "" || r.Experiment != "" {
		return r.Name()
	}
	return "rev " + strconv.FormatInt(r.Number, 10) + " · " + r.Version
}

// Name is the version where the status still has it, and otherwise the number.
func (r revision) Name() string {
	if r.Number <= 0 {
		return cmp.Or(r.Experiment, r.Hash)
	}
	return cmp.Or(r.Experiment, r.Version, "rev "+strconv.FormatInt(r.Number, 10))
}

// RoleHue is for the fleet, where colour should pick out the releases and leave the rest calm.
func (r revision) RoleHue() string {
	return cmp.Or(map[string]string{"stable": "calm", "new": "hue2", "experiment": "hue5"}[r.Role], "hue3")
}
