package core_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestAStepGetsItsWeightAndPods(t *testing.T) {
	const hold = ", {pause: {}}"
	for name, test := range map[string]struct {
		spec []string
		want string
	}{
		"stable keeps its pods":       {[]string{withIngress, steps("{setWeight: 30}" + hold)}, "v1 4 at 70.0%, v2 2 at 30.0%"},
		"stable shrinks if asked to":  {[]string{withIngress, steps("{setWeight: 30}"+hold, "dynamicStableScale: true")}, "v1 3 at 70.0%, v2 2 at 30.0%"},
		"a hundredth is exact":        {[]string{withIngress, steps("{setWeight: 0.01}" + hold)}, "v1 4 at 99.99%, v2 1 at 0.01%"},
		"an explicit size carries it": {[]string{withIngress, steps("{setCanaryScale: {replicas: 1}}, {setWeight: 90}" + hold)}, "v1 4 at 10.0%, v2 1 at 90.0%"},
		"the least pods":              {[]string{withIngress, steps("{setWeight: 1}"+hold, "minPodsPerReplicaSet: 3")}, "v1 4 at 99.0%, v2 3 at 1.0%"},
		"a huge total": {
			[]string{withIngress, "replicas: 25", steps("{setWeight: 30000000}"+hold, "trafficRouting: {maxTrafficWeight: 100000000}")},
			"v1 25 at 70.0%, v2 8 at 30.0%",
		},
		"no router: the nearest share":       {[]string{"replicas: 10", steps("{setWeight: 41}" + hold)}, "v1 6, v2 4"},
		"no router: a surge pod is nearer":   {[]string{"replicas: 3", steps("{setWeight: 50}" + hold)}, "v1 2, v2 2"},
		"no router: a tie rounds up":         {[]string{"replicas: 3", steps("{setWeight: 50}"+hold, "maxSurge: 0")}, "v1 1, v2 2"},
		"no router: both keep a pod":         {[]string{steps("{setWeight: 99}"+hold, "maxSurge: 0")}, "v1 1, v2 3"},
		"no router: one pod cannot be split": {[]string{"replicas: 1", steps("{setWeight: 20}"+hold, "maxSurge: 0")}, "v1 1"},
		"blue-green previews at full size":   {[]string{withIngress, "strategy: {blueGreen: {autoPromotionEnabled: false}}"}, "v1 4 at 100.0%, v2 4"},
		"blue-green previews at its count": {
			[]string{"strategy: {blueGreen: {activeService: stable, autoPromotionEnabled: false, previewReplicaCount: 1}}"}, "v1 4 at 100.0%, v2 1",
		},
		"batches are increments": {
			[]string{"replicas: 10", `strategy: {batches: {batchPartition: 1, rolloutBatches: [{replicas: 1}, {replicas: "25%"}, {}]}}`}, "v1 6, v2 4",
		},
		"larger batches come last": {[]string{"replicas: 10", "strategy: {batches: {batchPartition: 1, numBatches: 4}}"}, "v1 6, v2 4"},
		"weights follow batches":   {[]string{withIngress, "replicas: 3", "strategy: {batches: {batchPartition: 0, numBatches: 3}}"}, "v1 2 at 66.67%, v2 1 at 33.33%"},
		"an experiment takes from stable": {
			[]string{withIngress, steps("{setWeight: 10}, {experiment: {duration: 1m, templates: [{name: base, specRef: stable, weight: 20}]}}" + hold)},
			"v1 4 at 90.0%, v2 1 at 10.0%",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, test.spec...)
			c.release("v2")
			c.Run(time.Hour)
			c.expect(test.want)
			c.expectPhase(v1alpha1.Paused, "")
		})
	}
}

