package routes_test

import (
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Skipper redirects plain HTTP here, as it does by default, and has the flags that change how a request is routed again.
func TestRetryOnStable(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "-kubernetes-https-redirect", "-enable-kubernetes-east-west", "-experimental-upgrade", "-enable-ratelimits", "-proxy-preserve-host")
	c.addFailing(t, "v2", "500", 18080) // from here on
	c.addFailing(t, "rare", "599", 18080)
	c.addFailing(t, "cuts", "0", 18080)
	c.addFailing(t, "refuses", "500", 18081)
	c.addFailing(t, "lacks", "404", 18080)
	for i, test := range []struct {
		name string
		run  func(*rollout)
	}{
		{"reads keep their shares, and nothing else is repeated", onlyReadsAreRetried},
		{"every kind of failure is made good", everyFailure},
		{"both revisions get the request that they would without it", sameRequest},
		{"no client gets round a filter", filtersHold},
		{"cookies, header routes and mirrors go on", withOtherRoutes},
		{"no write of a switch fails a read or opens a closed path", retrySwitches},
		{"plain HTTP and other hosts are served as before", otherWaysIn},
		{"a neighbour at the advised weight keeps its requests", besideNeighbour},
	} {
		for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
			t.Run(test.name+"/"+kind.Name, func(t *testing.T) { test.run(c.newRollout(t, kind, fmt.Sprint("retry", i))) })
		}
	}
}

func TestSkipperThatLacksAFilterOfTheRetryFailsNoRead(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "-disabled-filters=setContextRequestHeader")
	for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
		r := c.newRollout(t, kind, "lacking")
		plan := retrying(r.plan(50, 50), "v2")
		r.write(plan)
		r.waitForVerdict(plan, func(err error) bool {
			return errors.Is(err, skipper.ErrMissing) && strings.Contains(err.Error(), "retryOnStable")
		})
		r.expectOnly(request{}, "v1")
	}
}

