package spec

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// releaseBackends are stable, the latest revision, and one that it has superseded, which keeps its weight until there is room for that.
const releaseBackends = 3

// Reach bounds the plans that a Rollout's spec can lead to. The spec need not be valid.
func Reach(rollout *v1alpha1.Rollout) traffic.Reach {
	spec := &rollout.Spec
	reach := traffic.Reach{Backends: releaseBackends, Sticky: spec.Stickiness != nil && spec.Stickiness.Enabled, Retries: RetriesOnStable(spec)}
	if len(spec.Traffic) > 0 {
		// Weights may move from any of the revisions in use to all that are named.
		reach.Backends = max(reach.Backends, len(spec.Traffic), len(rollout.Status.Traffic))
	} else if spec.Strategy.BlueGreen != nil {
		reach.Backends = 1 // it moves all requests at once
	}
	if spec.Strategy.Canary == nil {
		return reach
	}
	var headers []string
	for _, step := range spec.Strategy.Canary.Steps {
		if route := step.SetHeaderRoute; route != nil && len(route.Match) > 0 && !slices.Contains(headers, route.Name) {
			headers = append(headers, route.Name)
		}
		if step.Experiment != nil {
			reach.Backends = max(reach.Backends, releaseBackends+len(step.Experiment.Templates))
		}
	}
	reach.Headers = len(headers)
	return reach
}
