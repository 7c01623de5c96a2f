// Package node tests Ballast on a real kubelet and containerd, in namespaces that have no link out.
package node

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestRealNode(t *testing.T) {
	if !inside() {
		requireMachine(t)
		rerunInside(t)
		return
	}
	go endWithParent()
	c := startCluster(t)
	loadShopImages(t, "v1", "v2", "v3")
	skippers := c.install(t)

	for _, route := range []string{"ingress", "routegroup"} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			s := openShop(t, c, skippers, route)
			s.startLoad(t)
			// Each starts from what the one before has left.
			_ = t.Run("release", s.release) && t.Run("restart", s.restart) && t.Run("eviction", s.eviction) && t.Run("abort", s.abort)
		})
	}
	t.Run("dashboard", func(t *testing.T) {
		t.Parallel()
		openShop(t, c, skippers, "ingress").promoteInDashboard(t)
	})
}

// startLoad sends requests through each Skipper until the test ends, and fails it if any fails.
func (s shop) startLoad(t *testing.T) {
	for i, skipper := range s.skippers {
		load, err := sandbox.Load{URL: skipper, Host: s.host, Rate: 50}.Start(t.Context())
		must(t, err)
		t.Cleanup(func() {
			tally := load.Stop()
			t.Logf("Skipper %d: %s", i+1, tally)
			if tally.Failed > 0 || tally.Total == 0 {
				t.Error("want requests, and none to fail")
			}
		})
	}
}

func (s shop) release(t *testing.T) {
	stopDownloads := s.startDownloads(t)
	streams := s.openStreams(t, s.settled(t))

	s.command(t, "set", "image", "shop", "app=localhost/shop:v2")
	s.waitForPhase(t, v1alpha1.Paused)
	s.expectVersions(t, "v1", "v2")
	s.expectStreams(t, streams, 0)

	s.command(t, "promote", "shop")
	s.waitForPhase(t, v1alpha1.Healthy)
	s.settled(t)
	s.expectVersions(t, "v2")
	s.expectStreams(t, streams, len(streams))
	s.expectWhole(t, stopDownloads())
}

func (s shop) restart(t *testing.T) {
	stopDownloads := s.startDownloads(t)
	streams := s.openStreams(t, s.settled(t))

	s.command(t, "restart", "shop")
	s.waitFor(t, "restarted", func(status v1alpha1.RolloutStatus) bool { return status.RestartedAt != nil })
	s.settled(t)
	s.expectStreams(t, streams, len(streams))
	if s.expectWhole(t, stopDownloads()) == 0 {
		t.Error("no download was under way when its pod was told to stop")
	}
}

// eviction does what `kubectl drain` does. Ballast learns of it no sooner than Skipper.
func (s shop) eviction(t *testing.T) {
	pods := s.settled(t)
	stopDownloads := s.startDownloads(t)
	streams := s.openStreams(t, pods)

	must(t, s.Client.CoreV1().Pods(s.namespace).EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pods[0].Name}}))
	s.settled(t)
	s.expectStreams(t, streams, len(s.skippers))
	if s.expectWhole(t, stopDownloads()) == 0 {
		t.Error("no download was under way when its pod was told to stop")
	}
}

func (s shop) abort(t *testing.T) {
	stopDownloads := s.startDownloads(t)
	stable := s.openStreams(t, s.settled(t))

	s.command(t, "set", "image", "shop", "app=localhost/shop:v3")
	s.waitForPhase(t, v1alpha1.Paused)
	s.expectVersions(t, "v2", "v3")
	canary := s.openStreams(t, slices.DeleteFunc(s.waitForPods(t, s.namespace, replicas+1), func(pod corev1.Pod) bool {
		return pod.Spec.Containers[0].Image != "localhost/shop:v3"
	}))

	s.command(t, "abort", "shop")
	s.waitForPhase(t, v1alpha1.Degraded)
	s.settled(t)
	s.expectVersions(t, "v2")
	s.expectStreams(t, stable, 0)
	s.expectStreams(t, canary, len(s.skippers))
	s.expectWhole(t, stopDownloads())
}
