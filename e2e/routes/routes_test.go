package routes_test

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// The cases run one after another because they count what the same pods receive.
func TestRoutesThroughSkipper(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	for i, test := range []struct {
		name string
		run  func(*rollout)
	}{
		{"four revisions get their shares beside a header route", sharesBesideHeaderRoute},
		{"a split never ties with Skipper's own 404 route", noTieWithCatchAll},
		{"header values stay text and routes keep their order", headerRoutes},
		{"a mirror gets its share of any split", mirrorShares},
		{"mirrors match requests and keep their order", mirrorMatches},
		{"clients stay on a revision while it has weight", stickiness},
		{"no write of a sticky switch drops a request", stickySwitches},
		{"an authentication filter guards every route", authentication},
		{"a more specific route keeps its requests", specificRoutes},
		{"verification tells what Skipper shows", verification},
		{"Skipper can read back what it prints of the smallest weight", smallestWeight},
	} {
		for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
			t.Run(test.name+"/"+kind.Name, func(t *testing.T) { test.run(c.newRollout(t, kind, fmt.Sprint("shop.", i))) })
		}
	}
	for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
		t.Run("the longest name works/"+kind.Name, func(t *testing.T) {
			r := c.newRollout(t, kind, strings.Repeat("a.", 126)+"a")
			r.serve(withEverything(r, r.plan(100)))
			r.expectOnly(header("X-Canary", "yes"), "v3")
		})
	}
	t.Run("several paths", func(t *testing.T) { severalPaths(c.newRollout(t, ingress.Kind, "paths")) })
	t.Run("ranks", func(t *testing.T) { ranks(t, c) })
	t.Run("both kinds at once keep the shares", func(t *testing.T) {
		from, to := c.newRollout(t, ingress.Kind, "moving"), c.newRollout(t, routegroup.Kind, "moving")
		to.host = from.host
		to.use(nil)
		from.serve(from.plan(20, 30, 50))
		to.serve(to.plan(20, 30, 50))
		to.expectShares(request{}, 1000, 3, map[string]float64{"v1": 20, "v2": 30, "v3": 50})
	})
}

var (
	anyPath = traffic.RequestMatch{Path: &traffic.StringMatch{Prefix: "/"}}
	anyGet  = traffic.RequestMatch{Method: &traffic.StringMatch{Exact: "GET"}}
)

// withEverything adds stickiness, a header route and a host for v3, and a mirror to v4.
func withEverything(r *rollout, plan traffic.Plan) traffic.Plan {
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	plan.Routes = []traffic.ManagedRoute{headerRoute("canary", "v3", exact("X-Canary", "yes")), mirrorRoute("copy", "v4", 100, anyPath)}
	plan.Hosts = []traffic.RevisionHost{{Hosts: []string{"v3." + r.host}, To: traffic.Backend{Service: "v3"}}}
	return plan
}

func sharesBesideHeaderRoute(r *rollout) {
	plan := r.plan(10, 20, 30, 40)
	plan.Routes = []traffic.ManagedRoute{headerRoute("canary", "v2", exact("X-Canary", "yes"))}
	r.serve(plan)
	r.expectShares(request{}, 20_000, 1.5, map[string]float64{"v1": 10, "v2": 20, "v3": 30, "v4": 40})
	r.expectOnly(header("X-Canary", "yes"), "v2")
}

// Skipper breaks ties anew with each table.
func noTieWithCatchAll(r *rollout) {
	for canary := 1.0; canary <= 8; canary++ {
		r.serve(r.plan(100-canary, canary))
		r.expectOnly(request{}, "v1", "v2")
	}
}

