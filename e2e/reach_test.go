package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const refusedAsSupportListener = "is kept for Skipper's support listener"

// expectRefused has each provider, and a token request, call a URL. Every run must end with the same refusal.
func (e *env) expectRefused(name, url, refusal string) {
	e.Helper()
	providers := map[string]string{
		"web":        `web: {url: "URL"}`,
		"prometheus": `prometheus: {address: "URL", query: up}`,
		"token":      `web: {url: "URL", authentication: {oauth2: {tokenUrl: "URL", clientId: a, clientSecret: hunter2}}}`,
	}
	for kind, provider := range providers {
		e.applyWebRun(name+"-"+kind, strings.ReplaceAll(provider, "URL", url))
	}
	for kind := range providers {
		e.expectRunRefused(name+"-"+kind, refusal)
	}
}

func (e *env) applyWebRun(name, provider string) {
	e.Helper()
	e.apply(fmt.Sprintf(`{apiVersion: ballast.dev/v1alpha1, kind: AnalysisRun, metadata: {name: %s, annotations: {ballast.dev/controller: %q}},
  spec: {metrics: [{name: m, consecutiveErrorLimit: 0, provider: {%s}}]}}`, name, e.controllerID, provider))
}

func (e *env) expectRunRefused(name, refusal string) {
	e.Helper()
	status := e.waitForRun(name, hasVerdict).Status
	shown, err := json.Marshal(status)
	e.must(err)
	if !strings.Contains(status.Message, refusal) || strings.Contains(string(shown), "kube_") {
		e.Errorf("%s: want %q and no route, got %s", name, refusal, shown)
	}
}

func withHook(url string) string {
	return `strategy: {canary: null, batches: {numBatches: 2, rolloutWebhooks: [{type: initialize-rollout, name: call, method: GET, url: "` + url + `"}]}}`
}

func TestHooksAndAnalysesDoNotReachTheControllersLoopback(t *testing.T) {
	e := newEnv(t)
	var called atomic.Bool
	url := e.serveHTTP(func(http.ResponseWriter, *http.Request) { called.Store(true) })
	e.startController("--no-allow-loopback")
	r := e.rollout(withHook(url))
	r.setImage("v2")
	e.expectRefused("address", url, "only with --allow-loopback")
	e.expectRefused("name", strings.Replace(url, "127.0.0.1", "localhost", 1), "only with --allow-loopback")
	r.waitForMessage("only with --allow-loopback")
	if called.Load() {
		t.Error("a request has reached loopback")
	}
}

func TestHooksAndAnalysesDoNotReachASupportListener(t *testing.T) {
	e := newEnv(t)
	named, joining := e.skippers[0], e.skippers[1]
	proxy, err := e.StartFaultProxy(e.controllerKubeconfig)
	e.must(err)
	e.startControllerAs(proxy.Kubeconfig, e.skippers[:1], "--skipper-service="+e.namespace+"/skipper")
	e.expectRefused("by-url", named.SupportURL+"/metrics", refusedAsSupportListener)
	e.applyWebRun("unknown", `web: {url: "`+joining.SupportURL+`/routes"}`)
	e.expectRunRefused("unknown", refusedAsSupportListener)

	// A pod that is not ready counts too.
	e.must(e.CreateSkipperService(e.ctx, e.namespace, "skipper", joining))
	_, err = e.Client.DiscoveryV1().EndpointSlices(e.namespace).Patch(e.ctx, e.names("endpointslices")[0], types.JSONPatchType,
		[]byte(`[{"op": "replace", "path": "/endpoints/0/conditions/ready", "value": false}]`), metav1.PatchOptions{})
	e.must(err)
	r := e.rollout(withoutRouter, withHook(joining.SupportURL+"/metrics"))
	r.setImage("v2")
	r.waitForMessage(refusedAsSupportListener)
	e.expectRefused("by-service", joining.SupportURL+"/metrics", refusedAsSupportListener)
}
