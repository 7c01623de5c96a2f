package core_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const background = "analysis: " + endlessCheck

// guarded returns a Rollout at rest behind a Skipper whose metrics can be read. No request comes until the test says so.
func guarded(t *testing.T, pieces ...string) cluster {
	c := running(t, append([]string{withIngress, "replicas: 10"}, pieces...)...)
	c.Verifies, c.Failing = true, func(image string) bool { return image == "bad" }
	c.apply("guard: {}")
	return c
}

func (c cluster) mostWeight(image string) (most float64) {
	for _, entry := range c.Rollout().Status.History {
		for _, change := range entry.Weights {
			if change.PodTemplateHash == c.replicaSet(image).Labels[v1alpha1.HashLabel] {
				most = max(most, change.After)
			}
		}
	}
	return most
}

func TestAGuardWithNoStepToWatchAddsASplit(t *testing.T) {
	for name, pieces := range map[string][]string{
		"no steps":           {steps("")},
		"all at once":        {steps("{setWeight: 100}, {pause: {duration: 5}}")},
		"a split after 100%": {steps("{setWeight: 0}, {setWeight: 100}, {setWeight: 50}")},
		"one batch":          {"strategy: {batches: {numBatches: 1}}"},
		"batches of one pod": {"strategy: {batches: {numBatches: 3}}", "replicas: 1"},
	} {
		t.Run(name, func(t *testing.T) {
			c := guarded(t, pieces...)
			c.RequestsPerSecond = 100
			c.release("bad")
			c.Run(time.Hour)
			if c.expectPhase(v1alpha1.Degraded, "more errors"); c.mostWeight("bad") != 10 {
				t.Errorf("the bad revision has had %v%%", c.mostWeight("bad"))
			}
			c.release("good")
			c.Run(time.Hour)
			if c.expectPhase(v1alpha1.Healthy, ""); c.Rollout().Status.Guard.Verdict != v1alpha1.GuardPassing {
				t.Errorf("the guard says %+v", c.Rollout().Status.Guard)
			}
		})
	}
}

func TestTheGuardsOwnSplitEndsWithAPerson(t *testing.T) {
	for name, command := range map[string]func(cluster){
		"a promote":        cluster.promote,
		"a full promotion": func(c cluster) { c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true }) },
		"no guard":         func(c cluster) { c.apply("guard: null") },
	} {
		t.Run(name, func(t *testing.T) {
			c := guarded(t, steps(""))
			c.release("v2")
			c.Run(time.Hour)
			c.expect("v1 10 at 90.0%, v2 1 at 10.0%")
			c.expectPhase(v1alpha1.Paused, "no data after 5m0s")
			command(c)
			c.Run(time.Hour)
			c.expect("v2 10 at 100.0%")
		})
	}
}

func TestARollbackInsideItsWindowWaitsForNoGuard(t *testing.T) {
	c := guarded(t, steps(toHalf), "rollbackWindow: {revisions: 1}")
	c.release("v2")
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	c.MetricsProblem = "it lacks the metric"
	c.Run(time.Hour)
	c.release("v1")
	c.expect("v1 10 at 100.0%, v2 10")
}

func TestAGuardThatCannotWorkSaysSoAndMovesNoWeight(t *testing.T) {
	for problem, set := range map[string]func(c cluster, broken bool){
		"--skipper-url":       func(c cluster, broken bool) { c.Verifies = !broken },
		"it lacks the metric": func(c cluster, broken bool) { c.MetricsProblem = map[bool]string{true: "it lacks the metric"}[broken] },
	} {
		t.Run(problem, func(t *testing.T) {
			c := guarded(t, steps(toHalf))
			set(c, true)
			c.apply("guard: {onNoData: Continue}")
			c.expectPhase(v1alpha1.Healthy, problem)
			c.release("v2")
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Degraded, problem)
			c.expect("v1 10 at 100.0%")

			set(c, false)
			c.Settle()
			c.expect("v1 10 at 50.0%, v2 5 at 50.0%")
		})
	}
}

