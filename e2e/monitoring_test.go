package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestGrafanaAndAlertQueriesWorkOnTheControllersMetrics(t *testing.T) {
	e := newEnv(t)
	m := e.monitor(map[string]string{"ballast": e.startController().url})

	// Two Rollouts are in trouble: one never gets its pods, and one has lost them.
	neverReady := podAnnotation(sandbox.AnnotationNeverReady, "true")
	stuck := e.applyRollout(e.manifest("stuck", replicas(1)))
	lost := e.applyRollout(e.manifest("lost", replicas(1)))
	timed := e.applyRollout(e.manifest("timed", replicas(1), steps(weight(20), "pause: {duration: 72h}")))
	shop := e.rollout(steps(weight(20), hold))
	e.eventually(func() error { return m.expect("count(ballast_rollout_phase{phase='Healthy'})", 4) })
	for name, query := range m.alerts() {
		// A busy test machine can make passes slow or fail in earnest, and other tests have Freezes.
		mayHold := name == "BallastControllerSlow" || name == "BallastControllerErrors" || name == "BallastFreezeInvalid"
		if values, err := m.values(query); err != nil || len(values) > 0 && !mayHold {
			t.Errorf("%s holds for a healthy fleet: %v %v", name, values, err)
		}
	}

	stuck.change(image("v2"), neverReady)
	e.must(e.Kubelet.SetReady(e.namespace, lost.pods("v1")[0].Name, false))
	lost.change("progressDeadlineSeconds: 1")
	timed.setImage("v2")
	shop.setImage("v2")
	e.freeze("unreadable", `selector: {matchLabels: {app: none}}, schedules: [{cron: "0 16 * * FRI", duration: 1h, timeZone: Europe/Atlantis}]`)
	defer e.thaw("unreadable")
	e.controllerID = "nobody"
	e.apply(e.manifest("orphan"))
	timed.waitForPause(1)
	shop.waitForPause(1)
	lost.waitForPhase(v1alpha1.Degraded)

	e.eventually(m.checkGrafana)
	e.eventually(m.checkAlerts)
}

func (m monitoring) checkGrafana() error {
	// These panels' first queries have known answers. All others must have some, but for those that need requests or an abort.
	known := map[string][]float64{
		"Degraded": {1}, "Paused": {2}, "Progressing": {1}, "Healthy": {0}, "Rollouts that are not healthy": {1, 1, 1, 1},
		"Phase": {2}, "Ready and desired pods": {1, 2}, "Desired and actual weight": {20, 80}, "Revision is ready": {1, 1}, "Leaders": {1},
	}
	elsewhere := regexp.MustCompile(`^(Weights|Requests|Errors|Latency|Guard|Switches and aborts)`)
	var errs []error
	for _, panel := range m.grafana().Panels {
		for _, target := range panel.Targets {
			if !elsewhere.MatchString(panel.Title) {
				errs = append(errs, m.expect(target.Expr, known[panel.Title]...))
				delete(known, panel.Title)
			}
		}
	}
	namespaces, rollouts := m.variable("namespace"), m.variable("rollout")
	return errors.Join(append(errs,
		unless(len(known) == 0, "these panels are missing: %v", known),
		m.draws("Weights", peaks{"rev 1 shop:v1": 100, "rev 2 shop:v2": 20}),
		unless(slices.Equal(namespaces, []string{m.namespace}), "the namespaces to choose from are %v", namespaces),
		unless(slices.Equal(rollouts, []string{"lost", "shop", "stuck", "timed"}), "the Rollouts to choose from are %v", rollouts),
	)...)
}