func headerRoutes(r *rollout) {
	const awkward = `a"b\c\n") -> <shunt>; /[.* ${request.host} é` + "`"
	plan := r.plan(100)
	plan.Routes = []traffic.ManagedRoute{
		headerRoute("first", "v2", exact("x-exact", awkward)),
		headerRoute("second", "v3",
			traffic.HeaderMatch{HeaderName: "X-Team", HeaderValue: traffic.StringMatch{Prefix: awkward}},
			traffic.HeaderMatch{HeaderName: "x-team", HeaderValue: traffic.StringMatch{Regex: `/\d+"$`}}),
		headerRoute("impossible", "v4", exact("X-Both", "a"), exact("x-both", "b")),
	}
	r.serve(plan)
	r.expectOnly(header("X-Exact", awkward), "v2")
	r.expectOnly(header("X-Team", awkward+`/12"`), "v3")
	r.expectOnly(header("X-Team", awkward+`/12"`, "X-Exact", awkward), "v2")
	for _, q := range []request{header("X-Exact", awkward+"x"), header("X-Team", awkward), header("X-Team", `/12"`), header("X-Both", "b")} {
		r.expectOnly(q, "v1")
	}

	plan.Routes = plan.Routes[1:]
	r.serve(plan)
	r.expectOnly(header("X-Exact", awkward), "v1")
}

func mirrorShares(r *rollout) {
	for _, canary := range []float64{0, 20, 50} {
		plan := r.plan(100-canary, canary)
		// Every request fits both matches, and must not get two chances.
		plan.Routes = []traffic.ManagedRoute{mirrorRoute("copy", "v3", 10, anyPath, anyGet)}
		r.serve(plan)
		r.expectShares(request{}, 1000, 2.5, map[string]float64{"v1": 100 - canary, "v2": canary, "v3": 10})
	}
	r.expectOnly(header("X-Tee-Loopback-Key", "copy"), "v1", "v2")
}

// expectCopies sends a request ten times through each Skipper, and waits for what the pods are to receive of each.
func (r *rollout) expectCopies(q request, each map[string]int) {
	r.Helper()
	want := r.Kubelet.Received(r.namespace)
	for _, p := range r.skippers {
		for range 10 {
			r.send(p, q, "a body")
			for version, n := range each {
				want[version] += n
			}
		}
	}
	must(r.T, sandbox.Eventually(r.Context(), patience, func(context.Context) error {
		if got := r.Kubelet.Received(r.namespace); !maps.Equal(got, want) {
			return fmt.Errorf("%v: the pods have received %v, want %v", q, got, want)
		}
		return nil
	}))
}

// settled waits out the copies of earlier cases, which no client waits for, and makes sure that every
// version has a count.
func (r *rollout) settled() {
	r.serve(r.plan(25, 25, 25, 25))
	r.load(r.skippers[0], request{}, 200)
}

func mirrorMatches(r *rollout) {
	r.settled()
	r.use([]string{`setPath("/rewritten")`})
	plan := r.plan(100)
	plan.Routes = []traffic.ManagedRoute{
		mirrorRoute("never", "v2", 0, traffic.RequestMatch{Path: &traffic.StringMatch{Exact: "/cart/pay"}}),
		mirrorRoute("writes", "v3", 100, traffic.RequestMatch{
			Method: &traffic.StringMatch{Prefix: "P"},
			Path:   &traffic.StringMatch{Prefix: "/cart"},
		}),
		mirrorRoute("team", "v4", 100, traffic.RequestMatch{Headers: map[string]traffic.StringMatch{"x-team": {Regex: "^blue"}}}),
	}
	r.serve(plan)
	blue := header("X-Team", "blue").header
	r.expectCopies(request{method: "POST", path: "/cart/pay", header: blue}, map[string]int{"v1": 1})
	r.expectCopies(request{method: "GET", path: "/cart"}, map[string]int{"v1": 1})
	r.expectCopies(request{method: "PUT", path: "/cart/1", header: blue}, map[string]int{"v1": 1, "v3": 1})
	r.expectCopies(request{method: "POST", path: "/", header: blue}, map[string]int{"v1": 1, "v4": 1})
}

// pinTo acts as new clients until one lands on a version, and returns that client's next request.
func (r *rollout) pinTo(version string) request {
	r.Helper()
	for range 500 {
		response := r.send(r.skippers[0], request{}, "")
		cookies := response.Cookies()
		if len(cookies) != 1 || cookies[0].Domain != "" || cookies[0].Secure || !cookies[0].HttpOnly {
			r.Fatalf("want one cookie for this host alone, got %v", cookies)
		}
		if response.Header.Get(sandbox.HeaderVersion) == version {
			return header("Cookie", "other=1; "+cookies[0].Name+"="+cookies[0].Value)
		}
	}
	r.Fatalf("no new client reached %s", version)
	return request{}
}

