package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/core/compare"
)

var (
	shop = types.NamespacedName{Namespace: "prod", Name: "shop"}
	cart = types.NamespacedName{Namespace: "prod", Name: "cart"}
)

// fakeSkipper serves a RouteGroup for shop and one for cart. The e2e tests have the real one.
type fakeSkipper struct {
	*httptest.Server
	scrapes, routeReads atomic.Int32

	mu       sync.Mutex
	services []string
	lives    int
	registry *prometheus.Registry
	served   *prometheus.HistogramVec
}

func newFakeSkipper(t *testing.T) *fakeSkipper {
	f := &fakeSkipper{services: []string{"old", "new"}}
	f.restart()
	f.Server = httptest.NewServer(f)
	t.Cleanup(f.Close)
	return f
}

func (f *fakeSkipper) restart() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lives++
	f.registry = prometheus.NewRegistry()
	f.served = prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "skipper_serve_route_duration_seconds"}, []string{"code", "method", "route"})
	started := prometheus.NewGauge(prometheus.GaugeOpts{Name: "process_start_time_seconds"})
	started.Set(float64(f.lives))
	f.registry.MustRegister(f.served, started)
}

func (f *fakeSkipper) route(services ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.services = services
}

func routeID(rollout types.NamespacedName, index int) string {
	return fmt.Sprintf("kube_rg__prod__%s__all__0_%d", rollout.Name, index)
}

// answer counts requests to the backend at an index.
func (f *fakeSkipper) answer(rollout types.NamespacedName, index, code, count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for range count {
		f.served.WithLabelValues(strconv.Itoa(code), "GET", routeID(rollout, index)).Observe(0.125)
	}
}

