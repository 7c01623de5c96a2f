// Package routes_test writes plans through the Ingress and RouteGroup routers to a real API server,
// and sends requests through real Skippers, one for each traffic algorithm.
package routes_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const patience = time.Minute

// cluster has the revisions v1 to v4, and a revision "empty" without pods.
type cluster struct {
	*sandbox.Sandbox
	namespace string
	skippers  []proxy
	finder    *skipper.Finder
}

type proxy struct {
	*sandbox.Skipper
	algorithm sandbox.TrafficAlgorithm
}

func startCluster(t *testing.T, skipperFlags ...string) *cluster {
	c := &cluster{Sandbox: sandbox.StartForTest(t, sandbox.Options{}), finder: skipper.NewFinder(http.DefaultClient)}
	var err error
	c.namespace, err = c.CreateNamespace(t.Context(), "routes")
	must(t, err)
	var manifests strings.Builder
	for version, replicas := range map[string]int{"v1": 2, "v2": 1, "v3": 1, "v4": 1, "empty": 0} {
		fmt.Fprintf(&manifests, `
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      containers: [{name: app, image: "shop:%[1]s", ports: [{containerPort: 18080}]}]
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec:
  selector: {app: %[1]s}
  ports: [{port: 80, targetPort: 18080}]`, version, replicas)
	}
	must(t, c.Apply(t.Context(), manifests.String(), c.namespace))
	for _, algorithm := range []sandbox.TrafficAlgorithm{sandbox.TrafficPredicate, sandbox.TrafficSegmentPredicate} {
		started, err := c.StartSkipper(t.Context(), sandbox.SkipperOptions{Algorithm: algorithm, PollInterval: 100 * time.Millisecond, Flags: skipperFlags})
		must(t, err)
		c.skippers = append(c.skippers, proxy{started, algorithm})
	}
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rollout stands in for a Rollout with one kind of route object.
type rollout struct {
	*testing.T
	*cluster
	kind       *k8s.Kind
	name, host string
	store      *apiStore
	router     skipper.Router
}

func (c *cluster) newRollout(t *testing.T, kind *k8s.Kind, name string) *rollout {
	r := &rollout{T: t, cluster: c, kind: kind, name: name, host: strings.ToLower(kind.Name) + "." + name[:min(len(name), 20)] + "x.test"}
	r.store = newAPIStore(t, c.Dynamic, c.namespace, r.host)
	r.use(nil)
	t.Cleanup(func() { must(t, r.router.Remove(context.Background(), r.store)) })
	return r
}

// use gives the Rollout one route, with filters.
func (r *rollout) use(filters []string) {
	if r.kind == ingress.Kind {
		r.useIngress("", map[string]string{"zalando.org/skipper-filter": strings.Join(filters, " -> ")})
	} else {
		r.useRouteGroup(rgv1.RouteGroupRouteSpec{Filters: filters})
	}
}

func (r *rollout) useIngress(path string, annotations map[string]string) {
	r.router = ingress.New(&traffic.IngressSpec{
		Hosts: []string{r.host}, BackendPort: intstr.FromInt32(80), Path: path,
		Metadata: traffic.Metadata{Annotations: annotations},
	}, ingress.Options{Name: r.name})
}

func (r *rollout) useRouteGroup(routes ...rgv1.RouteGroupRouteSpec) {
	r.router = routegroup.New(&traffic.RouteGroupSpec{
		Hosts: []string{r.host}, BackendPort: 80, Routes: routes,
		AdditionalBackends: []rgv1.RouteGroupBackend{{Name: "shunt", Type: rgv1.ShuntRouteGroupBackend}},
	}, routegroup.Options{Name: r.name})
}

// plan takes the percentages of v1, v2 and so on.
func (r *rollout) plan(percentages ...float64) traffic.Plan {
	plan := traffic.Plan{Namespace: r.namespace, Name: r.name, Seed: "seed"}
	for i, percentage := range percentages {
		if percentage > 0 {
			plan.Backends = append(plan.Backends, traffic.Backend{Service: fmt.Sprint("v", i+1), Weight: traffic.FromPercent(percentage)})
		}
	}
	return plan
}

func headerRoute(name, to string, matches ...traffic.HeaderMatch) traffic.ManagedRoute {
	return traffic.ManagedRoute{Header: &traffic.HeaderRoute{Name: name, Match: matches}, To: traffic.Backend{Service: to}}
}

func exact(name, value string) traffic.HeaderMatch {
	return traffic.HeaderMatch{HeaderName: name, HeaderValue: traffic.StringMatch{Exact: value}}
}

func mirrorRoute(name, to string, percentage int32, matches ...traffic.RequestMatch) traffic.ManagedRoute {
	return traffic.ManagedRoute{Mirror: &traffic.MirrorRoute{Name: name, Match: matches, Percentage: &percentage}, To: traffic.Backend{Service: to}}
}

func (r *rollout) write(plan traffic.Plan) {
	r.Helper()
	must(r.T, r.router.Validate(field.NewPath("spec"), traffic.Needs{}).ToAggregate())
	must(r.T, r.router.Write(r.Context(), r.store, plan))
	writes := r.store.writes
	must(r.T, r.router.Write(r.Context(), r.store, plan))
	if r.store.writes != writes {
		r.Errorf("writing the same plan again made %d requests", r.store.writes-writes)
	}
}

// serve writes a plan and waits only for Verify, so whatever follows also tests that.
func (r *rollout) serve(plan traffic.Plan) {
	r.Helper()
	r.write(plan)
	r.waitForVerdict(plan, func(err error) bool { return err == nil })
}

func (r *rollout) waitForVerdict(plan traffic.Plan, wanted func(error) bool) {
	r.Helper()
	for _, p := range r.skippers {
		must(r.T, sandbox.Eventually(r.Context(), patience, func(context.Context) error {
			if verdict := r.router.Verify(r.table(p), plan); !wanted(verdict) {
				return errors.Join(fmt.Errorf("unexpected verdict under %s", p.algorithm), verdict)
			}
			return nil
		}))
	}
}

func (r *rollout) key() types.NamespacedName {
	return types.NamespacedName{Namespace: r.namespace, Name: r.name}
}

// table reads the Rollout's routes as the controller does.
func (r *rollout) table(p proxy) *skipper.Table {
	r.Helper()
	head, err := r.finder.Head(r.Context(), p.SupportURL)
	must(r.T, err)
	table, err := r.finder.Find(r.Context(), p.SupportURL, head, []types.NamespacedName{r.key()})
	must(r.T, err)
	return table
}

// request is what to send. The zero value is GET / to the Rollout's host.
type request struct {
	host, method, path string
	header             http.Header
}

func header(pairs ...string) request {
	h := http.Header{}
	for pair := range slices.Chunk(pairs, 2) {
		h.Set(pair[0], pair[1])
	}
	return request{header: h}
}

func (q request) to(path string) request {
	q.path = path
	return q
}

func (r *rollout) load(p proxy, q request, count int) sandbox.Tally {
	r.Helper()
	if q.host == "" {
		q.host = r.host
	}
	tally, err := sandbox.Load{URL: p.URL + q.path, Host: q.host, Method: q.method, Header: q.header, Count: count}.Run(r.Context())
	must(r.T, err)
	return tally
}

// send makes one request, and returns the response without its body.
func (r *rollout) send(p proxy, q request, body string) *http.Response {
	r.Helper()
	sent, err := http.NewRequestWithContext(r.Context(), q.method, p.URL+q.path, strings.NewReader(body))
	must(r.T, err)
	if sent.Host = q.host; q.host == "" {
		sent.Host = r.host
	}
	if q.header != nil {
		sent.Header = q.header
	}
	response, err := http.DefaultTransport.RoundTrip(sent)
	must(r.T, err)
	_, err = io.Copy(io.Discard, response.Body)
	must(r.T, errors.Join(err, response.Body.Close()))
	return response
}

// expectOnly checks that the versions, and no others, answer a request.
func (r *rollout) expectOnly(q request, versions ...string) {
	r.Helper()
	for _, p := range r.skippers {
		tally, answered := r.load(p, q, 30), 0
		for _, version := range versions {
			answered += tally.ByVersion[version]
		}
		if tally.Failed > 0 || answered != tally.Total {
			r.Errorf("%s, %v: want only %v, got %s", p.algorithm, q, versions, tally)
		}
	}
}

func (r *rollout) expectStatus(q request, status int) {
	r.Helper()
	for _, p := range r.skippers {
		for range 15 {
			if got := r.send(p, q, "").StatusCode; got != status {
				r.Fatalf("%s, %v: got status %d, want %d", p.algorithm, q, got, status)
			}
		}
	}
}

// expectShares checks what percentage of the requests each version's pods receive, copies included.
// A sample that misses is enlarged, up to 60,000 requests. There 1.5 points are more than seven
// standard deviations, so chance fails the test less than once in 10^11 runs.
func (r *rollout) expectShares(q request, sample int, points float64, want map[string]float64) {
	r.Helper()
	for _, p := range r.skippers {
		before, sent := r.Kubelet.Received(r.namespace), 0
		for {
			if tally := r.load(p, q, sample); tally.Failed > 0 {
				r.Fatalf("%s: %s", p.algorithm, tally)
			}
			sent += sample
			got, worst := map[string]float64{}, 0.0
			received := r.Kubelet.Received(r.namespace)
			for _, version := range []string{"v1", "v2", "v3", "v4"} {
				got[version] = 100 * float64(received[version]-before[version]) / float64(sent)
				worst = max(worst, math.Abs(got[version]-want[version]))
			}
			if worst <= points {
				r.Logf("%s: %.1f of %d requests", p.algorithm, []float64{got["v1"], got["v2"], got["v3"], got["v4"]}, sent)
				break
			}
			if sent >= 60_000 {
				r.Fatalf("%s, %v: got %v of %d requests, want %v within %v points", p.algorithm, q, got, sent, want, points)
			}
		}
	}
}
