package e2e

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// split sets spec.traffic: split("v1: 90", "latest: 10").
func split(targets ...string) string {
	var list []string
	for _, target := range targets {
		list = append(list, "{revision: "+strings.Replace(target, ":", ", weight:", 1)+"}")
	}
	return "traffic: [" + strings.Join(list, ", ") + "]"
}

// addRevisions starts revisions under spec.traffic, where they get pods and no requests.
func (r *rollout) addRevisions(versions ...string) {
	r.Helper()
	for _, version := range versions {
		r.setImage(version)
		r.waitForReadyPods(version, 1, math.MaxInt32)
	}
}

// waitForHandWeights waits until the Skippers serve the weights of spec.traffic, which give the latest revision less than all.
func (r *rollout) waitForHandWeights() v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitForMessage("spec.traffic holds")
}

func TestFourRevisionsGetTheirShares(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rolloutFromExample("traffic.yaml", route, quick)
		r.startLoad()
		r.addRevisions("v2", "v3", "v4")
		r.expectShares(shares{"v1": 100})

		r.change(split("stable: 1", "2: 2", r.replicaSet("v3").Labels[v1alpha1.HashLabel]+": 3", "latest: 4"))
		want := shares{"v1": 10, "v2": 20, "v3": 30, "v4": 40}
		r.waitForWeights(want)
		r.waitForHandWeights()
		for i, skipper := range e.skippers {
			tally := r.send(skipper, sandbox.Load{Count: 20_000})
			for version, share := range want {
				if math.Abs(tally.Share(version)-share) > 1.5 || tally.Failed > 0 {
					e.Fatalf("want %v within 1.5 points, but Skipper %d gives %s", want, i, tally)
				}
			}
		}

		r.change(split("v3: 100"))
		if status := r.waitForHandWeights(); status.StableRS != revisionOf(status, "v3").PodTemplateHash {
			e.Errorf("v3 is not stable: %s", summary(status))
		}
		r.expectShares(shares{"v3": 100})
	})
}

func TestFractionalWeightsAreExact(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, split("v1: 100"))
		r.addRevisions("v2", "v3")
		r.startLoad()
		r.change(split("v1: 49.2", "v2: 50.8"))
		r.waitForWeights(shares{"v1": 49.2, "v2": 50.8})

		r.change(split("v1: 99.9", "v2: 0.1"))
		r.waitForWeights(shares{"v1": 99.9, "v2": 0.1})
		r.waitForHandWeights()
		e.eventually(func() error {
			tally := r.send(e.skippers[0], sandbox.Load{Count: 500})
			return unless(tally.ByVersion["v2"] > 0 && tally.Share("v2") < 2, "want 0.1%% for v2: %s", tally)
		})

		r.change(split("v1: 1", "v2: 1", "v3: 1"))
		thirds := weightsOf(r.waitForHandWeights())
		for _, share := range thirds {
			if len(thirds) != 3 || (share != 33.33 && share != 33.34) {
				e.Errorf("three equal shares are %v", thirds)
			}
		}
		if err := r.tryChange(split("v1: 0", "v2: 0")); err == nil {
			e.Error("all zeros were accepted")
		}
		r.expectShares(thirds)
	})
}

func TestIdleRevisionGoesToZeroAndComesBackBeforeItsWeight(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(split("v1: 100"))
	r.startLoad()
	r.addRevisions("v2", "v3")
	r.change("lifecycle: {scaledownTTLSeconds: 1}")
	r.waitForSizes(sizes{"v1": 2})

	held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
	r.change(split("v1: 0", "v2: 50", "v3: 50"))
	r.waitForWeights(shares{"v1": 50, "v3": 50})
	r.waitForMessage("waiting for " + r.replicaSet("v2").Name)
	r.waitForShares(sandbox.Load{}, shares{"v1": 50, "v3": 50})
	held.Release()
	r.waitForHandWeights()
	r.expectShares(shares{"v2": 50, "v3": 50})
	r.expectNever("v3 above its share", func(s v1alpha1.RolloutStatus) bool { return weightsOf(s)["v3"] > 50 })
}