func (m monitoring) checkAlerts() error {
	holdsFor := map[string][]string{
		"BallastRevisionHasNoPods": {"lost"}, "BallastRolloutDegraded": {"lost"}, "BallastWeightNotReached": {"stuck"}, "BallastRolloutStuck": {"stuck"},
		"BallastPauseForgotten": {"shop"}, "BallastRolloutHasNoController": {"nobody"}, "BallastFreezeInvalid": {"unreadable"},
	}
	selector := regexp.MustCompile(`ballast_\w+`)
	var errs []error
	for name, query := range m.alerts() {
		samples, err := m.query(strings.Replace(query, "time()", "time() + 25 * 3600", 1))
		var objects []string
		for _, sample := range samples {
			if freeze, own := strings.CutPrefix(string(sample.Metric["freeze"]), m.namespace+"-"); own {
				objects = append(objects, freeze)
			} else if object := sample.Metric["rollout"] + sample.Metric["controller_id"]; object != "" {
				objects = append(objects, string(object))
			}
		}
		errs = append(errs, err, unless(slices.Equal(objects, holdsFor[name]), "%s holds for %v, want %v", name, objects, holdsFor[name]))
		delete(holdsFor, name)
		// An alert that is silent must not be so for want of data.
		for _, metric := range selector.FindAllString(query, -1) {
			errs = append(errs, m.expect(metric))
		}
	}
	return errors.Join(append(errs, unless(len(holdsFor) == 0, "these alerts are missing: %v", holdsFor))...)
}

