package core_test

import (
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const labelled = "template: {metadata: {labels: {app: shop, app.kubernetes.io/version: one}}}"

func TestANameInSpecTrafficNeverMovesToANewImage(t *testing.T) {
	for _, name := range []string{"one", "latest", "1"} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, labelled, "traffic: [{revision: "+name+", weight: 100}]")
			c.release("v2")
			for _, happens := range []func(){func() {}, c.LoseStatus, c.Restore, func() { c.apply("minReadySeconds: 1") }} {
				happens()
				c.Run(time.Minute)
				c.expect("v1 4 at 100.0%, v2 1")
				c.expectPhase(v1alpha1.Paused, "spec.traffic holds "+c.replicaSet("v2").Name+" at 0.0%")
			}
		})
	}
}

func TestLatestMeansTheTemplateThatSpecTrafficWasEditedWith(t *testing.T) {
	c := running(t, withIngress, labelled, "traffic: [{revision: one, weight: 75}, {revision: latest, weight: 25}]")
	c.release("v2") // beside another name of stable, it can only mean the next
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	c.release("v3")
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%, v3 1")
	c.expectPhase(v1alpha1.Paused, "latest there still means "+c.replicaSet("v2").Name)
	c.apply("traffic: [{revision: one, weight: 50}, {revision: latest, weight: 50}]")
	c.expect("v1 4 at 50.0%, v2 1, v3 2 at 50.0%")
	c.release("v1")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	c.expectPhase(v1alpha1.Healthy, "")
}

func TestARetryStartsAtTheFirstStepWhateverWasSetByHand(t *testing.T) {
	c := running(t, withIngress, "replicas: 10", steps(twoPauses))
	c.release("v2")
	c.apply("traffic: [{revision: 1, weight: 25}, {revision: 2, weight: 75}]")
	c.abort()
	c.Run(time.Hour)
	c.must(v1alpha1.VerbRetry)
	for _, happens := range []func(){func() {}, c.LoseStatus, func() { c.apply("minReadySeconds: 1") }} {
		happens()
		c.Run(time.Hour)
		c.expect("v1 10 at 80.0%, v2 2 at 20.0%")
	}
	c.apply("traffic: [{revision: 1, weight: 30}, {revision: 2, weight: 70}]")
	c.Run(time.Hour)
	c.expect("v1 10 at 30.0%, v2 7 at 70.0%")
}

func TestAReplacedRevisionKeepsNoWeightUnwatchedInSilence(t *testing.T) {
	c := guarded(t, "traffic: [{revision: stable, weight: 50}, {revision: latest, weight: 50}]")
	c.release("v2")
	c.release("v3")
	c.Run(time.Minute)
	c.expect("v1 10 at 100.0%, v2 5, v3 1")
	c.apply("traffic: [{revision: stable, weight: 50}, {revision: 2, weight: 50}]")
	c.expectPhase(v1alpha1.Paused, "the checks watch only the latest")
}
