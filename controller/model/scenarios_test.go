package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	scenarioSpec = `
replicas: 1
revisionHistoryLimit: 10
selector: {matchLabels: {app: shop}}
template:
  metadata: {labels: {app: shop}}
  spec: {containers: [{name: app, image: v1, ports: [{containerPort: 8080}]}]}
`
	withIngress = `ingress: {hosts: [shop.example.org], backendPort: 8080}`
)

// scenario is a history that is too rare for the random ones, written out. Revisions go by their image.
// Scripts use only the helpers below, and nothing runs between their lines.
type scenario struct {
	t   *testing.T
	sim *simulation
}

// The parts of the cluster, for run.
var (
	theReplicaSets = (*Cluster).syncReplicaSets
	thePods        = (*Cluster).syncPods
	theEndpoints   = (*Cluster).syncEndpoints
	theAutoscalers = (*Cluster).syncAutoscalers
	theRouter      = (*Cluster).pollRouter
	theCache       = (*Cluster).deliverAll
	onePass        = (*Cluster).pass

	theCacheButEndpoints = func(c *Cluster) {
		for _, r := range c.records {
			if r.kind != kinds.EndpointSlice {
				r.refresh()
			}
		}
	}
)

// play runs a script under the promises' checks, from a cluster in which v1 is stable and the spec is some
// pieces of YAML laid over scenarioSpec. Like a random history, it must then end up as the spec says.
func play(t *testing.T, pieces []string, script func(scenario)) {
	t.Helper()
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	overlay(t, rollout, append([]string{scenarioSpec}, pieces...))
	c := New(rollout, spec.Options{})
	c.Verifies = rollout.Spec.Ingress != nil
	c.PutUserObjects(podLabels)
	sim := &simulation{Cluster: c}
	sim.watch()
	defer func() {
		if value := recover(); value != nil {
			if _, broken := value.(violation); !broken {
				panic(value)
			}
			t.Error(value)
		}
		if t.Failed() {
			t.Log("\n" + sim.transcript())
		}
	}()
	s := scenario{t, sim}
	s.wait(time.Hour)
	script(s)
	sim.converge()
}

func overlay(t *testing.T, rollout *v1alpha1.Rollout, pieces []string) {
	t.Helper()
	for _, piece := range pieces {
		if err := yaml.UnmarshalStrict([]byte(piece), &rollout.Spec); err != nil {
			t.Fatal(err)
		}
	}
}

func (s scenario) apply(pieces ...string) {
	s.sim.say("%s", strings.Join(pieces, ", "))
	s.sim.Edit(func(r *v1alpha1.Rollout) { overlay(s.t, r, pieces) })
}

func (s scenario) release(image string) {
	s.sim.setImage(image)
}

func (s scenario) restartPodsOlderThan(age time.Duration) {
	s.apply("restartAt: " + s.sim.Now.Add(-age).Format(time.RFC3339))
}

func (s scenario) promote() {
	s.sim.promote()
}

// run runs some parts of the cluster once each, in this order.
func (s scenario) run(parts ...func(*Cluster)) {
	for _, part := range parts {
		part(s.sim.Cluster)
		s.sim.checkMoment()
	}
}

// settle runs all parts until nothing happens without time passing, and returns when something next will.
// By then no request may be lost, whatever setReady has broken.
func (s scenario) settle() time.Time {
	for range 1000 {
		quiet, next := s.sim.Turn()
		if quiet {
			s.sim.faultAt = time.Time{}
		}
		s.sim.checkMoment()
		if quiet {
			return next
		}
	}
	panic(violation("P6: the controller keeps writing: " + s.sim.Rollout().Status.Message))
}

// wait lets time pass, settling at each moment at which something happens.
func (s scenario) wait(duration time.Duration) {
	end := s.sim.Now.Add(duration)
	for next := s.settle(); s.sim.Now.Before(end); next = s.settle() {
		s.sim.Now = earliest(next, end)
	}
}

// skip lets time pass while nothing runs.
func (s scenario) skip(duration time.Duration) {
	s.sim.Now = s.sim.Now.Add(duration)
}

// holdPods keeps the pods that start from now on from getting ready, until setReady.
func (s scenario) holdPods() {
	s.sim.StartDelay = func() time.Duration { return 1000 * time.Hour }
}

func (s scenario) setReady(image string, ready bool) {
	s.sim.say("ready: %t for %s", ready, image)
	if !ready {
		s.sim.excuse()
	}
	for _, pod := range s.pods(image) {
		s.sim.SetReady(pod, ready)
	}
}

func (s scenario) setLoad(pods int32) {
	s.sim.SetLoad(pods)
}