func TestTheGuardsEvidenceOutlivesAFailover(t *testing.T) {
	c := guarded(t, steps(toHalf))
	c.apply("guard: {minRequests: 1000}")
	c.RequestsPerSecond = 100
	c.release("v2")
	c.Run(15 * time.Second)
	c.setReady("v2", 0)
	c.Run(time.Minute)
	c.setReady("v2", 2)
	c.setReady("v2", 5)
	c.Run(6 * time.Second)
	c.expectStep(v1alpha1.Paused, 1, "promote")
}

func TestAFlappingCanaryRunsIntoItsDeadline(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}, {pause: {duration: 60}}"), "progressDeadlineSeconds: 30", "progressDeadlineAbort: true")
	c.release("v2")
	for range 12 {
		c.setReady("v2", 0)
		c.Run(2 * time.Second)
		c.setReady("v2", 1)
		c.Run(2 * time.Second)
	}
	c.expectPhase(v1alpha1.Degraded, "aborted: no progress for 30s")
}

func TestTimeCountsOnlyWhileTheRevisionHasItsWeight(t *testing.T) {
	for name, pieces := range map[string][]string{
		"a pause":              {withIngress, steps("{setWeight: 25}, {pause: {duration: 60}}")},
		"a pause, no router":   {steps("{setWeight: 25}, {pause: {duration: 60}}")},
		"an experiment":        {withIngress, steps(`{experiment: {duration: 60s, templates: [{name: a, specRef: canary, weight: 25}]}}`)},
		"a blue-green preview": {withIngress, "strategy: {blueGreen: {autoPromotionSeconds: 60}}"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, pieces...)
			c.release("v2")
			step := *c.Rollout().Status.CurrentStepIndex
			c.Run(20 * time.Second)
			c.setReady("v2", 0)
			c.Run(5 * time.Minute)
			c.expectStep(v1alpha1.Progressing, step, "pods are ready")
			c.setReady("v2", 4)
			c.Run(39 * time.Second)
			if now := *c.Rollout().Status.CurrentStepIndex; now != step {
				t.Fatalf("it is at step %d after 59 s with its weight", now)
			}
			c.Run(time.Second)
			c.expectPhase(v1alpha1.Healthy, "")
		})
	}
}

func TestTheGuardPassesNoCanaryThatLacksItsWeight(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}, {pause: {duration: 60}}"))
	c.RequestsPerSecond = 1000
	c.release("v2")
	c.Run(10 * time.Second)
	c.setReady("v2", 0)
	c.Run(time.Hour)
	if c.expectStep(v1alpha1.Degraded, 1, "no progress"); c.Rollout().Status.Guard.Verdict != v1alpha1.GuardWatching {
		t.Errorf("the guard says %+v", c.Rollout().Status.Guard)
	}
}

func TestTheGuardsWaitForDataCountsOnlyWithTheWeight(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}"))
	c.apply("guard: {onNoData: Continue}")
	c.release("v2")
	c.setReady("v2", 0)
	c.Run(9 * time.Minute)
	c.setReady("v2", 1)
	c.Run(299 * time.Second)
	c.expect("v1 10 at 90.0%, v2 1 at 10.0%")
	c.Run(time.Second)
	c.expectPhase(v1alpha1.Healthy, "")
}

func TestTheGuardPassesNoCanaryThatServesForADeadStable(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}"))
	c.RequestsPerSecond = 100
	c.setReady("v1", 0)
	c.release("v2")
	c.Run(time.Hour)
	c.expectStep(v1alpha1.Paused, 0, "no data")
	c.promote()
	c.expectPhase(v1alpha1.Healthy, "")
}

func TestNoPromotionBeforeTheBackgroundAnalysisHasSucceeded(t *testing.T) {
	for strategy, held := range map[string]string{
		steps("{setWeight: 25}, {pause: {duration: 20}}", background):                   "v1 4 at 75.0%, v2 1 at 25.0%",
		steps("{setWeight: 25}, {setWeight: 100}, {pause: {duration: 20}}", background): "v1 4 at 75.0%, v2 1 at 25.0%",
		steps("", background): "v1 4 at 90.0%, v2 1 at 10.0%",
		steps("{setWeight: 100}", "analysis: {templates: [{templateName: endless}], startingStep: 1}"): "v1 4, v2 4 at 100.0%",
	} {
		t.Run(strategy, func(t *testing.T) {
			c := running(t, withIngress, strategy)
			c.release("v2")
			c.measure("background", v1alpha1.AnalysisError)
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Progressing, "waiting for the first success")
			c.expect(held)
			c.measure("background", v1alpha1.AnalysisSuccessful)
			c.Run(time.Hour)
			c.expect("v2 4 at 100.0%")
		})
	}
}