func (f *fakeSkipper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.URL.Path == "/metrics" {
		f.scrapes.Add(1)
		promhttp.HandlerFor(f.registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
		return
	}
	if r.Method == http.MethodGet {
		f.routeReads.Add(1)
	}
	var routes []string
	for _, rollout := range []types.NamespacedName{shop, cart} {
		for i := range f.services {
			routes = append(routes, fmt.Sprintf(`%s: * -> comment("ballast", %q, "RouteGroup", "split", %q, "%s") -> <shunt>;`,
				routeID(rollout, i), rollout, strings.Join(f.services, ""), strings.Join(f.services, `", "`)))
		}
	}
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("X-Count", strconv.Itoa(len(routes)))
	_, _ = io.WriteString(w, strings.Join(routes, "\n"))
}

func comparison() *compare.Watch {
	return &compare.Watch{Attempt: 1, Canary: "new", Stable: "old", Limits: compare.Limits{ErrorRatio: 1.5, ErrorRate: 0.005, LatencyRatio: 1.2}}
}

// scraping returns a guard that watches shop and cart, and a function that scrapes once.
func scraping(t *testing.T, f *fakeSkipper) (*Guard, func()) {
	g := NewGuard(newFleet(f.URL), func(types.NamespacedName) {})
	g.Watch(shop, "uid", comparison())
	g.Watch(cart, "uid", comparison())
	s := &scraper{guard: g, url: f.URL}
	scrape := func() {
		t.Helper()
		if err := s.scrape(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	scrape()
	scrape()
	return g, scrape
}

func expectCounts(t *testing.T, g *Guard, rollout types.NamespacedName, canary, canaryErrors, stable int64) {
	t.Helper()
	got := g.Report(rollout, "uid")
	if got.Canary.Requests != canary || got.Canary.Errors != canaryErrors || got.Stable.Requests != stable {
		t.Errorf("%s: got %+v against %+v, want %d requests with %d errors against %d", rollout, got.Canary, got.Stable, canary, canaryErrors, stable)
	}
}

func TestOneScrapeServesAllRolloutsAndEarlierRequestsDoNotCount(t *testing.T) {
	f := newFakeSkipper(t)
	f.answer(shop, 1, 500, 1000)
	g, scrape := scraping(t, f)
	f.answer(shop, 0, 200, 90)
	f.answer(shop, 1, 404, 8)
	f.answer(shop, 1, 503, 2)
	f.answer(cart, 0, 200, 5)
	f.answer(cart, 1, 200, 1)
	scrape()
	expectCounts(t, g, shop, 10, 2, 90)
	expectCounts(t, g, cart, 1, 0, 5)
	if mean := g.Report(shop, "uid").Canary.MeanSeconds(); mean != 0.125 || f.scrapes.Load() != 3 {
		t.Errorf("got a mean of %v s from %d scrapes, want 0.125 from 3", mean, f.scrapes.Load())
	}
}

func TestASkipperRestartCostsOneInterval(t *testing.T) {
	// With 50 the counters fall. With 500 they overtake the old ones, and only the start time tells.
	for _, sinceRestart := range []int{50, 500} {
		f := newFakeSkipper(t)
		g, scrape := scraping(t, f)
		for _, requests := range []int{100, sinceRestart, 7} {
			if requests == sinceRestart {
				f.restart()
			}
			f.answer(shop, 0, 200, requests)
			f.answer(shop, 1, 200, requests)
			scrape()
		}
		expectCounts(t, g, shop, 107, 0, 107)
	}
}

func TestErrorsStayWithTheRevisionThatARouteIDMeantAtTheTime(t *testing.T) {
	f := newFakeSkipper(t)
	f.route("old", "broken", "new")
	g, scrape := scraping(t, f)

	f.answer(shop, 0, 200, 50)
	f.answer(shop, 1, 500, 50)
	f.route("old", "new")
	for range 2 {
		scrape()
	}
	expectCounts(t, g, shop, 0, 0, 0)

	f.answer(shop, 0, 200, 9)
	f.answer(shop, 1, 200, 3)
	scrape()
	expectCounts(t, g, shop, 3, 0, 9)
}

func TestEvidenceGoesOnFromStatusAndEndsWithItsAttempt(t *testing.T) {
	f := newFakeSkipper(t)
	g, scrape := scraping(t, f)
	resumed := comparison()
	resumed.Attempt, resumed.Recorded = 2, compare.Summary{Canary: compare.Totals{Requests: 40, Errors: 4}, Stable: compare.Totals{Requests: 60}, Seconds: 9}
	g.Watch(shop, "uid", resumed)
	f.answer(shop, 0, 200, 1)
	f.answer(shop, 1, 200, 1)
	scrape()
	g.Watch(shop, "uid", resumed)
	expectCounts(t, g, shop, 41, 4, 61)

	if g.Report(shop, "recreated") != nil {
		t.Error("a new Rollout of the same name got the old one's evidence")
	}
	g.Watch(shop, "uid", comparison())
	expectCounts(t, g, shop, 0, 0, 0)
}

func TestTheGuardFollowsSkippersOnlyWhileSomethingIsWatched(t *testing.T) {
	first, second := newFakeSkipper(t), newFakeSkipper(t)
	var urls atomic.Value
	urls.Store([]string{})
	g := NewGuard(New(Config{Sources: []Source{{Service: skipperService}}, EndpointSlices: func(context.Context, types.NamespacedName) ([]*discoveryv1.EndpointSlice, error) {
		return endpointSlicesOf(urls.Load().([]string)), nil
	}}), func(types.NamespacedName) {})
	g.interval = time.Millisecond
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { g.Run(ctx) })
	defer running.Wait()
	defer stop()
	until := func(what string, holds func(*compare.Report) bool) {
		t.Helper()
		err := wait.PollUntilContextTimeout(ctx, time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			return holds(g.Report(shop, "uid")), nil
		})
		if err != nil {
			t.Fatalf("never saw that %s; the report is %+v", what, g.Report(shop, "uid"))
		}
	}

	g.Watch(shop, "uid", comparison())
	until("the flag is named", func(r *compare.Report) bool { return !r.Seeing && strings.Contains(r.Problem, "--skipper-service") })
	urls.Store([]string{first.URL, second.URL})
	until("both are scraped", func(r *compare.Report) bool {
		return r.Seeing && first.scrapes.Load() > 0 && second.scrapes.Load() > 0
	})
	first.Close()
	until("one is reported", func(r *compare.Report) bool { return r.Seeing && strings.Contains(r.Problem, "1 of 2") })
	urls.Store([]string{second.URL})
	until("it is forgotten", func(r *compare.Report) bool { return r.Seeing && r.Problem == "" })
	until("the other one convicts", func(r *compare.Report) bool {
		second.answer(shop, 0, 200, 90)
		second.answer(shop, 1, 500, 10)
		return r.Scores.Worse()
	})

	g.Watch(shop, "uid", nil)
	until("all scrapers have been stopped", func(*compare.Report) bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		return len(g.health) == 0
	})
}