// refuse makes the controller's writes of one kind fail, or with nil of none.
func (s scenario) refuse(refused *k8s.Kind) {
	s.sim.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == refused }
}

// pods leaves out those that are stopping.
func (s scenario) pods(image string) []*corev1.Pod {
	return slices.DeleteFunc(s.sim.Pods(), func(pod *corev1.Pod) bool {
		return pod.Spec.Containers[0].Image != image || pod.DeletionTimestamp != nil
	})
}

// expect compares every revision that has a size or a route with text such as "v1 4 at 100.0%, v2 1 by header, v3 1".
func (s scenario) expect(want string) {
	s.t.Helper()
	var revisions []string
	for _, replicaSet := range s.sim.ReplicaSets() {
		hash, routes := replicaSet.Labels[v1alpha1.HashLabel], ""
		if weight := s.sim.Weights()[hash]; weight > 0 {
			routes = " at " + weight.String()
		}
		if slices.Contains(s.sim.Routes().Matched, replicaSet.Name) {
			routes += " by header"
		}
		if size := *replicaSet.Spec.Replicas; size > 0 || routes != "" {
			revisions = append(revisions, fmt.Sprintf("%s %d%s", replicaSet.Spec.Template.Spec.Containers[0].Image, size, routes))
		}
	}
	if got := strings.Join(revisions, ", "); got != want {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

func (s scenario) expectWeight(image string, percent float64) {
	s.t.Helper()
	if got := s.sim.Weights()[s.pods(image)[0].Labels[v1alpha1.HashLabel]]; got.Percent() != percent {
		s.t.Errorf("%s has %s, want %v%%", image, got, percent)
	}
}

// expectReady counts pods, because an eviction does not show in a revision's size.
func (s scenario) expectReady(image string, atLeast int) {
	s.t.Helper()
	if got := len(slices.DeleteFunc(s.pods(image), func(pod *corev1.Pod) bool { return !isReady(pod) })); got < atLeast {
		s.t.Errorf("%s has %d ready pods, want at least %d", image, got, atLeast)
	}
}

func TestARevisionIsWantedAgainWhileItsLastPodStops(t *testing.T) {
	play(t, []string{withIngress, "strategy: {canary: {scaleDownDelaySeconds: 5}}"}, func(s scenario) {
		s.release("v2")
		s.settle()
		s.skip(5 * time.Second)
		s.run(onePass, theRouter, onePass, theReplicaSets, theEndpoints, theCacheButEndpoints)
		s.expect("v2 1 at 100.0%")

		// The cached endpoints still list the stopping pod, which must not vouch for a new one.
		s.release("v1")
		s.run(theCacheButEndpoints, onePass, theReplicaSets, thePods, theReplicaSets, theCacheButEndpoints, onePass)
		s.expect("v2 1 at 100.0%")
		s.run(theRouter)
		s.wait(time.Minute)
		s.expect("v1 1 at 100.0%")
	})
}

func TestStableDiesBehindTheCanaryNameAndTwoReleasesFollow(t *testing.T) {
	for name, services := range map[string]string{
		"fixed roles": "strategy: {canary: {stableService: stable, canaryService: canary}}",
		"ping-pong":   "strategy: {canary: {pingPong: {pingService: stable, pongService: canary}}}",
	} {
		t.Run(name, func(t *testing.T) {
			play(t, []string{services, "strategy: {canary: {trafficRouting: {smi: {}}, steps: [{setWeight: 50}, {pause: {}}]}}"}, func(s scenario) {
				s.release("v2")
				s.wait(time.Minute)
				s.promote()
				s.settle()
				s.expect("v1 1, v2 1 at 100.0%")
				s.setReady("v2", false)
				s.settle()
				s.expect("v1 1 at 100.0%, v2 1")

				// Two names cannot reach the dead v2, v1 in its place and a canary.
				for _, image := range []string{"v3", "v4"} {
					s.release(image)
					s.wait(5 * time.Minute)
					s.expect("v1 1 at 50.0%, " + image + " 1 at 50.0%")
				}
			})
		})
	}
}

func TestTrafficLeavesAPreviewMoreWeightThanItsSizeCarries(t *testing.T) {
	play(t, []string{withIngress, "replicas: 4", "strategy: {blueGreen: {previewReplicaCount: 1, autoPromotionEnabled: false}}"}, func(s scenario) {
		s.release("v2")
		s.apply("traffic: [{revision: stable, weight: 50}, {revision: latest, weight: 50}]")
		s.settle()
		s.apply("traffic: null")
		s.wait(time.Minute)
		s.expect("v1 4 at 50.0%, v2 2 at 50.0%")
	})
}

func TestScalingDownWhileMaxSurgeKeepsStableShortOfPods(t *testing.T) {
	play(t, []string{withIngress, "strategy: {canary: {maxSurge: 2, dynamicStableScale: true}}"}, func(s scenario) {
		s.holdPods()
		s.release("v2")
		s.apply("replicas: 4")
		s.settle()
		s.expect("v1 2 at 100.0%, v2 4")
		s.setReady("v2", true)
		s.run(theReplicaSets, theEndpoints, theCache, onePass, theRouter, onePass)
		s.expect("v1 2, v2 4 at 100.0%")

		// The router has yet to see the switch, so v1 needs both its pods, not half of them.
		s.apply("replicas: 2")
		s.run(theCache, onePass)
		s.expect("v1 2, v2 2 at 100.0%")
		s.wait(time.Minute)
		s.expect("v2 2 at 100.0%")
	})
}

func TestARestartMeetsAFailoverToTheRevisionThatItWouldEvictFrom(t *testing.T) {
	play(t, []string{withIngress, "strategy: {canary: {}}"}, func(s scenario) {
		s.release("v2")
		s.apply("traffic: [{revision: latest, weight: 100}]")
		s.settle()
		s.expect("v1 1, v2 1 at 100.0%")

		// Only v1's pod is old, and it looks spare until this pass gives it all the weight.
		s.holdPods()
		s.restartPodsOlderThan(time.Minute)
		s.setReady("v2", false)
		s.run(theReplicaSets, theEndpoints, theCache, onePass)
		s.settle()
		s.expect("v1 1 at 100.0%, v2 1")
		s.expectReady("v1", 1)
	})
}

func TestARestartMeetsAnAutoscaler(t *testing.T) {
	pieces := []string{withIngress, "autoscaler: {minReplicas: 1, maxReplicas: 4}", "strategy: {canary: {maxUnavailable: 1}}"}
	// The restart would evict the older of two pods, and the ReplicaSet would remove the newer.
	restartAsLoadFalls := func(s scenario) {
		s.setLoad(2)
		s.wait(time.Minute)
		s.expect("v1 2 at 100.0%")
		s.setLoad(1)
		s.restartPodsOlderThan(time.Second)
		s.run(theCache)
	}
	t.Run("that has just shrunk the revision", func(t *testing.T) {
		play(t, pieces, func(s scenario) {
			restartAsLoadFalls(s)
			s.run(theAutoscalers, theReplicaSets, onePass)
			s.expectReady("v1", 1)
			s.run(theEndpoints, theRouter)
			s.wait(time.Hour)
			s.expect("v1 1 at 100.0%")
		})
	})
	t.Run("whose minimum is not raised yet", func(t *testing.T) {
		play(t, pieces, func(s scenario) {
			restartAsLoadFalls(s)
			s.refuse(kinds.Autoscaler)
			s.run(onePass)
			s.expectReady("v1", 2)
			s.refuse(nil)
			s.wait(time.Hour)
			s.expect("v1 1 at 100.0%")
		})
	})
}

// All requests keep 8 pods busy, and what an autoscaler's minimum was once raised for must not hide that.
func TestPrescalingFollowsTheLoad(t *testing.T) {
	pieces := []string{withIngress, "replicas: 3", "autoscaler: {minReplicas: 1, maxReplicas: 12, prescaling: {resetDelaySeconds: 7200}}",
		"strategy: {canary: {steps: [{setWeight: 75}, {pause: {}}]}}"}
	pauseUnderLoad := func(s scenario) {
		s.setLoad(8)
		s.wait(time.Minute)
		s.release("v2")
		s.wait(time.Minute)
		s.expect("v1 3 at 25.0%, v2 6 at 75.0%")
		s.holdPods()
	}
	t.Run("when stable restarts and the release is taken back", func(t *testing.T) {
		play(t, pieces, func(s scenario) {
			pauseUnderLoad(s)
			s.restartPodsOlderThan(time.Second)
			s.settle()
			s.release("v1")
			s.settle()
			s.expectWeight("v1", 37.5)
			s.setReady("v1", true)
		})
	})
	t.Run("when the canary is promoted while it restarts", func(t *testing.T) {
		play(t, pieces, func(s scenario) {
			pauseUnderLoad(s)
			s.restartPodsOlderThan(time.Second)
			for len(s.pods("v2")) == 6 {
				s.setReady("v1", true)
				s.wait(time.Second)
			}
			s.promote()
			s.settle()
			s.expectWeight("v2", 75)
			s.setReady("v2", true)
		})
	})
	t.Run("when a third revision replaces a canary of a fixed size", func(t *testing.T) {
		play(t, append(pieces[:3:3], "strategy: {canary: {steps: [{setCanaryScale: {replicas: 2}}, {setWeight: 75}, {pause: {}}]}}"), func(s scenario) {
			s.setLoad(8)
			s.wait(time.Minute)
			s.release("v2")
			s.wait(time.Minute)
			s.holdPods()
			s.release("v3")
			s.settle()
			s.expectWeight("v1", 25)
			s.setReady("v1", true)
			s.setReady("v3", true)
		})
	})
	t.Run("when a third revision replaces the canary, and the route's first write fails", func(t *testing.T) {
		play(t, pieces, func(s scenario) {
			pauseUnderLoad(s)
			s.release("v3")
			s.refuse(ingress.Kind)
			s.run(theCache, onePass, theCache, onePass)
			s.refuse(nil)
			s.settle()
			s.expectWeight("v1", 37.5)
			s.setReady("v1", true)
			s.setReady("v3", true)
		})
	})
}

func TestAHeaderRoutesRevisionDrainsWithoutEverHavingWeight(t *testing.T) {
	play(t, []string{withIngress, `
strategy:
  canary:
    steps:
    - setCanaryScale: {replicas: 1}
    - setHeaderRoute: {name: testers, match: [{headerName: Tester, headerValue: {exact: "yes"}}]}
    - pause: {}
    - setHeaderRoute: {name: testers}
    - setCanaryScale: {matchTrafficWeight: true}
    - pause: {}
`}, func(s scenario) {
		s.release("v2")
		s.settle()
		s.expect("v1 1 at 100.0%, v2 1 by header")
		s.promote()
		s.settle()
		s.expect("v1 1 at 100.0%, v2 1")
		s.wait(time.Minute)
		s.expect("v1 1 at 100.0%")
	})
}

func TestScalingDownWhileAStalledRouterSendsTheOldShare(t *testing.T) {
	play(t, []string{withIngress, "replicas: 2", "strategy: {canary: {dynamicStableScale: true, steps: [{setWeight: 50}, {pause: {}}]}}"}, func(s scenario) {
		// The router does not poll, so it goes on sending everything to v1.
		allButTheRouter := func() {
			for range 3 {
				s.run(theCache, onePass, theReplicaSets, thePods, theReplicaSets, theEndpoints)
			}
		}
		s.release("v2")
		allButTheRouter()
		s.run(theRouter) // its last poll shows v2's endpoints
		allButTheRouter()
		s.expect("v1 2 at 50.0%, v2 1 at 50.0%")
		s.apply("replicas: 6")
		allButTheRouter()
		s.expect("v1 3 at 50.0%, v2 3 at 50.0%")

		// In proportion v1 would keep one pod, but all requests need two.
		s.apply("replicas: 2")
		allButTheRouter()
		s.expectReady("v1", 2)
		s.wait(time.Minute)
		s.expect("v1 1 at 50.0%, v2 1 at 50.0%")
	})
}

func TestARevisionIsWantedAgainJustAfterItsServiceHasGone(t *testing.T) {
	play(t, []string{withIngress, "strategy: {canary: {abortScaleDownDelaySeconds: 0, steps: [{setWeight: 50}, {pause: {}}]}}"}, func(s scenario) {
		s.release("v2")
		s.settle()
		s.sim.Delete(kinds.Service, "shop-"+s.sim.Rollout().Status.CurrentPodHash)
		s.sim.excuse()
		s.run(theEndpoints, theCacheButEndpoints, onePass)
		// The cached slice is the old Service's, and the new one has no endpoints yet.
		s.expect("v1 1 at 100.0%, v2 1")
		s.settle()
		s.expect("v1 1 at 50.0%, v2 1 at 50.0%")
	})
}

func TestAnIdleRevisionGetsWeightWhileItsOnlyPodIsRestarted(t *testing.T) {
	play(t, []string{withIngress, "strategy: {canary: {}}", "traffic: [{revision: stable, weight: 1}]"}, func(s scenario) {
		s.release("v2")
		s.wait(time.Minute)
		old := s.pods("v2")[0].Name
		s.restartPodsOlderThan(time.Second)
		for slices.ContainsFunc(s.pods("v2"), func(pod *corev1.Pod) bool { return pod.Name == old }) {
			s.run(theReplicaSets, thePods, theReplicaSets, theEndpoints, theRouter, theCache, onePass)
		}
		s.run(theEndpoints, theReplicaSets, thePods, theReplicaSets)

		// The cached endpoints still list the evicted pod, and the real ones do not list its successor yet.
		s.apply("traffic: [{revision: stable, weight: 1}, {revision: latest, weight: 1}]")
		s.run(theCacheButEndpoints, onePass, theCacheButEndpoints, onePass, theRouter)
		s.expectWeight("v2", 0)
		s.wait(time.Minute)
		s.expectWeight("v2", 50)
	})
}
