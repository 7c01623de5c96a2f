package core_test

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (c cluster) hash(image string) string {
	return c.replicaSet(image).Labels[v1alpha1.HashLabel]
}

func (c cluster) rollBack(image string) {
	c.t.Helper()
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: c.hash(image)}); refusal != "" {
		c.t.Fatalf("the rollback is refused: %s", refusal)
	}
}

// promoted makes an image stable, whatever the steps.
func (c cluster) promoted(image string) {
	c.release(image)
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
}

func TestARollbackWaitsForNothingButPods(t *testing.T) {
	for name, before := range map[string]func(cluster){
		"at rest":            func(cluster) {},
		"paused by hand":     func(c cluster) { c.apply("paused: true") },
		"an invalid spec":    func(c cluster) { c.apply("selector: {matchLabels: {app: typo}}") },
		"weights by hand":    func(c cluster) { c.apply("traffic: [{revision: 2, weight: 100}]") },
		"a blind guard":      func(c cluster) { c.MetricsProblem = "it lacks the metric" },
		"a stalled Skipper":  func(c cluster) { c.HoldRouter = true },
		"a return under way": func(c cluster) { c.release("v1"); c.apply("paused: true") },
	} {
		t.Run(name, func(t *testing.T) {
			c := guarded(t, steps(twoPauses))
			c.promoted("v2")
			before(c)
			began := c.Now
			c.rollBack("v1")
			if c.expect("v1 10 at 100.0%, v2 10"); c.Now != began {
				t.Errorf("it took %s", c.Now.Sub(began))
			}
			c.expectEvent("RolloutRolledBack", byOncall)
			c.expectSwitchBy(byOncall)
			c.HoldRouter = false
			c.Run(time.Hour)
			c.expect("v1 10 at 100.0%")
		})
	}
}

func TestARollbackLastsUntilAnotherTemplate(t *testing.T) {
	for name, pieces := range map[string][]string{
		"Ingress":     {withIngress, steps(twoPauses)},
		"no router":   {steps(twoPauses)},
		"fixed names": {steps(twoPauses, "stableService: stable, canaryService: canary, trafficRouting: {smi: {}}")},
		"blue-green":  {"strategy: {blueGreen: {activeService: stable, autoPromotionEnabled: false}}"},
	} {
		t.Run(name, func(t *testing.T) {
			c, allOnV1 := running(t, pieces...), "v1 4 at 100.0%"
			if name == "no router" {
				allOnV1 = "v1 4"
			}
			c.promoted("v2")
			c.Run(time.Hour)
			c.rollBack("v1")
			for _, happens := range []func(){func() {}, c.LoseStatus, c.Restore, func() { c.apply("minReadySeconds: 1") }} {
				happens()
				c.Run(time.Hour)
				c.expect(allOnV1)
				c.expectPhase(v1alpha1.Degraded, "rolled back to "+c.replicaSet("v1").Name+" by request of oncall: why not")
			}
			if previous := c.Rollout().Status.PreviousStableRS; previous != "" {
				t.Errorf("another rollback would go to %s", previous)
			}

			c.release("v1")
			c.expectPhase(v1alpha1.Healthy, "")
			c.expect(allOnV1)
			c.release("v3")
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Paused, "promote to go on")
		})
	}
}

func TestARollbackMovesWeightAsItsPodsGetReady(t *testing.T) {
	c := running(t, withIngress, steps("", "stableService: stable"))
	c.release("v2")
	c.Run(time.Hour)
	c.holdPods()
	c.rollBack("v1")
	c.expect("v1 4, v2 4 at 100.0%")
	c.setReady("v1", 1)
	c.expect("v1 4 at 25.0%, v2 4 at 75.0%")
	c.expectSelected("stable", "v2") // its clients would all land on one pod
	c.setReady("v1", 4)
	c.expect("v1 4 at 100.0%, v2 4")
	c.expectSelected("stable", "v1")
}

func TestARollbackPastAReleaseFreesAFixedNameFirst(t *testing.T) {
	c := running(t, "replicas: 10", steps(twoPauses, "stableService: stable, canaryService: canary, dynamicStableScale: true, trafficRouting: {smi: {}}"))
	c.promoted("v2")
	c.Run(time.Hour)
	c.release("v3")
	c.Run(time.Hour)
	c.rollBack("v1")
	c.expect("v1 10, v2 10 at 100.0%, v3 2")
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbRetry}); !strings.Contains(refusal, "has yet to move") {
		t.Errorf("a retry meanwhile gets %q", refusal)
	}
	c.release("v4") // it waits for the name too
	c.Run(time.Hour)
	c.expect("v1 8 at 80.0%, v4 2 at 20.0%")
}

func TestOnlyARevisionThatHasBeenStableIsAWayBack(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses), "revisionHistoryLimit: 2")
	c.promoted("v2")
	for _, image := range []string{"v3", "v4", "v5", "v6"} {
		c.release(image)
		c.abort()
		c.Run(time.Hour)
	}
	for _, image := range []string{"v5", "v6"} {
		if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: c.hash(image)}); !strings.Contains(refusal, "never been stable") {
			t.Errorf("%s: got %q", image, refusal)
		}
	}
	c.rollBack("v1") // the aborted ones have not pushed it out of the history
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	c.rollBack("v2") // by name, a person can take a rollback back
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
}

