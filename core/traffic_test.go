package core_test

import (
	"testing"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// threeRevisions has v1 serving, v2 scaled to zero, and v3 waiting with one pod.
func threeRevisions(t *testing.T, pieces ...string) cluster {
	c := running(t, append(pieces, withIngress, "traffic: [{revision: 1, weight: 100}]")...)
	c.release("v2")
	c.Run(time.Hour)
	c.release("v3")
	return c
}

func TestTrafficIsNormalisedToHundredths(t *testing.T) {
	for targets, want := range map[string]string{
		"{revision: 1, weight: 49.2}, {revision: 3, weight: 50.8}":                                  "v1 4 at 49.2%, v3 3 at 50.8%",
		"{revision: stable, weight: 99.9}, {revision: latest, weight: 0.1}":                         "v1 4 at 99.9%, v3 1 at 0.1%",
		`{revision: 1, weight: 1}, {revision: "2", weight: 1}, {revision: 3, weight: 1}`:            "v1 4 at 33.33%, v2 2 at 33.34%, v3 2 at 33.33%",
		"{revision: 1, weight: 1e308}, {revision: stable, weight: 1e308}, {revision: 2, weight: 0}": "v1 4 at 100.0%, v3 1",
	} {
		c := threeRevisions(t)
		c.apply("traffic: [" + targets + "]")
		c.expect(want)
		c.expectPhase(v1alpha1.Paused, "spec.traffic holds")
	}
}

func TestAnUnreadyRevisionHoldsUpOnlyItsOwnShare(t *testing.T) {
	c := threeRevisions(t)
	c.holdPods()
	c.apply("traffic: [{revision: 2, weight: 50}, {revision: 3, weight: 50}]")
	c.setReady("v3", 2)
	c.expect("v1 4 at 50.0%, v2 2, v3 2 at 50.0%")
	c.expectPhase(v1alpha1.Progressing, c.replicaSet("v2").Name+": 0 of 2 pods are ready")
}

func TestARevisionComesBackOnlyOnceItsEndpointsAreEmpty(t *testing.T) {
	c := threeRevisions(t)
	c.apply("traffic: [{revision: 3, weight: 100}]", "lifecycle: {scaledownTTLSeconds: 0}", "strategy: {canary: {scaleDownDelaySeconds: 1}}")
	c.HoldEndpoints = true
	c.Run(2 * time.Second) // its pods go, and its Service not yet
	c.apply("traffic: [{revision: 1, weight: 100}]")
	c.expect("v3 4 at 100.0%")
	c.expectPhase(v1alpha1.Progressing, "to leave its endpoints")
	c.HoldEndpoints = false
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
}

func TestAnUnknownRevisionLeavesTheTrafficAsItWas(t *testing.T) {
	c := threeRevisions(t)
	c.apply("traffic: [{revision: 1, weight: 70}, {revision: 3, weight: 30}]")
	c.apply("traffic: [{revision: 1, weight: 10}, {revision: v9, weight: 90}]")
	c.Run(time.Hour)
	c.expect("v1 4 at 70.0%, v3 2 at 30.0%")
	c.expectPhase(v1alpha1.Degraded, "spec.traffic[1].revision")
}

func TestARevisionWithoutTrafficKeepsItsPodsForTheTTL(t *testing.T) {
	c := threeRevisions(t, "lifecycle: {scaledownTTLSeconds: 100}")
	c.apply("traffic: [{revision: 3, weight: 100}]")
	if stable := c.Rollout().Status.StableRS; stable != c.replicaSet("v3").Labels[v1alpha1.HashLabel] {
		t.Errorf("%s is stable", stable)
	}
	c.Run(100 * time.Second)
	c.expect("v1 4, v3 4 at 100.0%")
	c.Run(30 * time.Second)
	c.expect("v3 4 at 100.0%")
}

func TestRemovingTrafficHandsBackWithoutAJumpOrASkippedPause(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 10}, {pause: {}}, {setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.promote()
	c.apply("traffic: [{revision: 1, weight: 40}, {revision: 2, weight: 60}]")
	c.apply("traffic: null")
	c.expect("v1 4 at 40.0%, v2 3 at 60.0%")
	c.expectPhase(v1alpha1.Paused, "step 4/4")

	c.apply("traffic: [{revision: 1, weight: 70}, {revision: 2, weight: 30}]")
	c.apply("traffic: null")
	c.expect("v1 4 at 70.0%, v2 3 at 30.0%")
	c.expectPhase(v1alpha1.Paused, "step 2/4")
}

func TestAWeightThatTrafficLeavesBehindKeepsItsPods(t *testing.T) {
	for _, strategy := range []string{
		steps("{setCanaryScale: {replicas: 1}}, {pause: {}}"),
		"strategy: {blueGreen: {previewReplicaCount: 1, autoPromotionEnabled: false}}",
	} {
		c := running(t, withIngress, strategy)
		c.release("v2")
		c.apply("traffic: [{revision: 1, weight: 25}, {revision: 2, weight: 75}]")
		c.apply("traffic: null")
		c.Run(time.Hour)
		c.expect("v1 4 at 25.0%, v2 3 at 75.0%")
	}
}

func (c cluster) expectMinimum(image string, want int32) {
	c.t.Helper()
	if got := *c.Get(kinds.Autoscaler, c.replicaSet(image).Name).(*autoscalingv2.HorizontalPodAutoscaler).Spec.MinReplicas; got != want {
		c.t.Fatalf("the autoscaler of %s has a minimum of %d, want %d", image, got, want)
	}
}

func TestPrescalingAsksForWhatTheShareNeedsAndNoMore(t *testing.T) {
	for bounds, want := range map[string]string{"minReplicas: 10, maxReplicas: 30": "v1 10, v2 12 at 100.0%", "minReplicas: 10, maxReplicas: 10": "v1 10, v2 10 at 100.0%"} {
		c := running(t, withIngress, "autoscaler: {"+bounds+"}", "traffic: [{revision: 1, weight: 1}]")
		c.release("v2")
		c.apply("traffic: [{revision: 1, weight: 90}, {revision: 2, weight: 10}]")
		c.Run(time.Hour)
		for range 3 {
			c.apply("traffic: [{revision: 2, weight: 100}]")
			c.expect(want)
			c.apply("traffic: [{revision: 1, weight: 10}, {revision: 2, weight: 90}]")
		}
	}
}

func TestPrescalingDoesNotCompoundOverSteps(t *testing.T) {
	c := running(t, withIngress, "replicas: 20", "autoscaler: {maxReplicas: 100}", steps("{setWeight: 1}, {setWeight: 33}, {setWeight: 50}, {setWeight: 66}"))
	c.release("v2")
	c.expect("v1 20, v2 20 at 100.0%")
}

func TestPrescalingGrowsARevisionBeforeTrafficReturnsAndThenLetsGo(t *testing.T) {
	c := running(t, withIngress, "autoscaler: {minReplicas: 3, maxReplicas: 30}", steps("{setWeight: 100}, {pause: {}}"))
	c.SetLoad(20)
	c.Settle()
	c.release("v2")
	c.Run(time.Hour)
	c.expect("v1 3, v2 20 at 100.0%")
	c.holdPods()
	c.abort()
	c.Run(time.Hour)
	c.expect("v1 20 at 15.0%, v2 17 at 85.0%")
	c.setReady("v1", 20)
	c.Run(10*time.Minute - time.Second)
	c.expectMinimum("v1", 20)
	c.Run(time.Second)
	c.expectMinimum("v1", 3)
	c.expect("v1 20 at 100.0%")
}

func TestAMinimumFromAQuietHourIsNoMeasureOfTheLoad(t *testing.T) {
	c := running(t, withIngress, "replicas: 2", "autoscaler: {maxReplicas: 30}", steps("{setWeight: 90}, {pause: {}}"))
	c.release("v2")
	c.promote() // raises v2's minimum to 2, for the next 10 minutes
	c.SetLoad(20)
	c.Run(time.Minute)
	c.release("v3")
	c.expect("v2 2 at 10.0%, v3 18 at 90.0%")
	c.holdPods()
	c.abort()
	c.expect("v2 20 at 10.0%, v3 18 at 90.0%")
}

func TestAnExplicitlySizedCanaryWithAllRequestsIsTheMeasureForAnAbort(t *testing.T) {
	c := running(t, withIngress, "autoscaler: {maxReplicas: 30}", steps("{setCanaryScale: {replicas: 20}}, {setWeight: 100}, {pause: {}}"))
	c.SetLoad(20)
	c.Settle()
	c.release("v2")
	c.Run(time.Hour)
	c.holdPods()
	c.abort()
	c.expect("v1 20 at 5.0%, v2 20 at 95.0%")
}

func TestWithoutPrescalingTheAutoscalersMinimumCarriesAnyWeight(t *testing.T) {
	c := running(t, withIngress, "replicas: 20", "autoscaler: {minReplicas: 2, maxReplicas: 30, prescaling: {enabled: false}}")
	c.release("v2")
	c.expect("v1 20, v2 2 at 100.0%")
}