func TestWeightRisesWithReadyPodsAndOldPodsGoAfterTheDelay(t *testing.T) {
	c := running(t, withIngress, "replicas: 10", steps("{setWeight: 50}, {pause: {}}", "dynamicStableScale: true"))
	c.holdPods()
	c.release("v2")
	c.expect("v1 10 at 100.0%, v2 5")
	c.setReady("v2", 3)
	c.expect("v1 10 at 70.0%, v2 5 at 30.0%")
	c.expectPhase(v1alpha1.Progressing, "3 of 5 pods are ready, so it has 30.0% of 50.0%")
	c.Run(20 * time.Second)
	c.setReady("v2", 5)
	c.Run(29 * time.Second)
	c.expect("v1 10 at 50.0%, v2 5 at 50.0%")
	c.Run(time.Second)
	c.expect("v1 5 at 50.0%, v2 5 at 50.0%")

	want := fmt.Sprintf("Switched traffic: %s: 70.0%% to 50.0%%, %s: 30.0%% to 50.0%% (cause: step)", c.replicaSet("v1").Name, c.replicaSet("v2").Name)
	if !slices.Contains(c.Events, event.Event{Reason: event.TrafficSwitched, Message: want}) {
		t.Errorf("no event %q in %v", want, c.Events)
	}
	if history := c.Rollout().Status.History; history[len(history)-1].Cause != "step 1/2" {
		t.Errorf("the history is %v", history)
	}
}

func TestMinReadyPercentLetsFewerPodsCarryAWeight(t *testing.T) {
	c := running(t, withIngress, "replicas: 10", "minReadyPercent: 80")
	c.holdPods()
	c.release("v2")
	c.setReady("v2", 8)
	c.expect("v1 10, v2 10 at 100.0%")
}

func TestAThresholdLetsAStepFinishEarly(t *testing.T) {
	c := running(t, withIngress, "replicas: 10", steps("{setWeight: 50}, {pause: {}}", "replicaProgressThreshold: {type: Percent, value: 80}"))
	c.holdPods()
	c.release("v2")
	c.setReady("v2", 4)
	c.expect("v1 10 at 50.0%, v2 5 at 50.0%")
	c.expectPhase(v1alpha1.Paused, "")
}

func TestADeadRevisionGivesItsWeightAwayAndGetsItBack(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 75}, {pause: {}}", "dynamicStableScale: true"))
	c.release("v2")
	c.Run(time.Minute)
	c.holdPods()
	c.setReady("v2", 1)
	c.expect("v1 1 at 25.0%, v2 3 at 75.0%")
	c.setReady("v2", 0)
	c.expect("v1 4 at 100.0%, v2 3")
	c.setReady("v2", 3)
	c.expect("v1 4 at 25.0%, v2 3 at 75.0%")
}

func TestAPreviewGetsNothingFromADeadStable(t *testing.T) {
	c := running(t, withIngress, "strategy: {blueGreen: {autoPromotionEnabled: false}}")
	c.release("v2")
	c.setReady("v1", 0)
	c.expect("v1 4 at 100.0%, v2 4")
}

func TestAnAbortGrowsStableThenMovesThenDrains(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}", "dynamicStableScale: true", "abortScaleDownDelaySeconds: 10"))
	c.release("v2")
	c.Run(time.Minute)
	c.holdPods()
	c.abort()
	c.Run(time.Minute)
	c.expect("v1 4 at 50.0%, v2 2 at 50.0%")
	c.setReady("v1", 4)
	c.Run(9 * time.Second)
	c.expect("v1 4 at 100.0%, v2 2")
	c.Run(time.Second)
	c.expect("v1 4 at 100.0%")
	c.expectPhase(v1alpha1.Degraded, "aborted: by request")
}

func TestAReplacedCanaryHandsItsWeightToStable(t *testing.T) {
	c := running(t, withIngress, "replicas: 5", steps("{setWeight: 80}, {pause: {}}"))
	c.release("v2")
	c.holdPods()
	c.setReady("v1", 4)
	c.release("v3")
	c.Run(time.Minute)
	c.expect("v1 5 at 80.0%, v2 1 at 20.0%, v3 4")
	c.setReady("v3", 4)
	c.Run(time.Minute)
	c.expect("v1 5 at 20.0%, v3 4 at 80.0%")
}

func TestASurgeLimitSlicesABigStep(t *testing.T) {
	for _, replicas := range []int{3, 7, 40} {
		c := running(t, withIngress, fmt.Sprint("replicas: ", replicas), steps("{setWeight: 100}", `maxSurge: "10%"`, "dynamicStableScale: true"))
		c.StartDelay = func() time.Duration { return time.Second }
		c.release("v2")
		for range 600 {
			if c.Run(time.Second); len(c.Pods()) > replicas+(replicas+9)/10 {
				t.Fatalf("%d pods for %d replicas", len(c.Pods()), replicas)
			}
		}
		c.expect(fmt.Sprintf("v2 %d at 100.0%%", replicas))
	}
}