func TestSpecTrafficDoesNotBringBackWhatWasWithdrawn(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses))
	c.promoted("v2")
	c.apply("traffic: [{revision: 2, weight: 100}]")
	c.rollBack("v1")
	c.release("v1")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "has set it aside")
	c.release("v3")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Degraded, "was aborted or rolled back")
	c.expect("v1 4 at 100.0%")

	c.apply("traffic: [{revision: stable, weight: 25}, {revision: " + c.Rollout().Status.StableRS + ", weight: 0}, {revision: latest, weight: 75}]")
	c.expect("v1 4 at 25.0%, v3 3 at 75.0%")
	c.apply("traffic: [{revision: stable, weight: 25}, {revision: " + c.hash("v3") + ", weight: 75}]")
	c.abort()
	c.release("v4")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
}

func TestARollbackKeepsTheSizeAndBoundsThatCameSince(t *testing.T) {
	c := running(t, withIngress, "replicas: 1", "autoscaler: {minReplicas: 2, maxReplicas: 4}")
	c.release("v2")
	c.Run(time.Hour)
	c.apply("autoscaler: {minReplicas: 6, maxReplicas: 12}")
	c.Run(time.Hour)
	c.rollBack("v1")
	c.Run(time.Hour)
	c.expect("v1 6 at 100.0%")

	c.apply("autoscaler: null")
	c.rollBack("v2")
	c.Run(time.Hour)
	c.expect("v2 6 at 100.0%")
}

func TestAnUndoPassesAPauseByHand(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses))
	c.release("v2")
	c.apply("paused: true")
	c.release("v1")
	c.expect("v1 4 at 100.0%, v2 1")
}

func (c cluster) expectSelected(service, image string) {
	c.t.Helper()
	if got := c.Get(kinds.Service, service).(*corev1.Service).Spec.Selector[v1alpha1.HashLabel]; got != c.hash(image) {
		c.t.Errorf("the Service %s selects %s, not %s", service, got, image)
	}
}

func TestAWaitingAbortComesBeforeAPauseThatHasRunOut(t *testing.T) {
	for name, pieces := range map[string][]string{
		"blue-green":      {"strategy: {blueGreen: {autoPromotionSeconds: 60}}"},
		"a canary of one": {"replicas: 1", steps("{setWeight: 10}, {pause: {duration: 60}}")},
	} {
		for _, verb := range []v1alpha1.Verb{v1alpha1.VerbAbort, v1alpha1.VerbRollback} {
			c := running(t, append(pieces, withIngress)...)
			c.release("v2")
			c.Now = c.Now.Add(time.Hour) // the controller is away
			if refusal := c.send(v1alpha1.Command{Verb: verb, To: c.hash("v1")}); refusal != "" || c.mostWeight("v2") > 10 {
				t.Errorf("%s, %s: v2 has had %v%%, and the refusal is %q", name, verb, c.mostWeight("v2"), refusal)
			}
		}
	}
}

func TestStablesTemplateTakesAWeightSetByHandAway(t *testing.T) {
	for name, before := range map[string]func(cluster){
		"as it is":                  func(cluster) {},
		"paused":                    func(c cluster) { c.apply("paused: true") },
		"in the middle of an abort": func(c cluster) { c.holdPods(); c.abort() },
	} {
		for _, revision := range []string{"2", "latest"} {
			t.Run(name+", as "+revision, func(t *testing.T) {
				c := running(t, withIngress, "replicas: 10", steps(twoPauses, "dynamicStableScale: true"))
				c.release("v2")
				c.apply("traffic: [{revision: stable, weight: 20}, {revision: " + revision + ", weight: 80}]")
				c.Run(time.Hour)
				before(c)
				c.release("v1")
				c.setReady("v1", 10)
				c.Run(time.Hour)
				c.expect("v1 10 at 100.0%")
			})
		}
	}
}

func TestTheWayBackIsOpenFromAWeightForAnEarlierRevision(t *testing.T) {
	for _, verb := range []v1alpha1.Verb{v1alpha1.VerbAbort, v1alpha1.VerbRollback} {
		c := running(t, withIngress)
		c.release("v2")
		c.apply("traffic: [{revision: 1, weight: 75}, {revision: 2, weight: 25}]")
		if refusal := c.send(v1alpha1.Command{Verb: verb, To: c.hash("v2")}); refusal != "" {
			t.Errorf("%s: %s", verb, refusal)
		}
		c.Run(time.Hour)
		c.expect("v2 4 at 100.0%")
	}
}

func TestAReleaseFromBeforeThereWereRecordsIsNoWayBack(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses))
	c.release("v2")
	for _, set := range c.ReplicaSets() {
		set = set.DeepCopy()
		delete(set.Annotations, names.StandingAnnotation)
		delete(set.Annotations, names.VerdictAnnotation)
		c.Put(kinds.ReplicaSet, set)
	}
	c.abort()
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: c.hash("v2")}); !strings.Contains(refusal, "never been stable") {
		t.Errorf("got %q", refusal)
	}
}

func TestARollbackThatNamesNoRevisionIsAPlainOne(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	expectRollback := func(refusal string) {
		t.Helper()
		c.edit(func(r *v1alpha1.Rollout) {
			r.Status.Command = &v1alpha1.Command{ID: c.Now.String(), Verb: v1alpha1.VerbRollback}
		})
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")
		if log := c.Rollout().Status.Commands; log[len(log)-1].Refusal != refusal {
			t.Fatalf("got %+v, want the refusal %q", log[len(log)-1], refusal)
		}
	}
	expectRollback("there is no previous stable revision")
	c.release("v2")
	expectRollback("")
	c.release("v3")
	c.Run(time.Hour)
	c.promote()
	c.Run(time.Hour)
	c.expect("v3 4 at 100.0%")
	expectRollback("")
	expectRollback(c.replicaSet("v1").Name + " is stable already")
}
