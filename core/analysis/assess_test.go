package analysis

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var phases = map[byte]v1alpha1.AnalysisPhase{
	'S': v1alpha1.AnalysisSuccessful, 'F': v1alpha1.AnalysisFailed, 'I': v1alpha1.AnalysisInconclusive,
	'E': v1alpha1.AnalysisError, 'W': v1alpha1.AnalysisPending, 'R': v1alpha1.AnalysisRunning,
}

// player answers a run's measurements at once, from a script of phases for each metric.
type player struct {
	run      *v1alpha1.AnalysisRun
	now      time.Time
	obsolete []string
}

func newPlayer(t *testing.T, spec string) *player {
	run := &v1alpha1.AnalysisRun{Spec: *parse[v1alpha1.AnalysisRunSpec](t, spec)}
	run.Name, run.UID = "run", "uid"
	return &player{run: run, now: start}
}

// play goes on until the run ends or asks only for measurements that the scripts lack.
func (p *player) play(scripts map[string]string) Assessment {
	taken := map[Turn]v1alpha1.Measurement{}
	for {
		a := Assess(p.run, taken, p.now)
		p.run.Status, p.obsolete = a.Status, append(p.obsolete, a.ObsoleteJobs...)
		before := len(taken)
		for _, task := range a.Due {
			if script := scripts[task.Turn.Metric]; int(task.Turn.Number) < len(script) {
				taken[task.Turn] = Verdict{Phase: phases[script[task.Turn.Number]]}.Measurement(nil, p.now, p.now)
			}
		}
		if len(taken) == before {
			if a.WakeAt.IsZero() || a.Status.Phase.Completed() {
				return a
			}
			p.now = a.WakeAt
		}
	}
}

func TestLimitsDecideAMetric(t *testing.T) {
	for _, c := range []struct {
		rule, fields, script string
		want                 byte
		seconds              int
	}{
		{"no count and no interval is once", ``, "S", 'S', 0},
		{"the first measurement waits for initialDelay", `initialDelay: 7s`, "S", 'S', 7},
		{"count is reached", `count: 3, interval: 5s`, "SSS", 'S', 10},
		{"an interval alone is endless", `interval: 5s`, "SSS", 'R', 15},
		{"one failure fails", `count: 3, interval: 5s`, "SF", 'F', 5},
		{"failures up to the limit pass", `count: 3, interval: 5s, failureLimit: 2`, "FSF", 'S', 10},
		{"failures past the limit fail", `count: 9, interval: 5s, failureLimit: 1`, "FSF", 'F', 10},
		{"a limit as large as count passes no failing check", `count: 1, failureLimit: 1`, "F", 'F', 0},
		{"nor an undecided one", `count: 2, interval: 5s, inconclusiveLimit: 2`, "II", 'I', 5},
		{"inconclusive past the limit", `interval: 5s, inconclusiveLimit: 1`, "ISI", 'I', 10},
		{"errors are not counted and retry in 10 s", `count: 2, interval: 1m`, "EESS", 'S', 80},
		{"the fifth error in a row ends it", ``, "EEEEE", 'E', 40},
		{"a success resets the errors", `count: 2, interval: 5s, consecutiveErrorLimit: 1`, "ESES", 'S', 25},
		{"waiting for data is not counted", `count: 1, interval: 5s`, "WWS", 'S', 10},
		{"waiting without an interval retries in 10 s", ``, "WF", 'F', 10},
		{"waiting ends after 5 minutes", `onNoData: Wait, interval: 2m`, "WWWW", 'I', 360},
		{"or after noDataSeconds, errors included", `onNoData: Wait, noDataSeconds: 20`, "WEW", 'I', 20},
		{"data starts that time anew", `onNoData: Wait, noDataSeconds: 10, count: 3, interval: 5s`, "WWSWWW", 'I', 25},
		{"nothing waits for an endless metric that has succeeded", `onNoData: Wait, noDataSeconds: 5, interval: 5s`, "SWWW", 'R', 20},
		{"a streak ends it early", `interval: 5s, failureLimit: -1, consecutiveSuccessLimit: 2`, "SFSS", 'S', 15},
		{"a missed streak is inconclusive", `count: 3, interval: 5s, failureLimit: 1, consecutiveSuccessLimit: 2`, "SFS", 'I', 10},
		{"or fails, without a failure limit", `count: 3, interval: 5s, failureLimit: -1, consecutiveSuccessLimit: 2`, "SFS", 'F', 10},
	} {
		p := newPlayer(t, `metrics: [{name: m, `+web+`, `+c.fields+`}]`)
		status := p.play(map[string]string{"m": c.script}).Status
		if status.Phase != phases[c.want] || p.now.Sub(start) != time.Duration(c.seconds)*time.Second || len(status.MetricResults[0].Measurements) != len(c.script) {
			t.Errorf("%s: %s after %s (%s) with %d measurements, want %s after %ds with %d", c.rule,
				status.Phase, p.now.Sub(start), status.Message, len(status.MetricResults[0].Measurements), phases[c.want], c.seconds, len(c.script))
		}
	}
}

