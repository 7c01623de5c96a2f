package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const quickBlueGreen = `{drainSeconds: 20, strategy: {blueGreen: {scaleDownDelaySeconds: 1}}}`

func TestBlueGreenSwitchesInOneWrite(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rolloutFromExample("blue-green.yaml", route, quickBlueGreen, "strategy: {blueGreen: {autoPromotionSeconds: 2}}")
		r.startLoad()
		held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
		r.setImage("v2")
		_, err := held.ReleaseOne(e.ctx)
		e.must(err)
		r.waitForMessage("1 of 4 pods")
		held.Release()
		r.waitForStable("v2")
		r.expectShares(shares{"v2": 100})

		r.change(image("v3"), "strategy: {blueGreen: {autoPromotionSeconds: null, scaleDownDelaySeconds: 600}}")
		r.waitForStable("v3")
		// The old pods are still there, so going back needs no promote.
		r.change(image("v2"), "strategy: {blueGreen: {autoPromotionEnabled: false}}")
		r.waitForStable("v2")
		r.expectNever("a split", func(s v1alpha1.RolloutStatus) bool { return len(weightsOf(s)) > 1 })
		if !slices.ContainsFunc(r.statuses(), func(s v1alpha1.RolloutStatus) bool { return s.PauseReason == v1alpha1.BlueGreenPause }) {
			e.Error("autoPromotionSeconds made no pause")
		}
	})
}

func TestBlueGreenSwitchesTheUsersServices(t *testing.T) {
	r := newEnv(t).rolloutFromExample("blue-green-services.yaml", quickBlueGreen)
	active, preview := r.expose("shop", "v1"), r.expose("shop-preview", "v1")
	r.startLoadOf(active)
	r.startLoadOf(preview)

	r.setImage("v2")
	r.waitForPhase(v1alpha1.Paused)
	r.waitForSizes(sizes{"v1": 4, "v2": 1})
	r.waitForShares(preview, shares{"v2": 100})
	r.must(r.hasShares(active, shares{"v1": 100}))
	r.waitForRole("v1", "active")
	r.waitForRole("v2", "preview")

	r.promote()
	r.waitForStable("v2")
	r.waitForShares(active, shares{"v2": 100})
	r.waitForRole("v2", "active")
	r.waitForSizes(sizes{"v2": 4})
}

func TestUsersServicesFollowOnlyReadyPods(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("own-services.yaml", quick)
	stable, canary := r.expose("shop-stable", "v1"), r.expose("shop-canary", "v1")
	r.startLoadOf(stable)
	r.startLoadOf(canary)

	held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
	r.setImage("v2")
	r.waitForMessage("0 of 2 pods")
	e.consistently(2*time.Second, func() error { return r.hasShares(canary, shares{"v1": 100}) })
	held.Release()
	r.waitForPause(1)
	r.waitForShares(canary, shares{"v2": 100})
	e.must(r.hasShares(stable, shares{"v1": 100}))

	r.abort()
	r.waitForSizes(sizes{"v1": 4})
	r.waitForShares(canary, shares{"v1": 100})
	r.retry()
	r.waitForPause(1)
	r.promote()
	r.waitForSizes(sizes{"v2": 4})
	r.waitForShares(stable, shares{"v2": 100})

	selected := ""
	for _, c := range e.changes() {
		if service, ok := c.object.(*corev1.Service); ok && service.Name == "shop-stable" {
			selected = service.Spec.Selector[v1alpha1.HashLabel]
		} else if object, ok := c.object.(*v1alpha1.Rollout); ok && object.Status.Phase == v1alpha1.Healthy && object.Status.StableRS != selected {
			t.Fatalf("healthy while shop-stable selected %q and not %s", selected, object.Status.StableRS)
		}
	}
}

func TestPingAndPongSwapRoles(t *testing.T) {
	r := newEnv(t).rolloutFromExample("ping-pong.yaml", quick)
	services := map[string]sandbox.Load{"ping": r.expose("shop-ping", "v1"), "pong": r.expose("shop-pong", "v1")}
	r.startLoadOf(services["ping"])
	r.startLoadOf(services["pong"])
	for _, release := range []struct{ from, to, stable, canary string }{{"v1", "v2", "ping", "pong"}, {"v2", "v3", "pong", "ping"}} {
		r.setImage(release.to)
		r.waitForPause(1)
		r.waitForShares(services[release.stable], shares{release.from: 100})
		r.waitForShares(services[release.canary], shares{release.to: 100})
		r.promote()
		if got := r.waitForStable(release.to).Canary.StablePingPong; got != release.canary {
			t.Errorf("after the release of %s, %s is stable", release.to, got)
		}
		r.waitForSizes(sizes{release.to: 4})
	}
}

