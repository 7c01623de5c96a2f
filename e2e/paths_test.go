package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func (r *rollout) expectStatuses(want map[string]int) {
	r.Helper()
	for path, status := range want {
		for range 20 {
			if got := r.request(path, nil).StatusCode; got != status {
				r.Fatalf("%s gives %d, want %d", path, got, status)
			}
		}
	}
}

func TestPathsCanBeEditedInMidRelease(t *testing.T) {
	e := newEnv(t)
	r := e.rollout("ingress: {path: /api}", steps(weight(50), hold))
	r.startLoadOf(sandbox.Load{URL: "/api/cart"})
	r.setImage("v2")
	r.waitForPause(1)

	r.change("ingress: {path: null, paths: [{path: /api, pathType: Prefix}, {path: /up, pathType: Exact}]}")
	r.waitForShares(sandbox.Load{URL: "/up"}, shares{"v1": 50, "v2": 50})
	r.expectStatuses(map[string]int{"/apis": http.StatusNotFound, "/up/more": http.StatusNotFound})

	r.change("ingress: {paths: [{path: /api, pathType: Prefix}, {path: /api/, pathType: Exact}]}")
	r.waitForMessage("spec.ingress.paths[1].path")
	r.expectStatuses(map[string]int{"/up": http.StatusOK})
}

// As regular expressions, the neighbour's path would hold the release, and the raw route would lose its own.
func TestARolloutBesideOthersUnderPathPrefixMode(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{PollInterval: 300 * time.Millisecond, Flags: []string{"-kubernetes-path-mode=path-prefix"}})
	e.startController("--skipper-path-mode=path-prefix")
	e.apply(`
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: retired, annotations: {zalando.org/skipper-routes: 'gone: * -> status(410) -> <shunt>'}}
spec:
  rules:
  - host: shop.example.org
    http:
      paths: [{path: /api/old, pathType: ImplementationSpecific, backend: {service: {name: none, port: {number: 80}}}}]`)
	r := e.rollout(`ingress: {path: /api, metadata: {annotations: {zalando.org/skipper-routes: 'closed: PathRegexp("/admin$") -> status(403) -> <shunt>'}}}`,
		lenientGuard("retryOnStable: true, minRequests: 5"), "stickiness: {enabled: true}", steps(weight(50), hold))
	r.startLoadOf(sandbox.Load{URL: "/api"})
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForShares(sandbox.Load{URL: "/api/cart"}, shares{"v1": 50, "v2": 50})
	r.expectStatuses(map[string]int{"/apis": http.StatusNotFound, "/api/old": http.StatusGone, "/api/admin": http.StatusForbidden})
}