func TestRunTakesItsWorstDecidingMetric(t *testing.T) {
	for _, c := range []struct {
		rule, options, a, b string
		want                byte
		blamed              string
	}{
		{"all must succeed", ``, "S", "", 'R', ""},
		{"a failure does not wait for the others", ``, "", "F", 'F', `"b"`},
		{"the metric that ended the run is named", ``, "", "I", 'I', `"b"`},
		{"failed is worse than an error", ``, "E", "F", 'F', `"b"`},
		{"an error is worse than inconclusive", ``, "E", "I", 'E', `"a"`},
		{"a dry run decides nothing", `dryRun: [{metricName: b}]`, "S", "F", 'S', ""},
		{"nor stops the others", `dryRun: [{metricName: b}]`, "", "F", 'R', ""},
		{"a pattern selects dry runs", `dryRun: [{metricName: ".*"}]`, "F", "F", 'S', ""},
	} {
		p := newPlayer(t, `{metrics: [{name: a, consecutiveErrorLimit: 0, `+web+`}, {name: b, `+web+`}], `+c.options+`}`)
		a := p.play(map[string]string{"a": c.a, "b": c.b})
		if a.Status.Phase != phases[c.want] || !strings.Contains(a.Status.Message, c.blamed) || (len(a.Due) > 0) != (c.want == 'R') {
			t.Errorf("%s: %s (%s) with %d due, want %s for %s", c.rule, a.Status.Phase, a.Status.Message, len(a.Due), phases[c.want], c.blamed)
		}
	}
}

func TestTerminationIsNoEvidenceOfSuccess(t *testing.T) {
	for script, want := range map[string]byte{"": 'I', "EE": 'I', "F": 'I', "SS": 'S'} {
		p := newPlayer(t, `metrics: [{name: m, interval: 5s, failureLimit: 1, `+job+`}]`)
		running := p.play(map[string]string{"m": script}).Due[0].JobName
		p.run.Spec.Terminate = true
		a := p.play(nil)
		if a.Status.Phase != phases[want] || len(a.Due) > 0 || !slices.Equal(p.obsolete, []string{running}) {
			t.Errorf("after %q: %s with %d due and obsolete Jobs %v, want %s and only %s", script, a.Status.Phase, len(a.Due), p.obsolete, phases[want], running)
		}
	}
}

func TestTerminationCompletesNoStreak(t *testing.T) {
	p := newPlayer(t, `metrics: [{name: m, interval: 5s, failureLimit: -1, consecutiveSuccessLimit: 3, `+web+`}]`)
	p.play(map[string]string{"m": "SFFF"})
	p.run.Spec.Terminate = true
	if status := p.play(nil).Status; status.Phase != v1alpha1.AnalysisInconclusive {
		t.Errorf("status is %+v, want Inconclusive", status)
	}
}

func TestOldMeasurementsGoWithTheirJobs(t *testing.T) {
	p := newPlayer(t, `{metrics: [{name: m, count: 5, interval: 5s, `+job+`}, {name: other, count: 12, interval: 1s, `+web+`}],
 measurementRetention: [{metricName: m, limit: 2}]}`)
	results := p.play(map[string]string{"m": "SSSSS", "other": strings.Repeat("S", 12)}).Status.MetricResults
	if len(results[0].Measurements) != 2 || results[0].Count != 5 || len(results[1].Measurements) != defaultRetention {
		t.Errorf("results are %+v", results)
	}
	if len(p.obsolete) != 3 || !strings.HasSuffix(p.obsolete[2], "-3") {
		t.Errorf("obsolete Jobs are %v, want the first three", p.obsolete)
	}
}

