package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// scoreServer answers /NAME with the score that the test has set for it. Until then the request hangs.
type scoreServer struct {
	url    string
	scores map[string]*atomic.Int32
}

const (
	goodScore, unclearScore, badScore = 100, 80, 10
	scoreConditions                   = `successCondition: "result >= 90", failureCondition: "result < 75"`
)

// startScores also applies a template for each name. fields go into its metric.
func (e *env) startScores(fields string, names ...string) *scoreServer {
	s := &scoreServer{scores: map[string]*atomic.Int32{}}
	for _, name := range names {
		s.scores[name] = &atomic.Int32{}
	}
	s.url = e.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		score := s.scores[r.URL.Path[1:]]
		for score.Load() == 0 && r.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
		_, _ = fmt.Fprintf(w, `{"score": %d}`, score.Load())
	})
	for _, name := range names {
		e.applyAnalysis("AnalysisTemplate", name, fmt.Sprintf(
			`metrics: [{name: %[1]s, provider: {web: {url: "%[2]s/%[1]s", jsonPath: "{$.score}", timeoutSeconds: 300}}, %[3]s, %[4]s}]`, name, s.url, scoreConditions, fields))
	}
	return s
}

func (s *scoreServer) set(name string, score int32) { s.scores[name].Store(score) }

func (e *env) serveHTTP(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	e.Cleanup(func() {
		_ = server.Config.Close() // ends the requests that hang
		server.Close()
	})
	return server.URL
}

func analysisManifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: ballast.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}", kind, name, spec)
}

func (e *env) applyAnalysis(kind, name, spec string) {
	e.Helper()
	e.apply(analysisManifest(kind, name, spec))
}

func uses(template string) string { return "{templates: [{templateName: " + template + "}]}" }

func (e *env) analysisRuns() []v1alpha1.AnalysisRun {
	e.Helper()
	list, err := e.ballast.AnalysisRuns(e.namespace).List(e.ctx, metav1.ListOptions{})
	e.must(err)
	return list.Items
}

// waitForRun waits until the run whose name ends in suffix passes a test.
func (e *env) waitForRun(suffix string, test func(v1alpha1.AnalysisRunStatus) bool) (run v1alpha1.AnalysisRun) {
	e.Helper()
	e.eventually(func() error {
		for _, run = range e.analysisRuns() {
			if strings.HasSuffix(run.Name, suffix) {
				return unless(test(run.Status), "the run %s has %+v", run.Name, run.Status)
			}
		}
		return fmt.Errorf("no run ends in %s", suffix)
	})
	return run
}

func hasVerdict(s v1alpha1.AnalysisRunStatus) bool { return s.Phase.Completed() }
func hasStarted(s v1alpha1.AnalysisRunStatus) bool { return s.StartedAt != nil }
func hasMeasured(s v1alpha1.AnalysisRunStatus) bool {
	return len(s.MetricResults) > 0 && len(s.MetricResults[0].Measurements) > 0
}

