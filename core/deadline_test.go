package core_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const withDeadline = "{progressDeadlineSeconds: 60, progressDeadlineAbort: true}"

func (c cluster) restart() {
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: c.Now} })
	c.Run(2 * time.Second)
}

func TestTheDeadlineFiresWhateverElseIsAwaited(t *testing.T) {
	for name, test := range map[string]struct {
		canary  string
		refused *k8s.Kind
	}{
		"a restart that a disruption budget blocks":    {"maxUnavailable: 0", kinds.Pod},
		"a background analysis that cannot be created": {"analysis: " + endlessCheck, kinds.AnalysisRun},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, withDeadline, steps("{setWeight: 25}, {pause: {}}", test.canary))
			c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == test.refused }
			if test.refused == kinds.Pod {
				c.restart()
			}
			c.holdPods()
			c.release("v2")
			c.Run(59 * time.Second)
			c.expectPhase(v1alpha1.Progressing, "")
			c.Run(time.Second)
			c.expectPhase(v1alpha1.Degraded, "aborted: no progress for 1m0s: step 1/2: waiting for "+c.replicaSet("v2").Name)
		})
	}
}

func TestARestartThatCannotGetPodsAbortsNoRelease(t *testing.T) {
	c := running(t, withIngress, withDeadline, steps("{setWeight: 25}, {pause: {}}"))
	c.release("v2")
	c.holdPods()
	c.restart()
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Progressing, "restarting")
	c.expect("v1 5 at 75.0%, v2 1 at 25.0%")
}

func TestARestartsNewPodsAreNoProgressOfTheRelease(t *testing.T) {
	c := running(t, withIngress, withDeadline, "replicas: 8", steps("{setWeight: 10}", "maxSurge: 1"))
	c.holdPods()
	c.release("v2")
	c.StartDelay = func() time.Duration { return 20 * time.Second }
	c.restart()
	c.Run(58 * time.Second)
	c.expectPhase(v1alpha1.Degraded, "aborted: no progress")
}
