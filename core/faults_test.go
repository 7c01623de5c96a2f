package core_test

import (
	"testing"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestFinishedPodsHoldNothingUp(t *testing.T) {
	c := running(t, steps("{setWeight: 50}", "maxSurge: 1", "maxUnavailable: 0"))
	c.FailPod(c.pods("v1")[0])
	c.release("v2")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")

	c.FailPod(c.pods("v2")[0])
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: c.Now} })
	c.Run(time.Hour)
	if r := c.Rollout(); !r.Spec.RestartAt.Equal(r.Status.RestartedAt) {
		t.Errorf("the restart hangs: %s", r.Status.Message)
	}
}

func TestAStoredTimeInTheFutureCountsAsNow(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {duration: 10}}, {setWeight: 75}, {pause: {}}"))
	c.release("v2")
	c.Now = c.Now.Add(-time.Hour)
	c.Run(9 * time.Second)
	c.expect(halfway)
	c.Run(time.Second)
	c.expect("v1 4 at 25.0%, v2 3 at 75.0%")
}

func TestAFlappingCanaryReturnsEverLater(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	flap := func(delay time.Duration) {
		t.Helper()
		c.setReady("v2", 0)
		c.setReady("v2", 2)
		if delay > 0 {
			c.Run(delay - time.Second)
			c.expect("v1 4 at 100.0%, v2 2")
			c.Run(time.Second)
		}
		c.expect(halfway)
	}
	for _, seconds := range []time.Duration{0, 10, 20, 40, 80, 160, 300, 300} {
		flap(seconds * time.Second)
	}
	c.Run(10 * time.Minute)
	flap(0)
}

func TestAFlappingCanaryStillTakesOverFromADeadStable(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	for range 2 {
		c.setReady("v2", 0)
		c.setReady("v2", 2)
	}
	c.expect("v1 4 at 100.0%, v2 2")
	c.setReady("v1", 0)
	if weight := c.Weights()[c.Rollout().Status.CurrentPodHash]; weight.Percent() != 100 {
		t.Errorf("the only revision with pods has %s", weight)
	}
}

func TestARolloutScaledToZeroTakesANewTemplateWithoutAPod(t *testing.T) {
	c := running(t, withIngress, "replicas: 0", steps("{setCanaryScale: {replicas: 1}}, {setWeight: 20}, {pause: {}}"))
	c.release("v2")
	c.expect("v2 0 at 100.0%")
	c.expectPhase(v1alpha1.Healthy, "")
}

func TestAnExperimentEndsInARolloutThatIsScaledToZeroMeanwhile(t *testing.T) {
	c := running(t, withIngress, steps("{pause: {}}, {experiment: {duration: 4s, templates: [{name: trial, specRef: canary, weight: 5}]}}"))
	c.release("v2")
	c.apply("replicas: 0")
	c.promote()
	c.Run(time.Hour)
	c.expect("v2 0 at 100.0%")
}

func TestStatusWarnsOfWhatMayCostRequests(t *testing.T) {
	hook := func(handler string) string {
		return "template: {spec: {containers: [{name: app, image: v1, ports: [{containerPort: 8080}], lifecycle: {preStop: " + handler + "}}]}}"
	}
	for _, tc := range []struct {
		pieces []string
		want   string
	}{
		{[]string{steps("{setWeight: 50}", "stableService: stable")}, "canary.stableService: without a router"},
		{[]string{steps("{setWeight: 50}", "stableService: stable"), withIngress}, ""},
		{[]string{steps(""), hook("{exec: {command: ['true']}}")}, "the container app has a preStop hook"},
		{[]string{steps(""), hook("{exec: {command: ['true']}}"), "drainSeconds: 0"}, ""},
		{[]string{steps(""), hook("{exec: {command: [sh, -c, 'sleep 15']}}")}, ""},
		{[]string{steps(""), hook("{sleep: {seconds: 15}}")}, ""},
	} {
		c := running(t, tc.pieces...)
		if c.expectPhase(v1alpha1.Healthy, tc.want); tc.want == "" && c.Rollout().Status.Message != "" {
			t.Errorf("%v: %s", tc.pieces, c.Rollout().Status.Message)
		}
	}
}

func TestStatusShowsAnAutoscalerThatDoesNotScale(t *testing.T) {
	c := running(t, withIngress, steps(""), "autoscaler: {maxReplicas: 8}")
	autoscaler := c.Get(kinds.Autoscaler, c.replicaSet("v1").Name).(*autoscalingv2.HorizontalPodAutoscaler).DeepCopy()
	autoscaler.Status.Conditions = []autoscalingv2.HorizontalPodAutoscalerCondition{{Type: autoscalingv2.ScalingActive, Status: corev1.ConditionFalse, Reason: "AmbiguousSelector"}}
	c.Put(kinds.Autoscaler, autoscaler)
	c.Settle()
	c.expectPhase(v1alpha1.Healthy, "is not scaling (AmbiguousSelector)")
}

func TestAReplicaSetThatIsLostWithItsTemplateDuringAHoldLeavesStableServing(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.apply("paused: true")
	for _, pod := range c.pods("v2") {
		c.Delete(kinds.Pod, pod.Name)
	}
	c.Delete(kinds.ReplicaSet, c.replicaSet("v2").Name)
	c.release("v3")
	c.expect("v1 4 at 100.0%")
}

func TestAPauseSaysThatItsCanaryHasNoReadyPod(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.setReady("v2", 0)
	c.expectPhase(v1alpha1.Paused, "at 0.0%, since it has no ready pod; promote to go on")
}
