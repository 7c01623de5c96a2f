package core_test

import (
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestARefusedReplicaSetLeavesNothingBehind(t *testing.T) {
	c := running(t, withIngress, "autoscaler: {minReplicas: 4, maxReplicas: 10}")
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { return kind == kinds.ReplicaSet && creates }
	c.release("v2")
	c.expectPhase(v1alpha1.Progressing, "cannot create the ReplicaSet")
	c.Refuses = nil
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
	if count := c.Rollout().Status.CollisionCount; count != 0 {
		t.Errorf("%d collisions were counted", count)
	}
}

func TestARefusedWriteStopsNoDrain(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	replaced := c.replicaSet("v2").Name
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { // a quota of two Services
		return kind == kinds.Service && creates && c.Get(kinds.Service, replaced) != nil
	}
	c.release("v3")
	c.Run(time.Minute)
	c.expect("v1 4 at 50.0%, v3 2 at 50.0%")
}

func TestAPrescalingThatIsHalfWrittenDoesNotChangeTheEstimate(t *testing.T) {
	for _, refused := range []*k8s.Kind{kinds.Autoscaler, kinds.ReplicaSet} {
		c := running(t, withIngress, "autoscaler: {minReplicas: 3, maxReplicas: 30}", steps("{setWeight: 100}, {pause: {}}"))
		c.SetLoad(20)
		c.Settle()
		c.release("v2")
		c.Run(time.Hour)
		c.holdPods()
		c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == refused }
		c.abort()
		c.Refuses = nil
		c.Settle()
		c.expectMinimum("v1", 20)
		c.expect("v1 20 at 15.0%, v2 17 at 85.0%")
	}
}