func TestACanaryBetweenTwoScrapesShowsInGrafana(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		var unseen atomic.Bool
		skipper := e.startSkipper(sandbox.SkipperOptions{})
		m := e.monitor(map[string]string{"skipper": e.staleWhile(&unseen, skipper.SupportURL), "ballast": e.staleWhile(&unseen, e.startController().url)})
		m.rateSeconds = 6
		r := e.rollout(route, lenientGuard("maxLatencyRatio: 1000"), steps(weight(25), hold))
		// betweenScrapes returns the rate at which each version has answered, if all fell into one $__rate_interval.
		betweenScrapes := func(happen func()) (rate func(version string) float64) {
			e.eventually(func() error {
				return m.expect(fmt.Sprintf("count(min_over_time(up[%[1]ds]) * up offset %[1]ds == 1) + sum(ballast_rollout_phase offset %[1]ds)", m.rateSeconds+2), 3)
			})
			unseen.Store(true)
			load := r.startLoadOf(sandbox.Load{Rate: 100})
			happen()
			load.stop()
			unseen.Store(false)
			return func(version string) float64 { return float64(load.answeredBy(version)) / float64(m.rateSeconds) }
		}
		fail := func(version string) v1alpha1.RolloutStatus {
			r.change(image(version), podAnnotation(sandbox.AnnotationErrorRate, "1"), podAnnotation(sandbox.AnnotationLatency, "120ms"))
			return r.waitFor("the canary to be withdrawn", func(s v1alpha1.RolloutStatus) bool { return s.Abort && weightsOf(s)["v1"] == 100 })
		}

		var status v1alpha1.RolloutStatus
		rate := betweenScrapes(func() { status = fail("v2") })
		millis := func(t time.Time) float64 { return float64(t.UnixMilli()) }
		out, back, guard := status.History[1], status.History[2], status.Guard
		manual := regexp.MustCompile(`(?m)^    \S.*`).FindAllString(string(e.monitoringFile("../monitoring.md")), -1)
		e.eventually(func() error {
			latency, scores, byCause := m.drawn("Latency, 95th percentile"), m.drawn("Guard: scores"), m.drawn("Switches and aborts a minute, by cause")
			switches := peaks{
				out.Cause + "|rev 1 v1: 100% to 75%, rev 2 v2: 0% to 25%|step|": millis(out.Time.Time),
				"abort|rev 1 v1: 75% to 100%, rev 2 v2: 25% to 0%|guard|":       millis(back.Time.Time),
			}
			return errors.Join(
				m.draws("Weights", peaks{"rev 1 shop:v1": 100, "rev 2 shop:v2 briefly": 25}),
				m.expect(manual[0], millis(out.Time.Time)/1000, millis(back.Time.Time)/1000),
				m.expect(manual[1], 1),
				m.draws("Traffic switches", switches),
				m.draws("Switches", switches, "action", "weights", "cause", "user"),
				m.draws("Switches of all Rollouts", switches, "action", "weights", "cause", "user"),
				m.draws("Aborts and rollbacks", peaks{"Aborted|" + e.namespace + "/shop|guard|": millis(status.Releases[1].EndedAt.Time)}),
				m.draws("Revisions", peaks{"1|v1|shop:v1": 1, "2|v2|shop:v2": 1}, "number", "version", "image"),
				m.draws("Requests", peaks{"rev 1 shop:v1": rate("v1"), "rev 2 shop:v2": rate("v2"), "all revisions": rate("v1") + rate("v2")}),
				m.draws("Errors", peaks{"rev 2 shop:v2": rate("v2"), "all revisions": rate("v2")}),
				unless(len(latency) == 3 && latency["rev 2 shop:v2"] > 0.12, "the latencies are %v", latency),
				m.draws("Guard: requests", peaks{"judging rev 2: canary": float64(guard.Canary.Requests), "judging rev 2: stable": float64(guard.Stable.Requests)}),
				m.draws("Guard: errors", peaks{"judging rev 2: canary": 100}),
				m.draws("Guard: mean latency", peaks{"judging rev 2: stable": guard.Stable.MeanLatencyMillis / 1000}),
				unless(scores["judging rev 2: errorRatio"] == guard.Scores.ErrorRatio, "the scores are %v", scores),
				unless(len(byCause) == 3 && byCause["step: switches"]*byCause["guard: switches"]*byCause["guard: aborts"] > 0, "the causes are %v", byCause),
			)
		})

		// The next release takes a failed one's place in status and, on a RouteGroup, its route id.
		e.eventually(func() error {
			m.began = time.Now()
			return m.draws("Errors", peaks{})
		})
		rate = betweenScrapes(func() {
			guard = fail("v3").Guard
			r.change(image("v4"), podAnnotation(sandbox.AnnotationErrorRate, "0"), podAnnotation(sandbox.AnnotationLatency, "0s"))
			r.waitForWeights(shares{"v1": 75, "v4": 25})
			r.cli("abort shop")
			status = r.waitForWeights(shares{"v1": 100})
		})
		errorRates := peaks{"all revisions": rate("v3")}
		if route == onIngress {
			errorRates["rev 3 shop:v3"] = rate("v3")
		}
		last := status.History[len(status.History)-1]
		e.eventually(func() error {
			who := m.drawn("Switches", "cause", "user")
			return errors.Join(
				m.draws("Errors", errorRates),
				unless(m.drawn("Guard: requests")["judging rev 3: canary"] == float64(guard.Canary.Requests), "the evidence against v3 is lost"),
				unless(last.User != "" && who["person|"+last.User] == millis(last.Time.Time), "%q has aborted, and the table has %v", last.User, who),
			)
		})

		switches := func() []string {
			return regexp.MustCompile(`(?m)^ballast_switch_time_seconds.*`).FindAllString(e.fetch(e.controller.url+"/metrics"), -1)
		}
		before := switches()
		e.controller.Kill()
		e.startController()
		if after := switches(); len(after) == 0 || after[len(after)-1] != before[len(before)-1] {
			e.Errorf("after a restart the switches are %q, and were %q", after, before)
		}
	})
}

// staleWhile returns the URL of a target that repeats its last page while a flag is set, as if the next scrape were yet to come.
func (e *env) staleWhile(stale *atomic.Bool, url string) string {
	var (
		mu   sync.Mutex
		page []byte
	)
	return e.serveHTTP(func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if stale.Load() {
			_, _ = w.Write(page)
			return
		}
		if response, err := http.Get(url + "/metrics"); err == nil {
			fresh, err := io.ReadAll(response.Body)
			if errors.Join(err, response.Body.Close()) == nil && !stale.Load() {
				page = fresh
			}
		}
		_, _ = w.Write(page)
	})
}