func TestASuccessWithoutTheRevisionIsNoEvidence(t *testing.T) {
	t.Run("before it serves", func(t *testing.T) {
		c := running(t, withIngress, steps("{setWeight: 25}", "analysis: "+onceCheck))
		c.holdPods()
		c.release("v2")
		c.measure("background", v1alpha1.AnalysisSuccessful)
		c.setReady("v2", 1)
		c.expectPhase(v1alpha1.Progressing, "waiting for the first success")
		c.StartDelay = nil
		c.measure("background", v1alpha1.AnalysisSuccessful)
		c.expectPhase(v1alpha1.Healthy, "")
	})
	t.Run("after a failover", func(t *testing.T) {
		c := running(t, withIngress, steps("{setWeight: 25}, {analysis: "+onceCheck+"}"))
		c.release("v2")
		c.setReady("v2", 0)
		c.measure("step-1", v1alpha1.AnalysisSuccessful)
		c.setReady("v2", 1)
		c.expectStep(v1alpha1.Progressing, 1, "is running")
		c.measure("step-1", v1alpha1.AnalysisSuccessful)
		c.expectPhase(v1alpha1.Healthy, "")
	})
	t.Run("on idle pods", func(t *testing.T) {
		c := running(t, withIngress, steps("{setCanaryScale: {replicas: 1}}, {pause: {duration: 30}}, {setWeight: 25}", background))
		c.release("v2")
		c.measure("background", v1alpha1.AnalysisSuccessful)
		c.Run(time.Hour)
		c.expectPhase(v1alpha1.Progressing, "waiting for the first success")
	})
	t.Run("but a failure is", func(t *testing.T) {
		c := running(t, withIngress, steps("{setWeight: 25}", background))
		c.holdPods()
		c.release("v2")
		c.measure("background", v1alpha1.AnalysisFailed)
		c.expectPhase(v1alpha1.Degraded, "aborted")
	})
}

func TestAFailedAnalysisWithdrawsAWeightThatWasSetByHand(t *testing.T) {
	const byHand = "traffic: [{revision: stable, weight: 70}, {revision: latest, weight: 30}]"
	for name, edits := range map[string][]string{
		"in mid-release": {"", byHand},
		"from the start": {byHand, ""},
		"all at once":    {"{replicas: 1, traffic: [{revision: stable, weight: 100}]}", "{replicas: 1, traffic: [{revision: latest, weight: 100}]}"},
		"all of it":      {"", "traffic: [{revision: latest, weight: 100}]"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps(toHalf, background))
			c.apply(edits[0])
			c.release("v2")
			c.apply(edits[1])
			c.Run(time.Hour)
			c.measure("background", v1alpha1.AnalysisFailed)
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Degraded, "aborted: AnalysisRun")
			c.expect(fmt.Sprint("v1 ", *c.Rollout().Spec.Replicas, " at 100.0%"))
		})
	}
}

func TestAFullPromotionThatSpecTrafficOverridesEndsNoCheck(t *testing.T) {
	c := guarded(t, steps(toHalf))
	c.release("bad")
	c.apply("traffic: [{revision: stable, weight: 70}, {revision: latest, weight: 30}]")
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	c.RequestsPerSecond = 100
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Degraded, "more errors")
}

func TestABackgroundAnalysisThatCannotHaveASplit(t *testing.T) {
	c := running(t, steps("", background, "maxSurge: 0"), "replicas: 1")
	c.release("v2")
	c.Run(time.Hour)
	c.expect("v2 1")
	c.expectPhase(v1alpha1.Progressing, "waiting for the first success")
	c.apply("replicas: 0")
	c.expectPhase(v1alpha1.Paused, "no pod to measure")
}

