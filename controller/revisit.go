package controller

import (
	"context"
	"hash/maphash"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// restingIntervals is how many intervals lie between two passes over a Rollout at rest. All that it reads is watched,
// so such a pass is only a safety net, and at every interval it would be nearly all of an idle controller's work.
const restingIntervals = 60

// revisit gives Rollouts a pass for which nothing has asked, until ctx ends. Those at rest take turns.
func (c *controller) revisit(ctx context.Context) {
	seed, turn := maphash.MakeSeed(), uint64(0)
	wait.UntilWithContext(ctx, func(context.Context) {
		turn = (turn + 1) % restingIntervals
		for _, rollout := range c.ownRollouts() {
			if !atRest(rollout) || maphash.Comparable(seed, rollout.UID)%restingIntervals == turn {
				c.queue.add(kube.KeyOf(rollout), routine)
			}
		}
	}, c.Interval)
}

// atRest is never true with a plugin, whose route cannot be watched.
func atRest(rollout *v1alpha1.Rollout) bool {
	canary, status := rollout.Spec.Strategy.Canary, &rollout.Status
	hasPlugin := canary != nil && canary.TrafficRouting != nil && len(canary.TrafficRouting.Plugins) > 0
	return status.Phase == v1alpha1.Healthy && status.Message == "" && status.ObservedGeneration == rollout.Generation && !hasPlugin
}