func TestPausesLastExactlyAsLongAsTheySay(t *testing.T) {
	for text, want := range map[string]time.Duration{`30`: 30 * time.Second, `"30"`: 30 * time.Second, `1h30m`: 90 * time.Minute, `500ms`: 500 * time.Millisecond} {
		c := running(t, withIngress, steps("{pause: {duration: "+text+"}}"))
		c.release("v2")
		c.Run(want - time.Microsecond)
		c.expectPhase(v1alpha1.Paused, want.String())
		c.Run(time.Microsecond)
		c.expectPhase(v1alpha1.Healthy, "")
	}
}

func TestSpecPausedHoldsTheReleaseButNotScaling(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {duration: 10}}"))
	c.release("v2")
	c.apply("paused: true", "replicas: 8")
	c.release("v3")
	c.Run(time.Hour)
	c.expect("v1 8 at 50.0%, v2 4 at 50.0%")
	c.apply("replicas: 2")
	c.expect("v1 2 at 50.0%, v2 1 at 50.0%")
	c.apply("paused: false")
	c.Run(time.Hour)
	c.expect("v3 2 at 100.0%")
}

func TestAnExperimentWithoutAnEndWaitsForAPromote(t *testing.T) {
	c := running(t, withIngress, steps("{experiment: {templates: [{name: new, specRef: canary, weight: 20}]}}, {pause: {}}"))
	c.release("v2")
	c.Run(time.Hour)
	c.expect("v1 4 at 80.0%, v2 1 at 20.0%")
	c.promote()
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	c.expectPhase(v1alpha1.Paused, "step 2/2")
}

func TestAFirstRevisionThatServesIsNotReplacedWithoutSteps(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 25}, {pause: {}}"))
	c.Edit(func(r *v1alpha1.Rollout) { r.Status.StableRS = "" })
	c.release("v2")
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestChangedStepsStartAgain(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 10}, {pause: {}}, {setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.promote()
	c.apply(steps("{setWeight: 20}, {pause: {}}, {setWeight: 50}, {pause: {}}"))
	c.expect("v1 4 at 80.0%, v2 2 at 20.0%")
}

func TestOnlyRecentRevisionsRollBackWithoutSteps(t *testing.T) {
	for image, want := range map[string]v1alpha1.Phase{"v1": v1alpha1.Paused, "v2": v1alpha1.Healthy, "v4": v1alpha1.Paused} {
		c := running(t, withIngress, "rollbackWindow: {revisions: 1}", steps("{pause: {}}"))
		for _, released := range []string{"v2", "v3"} {
			c.release(released)
			c.promote()
		}
		c.release(image)
		c.expectPhase(want, "")
	}
}

func TestTheDeadlineCountsOnlyWaitsForPodsWithoutProgress(t *testing.T) {
	c := running(t, withIngress, "progressDeadlineSeconds: 10", "progressDeadlineAbort: true", steps("{pause: {duration: 60}}, {setWeight: 50}"))
	c.holdPods()
	c.release("v2")
	c.Run(69 * time.Second)
	c.setReady("v2", 1)
	c.Run(9 * time.Second)
	c.expectPhase(v1alpha1.Progressing, "1 of 2 pods")
	c.Run(time.Second)
	c.expectPhase(v1alpha1.Degraded, "aborted: no progress for 10s")
	c.expect("v1 4 at 100.0%, v2 2")
}

func TestOldRevisionsPastTheLimitsGoSooner(t *testing.T) {
	c := running(t, withIngress, "revisionHistoryLimit: 1", steps("", "scaleDownDelaySeconds: 600", "scaleDownDelayRevisionLimit: 1"))
	for _, image := range []string{"v2", "v3", "v4"} {
		c.release(image)
	}
	c.Run(10 * time.Second)
	c.expect("v3 4, v4 4 at 100.0%")
	c.Run(time.Hour)
	if kept := c.ReplicaSets(); len(kept) != 2 || kept[0] != c.replicaSet("v3") {
		t.Errorf("%d ReplicaSets are kept, the oldest being %s", len(kept), kept[0].Name)
	}
}