// hooks is a server that notes its calls. /smoke answers with a status that the test chooses.
type hooks struct {
	mu    sync.Mutex
	calls []string
	smoke int
}

func (h *hooks) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var payload struct {
		Name, Phase string
		Metadata    map[string]string
	}
	if err := json.NewDecoder(request.Body).Decode(&payload); err != nil || request.Method != http.MethodPost {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, strings.TrimSpace(fmt.Sprintln(request.URL.Path, payload.Name, payload.Phase, payload.Metadata["schema"])))
	if request.URL.Path == "/smoke" {
		w.WriteHeader(h.smoke)
	}
}

func TestBatchesWaitForHooksAndApproval(t *testing.T) {
	e := newEnv(t)
	called := &hooks{smoke: http.StatusOK}
	server := httptest.NewServer(called)
	t.Cleanup(server.Close)
	r := e.applyRollout(strings.ReplaceAll(e.example("batches.yaml"), "http://hooks.example.org", server.URL),
		"{drainSeconds: 20, strategy: {batches: {scaleDownDelaySeconds: 1}}}")
	r.waitForHealthy()
	r.startLoad()

	r.setImage("v2")
	r.waitForMessage("status 200 is not one of [204]")
	called.mu.Lock()
	called.smoke = http.StatusNoContent
	called.mu.Unlock()
	r.waitForMessage("batchPartition is 0")
	r.waitForSizes(sizes{"v1": 4, "v2": 1})
	r.expectShares(shares{"v1": 80, "v2": 20})

	r.change("strategy: {batches: {batchPartition: 1}}")
	r.waitForMessage("batchPartition is 1")
	r.waitForWeights(shares{"v1": 40, "v2": 60})
	r.waitForSizes(sizes{"v1": 2, "v2": 3})
	r.change("strategy: {batches: {batchPartition: null}}")
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 5})

	called.mu.Lock()
	defer called.mu.Unlock()
	want := []string{"/announce shop initializing", "/migrate shop batchInitializing orders", "/smoke shop batchFinalizing", "/report shop finalising"}
	if got := slices.Compact(called.calls); !slices.Equal(got, want) {
		t.Errorf("want the calls %q, but they were %q", want, got)
	}
}

func TestSilentHookBlocksOnlyItsOwnRelease(t *testing.T) {
	e := newEnv(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(server.Close)
	e.startController("--reconcile-workers=1")
	blocked := e.rollout(`strategy: {canary: null, batches: {numBatches: 2,
  rolloutWebhooks: [{type: initialize-rollout, name: silent, timeoutSeconds: 300, url: "` + server.URL + `"}]}}`)
	blocked.setImage("v2")
	blocked.waitForMessage(`calling the initialize-rollout hook "silent"`)

	e.applyRollout(e.manifest("cart")).waitForHealthy()
	blocked.change(`strategy: {batches: {rolloutWebhooks: [{type: initialize-rollout, name: silent, timeoutSeconds: 1, url: "` + server.URL + `"}]}}`)
	blocked.waitForMessage("no reply within 1s")
	blocked.waitForSizes(sizes{"v1": 2})
}

func TestDecreaseFirstNeedsNoSparePods(t *testing.T) {
	r := newEnv(t).rolloutFromExample("batches-no-spare-pods.yaml", "drainSeconds: 15")
	r.startLoadOf(r.expose("shop", "v1"))
	r.expectPods(4, sizes{"": 2})
	r.setImage("v2")
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 4})
}

func TestAFixedHostPreviewsTheNewRevision(t *testing.T) {
	r := newEnv(t).rolloutFromExample("blue-green-preview.yaml")
	preview := sandbox.Load{Host: "preview." + r.domain}
	r.waitForShares(preview, shares{"v1": 100})
	r.startLoad()
	r.setImage("v2")
	r.waitForShares(preview, shares{"v2": 100})
	r.expectShares(shares{"v1": 100})
	r.waitForPause(1)
	r.promote()
	r.waitForShares(sandbox.Load{}, shares{"v2": 100})
	for _, name := range r.names("services") {
		service, err := r.objects("services").Get(r.ctx, name, metav1.GetOptions{})
		r.must(err)
		if labels := service.GetLabels(); (name != "shop-preview") != (labels[v1alpha1.RolloutLabel] == "shop" && labels[v1alpha1.HashLabel] != "") {
			t.Errorf("a ServiceMonitor would misjudge the Service %s, with %v", name, labels)
		}
	}
}