func TestAPanicCostsOneScrapeAndShowsAsItsError(t *testing.T) {
	f := newFakeSkipper(t)
	fleet := newFleet(f.URL)
	var broken atomic.Bool
	broken.Store(true)
	fleet.client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		if broken.Load() {
			panic("boom")
		}
		return f.Client().Transport.RoundTrip(r)
	})
	g := NewGuard(fleet, func(types.NamespacedName) {})
	g.interval = time.Millisecond
	g.Watch(shop, "uid", comparison())
	runInBackground(t, g.Run)
	eventually(t, "the panic is reported", func() bool { return strings.Contains(g.Report(shop, "uid").Problem, "panic: boom") })
	broken.Store(false)
	eventually(t, "scraping goes on", func() bool { return g.Report(shop, "uid").Seeing })
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func TestAMissingMetricNamesTheFlags(t *testing.T) {
	const lookups = "skipper_route_lookup_duration_seconds_count "
	for name, c := range map[string]struct {
		status            int
		contentType, body string
		want              error
	}{
		"the default flavour":       {200, "application/json", "{}", errNoMetric},
		"the same before a request": {404, "text/plain", "", errNoMetric},
		"no -serve-route-metrics":   {200, "text/plain", lookups + "3\n", errNoMetric},
		"no request yet":            {200, "text/plain", lookups + "0\n", nil},
		"no status codes":           {200, "text/plain", `skipper_serve_route_duration_seconds_count{method="GET",route="r"} 1`, errNoCode},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		if _, err := fetchCounters(t.Context(), server.Client(), server.URL, []string{"r"}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		server.Close()
	}
}

func TestCountersAreSummedOverCodesAndMethods(t *testing.T) {
	const text = `# TYPE edge_serve_route_duration_seconds histogram
edge_serve_route_duration_seconds_bucket{code="200",method="GET",route="r",le="0.1"} 1e+06
edge_serve_route_duration_seconds_bucket{code="200",method="GET",route="r",le="+Inf"} 2e+06
edge_serve_route_duration_seconds_sum{code="200",method="GET",route="r"} 1.5
edge_serve_route_duration_seconds_count{code="200",method="GET",route="r"} 2e+06
edge_serve_route_duration_seconds_bucket{code="201",method="PUT",route="r",le="0.1"} 1
edge_serve_route_duration_seconds_sum{code="201",method="PUT",route="r"} 0.25
edge_serve_route_duration_seconds_count{code="201",method="PUT",route="r"} 1
edge_serve_route_duration_seconds_bucket{code="502",method="GET",route="r",le="0.1"} 3
edge_serve_route_duration_seconds_sum{code="502",method="GET",route="r"} 9
edge_serve_route_duration_seconds_count{code="502",method="GET",route="r"} 3
edge_serve_route_duration_seconds_count{code="500",method="GET",route="r2"} 77
`
	got, err := parseCounters(strings.NewReader(text), []string{"r"})
	want := &compare.Sample{Totals: compare.Totals{Requests: 2000004, Errors: 3, Seconds: 1.75}, Buckets: []compare.Bucket{{Bound: 0.1, Count: 1000001}}}
	if err != nil || !reflect.DeepEqual(got.routes["r"], want) {
		t.Errorf("got %+v, %v, want %+v", got.routes["r"], err, want)
	}

	cut := io.MultiReader(strings.NewReader(text[:200]), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := parseCounters(cut, []string{"r"}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("an answer that was cut short gave %v", err)
	}
	if _, err := parseCounters(strings.NewReader(strings.Replace(text, "1.5", "NaN", 1)), []string{"r"}); err == nil {
		t.Error("NaN was accepted")
	}
}