func stickiness(r *rollout) {
	sticky := func(percentages ...float64) traffic.Plan {
		plan := r.plan(percentages...)
		plan.Stickiness = &traffic.Stickiness{Enabled: true, DurationSeconds: 600}
		return plan
	}
	r.serve(sticky(50, 30, 20))
	r.expectShares(request{}, 1000, 3, map[string]float64{"v1": 50, "v2": 30, "v3": 20})
	onV1, onV2 := r.pinTo("v1"), r.pinTo("v2")

	r.serve(sticky(0.01, 0.01, 99.98))
	r.expectOnly(onV1, "v1")
	r.expectOnly(onV2, "v2")

	r.serve(sticky(100))
	for _, p := range r.skippers {
		response := r.send(p, onV2, "")
		cookies := response.Cookies()
		if response.Header.Get(sandbox.HeaderVersion) != "v1" || len(cookies) != 1 ||
			!strings.HasSuffix(onV1.header.Get("Cookie"), cookies[0].Value) || cookies[0].MaxAge != 600 {
			r.Errorf("%s: a client of v2 was not moved and pinned to v1: %v", p.algorithm, response.Header)
		}
	}

	if r.kind == ingress.Kind {
		r.useIngress("/", map[string]string{"zalando.org/skipper-ingress-redirect": "false"})
		r.serve(sticky(100))
		if cookies := r.send(r.skippers[0], header("X-Forwarded-Proto", "http"), "").Cookies(); len(cookies) != 1 {
			r.Errorf("a client over plain HTTP got the cookies %v", cookies)
		}
	}
}

func stickySwitches(r *rollout) {
	r.serve(withEverything(r, r.plan(50, 50)))
	onV1, onV2 := r.pinTo("v1"), r.pinTo("v2")

	// Skipper lists a kind in one request, so once it shows a later write, it shows the earlier ones.
	clock, ticks := r.newRollout(r.T, r.kind, "clock"), 0.0
	stays := []string{"v1"}
	r.store.afterWrite = func() {
		ticks++
		clock.serve(clock.plan(ticks, 100-ticks))
		observed, err := r.router.Read(r.store)
		must(r.T, err)
		weighted := slices.Collect(maps.Keys(observed.Split))
		r.expectOnly(request{}, weighted...)
		r.expectOnly(onV2, weighted...)
		r.expectOnly(onV1, stays...)
	}
	defer func() { r.store.afterWrite = nil }()
	r.serve(withEverything(r, r.plan(50, 0, 50)))
	stays = []string{"v1", "v3"} // stickiness ends
	r.serve(r.plan(100))
}

func authentication(r *rollout) {
	r.settled()
	digest := sha1.Sum([]byte("secret"))
	passwords := filepath.Join(r.Dir, "htpasswd")
	must(r.T, os.WriteFile(passwords, []byte("ada:{SHA}"+base64.StdEncoding.EncodeToString(digest[:])+"\n"), 0o600))
	r.use([]string{fmt.Sprintf("basicAuth(%q)", passwords)})
	r.serve(withEverything(r, r.plan(100)))

	cookie := r.send(r.skippers[0], request{}, "").Cookies()[0]
	for _, test := range []struct {
		request
		received map[string]int
	}{
		{header(), map[string]int{"v1": 1, "v4": 1}},
		{header("Cookie", cookie.Name+"="+cookie.Value), map[string]int{"v1": 1, "v4": 1}},
		{header("X-Canary", "yes"), map[string]int{"v3": 1}},
		{request{host: "v3." + r.host, header: http.Header{}}, map[string]int{"v3": 1}},
	} {
		r.expectStatus(test.request, http.StatusUnauthorized)
		r.expectCopies(test.request, nil)
		test.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:secret")))
		r.expectCopies(test.request, test.received)
	}
}