func TestAssessingAgainChangesNothing(t *testing.T) {
	p := newPlayer(t, `metrics: [{name: m, interval: 5s, `+job+`}]`)
	first := p.play(map[string]string{"m": "S"})
	recorded := map[Turn]v1alpha1.Measurement{{Metric: "m"}: {Phase: v1alpha1.AnalysisFailed}}
	again := Assess(p.run, recorded, p.now.Add(time.Hour))
	if !reflect.DeepEqual(again.Status, first.Status) || again.Due[0].JobName != first.Due[0].JobName {
		t.Errorf("got %+v, want %+v", again, first)
	}
}

func TestFinishedRunWakesOnlyToExpire(t *testing.T) {
	const all = `{secondsAfterCompletion: 30, secondsAfterSuccess: 10, secondsAfterFailure: 20}`
	for _, c := range []struct {
		ttl, script string
		seconds     time.Duration
	}{{all, "S", 10}, {all, "F", 20}, {all, "I", 30}, {`{secondsAfterCompletion: 30}`, "S", 30}, {`{secondsAfterFailure: 20}`, "S", 0}, {`null`, "F", 0}} {
		p := newPlayer(t, `{metrics: [{name: m, `+web+`}], ttlStrategy: `+c.ttl+`}`)
		a := p.play(map[string]string{"m": c.script})
		var want time.Time
		if c.seconds > 0 {
			want = start.Add(c.seconds * time.Second)
		}
		if later := Assess(p.run, nil, start.Add(c.seconds*time.Second)); !a.WakeAt.Equal(want) || a.Expired || later.Expired != (c.seconds > 0) {
			t.Errorf("%s after %s: wakes at %v and expires: %t, want %v", c.ttl, c.script, a.WakeAt, later.Expired, want)
		}
	}
}

func TestInvalidRunEndsInAnError(t *testing.T) {
	status := newPlayer(t, `metrics: [{name: m, count: 2, `+web+`}]`).play(nil).Status
	if status.Phase != v1alpha1.AnalysisError || !strings.Contains(status.Message, "needs an interval") {
		t.Errorf("status is %+v", status)
	}
}

func TestARevisionPassesNothingUntilItHasServedForTheInitialDelay(t *testing.T) {
	p := newPlayer(t, `metrics: [{name: m, initialDelay: 30s, `+web+`}]`)
	p.run.Annotations = map[string]string{names.ServingSinceAnnotation: NotServing}
	script := map[string]string{"m": "SS"}
	if a := p.play(script); a.Status.Phase != v1alpha1.AnalysisRunning || len(a.Due) > 0 || !strings.Contains(a.Status.Message, "not counted") || HasSucceeded(p.run) {
		t.Fatalf("without its requests: %+v", a)
	}
	p.now = start.Add(time.Hour)
	p.run.Annotations[names.ServingSinceAnnotation] = p.now.Format(time.RFC3339Nano)
	if a := p.play(script); a.Status.Phase != v1alpha1.AnalysisSuccessful || p.now.Sub(start) != time.Hour+30*time.Second {
		t.Errorf("%s after %s", a.Status.Phase, p.now.Sub(start))
	}
}

func TestAJobCountsOnlyIfItBeganWhileTheRevisionServed(t *testing.T) {
	p := newPlayer(t, `metrics: [{name: m, `+job+`}]`)
	serve := func(since string) { p.run.Annotations = map[string]string{names.ServingSinceAnnotation: since} }
	if serve(NotServing); len(p.play(nil).Due) > 0 {
		t.Error("a Job starts while the revision does not serve")
	}
	serve(start.Format(time.RFC3339Nano))
	p.play(nil)
	p.now = start.Add(time.Minute) // there has been a failover
	serve(p.now.Format(time.RFC3339Nano))
	if a := p.play(map[string]string{"m": "S"}); a.Status.Phase != v1alpha1.AnalysisRunning || len(a.Due) != 1 || a.Due[0].Turn.Number != 1 {
		t.Errorf("want a second Job, got %+v", a)
	}
}
