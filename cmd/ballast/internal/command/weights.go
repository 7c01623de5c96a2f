package command

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// SetWeight asks for a percentage of requests for one revision, and divides the rest among the others in
// their present proportion. It sets spec.traffic, so the steps wait until HandBack.
// revision is a hash, a number, a version, stable or latest.
func (c *Cluster) SetWeight(ctx context.Context, namespace, name, revision string, percent float64) (string, error) {
	weight, err := exactWeight(percent)
	if err != nil {
		return "", err
	}
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		if err := readable(r); err != nil {
			return "", err
		}
		revisions, err := c.Revisions(ctx, r)
		if err != nil {
			return "", err
		}
		revisions = withOldPods(r, revisions)
		split, err := rescale(r, revisions, revision, weight)
		if err != nil {
			return "", err
		}
		// Hashes keep their meaning; numbers, stable and latest move on with the next release.
		var targets []v1alpha1.TrafficTarget
		var words []string
		for _, rev := range slices.Backward(revisions) {
			if share, ok := split[rev.Hash]; ok {
				if share > 0 && isWithdrawn(r, rev) {
					return "", fmt.Errorf("nothing was done: revision %s was aborted or rolled back; ballast undo %s --to-revision %d tries it again", rev, name, rev.Number)
				}
				targets = append(targets, v1alpha1.TrafficTarget{Revision: intstr.FromString(rev.Hash), Weight: share.Percent()})
				words = append(words, fmt.Sprintf("%s for revision %s", share, rev))
			}
		}
		return "asks for " + strings.Join(words, ", ") + whatOverrides(r), c.setSpec(ctx, r, v1alpha1.VerbSetWeight, "traffic", targets)
	})
}

// isWithdrawn reports whether a weight for a revision would make the spec invalid. The latest is left to retry.
func isWithdrawn(r *v1alpha1.Rollout, rev Revision) bool {
	return rev.ReplicaSet != nil && rev.Hash != r.Status.CurrentPodHash && rev.Hash != r.Status.StableRS &&
		(rev.Standing().Failed() || rev.Hash == r.Status.RolledBackFrom)
}

// SplitFor returns, by hash, the weights that SetWeight would ask for. It knows only the revisions in the status.
func SplitFor(r *v1alpha1.Rollout, revision string, percent float64) (traffic.Split, error) {
	weight, err := exactWeight(percent)
	if err != nil {
		return nil, err
	}
	var revisions []Revision
	for _, live := range r.Status.Traffic {
		revisions = append(revisions, Revision{Revision: names.Revision{Hash: live.PodTemplateHash, Number: live.Revision, Version: live.Version, Experiment: live.Experiment}})
	}
	return rescale(r, revisions, revision, weight)
}

func exactWeight(percent float64) (traffic.Weight, error) {
	weight := traffic.FromPercent(percent)
	if !(percent >= 0 && percent <= 100) || math.Abs(weight.Percent()-percent) > 1e-9 {
		return 0, fmt.Errorf("weight %v: give a percentage from 0 to 100, in steps of 0.01", percent)
	}
	return weight, nil
}

// whatOverrides warns that the weights will not move for now.
func whatOverrides(r *v1alpha1.Rollout) string {
	switch {
	case r.Status.Abort:
		return "; that has no effect while it is aborted, and a retry starts at the first step"
	case r.Spec.Paused:
		return "; it is paused until you resume it"
	case r.Status.Freeze != nil:
		return "; that has no effect while a Freeze holds it"
	}
	return ""
}

func rescale(r *v1alpha1.Rollout, revisions []Revision, name string, weight traffic.Weight) (traffic.Split, error) {
	chosen, err := find(r, revisions, name)
	if err != nil {
		return nil, err
	}
	others := desiredShares(r, revisions)
	delete(others, chosen.Hash)
	// If no other has a share, the rest goes to the other side of the release.
	for _, side := range []string{"stable", "latest"} {
		if rev, err := find(r, revisions, side); err == nil && len(others) == 0 && rev.Hash != chosen.Hash {
			others[rev.Hash] = 1
		}
	}
	if weight == traffic.Full {
		return traffic.Split{chosen.Hash: weight}, nil
	}
	if len(others) == 0 {
		return nil, fmt.Errorf("no other revision has requests to take the remaining %s: name the revision that should gain instead", traffic.Full-weight)
	}
	split := traffic.Apportion(traffic.Full-weight, others)
	if weight > 0 {
		split[chosen.Hash] = weight
	}
	return split, nil
}

// desiredShares returns the positive shares by hash. The spec goes first, as the status may lag behind it.
func desiredShares(r *v1alpha1.Rollout, revisions []Revision) map[string]float64 {
	targets := slices.Clone(r.Spec.Traffic)
	if r.Status.RolledBackFrom != "" || len(targets) == 0 {
		targets = nil
		for _, live := range r.Status.Traffic {
			targets = append(targets, v1alpha1.TrafficTarget{Revision: intstr.FromString(live.PodTemplateHash), Weight: live.DesiredWeight})
		}
	}
	shares := map[string]float64{}
	for _, target := range targets {
		name := target.Revision.String()
		if meant := r.Status.TrafficNames; meant != nil {
			name = cmp.Or(meant.Revisions[name], name)
		}
		if rev, err := find(r, revisions, name); err == nil && target.Weight > 0 {
			shares[rev.Hash] += target.Weight
		}
	}
	return shares
}

// HandBack removes spec.traffic, so that the steps set the weights again.
func (c *Cluster) HandBack(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		return "follows its steps", c.setSpec(ctx, r, v1alpha1.VerbHandBack, "traffic", unset)
	})
}