func TestMinReadyPercentLetsASwitchGoWithFewerPods(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(4), split("v1: 100"), "minReadyPercent: 50")
	held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
	r.change(image("v2"), split("v2: 100"))
	for _, want := range []shares{{"v1": 50, "v2": 50}, {"v2": 100}} {
		_, err := held.ReleaseOne(e.ctx)
		e.must(err)
		r.waitForWeights(want)
	}
	r.waitForStable("v2")
}

func TestStepsTakeOverFromManualTrafficWithoutAJump(t *testing.T) {
	r := newEnv(t).rollout(split("v1: 100"), steps(weight(10), hold, weight(50), hold))
	r.startLoad()
	r.change(image("v2"), split("v1: 70", "v2: 30"))
	r.waitForWeights(shares{"v1": 70, "v2": 30})
	r.change("traffic: null")
	r.waitForPause(1)
	r.expectShares(shares{"v1": 70, "v2": 30})
	r.promote()
	r.waitForPause(3)
	r.waitForWeights(shares{"v1": 50, "v2": 50})
}

func TestEachRevisionHasAHost(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		e.startController("--cluster-domain="+e.domain, "--sync-ingress-annotation=example.com/owner")
		r := e.rollout(route, split("v1: 100"))
		r.startLoad()
		r.addRevisions("v2")
		for host, version := range map[string]string{"shop-v1": "v1", "shop-v2": "v2", r.replicaSet("v2").Name: "v2", "shop": "v1"} {
			r.waitForShares(sandbox.Load{Host: host + "." + e.domain}, shares{version: 100})
		}

		routes := routeResources[route]
		for _, owner := range []string{"checkout", ""} {
			e.patch("rollouts", "shop", "metadata: {annotations: {example.com/private: x, example.com/owner: "+owner+" }}")
			e.eventually(func() error {
				got := e.object(routes, "shop").GetAnnotations()
				return unless(got["example.com/owner"] == owner && got["example.com/private"] == "", "want only the owner %q in %v", owner, got)
			})
		}

		r.change("lifecycle: {scaledownTTLSeconds: 0}")
		r.waitForSizes(sizes{"v1": 2})
		e.eventually(func() error {
			tally := r.send(e.skippers[0], sandbox.Load{Host: "shop-v2." + e.domain, Count: 1})
			return unless(strings.Contains(tally.String(), "404"), "a revision without pods still has a host: %s", tally)
		})
	})
}

func TestMovingBetweenRouteKindsDropsNoRequest(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{})
	e.startController()
	r := e.rollout(steps(weight(30), hold, weight(60), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	r.change(onRouteGroup)
	e.waitForNames("routegroups", "shop")
	r.promote() // both objects must follow
	r.waitForPause(3)
	r.expectShares(shares{"v1": 40, "v2": 60})
	e.waitForNames("ingresses")
	e.consistently(4*time.Second, func() error { return r.hasShares(sandbox.Load{Count: 20}, shares{"v1": 40, "v2": 60}) })

	r.change(onIngress)
	e.waitForNames("routegroups")
	r.promote()
	r.waitForStable("v2")
	r.expectShares(shares{"v2": 100})
}

func TestExternalIngressFindsItsBackendsInStatus(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("external-ingress.yaml", quick)
	r.setImage("v2")
	r.waitForPause(1)
	for _, revision := range r.waitForWeights(shares{"v1": 50, "v2": 50}).Traffic {
		if labels := e.object("services", revision.ServiceName).GetLabels(); labels["team"] != "checkout" || revision.ServicePort.String() != "http" {
			t.Errorf("%+v names a Service with the labels %v", revision, labels)
		}
	}
	e.waitForNames("ingresses")
	e.waitForNames("routegroups")
	r.expose(r.replicaSet("v2").Name, "v2")
	r.promote()
	r.waitForSizes(sizes{"v2": 4})
}

func TestWeightsAnnotationCanBeRenamed(t *testing.T) {
	e := newEnv(t)
	e.startControllerAs(e.controllerKubeconfig, nil, "--backend-weights-key=example.com/weights")
	r := e.rollout(steps(weight(30), hold))
	r.setImage("v2")
	r.waitForPause(1)
	if got := e.object("ingresses", "shop").GetAnnotations(); !strings.Contains(got["example.com/weights"], ":30") || got["zalando.org/backend-weights"] != "" {
		t.Errorf("the Ingress has the annotations %v", got)
	}
}