func specificRoutes(r *rollout) {
	if r.kind == ingress.Kind {
		r.useIngress("/api", map[string]string{
			"zalando.org/skipper-predicate": `Header("X-Canary", "yes")`,
			"zalando.org/skipper-routes":    `Header("X-Canary", "yes") && Header("X-Old", "1") -> status(410) -> <shunt>`,
		})
	} else {
		r.useRouteGroup(
			rgv1.RouteGroupRouteSpec{PathSubtree: "/api", Methods: []rgv1.HTTPMethod{"GET", "PUT"}, Predicates: []string{`Header("X-Canary", "yes")`}},
			rgv1.RouteGroupRouteSpec{
				PathSubtree: "/api", Methods: []rgv1.HTTPMethod{"GET"},
				Predicates: []string{`Header("X-Canary", "yes")`, `Header("X-Old", "1")`},
				Filters:    []string{"status(410)"},
				Backends:   []rgv1.RouteGroupBackendReference{{BackendName: "shunt"}},
			})
	}
	plain := r.plan(40, 30, 20, 10)
	full := withEverything(r, plain)
	full.Routes = append(full.Routes, headerRoute("contradiction", "v2", exact("X-Canary", "no")))
	for _, plan := range []traffic.Plan{plain, full} {
		r.serve(plan)
		r.expectStatus(header("X-Canary", "yes", "X-Old", "1").to("/api"), http.StatusGone)
		r.expectStatus(header("X-Canary", "no").to("/api"), http.StatusNotFound)
		r.expectStatus(header("X-Canary", "yes").to("/elsewhere"), http.StatusNotFound)
	}
	r.expectOnly(header("X-Canary", "yes").to("/api"), "v3")
}

func verification(r *rollout) {
	says := func(pattern string) func(error) bool {
		return func(err error) bool {
			return err != nil && !errors.Is(err, skipper.ErrNoEndpoints) && regexp.MustCompile(pattern).MatchString(err.Error())
		}
	}
	r.waitForVerdict(r.plan(100), says("^does not show the weighted route"))
	r.serve(r.plan(100))
	r.waitForVerdict(r.plan(80, 20), says(`^shows v1 at 100.0%, not 80.0%; v2 at 0.0%, not 20.0%$`))
	r.waitForVerdict(r.plan(0, 100), says(`^shows v1 at 100.0%, not 0.0%; v2 at 0.0%, not 100.0%$`))
	r.waitForVerdict(withEverything(r, r.plan(100)), says("^does not show"))

	plan := withEverything(r, r.plan(33.33, 66.67))
	r.serve(plan)
	r.waitForVerdict(r.plan(33.34, 66.66), says(`^shows v1 at 33.33%, not 33.34%`))
	fewer := plan
	fewer.Hosts = nil
	r.waitForVerdict(fewer, says("^still shows the host route"))
	for _, p := range r.skippers {
		// Each revision has a weighted route, one for new clients and one for pinned ones.
		if ids := r.table(p).Counted(r.key()).ByWeight; len(ids) != 2 || len(ids["v1"]) != 3 || len(ids["v2"]) != 3 {
			r.Errorf("%s: got the routes %v", p.algorithm, ids)
		}
	}

	// A route without endpoints has no marker, and must still be seen to go.
	plan = r.plan(100)
	plan.Routes = []traffic.ManagedRoute{headerRoute("canary", "empty", exact("X-Canary", "yes"))}
	r.write(plan)
	r.waitForVerdict(plan, func(err error) bool { return errors.Is(err, skipper.ErrNoEndpoints) })
	r.waitForVerdict(r.plan(100), says("latest version|still shows"))

	plan = r.plan(100)
	plan.Hosts = []traffic.RevisionHost{{Hosts: []string{"empty." + r.host}, To: traffic.Backend{Service: "empty"}}}
	r.serve(plan)
	for _, backends := range [][]traffic.Backend{
		{{Service: "empty", Weight: 3000}, {Service: "v1", Weight: 7000}},
		{{Service: "empty", Weight: traffic.Full}},
	} {
		plan.Backends = backends
		r.write(plan)
		r.waitForVerdict(plan, func(err error) bool {
			return errors.Is(err, skipper.ErrNoEndpoints) && err.Error() == "shows no endpoints for empty"
		})
	}

	r.use([]string{"noSuchFilter()"})
	r.write(r.plan(100))
	r.waitForVerdict(r.plan(100), says("^does not show the weighted route"))
}