// addFailing gives a Service one pod, which answers every request with a status.
func (c *cluster) addFailing(t *testing.T, name, status string, targetPort int) {
	must(t, c.Apply(t.Context(), fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {name: %[1]s, labels: {fails: %[1]s}, annotations: {%[2]s: "1", %[3]s: %[4]q}}
spec:
  containers: [{name: app, image: "shop:%[1]s", ports: [{containerPort: 18080}]}]
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec:
  selector: {fails: %[1]s}
  ports: [{port: 80, targetPort: %[5]d}]`, name, sandbox.AnnotationErrorRate, sandbox.AnnotationErrorStatus, status, targetPort), c.namespace))
}

// retrying has v1 answer for some Services.
func retrying(plan traffic.Plan, from ...string) traffic.Plan {
	plan.Retry = &traffic.Retry{Stable: "v1", From: from}
	return plan
}

// mostlyTo leaves v1 one request in 10,000.
func (r *rollout) mostlyTo(service string) traffic.Plan {
	plan := r.plan(0.01)
	plan.Backends = append(plan.Backends, traffic.Backend{Service: service, Weight: traffic.Full - 1})
	return retrying(plan, service)
}

// expectAnswer sends a request until its answer passes a test, since v1 has some weight in every plan.
func (r *rollout) expectAnswer(q request, body, what string, test func(*http.Response) bool) {
	r.Helper()
	for _, p := range r.skippers {
		if response := r.send(p, q, body); !test(response) && !test(r.send(p, q, body)) && !test(r.send(p, q, body)) {
			r.Errorf("%s, %v: want %s, got %s %v", p.algorithm, q, what, response.Status, response.Header)
		}
	}
}

func (r *rollout) expectError(q request, body string, status int) {
	r.Helper()
	r.expectAnswer(q, body, fmt.Sprint(status), func(response *http.Response) bool { return response.StatusCode == status })
}

func onlyReadsAreRetried(r *rollout) {
	r.serve(retrying(r.plan(50, 20, 30), "v2"))
	r.expectShares(request{}, 1000, 3, map[string]float64{"v1": 70, "v2": 20, "v3": 30})
	r.serve(retrying(r.plan(0.01, 0, 30, 69.99), "v3", "v4"))
	r.expectShares(request{method: "HEAD"}, 1000, 3, map[string]float64{"v3": 30, "v4": 70})

	r.serve(r.mostlyTo("v2"))
	r.expectOnly(request{method: "HEAD"}, "v1")
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
		r.expectError(request{method: method}, "", http.StatusInternalServerError)
	}
	r.expectError(request{}, "a body", http.StatusInternalServerError)
	r.expectError(header("Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13"), "", http.StatusInternalServerError)
	for _, p := range r.skippers {
		if strings.Contains(p.Log(), "panic") {
			r.Errorf("%s: Skipper has panicked", p.algorithm)
		}
	}
}

func everyFailure(r *rollout) {
	for _, service := range []string{"rare", "cuts", "refuses"} {
		r.serve(r.mostlyTo(service))
		r.expectOnly(request{}, "v1")
	}
	r.write(r.mostlyTo("empty"))
	r.waitForVerdict(r.mostlyTo("empty"), func(err error) bool { return errors.Is(err, skipper.ErrNoEndpoints) })
	r.expectOnly(request{}, "v1")

	r.serve(r.mostlyTo("lacks"))
	r.expectError(request{}, "", http.StatusNotFound)

	// With both failing, the client gets stable's error.
	plan := r.mostlyTo("rare")
	plan.Backends[0].Service, plan.Retry.Stable = "v2", "v2"
	r.serve(plan)
	r.expectStatus(request{}, http.StatusInternalServerError)
}

func sameRequest(r *rollout) {
	for _, filters := range [][]string{
		nil,
		{`modPath("^/a", "")`, `appendRequestHeader("X-Once", "1")`, `appendResponseHeader("X-Once", "1")`, `setRequestHeader("Host", "inside.test")`},
	} {
		r.use(filters)
		seen := func(plan traffic.Plan, version string) (all []string) {
			r.serve(plan)
			for _, path := range []string{"/a", "/a/b%2Fc//d/../e%0A/${request.path}/", "/"} {
				var last http.Header
				r.expectAnswer(header("X-Mine", "1").to(path+"?echo&b=%20+"), "", "an answer of "+version, func(response *http.Response) bool {
					last = response.Header
					return response.StatusCode == http.StatusOK && last.Get(sandbox.HeaderVersion) == version
				})
				maps.DeleteFunc(last, func(name string, _ []string) bool {
					return !strings.HasPrefix(name, sandbox.HeaderSeen) && name != "X-Once"
				})
				all = append(all, fmt.Sprint(last))
			}
			return all
		}
		want := seen(r.plan(100), "v1")
		if tried, retried := seen(r.mostlyTo("v3"), "v3"), seen(r.mostlyTo("v2"), "v1"); !slices.Equal(tried, want) || !slices.Equal(retried, want) {
			r.Errorf("with %v the new revision got\n%v\nand stable\n%v\nwant\n%v", filters, tried, retried, want)
		}
	}

	r.use([]string{`preserveHost("false")`, `backendTimeout("200ms")`})
	r.serve(r.mostlyTo("v3"))
	r.expectAnswer(request{path: "/?echo"}, "", "the pod's address as the host", func(response *http.Response) bool {
		return response.Header.Get(sandbox.HeaderVersion) == "v3" && strings.HasPrefix(response.Header.Get(sandbox.HeaderSeen), "GET 127.")
	})
	r.expectError(request{path: "/?duration=30s"}, "", http.StatusGatewayTimeout)
}

func filtersHold(r *rollout) {
	digest := sha1.Sum([]byte("secret"))
	passwords := filepath.Join(r.Dir, "htpasswd")
	must(r.T, os.WriteFile(passwords, []byte("ada:{SHA}"+base64.StdEncoding.EncodeToString(digest[:])+"\n"), 0o600))
	r.use([]string{fmt.Sprintf("basicAuth(%q)", passwords)})
	r.serve(r.mostlyTo("v2"))
	r.expectOnly(header("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:secret"))), "v1")

	objects, err := r.store.Owned(r.kind)
	must(r.T, err)
	_, inner, _ := strings.Cut(k8s.JSON(objects), "/.ballast/")
	before := r.Kubelet.Received(r.namespace)
	for _, step := range []string{"try", "ask", "serve", "retry"} {
		path := "/.ballast/" + inner[:12] + "/" + step
		r.expectStatus(header("X-Ballast-Path", "/").to(path), http.StatusUnauthorized)
		// Go's client writes a header as it is spelt, and leaves out only the usual spelling.
		marked := request{path: path, header: http.Header{"transfer-encoding": {"chunked"}, "Connection": {"close"}}}
		for _, p := range r.skippers {
			if got := r.send(p, marked, "0\r\n\r\n").StatusCode; got != http.StatusUnauthorized {
				r.Errorf("%s: %s gives %d", p.algorithm, path, got)
			}
		}
	}
	if after := r.Kubelet.Received(r.namespace); !maps.Equal(before, after) {
		r.Errorf("the pods' counts went from %v to %v", before, after)
	}

	r.use([]string{`modPath("^/a$", "")`})
	r.serve(r.mostlyTo("v2"))
	r.expectAnswer(header("X-Ballast-Path", "/admin").to("/a?echo"), "", "the path /", func(response *http.Response) bool {
		return strings.HasSuffix(response.Header.Get(sandbox.HeaderSeen), " /?echo")
	})

	limit := `clientRatelimit(3, "1h", "X-Client")`
	if r.use([]string{limit}); r.kind == ingress.Kind {
		r.useIngress("", map[string]string{"zalando.org/ratelimit": limit})
	}
	r.serve(r.mostlyTo("v2"))
	for _, p := range r.skippers {
		if tally := r.load(p, header("X-Client", r.host), 1); tally.Failed > 0 || r.load(p, header("X-Client", r.host), 2).Failed > 0 {
			r.Errorf("%s: a retried read counts more than once against the limit", p.algorithm)
		}
	}
	r.expectStatus(header("X-Client", r.host), http.StatusTooManyRequests)
}

func withOtherRoutes(r *rollout) {
	plan := retrying(r.plan(50, 0, 50), "v3")
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	r.serve(plan)
	r.expectOnly(r.pinTo("v1"), "v1")
	r.expectOnly(r.pinTo("v3"), "v3")

	plan = r.mostlyTo("v2")
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	r.serve(plan)
	var pinned request
	r.expectAnswer(request{}, "", "the new revision's cookie from stable", func(response *http.Response) bool {
		cookie := response.Cookies()[0]
		pinned = header("Cookie", cookie.Name+"="+cookie.Value)
		return response.StatusCode == http.StatusOK && r.send(r.skippers[0], request{method: "POST", header: pinned.header}, "").StatusCode != http.StatusOK
	})
	plan.Backends = r.plan(99.99, 0.01).Backends
	r.serve(plan)
	r.expectShares(pinned, 100, 0, map[string]float64{"v1": 100, "v2": 100})

	plan = retrying(r.plan(100), "v2")
	plan.Routes = []traffic.ManagedRoute{headerRoute("testers", "v2", exact("X-Canary", "yes")), mirrorRoute("copy", "v4", 100, anyPath)}
	r.serve(plan)
	r.expectShares(header("X-Canary", "yes"), 100, 0, map[string]float64{"v1": 100, "v2": 100})
	plan.Backends = r.plan(70, 30).Backends
	r.serve(plan)
	r.expectShares(request{}, 1000, 3, map[string]float64{"v1": 100, "v2": 30, "v4": 100})
}

func retrySwitches(r *rollout) {
	if r.kind == ingress.Kind {
		r.useIngress("/api", map[string]string{"zalando.org/skipper-routes": `QueryParam("admin") -> status(403) -> <shunt>`})
	} else {
		r.useRouteGroup(rgv1.RouteGroupRouteSpec{PathSubtree: "/api"}, rgv1.RouteGroupRouteSpec{
			PathSubtree: "/api", Predicates: []string{`QueryParam("admin")`}, Filters: []string{"status(403)"},
			Backends: []rgv1.RouteGroupBackendReference{{BackendName: "shunt"}},
		})
	}
	r.serve(r.plan(100))
	clock, ticks := r.newRollout(r.T, r.kind, "clock"), 0.0
	r.store.afterWrite = func() {
		ticks++
		clock.serve(clock.plan(ticks, 100-ticks))
		r.expectOnly(request{path: "/api"}, "v1", "v3", "v4")
		r.expectOnly(header("X-Canary", "yes").to("/api"), "v1", "v3", "v4")
		r.expectStatus(request{path: "/api?admin"}, http.StatusForbidden)
		r.expectStatus(request{path: "/elsewhere"}, http.StatusNotFound)
	}
	defer func() { r.store.afterWrite = nil }()

	everything, otherStable := retrying(r.plan(80, 20), "v2"), retrying(r.plan(0, 50, 0, 50), "v2")
	everything.Stickiness, everything.Routes = &traffic.Stickiness{Enabled: true}, []traffic.ManagedRoute{headerRoute("testers", "v2", exact("X-Canary", "yes"))}
	otherStable.Retry.Stable = "v4"
	for _, plan := range []traffic.Plan{
		retrying(r.plan(50, 50), "v2"), everything, otherStable, r.plan(100), // an abort
		r.plan(50, 0, 50), retrying(r.plan(50, 0, 50), "v3"), r.plan(0, 0, 100), // turned on, and a promotion
	} {
		r.serve(plan)
	}
}

func otherWaysIn(r *rollout) {
	plain := header("X-Forwarded-Proto", "http")
	r.serve(r.mostlyTo("v2"))
	r.expectStatus(plain, http.StatusPermanentRedirect)

	letsIn := []string{`PathSubtree("/")`, `Header("X-Forwarded-Proto", "http")`}
	if r.useRouteGroup(rgv1.RouteGroupRouteSpec{Predicates: letsIn}); r.kind == ingress.Kind {
		r.useIngress("", map[string]string{"zalando.org/skipper-predicate": strings.Join(letsIn, " && ")})
	}
	r.serve(r.mostlyTo("v2"))
	r.expectOnly(plain, "v1")

	if r.kind == ingress.Kind {
		for _, annotations := range []map[string]string{{}, {"zalando.org/skipper-ingress-path-mode": "path-prefix"}} {
			annotations["zalando.org/skipper-ingress-redirect"] = "false"
			r.useIngress("/api", annotations)
			r.serve(r.mostlyTo("v2"))
			r.expectOnly(plain.to("/api"), "v1")
		}
	}

	r.use(nil)
	r.serve(retrying(r.plan(50, 0, 50), "v3"))
	r.expectOnly(request{host: r.name + "." + r.namespace + ".skipper.cluster.local"}, "v1", "v3")
}

func besideNeighbour(r *rollout) {
	for _, reach := range []traffic.Reach{{Backends: 3, Retries: true}, {Backends: 3, Retries: true, Sticky: true}} {
		r.Run(fmt.Sprint("sticky ", reach.Sticky), func(t *testing.T) {
			r := r.newRollout(t, r.kind, fmt.Sprint(r.name, "-", reach.Sticky))
			routes := &rank.Routes{Claims: r.router.Claims(r.store, reach, "")}
			other := strings.ReplaceAll(fmt.Sprintf(otherGroup, "{pathRegexp: ^/admin, predicates: [Weight(%d)]}"), "HOST", r.host)
			r.applyOther(fmt.Sprintf(other, routes.Claims[0].Top))

			plan := retrying(r.plan(5, 5, 90), "v3")
			plan.Stickiness = &traffic.Stickiness{Enabled: reach.Sticky}
			r.serve(plan)
			q := header()
			if reach.Sticky {
				q = r.pinTo("v3")
			}
			r.expectOnly(q.to("/admin"), "v4")
			q.header.Set("Upgrade", "websocket")
			r.expectOnly(q.to("/admin"), "v4")
		})
	}
}
