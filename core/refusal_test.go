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

// refusedEdits pass validation. The API server finds a child with their label invalid.
var refusedEdits = []string{
	"autoscaler: {metadata: {labels: {invalid: x}}}", "service: {metadata: {labels: {invalid: x}}}", refusedTemplate,
}

const refusedTemplate = "template: {metadata: {labels: {invalid: x}}}"

func withPolicy(t *testing.T, strategy string) cluster {
	c := running(t, withIngress, "autoscaler: {minReplicas: 1, maxReplicas: 30}", strategy)
	c.FindsInvalid = func(object k8s.Object) bool { return object.GetLabels()["invalid"] != "" }
	c.SetLoad(10)
	c.Settle()
	c.release("v2")
	c.Run(time.Hour)
	return c
}

func TestTheWayBackIsOpenUnderASpecThatOnlyTheAPIServerRefuses(t *testing.T) {
	for _, edit := range refusedEdits {
		for verb, strategy := range map[v1alpha1.Verb]string{v1alpha1.VerbRollback: steps(""), v1alpha1.VerbAbort: steps("{setWeight: 90}, {pause: {}}")} {
			t.Run(edit+string(verb), func(t *testing.T) {
				c := withPolicy(t, strategy)
				c.apply(edit)
				c.expectPhase(v1alpha1.Degraded, "is invalid")
				c.must(verb)
				c.expectMinimum("v1", 10)
				c.Run(time.Hour)
				c.expect("v1 10 at 100.0%")
				c.expectPhase(v1alpha1.Degraded, "is invalid")
			})
		}
	}
}

func TestASpecThatTheAPIServerRefusesHoldsTheReleaseUntilItDoesNot(t *testing.T) {
	for _, edit := range refusedEdits {
		c := withPolicy(t, steps("{setWeight: 20}, {pause: {duration: 2h}}, {setWeight: 50}, {pause: {}}"))
		c.apply(edit)
		c.Run(3 * time.Hour)
		c.expect("v1 8 at 80.0%, v2 2 at 20.0%")
		c.FindsInvalid = nil
		c.Run(time.Hour)
		if edit != refusedTemplate { // which begins its own release
			c.expect("v1 5 at 50.0%, v2 5 at 50.0%")
		}
		c.expectPhase(v1alpha1.Paused, "paused with")
	}
}

func TestARollbackDoesNotWaitForAnAutoscalerThatCannotBeMade(t *testing.T) {
	c := withPolicy(t, steps(""))
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { return kind == kinds.Autoscaler && creates }
	c.must(v1alpha1.VerbRollback)
	c.Run(time.Hour)
	c.expect("v1 10 at 100.0%")
}

func TestAnEditMendsAnAcceptedSpecThatAPolicyHasSinceOutlawed(t *testing.T) {
	c := running(t, withIngress, steps(""), "autoscaler: {maxReplicas: 30, metadata: {labels: {invalid: x}}}")
	c.Verifies, c.FindsInvalid = true, func(object k8s.Object) bool { return object.GetLabels()["invalid"] != "" }
	c.Delete(kinds.Autoscaler, c.replicaSet("v1").Name)
	c.Settle()
	c.expectPhase(v1alpha1.Degraded, "is invalid")
	c.apply("autoscaler: {metadata: {labels: null}}", "ingress: {hosts: [other.example.org]}")
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Healthy, "")
}

func TestARefusedTemplatePushesNoAbortedRevisionOutOfTheHistory(t *testing.T) {
	c := withPolicy(t, "{revisionHistoryLimit: 0, "+steps("{setWeight: 20}, {pause: {}}")+"}")
	c.abort()
	c.Run(time.Hour)
	c.apply(refusedTemplate)
	if status := c.Rollout().Status; !status.Abort || len(c.ReplicaSets()) != 2 {
		t.Errorf("there are %d revisions, and the abort is %t", len(c.ReplicaSets()), status.Abort)
	}
}