func TestNeitherTimeNorASuccessCountsWhileSomethingElseWithholdsTheWeight(t *testing.T) {
	for name, edits := range map[string][2]string{
		"a pause after a failover": {"paused: true", "paused: false"},
		"a wrong spec":             {"ingress: {backendPort: 1}", withIngress},
		"spec.traffic":             {"traffic: [{revision: stable, weight: 100}]", "traffic: null"},
		"no replicas":              {"replicas: 0", "replicas: 4"},
	} {
		for _, step := range []string{"{analysis: " + onceCheck + "}", "{pause: {duration: 600}}, {analysis: " + onceCheck + "}"} {
			t.Run(name+step, func(t *testing.T) {
				c := running(t, withIngress, steps("{setWeight: 25}, "+step))
				c.release("v2")
				c.setReady("v2", 0)
				c.apply(edits[0])
				if c.Run(time.Hour); c.run("step-1") != nil {
					c.measure("step-1", v1alpha1.AnalysisSuccessful)
				}
				c.apply(edits[1])
				c.Run(time.Minute)
				if status := c.Rollout().Status; status.StableRS == status.CurrentPodHash || *status.CurrentStepIndex != 1 {
					t.Errorf("it is at step %d: %s", *status.CurrentStepIndex, status.Message)
				}
			})
		}
	}
}

func TestATemplateThatComesAtZeroReplicasStillHasItsChecksToPass(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}"))
	c.apply("replicas: 0", "guard: {onNoData: Continue}")
	c.release("bad")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Paused, "no pod to measure")
	c.RequestsPerSecond = 100
	c.apply("replicas: 10")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Degraded, "more errors")
}

func TestAFailedRevisionDoesNotComeBackUnchecked(t *testing.T) {
	t.Run("through the rollback window", func(t *testing.T) {
		c := guarded(t, steps("{setWeight: 10}"), "rollbackWindow: {revisions: 2}")
		c.RequestsPerSecond = 100
		for _, image := range []string{"bad", "good", "bad"} {
			c.release(image)
			c.Run(time.Hour)
		}
		c.expectPhase(v1alpha1.Degraded, "more errors")
	})
	for _, next := range []string{"v1", "good"} {
		t.Run("through spec.traffic, with the template "+next, func(t *testing.T) {
			c := guarded(t, steps(toHalf))
			c.release("bad")
			c.apply("traffic: [{revision: 1, weight: 70}, {revision: 2, weight: 30}]")
			c.RequestsPerSecond = 100
			c.Run(time.Hour)
			c.release(next)
			c.Run(time.Hour)
			if next == "v1" {
				c.expectPhase(v1alpha1.Healthy, "has set it aside")
			} else {
				c.expectPhase(v1alpha1.Degraded, "this revision was aborted or rolled back")
			}
			c.expect("v1 10 at 100.0%")
		})
	}
}

func TestTheGuardsDoubtKeepsTheSplitUnlessAPersonPromotes(t *testing.T) {
	for step, want := range map[string]string{
		"{analysis: " + onceCheck + "}": "v1 10 at 90.0%, v2 1 at 10.0%",
		"{pause: {}}":                   "v1 10, v2 10 at 100.0%",
	} {
		c := guarded(t, steps("{setWeight: 10}, "+step))
		c.RequestsPerSecond = 100
		c.release("v2")
		c.Run(30 * time.Second)
		c.MetricsProblem = "it cannot be read"
		if c.promote(); c.run("step-1") != nil {
			c.measure("step-1", v1alpha1.AnalysisSuccessful)
		}
		c.expect(want)
	}
}

func TestAnExperimentThatSpecTrafficHasInterruptedStartsAnew(t *testing.T) {
	c := running(t, withIngress, steps(`{experiment: {duration: 60s, templates: [{name: a, specRef: canary, weight: 25}]}}`))
	c.release("v2")
	c.apply("traffic: [{revision: stable, weight: 100}]")
	c.Run(time.Hour)
	c.apply("traffic: null")
	c.Run(59 * time.Second)
	c.expectStep(v1alpha1.Progressing, 0, "the experiment is running")
}

func TestAHoldOnTheWayToAllRequestsKeepsItsWeightUnderTheGuard(t *testing.T) {
	c := guarded(t, steps(""))
	c.RequestsPerSecond = 1000
	c.release("v2")
	c.holdPods()
	c.Run(10 * time.Second)
	c.setReady("v2", 7)
	c.apply("paused: true")
	c.Run(time.Hour)
	c.expect("v1 10 at 30.0%, v2 7 at 70.0%")
}