func TestPrometheusAnalysisPassesAGoodVersionAndAbortsABadOne(t *testing.T) {
	e := newEnv(t)
	prometheus, err := e.StartPrometheus(e.ctx, map[string]string{"skipper": e.skippers[0].SupportURL})
	e.must(err)
	e.Cleanup(prometheus.Stop)
	r := e.applyRollout(strings.NewReplacer("http://prometheus.monitoring:9090", prometheus.URL, "interval: 30s", "interval: 1s").Replace(e.example("analysis.yaml")),
		canary("scaleDownDelaySeconds: 1"), image("v1"))
	r.waitForHealthy()
	r.startLoad()

	r.setImage("v2")
	good := r.waitForStable("v2")
	run := e.waitForRun(good.AnalysisRuns[0].Name, hasVerdict)
	result := run.Status.MetricResults[0]
	if result.Successful != 3 || !strings.Contains(result.Metadata["ResolvedPrometheusQuery"], good.StableRS) ||
		run.Labels[v1alpha1.RunTypeLabel] != "Step" || run.Labels[v1alpha1.StepIndexLabel] != "1" {
		e.Errorf("the run has the labels %v and the result %+v", run.Labels, result)
	}

	r.change(image("v3"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
	r.waitForMessage("successCondition `result[0] >= 0.99` is false (result = [0])")
	r.waitForShares(sandbox.Load{}, shares{"v2": 100})
	e.waitForEvent("AnalysisRunFailed")
}

func TestNoUnusableResultPassesSilently(t *testing.T) {
	e := newEnv(t)
	url := e.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		var series []string
		for value := range strings.FieldsSeq(strings.TrimPrefix(r.FormValue("query"), "give")) {
			if value == "500" {
				w.WriteHeader(http.StatusInternalServerError)
			}
			series = append(series, fmt.Sprintf(`{"value": [1, %q]}`, value))
		}
		_, _ = fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "vector", "result": [%s]}}`, strings.Join(series, ","))
	})
	cases := []struct {
		query, fields string
		phase         v1alpha1.AnalysisPhase
		message       string
	}{
		{"give", "", v1alpha1.AnalysisInconclusive, "the result is empty (result = [])"},
		{"give NaN", "", v1alpha1.AnalysisInconclusive, "(result = [NaN])"},
		{"give +Inf", "", v1alpha1.AnalysisInconclusive, "(result = [+Inf])"},
		{"give 1 0.5", "", v1alpha1.AnalysisInconclusive, "returned 2 series"},
		{"give 500", "consecutiveErrorLimit: 0", v1alpha1.AnalysisError, "server error: 500"},
		{"give NaN", "onNoData: Fail", v1alpha1.AnalysisFailed, "no data"},
		{"give", "onNoData: Pass", v1alpha1.AnalysisSuccessful, ""},
		{"give 0.5", "count: 1, failureLimit: 1", v1alpha1.AnalysisFailed, "none of 1 succeeded"},
	}
	for i, c := range cases {
		e.applyAnalysis("AnalysisRun", fmt.Sprint("run-", i), fmt.Sprintf(
			`metrics: [{name: m, successCondition: "result[0] >= 0.99", provider: {prometheus: {address: %q, query: %q}}, %s}]`, url, c.query, c.fields))
	}
	for i, c := range cases {
		status := e.waitForRun(fmt.Sprint("run-", i), hasVerdict).Status
		if status.Phase != c.phase || !strings.Contains(status.Message, c.message) || status.MetricResults[0].Metadata["ResolvedPrometheusQuery"] != c.query {
			e.Errorf("%q with %q: got %+v, want %s with %q and the query", c.query, c.fields, status, c.phase, c.message)
		}
	}

	e.patch("analysisruns", "run-0", "spec: {ttlStrategy: {secondsAfterCompletion: 1}}")
	e.eventually(func() error { return unless(len(e.analysisRuns()) == len(cases)-1, "the run outlives its ttlStrategy") })

	err := e.applyObject(e.decode(analysisManifest("AnalysisTemplate", "other", `metrics: [{name: m, provider: {graphite: {query: q}}}]`))[0])
	if err == nil || !strings.Contains(err.Error(), "provider.graphite") || !strings.Contains(err.Error(), "not supported") {
		e.Errorf("another provider gives %v, want a refusal by name", err)
	}
}

func TestInconclusiveBackgroundAnalysisOutlastsATimedPause(t *testing.T) {
	const pause = 10 * time.Second
	e := newEnv(t)
	scores := e.startScores("interval: 1s", "watch")
	r := e.rollout(steps(weight(20), hold, "pause: {duration: "+pause.String()+"}"), canary("analysis: {templates: [{templateName: watch}], startingStep: 2}"))
	r.setImage("v2")
	r.waitForPause(1)
	if runs := e.analysisRuns(); len(runs) > 0 {
		e.Errorf("%s started before startingStep", runs[0].Name)
	}

	scores.set("watch", unclearScore)
	r.promote()
	r.waitForMessage("is inconclusive")
	e.consistently(pause+time.Second, func() error {
		s := r.get().Status
		return unless(s.Phase == v1alpha1.Paused && stepOf(s) == 2 && s.PauseConditions[0].Reason == v1alpha1.InconclusiveAnalysisRun, "%s", summary(s))
	})
	r.promote()
	r.waitFor("the step's own pause, after the waiver", func(s v1alpha1.RolloutStatus) bool { return s.AnalysisRuns[0].Waived })
}

func TestWebAnalysisSendsASecretAndNeverShowsIt(t *testing.T) {
	const secret = "hunter2/+&secret"
	e := newEnv(t)
	url := e.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent := r.Header.Get("Authorization") == "Bearer "+secret && r.URL.Query().Get("key") == secret
		_ = json.NewEncoder(w).Encode(map[string]any{"sent": sent, "ok": false, "echo": fmt.Sprint(string(body), r.URL, r.Header["Authorization"])})
	})
	e.apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\nstringData: {key: %q}", secret+"\n"))
	r := e.applyRollout(e.manifest("shop", steps(`analysis: {templates: [{templateName: `+e.namespace+`, clusterScope: true}],
		args: [{name: app, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}`)))
	r.waitForMessage(`ClusterAnalysisTemplate "` + e.namespace + `" does not exist`)
	e.applyAnalysis("ClusterAnalysisTemplate", e.namespace, `args: [{name: app}, {name: key, valueFrom: {secretKeyRef: {name: keys, key: key}}}],
  metrics: [{name: m, successCondition: result.ok, provider: {web: {method: POST, url: "`+url+`?key={{args.key}}", body: "about {{args.app}}",
  headers: [{key: Authorization, value: "Bearer {{args.key}}"}]}}}]`)
	r.waitForHealthy()

	r.setImage("v2")
	status := r.waitForMessage(`"sent":true`)
	e.waitForEvent("RolloutAborted")
	if want := "about shop/?key=***** [Bearer *****]"; !strings.Contains(status.Message, want) {
		e.Errorf("the message lacks %q: %s", want, status.Message)
	}
	shown, err := json.Marshal([]any{r.statuses(), e.analysisRuns(), e.events(), e.controller.Log()})
	e.must(err)
	if strings.Contains(string(shown), "hunter2") {
		e.Errorf("the secret is shown: %s", shown)
	}
}

func jobMetric(image, command string) string {
	return fmt.Sprintf(`provider: {job: {metadata: {labels: {kind: check}},
  spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: check, image: %q, command: [%q]}]}}}}}`, image, command)
}

func TestOnlyAJobThatCompletesSucceeds(t *testing.T) {
	e := newEnv(t)
	for name, metric := range map[string]string{
		"passing": jobMetric("check", "true"), "failing": jobMetric("check", "false"),
		"unpullable": jobMetric("check:unpullable", "true"), "endless": jobMetric("check", "sleep"),
	} {
		e.applyAnalysis("AnalysisRun", name, `metrics: [{name: m, `+metric+`}]`)
	}
	job := e.waitForRun("endless", hasMeasured).Status.MetricResults[0].Measurements[0].Metadata["job-name"]
	e.eventually(func() error { return unless(slices.Contains(e.names("jobs"), job), "there is no Job %s", job) })
	e.patch("analysisruns", "endless", "spec: {terminate: true}")

	for name, want := range map[string]string{
		"passing": "^Successful: $", "failing": "^Failed: .*backoff limit",
		"unpullable": "^Inconclusive: .*cannot start: ImagePullBackOff", "endless": "^Inconclusive: .*terminated",
	} {
		if s := e.waitForRun(name, hasVerdict).Status; !regexp.MustCompile(want).MatchString(fmt.Sprint(s.Phase, ": ", s.Message)) {
			e.Errorf("%s: %s: %s, want %s", name, s.Phase, s.Message, want)
		}
	}
	if jobs := e.names("jobs"); len(jobs) != 2 || !strings.HasPrefix(jobs[0], "failing") || !strings.HasPrefix(jobs[1], "passing") {
		e.Errorf("the Jobs are %v, want only those that ended by themselves", jobs)
	}
}

func TestRestartedControllerResumesAJobAnalysis(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	e.applyAnalysis("AnalysisTemplate", "smoke", `metrics: [{name: m, `+jobMetric("check", "true")+`}]`)
	r := e.rollout(steps("analysis: " + uses("smoke")))
	held := e.Kubelet.Hold(e.namespace, nil)
	r.setImage("v2")
	e.eventually(func() error { return unless(len(held.Held()) > 0, "the Job has no pod") })
	e.must(controller.Restart())
	held.Release()
	r.waitForStable("v2")
	if jobs, runs := e.names("jobs"), e.names("analysisruns"); len(jobs) != 1 || len(runs) != 1 {
		e.Errorf("there are the Jobs %v and the runs %v, want one of each", jobs, runs)
	}
}

func TestBlueGreenSwitchesAfterOneAnalysisAndBackAfterAnother(t *testing.T) {
	e := newEnv(t)
	scores := e.startScores("count: 1", "before", "after")
	r := e.rollout(`strategy: {canary: null, blueGreen: {prePromotionAnalysis: ` + uses("before") + `, postPromotionAnalysis: ` + uses("after") + `}}`)
	r.startLoad()
	r.setImage("v2")
	e.waitForRun("-pre", hasStarted)
	r.expectShares(shares{"v1": 100})

	scores.set("before", goodScore)
	e.waitForRun("-post", hasStarted)
	r.expectShares(shares{"v2": 100})

	scores.set("after", badScore)
	r.waitForMessage("-post failed")
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
}

func TestExperimentTakesItsWeightsAndLeavesNothingBehind(t *testing.T) {
	e := newEnv(t)
	var asked atomic.Value
	var score atomic.Int32
	url := e.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.RawQuery)
		if score.Load() > 0 {
			_, _ = fmt.Fprintf(w, `{"score": %d}`, score.Load())
		}
	})
	r := e.applyRollout(strings.NewReplacer("http://judge.quality", url, "interval: 30s", "interval: 1s\n    onNoData: Wait").Replace(e.example("experiment.yaml")),
		canary("scaleDownDelaySeconds: 1"), "drainSeconds: 3", image("v1"))
	r.waitForHealthy()
	r.startLoad()
	r.setImage("v2")
	e.waitForRun("-compare", hasMeasured)
	r.expectShares(shares{"v1": 90, "v2": 10})
	hashes := map[string]string{}
	for _, revision := range r.get().Status.Traffic {
		if revision.Weight == 10 {
			hashes[revision.Experiment] = revision.PodTemplateHash
		}
	}
	if want := "baseline=" + hashes["baseline"] + "&candidate=" + hashes["candidate"]; asked.Load() != want {
		e.Errorf("the analysis asked about %v, want %s", asked.Load(), want)
	}

	score.Store(goodScore)
	r.waitForStable("v2")
	e.eventually(func() error {
		sets, services := e.names("replicasets"), e.names("services")
		return unless(len(sets) == 2 && len(services) == 1, "there are the ReplicaSets %v and the Services %v", sets, services)
	})
}

func TestOldAnalysisRunsAreDeleted(t *testing.T) {
	e := newEnv(t)
	scores := e.startScores("count: 1", "check")
	r := e.rollout(withoutRouter, replicas(1), steps("analysis: "+uses("check")), "analysis: {successfulRunHistoryLimit: 1, unsuccessfulRunHistoryLimit: 0}")
	var runs []string
	for i, score := range []int32{goodScore, goodScore, badScore, goodScore} {
		scores.set("check", score)
		r.setImage(fmt.Sprint("v", i+2))
		status := r.waitFor("the release to end", func(s v1alpha1.RolloutStatus) bool { return s.Abort || s.Phase == v1alpha1.Healthy })
		runs = append(runs, status.AnalysisRuns[0].Name)
	}
	want := slices.Sorted(slices.Values([]string{runs[1], runs[3]}))
	e.eventually(func() error {
		return unless(slices.Equal(e.names("analysisruns"), want), "the runs are %v, want %v", e.names("analysisruns"), want)
	})
}

func TestRunMeasuresOnceForEachTurnAndThenCostsNothing(t *testing.T) {
	e := newEnv(t)
	api := e.startFaultyController("--interval=200ms")
	api.DelayWatches(200 * time.Millisecond)
	api.LoseReplies(0.3, nil)
	api.FailWrites(0.3, nil)
	var calls atomic.Int32
	url := e.serveHTTP(func(http.ResponseWriter, *http.Request) { calls.Add(1) })
	for name, count := range map[string]string{"good": "3", "undecodable": "99999999999"} {
		run := e.decode(analysisManifest("AnalysisRun", name, `metrics: [{name: m, interval: 1s, count: `+count+`, provider: {web: {url: "`+url+`"}}}]`))[0]
		run.SetAnnotations(map[string]string{v1alpha1.ControllerAnnotation: e.controllerID})
		e.must(e.applyObject(run))
	}
	if status := e.waitForRun("undecodable", hasVerdict).Status; status.Phase != v1alpha1.AnalysisError || !strings.Contains(status.Message, "count") {
		e.Errorf("the run that does not decode has %+v, want an error that names the field", status)
	}
	if result := e.waitForRun("good", hasVerdict).Status.MetricResults[0]; result.Successful != 3 || calls.Load() != 3 {
		e.Errorf("%d calls gave %+v, want 3 successes from 3", calls.Load(), result)
	}
	e.eventually(func() error {
		api.ResetCounts()
		time.Sleep(2 * time.Second) // ten intervals
		return unless(len(api.Counts()) == 0, "the controller still makes requests: %v", api.Counts())
	})
}

func TestABackgroundAnalysisHoldsThePromotionAndWithdrawsAWeightSetByHand(t *testing.T) {
	e := newEnv(t)
	scores := e.startScores("interval: 1s", "watch")
	r := e.rollout(steps(weight(25)), canary("analysis: "+uses("watch")))
	r.startLoad()
	r.setImage("v2")
	if status := r.waitForMessage("waiting for the first success"); weightsOf(status)["v2"] != 25 {
		e.Errorf("got %s", summary(status))
	}
	scores.set("watch", goodScore)
	r.waitForStable("v2")

	r.change(image("v3"), "traffic: [{revision: stable, weight: 70}, {revision: latest, weight: 30}]")
	r.waitForWeights(shares{"v2": 70, "v3": 30})
	scores.set("watch", badScore)
	r.waitForMessage("aborted: AnalysisRun")
	r.waitForWeights(shares{"v2": 100})
}

func TestWaitingForDataEndsInAPause(t *testing.T) {
	e := newEnv(t)
	url := e.serveHTTP(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "[]") })
	metric := `metrics: [{name: m, provider: {web: {url: "` + url + `"}}, successCondition: "result[0] > 0", interval: 1s, count: 1, noDataSeconds: 2%s}]`
	if err := e.applyObject(e.decode(analysisManifest("AnalysisTemplate", "empty", fmt.Sprintf(metric, "")))[0]); err == nil || !strings.Contains(err.Error(), "noDataSeconds limits onNoData: Wait") {
		e.Errorf("without onNoData: %v", err)
	}
	e.applyAnalysis("AnalysisTemplate", "empty", fmt.Sprintf(metric, ", onNoData: Wait"))
	r := e.rollout(steps(weight(25), "analysis: "+uses("empty")))
	r.setImage("v2")
	if status := r.waitForPhase(v1alpha1.Paused); !strings.Contains(status.Message, "no data for 2s") {
		e.Errorf("got %s", summary(status))
	}
	e.waitForEvent("AnalysisRunInconclusive")
}
